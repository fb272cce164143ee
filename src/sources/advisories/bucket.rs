//! The copy of an ecosystem's archive in the user's cache folder.

use std::fs;
use std::time::Duration;

use indicatif::{HumanBytes, HumanDuration};
use tempfile::NamedTempFile;

use super::archive::Archive;
use crate::error::{Error, Result};
use crate::sources::git::cache_folder;
use crate::sources::remote::{Client, Remote};

pub const ARCHIVE_NAME: &str = "all.zip";
const MAX_ARCHIVE_SIZE: u64 = 4 << 30;
/// The server is not asked about a copy that is younger.
const FRESH_FOR: Duration = Duration::from_hours(24);

/// If the copy had to be used though it is not fresh, a warning says how old it is.
pub fn archive(
    bucket: &Remote,
    ecosystem: &str,
    is_offline: bool,
    progress: &dyn Fn(&str),
    warnings: &mut Vec<String>,
) -> Result<Archive> {
    let digest = blake3::hash(bucket.locator().trim_end_matches('/').as_bytes()).to_hex();
    let folder = cache_folder()?.join("advisories").join(format!("{ecosystem}-{}", &digest[..16]));
    // The file with the ETag is written whenever the server has answered, so its time is the copy's age.
    let (zip, etag_file) = (folder.join(ARCHIVE_NAME), folder.join("etag"));
    let age = Archive::open(&zip).ok().and_then(|_| etag_file.metadata().ok()?.modified().ok());
    let age = age.map(|time| time.elapsed().unwrap_or_default());
    let update = || {
        let etag = fs::read_to_string(&etag_file).ok().filter(|etag| age.is_some() && !etag.is_empty());
        let report = |bytes| progress(&format!("downloading the advisories of {ecosystem}: {}", HumanBytes(bytes)));
        let file = fs::create_dir_all(&folder).and_then(|()| NamedTempFile::new_in(&folder));
        let file = file.map_err(|error| Error::from(error).at(folder.display()))?;
        let name = format!("{ecosystem}/{ARCHIVE_NAME}");
        let new_etag =
            Client::from_env().download((bucket, &name), etag.as_deref(), file.path(), MAX_ARCHIVE_SIZE, &report)?;
        if new_etag.is_some() {
            // Only a whole zip takes the place of the last one.
            Archive::open(file.path())?;
            file.persist(&zip).map_err(|failure| failure.error)?;
        }
        Ok(fs::write(&etag_file, new_etag.or(etag).unwrap_or_default())?)
    };
    let updated = match age {
        Some(age) if age < FRESH_FOR => Ok(()),
        _ if is_offline => Err(Error::failed("--offline downloads none")),
        _ => update().map_err(|error: Error| error.at("the download failed")),
    };
    match (updated, age) {
        (Ok(()), _) => {}
        (Err(error), Some(age)) => warnings.push(format!("{error}; the copy in use is {} old", HumanDuration(age))),
        (Err(error), None) => return Err(Error::failed(format!("{error}, and none are cached"))),
    }
    Archive::open(&zip)
}
