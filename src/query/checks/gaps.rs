//! Says when a question asks for something that many of its rows do not tell, in all or in one series or period.

use itertools::Itertools;
use rusqlite::Connection;

use super::versions::AskedVersions;
use super::{Notice, Question, select};
use crate::error::Result;
use crate::model::Kind;
use crate::query::report::Need;
use crate::query::types::Type;
use crate::{parallel, store};

const SHOWN_GROUPS: usize = 8;

/// Something that a row `e` may not tell.
struct Fact {
    is_told: &'static str,
    /// What is said of the rows that do not.
    lack: &'static str,
    /// So many must lack it before a series or period is a gap. One vague note is none.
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

/// Counts the rows that do not tell what a question needs. It holds no connection, so any thread can run it.
pub struct Survey<'a> {
    /// Each with the statement that counts its shares.
    concerns: Vec<(String, Concern)>,
    versions: &'a AskedVersions,
    /// The value of the report's `--by`, if it has one.
    by: Option<&'a str>,
}

/// A fact that the question depends on.
struct Concern {
    fact: Fact,
    /// What follows for the rows that lack it. None where they count all the same.
    outcome: Option<String>,
    /// The report says itself when most of all rows lack it.
    is_only_about_parts: bool,
}

/// How many rows there are in a series and period, and how many of them lack something.
struct Share {
    series: String,
    period: Option<String>,
    all: i64,
    lacking: i64,
}

impl<'a> Survey<'a> {
    pub fn of(question: &'a Question) -> Self {
        let by = question.arguments.text(Type::Text, "by");
        let concerns = concerns(question).into_iter().map(|it| (shares_sql(question, &it.fact, by), it)).collect();
        Self { concerns, versions: &question.versions, by }
    }

    /// Runs it beside `report`, since it takes about as long.
    pub fn beside<T>(&self, db: &Connection, report: impl FnOnce() -> Result<T>) -> Result<(Vec<Notice>, T)> {
        let (gaps, answer) = match (!self.concerns.is_empty()).then(|| store::second_reader(db)).flatten() {
            Some(second) => parallel::join(move || self.gaps(&second), report),
            None => (self.gaps(db), report()),
        };
        Ok((gaps?, answer?))
    }

    fn gaps(&self, db: &Connection) -> Result<Vec<Notice>> {
        let mut gaps = Vec::new();
        for (sql, Concern { fact, outcome, is_only_about_parts }) in &self.concerns {
            let shares = select(db, sql, self.versions.params(), |row| {
                Ok(Share { series: row.get(0)?, period: row.get(1)?, all: row.get(2)?, lacking: row.get(3)? })
            })?;
            let (all, lacking) = sums(&shares);
            let which = match all > 0 && lacking * 2 >= all {
                true if *is_only_about_parts => None,
                true => Some(format!("{}% of the changes", lacking * 100 / all)),
                false => {
                    self.lacking_parts(shares, fact).map(|parts| format!("half or more of the changes of {parts}"))
                }
            };
            let outcome = outcome.as_ref().map(|outcome| format!(", so {outcome}")).unwrap_or_default();
            gaps.extend(which.map(|which| Notice::gap(format!("{which} {}{outcome}", fact.lack))));
        }
        Ok(gaps)
    }

    /// Goes by what the report shows a row for. One that sums up all is held against both the series and the years.
    fn lacking_parts(&self, mut shares: Vec<Share>, fact: &Fact) -> Option<String> {
        let series = lacking_groups(&shares, fact, |it| Some(&it.series)).map(|names| format!("series {names}"));
        shares.sort_by(|a, b| a.period.cmp(&b.period));
        let periods = lacking_groups(&shares, fact, |it| it.period.as_ref());
        match self.by {
            Some("month" | "quarter" | "year") => periods,
            Some("series") => series,
            _ => series.or(periods),
        }
    }
}

