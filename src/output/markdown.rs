//! GitHub-flavoured Markdown. An ordinary result is a table; a document has headings, and its lists are bullets.

use std::io::{self, Write};

use itertools::Itertools;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::cell::{Cell, Span, with_addresses};
use super::gathered::{Gathered, Item, List, gather};
use super::presentation::Form;
use super::text::{is_link, shown};
use super::{Document, NOTHING_HERE, Options};
use crate::error::Result;

/// What could end a link's address, or the cell that it stands in.
const ENDS_A_LINK: &AsciiSet = &CONTROLS.add(b'(').add(b')').add(b'<').add(b'>').add(b'\\').add(b'|').add(b'`');

/// The last line names no more sections than this, so that it leaves room for entries.
const MOST_NAMED_SECTIONS: usize = 8;

/// What `--max-bytes` leaves out is also said in `notices`.
pub fn write(out: &mut impl Write, mut document: Document, options: &Options, notices: &mut Vec<String>) -> Result<()> {
    let mut blocks = Blocks::within(options.max_bytes);
    if document.has_sections {
        blocks.text(&format!("# {}\n", prose(document.heading())));
        document.notes.iter().for_each(|note| blocks.text(&quote(note)));
        gather(&mut document)?.iter().for_each(|gathered| section(&mut blocks, gathered));
    }
    for set in document.sets {
        if !options.no_header {
            let is_number = |at: usize| set.first_row.as_ref().is_some_and(|row| row[at].number().is_some());
            blocks.heading(&header(Vec::from_iter(set.columns.iter().zip((0..).map(is_number)))));
        }
        for row in set.rows {
            blocks.entry(&line(row?.iter().map(|value| table_cell(&value.text()))));
            blocks.stream_to(out)?;
        }
    }
    Ok(out.write_all(blocks.finish(notices).as_bytes())?)
}

/// Of each column's name, and whether it has numbers.
fn header(columns: Vec<(&String, bool)>) -> String {
    let rule = columns.iter().map(|&(_, has_numbers)| if has_numbers { "--:" } else { "---" }.to_owned());
    line(columns.iter().map(|(name, _)| table_cell(name))) + &line(rule)
}

fn line(mut cells: impl Iterator<Item = String>) -> String {
    format!("| {} |\n", cells.join(" | "))
}

fn quote(note: &str) -> String {
    format!("\n> {}\n", prose(note))
}

fn section(blocks: &mut Blocks, gathered: &Gathered) {
    let Gathered { section, rows, notes, .. } = gathered;
    let title = prose(section.heading());
    blocks.begin_section(&title);
    blocks.heading(&format!("\n## {title}\n"));
    if !section.description.is_empty() && !rows.is_empty() {
        blocks.heading(&format!("\n{}\n", prose(&section.description)));
    }
    notes.iter().for_each(|note| blocks.text(&quote(note)));
    match List::of(gathered) {
        _ if rows.is_empty() && notes.is_empty() => blocks.text(&format!("\n{NOTHING_HERE}\n")),
        _ if rows.is_empty() => {}
        Some(list) => bullets(blocks, &list),
        None if section.presentation.form == Some(Form::Figures) => figures(blocks, gathered),
        None => table(blocks, gathered),
    }
}

fn table(blocks: &mut Blocks, gathered: &Gathered) {
    let columns = gathered.shown_columns();
    let names = columns.iter().map(|&at| (&gathered.columns[at], gathered.rows[0][at].number.is_some()));
    blocks.heading(&format!("\n{}", header(names.collect())));
    let written = |cell: &Cell| match cell.number {
        Some(_) => cell.text.clone(),
        None if cell.has_links() => references(&cell.items()),
        None => cell.text.lines().map(prose).join("<br>"),
    };
    gathered.rows.iter().for_each(|row| blocks.entry(&line(columns.iter().map(|&at| written(&row[at])))));
}

fn figures(blocks: &mut Blocks, gathered: &Gathered) {
    for row in &gathered.rows {
        let lines = gathered.figures(row).map(|(name, cell)| format!("- {}: {}\n", prose(&name), prose(&cell.text)));
        blocks.entry(&format!("\n{}", lines.collect::<String>()));
    }
}

fn bullets(blocks: &mut Blocks, list: &List) {
    for (heading, rows) in list.groups() {
        blocks.heading(&if heading.is_empty() { "\n".to_owned() } else { format!("\n### {}\n\n", prose(&heading)) });
        rows.iter().for_each(|row| blocks.entry(&bullet(&list.item(row))));
    }
}

/// The first line of the text has the links, and each further line is a bullet under it.
fn bullet(item: &Item) -> String {
    let mut lines = item.text.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut words = Vec::from_iter(item.marks.iter().chain(&item.flags).map(|it| format!("**\\[{}\\]**", prose(it))));
    words.extend((!item.prefix.is_empty()).then(|| format!("{}:", prose(item.prefix))));
    words.extend(lines.next().map(prose));
    words.extend((!item.refs.is_empty()).then(|| format!("({})", references(&item.refs))));
    words.extend((!item.details.is_empty()).then(|| format!("— {}", prose(&item.details.join(" · ")))));
    let further = lines.map(|line| format!("  - {}\n", prose(line.strip_prefix("- ").unwrap_or(line))));
    format!("- {}\n{}", words.join(" "), further.collect::<String>())
}

/// For a cell of an exported table, which keeps its text as it is.
fn table_cell(text: &str) -> String {
    let text = shown(text);
    // A backslash in a bare address would become part of the link, while nothing in an autolink needs one.
    if is_link(&text) && !text.contains(['<', '>', '|', '\\']) { format!("<{text}>") } else { escaped(&text) }
}

