use proptest::prelude::*;

use super::*;
use crate::model::snapshot::{Commit, Package, RawTag};

const DAY: i64 = 24 * 60 * 60;

fn root() -> Package {
    Package { name: "lamp".into(), ..Package::default() }
}

fn in_folder(name: &str, folder: &str) -> Package {
    Package { name: name.into(), folder: Some(folder.into()), ..root() }
}

/// One line of commits, forty days apart. Each word is a commit, with its tags joined by `=`.
fn history(tags: &str, package: &Package) -> Snapshot {
    let mut snapshot = Snapshot { package: package.clone(), ..Snapshot::default() };
    for (index, names) in tags.split_whitespace().enumerate() {
        let (hash, parents) = (index.to_string(), Vec::from_iter(index.checked_sub(1)));
        let tag = |name: &str| RawTag { name: name.into(), commit_hash: hash.clone(), tagged_on: None };
        snapshot.tags.extend(names.split('=').map(tag));
        snapshot.head = Some(hash.clone());
        let committed_at = index as i64 * 40 * DAY;
        snapshot.commits.push(Commit { hash, parents, committed_at, is_in_folder: true, ..Commit::default() });
    }
    snapshot
}

/// `listed` are the versions of the notes, perhaps with dates: `1.0@1970-01-01`.
fn choice_in(snapshot: &Snapshot, listed: &str) -> Choice {
    let read = |word: &str| {
        let (version, date) = word.split_once('@').unwrap_or((word, ""));
        (Version::parse(version, Scheme::Semantic).unwrap(), date.parse().ok())
    };
    let listed: Vec<_> = listed.split_whitespace().map(read).collect();
    choose(snapshot, &Vec::from_iter(listed.iter().map(|(version, date)| (version, *date))), None)
}

/// A doubt shows as a `?` at the end.
fn chosen(tags: &str, package: &Package, listed: &str) -> String {
    let choice = choice_in(&history(tags, package), listed);
    Vec::from_iter(choice.tags.iter().map(|tag| tag.name.as_str()).chain(choice.doubt.map(|_| "?"))).join(" ")
}

#[test]
fn junk_is_skipped() {
    let tags = "dev 1.0.x v1 v1.0=v1.0.0 v1.0.0-jre v1.0.1-test-main v1.1.0-rc.1 bug-12";
    assert_eq!(chosen(tags, &root(), ""), "v1.0.0 v1.1.0-rc.1");
    assert_eq!(chosen("v1 v2", &root(), ""), "v1 v2");
    assert_eq!(chosen("0.8-incubating 0.9-incubating 1.0-update", &root(), ""), "0.8-incubating 0.9-incubating");
}

#[test]
fn a_date_after_a_listed_version_is_no_part_of_it() {
    let snapshot = history("lamp-0.9-20240105 lamp-1.0-20250131", &root());
    let versions = |listed| Vec::from_iter(choice_in(&snapshot, listed).tags.into_iter().map(|tag| tag.version.text));
    assert_eq!(versions("0.9 1.0"), ["0.9", "1.0"]);
    assert_eq!(versions("0.9-20240105 1.0-20250131"), ["0.9-20240105", "1.0-20250131"]);
}

#[test]
fn prefixes_may_change_over_time() {
    for tags in [
        "0.9 v1.0 lamp-1.1 lamp-parent-1.2 release-all-2.0",
        "torch-0.1 torch-0.2 lamp-0.3",
        "v1.0 v1.1 torch-1.2 torch-2.0",
        "torch-1.0 torch-1.1 beacon-2.0 beacon-2.1",
    ] {
        assert_eq!(chosen(tags, &root(), ""), tags);
    }
    let tags = "torch-0.1 torch-0.5-rc1 torch-0.5-rc2 torch-0.5 v2.0";
    assert_eq!(chosen(tags, &root(), "0.1 0.5 2.0"), tags);
    let tags = "torch-0.1 torch-0.5 wick-0.1 v2.0 wick-2.0";
    assert_eq!(chosen(tags, &root(), "0.1 0.5 2.0"), "torch-0.1 torch-0.5 v2.0");
}