/// The rows `e` are contributions if the question has a unit, and else entries. Each has its version `v`.
fn shares_sql(question: &Question, fact: &Fact, by: Option<&str>) -> String {
    let Question { report, arguments, projects, ids, .. } = question;
    let work = "contributions e LEFT JOIN versions v ON v.id = e.home_version_id WHERE NOT e.is_bot";
    let entries = "versions v CROSS JOIN entries e ON e.version_id = v.id WHERE true";
    let (rows, project, day) = match arguments.texts(Type::Unit).next() {
        Some("notes") => (format!("{work} AND e.is_noted"), "e.project_id", "e.counted_on"),
        Some(_) => (work.to_owned(), "e.project_id", "e.counted_on"),
        None => (entries.to_owned(), "v.project_id", "v.released_on"),
    };
    let mut rows = format!("{rows} AND {project} IN {ids}");
    // Dates and numbers have been parsed, so they hold nothing but digits and dashes.
    for (name, sign) in report.ranges.iter().flat_map(|range| range.iter().zip([">=", "<="])) {
        rows.extend(arguments.text(Type::Date, name).map(|date| format!(" AND {day} {sign} '{date}'")));
    }
    if let Some(rusqlite::types::Value::Integer(year)) = arguments.bound("year") {
        rows += &format!(" AND CAST({day} AS INTEGER) BETWEEN {year} - 1 AND {year}");
    }
    let period = match by {
        Some("month") => format!("substr({day}, 1, 7)"),
        Some("quarter") => format!("substr({day}, 1, 4) || '-Q' || ((substr({day}, 6, 2) + 2) / 3)"),
        _ => format!("substr({day}, 1, 4)"),
    };
    let name =
        if projects.len() > 1 { "(SELECT name FROM projects WHERE id = share.project_id) || ' ' ||" } else { "" };
    let (is_told, is_asked) = (fact.is_told, AskedVersions::CONDITION);
    format!(
        "SELECT {name} coalesce(v.series, v.version, 'Unreleased'), period, total, lacking FROM (
             SELECT {project} AS project_id, v.id AS version_id, {period} AS period,
                    count(*) AS total, count(*) FILTER (WHERE NOT ({is_told})) AS lacking
             FROM {rows} AND {is_asked} GROUP BY 1, 2, 3) share
         LEFT JOIN versions v ON v.id = version_id ORDER BY v.sort_key IS NULL, v.sort_key"
    )
}

fn concerns(Question { report, arguments, has_git, .. }: &Question) -> Vec<Concern> {
    let flag = |value_type| arguments.named_texts(value_type).next().map(|(name, _)| name);
    let counts_work = arguments.has(Type::Unit);
    let counts_merged = counts_work && *has_git;
    let needs = |need| counts_work && report.top.needs.contains(&need);
    let kinds: Vec<Kind> = arguments.texts(Type::Kind).filter_map(Kind::from_name).collect();
    let goes_by_kind = !kinds.contains(&Kind::Other) && kinds.iter().any(|kind| !Kind::FLAGGED.contains(kind));
    let component = report.component.as_deref().filter(|name| arguments.text(Type::Text, name).is_some());

    let unmatched = |flag: Option<&str>| flag.map(|name| format!("--{name} cannot match them"));
    let filters = [
        (SIG, unmatched(flag(Type::Sig)).or_else(|| needs(Need::Sigs).then(|| "they are left out".to_owned()))),
        (if counts_work { AUTHOR } else { CREDIT }, unmatched(flag(Type::Author).filter(|_| !counts_merged))),
        (KIND, unmatched(flag(Type::Kind).filter(|_| goes_by_kind))),
        (COMPONENT, unmatched(component)),
    ];
    let given = filters.into_iter().filter(|(_, outcome)| outcome.is_some());
    let mut concerns =
        Vec::from_iter(given.map(|(fact, outcome)| Concern { fact, outcome, is_only_about_parts: false }));
    if needs(Need::Authors) && (counts_merged || flag(Type::Author).is_none()) {
        concerns.push(Concern { fact: AUTHOR, outcome: None, is_only_about_parts: !counts_merged });
    }
    concerns
}

/// All the rows, and those that lack the fact.
fn sums<'a>(shares: impl IntoIterator<Item = &'a Share>) -> (i64, i64) {
    shares.into_iter().fold((0, 0), |(all, lacking), share| (all + share.all, lacking + share.lacking))
}

/// The names of the groups in which half of the rows lack the fact, in the order of `shares`.
fn lacking_groups(shares: &[Share], fact: &Fact, group_of: fn(&Share) -> Option<&String>) -> Option<String> {
    let groups = shares.iter().into_group_map_by(|share| group_of(share));
    let mut names = shares.iter().filter_map(group_of).unique().collect_vec();
    names.retain(|&name| {
        let (all, lacking) = sums(groups[&Some(name)].iter().copied());
        lacking * 2 >= all && lacking >= fact.least
    });
    let (older, newest) = names.split_at(names.len().saturating_sub(SHOWN_GROUPS));
    let more = if older.is_empty() { String::new() } else { format!(" and {} more", older.len()) };
    (!names.is_empty()).then(|| format!("{}{more}", newest.iter().join(", ")))
}
