//! Just enough of SQL's grammar to tell code from strings and comments.

/// The offsets of the bytes that are code, and of a quote or a `/*` that is never closed.
fn code(sql: &str) -> impl Iterator<Item = usize> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let (opener, closer) = match sql.as_bytes().get(at..)? {
                [] => return None,
                [b'-', b'-', ..] => (2, "\n"),
                [b'/', b'*', ..] => (2, "*/"),
                [b'\'', ..] => (1, "'"),
                [b'"', ..] => (1, "\""),
                [b'`', ..] => (1, "`"),
                [b'[', ..] => (1, "]"),
                _ => {
                    at += 1;
                    return Some(at - 1);
                }
            };
            let Some(length) = sql[at + opener..].find(closer) else {
                return Some(std::mem::replace(&mut at, sql.len())).filter(|_| closer != "\n");
            };
            at += opener + length + closer.len();
        }
    })
}

/// The offset after the first semicolon.
pub fn statement_end(sql: &str) -> Option<usize> {
    code(sql).find(|&at| sql.as_bytes()[at] == b';').map(|at| at + 1)
}

/// Whether there is nothing but comments and semicolons.
pub fn is_blank(sql: &str) -> bool {
    code(sql).all(|at| sql.as_bytes()[at].is_ascii_whitespace() || sql.as_bytes()[at] == b';')
}

/// The names of `:name`, `@name` and `$name`, in order and with repeats.
pub fn parameter_names(sql: &str) -> impl Iterator<Item = &str> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let starts = code(sql).filter(move |&at| b":@$".contains(&sql.as_bytes()[at]) && !sql[..at].ends_with(is_name));
    starts.filter_map(move |at| sql[at + 1..].split(|c| !is_name(c)).next()).filter(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_and_comments_are_not_code() {
        let sql = "SELECT ':a;', \"é;\", :b -- :c;\n, /* ; */ @d_1; SELECT 2";
        assert_eq!(parameter_names(sql).collect::<Vec<_>>(), ["b", "d_1"]);
        assert_eq!(&sql[statement_end(sql).unwrap()..], " SELECT 2");
        assert_eq!(statement_end("SELECT 'open;"), None);
        assert!(is_blank("-- nothing\n ;") && !is_blank("1") && !is_blank("/* open"));
    }
}
