//! Reads the TOML of lock files, manifests and `relhist.toml`.

use std::panic::resume_unwind;
use std::thread;

use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

/// The parser allows 80 brackets with 80 dotted keys in each. Those 6,400 levels overflow a thread's usual stack.
const STACK_BYTES: usize = 64 << 20;

pub fn parse<T: DeserializeOwned + Send>(text: &str) -> Result<T> {
    let parsed = thread::scope(|scope| {
        let parser = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || toml::from_str(text));
        parser.map(|parser| parser.join().unwrap_or_else(|panic| resume_unwind(panic)))
    });
    // Only the message: toml's own rendering quotes the line, which may hold a password.
    parsed?.map_err(|error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        Error::failed(error.message().trim()).on_line(1 + before.filter(|&byte| byte == b'\n').count())
    })
}
