//! `upgrade` on generated histories with backports, against a model of which release holds which change.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::Index;

use super::rows;
use crate::support::{Sandbox, seeded};

const SERIES: usize = 4;
const CANDIDATE: usize = 0;
const FINAL: usize = 1;
const LAST_PATCH: usize = 4;
/// Its late patch makes the project branching, whatever is generated.
const PREHISTORY: &str = "## 0.2.0 (2020-01-01)\n- Begin\n## 0.1.1 (2020-02-01)\n- Mend\n";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Release {
    series: usize,
    step: usize,
}

#[derive(Debug)]
struct Change {
    /// The series that it is made for; `SERIES` is one that has no release yet.
    series: usize,
    /// The step of that series that first has it. None if its notes keep silent, and it is there from the start.
    announced: Option<usize>,
    /// For each series, the patch that it is backported to, if that series is an earlier one.
    backports: Vec<Option<usize>>,
    backports_keep_the_number: bool,
}

impl Release {
    fn all() -> Vec<Self> {
        (0..SERIES).flat_map(|series| (CANDIDATE..=LAST_PATCH).map(move |step| Self { series, step })).collect()
    }

    fn name(self) -> String {
        match self.step {
            CANDIDATE => format!("1.{}.0-rc.1", self.series),
            step => format!("1.{}.{}", self.series, step - FINAL),
        }
    }

    fn holds(self, change: &Change) -> bool {
        match self.series < change.series {
            true => change.backports[self.series].is_some_and(|step| step <= self.step),
            false => self >= Self { series: change.series, step: change.announced.unwrap_or(CANDIDATE) },
        }
    }

    fn lists(self, change: &Change) -> bool {
        match self.series < change.series {
            true => change.backports[self.series] == Some(self.step),
            false => {
                self.series == change.series && change.announced.is_some_and(|step| [step, FINAL].contains(&self.step))
            }
        }
    }
}

fn change() -> impl Strategy<Value = Change> {
    let backports = vec(option::of(FINAL + 1..=LAST_PATCH), SERIES);
    (0..=SERIES, option::weighted(0.7, CANDIDATE..=FINAL), backports, any::<bool>()).prop_map(
        |(series, announced, backports, backports_keep_the_number)| Change {
            series,
            announced,
            backports,
            backports_keep_the_number,
        },
    )
}

fn text(number: usize) -> String {
    format!("Repair widget number {number}")
}

fn changelog(changes: &[Change]) -> String {
    let mut changelog = String::new();
    for release in Release::all().into_iter().rev() {
        changelog += &format!("## {}\n", release.name());
        for (number, change) in changes.iter().enumerate().filter(|(_, change)| release.lists(change)) {
            let is_renumbered = release.series < change.series && !change.backports_keep_the_number;
            let pull_request = 100 + number + if is_renumbered { 1000 * (release.series + 1) } else { 0 };
            changelog += &format!("- {} (#{pull_request})\n", text(number));
        }
    }
    changelog + PREHISTORY
}

fn check_range(store: &Sandbox, changes: &[Change], from: Release, to: Release) {
    let call = format!("query upgrade --from {} --to {}", from.name(), to.name());
    let shown = rows(store, &call, "text certainty");
    let mut explained = BTreeSet::new();
    for (number, change) in changes.iter().enumerate() {
        let is_new = to.holds(change) && !from.holds(change);
        let is_announced = change.announced.is_some() && change.series < SERIES;
        let is_proven = is_announced || to.series < change.series;
        let is_hinted = Release::all().iter().any(|release| from < *release && *release <= to && release.lists(change));
        let (listed, likely) = (format!("{}|listed", text(number)), format!("{}|likely", text(number)));
        if is_new && is_proven {
            explained.insert(listed);
        } else if is_new && is_hinted {
            explained.insert(likely);
        } else if !is_announced && is_hinted && !from.holds(change) && shown.contains(&likely) {
            // `to` lacks it, but the changelog cannot show that.
            explained.insert(likely);
        }
    }
    let mut shown = shown;
    shown.sort();
    assert_eq!(shown, Vec::from_iter(explained), "{call}");
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn upgrade_shows_what_to_holds_and_from_lacks(changes in vec(change(), 1..25), ends in vec(any::<[Index; 2]>(), 6)) {
        let store = Sandbox::holding(changelog(&changes));
        for pair in ends {
            let [one, other] = pair.map(|index| *index.get(&Release::all()));
            check_range(&store, &changes, one.min(other), one.max(other));
        }
    }
}
