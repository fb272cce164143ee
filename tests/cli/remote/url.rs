//! A file at a URL.

use std::io::Write;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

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
    ingest(&Sandbox::new(), &file(&endless)).fails(1).says("more than 10 redirects");
    assert_eq!(endless.requests().len(), 11);
    let ftp = Server::start(|request| Reply::redirect(&format!("ftp://{}/", request.header("Host").unwrap())));
    ingest(&Sandbox::new(), &file(&ftp)).fails(1).says("no HTTP URL");
}

#[test]
fn temporary_faults_are_retried() {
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
fn an_unavailable_server_is_not_asked_again_before_its_time() {
    let mut refused_at = None;
    let server = Server::start(move |_| match refused_at.replace(Instant::now()) {
        None => Reply::status(503).header("Retry-After", "1"),
        Some(then) if then.elapsed() < Duration::from_secs(1) => Reply::status(400),
        Some(_) => Reply::ok(CHANGELOG),
    });
    ingest(&Sandbox::new(), &file(&server)).ok();
}

#[test]
fn a_server_that_is_unavailable_for_long_is_left_to_the_next_run() {
    let server = Server::start(|_| Reply::status(503).header("Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT"));
    let outcome = Sandbox::new().run(&["ingest", &server.url("/lamp/NEWS"), &server.url("/horn/NEWS")]);
    outcome.fails(75).says("try again after 2100-01-01 00:00:00 UTC");
    assert_eq!(server.requests().len(), 1);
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
        ingest(&Sandbox::new(), &file(&server)).fails(code).says(words);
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
    ingest(&sandbox, &file(&server)).fails(1).says("cut off");
    assert_eq!(notes(&sandbox), STORED);
}

#[test]
fn a_web_page_is_refused() {
    for (label, body) in [("text/plain", "<!DOCTYPE html>\n\n## 1.0.0\n- Add"), ("text/html", "<h1>Sign in</h1>")] {
        let server = Server::start(move |_| Reply::ok(body).header("Content-Type", label));
        ingest(&Sandbox::new(), &file(&server)).fails(1).says("raw file");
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
        run("4999").fails(1).says("--max-size");
        assert_eq!(server.requests().len(), 1);
        run("5000").ok();
    }
}

#[test]
fn a_password_goes_only_to_its_origin() {
    let other = Server::start(|_| Reply::ok(CHANGELOG));
    let elsewhere = with_password(&file(&other));
    let server = Server::start(move |request| Reply::redirect(if request.index == 0 { "/moved" } else { &elsewhere }));
    let sandbox = Sandbox::new();
    let outcome = ingest(&sandbox, &format!("{}?token={SECRET}", with_password(&file(&server)))).ok();
    assert_keeps_secret(&sandbox, &outcome);
    assert_eq!(server.requests()[0].target, format!("/CHANGELOG.md?token={SECRET}"));
    assert_eq!(server.header_values("Authorization"), ["Basic bWU6bWFkZS11cC1zZWNyZXQ="; 2]);
    assert_eq!(other.header_values("Authorization"), [""]);
}

#[test]
fn a_token_in_the_path_is_sent_but_neither_stored_nor_shown() {
    let (server, sandbox) = (Server::start(|_| Reply::ok(CHANGELOG)), Sandbox::new());
    let token = format!("glpat-{SECRET}");
    for path in [format!("/{token}/lamp/NEWS"), format!("/horn/{token}")] {
        assert_keeps_secret(&sandbox, &sandbox.run(&["ingest", &server.url(&path), "--dry-run"]).ok());
        assert_keeps_secret(&sandbox, &sandbox.run(&["ingest", &server.url(&path)]).ok());
        assert_eq!(server.requests().last().unwrap().target, path);
    }
    assert_eq!(sandbox.rows("SELECT name FROM projects ORDER BY 1"), ["horn", "lamp"]);
    let nameless = sandbox.run(&["ingest", &server.url(&format!("/{token}/NEWS"))]).fails(1).says("--project");
    assert_keeps_secret(&sandbox, &nameless);
}

#[test]
fn a_listed_source_that_was_stored_with_the_token_in_its_path_stays_the_same_source() {
    let (server, sandbox) = (Server::start(|_| Reply::ok(CHANGELOG)), Sandbox::new());
    let url = server.url(&format!("/glpat-{SECRET}/lamp/NEWS"));
    sandbox.write("relhist.toml", format!("[[source]]\nfrom = \"{url}\"\n"));
    sandbox.run(&["ingest"]).ok();
    let masked = sandbox.rows("SELECT id, locator FROM sources");
    rusqlite::Connection::open(sandbox.store()).unwrap().execute("UPDATE sources SET locator = ?", [&url]).unwrap();
    sandbox.run(&["ingest"]).ok();
    assert_eq!(sandbox.rows("SELECT id, locator FROM sources"), masked);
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
        let outcome = outcome.says(words);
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
