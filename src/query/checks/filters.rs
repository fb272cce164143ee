//! Says what a report counts, and when it asks for something that many of those rows do not tell.

use rusqlite::Row;

use super::scope::{Notice, Scope};
use super::versions::Span;
use crate::error::Result;
use crate::model::Kind;
use crate::query::arguments::Arguments;
use crate::query::report::Need;
use crate::query::types::Type;

const SHOWN_SERIES: usize = 8;

/// Something that a row `e` may not tell.
struct Fact {
    is_told: &'static str,
    /// What is said of the rows that do not.
    lack: &'static str,
    /// So many must lack it before a series is a gap. One vague note is none.
    least: i64,
}

const SIG: Fact = Fact {
    is_told: "EXISTS (SELECT 1 FROM entries o JOIN entry_sigs ON entry_id = o.id WHERE o.change_id = e.change_id)",
    lack: "have no SIG",
    least: 2,
};
const CREDIT: Fact = Fact {
    is_told: "EXISTS (SELECT 1 FROM entries o JOIN entry_authors ON entry_id = o.id WHERE o.change_id = e.change_id)",
    lack: "credit nobody",
    least: 10,
};
const AUTHOR: Fact = Fact { is_told: "e.author NOT NULL", ..CREDIT };
const KIND: Fact = Fact { is_told: "e.kind <> 'other'", lack: "have no known kind", least: 10 };
const COMPONENT: Fact = Fact { is_told: "e.component NOT NULL", lack: "have no component", least: 10 };

/// The rows that a question is about: contributions if it has a unit, else entries.
struct Asked<'a> {
    scope: &'a Scope<'a>,
    arguments: &'a Arguments<'a>,
    span: &'a Span,
    unit: Option<&'a str>,
    has_git: bool,
}

/// How many rows a series has, and how many of them lack something.
struct Share {
    series: String,
    all: i64,
    lacking: i64,
}

pub fn check(scope: &Scope, arguments: &Arguments, span: &Span) -> Result<Vec<Notice>> {
    let unit = arguments.texts(Type::Unit).next().map(|(_, unit)| unit);
    let asked = Asked { scope, arguments, span, unit, has_git: super::lack(scope, Need::Git)?.is_none() };
    let mut notices = Vec::from_iter(asked.unit_notice()?.into_iter().chain(asked.undated()?));

    let of_type = |value_type| arguments.texts(value_type).next().map(|(name, _)| name);
    let kinds: Vec<Kind> = arguments.texts(Type::Kind).filter_map(|(_, name)| Kind::from_name(name)).collect();
    let goes_by_kind = !kinds.contains(&Kind::Other) && kinds.iter().any(|kind| !Kind::FLAGGED.contains(kind));
    let component = arguments.report.component.as_deref().filter(|name| arguments.text(Type::Text, name).is_some());
    let counts_merged = unit.is_some() && asked.has_git;
    let needs = |need| asked.unit.is_some() && arguments.report.top.needs.contains(&need);
    for (filter, is_needed, fact) in [
        (of_type(Type::Sig), needs(Need::Sigs), SIG),
        (of_type(Type::Author).filter(|_| !counts_merged), false, if unit.is_some() { AUTHOR } else { CREDIT }),
        (of_type(Type::Kind).filter(|_| goes_by_kind), false, KIND),
        (component, false, COMPONENT),
    ] {
        if filter.is_some() || is_needed {
            let shares = asked.shares(&fact, "true")?;
            let outcome = filter.map_or("they are left out".into(), |name| format!("--{name} cannot match them"));
            let lacking = lacking_overall(&shares).or_else(|| lacking_in_series(&shares, &fact));
            notices.extend(lacking.map(|which| Notice::gap(format!("{which} {}, so {outcome}", fact.lack))));
        }
    }
    // Git knows who did its work, and a ranking says itself when it rests on little as a whole.
    if needs(Need::Authors) && (counts_merged || of_type(Type::Author).is_none()) {
        let shares = asked.shares(&AUTHOR, "e.span_id IS NULL")?;
        let lacking =
            lacking_in_series(&shares, &AUTHOR).filter(|_| counts_merged || lacking_overall(&shares).is_none());
        notices.extend(lacking.map(|which| Notice::gap(format!("{which} {}", AUTHOR.lack))));
    }
    Ok(notices)
}

fn lacking_overall(shares: &[Share]) -> Option<String> {
    let (all, lacking) = shares.iter().fold((0, 0), |(all, lacking), it| (all + it.all, lacking + it.lacking));
    (all > 0 && lacking * 2 >= all).then(|| format!("{}% of the changes", lacking * 100 / all))
}