#[test]
fn the_tags_of_other_packages_are_left_out() {
    assert_eq!(chosen("v1.0 wick-0.8 v1.1 wick-0.9", &root(), ""), "v1.0 v1.1");
    assert_eq!(chosen("v1.0=api/v1.0 v1.1=api/v1.1 api/v1.2", &root(), ""), "v1.0 v1.1");
    assert_eq!(chosen("v0.8.0 wick-0.9.0 v0.8.1 wick-0.9.1", &root(), ""), "v0.8.0 v0.8.1");
    assert_eq!(chosen("0.9.0 7.0.0 lamp-v1.0.1", &root(), "1.0.1"), "lamp-v1.0.1");
    assert_eq!(chosen("wick-1.0 horn-3.0 wick-1.1 horn-3.1", &root(), ""), "");
}

#[test]
fn newer_tags_that_may_be_the_projects_raise_a_doubt() {
    assert_eq!(chosen("v1.0 v1.1 wick-2.0", &root(), ""), "v1.0 v1.1 ?");
    assert_eq!(chosen("v1.0 wick-1.1 horn-1.1 wick-1.2 horn-2.0", &root(), ""), "v1.0 ?");
    assert_eq!(chosen("v1.0 wick-1.1 horn-1.1 wick-1.2", &root(), "1.0 1.1 1.2"), "v1.0 wick-1.1 wick-1.2");
}

#[test]
fn a_package_takes_its_own_tags_or_else_the_shared_ones() {
    let wick = in_folder("@acme/wick", "packages/wick");
    assert_eq!(chosen("v1.0 v1.1 @acme/wick@1.0 horn-v1.1", &wick, "1.0"), "@acme/wick@1.0");
    assert_eq!(chosen("v1.0 v2.0 packages/wick/v0.1 v3.0", &wick, ""), "packages/wick/v0.1");
    assert_eq!(chosen("v1.0 v1.1 horn-v1.1", &wick, "1.0 1.1"), "v1.0 v1.1");
    assert_eq!(chosen("v5.0 horn-1.0 horn-1.1", &wick, "1.0 1.1"), "");
    assert_eq!(chosen("v1.0 v1.1", &wick, "1.0@1980-01-01 1.1@1980-02-01"), "", "the numbers match by chance");
}

#[test]
fn one_stray_tag_hides_no_others() {
    let wick = in_folder("@acme/wick", "packages/wick");
    assert_eq!(chosen("v1.0 v1.1=@acme/wick@1.1 v1.2", &wick, ""), "v1.0 @acme/wick@1.1 v1.2");
    let many = Vec::from_iter((0..12).map(|minor| format!("torch-1.{minor}"))).join(" ");
    assert_eq!(chosen(&format!("{many} v0.1"), &root(), ""), format!("{many} ?"));
}

