//! A model of a project whose files are edited, moved and cut at random, run against the plan with no store.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;
use crate::fuzzing::seeded;
use crate::ingest::{Content, Options};

const FILES: [&str; 2] = ["CHANGELOG.md", "HISTORY.md"];
const RELEASES: usize = 5;

#[derive(Debug, Clone)]
enum Step {
    Add {
        release: usize,
    },
    Reword {
        release: usize,
        entry: usize,
    },
    /// Never the last entry, whose loss cannot be told from a cut.
    Delete {
        release: usize,
        entry: usize,
    },
    Move {
        release: usize,
    },
    Drop {
        release: usize,
    },
}

/// What the project's authors have written: for each release, its file and its entries.
#[derive(Default)]
struct Truth {
    releases: BTreeMap<usize, (usize, Vec<String>)>,
    edits: usize,
}

impl Truth {
    fn take(&mut self, step: &Step) {
        self.edits += 1;
        let fresh = format!("Fix part{0} of lamp{0} with tool{0}", self.edits);
        match *step {
            Step::Add { release } => self.releases.entry(release).or_default().1.push(fresh),
            Step::Drop { release } => drop(self.releases.remove(&release)),
            Step::Move { release } => {
                self.releases.get_mut(&release).into_iter().for_each(|(file, _)| *file = 1 - *file)
            }
            Step::Reword { release, entry } => {
                let text = self.releases.get_mut(&release).and_then(|(_, entries)| entries.get_mut(entry));
                text.into_iter().for_each(|text| *text = format!("Now {text}"));
            }
            Step::Delete { release, entry } => {
                let entries = self.releases.get_mut(&release).filter(|(_, entries)| entry + 1 < entries.len());
                entries.into_iter().for_each(|(_, entries)| drop(entries.remove(entry)));
            }
        }
    }

    /// Each file opens with a release that never changes, so that it is never empty.
    fn text_of(&self, file: usize) -> String {
        let own = self.releases.iter().rev().filter(|(_, (own, _))| *own == file);
        let section = |(release, (_, entries)): (_, &(_, Vec<String>))| {
            format!("## 1.0.1{release}\n- {}\n", entries.join("\n- "))
        };
        heading_of(file) + &own.map(section).collect::<String>()
    }

    fn versions(&self) -> BTreeMap<String, Vec<String>> {
        self.releases.iter().map(|(release, (_, entries))| (format!("1.0.1{release}"), entries.clone())).collect()
    }
}

fn heading_of(file: usize) -> String {
    format!("## 9.{file}.0\n- Open the book\n")
}

fn content_of(text: &str) -> Content {
    let options = Options { file_name: FILES[0].to_owned(), ..Options::default() };
    Content::read(text.as_bytes(), &Locator::Stdin, &options).unwrap()
}

/// Keeps what a plan says, as the store would.
#[derive(Default)]
struct Memory {
    project: Project,
    snapshots: Vec<String>,
    run_id: i64,
    entries: BTreeMap<String, Vec<String>>,
}

impl Memory {
    fn reading(&self, text: &str, snapshot_id: Option<i64>, earlier_ids: &[i64]) -> Reading {
        let mut content = content_of(text);
        let earlier = earlier_ids.iter().map(|&id| (id, self.snapshots[id as usize].clone())).collect();
        let (last_line, previous_id) = (content.last_line().unwrap(), earlier_ids.last().copied());
        let texts = BTreeMap::from([(None, Texts { now: text.to_owned(), last_line, earlier, previous_id })]);
        Reading { snapshot_id, claims: content.packages.remove(0).claims, texts, ..Reading::default() }
    }

    fn kept_ids(source: &Source) -> Vec<i64> {
        let ids = source.claims.iter().map(|claim| claim.snapshot_id).chain([source.snapshot_id]).flatten();
        std::collections::BTreeSet::from_iter(ids).into_iter().collect()
    }

    fn ingest(&mut self, texts: [String; 2], prunes: bool) -> Plan {
        self.project
            .sources
            .extend(FILES.iter().skip(self.project.sources.len()).map(|name| Source::new(Locator::parse(name))));
        let mut project = self.project.clone();
        for (source, text) in project.sources.iter_mut().zip(&texts) {
            source.update = Update::Read(self.reading(text, None, &Self::kept_ids(source)));
        }
        self.run_id += 1;
        let plan = plan(project, None, Policy { run_id: self.run_id, prunes, rewrites_all: false });
        for ((source, planned), text) in self.project.sources.iter_mut().zip(&plan.sources).zip(texts) {
            if planned.fate == Fate::Taken {
                source.snapshot_id = Some(self.snapshots.len() as i64);
                self.snapshots.push(text);
                let stored =
                    |claim: &Claim| Claim { snapshot_id: claim.snapshot_id.or(source.snapshot_id), ..claim.clone() };
                source.claims = planned.claims.iter().map(stored).collect();
            }
        }
        for &index in &plan.removed {
            self.entries.remove(&self.project.versions[index].version.text);
        }
        for version in
            plan.versions.iter().filter(|version| version.needs_entries && version.row.version.text.as_str() < "9")
        {
            let claim = &self.project.sources[version.witnesses[0].source].claims[version.witnesses[0].claim];
            let mut content = content_of(&self.snapshots[claim.snapshot_id.unwrap() as usize]);
            let release =
                content.packages.remove(0).releases.into_iter().find(|own| own.version == claim.version).unwrap();
            self.entries.insert(release.version.text, release.entries.into_iter().map(|entry| entry.text).collect());
        }
        self.project.versions = plan.versions.iter().map(|version| version.row.clone()).collect();
        plan
    }

