//! Finds the changelogs in a folder, and the folder that names a changelog's project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use crate::error::Error;

const NAMES: &[&str] =
    &["changelog", "changes", "history", "news", "release", "releases", "releasenotes", "relnotes", "whatsnew"];
const EXTENSIONS: &[&str] = &["md", "markdown", "mdx", "rst", "txt", "text", "adoc", "asciidoc", "rdoc", "debian"];
const VENDORED: &[&str] = &[
    "node_modules", "vendor", "vendored", "third_party", "third-party", "bower_components", "site-packages", "testdata",
];
/// Folders that hold a project's changelogs, one file a release or a series.
const COLLECTIONS: &[&str] =
    &["changelog", "changelogs", "changes", "history", "news", "releasenotes", "releases", "relnotes"];
/// Language codes, and the country codes that people use in their place.
const LANGUAGES: &[&str] = &[
    "ar", "br", "cn", "de", "el", "en", "es", "fa", "fi", "fr", "he", "hi", "hu", "id", "it", "ja", "jp", "ko", "kr",
    "nl", "pl", "pt", "ro", "ru", "sv", "th", "tr", "tw", "ua", "uk", "vi", "zh",
];
/// Folders that are never named after their project.
const GENERIC: &[&str] = &["doc", "docs", "documentation", "debian"];
/// The same, but only inside a generic folder, as in `docs/source`.
const GENERIC_BELOW: &[&str] = &["source", "src", "en", "content", "about"];

/// The changelogs in order of path, then the parts of the folder that could not be read.
pub fn find(folder: &Path, is_debian: impl Fn(&Path) -> bool) -> (Vec<PathBuf>, Vec<Error>) {
    // Ignore files from above count only as far up as the checkout goes: a `*` in the home folder's hides nothing.
    let is_in_checkout = folder.canonicalize().is_ok_and(|real| real.ancestors().any(|up| up.join(".git").exists()));
    let walk = WalkBuilder::new(folder)
        .require_git(is_in_checkout)
        .parents(is_in_checkout)
        .git_global(false)
        .filter_entry(|entry| entry.depth() == 0 || !VENDORED.iter().any(|name| entry.file_name() == *name))
        .build();
    let (mut by_folder, mut errors) = (BTreeMap::<PathBuf, Vec<PathBuf>>::new(), Vec::new());
    for entry in walk {
        match entry {
            Ok(entry) if is_named_like_a_changelog(entry.path()) && entry.path().is_file() => {
                by_folder
                    .entry(entry.path().parent().unwrap_or(folder).to_owned())
                    .or_default()
                    .push(entry.into_path());
            }
            Ok(_) => {}
            Err(error) => errors.push(Error::failed(format!("cannot be searched: {error}"))),
        }
    }
    (choose(by_folder, is_debian), errors)
}

/// The changelogs in order of path, then the parts of the folder that could not be read.
pub fn find_notes(folder: &Path) -> (Vec<PathBuf>, Vec<Error>) {
    find(folder, |file| super::read::file(file, 64 << 20).is_ok_and(|bytes| is_debian(&bytes)))
}

/// The notes among the files of a tree. `paths` are relative to its root.
pub fn choose_notes(paths: &[PathBuf], read: impl Fn(&Path) -> Option<Vec<u8>>) -> Vec<PathBuf> {
    let mut by_folder = BTreeMap::<PathBuf, Vec<PathBuf>>::new();
    for path in paths.iter().filter(|path| may_hold_notes(path)) {
        by_folder.entry(path.parent().unwrap_or(path).to_owned()).or_default().push(path.clone());
    }
    choose(by_folder, |file| read(file).is_some_and(|bytes| is_debian(&bytes)))
}

/// Whether `choose_notes` could pick this path.
pub fn may_hold_notes(path: &Path) -> bool {
    let is_skipped = |name: &str| name.starts_with('.') || VENDORED.contains(&name);
    is_named_like_a_changelog(path) && !path.iter().any(|name| is_skipped(&name.to_string_lossy()))
}

/// Whether a file, by its path from a project's root, is that project's and not a sub-package's.
pub fn is_own_notes(path: &Path) -> bool {
    let names = path.iter().map(|name| name.to_string_lossy().into_owned());
    let mut folders: Vec<String> = ["root".to_owned()].into_iter().chain(names).collect();
    let file_name = folders.pop().unwrap_or_default();
    home_of(&folders, &file_name).is_some_and(|home| home.depth == 1)
}

/// The folder of the project that a file belongs to.
pub struct Home {
    /// How many folder names, counted from the first, lead to it.
    pub depth: usize,
    pub name: String,
}