/// For the text of a document. Handles and `#12` are set as code, so that posting them notifies nobody and links
/// nothing in the repository where they are posted.
fn prose(text: &str) -> String {
    let text = shown(text).split_whitespace().join(" ");
    let written = |span: &Span| span.href.map_or_else(|| quiet(span.text), |address| format!("<{address}>"));
    let mut line: String = with_addresses(&text).iter().map(written).collect();
    // What would open a heading, a list or a rule at the start of a line.
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let rest = &line[digits..];
    let is_numbered = digits > 0 && rest.starts_with(['.', ')']) && matches!(rest.as_bytes().get(1), None | Some(b' '));
    if is_numbered || line.starts_with(['#', '-', '+', '=']) {
        line.insert(digits, '\\');
    }
    line
}

fn references(spans: &[Span]) -> String {
    let written = |span: &Span| span.href.map_or_else(|| prose(span.text), |address| link(span.text, address));
    spans.iter().map(written).join(", ")
}

fn link(label: &str, address: &str) -> String {
    format!("[{}]({})", escaped(label), utf8_percent_encode(address, ENDS_A_LINK))
}

fn quiet(text: &str) -> String {
    let ends_a_name = |character: char| !character.is_ascii_alphanumeric() && !"@#_-/".contains(character);
    let written = |piece: &str| match piece.trim_end_matches(ends_a_name) {
        name if is_mention(name) => format!("`{name}`{}", escaped(&piece[name.len()..])),
        _ => escaped(piece),
    };
    text.split_inclusive(ends_a_name).map(written).collect()
}

fn is_mention(name: &str) -> bool {
    let bytes = name.as_bytes();
    bytes.windows(2).enumerate().any(|(at, pair)| match pair[0] {
        b'#' => pair[1].is_ascii_digit(),
        // After a letter it is a mail address or `package@version`.
        b'@' => pair[1].is_ascii_alphanumeric() && (at == 0 || !bytes[at - 1].is_ascii_alphanumeric()),
        _ => false,
    })
}

/// Makes text read as itself.
fn escaped(text: &str) -> String {
    let is_word_at = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
    let mut line = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        match character {
            '_' if at > 0 && is_word_at(at - 1) && is_word_at(at + 1) => line.push(character),
            '\\' | '|' | '`' | '*' | '_' | '~' | '[' | ']' | '<' | '>' | '&' | '$' => line.extend(['\\', character]),
            '\n' => line.push_str("<br>"),
            _ => line.push(character),
        }
    }
    line
}

/// The text in blocks, so that `--max-bytes` can end it after a whole entry and count the rest.
#[derive(Default)]
struct Blocks {
    max_bytes: Option<usize>,
    text: String,
    /// The bytes and entries up to each place where the text may end, which is never right after a heading.
    ends: Vec<(usize, usize)>,
    /// Each section's title, and the number of entries before it.
    sections: Vec<(String, usize)>,
    entries: usize,
}

impl Blocks {
    fn within(max_bytes: Option<usize>) -> Self {
        Self { max_bytes, ..Self::default() }
    }

    fn begin_section(&mut self, title: &str) {
        self.sections.push((title.to_owned(), self.entries));
    }

    /// Stays only if something after it does.
    fn heading(&mut self, text: &str) {
        // Past the limit, entries are only counted.
        if self.max_bytes.is_none_or(|max_bytes| self.text.len() <= max_bytes) {
            self.text += text;
        }
    }

    fn text(&mut self, text: &str) {
        self.heading(text);
        if self.max_bytes.is_some_and(|max_bytes| self.text.len() < max_bytes) {
            self.ends.push((self.text.len(), self.entries));
        }
    }

    fn entry(&mut self, text: &str) {
        self.entries += 1;
        self.text(text);
    }

    /// Writes what there is so far, unless it may yet be cut.
    fn stream_to(&mut self, out: &mut impl Write) -> io::Result<()> {
        if self.max_bytes.is_some() { Ok(()) } else { out.write_all(self.text.drain(..).as_str().as_bytes()) }
    }

    /// The rest of the text. What is left out is also said in `notices`.
    fn finish(self, notices: &mut Vec<String>) -> String {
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
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag};

    use super::*;

    #[test]
    fn handles_and_numbers_notify_nobody() {
        assert_eq!(
            prose("Thanks @dev-a, see a/b#12 (#3); core@1.2 C#"),
            "Thanks `@dev-a`, see `a/b#12` (`#3`); core@1.2 C#"
        );
    }

    #[test]
    fn an_address_cannot_close_its_link() {
        assert_eq!(link("#1]", "https://example.org/a)b"), "[#1\\]](https://example.org/a%29b)");
    }

    proptest! {
        #![proptest_config(crate::fuzzing::seeded(256))]

        #[test]
        fn a_bullet_reads_back_as_its_text(pieces in prop::collection::vec(prop::sample::select(vec![
            "a", "1", ".", ")", " ", "#", "#2", "@b", "-", "+", "=", "`", "\\", "*", "_", "<i>", "&amp;", "![x](y)", "[ ]",
            "~~", "|", ">", "https://example.org/_a_", "é",
        ]), 1..9)) {
            let text = pieces.concat();
            let bullet = format!("- {}", prose(&text));
            let mut read = String::new();
            for event in Parser::new_ext(&bullet, Options::ENABLE_GFM | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS).skip(2) {
                match event {
                    Event::Text(piece) | Event::Code(piece) => read.push_str(&piece),
                    Event::Start(Tag::Link { dest_url, .. }) => prop_assert!(dest_url.starts_with("https://example.org")),
                    Event::End(_) => {}
                    other => prop_assert!(false, "{other:?} in {bullet}"),
                }
            }
            prop_assert_eq!(read, text.split_whitespace().collect::<Vec<_>>().join(" "));
        }
    }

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
