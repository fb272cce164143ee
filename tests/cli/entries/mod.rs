//! Entries, credits, references and what they warn of.
