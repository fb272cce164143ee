//! Runs whose sources are on a server, which is on loopback.

use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex};

use serde_json::json;

use super::{NEW, OLD, both, versions};
use crate::support::Sandbox;
use crate::support::server::{Reply, Server};

#[test]
fn a_slow_run_does_not_overwrite_what_a_later_one_fetched() {
    let notes = Server::start(|request| match request.index {
        0 => Reply::ok("## Unreleased\n- Add a bell\n## 1.0.0\n- Add the lisst\n"),
        _ => Reply::ok("## 1.1.0\n- Add a bell\n## 1.0.0\n- Add the list\n"),
    });
    let ((arrive, arrived), (release, released)) = (channel(), channel());
    let released = Mutex::new(released);
    let slow = Server::start(move |_| {
        arrive.send(()).unwrap();
        released.lock().unwrap().recv().map(|()| Reply::ok(OLD)).unwrap()
    });
    let (sandbox, url) = (Sandbox::new(), notes.url("/demo/NEWS"));
    let mut older = sandbox.command(&["ingest", &url, &slow.url("/other/NEWS")]).spawn().unwrap();
    arrived.recv().unwrap();
    sandbox.run(&["ingest", &url]).ok();
    release.send(()).unwrap();
    assert!(older.wait().unwrap().success());
    let texts = sandbox.rows("SELECT version, text FROM notes WHERE project = 'demo' ORDER BY sort_key");
    assert_eq!(texts, ["1.0.0|Add the list", "1.1.0|Add a bell"]);
}

#[test]
fn urls_that_differ_only_in_a_secret_are_two_sources_and_a_new_token_is_none() {
    let server = Server::start(|request| Reply::ok(if request.target.contains("key=a") { OLD } else { NEW }));
    let sandbox = Sandbox::new();
    for round in 1..=2 {
        let urls = ["a", "b"].map(|key| server.url(&format!("/demo/NEWS?key={key}{round}")));
        sandbox.run(&["ingest", &urls[0], &urls[1], &urls[0], "--prune"]).ok();
        assert_eq!(versions(&sandbox), ["demo|1.0.0|2", "demo|1.0.1|1"]);
        assert_eq!(sandbox.rows("SELECT count(*) FROM sources"), ["2"]);
    }
}

#[test]
fn an_error_text_prunes_nothing() {
    let server = Server::start(|request| Reply::ok(if request.index == 0 { both() } else { "Down for 2.4.1".into() }));
    let sandbox = Sandbox::new();
    sandbox.run(&["ingest", &server.url("/demo/NEWS")]).ok();
    sandbox.run(&["ingest", &server.url("/demo/NEWS"), "--prune"]).fails(1);
    assert_eq!(versions(&sandbox), ["demo|1.0.0|2", "demo|1.0.1|1"]);
}

#[test]
fn under_a_rate_limit_the_source_that_waited_longest_goes_first() {
    let answered = Arc::new(Mutex::new(Vec::new()));
    let record = answered.clone();
    // One answer a run: the second request meets the limit, and ends the run's asking.
    let api = Server::start(move |request| match request.index % 2 {
        0 => {
            record.lock().unwrap().push(request.target.split('/').nth(3).unwrap().to_owned());
            Reply::ok(json!([{"tag_name": "v1.0.0", "body": "* Add a lamp"}]).to_string())
        }
        _ => Reply::status(429),
    });
    let sandbox = Sandbox::new();
    for _ in 0..5 {
        let sources = ["ingest", "github:o/a", "github:o/b", "github:o/c"];
        sandbox.run_with_env(&[("GITHUB_API_URL", &api.url(""))], &sources).fails(75);
    }
    assert_eq!(*answered.lock().unwrap(), ["a", "b", "c", "a", "b"]);
}
