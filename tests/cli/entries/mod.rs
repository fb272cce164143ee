//! Entries, credits, references and what they warn of.

mod unread;
mod warnings;