#[test]
fn shared_tags_from_before_a_package_are_not_its_releases() {
    let mut snapshot = history("v1.0 v1.1 v1.2", &in_folder("wick", "wick"));
    snapshot.commits[0].is_in_folder = false;
    assert_eq!(Vec::from_iter(choice_in(&snapshot, "").tags.into_iter().map(|tag| tag.name)), ["v1.1", "v1.2"]);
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

#[test]
fn a_packagers_first_build_is_the_release_that_the_notes_list() {
    let choice = choice_in(&history("lamp-1.0-1 lamp-1.0-2 lamp-1.1-1", &root()), "1.0 1.1");
    assert_eq!(Vec::from_iter(choice.tags.into_iter().map(|tag| tag.version.text)), ["1.0", "1.0-2", "1.1"]);
}

#[test]
fn ancestry_shows_which_way_a_numbered_build_goes() {
    let scheme = |tags: &str| choice_in(&history(tags, &root()), "").scheme;
    assert_eq!(scheme("v1.0.0 v1.1.0-1 v1.1.0"), Scheme::SemVer);
    assert_eq!(scheme("1.0a 1.0b 1.0"), Scheme::Pep440);
    assert_eq!(scheme("v1.0.0 v1.0.0-1 1.1 1.1a"), Scheme::Semantic);
}

#[test]
fn ancestry_shows_tags_that_are_in_the_wrong_place() {
    assert_eq!(chosen("v1.0 v1.2 v1.1=v1.3", &root(), ""), "v1.0 v1.2 v1.3");
    assert_eq!(chosen("v0.305.0=v3.5.0=v3.5.1", &root(), "3.5.0 3.5.1"), "v3.5.0 v3.5.1");
    assert_eq!(chosen("v1.0 v20.1 v1.1 v1.2 v1.3", &root(), ""), "v1.0 v1.1 v1.2 v1.3");
    assert_eq!(chosen("9.1 9.2 9.3 1.0 1.1 1.2", &root(), ""), "1.0 1.1 1.2 9.1 9.2 9.3 ?");
    assert_eq!(chosen("r130 r131 1.0 1.1 1.2", &root(), "130 131"), "r130 r131 1.0 1.1 1.2");
}

#[test]
fn a_late_tag_dates_its_release_only_if_no_work_came_between() {
    let mut snapshot = history("v1.0 work v1.1", &root());
    snapshot.tags.iter_mut().for_each(|tag| tag.tagged_on = Some("1971-01-01".into()));
    let dates = choice_in(&snapshot, "").tags.into_iter().map(|tag| tag.date.unwrap().to_string());
    assert_eq!(Vec::from_iter(dates), ["1970-01-01", "1971-01-01"]);
}

proptest! {
    #![proptest_config(crate::fuzzing::seeded(256))]

    #[test]
    fn any_tags_give_each_version_once_and_in_order(
        tags in r"((v|lamp-|wick-|@a/b@)[0-3](\.[0-3]){0,2}(-1|a|-rc1)?[ =]){0,12}",
        listed in r"([0-3]\.[0-3] ){0,4}",
        is_root: bool,
    ) {
        let snapshot = history(&tags, &if is_root { root() } else { in_folder("wick", "wick") });
        let choice = choice_in(&snapshot, &listed);
        prop_assert!(choice.tags.is_sorted_by(|a, b| a.version.sort_key < b.version.sort_key));
        prop_assert!(choice.tags.iter().all(|tag| tag.date.is_some()));
    }
}

#[test]
fn of_two_tags_of_a_version_the_one_that_the_next_patch_or_the_date_contradicts_is_a_slip() {
    assert_eq!(chosen("0.9.0 v1.0.0 1.0.0=1.0.1", &root(), ""), "0.9.0 v1.0.0 1.0.1");
    assert_eq!(chosen("v1.0.0 a b c 1.0.0 1.1.0", &root(), "1.0.0@1970-01-01"), "v1.0.0 1.1.0");
}

#[test]
fn the_days_of_the_tags_show_decimal_numbers() {
    assert_eq!(chosen("v1.0 v1.01 v1.1 v1.11 v1.2", &root(), ""), "v1.0 v1.01 v1.1 v1.11 v1.2");
    assert_eq!(chosen("v0.4.1 v0.61 v0.9 v1.9 v1.10", &root(), ""), "v0.4.1 v0.61 v0.9 v1.9 v1.10");
}

#[test]
fn a_late_backport_shows_no_decimal_numbers() {
    assert_eq!(chosen("v0.10.0 v0.11.0 v0.9.1 v1.0.0", &root(), ""), "v0.9.1 v0.10.0 v0.11.0 v1.0.0");
    assert_eq!(chosen("v1.11 v1.12 v1.8", &root(), "1.8 1.9 1.10 1.11"), "v1.8 v1.11 v1.12");
}
