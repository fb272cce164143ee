//! Turns a source's bytes into text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use crate::error::{Error, Result};
use crate::model::Warning;

pub fn encoding_named(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Error::usage(format!("unknown encoding `{label}`; try windows-1252, shift_jis, gbk or utf-16le"))
    })
}

/// Reads UTF-8, unless a byte order mark or `label` says otherwise.
pub fn decode<'a>(bytes: &'a [u8], label: Option<&str>) -> Result<(Cow<'a, str>, Option<Warning>)> {
    let (text, used, had_errors) = label.map_or(Ok(UTF_8), encoding_named)?.decode(bytes);
    if memchr::memchr(0, text.as_bytes()).is_some() {
        return Err(Error::failed("binary data, not a changelog; if it is UTF-16 text, give --encoding utf-16le"));
    }
    let warning = had_errors.then(|| {
        let before = &text[..text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0)];
        let message =
            format!("bytes that are not {} were replaced; name the file's encoding with --encoding", used.name());
        Warning::at(1 + before.matches('\n').count() as u32, message)
    });
    Ok((text, warning))
}
