//! The `%changelog` of an RPM spec.

use super::body::Body;
use super::credits::{Habits, set_authors};
use super::date::{self, WrittenDate};
use super::outline::read_plain_body;
use super::text::{Line, excerpt, lines, strip_prefix_any_case};
use crate::error::Result;
use crate::model::{Document, Release, Warning};
use crate::version::{Scheme, Version};

const SECTION: &str = "%changelog";

pub fn is_spec(text: &str) -> bool {
    let mut after_the_mark = lines(text).skip_while(|line| line.text.trim_end() != SECTION).skip(1);
    after_the_mark.find(|line| !line.is_blank()).and_then(header).is_some()
}

/// `* Wed Mar 05 2031 Name <mail> - 1.2.0-1`
struct Header<'a> {
    date: WrittenDate,
    packager: &'a str,
    version: &'a str,
}

fn header(line: Line<'_>) -> Option<Header<'_>> {
    let text = line.text.strip_prefix("* ")?.trim_start();
    let found = date::find(text).filter(|found| found.range.start == 0)?;
    let rest = text[found.range.end..].trim();
    let (packager, version) = match rest.split_once('<') {
        Some((name, rest)) => (name, rest.split_once('>').map_or("", |(_, version)| version)),
        None => {
            rest.rsplit_once(' ').filter(|(_, last)| last.contains(|c: char| c.is_ascii_digit())).unwrap_or((rest, ""))
        }
    };
    let version = version.split_whitespace().find(|word| *word != "-").unwrap_or_default();
    let version = version.trim_matches(['-', '[', ']', '(', ')']).split('%').next().unwrap_or_default();
    Some(Header { date: found.date, packager: packager.trim_matches([' ', '-']), version })
}

/// RPM orders epochs, releases and `~` as Debian does, so its versions take that scheme.
pub fn read(text: &str, warnings: &mut Vec<Warning>) -> Result<Vec<Document>> {
    let lines: Vec<Line> = lines(text).collect();
    let start = lines.iter().position(|line| line.text.trim_end() == SECTION).unwrap_or(0);
    let headers: Vec<(usize, Header)> = (start..lines.len()).filter_map(|at| Some((at, header(lines[at])?))).collect();
    let ends = headers.iter().skip(1).map(|&(at, _)| lines[at].start).chain([text.len()]);
    let body = Body::new(text, Habits::default());
    let mut releases = Vec::new();
    for ((at, header), end) in headers.iter().zip(ends) {
        let line = *at as u32 + 1;
        let Some(version) = Version::parse(header.version, Scheme::Debian) else {
            let message = format!("`{}` names no version; its entries were left out", excerpt(lines[*at].text));
            warnings.push(Warning::at(line, message));
            continue;
        };
        let mut release = Release::new(version, line);
        match header.date {
            WrittenDate::Exact(date) => release.released_on = Some(date),
            _ => warnings.push(Warning::at(line, "the date in this line cannot be read")),
        }
        body.fill(&mut release, &read_plain_body(text, lines[*at].end()..end)?);
        for entry in release.entries.iter_mut().filter(|entry| entry.authors.is_empty() && !header.packager.is_empty())
        {
            set_authors(entry, vec![header.packager.to_owned()], "named in the release's first line");
        }
        releases.push(release);
    }
    let name = lines[..start].iter().find_map(|line| strip_prefix_any_case(line.text, "name:")).map(str::trim);
    let package = name.filter(|name| !name.is_empty() && !name.contains('%')).map(str::to_owned);
    Ok(vec![Document { package, scheme: Scheme::Debian, releases }])
}
