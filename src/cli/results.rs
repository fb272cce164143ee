//! Sends a result to the output that the user chose, unless that would replace a file that relhist reads.

use std::path::{Path, PathBuf};

use super::console;
use super::location::Location;
use crate::error::{Error, Result};
use crate::output::paths::is_same_file;
use crate::output::{self, Document, Format, Options, ResultSet, Take};
use crate::packages::LockKind;
use crate::query::{Arguments, Session};
use crate::sources::paths::real_folder;
use crate::sources::{Locator, folder};
use crate::store;

pub struct Results<'a> {
    options: &'a Options,
    location: &'a Location,
    /// The files and folders that the command line names as sources.
    pub sources: &'a [PathBuf],
    /// Notices that stand before the report's own.
    pub notes: Vec<String>,
}

impl<'a> Results<'a> {
    pub fn new(options: &'a Options, location: &'a Location) -> Self {
        Self { options, location, sources: &[], notes: Vec::new() }
    }

    /// Whether a list is better shown under headings than as one table.
    pub fn are_for_people(&self) -> Result<bool> {
        Ok(self.options.format()? == Format::Table && !self.options.no_header)
    }

    pub fn of_report(self, session: &mut Session, arguments: Arguments) -> Result<()> {
        let format = self.options.format()?;
        self.write(|write| session.run(arguments, |section| format.shows(section), write))
    }

    pub fn of_sections(self, title: &str, sets: Vec<ResultSet>) -> Result<()> {
        self.write(|write| write(Document { title: title.into(), has_sections: true, sets, ..Document::default() }))
    }

    pub fn of_texts<const N: usize>(
        self,
        columns: [&str; N],
        rows: impl IntoIterator<Item = [impl AsRef<str>; N]>,
    ) -> Result<()> {
        let sets = vec![ResultSet::of_texts("", "", columns, rows)];
        self.write(|write| write(Document { sets, ..Document::default() }))
    }

    fn write(self, make: impl FnOnce(Take) -> Result<()>) -> Result<()> {
        if let Some(target) = self.options.file() {
            refuse_to_overwrite(target, self.location, self.sources)?;
        }
        let notices = output::write(self.options, |write| {
            make(&mut |document| write(Document { notes: [&self.notes[..], &document.notes].concat(), ..document }))
        })?;
        // After the result, where a pager or a long table does not hide them.
        notices.iter().for_each(|note| console::note(note));
        Ok(())
    }
}

/// `named` has the sources of the command line, which no store knows.
fn refuse_to_overwrite(target: &Path, location: &Location, named: &[PathBuf]) -> Result<()> {
    let store = location.store()?;
    let what = if belongs_to_store(target, &store) {
        "the store"
    } else if !target.is_file() {
        return Ok(());
    } else if LockKind::of(&real_folder(target)).is_some() {
        "a lock file"
    } else if sources(&store, location, named)?.iter().any(|source| is_read_from(target, source)) {
        "a source"
    } else {
        return Ok(());
    };
    Err(Error::usage(format!("writing here would damage {what}; give -o another file")).at(target.display()))
}

/// Whether the path leads to the store or to a file that SQLite keeps beside it, present or not.
fn belongs_to_store(target: &Path, store: &Path) -> bool {
    let is_beside = |store: &Path, suffix| {
        let mut name = store.as_os_str().to_owned();
        name.push(suffix);
        is_same_file(name.as_ref(), target)
    };
    ["", "-journal", "-wal", "-shm"]
        .iter()
        .any(|suffix| is_beside(store, suffix) || is_beside(&real_folder(store), suffix))
}

/// The files and folders that the command line, `relhist.toml` and the store name.
fn sources(store: &Path, location: &Location, named: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let local = |written: &str, base: &Path| match Locator::parse(written) {
        Locator::File(path) => Some(base.join(path)),
        Locator::Git(path) => Some(base.join(path)),
        _ => None,
    };
    let mut sources = named.to_vec();
    sources.extend(named.iter().filter_map(|source| local(source.to_str()?, Path::new(""))));
    // A stored path may be relative to a `relhist.toml` that this command was not given, most often beside the store.
    let mut bases = Vec::from_iter(store.parent());
    let config = location.config().unwrap_or_default();
    if let Some(config) = &config {
        let listed = config.sources.iter().flat_map(|(_, source)| &source.from);
        sources.extend(listed.filter_map(|written| local(written, config.folder())).chain([config.path.clone()]));
        bases.push(config.folder());
    }
    let Some(db) = store::open_reader(store, store::DEFAULT_WAIT)? else { return Ok(sources) };
    for locator in db.prepare("SELECT DISTINCT locator FROM sources")?.query_map([], |row| row.get::<_, String>(0))? {
        let locator = locator?;
        for path in bases.iter().filter_map(|base| local(&locator, base)) {
            // The store knows a folder only by its files. The current one is spared: exports such as news.md go there.
            let folder = path.parent().filter(|folder| path.is_file() && !is_same_file(folder, ".".as_ref()));
            sources.extend(folder.map(Path::to_owned));
            sources.push(path);
        }
    }
    sources.sort();
    sources.dedup();
    Ok(sources)
}

/// Whether an ingest of `source`, a file or a folder, reads `target`.
fn is_read_from(target: &Path, source: &Path) -> bool {
    let may_be_notes = || real_folder(target).strip_prefix(real_folder(source)).is_ok_and(folder::may_hold_notes);
    is_same_file(source, target)
        || may_be_notes()
            && folder::find_notes(source).0.iter().any(|notes| is_same_file(&source.join(&notes.path), target))
}