fn lacking_in_series(shares: &[Share], fact: &Fact) -> Option<String> {
    let is_gap = |it: &&Share| it.lacking * 2 >= it.all && it.lacking >= fact.least;
    let series: Vec<&str> = shares.iter().filter(is_gap).map(|it| it.series.as_str()).collect();
    let (older, newest) = series.split_at(series.len().saturating_sub(SHOWN_SERIES));
    let more = if older.is_empty() { String::new() } else { format!(" and {} more", older.len()) };
    (!series.is_empty()).then(|| format!("half or more of the changes of series {}{more}", newest.join(", ")))
}

impl Asked<'_> {
    fn unit_notice(&self) -> Result<Option<Notice>> {
        let Some(unit) = self.unit else { return Ok(None) };
        let sql = format!("SELECT 1 FROM contributions WHERE project_id IN {} AND span_id IS NULL", self.scope.ids);
        let counted = match (self.has_git, unit) {
            (false, _) => "the changes that the notes list; a git: source adds all merged work",
            (true, "notes") => "only the work that the notes tell of",
            _ if self.scope.db.prepare(&sql)?.exists([])? => {
                "merged pull requests and lone commits, and the notes' changes where git has none"
            }
            _ => "merged pull requests and lone commits; --count notes counts only what the notes tell of",
        };
        Ok(Some(Notice::new(format!("counting {counted}"))))
    }

    fn undated(&self) -> Result<Option<Notice>> {
        if self.arguments.texts(Type::Date).next().is_none() {
            return Ok(None);
        }
        let mut versions = "versions v WHERE version <> 'Unreleased' AND NOT is_pending".to_owned();
        if self.unit.is_some() {
            // Merged work has its own date.
            versions += " AND (released_on NOT NULL OR v.id IN (SELECT home_version_id FROM contributions WHERE span_id IS NULL))";
        }
        let shares = self.count(&format!("{versions} AND v.project_id"), "released_on NOT NULL")?;
        let undated: i64 = shares.iter().map(|it| it.lacking).sum();
        let message =
            format!("the date filter leaves out {undated} undated version{}", if undated == 1 { "" } else { "s" });
        Ok((undated > 0).then(|| Notice { message, is_gap: lacking_overall(&shares).is_some() }))
    }

    fn shares(&self, fact: &Fact, condition: &str) -> Result<Vec<Share>> {
        let work = "contributions e LEFT JOIN versions v ON v.id = e.home_version_id WHERE NOT e.is_bot";
        let (rows, day, project) = match self.unit {
            None => {
                ("versions v CROSS JOIN entries e ON e.version_id = v.id WHERE true".to_owned(), "v.released_on", "v")
            }
            Some("notes") => (format!("{work} AND e.is_noted"), "e.counted_on", "e"),
            Some(_) => (work.to_owned(), "e.counted_on", "e"),
        };
        // The dates have been parsed, so they hold nothing but digits and dashes.
        let ends = self.arguments.report.ranges.iter().flat_map(|range| range.iter().zip([">=", "<="]));
        let bound = |(name, sign): (&String, _)| {
            Some(format!(" AND {day} {sign} '{}'", self.arguments.text(Type::Date, name)?))
        };
        let dates: String = ends.filter_map(bound).collect();
        self.count(&format!("{rows}{dates} AND {condition} AND {project}.project_id"), fact.is_told)
    }

    /// `rows` has a version `v`, and ends in the column of its project.
    fn count(&self, rows: &str, is_told: &str) -> Result<Vec<Share>> {
        let Span { after, last, series } = self.span;
        let series =
            self.arguments.array(Type::Series).or_else(|| Some(serde_json::json!([series.as_ref()?]).to_string()));
        let sql = format!(
            "SELECT coalesce(v.series, v.version, 'Unreleased'), count(*), count(*) FILTER (WHERE NOT ({is_told}))
             FROM {rows} IN {} AND (?1 IS NULL OR v.sort_key > ?1) AND (?2 IS NULL OR v.sort_key <= ?2)
             AND (?3 IS NULL OR v.series IN (SELECT value FROM json_each(?3)))
             GROUP BY v.project_id, 1 ORDER BY min(v.sort_key)",
            self.scope.ids
        );
        let share = |row: &Row| Ok(Share { series: row.get(0)?, all: row.get(1)?, lacking: row.get(2)? });
        Ok(self.scope.db.prepare(&sql)?.query_map((after, last, series), share)?.collect::<rusqlite::Result<_>>()?)
    }
}
