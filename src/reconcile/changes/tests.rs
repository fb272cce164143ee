use proptest::prelude::*;

use super::*;
use crate::model::{Keys, Kind, KindSource, Ref, RefKind};

const LEAK: &str = "Fix a leak in the lamp";

/// A version, then its date if it has one; and its entries.
type Written = (&'static str, Vec<Entry>);

fn note(text: &str) -> Entry {
    Entry { text: text.to_owned(), ..Entry::default() }
}

fn with_ref(mut entry: Entry, kind: RefKind, repo: Option<&str>, key: &str, is_own: bool) -> Entry {
    entry.refs.push(Ref { kind, repo: repo.map(str::to_owned), key: key.to_owned(), url: None, is_own });
    entry
}

fn pr(number: u32, text: &str) -> Entry {
    with_ref(note(text), RefKind::Pr, None, &number.to_string(), true)
}

fn by(author: &str, entry: Entry) -> Entry {
    Entry { authors: vec![author.to_owned()], ..entry }
}

struct Project {
    releases: Vec<Dated>,
    /// For each entry, the index of its release.
    listed_in: Vec<usize>,
    entries: Vec<Entry>,
    details: Details,
}

impl Project {
    fn of(written: impl IntoIterator<Item = Written>) -> Self {
        let read = |(heading, entries): Written| {
            let (version, date) = heading.split_once(' ').unwrap_or((heading, ""));
            let version = Version::parse(version, Scheme::Semantic).unwrap();
            (Dated { version, released_on: date.parse().ok(), is_from_a_tag: false }, entries)
        };
        let mut releases: Vec<_> = written.into_iter().map(read).collect();
        releases.sort_by_key(|(dated, _)| dated.version.sort_key.clone());
        let mut project =
            Self { releases: Vec::new(), listed_in: Vec::new(), entries: Vec::new(), details: Details::default() };
        for (release, (dated, mut entries)) in releases.into_iter().enumerate() {
            assign_keys(&mut entries, &crate::names::is_bot);
            project.listed_in.extend(entries.iter().map(|_| release));
            project.entries.extend(entries);
            project.releases.push(dated);
        }
        project
    }

    /// Made branching by a late patch of an old series that has no entries.
    fn branching(written: impl IntoIterator<Item = Written>) -> Self {
        Self::of(written.into_iter().chain([("0.1.1 2001-06-01", vec![]), ("0.2.0 2001-01-01", vec![])]))
    }

    fn listings(&self) -> Vec<Listing<'_>> {
        self.listed_in
            .iter()
            .zip(&self.entries)
            .map(|(&release, entry)| Listing { release, entry, details: &self.details })
            .collect()
    }

    fn group(&self) -> Grouping {
        group(&self.releases, &self.listings(), Scheme::Semantic)
    }

    /// Each change as the versions that list it.
    fn changes(&self) -> Vec<String> {
        let version = |&entry: &usize| self.releases[self.listed_in[entry]].version.text.as_str();
        self.group()
            .changes
            .iter()
            .map(|change| change.entries.iter().map(version).collect::<Vec<_>>().join(" "))
            .collect()
    }

    fn only_change(&self) -> Change {
        let [change] = self.group().changes.try_into().unwrap();
        change
    }
}

/// Whether a patch's entry and one of the next series' first release are one change in a branching project.
fn are_joined(in_patch: Entry, in_next_series: Entry) -> bool {
    Project::branching([("1.0.1", vec![in_patch]), ("1.1.0", vec![in_next_series])]).changes().len() == 1
}

#[test]
fn a_patch_dated_after_a_later_series_began_makes_a_project_branching() {
    let is_branching = |patch| Project::of([(patch, vec![]), ("1.1.0-beta.1 2024-03-01", vec![])]).group().is_branching;
    assert!(is_branching("1.0.1 2024-03-02"));
    assert!(!is_branching("1.0.1 2024-03-01"));
    assert!(!is_branching("1.0.0 2024-03-02"));
}

