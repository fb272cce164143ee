//! Holds a question against the store before it runs: what its names mean, and how much of it the notes can answer.

mod gaps;
mod literals;
mod names;
mod versions;

use itertools::Itertools;
use rusqlite::{Connection, Params, Row};

pub use self::gaps::Survey;
pub use self::literals::literals;
use self::versions::AskedVersions;
use super::arguments::Arguments;
use super::report::{Need, Provenance, Report};
use super::types::Type;
use crate::error::{Error, Result};
use crate::symbols;
use crate::version::Scheme;

/// A report with its arguments, put to one store.
pub struct Question<'a> {
    pub db: &'a Connection,
    pub report: &'a Report,
    pub arguments: Arguments<'a>,
    /// What the checks found that may mislead.
    pub notices: Vec<Notice>,
    /// Those of `--project`, or all.
    projects: Vec<Project>,
    /// Their ids between parentheses, to follow `IN`.
    ids: String,
    versions: AskedVersions,
    has_git: bool,
}

struct Project {
    id: i64,
    name: String,
    scheme: Scheme,
}

pub struct Notice {
    pub message: String,
    /// Whether the answer may be incomplete.
    pub is_gap: bool,
}

impl Notice {
    fn new(message: String) -> Self {
        Self { message, is_gap: false }
    }

    fn gap(message: String) -> Self {
        Self { message, is_gap: true }
    }
}

impl<'a> Question<'a> {
    /// Puts the store's own names in the place of `latest`, a short project name and an author's other names.
    /// Refuses an unknown project or SIG and a reversed range. Reading all the rows is left to a `Survey`.
    pub fn checked(db: &'a Connection, mut arguments: Arguments<'a>) -> Result<Self> {
        arguments.replace(Type::Project, |written| Ok(vec![names::project_called(db, written)?]))?;
        let sql = "SELECT id, name, version_scheme FROM projects
                   WHERE ?1 IS NULL OR name IN (SELECT value FROM json_each(?1)) ORDER BY name";
        let projects = select(db, sql, [arguments.array(Type::Project)], |row| {
            let scheme = Scheme::from_name(row.get_ref(2)?.as_str()?).unwrap_or(Scheme::Semantic);
            Ok(Project { id: row.get(0)?, name: row.get(1)?, scheme })
        })?;
        let ids = format!("({})", projects.iter().map(|project| project.id).join(", "));
        let (report, versions) = (arguments.report, AskedVersions::default());
        let mut question = Self { db, report, arguments, notices: Vec::new(), projects, ids, versions, has_git: false };
        question.check_git()?;
        question.check_names()?;
        question.check_topics()?;
        question.check_versions()?;
        question.check_unit()?;
        question.check_dates()?;
        Ok(question)
    }

    /// How versions are ordered, if all the projects agree.
    pub fn scheme(&self) -> Option<Scheme> {
        self.projects.iter().map(|project| project.scheme).all_equal_value().ok()
    }

    pub fn project_names(&self) -> Vec<&str> {
        self.projects.iter().map(|project| project.name.as_str()).collect()
    }

    /// The value of an expression as a literal, if it is the same for every `version_scheme` that the report may mean.
    pub fn constant(&self, expression: &str) -> Option<String> {
        let schemes = match self.report.provenance {
            Provenance::BuiltIn => format!("SELECT version_scheme FROM projects WHERE id IN {}", self.ids),
            _ => "SELECT version_scheme FROM projects UNION SELECT version_scheme FROM advisories".to_owned(),
        };
        let values = texts(self.db, &format!("SELECT DISTINCT quote({expression}) FROM ({schemes}) p"), []).ok()?;
        values.into_iter().exactly_one().ok()
    }

    /// Puts the symbols that occur in the user's code in the place of its path.
    pub fn read_code(&mut self) -> Result<()> {
        let sql = format!(
            "SELECT symbol FROM versions v CROSS JOIN entries e ON e.version_id = v.id
             CROSS JOIN symbols s ON s.entry_id = e.id WHERE v.project_id IN {}",
            self.ids
        );
        let uses = |path: &str| Ok(vec![symbols::uses_as_json(path.as_ref(), &texts(self.db, &sql, [])?)?]);
        self.arguments.replace(Type::Code, uses)
    }

