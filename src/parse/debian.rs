//! Debian changelogs, as deb-changelog(5) describes them.

use chrono::NaiveDate;

use super::body::Body;
use super::credits::{Habits, is_full_name, keep_first, set_authors};
use super::date::{self, DayMonthOrder};
use super::outline::{Block, BlockKind, Titles, read_plain};
use super::text::{Line, Pattern, excerpt, is_number, lines, starts_with_one_of};
use super::vocabulary::TOPIC_STEMS;
use super::{Reading, guide};
use crate::error::Result;
use crate::model::{Entry, Ref, RefKind, Release};
use crate::version::{Scheme, Version};

/// Below one of these lines the file is in an older format, or not for people.
const END_MARKS: &[&str] = &["old changelog:", "local variables:", ";; local variables:", "vim:"];
/// `Closes: #1, bug#2,\n 3` or `LP: #4`.
static CLOSED_BUGS: Pattern = Pattern::new(r"(?i-u)\b(closes|lp):(\s*(?:bug)?[# ]*\d+(?:\s*,\s*(?:bug)?[# ]*\d+)*)");

/// The package and the version of `package (version) distributions; urgency=low`.
pub fn header(line: Line<'_>) -> Option<(&str, &str)> {
    let (package, rest) = line.text.split_once(" (")?;
    let (version, rest) = rest.split_once(')')?;
    let (distributions, _) = rest.split_once(';')?;
    let is_name =
        |text: &str| !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "+-._/".contains(c));
    let is_header = is_name(package)
        && !version.contains(' ')
        && distributions.starts_with(' ')
        && distributions.split_whitespace().all(is_name);
    is_header.then_some((package, version))
}

/// `NEWS.Debian` has the same form, and is a guide.
pub fn read(text: &str, file: &mut Reading) -> Result<()> {
    let lines: Vec<Line> = lines(text).take_while(|line| !starts_with_one_of(line.text, END_MARKS)).collect();
    let (body, is_guide) = (Body::new(text, Habits::default()), guide::is_guide(file.options.file_name));
    let package = lines.iter().find_map(|&line| Some(header(line)?.0));
    for stanza in lines.chunk_by(|_, &next| header(next).is_none()) {
        let (line, Some((_, written))) = (body.line_at(stanza[0].start), header(stanza[0])) else { continue };
        let Some(version) = Version::parse(written, Scheme::Debian) else {
            file.warn(line, format!("`{}` is no Debian version; its entries were left out", excerpt(written)));
            continue;
        };
        let mut release = Release::new(Version { text: written.to_owned(), ..version }, line);
        release.is_pending = stanza[0].text.split([' ', ';']).any(|word| word.starts_with("UNRELEASED"));
        let end = stanza.iter().position(|&line| is_trailer(line)).unwrap_or(stanza.len());
        let (maintainer, date) = stanza.get(end).map(|trailer| split_trailer(trailer.text)).unwrap_or_default();
        release.released_on = read_date(date).or_else(|| read_date(stanza[0].text.split_once(';')?.1));
        if release.released_on.is_none() && !date.is_empty() {
            file.warn(line + end as u32, format!("the date `{}` cannot be read", excerpt(date)));
        }
        let blocks = read_plain(text, stanza[0].end()..stanza[end.max(1) - 1].end(), Titles::None)?;
        if is_guide {
            guide::add_steps(&mut release, &blocks, false, &body);
        } else {
            read_notes(&mut release, &blocks, maintainer, &body);
        }
        release.entries.iter_mut().for_each(link_bugs);
        file.add(package, release);
    }
    Ok(())
}

/// A trailer is set in by one space. One that is not is known by its mail address and its year.
fn is_trailer(line: Line) -> bool {
    let Some(rest) = line.content().strip_prefix("--").filter(|rest| !rest.starts_with('-')) else { return false };
    line.indent() == 1 || (rest.contains('@') && date::find(rest).is_some_and(|found| found.date.is_a_day()))
}

