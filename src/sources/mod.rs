//! Finds sources and fetches their bytes.
