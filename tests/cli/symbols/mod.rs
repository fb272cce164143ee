//! Identifiers, and what touches the user's code.
