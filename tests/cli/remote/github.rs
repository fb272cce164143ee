//! The releases of a GitHub repository.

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
    ingest(&sandbox, &api, &[], &[]).ok().says("older ones are missing");
    assert_eq!(notes(&sandbox), ["2.0.0|Add the page"]);
}

#[test]
fn paging_has_limits() {
    let looping = Server::start(|_| first_page("?page=2"));
    ingest(&Sandbox::new(), &looping, &[], &[]).fails(1).says("loop");
    let endless = Server::start(|request| first_page(&format!("?page={}", request.index + 2)));
    ingest(&Sandbox::new(), &endless, &[], &[]).fails(1).says("more than 200 pages");
    assert_eq!(endless.requests().len(), 200);
    ingest(&Sandbox::new(), &endless, &[], &["--max-size", "1000"]).fails(1).says("--max-size");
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
    outcome.says("2100-01-01 00:00:00 UTC").says("GITHUB_TOKEN");
    assert_eq!(api.requests().len(), 1);
    let with_token = ingest(&Sandbox::new(), &api, &[("GITHUB_TOKEN", SECRET)], &[]).fails(75);
    assert!(!with_token.stderr.contains("GITHUB_TOKEN"), "{}", with_token.stderr);
}

#[test]
fn a_secondary_rate_limit_ends_the_requests() {
    let api = Server::start(|_| {
        let body = json!({"message": "You are past a secondary rate limit."}).to_string();
        Reply::status(403).header("x-ratelimit-remaining", "4000").body(body)
    });
    ingest(&Sandbox::new(), &api, &[], &["github:acme/other"]).fails(75).says("rate limit");
    assert_eq!(api.requests().len(), 1);
}

#[test]
fn a_gateway_timeout_on_any_page_is_met_with_smaller_pages() {
    let api = Server::start(|request| match request.target.split_once('?').unwrap().1 {
        "per_page=100" => first_page("?per_page=100&page=2"),
        "per_page=5" => first_page("?per_page=5&page=2"),
        "per_page=5&page=2" => page("v1.0.0", "Add the list"),
        _ => Reply::status(504),
    });
    let sandbox = Sandbox::new();
    ingest(&sandbox, &api, &[], &[]).ok();
    assert_eq!(notes(&sandbox), BOTH);
    assert_eq!(api.requests().len(), 5);
}

#[test]
fn a_gateway_timeout_at_every_page_size_is_a_failure() {
    let api = Server::start(|_| Reply::status(504));
    ingest(&Sandbox::new(), &api, &[], &[]).fails(1).says("504");
    assert!(api.requests().last().unwrap().target.ends_with("?per_page=1"));
}

#[test]
fn notes_count_towards_the_size_limit_and_assets_do_not() {
    let api = Server::start(|request| {
        let mut heavy = release("v1.0.0", "Add the list");
        let long = "a".repeat(5000);
        match request.index {
            0 => heavy["assets"] = json!([{"name": long}]),
            _ => heavy["body"] = json!(long),
        }
        Reply::ok(json!([heavy]).to_string())
    });
    let sandbox = Sandbox::new();
    ingest(&sandbox, &api, &[], &["--max-size", "1000"]).ok();
    ingest(&sandbox, &api, &[], &["--max-size", "1000"]).fails(1).says("--max-size");
    assert_eq!(notes(&sandbox), STORED);
}

#[test]
fn a_page_that_was_cut_off_is_asked_for_again() {
    let api = Server::start(|request| match request.index {
        1 => Reply::ok(r#"[{"tag_name": "v1.0.0", "body": "* Add"#).cut_short(),
        _ => two_pages(request),
    });
    let sandbox = Sandbox::new();
    ingest(&sandbox, &api, &[], &[]).ok();
    assert_eq!(notes(&sandbox), BOTH);
}

#[test]
fn the_url_of_the_list_is_paged_from_its_start() {
    let (api, sandbox) = (Server::start(two_pages), Sandbox::new());
    let url = api.url(&format!("/api/v1/repos/acme/demo/releases?page=3&token={SECRET}&per_page=7"));
    assert_keeps_secret(&sandbox, &sandbox.run(&["ingest", &url]).ok());
    assert_eq!(notes(&sandbox), BOTH);
    assert_eq!(sandbox.rows("SELECT name FROM projects"), ["demo"]);
    assert_eq!(api.requests()[0].target, format!("/api/v1/repos/acme/demo/releases?token={SECRET}&per_page=100"));
}

#[test]
fn one_page_of_a_list_at_any_other_url_is_refused() {
    let api = Server::start(two_pages);
    Sandbox::new().run(&["ingest", &api.url("/demo/releases.json")]).fails(1).says("only the first page");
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
        let outcome = outcome.says(words);
        assert_keeps_secret(&sandbox, &outcome);
    }
}