#[test]
fn without_dates_a_tenth_of_the_patch_entries_must_recur() {
    let is_branching = |patch, count: u32| {
        let entries = (1..=count).map(|number| pr(number, &format!("Fix lamp {number}"))).collect();
        Project::of([(patch, entries), ("1.1.0 2024-06-01", vec![pr(99, "Fix lamp 1")])]).group().is_branching
    };
    assert!(is_branching("1.0.1", 10));
    assert!(!is_branching("1.0.1", 11));
    assert!(!is_branching("1.0.1 2024-01-01", 1));
}

#[test]
fn a_copy_that_git_knows_joins_its_original_and_makes_a_project_branching() {
    let known = |entry: Entry| Entry { keys: Keys { git: Some(1), ..Keys::default() }, ..entry };
    let project =
        Project::of([("1.0.1 2024-01-01", vec![known(pr(6, "One"))]), ("1.1.0 2024-02-01", vec![known(pr(5, "Two"))])]);
    assert_eq!(project.changes(), ["1.0.1 1.1.0"]);
    assert!(project.group().is_branching);
}

#[test]
fn every_scheme_of_release_numbers_may_be_branching() {
    let project = Project::branching([]);
    for scheme in [Scheme::SemVer, Scheme::Pep440, Scheme::Maven] {
        assert!(group(&project.releases, &project.listings(), scheme).is_branching, "{scheme:?}");
    }
}

#[test]
fn debian_and_calendar_projects_are_always_linear() {
    let project = Project::branching([("1.0.1", vec![note(LEAK)]), ("1.1.0", vec![note(LEAK)])]);
    for scheme in [Scheme::Debian, Scheme::Calendar] {
        let grouping = group(&project.releases, &project.listings(), scheme);
        assert_eq!((grouping.is_branching, grouping.changes.len()), (false, 2));
    }
}

#[test]
fn one_pull_request_joins_notes_that_may_tell_of_one_thing() {
    let changes =
        |first, text| Project::of([(first, vec![pr(5, "Add a brass lamp")]), ("2.0.0", vec![pr(5, text)])]).changes();
    assert_eq!(changes("1.0.1", "There is a lamp now"), ["1.0.1 2.0.0"]);
    assert_eq!(changes("1.0.0", "A lamp of brass"), ["1.0.0 2.0.0"]);
    assert_eq!(changes("1.0.0", "There is a lamp now"), ["1.0.0", "2.0.0"]);
    assert_eq!(changes("1.0.0", "Add a bell"), ["1.0.0", "2.0.0"]);
    assert_eq!(changes("2.0.0-rc.1", "Add a bell"), ["2.0.0-rc.1 2.0.0"]);
}

#[test]
fn a_final_release_repeats_its_prerelease_with_or_without_the_reference() {
    let changes = |early| Project::of([("2.0.0-beta.1", vec![early]), ("2.0.0", vec![pr(5, LEAK)])]).changes().len();
    assert_eq!([changes(note(LEAK)), changes(pr(6, LEAK))], [1, 2]);
}

#[test]
fn a_pull_request_is_its_repository_and_its_number() {
    let of = |repo, text| with_ref(note(text), RefKind::Pr, repo, "5", true);
    assert!(are_joined(of(Some("acme/lens"), "The lamp"), of(Some("Acme/Lens"), "A lamp")));
    assert!(!are_joined(of(Some("acme/lens"), "The lamp"), of(Some("acme/bell"), "A lamp")));
    assert!(!are_joined(of(Some("acme/lens"), "The lamp"), of(None, "A lamp")));
}

#[test]
fn a_second_or_merely_mentioned_pull_request_never_joins() {
    assert!(!are_joined(pr(5, "The lamp"), with_ref(pr(6, "A lamp"), RefKind::Pr, None, "5", true)));
    assert!(!are_joined(pr(5, "The lamp"), with_ref(note("A lamp"), RefKind::Pr, None, "5", false)));
}

#[test]
fn a_leading_tracker_id_joins() {
    let ticket = |id: &str, text| Entry { ticket: Some(id.to_owned()), ..note(text) };
    assert!(are_joined(ticket("LH-7", "The lamp"), ticket("LH-7", "A lamp")));
    assert!(!are_joined(ticket("LH-7", "The lamp"), ticket("LH-8", "A lamp")));
}

