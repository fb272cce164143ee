//! URLs and `github:` sources, against servers on loopback.

use std::fs;

use crate::support::server::{Reply, Request, Server};
use crate::support::{Outcome, Sandbox};

const CHANGELOG: &str = "## 1.0.0\n- Add the list\n";
const STORED: [&str; 1] = ["1.0.0|Add the list"];
const SECRET: &str = "made-up-secret";

fn notes(sandbox: &Sandbox) -> Vec<String> {
    sandbox.rows("SELECT version, text FROM notes ORDER BY sort_key")
}

#[track_caller]
fn assert_says(outcome: &Outcome, words: &str) {
    assert!(outcome.stderr.contains(words), "expected {words:?} in: {}", outcome.stderr);
}

#[track_caller]
fn assert_keeps_secret(sandbox: &Sandbox, outcome: &Outcome) {
    let store = fs::read(sandbox.store()).unwrap_or_default();
    assert!(!String::from_utf8_lossy(&store).contains(SECRET), "the store has the secret");
    let output = format!("{}{}", outcome.stdout, outcome.stderr);
    assert!(!output.contains(SECRET), "{output}");
}

mod url {
    use std::io::Write;
    use std::sync::mpsc;
    use std::thread;

    use flate2::{Compression, write::GzEncoder};

    use super::*;

    fn ingest(sandbox: &Sandbox, url: &str) -> Outcome {
        sandbox.run(&["ingest", url, "--project", "demo"])
    }

    fn file(server: &Server) -> String {
        server.url("/CHANGELOG.md")
    }

    fn with_password(url: &str) -> String {
        url.replace("://", &format!("://me:{SECRET}@"))
    }

    fn gzipped(text: &str) -> Reply {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(text.as_bytes()).unwrap();
        Reply::ok(encoder.finish().unwrap()).header("Content-Encoding", "gzip")
    }

    #[test]
    fn is_stored_and_then_asked_for_by_etag() {
        let server = Server::start(|request| match request.header("If-None-Match") {
            Some(_) => Reply::status(304),
            None => gzipped(CHANGELOG).chunked().header("ETag", "W/\"one\""),
        });
        let sandbox = Sandbox::new();
        ingest(&sandbox, &file(&server)).ok();
        ingest(&sandbox, &file(&server)).ok();
        assert_eq!(notes(&sandbox), STORED);
        assert_eq!(server.header_values("If-None-Match"), ["", "W/\"one\""]);
        assert!(server.header_values("User-Agent")[0].starts_with("relhist/"));
    }

    #[test]
    fn redirects_have_a_limit_and_stay_on_http() {
        let endless = Server::start(|_| Reply::redirect("/again"));
        assert_says(&ingest(&Sandbox::new(), &file(&endless)).fails(1), "more than 10 redirects");
        assert_eq!(endless.requests().len(), 11);
        let ftp = Server::start(|request| Reply::redirect(&format!("ftp://{}/", request.header("Host").unwrap())));
        assert_says(&ingest(&Sandbox::new(), &file(&ftp)).fails(1), "no HTTP URL");
    }

    #[test]
    fn passing_faults_are_retried() {
        let server = Server::start(|request| match request.index {
            0 => Reply::status(503),
            1 => Reply::hang_up(),
            2 => Reply::ok("## 0.1").cut_short(),
            _ => Reply::ok(CHANGELOG),
        });
        let sandbox = Sandbox::new();
        ingest(&sandbox, &file(&server)).ok();
        assert_eq!(notes(&sandbox), STORED);
    }

    #[test]
    fn refusals_are_explained_and_only_server_errors_retried() {
        for (status, code, words, requests) in [
            (502, 1, "502 Bad Gateway", 4),
            (401, 1, "USER:PASSWORD", 1),
            (404, 1, "check the URL", 1),
            (206, 1, "206", 1),
            (304, 1, "304", 1),
            (429, 75, "rate limit", 1),
        ] {
            let server = Server::start(move |_| Reply::status(status));
            assert_says(&ingest(&Sandbox::new(), &file(&server)).fails(code), words);
            assert_eq!(server.requests().len(), requests, "{status}");
        }
    }

    #[test]
    fn a_cut_off_body_is_not_stored() {
        let cut = || Reply::ok("## 1.0.0\n- Add the li").cut_short();
        let server = Server::start(move |request| match request.index {
            0 => Reply::ok(CHANGELOG),
            1 | 2 => cut(),
            _ => cut().chunked(),
        });
        let sandbox = Sandbox::new();
        ingest(&sandbox, &file(&server)).ok();
        assert_says(&ingest(&sandbox, &file(&server)).fails(1), "cut off");
        assert_eq!(notes(&sandbox), STORED);
    }

