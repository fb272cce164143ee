//! A repository that is being read, with its HEAD and tags: one of the user's, or the cached copy of a URL.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::address::{Address, Place, Remote};
use super::cache::CachedCopy;
use super::command::Git;
use super::{Progress, Selection};
use crate::error::{Error, Result};
use crate::forge::web_url;
use crate::model::snapshot::RawTag;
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

pub struct Refs {
    /// What git printed, which changes whenever HEAD or a tag does.
    pub listing: String,
    pub head: Option<String>,
    pub tags: Vec<RawTag>,
}

impl Refs {
    /// The tags have no dates yet: those take longer, and are not needed to see that nothing changed.
    pub fn read(Repository { git, selection, .. }: &Repository) -> Result<Self> {
        let mut listing = git.text(&["show-ref", "--head", "--tags", "--dereference"])?;
        let prefix = selection.tag_prefix.as_deref().unwrap_or_default();
        for (version, start) in &selection.extra_tags {
            if let Some(hash) = git.id_of(&format!("{start}^{{commit}}"))?.filter(|hash| hash.starts_with(start)) {
                listing += &format!("{hash} refs/tags/{prefix}{}\n", version.trim_start_matches('v'));
            }
        }
        let (mut head, mut tags) = (None, Vec::<RawTag>::new());
        for (hash, name) in listing.lines().filter_map(|line| line.split_once(' ')) {
            match (name.strip_prefix("refs/tags/"), tags.last_mut()) {
                (None, _) => head = Some(hash.to_owned()),
                // The line after an annotated tag's own gives what it points at.
                (Some(name), Some(tag)) if name.ends_with("^{}") => tag.commit_hash = hash.to_owned(),
                (Some(name), _) => {
                    tags.push(RawTag { name: name.to_owned(), commit_hash: hash.to_owned(), tagged_on: None })
                }
            }
        }
        // A tag may also name a tree, or a blob such as a signing key.
        let hashes: String = tags.iter().flat_map(|tag| [&tag.commit_hash, "\n"]).collect();
        let types = git.bytes(&["cat-file", "--batch-check=%(objecttype)", "--buffer"], &hashes)?;
        let mut types = types.split(|&byte| byte == b'\n');
        tags.retain(|_| types.next() == Some(b"commit"));
        Ok(Self { listing, head, tags })
    }

    pub fn add_dates(&mut self, git: &Git) -> Result<()> {
        let listing = git.text(&["for-each-ref", "--format=%(refname:strip=2) %(taggerdate:short)", "refs/tags"])?;
        let days: FxHashMap<&str, &str> = listing.lines().filter_map(|line| line.split_once(' ')).collect();
        for tag in &mut self.tags {
            tag.tagged_on = days.get(tag.name.as_str()).filter(|day| !day.is_empty()).map(|&day| day.to_owned());
        }
        Ok(())
    }
}

/// Whether the commit is on none of the branches that may be the main one: here, at a remote, or in a cached copy.
pub fn is_on_a_work_branch(git: &Git, commit: &str) -> Result<bool> {
    let names = ["HEAD", "main", "master", "trunk", "develop", "default"];
    let branches = names.map(|name| [format!("refs/heads/{name}"), format!("refs/remotes/*/{name}")]);
    let mut arguments = vec!["for-each-ref", "--count=1", "--contains", commit];
    arguments.extend(branches.iter().flatten().map(String::as_str));
    Ok(git.text(&arguments)?.is_empty())
}
