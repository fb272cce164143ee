//! A repository that is being read: one of the user's, or the cached copy of a URL.

use std::path::Path;

use super::address::{Address, Place, Remote};
use super::cache::CachedCopy;
use super::command::Git;
use super::{Progress, Selection};
use crate::error::{Error, Result};
use crate::forge::web_url;
use crate::secrets;

pub struct Repository<'a> {
    pub git: Git,
    /// Where the objects that it lacks are fetched to. The user's own clone never gets any.
    pub copy: Option<CachedCopy<'a>>,
    /// What its remote calls it, or else its folder.
    pub name: String,
    /// The folder that a bare one lies in. The one above a checkout is as likely the user's home.
    pub name_above: Option<String>,
    /// The address of its web pages.
    pub url: Option<String>,
    pub warning: Option<&'static str>,
    pub selection: &'a Selection,
    pub max_size: u64,
}

impl<'a> Repository<'a> {
    pub fn open(address: &Address, selection: &'a Selection, max_size: u64, progress: Progress<'a>) -> Result<Self> {
        let copy_of = |remote: &Remote| CachedCopy::of(remote.clone(), address.refresh, progress);
        let (git, copy, url, warning) = match &address.place {
            Place::Remote(remote) => {
                let copy = copy_of(remote)?;
                (Git::in_cache(&copy.folder), Some(copy), web_url(&remote.url), None)
            }
            Place::Folder(folder) => {
                check_folder(folder)?;
                let remotes = Git::at(folder).text(&["config", "--local", "--get-regexp", r"^remote\."])?;
                // Only trees tell which commits touch a package's folder.
                let lender =
                    lender_of_trees(&remotes).filter(|_| selection.path.is_some() || selection.package.is_some());
                let copy = lender.map(|remote| copy_of(&remote)).transpose()?;
                // In the clone of a fork, `origin` is the fork, and pull requests are numbered by `upstream`.
                let mut urls =
                    [".upstream.url", ".origin.url", ".url"].into_iter().flat_map(|key| values(&remotes, key));
                let url = urls.find_map(|url| web_url(&secrets::clean(url)));
                (Git::at(folder).borrowing(copy.as_ref().map(|copy| &*copy.folder)), copy, url, warning(&remotes))
            }
        };
        let name = url.as_ref().and_then(|url| url.rsplit('/').next()).map_or_else(|| address.name(), str::to_owned);
        let bare = address.path().filter(|path| !path.ends_with(".git") && !path.join(".git").exists());
        let name_above = bare.and_then(|path| Some(path.parent()?.file_name()?.to_string_lossy().into_owned()));
        Ok(Self { git, copy, name, name_above, url, warning, selection, max_size })
    }

    /// The copy has the trees of the remote's HEAD and tags, and the user's clone may be on another branch.
    pub fn borrow_trees(&self) -> Result<()> {
        let Some(copy) = self.copy.as_ref().filter(|_| self.git.is_partial_clone()) else { return Ok(()) };
        let listing = self
            .git
            .text(&["rev-list", "--objects", "--filter=tree:1", "--missing=print", "--quiet", "--tags", "HEAD"])?;
        copy.add_objects(&Vec::from_iter(listing.lines().filter_map(|line| line.strip_prefix('?'))))
    }
}

/// Refuses a folder that is not the top of a repository with its whole history.
fn check_folder(folder: &Path) -> Result<()> {
    let answers = Git::at(folder).text(&["rev-parse", "--is-shallow-repository", "--show-prefix"]);
    let refusal = match answers.as_ref().map(|answers| answers.split_once('\n').unwrap_or_default()) {
        _ if !folder.is_dir() => "no such folder; `git:` takes a checkout, a bare repository or a URL",
        Err(error) if error.message.contains("not a git repository") => {
            "not a git repository; to read the changelogs in a plain folder, leave out `git:`"
        }
        Err(error) if error.message.contains("dubious ownership") => {
            "git does not trust a repository of another user; add it to git's safe.directory setting"
        }
        Ok((_, prefix)) if !prefix.trim().is_empty() => &format!(
            "not a git repository, but a folder inside one; give the repository's own folder, with --path {}",
            prefix.trim_end().trim_end_matches('/')
        ),
        Ok(("true", _)) => {
            "a shallow clone, which lacks most of the history; run `git fetch --unshallow --tags` in it, \
             or in GitHub Actions check out with `fetch-depth: 0`"
        }
        _ => return answers.map(drop),
    };
    Err(Error::failed(refusal))
}

/// Those of git's settings, a line each, whose keys end so.
fn values<'s>(settings: &'s str, ending: &str) -> Vec<&'s str> {
    let pairs = settings.lines().filter_map(|line| line.split_once(' '));
    pairs.filter(|(key, _)| key.ends_with(ending)).map(|(_, value)| value).collect()
}

/// The remote that a clone has left its trees with.
fn lender_of_trees(remotes: &str) -> Option<Remote> {
    let mut filters = remotes.lines().filter_map(|line| line.split_once(".partialclonefilter "));
    let (remote, _) = filters.find(|(_, filter)| filter.contains("tree:"))?;
    let url = *values(remotes, &format!("{remote}.url")).first()?;
    Remote::new(&if url.starts_with('/') { format!("file://{url}") } else { url.to_owned() }).ok()
}

fn warning(remotes: &str) -> Option<&'static str> {
    let refspecs = values(remotes, ".fetch");
    let is_one_branch = !refspecs.is_empty() && !refspecs.iter().any(|refspec| refspec.contains('*'));
    (is_one_branch || values(remotes, ".origin.tagopt").contains(&"--no-tags")).then_some(
        "cloned with --single-branch or --no-tags, so releases may be missing; `git fetch --tags` brings them",
    )
}