#[test]
fn a_cve_or_an_issue_never_joins() {
    for (kind, key) in [(RefKind::Cve, "CVE-2099-0001"), (RefKind::Issue, "5")] {
        let about = |text| with_ref(note(text), kind, None, key, true);
        assert!(!are_joined(about("Fix the first half"), about("Fix the second half")), "{key}");
    }
}

#[test]
fn a_cherry_pick_joins_from_a_patch_or_a_release_candidate() {
    for version in ["1.0.1", "1.0.0-rc.1"] {
        let project = Project::branching([(version, vec![pr(9, LEAK)]), ("1.1.0", vec![pr(5, LEAK)])]);
        assert_eq!(project.changes(), [format!("{version} 1.1.0")]);
    }
}

#[test]
fn text_never_joins_in_a_linear_project() {
    let project = Project::of([("1.0.1 2024-01-01", vec![note(LEAK)]), ("1.1.0 2024-02-01", vec![note(LEAK)])]);
    assert_eq!(project.changes(), ["1.0.1", "1.1.0"]);
}

#[test]
fn text_is_compared_without_case_and_punctuation_but_with_digits() {
    assert!(are_joined(note("Fix the `lamp-oil` leak."), note("fix the lamp oil leak")));
    assert!(!are_joined(note("Update lens to 1.20.6"), note("Update lens to 1.20.7")));
    assert!(!are_joined(note("Update lens to 1.20.6"), note("Update lens to 12.0.6")));
}

#[test]
fn text_that_is_short_or_merely_similar_never_joins() {
    assert!(are_joined(note("Fix the lamp"), note("Fix the lamp")));
    assert!(!are_joined(note("Fix typos"), note("Fix typos")));
    assert!(!are_joined(note(LEAK), note("Fix a leak in the lamps")));
}

#[test]
fn chinese_needs_no_spaces_to_be_long_enough() {
    assert!(are_joined(note("修复灯塔的漏油问题"), note("修复灯塔的漏油问题")));
    assert!(!are_joined(note("修复"), note("修复")));
}

#[test]
fn a_cherry_pick_joins_the_nearest_later_change() {
    let written = [("1.0.0", 1), ("1.1.4", 2), ("1.2.3", 3), ("1.3.0", 4), ("1.4.0", 5)];
    let project = Project::branching(written.map(|(version, number)| (version, vec![pr(number, LEAK)])));
    assert_eq!(project.changes(), ["1.0.0", "1.1.4 1.2.3 1.3.0", "1.4.0"]);
}

#[test]
fn text_never_joins_pull_requests_from_the_main_line_of_different_series() {
    for version in ["1.0.0", "1.0.0-alpha.1", "1.0.0-beta.1"] {
        let project = Project::branching([(version, vec![pr(5, LEAK)]), ("1.1.0", vec![pr(9, LEAK)])]);
        assert_eq!(project.changes(), [version, "1.1.0"]);
    }
}

#[test]
fn a_release_candidate_is_no_bridge_between_two_main_lines() {
    let project = Project::branching([
        ("1.0.0-rc.1", vec![pr(5, LEAK)]),
        ("1.0.0", vec![pr(5, "Fix the leaking lamp")]),
        ("1.1.0", vec![pr(9, LEAK)]),
    ]);
    assert_eq!(project.changes(), ["1.0.0-rc.1 1.0.0", "1.1.0"]);
}

#[test]
fn boilerplate_that_recurs_within_a_series_never_joins() {
    let project =
        Project::branching(["1.0.1", "1.0.2", "1.1.0"].map(|version| (version, vec![note("Update the base image")])));
    assert_eq!(project.changes(), ["1.0.1", "1.0.2", "1.1.0"]);
}

#[test]
fn a_release_repeating_its_own_candidate_is_no_boilerplate() {
    let project = Project::branching(["1.0.0-rc.1", "1.0.0"].map(|version| (version, vec![note(LEAK)])));
    assert_eq!(project.changes(), ["1.0.0-rc.1 1.0.0"]);
}

