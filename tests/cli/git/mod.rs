//! Git repositories as sources.
