//! Lock files, and where their packages keep their notes.
