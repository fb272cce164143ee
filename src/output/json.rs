//! JSON and JSON Lines.

use std::collections::HashSet;
use std::io::{self, Write};

use super::RowWriter;
use super::text::{has_controls, is_control, plain};
use crate::value::Value;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Array,
    /// An array that is a member of a document's object.
    Member,
    Lines,
}

pub struct Json<W> {
    out: W,
    shape: Shape,
    /// `"name":` for each column, after a comma from the second on.
    keys: Vec<Vec<u8>>,
    has_rows: bool,
}

impl<W: Write> Json<W> {
    pub fn new(out: W, columns: &[String], shape: Shape) -> io::Result<Self> {
        let mut keys = Vec::new();
        for name in distinct_names(columns) {
            let mut key = if keys.is_empty() { Vec::new() } else { vec![b','] };
            write_string(&mut key, &name)?;
            key.push(b':');
            keys.push(key);
        }
        Ok(Self { out, shape, keys, has_rows: false })
    }
}

impl<W: Write> RowWriter<W> for Json<W> {
    fn row(&mut self, cells: &[Value<'_>]) -> io::Result<()> {
        let out = &mut self.out;
        let (opening, closing) = match self.shape {
            Shape::Lines => ("{", "}\n"),
            Shape::Array if self.has_rows => (",\n  {", "}"),
            Shape::Array => ("[\n  {", "}"),
            Shape::Member if self.has_rows => (",\n    {", "}"),
            Shape::Member => ("[\n    {", "}"),
        };
        self.has_rows = true;
        out.write_all(opening.as_bytes())?;
        for (key, &cell) in self.keys.iter().zip(cells) {
            out.write_all(key)?;
            match cell {
                Value::Null => out.write_all(b"null")?,
                Value::Integer(number) => serde_json::to_writer(&mut *out, &number)?,
                Value::Real(number) if number.is_finite() => serde_json::to_writer(&mut *out, &number)?,
                _ => write_string(out, &plain(cell))?,
            }
        }
        out.write_all(closing.as_bytes())
    }

    fn finish(mut self: Box<Self>) -> io::Result<W> {
        let closing = match self.shape {
            Shape::Lines => "",
            Shape::Array if self.has_rows => "\n]\n",
            Shape::Array => "[]\n",
            Shape::Member if self.has_rows => "\n  ]",
            Shape::Member => "[]",
        };
        self.out.write_all(closing.as_bytes())?;
        Ok(self.out)
    }
}

/// Also escapes the controls that JSON allows, which loses nothing and keeps them from a terminal.
pub fn write_string(out: &mut impl Write, text: &str) -> io::Result<()> {
    if !has_controls(text) {
        return Ok(serde_json::to_writer(out, text)?);
    }
    for piece in serde_json::to_string(text)?.split_inclusive(is_control) {
        match piece.char_indices().next_back() {
            Some((end, last)) if is_control(last) => write!(out, "{}\\u{:04x}", &piece[..end], u32::from(last))?,
            _ => out.write_all(piece.as_bytes())?,
        }
    }
    Ok(())
}

/// A repeated name takes the first of `_2`, `_3`, ... that no other column has.
fn distinct_names(columns: &[String]) -> Vec<String> {
    let mut taken: HashSet<String> = columns.iter().cloned().collect();
    let mut seen = HashSet::new();
    let distinct = |name: &String| {
        if seen.insert(name.clone()) {
            return name.clone();
        }
        (2..).map(|number| format!("{name}_{number}")).find(|name| taken.insert(name.clone())).unwrap_or_default()
    };
    columns.iter().map(distinct).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::tests::{names, written};
    use Value::*;

    fn json(shape: Shape, columns: &str, rows: &[&[Value<'_>]]) -> String {
        written(Json::new(Vec::new(), &names(columns), shape).unwrap(), rows)
    }

    #[test]
    fn an_array_has_an_object_a_line() {
        let rows: [&[Value<'_>]; 3] =
            [&[Integer(1), Null], &[Real(2.0), Blob(&[255])], &[Real(f64::INFINITY), Text("é")]];
        let expected = "[\n  {\"z\":1,\"a\":null},\n  {\"z\":2.0,\"a\":\"x'ff'\"},\n  {\"z\":\"Inf\",\"a\":\"é\"}\n]\n";
        assert_eq!(json(Shape::Array, "z a", &rows), expected);
        assert_eq!(json(Shape::Array, "a", &[]), "[]\n");
        assert_eq!(json(Shape::Lines, "a", &[]), "");
    }

    #[test]
    fn controls_are_escaped_without_loss() {
        let line = json(Shape::Lines, "a", &[&[Text("\x1b\x7f\u{9b}x\u{202e}\n")]]);
        assert_eq!(line, "{\"a\":\"\\u001b\\u007f\\u009bx\\u202e\\n\"}\n");
    }

    #[test]
    fn a_suffix_never_takes_the_name_of_another_column() {
        assert_eq!(distinct_names(&names("a a a_2 a a_2")), ["a", "a_3", "a_2", "a_4", "a_2_2"]);
    }
}
