//! Reads a source's bytes, unpacked and within the size limit.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::error::{Error, Result};

pub const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

pub fn file(path: &Path, max_size: u64) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(cannot_read)?;
    let length = file.metadata().map_err(cannot_read)?.len();
    if length > max_size {
        return Err(too_large(max_size));
    }
    unpack(limited(file, length, max_size)?, max_size)
}

pub fn stream(reader: impl Read, max_size: u64) -> Result<Vec<u8>> {
    unpack(limited(reader, 0, max_size)?, max_size)
}

pub fn unpack(bytes: Vec<u8>, max_size: u64) -> Result<Vec<u8>> {
    if bytes.starts_with(&GZIP_MAGIC) { limited(MultiGzDecoder::new(&bytes[..]), 0, max_size) } else { Ok(bytes) }
}

fn limited(reader: impl Read, expected: u64, max_size: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    reader.take(max_size.saturating_add(1)).read_to_end(&mut bytes).map_err(cannot_read)?;
    if bytes.len() as u64 > max_size { Err(too_large(max_size)) } else { Ok(bytes) }
}

pub fn cannot_read(error: std::io::Error) -> Error {
    use std::io::ErrorKind::*;
    Error::failed(match error.kind() {
        NotFound => "no such file or folder; check the path".to_owned(),
        PermissionDenied => "permission denied; check who may read it".to_owned(),
        UnexpectedEof | InvalidInput | InvalidData => format!("cannot be unpacked ({error}); is the file cut off?"),
        _ => format!("cannot be read: {error}"),
    })
}

pub fn too_large(max_size: u64) -> Error {
    Error::failed(format!(
        "larger than the limit of {max_size} bytes, counted after unpacking; raise it with --max-size"
    ))
}