pub fn home_of(folders: &[String], _file_name: &str) -> Option<Home> {
    let depth = project_depth(folders);
    let name = match &folders[..depth] {
        [.., scope, name] if scope.starts_with('@') => format!("{scope}/{name}"),
        names => names.last()?.clone(),
    };
    Some(Home { depth, name })
}

fn is_debian(bytes: &[u8]) -> bool {
    crate::parse::is_debian(&String::from_utf8_lossy(bytes))
}

/// What lies beside a Debian changelog, or in folders below it, is upstream's history under other version numbers.
fn choose(by_folder: BTreeMap<PathBuf, Vec<PathBuf>>, is_debian: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let (mut chosen, mut debian_folder) = (Vec::new(), None::<PathBuf>);
    let mut folders = by_folder.into_iter().peekable();
    while let Some((folder, files)) = folders.next() {
        let is_below_debian = debian_folder.as_ref().is_some_and(|above| folder.starts_with(above));
        let has_more_below = folders.peek().is_some_and(|(next, _)| next.starts_with(&folder));
        // A file is opened only where that decides something.
        let has_rivals = files.len() > 1 || is_below_debian || has_more_below;
        let named = |wanted: &str| files.iter().filter(|file| file_name(file) == wanted).min();
        match named("changelog.debian").or_else(|| named("changelog").filter(|file| has_rivals && is_debian(file))) {
            Some(debian) => {
                chosen.push(debian.clone());
                debian_folder = if is_below_debian { debian_folder } else { Some(folder) };
            }
            None if is_below_debian => {}
            None => chosen.extend(without_translations(files)),
        }
    }
    chosen
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase().trim_end_matches(".gz").to_owned()
}

/// Without the signs between its words, so that `Release-Notes` and `RELEASE_NOTES` are one name.
fn squeezed(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', ' '], "")
}

fn is_named_like_a_changelog(path: &Path) -> bool {
    let name = file_name(path);
    let (stem, extension) = name
        .rsplit_once('.')
        .filter(|(_, extension)| extension.starts_with(char::is_alphabetic))
        .unwrap_or((&name, ""));
    if !(extension.is_empty()
        || EXTENSIONS.contains(&extension)
        || (extension == "json" && stem.starts_with("release")))
    {
        return false;
    }
    let mut words = stem.split(['-', '_', '.', ' ']).skip_while(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
    let (first, second) = (words.next().unwrap_or_default(), words.next());
    // `release-process.md` is no changelog, but `release-1.2.md` and `foo-changelog.md` are.
    let is_continued_as_one = second.is_none_or(|word| {
        ["notes", "note", "history", "log"].contains(&word) || word.contains(|c: char| c.is_ascii_digit())
    });
    let is_named = (NAMES.contains(&first) && (!first.starts_with("release") || is_continued_as_one))
        || squeezed(stem).ends_with("changelog");
    let is_a_version =
        stem.trim_start_matches('v').split('.').take(2).filter(|part| part.parse::<u32>().is_ok()).count() == 2
            && !extension.is_empty();
    let is_collected =
        || path.parent().is_some_and(|parent| COLLECTIONS.contains(&squeezed(&file_name(parent)).as_str()));
    is_named || (is_a_version && is_collected() && stem.split('.').count() <= 4)
}

fn without_translations(mut files: Vec<PathBuf>) -> Vec<PathBuf> {
    files.sort();
    let names: Vec<String> = files.iter().map(|file| file_name(file)).collect();
    let is_kept =
        |name: &String| name != "news.debian" && original_of(name).is_none_or(|original| !names.contains(&original));
    files.iter().zip(&names).filter(|(_, name)| is_kept(name)).map(|(file, _)| file.clone()).collect()
}

/// `changelog.md` for `changelog.zh-cn.md` and `changelog_jp.md`.
fn original_of(name: &str) -> Option<String> {
    let (stem, extension) = name.rsplit_once('.')?;
    let (base, language) = stem.split_once(['.', '_', '-'])?;
    let (code, region) = language.split_once(['-', '_']).unwrap_or((language, ""));
    let is_language = LANGUAGES.contains(&code) && (region.len() <= 2 || region.starts_with("han"));
    is_language.then(|| format!("{base}.{extension}"))
}

/// How many of these folder names, counted from the first, lead to the project's own folder.
pub fn project_depth(folders: &[String]) -> usize {
    let is_generic = |name: &str| GENERIC.contains(&name) || COLLECTIONS.contains(&name);
    let names: Vec<String> = folders.iter().map(|name| squeezed(name)).collect();
    let is_own = |&index: &usize| {
        let is_below_generic =
            index > 0 && GENERIC_BELOW.contains(&names[index].as_str()) && is_generic(&names[index - 1]);
        !is_generic(&names[index]) && !is_below_generic
    };
    (0..names.len()).rfind(is_own).map_or(names.len(), |index| index + 1)
}
