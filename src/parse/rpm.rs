//! The `%changelog` of an RPM spec.

use super::Reading;
use super::body::Body;
use super::credits::{Habits, set_authors};
use super::date::{self, DayMonthOrder, FoundDate};
use super::outline::{Titles, read_plain};
use super::text::{Line, excerpt, has_a_digit, lines, strip_prefix_any_case};
use crate::error::Result;
use crate::model::Release;
use crate::version::{Scheme, Version};

const SECTION: &str = "%changelog";

pub fn is_spec(text: &str) -> bool {
    let mut after_the_mark = lines(text).skip_while(|line| line.text.trim_end() != SECTION).skip(1);
    after_the_mark.find(|line| !line.is_blank()).and_then(header).is_some()
}

/// The date, the packager and the version of `* Wed Mar 05 2031 Name <mail> - 1.2.0-1`.
fn header(line: Line<'_>) -> Option<(FoundDate, &str, &str)> {
    let text = line.text.strip_prefix("* ")?.trim_start();
    let found = date::find(text).filter(|found| found.range.start == 0)?;
    let rest = text[found.range.end..].trim();
    let (packager, version) = match rest.split_once('<') {
        Some((name, rest)) => (name, rest.split_once('>').map_or("", |(_, version)| version)),
        None => rest.rsplit_once(' ').filter(|(_, last)| has_a_digit(last)).unwrap_or((rest, "")),
    };
    let version = version.split_whitespace().find(|word| *word != "-").unwrap_or_default();
    let version = version.trim_matches(['-', '[', ']', '(', ')']).split('%').next().unwrap_or_default();
    Some((found, packager.trim_matches([' ', '-']), version))
}

/// RPM orders epochs, releases and `~` as Debian does, so its versions take that scheme.
pub fn read(text: &str, file: &mut Reading) -> Result<()> {
    let lines: Vec<Line> = lines(text).collect();
    let (spec, log) = lines.split_at(lines.iter().position(|line| line.text.trim_end() == SECTION).unwrap_or(0));
    let name = spec.iter().find_map(|line| strip_prefix_any_case(line.text, "name:")).map(str::trim);
    let body = Body::new(text, Habits::default());
    for stanza in log.chunk_by(|_, &next| header(next).is_none()) {
        let (line, Some((date, packager, written))) = (body.line_at(stanza[0].start), header(stanza[0])) else {
            continue;
        };
        let Some(version) = Version::parse(written, Scheme::Debian) else {
            file.warn(line, format!("`{}` names no version; its entries were left out", excerpt(stanza[0].text)));
            continue;
        };
        let mut release = Release::new(version, line);
        release.released_on = file.day_of(&date, &DayMonthOrder::default(), line);
        body.fill(&mut release, &read_plain(text, stanza[0].end()..stanza[stanza.len() - 1].end(), Titles::None)?);
        for entry in release.entries.iter_mut().filter(|entry| entry.authors.is_empty() && !packager.is_empty()) {
            set_authors(entry, vec![packager.to_owned()], "named in the release's first line");
        }
        file.add(name.filter(|name| !name.is_empty() && !name.contains('%')), release);
    }
    Ok(())
}
