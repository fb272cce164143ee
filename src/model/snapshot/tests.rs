use super::*;

/// Each commit is a letter and its parents' indexes, with an author of its own. The first is HEAD.
fn snapshot(commits: &[(&str, &[usize])], tags: &[(&str, &str)]) -> Snapshot {
    let commit = |(author, &(hash, parents)): (usize, &(&str, &[usize]))| Commit {
        hash: hash.to_owned(),
        parents: parents.to_vec(),
        author,
        ..Commit::default()
    };
    let tag = |&(name, hash): &(&str, &str)| RawTag { name: name.into(), commit_hash: hash.into(), tagged_on: None };
    let mut snapshot = Snapshot {
        head: Some(commits[0].0.to_owned()),
        tags: tags.iter().map(tag).collect(),
        signatures: commits.iter().map(|&(hash, _)| Signature { name: hash.into(), ..Signature::default() }).collect(),
        commits: commits.iter().enumerate().map(commit).collect(),
        ..Snapshot::default()
    };
    snapshot.tidy();
    snapshot
}

fn text(snapshot: &Snapshot) -> String {
    String::from_utf8(snapshot.to_bytes().unwrap()).unwrap()
}

#[test]
fn a_deleted_version_tag_stays_with_its_commits() {
    let older = snapshot(&[("a", &[]), ("b", &[0]), ("x", &[0])], &[("v1.0", "a"), ("v1.1", "b"), ("wip", "x")]);
    let mut newer = snapshot(&[("c", &[1]), ("a", &[])], &[("v1.0", "a")]);
    newer.keep_deleted_tags_of(&older);
    assert_eq!(text(&newer), text(&snapshot(&[("c", &[2]), ("b", &[2]), ("a", &[])], &[("v1.0", "a"), ("v1.1", "b")])));
    assert_eq!(newer.root_commit(), Some("a"));

    let mut unrelated = snapshot(&[("z", &[])], &[]);
    unrelated.keep_deleted_tags_of(&older);
    assert_eq!((unrelated.tags.len(), unrelated.commits.len(), unrelated.root_commit()), (2, 3, Some("z")));
}

#[test]
fn format_1_is_still_read() {
    let bytes = concat!(
        "relhist git snapshot 1\n",
        r#"{"package":{"name":"lamp","repository":"lamp","folder":null,"tag_prefix":null,"known_versions":[]},"#,
        r#""url":null,"head":"a","tags":[],"files":[{"path":"NEWS","tag":null,"length":3}],"#,
        r#""signatures":[{"name":"Dev A","address":1,"handle":null,"mapped_to":null}],"#,
        r#""commits":[["a",[],0,5,6,0,true,"Drop the oil","BREAKING CHANGE: no oil"]]}"#,
        "\n1.0",
    );
    let found = Snapshot::from_bytes(bytes.as_bytes()).unwrap();
    assert!(found.is_outdated());
    assert_eq!(found.files[0].bytes, b"1.0");
    assert_eq!(found.commits[0].warnings, ["BREAKING CHANGE: no oil"]);
}