/// The name and the date of ` -- Name <mail>  date`, also where the address lacks its brackets or is missing.
fn split_trailer(line: &str) -> (&str, &str) {
    let text = &line.trim_start()["--".len()..];
    let before_the_date = || text.split_at(date::find(text).map_or(text.len(), |found| found.range.start));
    let (person, date) = text.split_once('>').unwrap_or_else(before_the_date);
    let name = person.split(['<', '(']).next().unwrap_or_default().trim_end();
    let without_address = name.rsplit_once(' ').filter(|(_, last)| last.contains('@')).map_or(name, |(name, _)| name);
    (without_address.trim().trim_matches(['"', ',']), date.trim())
}

/// The day as the maintainer wrote it, not in UTC.
fn read_date(text: &str) -> Option<NaiveDate> {
    let day = text.split_once(',').map_or(text, |(_, day)| day).trim_start();
    let standard = NaiveDate::parse_and_remainder(day, "%d %b %Y")
        .ok()
        .filter(|_| day.split_whitespace().nth(2).is_some_and(|year| year.len() == 4));
    standard.map(|(date, _)| date).or_else(|| DayMonthOrder::default().settle(date::find(text)?.date).ok())
}

fn read_notes(release: &mut Release, blocks: &[Block], maintainer: &str, body: &Body) {
    for group in blocks.chunk_by(|_, next| bracketed(next).is_none()) {
        let people = bracketed(&group[0]).and_then(people_in);
        let first = release.entries.len();
        body.fill(release, &group[usize::from(people.is_some())..]);
        for entry in &mut release.entries[first..] {
            match &people {
                Some(people) => set_authors(entry, people.clone(), "named in brackets above the note"),
                None if maintainer.is_empty() => {}
                None => set_authors(entry, vec![maintainer.to_owned()], "signed the stanza"),
            }
        }
    }
}

fn bracketed(block: &Block) -> Option<&str> {
    block.text().strip_prefix('[')?.strip_suffix(']').map(str::trim).filter(|_| block.kind == BlockKind::Paragraph)
}

/// None for `[ Updated translations ]`.
fn people_in(label: &str) -> Option<Vec<String>> {
    let names =
        label.split([',', '&']).flat_map(|part| part.split(" and ")).filter_map(|it| it.split(['<', '(']).next());
    let names: Vec<String> = names.map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect();
    let is_topic = |name: &String| {
        let is_stem = |word: &str| starts_with_one_of(word, TOPIC_STEMS);
        name.contains('/') || name.split(' ').any(is_stem) || (!is_full_name(name) && name.split(' ').count() > 4)
    };
    (!names.is_empty() && !names.iter().any(is_topic)).then_some(names)
}

/// Here a number is a bug in Debian's tracker or, after `LP:`, in Launchpad; never a pull request.
fn link_bugs(entry: &mut Entry) {
    let closed = CLOSED_BUGS.captures_iter(&entry.raw).map(|found| found.extract().1).flat_map(|[mark, list]| {
        let repo = mark.eq_ignore_ascii_case("lp").then_some("launchpad");
        list.split(|c: char| !c.is_ascii_digit()).filter(|key| !key.is_empty()).map(move |key| bug(repo, key, true))
    });
    let mut refs: Vec<Ref> = closed.collect();
    refs.sort_by_key(|found| found.repo.is_some());
    let is_debians = |found: &Ref| found.repo.as_ref().is_none_or(|name| name.eq_ignore_ascii_case("debian"));
    refs.extend(entry.refs.drain(..).map(|found| match found.kind {
        RefKind::Pr | RefKind::Issue if is_debians(&found) && is_number(&found.key) => {
            Ref { url: None, ..bug(None, &found.key, false) }
        }
        kind => Ref { is_own: kind.is_advisory(), ..found },
    }));
    keep_first(&mut refs, |found| found.key.clone());
    (entry.refs, entry.ticket) = (refs, None);
}

fn bug(repo: Option<&str>, key: &str, is_own: bool) -> Ref {
    let site = if repo.is_some() { "https://launchpad.net/bugs" } else { "https://bugs.debian.org" };
    let url = Some(format!("{site}/{key}"));
    Ref { kind: RefKind::Issue, repo: repo.map(str::to_owned), key: key.to_owned(), url, is_own }
}
