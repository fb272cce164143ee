//! Markdown in blocks, so that `--max-bytes` can end it after a whole entry and count the rest.

/// The last line names no more sections than this, so that it leaves room for entries.
const MOST_NAMED_SECTIONS: usize = 8;

#[derive(Default)]
pub struct Blocks {
    text: String,
    /// The places where the text may end, which is never right after a heading.
    ends: Vec<End>,
    /// Each section's title, and the number of entries before it.
    sections: Vec<(String, usize)>,
    entries: usize,
}

#[derive(Default)]
struct End {
    bytes: usize,
    entries: usize,
}

impl Blocks {
    pub fn begin_section(&mut self, title: &str) {
        self.sections.push((title.to_owned(), self.entries));
    }

    /// Stays only if something after it does.
    pub fn heading(&mut self, text: String) {
        self.text += &text;
    }

    pub fn text(&mut self, text: String) {
        self.text += &text;
        self.ends.push(End { bytes: self.text.len(), entries: self.entries });
    }

    pub fn entry(&mut self, text: String) {
        self.entries += 1;
        self.text(text);
    }

    pub fn within(mut self, max_bytes: Option<usize>, notices: &mut Vec<String>) -> String {
        let Some(max_bytes) = max_bytes.filter(|&max_bytes| self.text.len() > max_bytes) else { return self.text };
        let last_line = |end: &End| format!("\n*Left out for length: {}.*\n", self.left_out(end.entries));
        let fits = |end: &&End| end.bytes < max_bytes && end.bytes + last_line(end).len() <= max_bytes;
        let Some(end) = self.ends.iter().rfind(fits) else {
            notices.push(format!("--max-bytes {max_bytes} has no room for any entry; left out: {}", self.left_out(0)));
            let short = format!("*{} left out.*\n", entries(self.entries));
            return if short.len() <= max_bytes { short } else { String::new() };
        };
        notices.push(format!("cut to --max-bytes {max_bytes}; left out: {}", self.left_out(end.entries)));
        let (bytes, last_line) = (end.bytes, last_line(end));
        self.text.truncate(bytes);
        self.text + &last_line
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
        let (mut blocks, mut notices) = (Blocks::default(), Vec::new());
        for title in ["A", "B"] {
            blocks.begin_section(title);
            blocks.heading(format!("## {title}\n"));
            (1..=5).for_each(|number| blocks.entry(format!("- entry {number} is\n  - two lines long.\n")));
        }
        (blocks.within(Some(max_bytes), &mut notices), notices)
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
