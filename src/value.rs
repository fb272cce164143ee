//! One cell of a result, as `query` gives it and `output` takes it.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value<'a> {
    Null,
    Integer(i64),
    Real(f64),
    Text(&'a str),
    Blob(&'a [u8]),
}

/// Private-use characters that `search` puts around each match for the terminal table to colour.
pub const MATCH_START: char = '\u{E000}';
pub const MATCH_END: char = '\u{E001}';
