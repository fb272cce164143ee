//! Which project a source belongs to, and when it may not join one.

use rustc_hash::FxHashSet;

use super::content::{Content, Package};
use super::inputs::Input;
use super::known::Known;
use crate::error::Result;
use crate::parse::Format;
use crate::store::Writer;

pub struct Name {
    pub text: String,
    /// Taken from a folder, a repository or a tag, which an unrelated project may share.
    is_inferred: bool,
}

/// `fallback` is for a source that has no name of its own, as standard input has not.
pub fn name_of(input: &Input, content: &Content, package: &Package, fallback: Option<&str>) -> Option<Name> {
    let given = input.options.project.as_deref().map(str::trim);
    let around = input.origin.as_ref().map(|(_, name)| name.as_str());
    let certain = |text: &str| Name { text: text.to_owned(), is_inferred: false };
    let inferred = |text: &str| Name { text: text.to_owned(), is_inferred: true };
    // `jq-1.7` in the repository `jq` is a tag of the project itself.
    let own = package
        .name
        .as_deref()
        .filter(|own| ![given, around].into_iter().flatten().any(|name| name.eq_ignore_ascii_case(own)));
    match (given, own) {
        (Some(given), Some(own)) if content.packages.len() > 1 => Some(certain(&format!("{given}/{own}"))),
        (Some(given), _) => Some(certain(given)),
        _ if content.format == Format::Debian => package.name.as_deref().map(certain),
        (None, own) => own.or(around).or(fallback).map(inferred),
    }
}

/// The project that the package has been stored in so far, where `name` is another only by circumstance: a second
/// package has joined its list, or the folder of `relhist.toml` was renamed. Its history would be stored twice.
pub fn earlier_name(
    store: &Writer,
    known: &Known,
    input: &Input,
    package: &Package,
    name: &Name,
) -> Result<Option<Name>> {
    if input.is_stdin() || !(name.is_inferred || package.tag_prefix.is_some()) {
        return Ok(None);
    }
    let rows = known.rows_of(input).filter(|row| row.package == package.tag_prefix);
    let rows: Vec<_> = rows.filter_map(|row| Some((row.id, &row.project.as_ref()?.name))).collect();
    if rows.iter().any(|(_, project)| project.eq_ignore_ascii_case(&name.text)) {
        return Ok(None);
    }
    let versions: FxHashSet<(&str, i64)> =
        package.releases.iter().map(|digested| (digested.sort_key(), digested.text_digest)).collect();
    for (id, project) in rows {
        if store.claims_of_source(id)?.iter().any(|claim| versions.contains(&(&claim.sort_key, claim.text_digest))) {
            return Ok(Some(Name { text: project.clone(), is_inferred: false }));
        }
    }
    Ok(None)
}

/// Why the package may not join the project of this name, if there is a reason.
pub fn objection(store: &Writer, input: &Input, package: &Package, name: &Name) -> Result<Option<String>> {
    let Some(project) = store.project_named(&name.text)? else { return Ok(None) };
    if !project.scheme.orders_like(package.scheme) {
        return Ok(Some(format!(
            "project `{}` has {} versions and this source has {} ones; give it a project of its own with --project",
            project.name,
            project.scheme.name(),
            package.scheme.name()
        )));
    }
    let Some(origin) = input.origin_place().filter(|_| name.is_inferred) else { return Ok(None) };
    if store.has_origin(project.id, origin)? {
        return Ok(None);
    }
    // A checkout and its repository's releases word one version differently, and are still one project.
    let class = |origin: &str| ["github:", "https:"].iter().position(|prefix| origin.starts_with(prefix));
    for digested in package
        .releases
        .iter()
        .filter(|digested| !digested.release.entries.is_empty() && !digested.release.version.is_unreleased())
    {
        let mut claims = store.claims_on_version(project.id, digested.sort_key())?;
        claims.retain(|claim| {
            claim.entry_count > 0 && claim.origin.as_deref().is_some_and(|other| class(other) == class(origin))
        });
        if let Some(other) =
            claims.first().filter(|_| claims.iter().all(|claim| claim.text_digest != digested.text_digest))
        {
            return Ok(Some(format!(
                "project `{0}` has other entries for {1}, from {2}; give --project {0} if this is the same project, or another name if not",
                project.name,
                digested.release.version.text,
                other.origin.as_deref().filter(|origin| !origin.is_empty()).unwrap_or("."),
            )));
        }
    }
    Ok(None)
}
