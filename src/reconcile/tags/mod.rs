//! Which of a repository's tags are the releases of one project.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use chrono::NaiveDate;
use regex::Regex;
use rustc_hash::FxHashSet;

use crate::model::snapshot::{Package, RawTag};
use crate::version::{Scheme, TagName, Version, name_key};

/// Dotted numbers, and no more than a pre-release or a rebuild adds. Other versions count only if the notes have them.
static USUAL_VERSION: LazyLock<Regex> = LazyLock::new(|| {
    let stages = "alpha|beta|cr|rc|pre|preview|dev|milestone|next|canary|final|ga|release|post|patch|pl|sp|[a-z]";
    Regex::new(&format!(r"(?i-u)^\d+(\.\d+)+([-._~]?({stages})?([-._]?\d+)*)(\+[\w.-]*\d)?$")).expect("a valid pattern")
});

#[derive(Debug, Clone)]
pub struct Tag {
    pub version: Version,
    pub name: String,
    pub commit_hash: String,
    pub date: Option<NaiveDate>,
}

#[derive(Default)]
pub struct Choice {
    /// In version order, each version once.
    pub tags: Vec<Tag>,
    /// They have no package's name in them, as when all packages are released together.
    pub is_shared: bool,
    /// The prefix that the user gave shows that the root's changelog is another package's.
    pub disowns_changelog: bool,
    pub warning: Option<String>,
}

/// The tags that have the same package's name in their prefix. Those with none have the name "".
type Families = BTreeMap<String, Vec<Tag>>;
type Keys<'a> = FxHashSet<&'a str>;

/// `listed` are the versions of the project's changelog.
pub fn choose(all: &[RawTag], package: &Package, listed: &[&Version], scheme: Scheme) -> Choice {
    let given: Vec<Version> = package.known_versions.iter().filter_map(|text| Version::parse(text, scheme)).collect();
    let known = listed.iter().copied().chain(&given).filter(|version| !version.is_unreleased());
    let known: Keys = known.map(|version| version.sort_key.as_str()).collect();
    let mut families = families(all, package.tag_prefix.as_deref(), &known, scheme);

    let names = match package.tag_prefix {
        Some(_) => vec![String::new()],
        None => own_families(&families, package, &known),
    };
    let is_shared = package.tag_prefix.is_none() && names.first().is_some_and(String::is_empty);
    let tags = tidy(names.iter().filter_map(|name| families.remove(name)).flatten().collect(), &known);
    let matches_notes = tags.iter().any(|tag| known.contains(tag.version.sort_key.as_str()));
    let disowns_changelog =
        package.tag_prefix.is_some() && package.folder.is_none() && !tags.is_empty() && !matches_notes;
    let example = families.values().max_by_key(|tags| tags.len()).and_then(|tags| tags.last());
    let warning = match (&package.tag_prefix, example) {
        _ if !tags.is_empty() => None,
        (Some(prefix), _) => Some(format!("no tag is `{prefix}` and a version; check --tag-prefix")),
        (None, Some(tag)) => Some(format!(
            "no tags were found for {}; if those like `{}` are its releases, name their start with --tag-prefix",
            package.name, tag.name
        )),
        (None, None) => None,
    };
    Choice { tags, is_shared, disowns_changelog, warning }
}

fn families(all: &[RawTag], given_prefix: Option<&str>, known: &Keys, scheme: Scheme) -> Families {
    let mut families = Families::new();
    for raw in all {
        let Some(name) = raw.name.strip_prefix(given_prefix.unwrap_or_default()) else { continue };
        let Some(TagName { prefix, version }) = TagName::parse(name, scheme) else { continue };
        let date = raw.tagged_on.as_ref().and_then(|day| day.parse().ok());
        let tag = Tag { version, name: raw.name.clone(), commit_hash: raw.commit_hash.clone(), date };
        families.entry(name_key(prefix)).or_default().push(tag);
    }
    for (name, tags) in &mut families {
        // A lone number counts releases only where nothing else does. Beside `v1.2.3`, `v1` is a tag that moves.
        let counts_in_whole_numbers = name.is_empty() && tags.iter().all(|tag| !tag.version.text.contains('.'));
        tags.retain(|Tag { version, .. }| {
            known.contains(version.sort_key.as_str())
                || USUAL_VERSION.is_match(&version.text)
                || (counts_in_whole_numbers && version.text.parse::<u64>().is_ok())
        });
    }
    families.retain(|_, tags| !tags.is_empty());
    families
}

