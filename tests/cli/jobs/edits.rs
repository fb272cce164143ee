//! However a file came to be as it is, the store says the same.

use proptest::prelude::*;

use super::content;
use crate::support::{Sandbox, seeded};

const VERSIONS: [&str; 6] = ["Unreleased", "1.1.1", "1.1.0", "1.1.0-rc.1", "1.0.1", "1.0.0"];
const DATES: [&str; 4] = ["", " (2024-01-10)", " (2024-03-10)", " (2025-03-10)"];
const TEXTS: [&str; 4] =
    ["Fix a leak in the lamp", "Fix a leak in the horn", "Add a bell", "BREAKING: drop the candle"];
const CREDITS: [&str; 5] = ["", " (#1, @dev-a)", " (#2, @dev-b)", " (#3, @dev-c)", " (#1)"];

#[derive(Debug, Clone)]
enum Edit {
    Insert(usize, String),
    Replace(usize, String),
    Delete(usize),
    MoveTo(usize),
    Date(&'static str),
    Drop,
}

#[derive(Debug, Clone, Default)]
struct Release {
    date: &'static str,
    entries: Vec<String>,
}

fn any_edit() -> impl Strategy<Value = (usize, Edit)> {
    let entry = || {
        (prop::sample::select(&TEXTS), prop::sample::select(&CREDITS))
            .prop_map(|(text, credit)| format!("- {text}{credit}\n"))
    };
    let edit = prop_oneof![
        6 => (0..4_usize, entry()).prop_map(|(place, entry)| Edit::Insert(place, entry)),
        2 => (0..2_usize, entry()).prop_map(|(place, entry)| Edit::Replace(place, entry)),
        2 => (0..2_usize).prop_map(Edit::Delete),
        1 => (0..VERSIONS.len()).prop_map(Edit::MoveTo),
        2 => prop::sample::select(&DATES).prop_map(Edit::Date),
        1 => Just(Edit::Drop),
    ];
    (0..VERSIONS.len(), edit)
}

fn apply(releases: &mut [Option<Release>], (index, edit): (usize, Edit)) {
    let release = releases[index].get_or_insert_default();
    match edit {
        Edit::Insert(place, entry) => release.entries.insert(place.min(release.entries.len()), entry),
        Edit::Replace(place, entry) if place < release.entries.len() => release.entries[place] = entry,
        Edit::Delete(place) if place < release.entries.len() => drop(release.entries.remove(place)),
        Edit::Replace(..) | Edit::Delete(_) => {}
        Edit::MoveTo(other) => {
            let entries = std::mem::take(&mut release.entries);
            releases[other].get_or_insert_default().entries.extend(entries);
        }
        Edit::Date(date) => release.date = date,
        Edit::Drop => releases[index] = None,
    }
}

fn render(releases: &[Option<Release>]) -> String {
    let listed = VERSIONS.iter().zip(releases).filter_map(|(version, release)| Some((version, release.as_ref()?)));
    let text: String = listed
        .map(|(version, release)| format!("## {version}{}\n{}\n", release.date, release.entries.concat()))
        .collect();
    text + "## 0.1.0\n- Light the lamp\n"
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn edits_ingested_step_by_step_give_what_one_fresh_ingest_does(
        steps in prop::collection::vec(prop::collection::vec(any_edit(), 1..12), 2..5),
    ) {
        let (sandbox, mut releases) = (Sandbox::new(), vec![None; VERSIONS.len()]);
        for edits in steps {
            edits.into_iter().for_each(|edit| apply(&mut releases, edit));
            sandbox.ingest(render(&releases), &["--prune"]).ok();
        }
        prop_assert_eq!(content(&sandbox), content(&Sandbox::holding(render(&releases))));
        sandbox.run(&["check"]).ok();
    }
}