    #[test]
    fn a_web_page_is_refused() {
        for (label, body) in [("text/plain", "<!DOCTYPE html>\n\n## 1.0.0\n- Add"), ("text/html", "<h1>Sign in</h1>")] {
            let server = Server::start(move |_| Reply::ok(body).header("Content-Type", label));
            assert_says(&ingest(&Sandbox::new(), &file(&server)).fails(1), "raw file");
        }
    }

    #[test]
    fn markdown_is_no_web_page() {
        for start in ["", "<!-- generated -->\n\n", "<a name=\"top\"></a>\n\n"] {
            let reply = move |_: &Request| Reply::ok(format!("{start}{CHANGELOG}")).header("Content-Type", "text/html");
            let (server, sandbox) = (Server::start(reply), Sandbox::new());
            ingest(&sandbox, &file(&server)).ok();
            assert_eq!(notes(&sandbox), STORED);
        }
    }

    #[test]
    fn the_size_limit_counts_decoded_bytes() {
        let replies: [fn(&str) -> Reply; 3] = [|text| Reply::ok(text), |text| Reply::ok(text).chunked(), gzipped];
        for reply in replies {
            let server = Server::start(move |_| reply(&format!("{CHANGELOG:\n<5000}")));
            let run = |size| Sandbox::new().run(&["ingest", &file(&server), "--project", "demo", "--max-size", size]);
            assert_says(&run("4999").fails(1), "--max-size");
            assert_eq!(server.requests().len(), 1);
            run("5000").ok();
        }
    }

    #[test]
    fn a_password_goes_only_to_its_origin() {
        let other = Server::start(|_| Reply::ok(CHANGELOG));
        let elsewhere = with_password(&file(&other));
        let server =
            Server::start(move |request| Reply::redirect(if request.index == 0 { "/moved" } else { &elsewhere }));
        let sandbox = Sandbox::new();
        let outcome = ingest(&sandbox, &format!("{}?token={SECRET}", with_password(&file(&server)))).ok();
        assert_keeps_secret(&sandbox, &outcome);
        assert_eq!(server.requests()[0].target, format!("/CHANGELOG.md?token={SECRET}"));
        assert_eq!(server.header_values("Authorization"), ["Basic bWU6bWFkZS11cC1zZWNyZXQ="; 2]);
        assert_eq!(other.header_values("Authorization"), [""]);
    }

    #[test]
    fn failures_show_no_secret() {
        let server = Server::start(|_| Reply::status(401).body(SECRET));
        let url = format!("{}?token={SECRET}", with_password(&file(&server)));
        let too_long = format!("{url}&padding={}", "x".repeat(70_000));
        let malformed = url.replace("/CHANGELOG", "x/CHANGELOG");
        for (url, code) in [(url, 1), (too_long, 1), (malformed, 2)] {
            let sandbox = Sandbox::new();
            assert_keeps_secret(&sandbox, &ingest(&sandbox, &url).fails(code));
        }
    }

    #[test]
    fn the_github_token_is_not_sent() {
        let server = Server::start(|_| Reply::ok(CHANGELOG));
        let env = [("GITHUB_API_URL", &*server.url("")), ("GITHUB_TOKEN", SECRET)];
        Sandbox::new().run_with_env(&env, &["ingest", &file(&server), "--project", "demo"]).ok();
        assert_eq!(server.header_values("Authorization"), [""]);
    }

    #[test]
    fn a_proxy_is_used_for_its_scheme_unless_the_host_is_exempt() {
        let (server, proxy) = (Server::start(|_| Reply::ok(CHANGELOG)), Server::start(|_| Reply::status(407)));
        let (sandbox, proxy_url) = (Sandbox::new(), with_password(&proxy.url("")));
        let run = |env: &[(&str, &str)]| sandbox.run_with_env(env, &["ingest", &file(&server), "--project", "demo"]);
        for (proxy_url, words) in [(&proxy_url, "407"), (&proxy_url.replace("http:", "socks5:"), "http_proxy")] {
            let outcome = run(&[("http_proxy", proxy_url)]).fails(1);
            assert_says(&outcome, words);
            assert_keeps_secret(&sandbox, &outcome);
        }
        run(&[("HTTPS_PROXY", &proxy_url)]).ok();
        run(&[("http_proxy", &proxy_url), ("NO_PROXY", "localhost, 127.0.0.1")]).ok();
        assert_eq!((proxy.requests().len(), server.requests().len()), (1, 2));
    }

