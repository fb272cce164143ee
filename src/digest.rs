//! Short digests that show whether something has changed.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::xxh3_64;

/// Should a new compiler hash differently, rows are rewritten once with the same content and ids.
pub fn digest_of(value: impl Hash) -> i64 {
    let mut bytes = HashedBytes(Vec::with_capacity(1024));
    value.hash(&mut bytes);
    bytes.finish().cast_signed()
}

/// Gathers what a value hashes, since XXH3 is slow on many small pieces.
struct HashedBytes(Vec<u8>);

impl Hasher for HashedBytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        xxh3_64(&self.0)
    }
}