#[test]
fn text_never_joins_releases_over_180_days_apart() {
    let changes = |headings: &[&'static str]| {
        Project::branching(headings.iter().map(|&heading| (heading, vec![note(LEAK)]))).changes()
    };
    assert_eq!(changes(&["1.0.1 2024-01-01", "1.1.0 2024-06-29"]), ["1.0.1 1.1.0"]);
    assert_eq!(changes(&["1.0.1 2024-01-01", "1.1.0 2024-06-30"]), ["1.0.1", "1.1.0"]);
    assert_eq!(changes(&["1.0.1 2024-01-01", "1.1.1 2024-05-01", "1.2.0 2024-09-01"]), ["1.0.1", "1.1.1 1.2.0"]);
}

#[test]
fn credit_goes_to_the_lowest_pull_request_that_names_a_person() {
    let credited = |original: &str, backport: &str| {
        let project = Project::branching([
            ("1.0.1", vec![by(backport, pr(9, LEAK))]),
            ("1.1.0", vec![by(original, pr(5, LEAK))]),
        ]);
        project.entries[project.only_change().credit].authors[0].clone()
    };
    assert_eq!(credited("dev-a", "dev-b"), "dev-a");
    assert_eq!(credited("helper[bot]", "dev-b"), "dev-b");
    assert_eq!(credited("acme-cherrypick-robot", "dev-b"), "dev-b");
    assert_eq!(credited("helper[bot]", "other[bot]"), "helper[bot]");
}

#[test]
fn wording_comes_from_a_final_release_and_breaking_from_any() {
    let early = Entry { is_breaking: true, kind_source: KindSource::Section, ..pr(5, "Draft wording") };
    let project =
        Project::of([("1.0.0-alpha.1 2024-01-01", vec![early]), ("1.0.0 2024-02-01", vec![pr(5, "Final wording")])]);
    let change = project.only_change();
    assert_eq!(project.entries[change.wording].text, "Final wording");
    assert_eq!((change.first_release, change.first_stable), (0, Some(1)));
    assert_eq!(change.first_released_on, "2024-01-01".parse().ok());
}

#[test]
fn different_notes_of_one_pull_request_are_one_change_and_no_repeats() {
    let project = Project::of([("1.0.0", vec![pr(5, "Add a lamp"), pr(5, "Remove the candle"), pr(5, "Add a lamp.")])]);
    assert_eq!(project.only_change().entries.len(), 3);
    assert_eq!(project.entries.iter().map(|entry| entry.keys.is_repeat).collect::<Vec<_>>(), [false, false, true]);
}

#[test]
fn one_pull_request_and_one_author_join_a_backport_in_any_words() {
    let joins = |author| are_joined(by("dev-a", pr(5, "Fix the lamp")), by(author, pr(5, "Stop a leak of oil")));
    assert_eq!([joins("Dev-A"), joins("dev-b")], [true, false]);
}

/// Whether the note of 1.0.1 counts as a backport of that of 1.1.0. The two series share another change.
fn counts_once(backport: Entry, original: Entry) -> bool {
    let project = Project::branching([("1.0.1", vec![pr(1, LEAK), backport]), ("1.1.0", vec![pr(1, LEAK), original])]);
    let (listings, changes) = (project.listings(), project.group().changes);
    assert_eq!(changes.len(), 3);
    !reworded_backports(&project.releases, &listings, changes.iter()).is_empty()
}

#[test]
fn a_reworded_backport_counts_once_and_stays_a_change() {
    let of = |author, text| counts_once(by(author, pr(9, text)), by("dev-a", pr(5, "Trim the long brass wick early")));
    assert!(of("dev-a", "The long brass wick is trimmed early, trim"));
    assert!(!of("dev-b", "The long brass wick is trimmed early, trim"));
    assert!(of("dev-b", "Trim the long brass wick early. Polish the lens"));
    assert!(!of("dev-a", "Polish the long brass lens early"));
    assert!(!of("dev-a", "Revert \"Trim the long brass wick early\""));
}

#[test]
fn two_updates_of_one_dependency_count_twice() {
    let update = |number, text| by("dev-a", pr(number, text));
    assert!(!counts_once(update(9, "Build the lamp with wick 1.4.2"), update(5, "Build the lamp with wick 1.5.1")));
}

