//! A file of a checkout, as it was at some revision.

use std::path::Path;

use super::command::Git;
use crate::error::{Error, Result};

pub fn file_at(path: &Path, revision: &str) -> Result<Vec<u8>> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let git = Git::at(folder);
    let look_up = |name: &str| {
        let id = git.text(&["rev-parse", "--verify", "--quiet", "--end-of-options", name])?;
        Ok::<_, Error>(Some(id.trim().to_owned()).filter(|id| !id.is_empty()))
    };
    let outside = |error: Error| match error.message.contains("not a git repository") {
        true => Error::failed("not in a git repository, so it has no earlier revisions"),
        false => error,
    };
    let commit = look_up(&format!("{revision}^{{commit}}")).map_err(outside)?.ok_or_else(|| {
        Error::failed(format!(
            "git knows no revision `{revision}`; check its name, or fetch it if the clone is shallow"
        ))
    })?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let blob = look_up(&format!("{commit}:./{name}"))?;
    let blob = blob.ok_or_else(|| Error::failed(format!("git has no such file at `{revision}`")));
    blob.and_then(|blob| git.bytes(&["cat-file", "blob", &blob], "")).map_err(|error| match git.is_partial_clone() {
        true => Error::failed(format!("not in this partial clone; `git show {revision}:./{name}` fetches it")),
        false => error,
    })
}