    /// Refuses a report that has no answer at all on this store.
    fn check_git(&mut self) -> Result<()> {
        match self.lack(Need::Git)? {
            Some(lack) if self.report.needs_git => {
                return Err(Error::failed(format!("{} needs git: {lack}", self.report.name)));
            }
            lack => self.has_git = lack.is_none(),
        }
        Ok(())
    }

    fn check_unit(&mut self) -> Result<()> {
        let Some(unit) = self.arguments.texts(Type::Unit).next() else { return Ok(()) };
        let outside_git = format!("SELECT 1 FROM contributions WHERE project_id IN {} AND span_id IS NULL", self.ids);
        let counted = match (self.has_git, unit) {
            (false, _) => "the changes that the notes list; a git: source adds all merged work",
            (true, "notes") => "only the work that the notes tell of",
            _ if self.db.prepare(&outside_git)?.exists([])? => {
                "merged pull requests and lone commits, and the notes' changes where git has none"
            }
            _ => "merged pull requests and lone commits; --count notes counts only what the notes tell of",
        };
        self.notices.push(Notice::new(format!("counting {counted}")));
        Ok(())
    }

    fn check_dates(&mut self) -> Result<()> {
        if !self.arguments.has(Type::Date) {
            return Ok(());
        }
        let needs_date = match self.arguments.texts(Type::Unit).next() {
            // Merged work has its own date.
            Some(_) => "v.id IN (SELECT home_version_id FROM contributions WHERE span_id IS NULL)",
            None => "true",
        };
        let sql = format!(
            "SELECT count(released_on), count(*) - count(released_on) FROM versions v
             WHERE project_id IN {} AND version <> 'Unreleased' AND NOT is_pending
             AND (released_on NOT NULL OR {needs_date}) AND {}",
            self.ids,
            AskedVersions::CONDITION
        );
        let (dated, undated): (i64, i64) = self.db.query_row(&sql, self.versions.params(), |row| row.try_into())?;
        let plural = if undated == 1 { "" } else { "s" };
        let message = format!("the date filter leaves out {undated} undated version{plural}");
        self.notices.extend((undated > 0).then_some(Notice { message, is_gap: undated >= dated }));
        Ok(())
    }

    /// What to tell the user, if none of the projects has it.
    pub fn lack(&self, need: Need) -> Result<Option<&'static str>> {
        let (rows, lack) = match need {
            Need::Authors => (
                "(SELECT project_id FROM contributions WHERE author NOT NULL) v",
                "no entry names its authors; `contributors` lists the people who are thanked for whole releases",
            ),
            Need::Sigs => (
                "versions v JOIN entries e ON e.version_id = v.id JOIN entry_sigs ON entry_id = e.id",
                "no entry names a SIG",
            ),
            Need::Breaking => (
                "versions v JOIN entries e ON e.version_id = v.id AND e.is_breaking",
                "this changelog marks nothing as breaking, which is no all-clear; read `deprecations` and `upgrade`",
            ),
            Need::Dependencies => {
                ("versions v JOIN dependency_changes ON version_id = v.id", "no release has a generated module list")
            }
            Need::Git => ("commits v", "no commits are stored; add them with `relhist ingest git:PATH` or `git:URL`"),
        };
        let sql = format!("SELECT 1 FROM {rows} WHERE v.project_id IN {}", self.ids);
        Ok(if self.db.prepare(&sql)?.exists([])? { None } else { Some(lack) })
    }
}

pub fn select<T>(
    db: &Connection,
    sql: &str,
    params: impl Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> Result<Vec<T>> {
    Ok(db.prepare(sql)?.query_map(params, read)?.try_collect()?)
}

/// The first column of each row.
fn texts(db: &Connection, sql: &str, params: impl Params) -> Result<Vec<String>> {
    select(db, sql, params, |row| row.get(0))
}