#[test]
fn like_words_count_twice_in_series_that_show_no_backports() {
    let count = |patch| {
        let [first, second] = ["Trim the long brass wick", "Trim the long brass wick early"].map(note);
        let project =
            Project::branching([(patch, vec![by("dev-a", first)]), ("1.1.0 2024-03-01", vec![by("dev-a", second)])]);
        reworded_backports(&project.releases, &project.listings(), project.group().changes.iter()).len()
    };
    assert_eq!([count("1.0.1 2024-02-01"), count("1.0.1 2024-03-02"), count("1.0.1 2025-03-02")], [0, 1, 0]);
}

/// Few texts, numbers and lines, so that entries collide in every way.
fn any_entry() -> impl Strategy<Value = Entry> {
    let texts = prop::sample::select(&[LEAK, "Add a second bell", "Update the base image", "Fix typos"]);
    let kinds = prop::sample::select(&[Kind::Fix, Kind::Feature]);
    (texts, prop::option::of(1..12_u32), prop::option::weighted(0.2, 1..3), kinds, 1..3_u32, any::<bool>()).prop_map(
        |(text, number, ticket, kind, line, is_bot)| {
            let entry =
                by(if is_bot { "helper[bot]" } else { "dev-a" }, number.map_or(note(text), |number| pr(number, text)));
            Entry { ticket: ticket.map(|number| format!("LH-{number}")), kind, line, ..entry }
        },
    )
}

/// The changes, told without the indexes of their entries.
fn described(releases: &[Dated], listings: &[Listing]) -> Vec<String> {
    let describe = |change: Change| {
        let mut members: Vec<String> = change.entries.iter().map(|&entry| format!("{:?}", listings[entry])).collect();
        members.sort();
        let chosen = (listings[change.wording], listings[change.credit]);
        format!("{members:?} {chosen:?} {:?}", Change { entries: Vec::new(), wording: 0, credit: 0, ..change })
    };
    let mut changes: Vec<String> =
        group(releases, listings, Scheme::Semantic).changes.into_iter().map(describe).collect();
    changes.sort();
    changes
}

proptest! {
    #![proptest_config(crate::fuzzing::seeded(256))]

    #[test]
    fn grouping_does_not_depend_on_the_order_of_entries(
        entries in prop::collection::vec(prop::collection::vec(any_entry(), 0..4), 7),
        ranks in prop::collection::vec(any::<u8>(), 21),
    ) {
        let headings = ["1.0.0", "1.0.1 2024-01-01", "1.1.0-rc.1", "1.1.0", "1.1.1 2024-05-01", "1.2.1", "1.3.0 2024-09-01"];
        let project = Project::branching(headings.into_iter().zip(entries));
        let mut ranked: Vec<_> = ranks.into_iter().zip(project.listings()).collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        let shuffled: Vec<Listing> = ranked.into_iter().map(|(_, listing)| listing).collect();
        prop_assert_eq!(described(&project.releases, &shuffled), described(&project.releases, &project.listings()));
    }

    #[test]
    fn entries_are_one_change_only_by_what_they_share(entries in prop::collection::vec(prop::collection::vec(any_entry(), 0..4), 4)) {
        let project = Project::branching(["1.0.0", "1.0.1", "1.1.0", "1.1.1"].into_iter().zip(entries));
        let changes = project.group().changes;
        let change_of = |entry: usize| changes.iter().position(|change| change.entries.contains(&entry));
        prop_assert_eq!(changes.iter().map(|change| change.entries.len()).sum::<usize>(), project.entries.len());
        for (index, entry) in project.entries.iter().enumerate() {
            let others = || project.entries.iter().enumerate().filter(|&(other, _)| other != index);
            let has_its_id = |other: &Entry| {
                (!entry.refs.is_empty() && entry.refs == other.refs) || (entry.ticket.is_some() && entry.ticket == other.ticket)
            };
            prop_assert!(others().all(|(at, other)| !has_its_id(other) || other.text != entry.text || change_of(at) == change_of(index)));
            let companions: Vec<&Entry> = others().filter(|&(at, _)| change_of(at) == change_of(index)).map(|(_, other)| other).collect();
            prop_assert!(companions.is_empty() || companions.iter().any(|other| has_its_id(other) || other.text == entry.text));
        }
    }
}
