//! Just enough of SQL's grammar to tell code from strings and comments.

use std::ops::Range;

/// A name, a number, a quoted text, an operator or a sign.
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    /// How many parentheses are open after it.
    pub depth: i32,
}

/// Without the comments. A quote or a `/*` that is never closed runs to the end, as one token.
pub fn tokens(sql: &str) -> impl Iterator<Item = Token<'_>> {
    let (mut rest, mut depth) = (sql, 0);
    let all = std::iter::from_fn(move || {
        let (start, length) = (sql.len() - rest.trim_start().len(), token_length(rest.trim_start())?);
        let text = &sql[start..start + length];
        rest = &sql[start + length..];
        depth += i32::from(text == "(") - i32::from(text == ")");
        Some(Token { text, start, depth })
    });
    all.filter(|Token { text, .. }| !(text.starts_with("--") || text.starts_with("/*") && text[2..].ends_with("*/")))
}

fn token_length(sql: &str) -> Option<usize> {
    let first = sql.chars().next()?;
    let through = |from: usize, closer: &str| sql[from..].find(closer).map_or(sql.len(), |at| from + at + closer.len());
    let run = |goes_on: fn(char) -> bool| sql.len() - sql[first.len_utf8()..].trim_start_matches(goes_on).len();
    Some(match first {
        '-' if sql.starts_with("--") => through(2, "\n"),
        '/' if sql.starts_with("/*") => through(2, "*/"),
        '\'' | '"' | '`' => {
            // A doubled quote stands for itself.
            let mut end = through(1, &sql[..1]);
            while sql[end..].starts_with(first) {
                end = through(end + 1, &sql[..1]);
            }
            end
        }
        '[' => through(1, "]"),
        '0'..='9' => run(|c| c.is_ascii_alphanumeric() || c == '.'),
        '<' | '>' | '=' | '!' => run(|c| "<>=".contains(c)),
        _ if first.is_alphabetic() || "_:@$".contains(first) => run(|c| c.is_alphanumeric() || "_$".contains(c)),
        _ => first.len_utf8(),
    })
}

impl<'a> Token<'a> {
    /// Whether it is one of these words, which have spaces between them.
    pub fn is(&self, words: &str) -> bool {
        words.split(' ').any(|word| word.eq_ignore_ascii_case(self.text))
    }

    /// In lower case and without its quotes.
    pub fn name(&self) -> String {
        self.text.trim_matches(['"', '`', '[', ']', '\'']).to_lowercase()
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// The name of `:name`, `@name` or `$name`.
    pub fn parameter(&self) -> Option<&'a str> {
        self.text.strip_prefix([':', '@', '$']).filter(|name| !name.is_empty())
    }
}

/// The place of the `)` that closes the `(` at `open`.
pub fn group_end(tokens: &[Token], open: usize) -> Option<usize> {
    (open..tokens.len()).find(|&at| tokens[at].depth < tokens[open].depth)
}

/// The offset after the first semicolon.
pub fn statement_end(sql: &str) -> Option<usize> {
    tokens(sql).find(|token| token.text == ";").map(|token| token.start + 1)
}

/// The offset after the last token.
pub fn code_end(sql: &str) -> usize {
    tokens(sql).last().map_or(0, |last| last.end())
}

/// With a semicolon after its last token, unless it has one.
pub fn ended(sql: &str) -> String {
    let (code, rest) = sql.split_at(code_end(sql));
    format!("{code}{}{}\n", if statement_end(code).is_some() { "" } else { ";" }, rest.trim_end())
}

/// With a space wherever the end of one piece and the start of the next might otherwise be read as one token.
pub fn joined<'a>(pieces: impl IntoIterator<Item = &'a str>) -> String {
    pieces.into_iter().filter(|piece| !piece.is_empty()).fold(String::new(), |sql, piece| {
        let is_apart =
            sql.is_empty() || sql.ends_with([' ', '\n', '(']) || piece.starts_with([' ', '\n', ')', ',', ';']);
        sql + if is_apart { "" } else { " " } + piece
    })
}

/// Whether there is nothing but comments and semicolons.
pub fn is_blank(sql: &str) -> bool {
    tokens(sql).all(|token| token.text == ";")
}

/// In order, and with repeats.
pub fn parameter_names(sql: &str) -> impl Iterator<Item = &str> {
    tokens(sql).filter_map(|token| token.parameter())
}

/// How many parentheses are open at the end.
pub fn depth(sql: &str) -> i32 {
    tokens(sql).last().map_or(0, |token| token.depth)
}

/// Whether it ends in a LIMIT, or takes `--limit` for one further in.
pub fn has_limit(sql: &str) -> bool {
    tokens(sql).any(|token| token.depth == 0 && token.is("limit") || token.text == ":limit")
}

/// Where the statement's own SELECT or VALUES starts, after the tables of its WITH clause.
pub fn main_select(sql: &str) -> Option<usize> {
    tokens(sql).find(|token| token.depth == 0 && token.is("select values")).map(|token| token.start)
}

/// Where a table of the statement's WITH clause gets its name.
pub fn table_name(sql: &str, name: &str) -> Option<usize> {
    tokens(sql).find(|token| token.depth == 0 && token.text.eq_ignore_ascii_case(name)).map(|token| token.start)
}

/// Where `WITH` or `WITH RECURSIVE` stands, if the statement starts so.
pub fn leading_with(sql: &str) -> Option<Range<usize>> {
    let mut tokens = tokens(sql);
    let with = tokens.next().filter(|token| token.is("with"))?;
    let start = with.start;
    let last = tokens.next().filter(|token| token.is("recursive")).unwrap_or(with);
    Some(start..last.end())
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::fuzzing::seeded(256))]

        #[test]
        fn tokens_hold_all_but_the_spaces(sql in "[a1é'\"`\\[\\]:;<=.* \n]{0,12}") {
            let joined: String = tokens(&sql).map(|token| token.text).collect();
            assert_eq!(joined.replace([' ', '\n'], ""), sql.replace([' ', '\n'], ""));
        }
    }

    #[test]
    fn strings_and_comments_are_not_code() {
        let sql = "SELECT ':a'';', \"é;\", :b -- :c;\n, /* ; */ @d_1; SELECT 2";
        assert_eq!(parameter_names(sql).collect::<Vec<_>>(), ["b", "d_1"]);
        assert_eq!(&sql[statement_end(sql).unwrap()..], " SELECT 2");
        assert_eq!(statement_end("SELECT 'open;"), None);
        assert!(is_blank("-- nothing\n ;") && !is_blank("1") && !is_blank("/* open"));
    }

    #[test]
    fn the_main_select_is_the_first_outside_parentheses() {
        let sql = "-- select\nWITH selected(é) AS (SELECT ')'), b AS (VALUES (1)) select 2";
        assert_eq!(&sql[main_select(sql).unwrap()..], "select 2");
        assert_eq!(&sql[leading_with(sql).unwrap()], "WITH");
        assert_eq!((leading_with("SELECT 1"), depth("(a, ')', (b)")), (None, 1));
    }
}
