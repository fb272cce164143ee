//! Identifiers, and what touches the user's code. The notes and the code are invented.

mod affects;
mod timeline;
