//! Finds the OSV records of some packages in a folder, a zip, or a bucket of zips on a server.
//!
//! A server is asked only for a whole ecosystem's archive, so it learns no package's name.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use flate2::read::DeflateDecoder;
use indicatif::{HumanBytes, HumanDuration};
use rawzip::{CompressionMethod, FileReader, RECOMMENDED_BUFFER_SIZE, ZipArchive, ZipArchiveEntryWayfinder};
use tempfile::NamedTempFile;

use crate::advisories::{self, Flaw, Record};
use crate::error::{Error, Result};
use crate::packages::Ecosystem;
use crate::parallel;
use crate::sources::git::cache_folder;
use crate::sources::read::cannot_read;
use crate::sources::remote::{Client, Remote};

const OSV_BUCKET: &str = "https://storage.googleapis.com/osv-vulnerabilities";
const MAX_RECORD_SIZE: u64 = 16 << 20;
const USUAL_RECORD_SIZE: usize = 8 << 10;
/// The other bad records are only counted.
const MOST_WARNINGS: usize = 5;

const MAX_RECORDS: usize = 2_000_000;
const MAX_UNPACKED_SIZE: u64 = 16 << 30;
/// A worker takes this many records at a time.
const BATCH: usize = 1000;

const ARCHIVE_NAME: &str = "all.zip";
const MAX_ARCHIVE_SIZE: u64 = 4 << 30;
/// The server is not asked about a copy that is younger.
const FRESH_FOR: Duration = Duration::from_hours(24);

pub enum Database {
    /// A folder of records, a folder that is laid out like a bucket, or a zip.
    Local(PathBuf),
    Bucket(Remote),
}

#[derive(Default)]
pub struct Reading {
    /// None if there was nothing to ask, which is no all-clear. A warning then says why.
    pub flaws: Option<Vec<Flaw>>,
    pub warnings: Vec<String>,
}

impl Database {
    /// The flag's, else the one of `relhist.toml` with that file's folder, else the environment's, else OSV's own.
    pub fn chosen(flag: Option<&str>, configured: Option<(&str, &Path)>) -> Result<Self> {
        let variable = std::env::var("RELHIST_ADVISORIES").ok().filter(|value| !value.is_empty());
        let (written, base) = match configured {
            Some(configured) if flag.is_none() => configured,
            _ => (flag.or(variable.as_deref()).unwrap_or(OSV_BUCKET), Path::new("")),
        };
        let database = Remote::parse(written).map(|remote| remote.map(Self::Bucket));
        database.unwrap_or_else(|| Ok(Self::Local(base.join(written))))
    }

    /// The flaws of the packages with these names. A path that cannot be read is an error, and a server a warning.
    pub fn read(
        &self,
        ecosystem: Ecosystem,
        names: &BTreeSet<&str>,
        is_offline: bool,
        progress: &dyn Fn(&str),
    ) -> Result<Reading> {
        let (search, mut warnings) = (Search { ecosystem, names, has_met_ecosystem: false.into() }, Vec::new());
        let (place, found) = match self {
            Self::Local(path) => {
                let found = search.in_path(path).map_err(|error| error.at(path.display()).at("advisories"))?;
                (path.display().to_string(), found)
            }
            Self::Bucket(bucket) => {
                let archive = cached_archive(bucket, osv_name(ecosystem), is_offline, progress, &mut warnings);
                let found = archive.and_then(|archive| archive.map_records(|name, bytes| search.take(name, bytes)));
                (bucket.locator(), found.map_err(|error| warnings.push(error.message)).unwrap_or_default())
            }
        };
        let mut bad = Vec::new();
        let records = found.into_iter().flatten().filter_map(|found| found.map_err(|cause| bad.push(cause)).ok());
        let records: Vec<Record> = records.map(|record| *record).collect();
        let (flaws, unclear) = advisories::flaws(&records, |of, name| search.name(of, name), ecosystem.scheme());
        bad.extend(unclear);
        if bad.len() > MOST_WARNINGS {
            bad.splice(MOST_WARNINGS.., [format!("{} more records are bad", bad.len() - MOST_WARNINGS)]);
        }
        warnings.extend(bad);
        let has_ecosystem = search.has_met_ecosystem.into_inner();
        if !has_ecosystem && warnings.is_empty() {
            warnings.push(format!("there is no record of the ecosystem {}", osv_name(ecosystem)));
        }
        let warnings = warnings.iter().map(|warning| format!("{place}: {warning}")).collect();
        Ok(Reading { flaws: has_ecosystem.then_some(flaws), warnings })
    }
}

/// Reads `npm:NAME`. The ecosystem may have its name here or the one that OSV gives it.
pub fn parse_package(written: &str) -> Result<(Ecosystem, String)> {
    let (prefix, name) = written.split_once(':').unwrap_or_default();
    let is_meant = |it: &Ecosystem| [it.name(), osv_name(*it)].iter().any(|known| known.eq_ignore_ascii_case(prefix));
    match Ecosystem::NAMES.iter().filter_map(|known| Ecosystem::from_name(known)).find(is_meant) {
        Some(ecosystem) if !name.is_empty() => Ok((ecosystem, ecosystem.normalize(name))),
        _ => Err(Error::usage(format!(
            "--package takes ECOSYSTEM:NAME, not `{written}`; the ecosystems are {}",
            Ecosystem::NAMES.join(", ")
        ))),
    }
}

fn osv_name(ecosystem: Ecosystem) -> &'static str {
    match ecosystem {
        Ecosystem::Cargo => "crates.io",
        Ecosystem::Npm => "npm",
        Ecosystem::Python => "PyPI",
        Ecosystem::Go => "Go",
        Ecosystem::Ruby => "RubyGems",
        Ecosystem::Php => "Packagist",
    }
}

