//! A repository's HEAD, tags and remote.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::command::Git;
use crate::error::{Error, Result};
use crate::forge::web_url;
use crate::model::snapshot::RawTag;
use crate::secrets;
use crate::sources::git::Selection;

pub struct Refs {
    /// What git printed, which changes whenever HEAD or a tag does.
    pub listing: String,
    pub head: Option<String>,
    pub tags: Vec<RawTag>,
}

impl Refs {
    /// The tags have no dates yet: those take longer, and are not needed to see that nothing changed.
    pub fn read(git: &Git, selection: &Selection) -> Result<Self> {
        let mut listing = git.text(&["show-ref", "--head", "--tags", "--dereference"])?;
        for (version, hash) in
            selection.extra_tags.iter().filter(|(_, hash)| hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
        {
            let prefix = selection.tag_prefix.as_deref().unwrap_or_default();
            let found = git.text(&["rev-parse", "--verify", "--quiet", &format!("{hash}^{{commit}}")])?;
            listing.extend(
                found.lines().map(|hash| format!("{hash} refs/tags/{prefix}{}\n", version.trim_start_matches('v'))),
            );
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

/// Whether the commit is on none of the branches that may be the main one, here or at a remote.
pub fn is_on_a_work_branch(git: &Git, commit: &str) -> Result<bool> {
    let names = ["HEAD", "main", "master", "trunk", "develop"];
    let branches = names.map(|name| [format!("refs/heads/{name}"), format!("refs/remotes/*/{name}")]);
    let mut arguments = vec!["for-each-ref", "--count=1", "--contains", commit];
    arguments.extend(branches.iter().flatten().map(String::as_str));
    Ok(git.text(&arguments)?.is_empty())
}

/// Refuses a folder that is not the top of a repository with its whole history.
pub fn check_folder(git: &Git, folder: &Path) -> Result<()> {
    if !folder.is_dir() {
        return Err(Error::failed("no such folder; `git:` takes a checkout, a bare repository or a URL"));
    }
    let answers = git.text(&["rev-parse", "--is-shallow-repository", "--show-prefix"]).map_err(|error| {
        if error.message.contains("not a git repository") {
            Error::failed("not a git repository; to read the changelogs in a plain folder, leave out `git:`")
        } else if error.message.contains("dubious ownership") {
            Error::failed("git does not trust a repository of another user; add it to git's safe.directory setting")
        } else {
            error
        }
    })?;
    let (is_shallow, prefix) = answers.split_once('\n').unwrap_or_default();
    let prefix = prefix.trim_end().trim_end_matches('/');
    if !prefix.is_empty() {
        return Err(Error::failed(format!(
            "not a git repository, but a folder inside one; give the repository's own folder, with --path {prefix}"
        )));
    }
    if is_shallow == "true" {
        return Err(Error::failed(
            "a shallow clone, which lacks most of the history; run `git fetch --unshallow --tags` in it, \
             or in GitHub Actions check out with `fetch-depth: 0`",
        ));
    }
    Ok(())
}

/// What the settings of a repository on this machine say about where it was cloned from.
#[derive(Default)]
pub struct Upstream {
    pub url: Option<String>,
    pub warning: Option<String>,
}

impl Upstream {
    pub fn read(git: &Git, selection: &Selection) -> Result<Self> {
        let keys = r"^remote\..*\.(url|fetch|tagopt|partialclonefilter)$";
        let listing = secrets::clean(&git.text(&["config", "--local", "--get-regexp", keys])?);
        let settings = || listing.lines().filter_map(|line| line.split_once(' '));
        let values =
            |ending: &'static str| settings().filter(move |(key, _)| key.ends_with(ending)).map(|(_, value)| value);
        if selection.path.is_some() && values(".partialclonefilter").any(|filter| filter.contains("tree:")) {
            return Err(Error::failed(
                "a clone without trees cannot tell which commits touch --path; clone it with --filter=blob:none",
            ));
        }
        // In the clone of a fork, `origin` is the fork, and pull requests are numbered by `upstream`.
        let url = [".upstream.url", ".origin.url", ".url"].into_iter().flat_map(values).find_map(web_url);
        let is_one_branch = values(".fetch").count() > 0 && !values(".fetch").any(|refspec| refspec.contains('*'));
        let warning = (is_one_branch || values(".origin.tagopt").any(|option| option == "--no-tags")).then(|| {
            "cloned with --single-branch or --no-tags, so releases may be missing; `git fetch --tags` brings them"
                .to_owned()
        });
        Ok(Self { url, warning })
    }
}