    #[test]
    fn no_lock_is_held_while_the_server_stalls() {
        let ((arrive, arrived), (release, released)) = (mpsc::channel(), mpsc::channel::<()>());
        let also_on_exit = arrive.clone();
        let server = Server::start(move |_| {
            let _ = arrive.send(());
            let _ = released.recv();
            Reply::ok(CHANGELOG)
        });
        let sandbox = Sandbox::new();
        sandbox.write("local/CHANGELOG.md", "## 2.0.0\n- Add the page\n");
        thread::scope(|scope| {
            let stalled = scope.spawn(|| {
                let outcome = ingest(&sandbox, &file(&server));
                let _ = also_on_exit.send(());
                outcome
            });
            arrived.recv().unwrap();
            let local = sandbox.run(&["ingest", "local/CHANGELOG.md", "--wait", "1"]);
            drop(release);
            local.ok();
            stalled.join().unwrap().ok();
        });
        assert_eq!(notes(&sandbox), ["1.0.0|Add the list", "2.0.0|Add the page"]);
    }
}

mod github {
    use serde_json::{Value, json};

    use super::*;

    const BOTH: [&str; 2] = ["1.0.0|Add the list", "2.0.0|Add the page"];
    const BEARER: &str = "Bearer made-up-secret";

    fn ingest(sandbox: &Sandbox, api: &Server, env: &[(&str, &str)], arguments: &[&str]) -> Outcome {
        let base = api.url("");
        let env = [&[("GITHUB_API_URL", base.as_str())], env].concat();
        sandbox.run_with_env(&env, &[&["ingest", "github:acme/demo"], arguments].concat())
    }

    fn release(tag: &str, note: &str) -> Value {
        json!({"tag_name": tag, "name": null, "body": format!("* {note}"), "draft": false, "prerelease": false,
            "published_at": "2024-05-06T07:08:09Z"})
    }

    fn page(tag: &str, note: &str) -> Reply {
        Reply::ok(json!([release(tag, note)]).to_string())
    }

    fn first_page(next: &str) -> Reply {
        page("v2.0.0", "Add the page").header("Link", &format!("<{next}>; rel=\"next\""))
    }

    fn two_pages(request: &Request) -> Reply {
        if is_second(request) { page("v1.0.0", "Add the list") } else { first_page("?per_page=100&page=2") }
    }

    fn is_second(request: &Request) -> bool {
        request.target.ends_with("&page=2")
    }

    fn unless_known(request: &Request, etag: &str, reply: Reply) -> Reply {
        if request.header("If-None-Match") == Some(etag) { Reply::status(304) } else { reply.header("ETag", etag) }
    }

    #[test]
    fn all_pages_are_read_below_the_api_url() {
        let (api, sandbox) = (Server::start(two_pages), Sandbox::new());
        let env = [("GITHUB_API_URL", &*api.url("/api/v3/")), ("GITHUB_TOKEN", ""), ("GH_TOKEN", SECRET)];
        sandbox.run_with_env(&env, &["ingest", "github:acme/demo"]).ok();
        assert_eq!(notes(&sandbox), BOTH);
        assert_eq!(api.requests()[0].target, "/api/v3/repos/acme/demo/releases?per_page=100");
        assert_eq!(api.header_values("Authorization"), [BEARER; 2]);
    }

    #[test]
    fn drafts_and_download_counters_change_nothing() {
        let api = Server::start(|request| {
            let mut published = release("v1.0.0", "Add the list");
            published["assets"] = json!([{"download_count": request.index}]);
            let mut draft = release("v2.0.0", &format!("Add page {}", request.index));
            draft["draft"] = json!(true);
            Reply::ok(json!([draft, published]).to_string())
        });
        let sandbox = Sandbox::new();
        let digest_after_ingest = || {
            ingest(&sandbox, &api, &[], &[]).ok();
            sandbox.rows("SELECT hex(digest) FROM sources")
        };
        assert_eq!(digest_after_ingest(), digest_after_ingest());
        assert_eq!(notes(&sandbox), STORED);
    }

    #[test]
    fn one_page_keeps_its_etag_as_sent() {
        let api = Server::start(|request| unless_known(request, "W/\"a\"", page("v1.0.0", "Add the list")));
        let sandbox = Sandbox::new();
        ingest(&sandbox, &api, &[], &[]).ok();
        ingest(&sandbox, &api, &[], &[]).ok();
        assert_eq!(api.header_values("If-None-Match"), ["", "W/\"a\""]);
        assert_eq!(sandbox.rows("SELECT etag FROM sources"), ["W/\"a\""]);
    }