/// The names that a package's tags may have, the most telling first.
fn names_of(package: &Package) -> Vec<String> {
    let whole = [Some(package.name.as_str()), package.folder.as_deref()].into_iter().flatten();
    let last_parts = whole.clone().filter_map(|name| name.rsplit('/').next());
    let of_the_root = package.folder.is_none().then_some([package.repository.as_str(), ""]).into_iter().flatten();
    whole.chain(last_parts).chain(of_the_root).map(name_key).collect()
}

/// `@acme/lamp@1.0.0` is a tag of `lamp`, unless that has a scope of its own or several scopes have a `lamp`.
fn under_a_scope(families: &Families, package: &Package) -> Option<String> {
    let names = names_of(package);
    let unscoped = |tag: &Tag| Some(name_key(tag.name.strip_prefix('@')?.split_once('/')?.1.split_once('@')?.0));
    let mut fitting = families.iter().filter(|(_, tags)| unscoped(&tags[0]).is_some_and(|name| names.contains(&name)));
    let (name, _) = fitting.next().filter(|_| !package.name.starts_with('@'))?;
    fitting.next().is_none().then(|| name.clone())
}

fn own_families(families: &Families, package: &Package, known: &Keys) -> Vec<String> {
    let keys = |name: &str| families.get(name).into_iter().flatten().map(|tag| tag.version.sort_key.as_str());
    let matches = |name: &str| keys(name).filter(|key| known.contains(key)).count();
    let mut named: Vec<String> = names_of(package).into_iter().filter(|name| families.contains_key(name)).collect();
    if named.is_empty() {
        named.extend(under_a_scope(families, package));
    }
    let mut by_matches: Vec<&String> = families.keys().filter(|name| matches(name) > 0).collect();
    by_matches.sort_by_cached_key(|name| (!name.is_empty(), Reverse(matches(name))));

    let mut own: Vec<String> = named.iter().filter(|name| matches(name) > 0).cloned().collect();
    if own.is_empty() {
        // Packages have many versions in common by chance, so tags under another name must match more than a few.
        let is_convincing = |name: &&&String| {
            let is_only_package = package.folder.is_none() && families.len() == 1;
            is_only_package || (matches(name) * 2 > known.len() && (name.is_empty() || matches(name) > 2))
        };
        own = by_matches.iter().find(is_convincing).map_or(named, |&name| vec![name.clone()]);
    }
    if own.is_empty() && known.is_empty() {
        let total: usize = families.values().map(Vec::len).sum();
        let is_own = |(name, tags): &(&String, &Vec<Tag>)| match package.folder {
            Some(_) => name.is_empty(),
            None => tags.len() * 5 >= total * 4,
        };
        own.extend(families.iter().find(is_own).map(|(name, _)| name.clone()));
    }
    // A prefix of earlier times is one whose tags are mostly listed versions that have no other tag.
    let mut tagged: Keys = own.iter().flat_map(|name| keys(name)).collect();
    for name in by_matches {
        let added = keys(name).filter(|key| known.contains(key) && !tagged.contains(key)).count();
        if !own.is_empty() && added * 2 > families[name].len() && (added > 1 || name.is_empty()) {
            tagged.extend(keys(name));
            own.push(name.clone());
        }
    }
    // The root's package takes its name into its tags when a second package joins it, so plain tags before that are its.
    let first_named = own.iter().flat_map(|name| keys(name)).min();
    if package.folder.is_none() && keys("").max().is_some_and(|last_plain| Some(last_plain) < first_named) {
        own.push(String::new());
    }
    own
}

/// Puts the tags in version order, with one tag for each release.
fn tidy(mut tags: Vec<Tag>, known: &Keys) -> Vec<Tag> {
    // `v1.2` may move with the patches, where `v1.2.0` stays.
    tags.sort_by_cached_key(|tag| (tag.version.sort_key.clone(), Reverse(tag.version.text.len())));
    tags.dedup_by(|a, b| a.version.sort_key == b.version.sort_key);

    // Go projects tag a release again under another major version, for modules that are not at `/v3` yet.
    let major = |tag: &Tag| tag.version.text.split('.').next().map(str::to_owned);
    let is_known = |tag: &Tag| known.contains(tag.version.sort_key.as_str());
    let known_majors: FxHashSet<_> = tags.iter().filter(|tag| is_known(tag)).map(major).collect();
    let known_commits: FxHashSet<_> =
        tags.iter().filter(|tag| is_known(tag)).map(|tag| tag.commit_hash.clone()).collect();
    tags.retain(|tag| known_majors.contains(&major(tag)) || !known_commits.contains(&tag.commit_hash));
    tags
}

#[cfg(test)]
mod tests;
