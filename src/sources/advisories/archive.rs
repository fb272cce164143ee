//! A zip of records, which is read one member at a time.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, FileReader, RECOMMENDED_BUFFER_SIZE, ZipArchive, ZipArchiveEntryWayfinder};

use super::read_record;
use crate::error::{Error, Result};
use crate::parallel;
use crate::sources::read::cannot_read;

const MAX_RECORDS: usize = 2_000_000;
const MAX_UNPACKED_SIZE: u64 = 16 << 30;
/// A worker takes this many records at a time.
const BATCH: usize = 1000;

pub struct Archive(ZipArchive<FileReader>);

/// Its name, its place, and whether it is deflated.
type Member = (String, ZipArchiveEntryWayfinder, bool);

impl Archive {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(cannot_read)?;
        ZipArchive::from_file(file, &mut vec![0; RECOMMENDED_BUFFER_SIZE]).map(Self).map_err(damaged)
    }

    /// What `take` makes of the name and the bytes of each member that is named like a record.
    pub fn map_records<T: Send>(&self, take: impl Fn(&str, Result<Vec<u8>>) -> T + Sync) -> Result<Vec<T>> {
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
