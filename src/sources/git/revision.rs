//! What git knows of the files of a checkout.

use std::path::Path;

use super::command::Git;
use crate::error::{Error, Result};

/// The first commit of the checkout that the folder lies in. A shallow one does not know it.
pub fn root_commit_around(folder: &Path) -> Option<String> {
    let git = Git::at(folder);
    git.text(&["rev-parse", "--is-shallow-repository"]).ok().filter(|answer| answer.trim() == "false")?;
    Some(git.text(&["rev-list", "--first-parent", "--max-parents=0", "HEAD", "--"]).ok()?.trim().to_owned())
}

/// The file as it was at some revision.
pub fn file_at(path: &Path, revision: &str) -> Result<Vec<u8>> {
    let git = Git::at(Path::new(".").join(path).parent().unwrap_or(path));
    let commit = git.id_of(&format!("{revision}^{{commit}}")).map_err(|error| {
        match error.message.contains("not a git repository") {
            true => Error::failed("not in a git repository, so it has no earlier revisions"),
            false => error,
        }
    })?;
    let unknown = format!("git knows no revision `{revision}`; check its name, or fetch it if the clone is shallow");
    let commit = commit.ok_or_else(|| Error::failed(unknown))?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let blob = git.id_of(&format!("{commit}:./{name}"))?;
    let blob = blob.ok_or_else(|| Error::failed(format!("git has no such file at `{revision}`")));
    blob.and_then(|blob| git.bytes(&["cat-file", "blob", &blob], "")).map_err(|error| match git.is_partial_clone() {
        true => Error::failed(format!("not in this partial clone; `git show {revision}:./{name}` fetches it")),
        false => error,
    })
}
