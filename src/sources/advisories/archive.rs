//! A zip of records, which is read one member at a time.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, FileReader, RECOMMENDED_BUFFER_SIZE, ZipArchive, ZipArchiveEntryWayfinder};

use super::read_record;
use crate::error::{Error, Result};
use crate::sources::read::cannot_read;

const MAX_RECORDS: usize = 2_000_000;
const MAX_UNPACKED_SIZE: u64 = 16 << 30;

pub struct Archive(ZipArchive<FileReader>);

pub struct Member {
    pub name: String,
    place: ZipArchiveEntryWayfinder,
    is_deflated: bool,
}

/// Keeps its decoder from one member to the next, since making one costs as much as unpacking a record.
pub struct Unpacker<'a> {
    archive: &'a Archive,
    decoder: DeflateDecoder<Box<dyn Read + 'a>>,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(cannot_read)?;
        ZipArchive::from_file(file, &mut vec![0; RECOMMENDED_BUFFER_SIZE]).map(Self).map_err(damaged)
    }

    /// Those that are named like records.
    pub fn members(&self) -> Result<Vec<Member>> {
        let (mut buffer, mut members, mut size) = (vec![0; RECOMMENDED_BUFFER_SIZE], Vec::new(), 0_u64);
        let mut entries = self.0.entries(&mut buffer);
        while let Some(entry) = entries.next_entry().map_err(damaged)? {
            let name = String::from_utf8_lossy(entry.file_path().as_ref()).into_owned();
            // macOS adds a hidden file of its own for each file that it packs.
            if name.ends_with(".json") && !name.starts_with("__MACOSX/") {
                let is_deflated = entry.compression_method() == CompressionMethod::DEFLATE;
                members.push(Member { name, place: entry.wayfinder(), is_deflated });
                size = size.saturating_add(entry.uncompressed_size_hint());
            }
            if members.len() > MAX_RECORDS || size > MAX_UNPACKED_SIZE {
                let limits = format!("{MAX_RECORDS} records, and {MAX_UNPACKED_SIZE} bytes when unpacked");
                return Err(Error::failed(format!("the archive is larger than the limits of {limits}")));
            }
        }
        Ok(members)
    }

    pub fn unpacker(&self) -> Unpacker<'_> {
        Unpacker { archive: self, decoder: DeflateDecoder::new(Box::new(io::empty())) }
    }
}

impl Unpacker<'_> {
    pub fn unpack(&mut self, member: &Member) -> Result<Vec<u8>> {
        let entry = self.archive.0.get_entry(member.place).map_err(damaged)?;
        if !member.is_deflated {
            return read_record(entry.verifying_reader(entry.reader()));
        }
        self.decoder.reset(Box::new(entry.reader()));
        read_record(entry.verifying_reader(&mut self.decoder))
    }
}

fn damaged(error: rawzip::Error) -> Error {
    Error::failed(format!("not a zip, or a damaged one ({error})"))
}
