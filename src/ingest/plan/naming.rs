//! Which project a package of a source belongs to.

use crate::ingest::discover::Input;
use crate::ingest::load::{Content, Package};
use crate::model::Origin;
use crate::sources::Locator;
use crate::store::StoredSource;

pub struct Name {
    pub text: String,
    /// Taken from a folder, a repository or a tag, which an unrelated project may share.
    pub is_inferred: bool,
}

/// `row` is what the store has of this package of this input. `fallback` is for a source that has no name of its own.
pub fn name_of(
    input: &Input,
    content: &Content,
    package: &Package,
    row: Option<&StoredSource>,
    fallback: Option<&str>,
) -> Option<Name> {
    let given = input.options.project.as_deref().map(str::trim);
    let around = input.home.as_ref().map(|home| home.name.as_str());
    let certain = |text: &str| Name { text: text.to_owned(), is_inferred: false };
    // `jq-1.7` in the repository `jq` is a tag of the project itself.
    let own = package
        .name
        .as_deref()
        .filter(|own| ![given, around].into_iter().flatten().any(|name| name.eq_ignore_ascii_case(own)));
    // As a Debian changelog does.
    let declared = package.name.as_deref().filter(|_| content.role == Origin::Changelog && package.key.is_none());
    let name = match (given, own, declared) {
        (Some(given), Some(own), None) if content.packages.len() > 1 => certain(&format!("{given}/{own}")),
        (Some(name), ..) | (None, _, Some(name)) => certain(name),
        (None, own, None) => Name { text: own.or(around).or(fallback)?.to_owned(), is_inferred: true },
    };
    // The name may be another only by circumstance: a second package has joined the source, or a folder was renamed.
    // The package then stays where it is, or its history would be stored twice.
    let may_drift = input.locator != Locator::Stdin && (name.is_inferred || package.key.is_some());
    let stored = row.and_then(|row| row.project.as_ref()).filter(|_| may_drift);
    Some(stored.map_or(name, |(_, stored)| certain(stored)))
}