    fn reparse(&self) -> Plan {
        let mut project = self.project.clone();
        for source in &mut project.sources {
            let ids = Self::kept_ids(source);
            let reading = |(at, &id): (usize, &i64)| self.reading(&self.snapshots[id as usize], Some(id), &ids[..at]);
            source.update = Update::Reparsed(ids.iter().enumerate().map(reading).collect());
        }
        plan(project, None, Policy { run_id: self.run_id + 1, ..Policy::default() })
    }
}

fn any_steps() -> impl Strategy<Value = Vec<Step>> {
    let step = (0..RELEASES, 0..3_usize, 0..10).prop_map(|(release, entry, choice)| match choice {
        0..5 => Step::Add { release },
        5 => Step::Reword { release, entry },
        6 => Step::Delete { release, entry },
        7 | 8 => Step::Move { release },
        _ => Step::Drop { release },
    });
    prop::collection::vec(step, 0..8)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn pruning_leaves_exactly_what_the_files_say(runs in prop::collection::vec(any_steps(), 1..6)) {
        let (mut truth, mut memory) = (Truth::default(), Memory::default());
        for steps in runs {
            let before = truth.versions();
            steps.iter().for_each(|step| truth.take(step));
            let plan = memory.ingest([0, 1].map(|file| truth.text_of(file)), true);
            prop_assert_eq!(&memory.entries, &truth.versions());
            // A release that has only moved is not written again, so it is no news.
            for version in plan.versions.iter().filter(|version| before.contains_key(&version.row.version.text)) {
                let name = &version.row.version.text;
                prop_assert!(version.stored.is_some());
                prop_assert_eq!(version.needs_entries, before[name] != memory.entries[name]);
            }
        }
    }

    #[test]
    fn without_pruning_a_version_keeps_what_was_last_said_of_it(runs in prop::collection::vec(any_steps(), 1..6)) {
        let (mut truth, mut memory, mut history) = (Truth::default(), Memory::default(), BTreeMap::new());
        for steps in runs {
            // A release that is dropped and begun anew would be a shorter one, which is the next test's matter.
            let steps = steps.iter().filter(|step| !matches!(step, Step::Drop { .. }));
            steps.for_each(|step| truth.take(step));
            let plan = memory.ingest([0, 1].map(|file| truth.text_of(file)), false);
            let withheld: Vec<&Claim> = plan.sources.iter().flat_map(|source| &source.withheld).collect();
            history.extend(truth.versions());
            prop_assert!(plan.removed.is_empty());
            for (version, entries) in history.iter().filter(|(version, _)| withheld.iter().all(|claim| claim.version.text != **version)) {
                prop_assert_eq!(&memory.entries[version], entries);
            }
        }
    }

    #[test]
    fn a_cut_beside_edits_loses_and_invents_nothing_and_neither_does_a_reparse(
        first in any_steps(),
        edits in prop::collection::vec((0..RELEASES, 0..3_usize, any::<bool>()), 0..4),
        cut in any::<prop::sample::Index>(),
    ) {
        let (mut truth, mut memory) = (Truth::default(), Memory::default());
        (0..RELEASES).for_each(|release| truth.take(&Step::Add { release }));
        first.iter().for_each(|step| truth.take(step));
        memory.ingest([0, 1].map(|file| truth.text_of(file)), false);
        let before = truth.versions();
        for (release, entry, is_new) in edits {
            truth.take(&if is_new && before.contains_key(&format!("1.0.1{release}")) { Step::Add { release } } else { Step::Reword { release, entry } });
        }
        let (whole, start) = (truth.text_of(0), heading_of(0).len());
        let cut_text = whole[..start + cut.index(whole.len() - start + 1)].to_owned();
        memory.ingest([cut_text, truth.text_of(1)], false);
        prop_assert_eq!(Vec::from_iter(memory.entries.keys()), Vec::from_iter(before.keys()));
        for (version, entries) in &before {
            let is_kept = |entry: &String| memory.entries[version].iter().any(|own| own.ends_with(entry));
            prop_assert!(entries.iter().all(is_kept), "{version} had {entries:?}, and has {:?}", memory.entries[version]);
        }
        for is_mended in [false, true] {
            if is_mended {
                memory.ingest([0, 1].map(|file| truth.text_of(file)), false);
                prop_assert_eq!(&memory.entries, &truth.versions());
            }
            let rows: Vec<VersionRow> = memory.reparse().versions.into_iter().map(|version| version.row).collect();
            prop_assert_eq!(&rows, &memory.project.versions);
        }
    }
}
