//! What an entry means: its kind, and what it warns of.

use crate::model::{Entry, Kind};

pub fn classify(entry: &mut Entry) {
    entry.is_security |= entry.kind == Kind::Security;
    entry.is_removal |= entry.kind == Kind::Removal;
    entry.is_deprecation |= entry.kind == Kind::Deprecation;
}
