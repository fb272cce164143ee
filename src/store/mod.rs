//! The SQLite file: opening it, and every statement that changes it.

mod bulk;
mod check;
mod derived;
mod entries;
mod migrate;
mod open;
mod packages;
mod people;
mod projects;
mod sources;
mod versions;
mod writer;

pub use rusqlite::Connection;

pub use self::check::check;
pub use self::derived::{Ids, StoredDerived};
pub use self::entries::NewEntry;
pub use self::migrate::{CURRENT_FORMAT, format_of};
pub use self::open::{DEFAULT_WAIT, copy_of, open_empty, open_in_memory, open_reader, open_writer, second_reader};
pub use self::packages::{LockedProjects, locked_projects};
pub use self::projects::Project;
pub use self::sources::{KeptBytes, StoredSource, all_sources, fingerprint, kept_bytes};
pub use self::versions::StoredVersion;
pub use self::writer::{Counts, Totals, Writer};
use crate::error::Error;

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::*;
        match error.sqlite_error_code() {
            Some(DatabaseBusy | DatabaseLocked) => {
                Self::try_later("the store is busy with another run; try again later, or give ingest a longer --wait")
            }
            Some(NotADatabase) => Self::failed("not a relhist store, and left as it is; name another file with --db"),
            Some(DatabaseCorrupt) => Self::failed(
                "the store is damaged; `relhist check` says where, and a backup or a new ingest replaces it",
            ),
            Some(DiskFull) => Self::failed("the disk is full; nothing of this run was stored"),
            Some(ReadOnly) => {
                Self::failed("cannot write to the store; check the permissions of the file and its folder")
            }
            Some(CannotOpen) => Self::failed("cannot open the store; check that its folder exists and its permissions"),
            Some(SystemIoFailure) => {
                Self::failed(format!("{error}; is the disk full? The store keeps its earlier content"))
            }
            _ => Self::failed(error.to_string()),
        }
    }
}
