//! What changed between two lock files.

use std::collections::BTreeMap;

use super::Package;
use super::lock::Lock;
use crate::named_enum::named_enum;

named_enum!(Step {
    Major = "major",
    Minor = "minor",
    Patch = "patch",
    Downgrade = "downgrade",
    /// To another commit of one version, or between versions that have no order.
    Other = "other",
    Added = "added",
    Removed = "removed",
});

/// A package that changed. At least one end is set.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bump<'a> {
    pub from: Option<&'a Package>,
    pub to: Option<&'a Package>,
}

impl<'a> Bump<'a> {
    /// As the new lock file has it, or the old one if it was removed.
    pub fn package(&self) -> &'a Package {
        self.to.or(self.from).expect("a bump has at least one end")
    }

    pub fn step(&self) -> Step {
        let Some(from) = self.from else { return Step::Added };
        let Some(to) = self.to else { return Step::Removed };
        match (from.numbers(), to.numbers()) {
            _ if order(from).zip(order(to)).is_none() || from.version == to.version => Step::Other,
            _ if order(to) < order(from) => Step::Downgrade,
            ([old, ..], [new, ..]) if old != new => Step::Major,
            ([_, old, _], [_, new, _]) if old != new => Step::Minor,
            _ => Step::Patch,
        }
    }
}

/// By name, and then by version. Go's `lamp/v2` and `lamp/v3` are one name. A name that either file leaves unpinned
/// has none.
pub fn bumps<'a>(old: &'a Lock, new: &'a Lock) -> Vec<Bump<'a>> {
    let mut by_name = BTreeMap::<&str, [Vec<&Package>; 2]>::new();
    for (side, lock) in [old, new].into_iter().enumerate() {
        lock.packages.iter().for_each(|package| by_name.entry(package.family()).or_default()[side].push(package));
    }
    by_name.retain(|&name, _| !old.unpinned.contains(name) && !new.unpinned.contains(name));
    by_name.into_values().flat_map(|[old, new]| pair(old, new)).collect()
}

/// Versions of one name that fit the same rule belong together. The first rule that pairs a version decides.
const PAIRING_RULES: [fn(&Package, &Package) -> bool; 6] = [
    // The project's own move counts even where another package still holds the old version, or had the new one.
    |old, new| are_direct(old, new) && is_same(old, new),
    |old, new| are_direct(old, new) && are_compatible(old, new),
    are_direct,
    is_same,
    are_compatible,
    |_, _| true,
];

fn pair<'a>(old: Vec<&'a Package>, new: Vec<&'a Package>) -> Vec<Bump<'a>> {
    let [mut unpaired_old, mut unpaired_new] = [old.clone(), new.clone()].map(|mut packages| {
        packages.sort_by_cached_key(|package| std::cmp::Reverse(order(package)));
        packages
    });
    let mut bumps = Vec::new();
    for belong_together in PAIRING_RULES {
        unpaired_new.retain(|&to| {
            let Some(index) = unpaired_old.iter().position(|from| belong_together(from, to)) else { return true };
            let from = unpaired_old.remove(index);
            bumps.extend((!is_same(from, to)).then_some(Bump { from: Some(from), to: Some(to) }));
            false
        });
    }
    let is_among = |package, others: &[&Package]| others.iter().any(|other| is_same(package, other));
    let removed = unpaired_old.into_iter().filter(|from| !is_among(from, &new));
    bumps.extend(removed.map(|from| Bump { from: Some(from), to: None }));
    let added = unpaired_new.into_iter().filter(|to| !is_among(to, &old));
    bumps.extend(added.map(|to| Bump { from: None, to: Some(to) }));
    bumps.sort_by_cached_key(|bump| order(bump.package()));
    bumps
}

fn order(package: &Package) -> Option<String> {
    package.parsed().map(|version| version.sort_key)
}

/// Python's `1.0` is its `1.0.0`, but other build metadata or another commit is another package.
fn is_same(old: &Package, new: &Package) -> bool {
    let build = |package: &Package| package.version[package.release().len()..].to_owned();
    let is_respelled = || {
        old.numbers() == new.numbers() && order(old).is_some() && (order(old), build(old)) == (order(new), build(new))
    };
    old.commit == new.commit && (old.version == new.version || is_respelled())
}

fn are_direct(old: &Package, new: &Package) -> bool {
    old.is_direct == Some(true) && new.is_direct == Some(true)
}

