//! Makes persons of names, addresses and handles.

mod aliases;
mod signatures;

pub use self::aliases::Aliases;
pub use self::signatures::{Names, People};
