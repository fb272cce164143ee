//! Reads the notes in a repository's snapshot. Each file makes its own claims, as it would in a folder.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::{Content, Package};
use crate::decode::decode;
use crate::error::{Error, Result};
use crate::ingest::discover::Options;
use crate::model::snapshot::{self, File, Snapshot};
use crate::model::{Document, NotesFile, Origin, Warning};
use crate::parse::version_text::versions_in;
use crate::reconcile::releases::keep_own_entries;
use crate::sources::folder::{is_guide, name_for_parser};
use crate::version::{Scheme, is_year};
use crate::{parallel, parse};

/// Any page may have so many lines with a version or a date.
const MAX_MENTIONS: usize = 12;

pub fn read(bytes: &[u8], options: &Options) -> Result<Content> {
    let snapshot = Snapshot::from_bytes(bytes)?;
    let parsed = parallel::map(snapshot.files.iter().collect(), |file| parse_file(file, &snapshot.package, options));
    let given = options.for_parser()?.version_scheme;
    let scheme = given.or(parsed.iter().flatten().find_map(|(document, _)| Some(document.as_ref()?.scheme)));
    let key = options.selection.package.clone().or_else(|| options.selection.path.clone());
    let mut package = Package::new(Some(snapshot.package.name.clone()), key, scheme.unwrap_or(Scheme::Semantic));

    let (mut warnings, mut all, mut told) = (Vec::new(), Vec::new(), FxHashSet::default());
    for (file, parsed) in snapshot.files.iter().zip(parsed) {
        // A file that cannot be read is a warning, since the tags and commits still tell the history.
        let (document, own) = parsed.unwrap_or_else(|error| (None, vec![Warning::whole_file(error.to_string())]));
        // Nobody can repair the file of an old tag.
        let own = own.into_iter().filter(|_| file.tag.is_none());
        warnings
            .extend(own.map(|warning| Warning { message: format!("{}: {}", file.path, warning.message), ..warning }));
        // A Debian changelog beside the project's own counts other versions.
        let document = document.filter(|document| document.scheme.orders_like(package.scheme));
        let mut releases = document.map(|document| document.releases).unwrap_or_default();
        keep_own_entries(&mut releases, &file.path, &snapshot);
        all.extend(releases.into_iter().map(|release| (file, release)));
    }
    // Old tags repeat most releases, and are asked only for those that newer files lack or only link to.
    all.sort_by_key(|(file, release)| file.tag.is_some() && release.points_elsewhere());
    for (file, mut release) in all {
        release.version = release.version.in_scheme(package.scheme);
        let key = (release.version.sort_key.clone(), release.origin);
        if file.tag.is_none() || !told.contains(&key) {
            told.extend(release.has_notes().then_some(key));
            package.add(release, Some(NotesFile { path: file.path.clone(), tag: file.tag.clone() }), options);
        }
    }
    if package.claims.is_empty() && snapshot.commits.is_empty() {
        let cause =
            warnings.first().map_or("it has no changelog, no release tag and no commits", |first| &first.message);
        return Err(Error::failed(format!("no releases found: {cause}")));
    }
    package.snapshot = Some(snapshot);
    Ok(Content { format: "git", role: Origin::Commits, packages: vec![package], warnings })
}

fn parse_file(file: &File, package: &snapshot::Package, options: &Options) -> Result<(Option<Document>, Vec<Warning>)> {
    let (text, bad_bytes) = decode(&file.bytes, options.encoding.as_deref())?;
    let file_name = &name_for_parser(Path::new(&file.path));
    let parsed = parse::parse(&text, &parse::Options { file_name, release: None, ..options.for_parser()? })?;
    let is_telling = |line: &&str| is_year(line) || versions_in(line).next().is_some();
    let is_a_history = || text.lines().filter(is_telling).nth(MAX_MENTIONS).is_some();
    let is_unread = parsed.documents.is_empty() && parsed.warnings.is_empty() && !is_guide(file.path.as_ref());
    let unread =
        (is_unread && is_a_history()).then(|| Warning::whole_file("no release was found in it, so it is not used"));
    Ok((package.own_part(parsed.documents), bad_bytes.into_iter().chain(parsed.warnings).chain(unread).collect()))
}