/// As Cargo and npm see it: the same major, or below 1.0 the same minor.
fn are_compatible(old: &Package, new: &Package) -> bool {
    let ([old_major, old_minor, _], [new_major, new_minor, _]) = (old.numbers(), new.numbers());
    old_major == new_major && (old_major > 0 || old_minor == new_minor)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::fuzzing::seeded;
    use crate::packages::{Ecosystem, LockKind};

    /// A `*` after a version makes it direct.
    fn packages(versions: &str) -> Vec<Package> {
        let package =
            |word: &str| Package::new(Ecosystem::Python, "lamp", word.trim_end_matches('*'), Some(word.ends_with('*')));
        versions.split_whitespace().map(package).collect()
    }

    fn paired(old: &str, new: &str) -> String {
        let (old, new) = (packages(old), packages(new));
        let end = |package: Option<&Package>| package.map(|package| package.version.clone()).unwrap_or_default();
        let text = |bump: &Bump| format!("{}>{} {}", end(bump.from), end(bump.to), bump.step().name());
        pair(old.iter().collect(), new.iter().collect()).iter().map(text).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn a_step_is_named_by_the_first_number_that_differs() {
        for (old, new, step) in [
            ("1.9.9", "2.0.0", "major"),
            ("0.9.0", "0.10.0", "minor"),
            ("1!2.0", "1!3.0", "major"),
            ("3.4", "3.4.1", "patch"),
            ("2.0.0-rc.1", "2.0.0", "patch"),
            ("2.0.0", "main", "other"),
            ("2.9.0", "2.9.0.post0", "patch"),
            ("1.0.0+zlib.1", "1.0.0+zlib.2", "patch"),
            ("1.10.0", "1.9.0", "downgrade"),
            ("2.0.0", "2.0.0rc1", "downgrade"),
        ] {
            assert_eq!(paired(old, new), format!("{old}>{new} {step}"));
        }
        assert_eq!(paired("1.0", "1.0.0"), "");
    }

    #[test]
    fn each_ecosystem_has_its_own_order() {
        use Ecosystem::*;
        for (ecosystem, version, step) in
            [(Npm, "2.0.0-1", Step::Downgrade), (Php, "2.0.0-p1", Step::Patch), (Ruby, "2.0.0.p1", Step::Downgrade)]
        {
            let [from, to] = ["2.0.0", version].map(|version| Package::new(ecosystem, "lamp", version, None));
            assert_eq!(Bump { from: Some(&from), to: Some(&to) }.step(), step, "{version}");
        }
    }

    #[test]
    fn a_move_to_another_major_of_a_go_module_is_one_bump() {
        let lock = |required: &str| {
            let text = format!("module app\nrequire (\n{required}\n)\n");
            Lock::read_with("go.mod".as_ref(), LockKind::Go, &|_| Ok(text.clone().into_bytes())).unwrap()
        };
        let old = lock("a.example/lamp v1.0.0\ngopkg.in/horn.v2 v2.0.0\na.example/wick/v4 v4.1.0");
        let new = lock("a.example/lamp/v2 v2.0.0\ngopkg.in/horn.v3 v3.0.0\na.example/wick/v5 v5.0.0");
        assert_eq!(Vec::from_iter(bumps(&old, &new).iter().map(Bump::step)), [Step::Major; 3]);
    }

    #[test]
    fn several_versions_of_a_name_pair_within_their_series() {
        assert_eq!(paired("1.0.0 2.0.0", "1.1.0 2.0.1"), "1.0.0>1.1.0 minor, 2.0.0>2.0.1 patch");
        assert_eq!(paired("0.3.1 0.4.0", "0.3.2 0.6.0"), "0.3.1>0.3.2 patch, 0.4.0>0.6.0 minor");
        assert_eq!(paired("1.0.0", "1.0.1 2.0.0"), "1.0.0>1.0.1 patch, >2.0.0 added");
        assert_eq!(paired("1.0.0 2.0.0", "2.0.0"), "1.0.0> removed");
    }

    #[test]
    fn the_projects_own_move_shows_beside_versions_that_stay() {
        assert_eq!(paired("1.0.0*", "1.0.0 2.0.0*"), "1.0.0>2.0.0 major");
        assert_eq!(paired("1.0.0* 2.0.0", "2.0.0*"), "1.0.0>2.0.0 major");
        assert_eq!(paired("1.0.0*", "1.0.0"), "");
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn each_version_that_came_or_went_is_in_one_bump(
            sides in prop::array::uniform2(prop::collection::btree_map("[0-2]\\.[0-2]\\.[01]", any::<bool>(), 0..5)),
        ) {
            let [old, new] = sides.each_ref().map(|side| {
                side.iter().map(|(version, &is_direct)| Package::new(Ecosystem::Npm, "lamp", version, Some(is_direct))).collect::<Vec<_>>()
            });
            let bumps = pair(old.iter().collect(), new.iter().collect());
            let [before, after] = sides.each_ref().map(|side| side.keys().collect::<BTreeSet<_>>());
            let count = |version: &String, ends: Vec<Option<&Package>>| {
                ends.iter().flatten().filter(|package| package.version == *version).count()
            };
            for gone in before.difference(&after) {
                prop_assert_eq!(count(gone, bumps.iter().map(|bump| bump.from).collect()), 1);
            }
            for come in after.difference(&before) {
                prop_assert_eq!(count(come, bumps.iter().map(|bump| bump.to).collect()), 1);
            }
            prop_assert!(pair(old.iter().collect(), old.iter().collect()).is_empty());
        }
    }
}
