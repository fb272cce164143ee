//! A repository's HEAD and tags.

use rustc_hash::FxHashMap;

use super::command::Git;
use super::repository::Repository;
use crate::error::Result;
use crate::model::snapshot::RawTag;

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