struct Search<'a> {
    ecosystem: Ecosystem,
    names: &'a BTreeSet<&'a str>,
    /// Whether any record is of the ecosystem, if only of other packages.
    has_met_ecosystem: AtomicBool,
}

/// A file's record, or why it is unreadable. None if it is about other packages.
type Found = Option<Result<Box<Record>, String>>;

impl Search<'_> {
    /// A record's package as the lock file spells it, if it is one of those in question.
    fn name(&self, ecosystem: &str, name: &str) -> Option<String> {
        let name = (ecosystem == osv_name(self.ecosystem)).then(|| self.ecosystem.normalize(name))?;
        self.names.contains(name.as_str()).then_some(name)
    }

    fn in_path(&self, path: &Path) -> Result<Vec<Found>> {
        let zip = if path.is_dir() { &path.join(osv_name(self.ecosystem)).join(ARCHIVE_NAME) } else { path };
        if zip.exists() || !path.is_dir() {
            return Archive::open(zip)?.map_records(|name, bytes| self.take(name, bytes));
        }
        let mut files = Vec::new();
        for entry in ignore::WalkBuilder::new(path).standard_filters(false).hidden(true).follow_links(true).build() {
            let file = entry.map_err(|error| Error::failed(error.to_string()))?.into_path();
            files.extend(file.extension().is_some_and(|extension| extension == "json").then_some(file));
        }
        files.sort();
        Ok(parallel::map(files, |file| {
            let name = file.strip_prefix(path).unwrap_or(&file).to_string_lossy();
            self.take(&name, File::open(&file).map_err(cannot_read).and_then(read_record))
        }))
    }

    fn take(&self, file: &str, bytes: Result<Vec<u8>>) -> Found {
        let parse = |json: &str| {
            let mut is_wanted = false;
            for subject in advisories::subjects(json)? {
                self.has_met_ecosystem.fetch_or(subject.ecosystem == osv_name(self.ecosystem), Ordering::Relaxed);
                is_wanted |= self.name(&subject.ecosystem, &subject.name).is_some();
            }
            is_wanted.then(|| serde_json::from_str(json)).transpose()
        };
        let record = bytes.map_err(|error| format!("{file}: {error}")).and_then(|bytes| {
            parse(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|error| format!("{file}: no OSV record: {error}"))
        });
        record.transpose()
    }
}

fn read_record(reader: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(USUAL_RECORD_SIZE);
    reader.take(MAX_RECORD_SIZE + 1).read_to_end(&mut bytes).map_err(cannot_read)?;
    let too_large = || Error::failed(format!("larger than the limit of {MAX_RECORD_SIZE} bytes for a record"));
    if bytes.len() as u64 > MAX_RECORD_SIZE { Err(too_large()) } else { Ok(bytes) }
}

/// A zip of records, which is read one member at a time.
struct Archive(ZipArchive<FileReader>);

/// Its name, its place, and whether it is deflated.
type Member = (String, ZipArchiveEntryWayfinder, bool);

impl Archive {
    fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(cannot_read)?;
        ZipArchive::from_file(file, &mut vec![0; RECOMMENDED_BUFFER_SIZE]).map(Self).map_err(damaged)
    }

    /// What `take` makes of the name and the bytes of each member that is named like a record.
    fn map_records<T: Send>(&self, take: impl Fn(&str, Result<Vec<u8>>) -> T + Sync) -> Result<Vec<T>> {
        let of_batch = |members: &[Member]| {
            // One decoder serves them all, since making one costs as much as unpacking a record.
            let mut decoder = DeflateDecoder::new(Box::new(io::empty()) as Box<dyn Read>);
            let mut unpack = |&(_, place, is_deflated): &Member| {
                let entry = self.0.get_entry(place).map_err(damaged)?;
                if !is_deflated {
                    return read_record(entry.verifying_reader(entry.reader()));
                }
                decoder.reset(Box::new(entry.reader()));
                read_record(entry.verifying_reader(&mut decoder))
            };
            Vec::from_iter(members.iter().map(|member| take(&member.0, unpack(member))))
        };
        Ok(parallel::map(self.members()?.chunks(BATCH).collect(), of_batch).into_iter().flatten().collect())
    }

    fn members(&self) -> Result<Vec<Member>> {
        let (mut buffer, mut members, mut size) = (vec![0; RECOMMENDED_BUFFER_SIZE], Vec::new(), 0_u64);
        let mut entries = self.0.entries(&mut buffer);
        while let Some(entry) = entries.next_entry().map_err(damaged)? {
            let name = String::from_utf8_lossy(entry.file_path().as_ref()).into_owned();
            // macOS adds a hidden file of its own for each file that it packs.
            if name.ends_with(".json") && !name.starts_with("__MACOSX/") {
                members.push((name, entry.wayfinder(), entry.compression_method() == CompressionMethod::DEFLATE));
                size = size.saturating_add(entry.uncompressed_size_hint());
            }
            if members.len() > MAX_RECORDS || size > MAX_UNPACKED_SIZE {
                let limits = format!("{MAX_RECORDS} records, and {MAX_UNPACKED_SIZE} bytes when unpacked");
                return Err(Error::failed(format!("the archive is larger than the limits of {limits}")));
            }
        }
        Ok(members)
    }
}

fn damaged(error: rawzip::Error) -> Error {
    Error::failed(format!("not a zip, or a damaged one ({error})"))
}

/// The copy in the user's cache folder. If it had to be used though it is not fresh, a warning says how old it is.
fn cached_archive(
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
            Client::default().download((bucket, &name), etag.as_deref(), file.path(), MAX_ARCHIVE_SIZE, &report)?;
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
