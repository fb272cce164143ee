//! `upgrade` and `upgrade-gaps` on generated repositories, against a model of which release holds which change.

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

use super::repo::{A, Repo};
use crate::support::seeded;

const SERIES: usize = 3;
const PATCHES: usize = 2;

/// A series and a patch number.
type Release = (usize, usize);

#[derive(Debug)]
struct Change {
    /// The series whose first release has it. With `SERIES` it is never released from main.
    series: usize,
    /// For each earlier series, the patch that it is backported to, and how that says so.
    backports: Vec<Option<(usize, usize)>>,
}

impl Change {
    fn is_in(&self, (series, patch): Release) -> bool {
        series >= self.series || self.backports[series].is_some_and(|(first, _)| first <= patch)
    }
}

fn change() -> impl Strategy<Value = Change> {
    (0..=SERIES, vec(option::of((1..=PATCHES, 0..3_usize)), SERIES))
        .prop_map(|(series, backports)| Change { series, backports })
}

fn name((series, patch): Release) -> String {
    format!("1.{series}.{patch}")
}

/// Change N is pull request N + 1. Only the word `widgetN` is the same in each of its copies.
fn repository(changes: &[Change]) -> Repo {
    let repo = Repo::new();
    let mut hashes = vec![String::new(); changes.len()];
    for series in 0..=SERIES {
        for (index, _) in changes.iter().enumerate().filter(|(_, change)| change.series == series) {
            hashes[index] = repo.commit(&format!("Mend the widget{index} for good (#{})", index + 1), A);
        }
        if series < SERIES {
            repo.release(&name((series, 0)));
        }
    }
    for (series, patch) in (0..SERIES).flat_map(|series| (1..=PATCHES).map(move |patch| (series, patch))) {
        repo.git(&["switch", "--detach", &name((series, patch - 1))]);
        for (index, change) in changes.iter().enumerate().filter(|(_, change)| change.series > series) {
            let number = 100 * (series + 1) + index;
            let message = match change.backports[series] {
                Some((first, 0)) if first == patch => {
                    format!("Pick widget{index} (#{number})\n\n(cherry picked from commit {})", hashes[index])
                }
                Some((first, 1)) if first == patch => format!("Pick widget{index} (#{}) (#{number})", index + 1),
                Some((first, _)) if first == patch => {
                    format!("[1.{series}] Mend the widget{index} for good (#{number})")
                }
                _ => continue,
            };
            repo.commit(&message, A);
        }
        repo.release(&name((series, patch)));
    }
    repo.git(&["switch", "main"]);
    repo.ingested()
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn a_range_shows_what_one_end_holds_and_the_other_lacks(
        changes in vec(change(), 4..10),
        ends in vec([(0..SERIES, 0..=PATCHES), (0..SERIES, 0..=PATCHES)], 4),
    ) {
        let repo = repository(&changes);
        for [one, other] in ends {
            let (from, to) = (one.min(other), one.max(other));
            for (report, has, lacks) in [("upgrade", to, from), ("upgrade-gaps", from, to)] {
                let call = format!("{report} --from {} --to {}", name(from), name(to));
                let widget = |text: &String| text.split("widget").nth(1)?.split(' ').next()?.parse().ok();
                let mut shown: Vec<Option<usize>> = repo.report(&call, "text").iter().map(widget).collect();
                shown.sort();
                let expected = (0..changes.len()).filter(|&index| changes[index].is_in(has) && !changes[index].is_in(lacks));
                prop_assert_eq!(shown, expected.map(Some).collect::<Vec<_>>(), "{}", call);
            }
        }
    }
}
