use super::*;

fn root() -> Package {
    Package { name: "lamp".into(), repository: "lamp".into(), ..Package::default() }
}

fn in_folder(name: &str, folder: &str) -> Package {
    Package { name: name.into(), folder: Some(folder.into()), ..root() }
}

/// Tags and versions are separated by spaces. `a=b` is a tag `a` on the commit of the tag `b`.
fn chosen(tags: &str, package: &Package, listed: &str) -> String {
    let raw = |word: &str| {
        let (name, commit) = word.split_once('=').unwrap_or((word, word));
        RawTag { name: name.into(), commit_hash: commit.into(), tagged_on: None }
    };
    let tags: Vec<RawTag> = tags.split_whitespace().map(raw).collect();
    let listed: Vec<Version> =
        listed.split_whitespace().filter_map(|text| Version::parse(text, Scheme::Semantic)).collect();
    let choice = choose(&tags, package, &listed.iter().collect::<Vec<_>>(), Scheme::Semantic);
    choice.tags.iter().map(|tag| tag.name.as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn plain_tags_from_before_the_roots_named_ones_are_its_too() {
    let tags = "0.9.0 1.0.0 lamp-v1.0.1 wick-v0.1.0";
    assert_eq!(chosen(tags, &root(), "1.0.1"), "0.9.0 1.0.0 lamp-v1.0.1");
    assert_eq!(chosen(tags, &in_folder("lamp", "lamp"), "1.0.1"), "lamp-v1.0.1");
    assert_eq!(chosen("0.9.0 7.0.0 lamp-v1.0.1", &root(), "1.0.1"), "lamp-v1.0.1");
}

#[test]
fn junk_is_skipped() {
    assert_eq!(
        chosen("dev 1.0.x v1 v1.0 v1.0.0 v1.0.1-test-main v1.1.0-rc.1 bug-12", &root(), ""),
        "v1.0.0 v1.1.0-rc.1"
    );
    assert_eq!(chosen("v1 v2", &root(), ""), "v1 v2");
    assert_eq!(chosen("v0.305.0=v3.5.0 v3.5.0 v3.5.1=v3.5.0", &root(), "3.5.0"), "v3.5.0 v3.5.1");
}

#[test]
fn prefixes_may_change_over_time() {
    assert_eq!(chosen("0.9 v1.0 lamp-1.1 wick-1.2", &root(), ""), "0.9 v1.0 lamp-1.1");
    assert_eq!(
        chosen("torch-0.1 torch-0.2 v1.0 wick-0.1 wick-1.0", &root(), "0.1 0.2 1.0"),
        "torch-0.1 torch-0.2 v1.0"
    );
}

#[test]
fn a_package_takes_its_own_tags_or_else_the_shared_ones() {
    let wick = in_folder("@acme/wick", "packages/wick");
    assert_eq!(chosen("v1.0 v1.1 @acme/wick@1.0 horn-v1.1", &wick, "1.0"), "@acme/wick@1.0");
    assert_eq!(chosen("v1.0 packages/wick/v2.0", &wick, ""), "packages/wick/v2.0");
    assert_eq!(chosen("v1.0 v1.1 horn-v1.1", &wick, "1.0 1.1"), "v1.0 v1.1");
    assert_eq!(chosen("v5.0 horn-1.0 horn-1.1", &wick, "1.0 1.1"), "");
}

#[test]
fn a_given_prefix_is_the_only_one() {
    let package = Package { tag_prefix: Some("cli-".into()), ..root() };
    assert_eq!(chosen("v1.0 cli-v3.0 cli-3.1 cli-tools-3.2", &package, "1.0"), "cli-v3.0 cli-3.1");
}

#[test]
fn a_package_with_no_scope_has_the_tags_of_the_only_scope_that_names_it() {
    let tags = "@acme/wick@1.0.0 @acme/tank@1.1.0";
    assert_eq!(chosen(tags, &in_folder("wick", "packages/wick"), ""), "@acme/wick@1.0.0");
    assert_eq!(chosen(tags, &in_folder("@other/wick", "packages/wick"), ""), "");
    assert_eq!(chosen(&format!("{tags} @other/wick@2.0.0"), &in_folder("wick", "packages/wick"), ""), "");
}