    #[test]
    fn an_edit_on_a_later_page_is_noticed() {
        let api = Server::start(|request| match (is_second(request), request.index) {
            (false, _) => unless_known(request, "a", two_pages(request)),
            (true, ..4) => unless_known(request, "b", two_pages(request)),
            (true, _) => unless_known(request, "c", page("v1.0.0", "Add the index")),
        });
        let sandbox = Sandbox::new();
        for expected in [BOTH, BOTH, ["1.0.0|Add the index", "2.0.0|Add the page"]] {
            ingest(&sandbox, &api, &[], &[]).ok();
            assert_eq!(notes(&sandbox), expected);
        }
        assert_eq!(api.header_values("If-None-Match"), ["", "", "a", "b", "a", "b", "", ""]);
    }

    #[test]
    fn a_page_added_after_unchanged_ones_is_noticed() {
        let api = Server::start(|request| match request.index {
            0 => page("v2.0.0", "Add the page").header("ETag", "a"),
            1 => Reply::status(304).header("Link", "<?per_page=100&page=2>; rel=next"),
            _ => two_pages(request),
        });
        let sandbox = Sandbox::new();
        ingest(&sandbox, &api, &[], &[]).ok();
        ingest(&sandbox, &api, &[], &[]).ok();
        assert_eq!(notes(&sandbox), BOTH);
    }

    #[test]
    fn a_list_that_ends_in_422_is_kept_with_a_warning() {
        let api = Server::start(|request| if is_second(request) { Reply::status(422) } else { two_pages(request) });
        let sandbox = Sandbox::new();
        assert_says(&ingest(&sandbox, &api, &[], &[]).ok(), "older ones are missing");
        assert_eq!(notes(&sandbox), ["2.0.0|Add the page"]);
    }

    #[test]
    fn paging_has_limits() {
        let looping = Server::start(|_| first_page("?page=2"));
        assert_says(&ingest(&Sandbox::new(), &looping, &[], &[]).fails(1), "loop");
        let endless = Server::start(|request| first_page(&format!("?page={}", request.index + 2)));
        assert_says(&ingest(&Sandbox::new(), &endless, &[], &[]).fails(1), "more than 200 pages");
        assert_eq!(endless.requests().len(), 200);
        assert_says(&ingest(&Sandbox::new(), &endless, &[], &["--max-size", "1000"]).fails(1), "--max-size");
    }

    #[test]
    fn the_token_follows_a_rename_but_never_leaves_the_origin() {
        for leave in [Reply::redirect, first_page] {
            let other = Server::start(|_| page("v1.0.0", "Add the list"));
            let elsewhere = other.url("/releases");
            let api = Server::start(move |request| match request.index {
                0 => Reply::redirect("/repositories/7/releases"),
                _ => leave(&elsewhere),
            });
            let sandbox = Sandbox::new();
            assert_keeps_secret(&sandbox, &ingest(&sandbox, &api, &[("GITHUB_TOKEN", SECRET)], &[]).ok());
            assert_eq!(api.header_values("Authorization"), [BEARER; 2]);
            assert_eq!(other.header_values("Authorization"), [""]);
        }
    }

    #[test]
    fn a_rate_limit_says_when_it_resets_and_ends_the_requests() {
        let api = Server::start(|_| {
            Reply::status(403).header("x-ratelimit-remaining", "0").header("x-ratelimit-reset", "4102444800")
        });
        let outcome = ingest(&Sandbox::new(), &api, &[], &["github:acme/other"]).fails(75);
        assert_says(&outcome, "2100-01-01 00:00:00 UTC");
        assert_says(&outcome, "GITHUB_TOKEN");
        assert_eq!(api.requests().len(), 1);
        let with_token = ingest(&Sandbox::new(), &api, &[("GITHUB_TOKEN", SECRET)], &[]).fails(75);
        assert!(!with_token.stderr.contains("GITHUB_TOKEN"), "{}", with_token.stderr);
    }

    #[test]
    fn failures_are_explained_without_the_token() {
        let broken_token = format!("{SECRET}\nmore");
        for (status, token, words) in [
            (401, SECRET, "expired"),
            (403, SECRET, "may read"),
            (404, "", "a private one needs GITHUB_TOKEN"),
            (422, SECRET, "422"),
            (200, SECRET, "not a JSON list of releases"),
            (200, &broken_token, "GITHUB_TOKEN has characters"),
        ] {
            let api = Server::start(move |_| Reply::status(status).body(json!([SECRET]).to_string()));
            let sandbox = Sandbox::new();
            let outcome = ingest(&sandbox, &api, &[("GITHUB_TOKEN", token)], &[]).fails(1);
            assert_says(&outcome, words);
            assert_keeps_secret(&sandbox, &outcome);
        }
    }
}
