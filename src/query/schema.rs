//! What each public table and column means. A test holds `schema.txt` to the real schema.

/// A table's own line has an empty `name`.
pub struct Column {
    pub table: &'static str,
    pub name: &'static str,
    pub meaning: &'static str,
}

pub fn columns() -> Vec<Column> {
    let mut table = "";
    let column = |line: &'static str| {
        let (name, meaning) = line.trim().split_once(": ")?;
        if !line.starts_with(' ') {
            table = name;
        }
        Some(Column { table, name: if line.starts_with(' ') { name } else { "" }, meaning })
    };
    include_str!("schema.txt").lines().filter_map(column).collect()
}
