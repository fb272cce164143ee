//! The fields that site generators keep above a page's text, between `---` or `+++` lines.

use super::text::{Line, lines};

#[derive(Default)]
pub struct FrontMatter {
    /// Names in lower case, with their values unquoted.
    fields: Vec<(String, String)>,
}

impl FrontMatter {
    /// The fields, and the offset at which they end.
    pub fn read(text: &str) -> Option<(Self, usize)> {
        let mut lines = lines(text);
        let fence = lines.next().map(Line::content).filter(|line| ["---", "+++"].contains(line))?;
        let mut fields = Vec::new();
        for line in lines {
            if line.content() == fence || line.content() == "..." {
                return (!fields.is_empty()).then(|| (Self { fields }, line.end()));
            }
            match field(line.text) {
                Some(field) => fields.push(field),
                // A file may also open with a plain rule.
                None if fields.is_empty() => return None,
                None => {}
            }
        }
        None
    }

    /// The value of the first of these fields that it has.
    pub fn value(&self, names: &[&str]) -> Option<&str> {
        let field = |name: &&str| self.fields.iter().find(|(own, value)| own == name && !value.is_empty());
        names.iter().find_map(field).map(|(_, value)| value.as_str())
    }
}

/// `name: value` or `name = value`.
fn field(line: &str) -> Option<(String, String)> {
    let (name, value) = line.split_once([':', '='])?;
    let is_name = name.trim_end().chars().all(|c| c.is_alphabetic() || "_-".contains(c));
    is_name.then(|| (name.trim_end().to_lowercase(), value.trim().trim_matches(['"', '\'']).to_owned()))
}
