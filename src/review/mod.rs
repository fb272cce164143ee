//! Reviews the bumps between two lock files.
