//! Markdown in blocks, so that `--max-bytes` can end it after a whole entry and count the rest.

use std::io::{self, Write};

/// The last line names no more sections than this, so that it leaves room for entries.
const MOST_NAMED_SECTIONS: usize = 8;

#[derive(Default)]
pub struct Blocks {
    max_bytes: Option<usize>,
    text: String,
    /// The bytes and entries up to each place where the text may end, which is never right after a heading.
    ends: Vec<(usize, usize)>,
    /// Each section's title, and the number of entries before it.
    sections: Vec<(String, usize)>,
    entries: usize,
}

impl Blocks {
    pub fn within(max_bytes: Option<usize>) -> Self {
        Self { max_bytes, ..Self::default() }
    }

    pub fn begin_section(&mut self, title: &str) {
        self.sections.push((title.to_owned(), self.entries));
    }

    /// Stays only if something after it does.
    pub fn heading(&mut self, text: &str) {
        // Past the limit, entries are only counted.
        if self.max_bytes.is_none_or(|max_bytes| self.text.len() <= max_bytes) {
            self.text += text;
        }
    }

    pub fn text(&mut self, text: &str) {
        self.heading(text);
        if self.max_bytes.is_some_and(|max_bytes| self.text.len() < max_bytes) {
            self.ends.push((self.text.len(), self.entries));
        }
    }

    pub fn entry(&mut self, text: &str) {
        self.entries += 1;
        self.text(text);
    }

    /// Writes what there is so far, unless it may yet be cut.
    pub fn stream_to(&mut self, out: &mut impl Write) -> io::Result<()> {
        if self.max_bytes.is_some() { Ok(()) } else { out.write_all(self.text.drain(..).as_str().as_bytes()) }
    }

    /// The rest of the text. What is left out is also said in `notices`.
    pub fn finish(self, notices: &mut Vec<String>) -> String {
        let Some(max_bytes) = self.max_bytes.filter(|&max_bytes| self.text.len() > max_bytes) else { return self.text };
        let last_line = |kept| format!("\n*Left out for length: {}.*\n", self.left_out(kept));
        let Some(&(bytes, kept)) = self.ends.iter().rfind(|(bytes, kept)| bytes + last_line(*kept).len() <= max_bytes)
        else {
            notices.push(format!("--max-bytes {max_bytes} has no room for any entry; left out: {}", self.left_out(0)));
            let short = format!("*{} left out.*\n", entries(self.entries));
            return if short.len() <= max_bytes { short } else { String::new() };
        };
        notices.push(format!("cut to --max-bytes {max_bytes}; left out: {}", self.left_out(kept)));
        self.text[..bytes].to_owned() + &last_line(kept)
    }

    /// As in "12 entries (Fixes: 9, Other: 3)".
    fn left_out(&self, kept: usize) -> String {
        let ends = self.sections.iter().skip(1).map(|(_, start)| *start).chain([self.entries]);
        let counts =
            self.sections.iter().zip(ends).map(|((title, start), end)| (title, end.saturating_sub(kept.max(*start))));
        let named: Vec<String> =
            counts.filter(|(_, count)| *count > 0).map(|(title, count)| format!("{title}: {count}")).collect();
        match (self.entries - kept, named.len()) {
            (0, _) => "the last sections, which have no entries".to_owned(),
            (count, 1..=MOST_NAMED_SECTIONS) => format!("{} ({})", entries(count), named.join(", ")),
            (count, _) => entries(count),
        }
    }
}

fn entries(count: usize) -> String {
    format!("{count} {}", if count == 1 { "entry" } else { "entries" })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two sections of five entries each.
    fn cut(max_bytes: usize) -> (String, Vec<String>) {
        let (mut blocks, mut notices) = (Blocks::within(Some(max_bytes)), Vec::new());
        for title in ["A", "B"] {
            blocks.begin_section(title);
            blocks.heading(&format!("## {title}\n"));
            (1..=5).for_each(|number| blocks.entry(&format!("- entry {number} is\n  - two lines long.\n")));
        }
        (blocks.finish(&mut notices), notices)
    }

    #[test]
    fn at_every_size_the_entries_are_whole_and_the_rest_is_counted() {
        let whole = 2 * (5 + 5 * 33);
        for max_bytes in 30..whole {
            let (text, notices) = cut(max_bytes);
            let kept = text.matches("- entry").count();
            assert!(text.len() <= max_bytes && !text.contains("## B\n\n"), "{max_bytes}: {text}");
            assert_eq!(text.matches("long.\n").count(), kept);
            assert!([&text, &notices[0]].iter().all(|said| said.contains(&entries(10 - kept))), "{text}");
        }
        assert_eq!((cut(whole).0.len(), cut(whole).1.len()), (whole, 0));
    }

    #[test]
    fn the_last_line_counts_by_section() {
        assert!(cut(130).0.ends_with("long.\n\n*Left out for length: 8 entries (A: 3, B: 5).*\n"), "{}", cut(130).0);
    }
}
