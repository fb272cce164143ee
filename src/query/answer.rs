//! Runs a report's sections and notices, and makes a document of them, with its title and its links.

use itertools::Itertools;
use rusqlite::Statement;
use rusqlite::types::ValueRef;

use super::checks::{self, Notice, Question, Survey, select};
use super::report::{Occasion, Provenance, Query, Report};
use super::sql::Sql;
use super::types::Type;
use super::{lexer, prune, session};
use crate::error::{Error, Result};
use crate::output::{Document, Link, ResultSet, Section};
use crate::value::{Row, Value};

/// A title counts the projects if it would name more than this many.
const MOST_NAMED_PROJECTS: usize = 3;

/// Where the references in a result lead, so that a page can link them whichever column they stand in.
const LINKS: &str = "
    WITH wanted AS (SELECT value FROM json_each(?1)),
    scope AS (SELECT * FROM projects WHERE name IN (SELECT value FROM json_each(?2)))
    SELECT r.label, r.url, p.name, a.name, r.is_own
    FROM scope p
    CROSS JOIN versions v ON v.project_id = p.id
    CROSS JOIN entries e ON e.version_id = v.id
    CROSS JOIN refs r ON r.entry_id = e.id
    LEFT JOIN entry_authors ea ON ea.entry_id = e.id
    LEFT JOIN authors a ON a.id = ea.author_id
    WHERE +r.label IN wanted AND r.url NOT NULL
    UNION
    SELECT m.label, m.url, p.name, m.author, true
    FROM scope p
    CROSS JOIN git_merged m ON m.project_id = p.id
    WHERE +m.label IN wanted AND m.url NOT NULL
    ORDER BY 5 DESC, 2 DESC";

impl<'a> Question<'a> {
    /// Adds to `gaps` the notices which say that the answer may be incomplete.
    pub fn answer<T>(
        mut self,
        is_wanted: impl Fn(&Section) -> bool,
        gaps: &mut Vec<String>,
        take: impl FnOnce(Document) -> Result<T>,
    ) -> Result<T> {
        self.read_code()?;
        let (heading, report) = (self.heading(), &self.with_kept_tables()?);
        let queries: Vec<Query> =
            report.queries().filter(|query| !heading.has_sections || is_wanted(&query.section)).collect();
        // Compiled first, so that a fault in one is named at its own line and not at a notice that shares its tables.
        let mut statements = queries.iter().map(|query| self.prepare(&query.sql)).collect::<Result<Vec<_>>>()?;
        let mut notices = std::mem::take(&mut self.notices);
        for query in queries.iter().filter(|_| report.provenance == Provenance::Typed) {
            notices.extend(checks::literals(self.db, query.sql.text())?);
        }
        let mut notes_of = |notices: Vec<Notice>| {
            gaps.extend(notices.iter().filter(|notice| notice.is_gap).map(|notice| notice.message.clone()));
            Vec::from_iter(notices.into_iter().map(|notice| notice.message))
        };
        let (mut sets, statements) = (Vec::new(), statements.iter_mut());
        let (surveyed, own) = Survey::of(&self).beside(self.db, || {
            for (query, statement) in queries.iter().zip(statements) {
                let mut set = self.result_set(query, statement)?;
                let reason = if set.first_row.is_none() { self.why_empty(query)? } else { None };
                if heading.has_sections {
                    set.notes = notes_of(self.notices_of(query)?);
                    set.notes.extend(reason);
                } else if set.first_row.is_none() {
                    set.notes.push(reason.map_or("no rows".to_owned(), |reason| format!("no rows: {reason}")));
                }
                sets.push(set);
            }
            self.notices_of(&report.top)
        })?;
        let notes = notes_of(notices.into_iter().chain(surveyed).chain(own).collect());
        take(Document { notes, sets, find_links: Some(&|labels| self.links(labels)), ..heading })
    }

    /// The report's statements for other programs, which have neither its parameters nor relhist's functions.
    pub fn plain_sql(&self) -> Result<String> {
        let plain = |query: Query| {
            let with_values = self.prepare(&query.sql.padded())?.expanded_sql().unwrap_or_default();
            let mut sql = prune::without_unread_tables(&with_values, &[]);
            while let Some((text, value)) = prune::known_part(&sql, |it| self.constant(it)) {
                sql = lexer::joined([&sql[..text.start], &value, &sql[text.end..]]);
            }
            Ok(lexer::ended(&sql))
        };
        self.report.queries().map(plain).collect()
    }

    fn prepare(&self, sql: &Sql) -> Result<Statement<'a>> {
        self.bind(sql.prepare(self.db, &self.report.origin)?)
    }

    /// The report, reading from a temporary table each `@once` table that several statements need.
    /// Those go when the session's transaction does.
    fn with_kept_tables(&self) -> Result<Report> {
        let mut report = self.report.clone();
        for table in &self.report.kept_tables {
            let reads = |sql: &Sql| lexer::table_name(&prune::without_unread_tables(sql.text(), &[]), table).is_some();
            let is_shared = self.report.statements().filter(reads).nth(1).is_some();
            let Some(sql) = is_shared.then(|| report.top.sql.set_aside(table)).flatten() else { continue };
            let explain = |error| sql.explain(error, &self.report.origin);
            session::with_temporary_tables(self.db, || {
                self.bind(self.db.prepare(sql.text()).map_err(explain)?)?.raw_execute().map_err(explain)
            })?;
        }
        Ok(report)
    }

    fn bind(&self, mut statement: Statement<'a>) -> Result<Statement<'a>> {
        let unnamed = || Error::usage("give each parameter a name, as in `:who`, and its value with -p who=VALUE");
        for index in 1..=statement.parameter_count() {
            let value = statement.parameter_name(index).and_then(|name| self.arguments.bound(name));
            statement.raw_bind_parameter(index, value.ok_or_else(|| unnamed().at(&self.report.origin))?)?;
        }
        Ok(statement)
    }

    fn rows<'s>(&'s self, sql: &'s Sql, statement: &'s mut Statement) -> impl Iterator<Item = Result<Row>> + use<'s> {
        let (count, origin) = (statement.column_count(), &self.report.origin);
        let rows =
            statement.raw_query().mapped(move |row| Ok((0..count).map(|at| value(row.get_ref_unwrap(at))).collect()));
        rows.map(move |row| row.map_err(|error| sql.explain(error, origin)))
    }

    fn result_set<'s>(&'s self, query: &'s Query, statement: &'s mut Statement) -> Result<ResultSet<'s>> {
        let columns: Vec<String> = statement.column_names().map(str::to_owned).collect();
        query.section.presentation.check(&columns).map_err(|message| Error::failed(message).at(&self.report.origin))?;
        let section = Section { is_limited: lexer::has_limit(query.sql.text()), ..query.section.clone() };
        ResultSet::new(section, columns, self.rows(&query.sql, statement))
    }

    fn notices_of(&self, query: &Query) -> Result<Vec<Notice>> {
        let mut notices = Vec::new();
        for (occasion, sql) in query.notice_statements().filter(|(occasion, _)| *occasion != Occasion::Empty) {
            let is_gap = occasion == Occasion::Gap;
            notices.extend(self.messages(&sql)?.into_iter().map(|message| Notice { message, is_gap }));
        }
        Ok(notices)
    }

    /// The first column of each row, unless it is NULL.
    fn messages(&self, sql: &Sql) -> Result<Vec<String>> {
        let rows: Vec<Row> = self.rows(sql, &mut self.prepare(sql)?).collect::<Result<_>>()?;
        Ok(rows.iter().filter(|row| row[0] != Value::Null).map(|row| row[0].text().into_owned()).collect())
    }

    /// The first reason that holds: the report's SQL for it, then what it needs, then its fixed words.
    fn why_empty(&self, query: &Query) -> Result<Option<String>> {
        for (_, sql) in query.notice_statements().filter(|(occasion, _)| *occasion == Occasion::Empty) {
            let messages = self.messages(&sql)?;
            if !messages.is_empty() {
                return Ok(Some(messages.join("; ")));
            }
        }
        for &need in &query.needs {
            if let Some(lack) = self.lack(need)? {
                return Ok(Some(lack.to_owned()));
            }
        }
        Ok(query.why_empty.clone())
    }

    /// What the document says of itself: its title, and what was asked. It has no notes or rows yet.
    fn heading(&self) -> Document<'static> {
        let Self { report, arguments, .. } = self;
        let (title, description) = match &report.title {
            Some(title) => (self.filled_title(title), report.summary()),
            None if report.provenance == Provenance::Typed && report.help.is_empty() && report.sections.is_empty() => {
                ("Query".to_owned(), report.top.sql.text().trim().to_owned())
            }
            None => (report.summary().trim_end_matches('.').to_owned(), String::new()),
        };
        let filters =
            [Type::Kind, Type::Sig, Type::Author, Type::Word, Type::Text, Type::Topic].map(|it| arguments.array(it));
        Document {
            name: report.name.clone(),
            title,
            description,
            asked: arguments.asked.clone(),
            subject: self.project_names().into_iter().map(str::to_owned).chain(filters.into_iter().flatten()).collect(),
            has_sections: !report.sections.is_empty(),
            is_saved: report.provenance != Provenance::Typed,
            scheme: self.scheme(),
            ..Document::default()
        }
    }

    /// The title with each `:name` replaced by its values, and without the parts in brackets that lack one.
    fn filled_title(&self, title: &str) -> String {
        let fill = |text: &str| self.with_values(text);
        let mut parts = title.split('[');
        let mut filled = fill(parts.next().unwrap_or_default()).0;
        for part in parts {
            match part.split_once(']').map(|(inside, after)| (inside, fill(inside), fill(after).0)) {
                Some((_, (_, false), after)) => filled += &after,
                Some((inside, (text, true), after)) if text != inside => filled.extend([text, after]),
                // Brackets that hold no name are text.
                _ => filled.extend(["[", &fill(part).0]),
            }
        }
        filled.split_whitespace().join(" ")
    }

    /// Also says whether each name had a value.
    fn with_values(&self, text: &str) -> (String, bool) {
        let mut pieces = text.split(':');
        let (mut text, mut is_complete) = (pieces.next().unwrap_or_default().to_owned(), true);
        for piece in pieces {
            let (name, rest) =
                piece.split_at(piece.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(piece.len()));
            let values = self.report.parameter(name).map(|parameter| match parameter.value_type {
                // A project that was not given stands for all.
                Type::Project => match self.project_names() {
                    names if names.len() > MOST_NAMED_PROJECTS => format!("{} projects", names.len()),
                    names => names.join(", "),
                },
                _ => self.arguments.shown(parameter),
            });
            // A name is unknown if the `@if` that has its parameter is left out.
            is_complete &= values.as_ref().map_or(!name.starts_with(char::is_alphabetic), |values| !values.is_empty());
            text.extend([&values.unwrap_or(format!(":{name}")), rest]);
        }
        (text, is_complete)
    }

    fn links(&self, labels: &[&str]) -> Result<Vec<Link>> {
        let values = [labels, &self.project_names()].map(|texts| serde_json::json!(texts).to_string());
        select(self.db, LINKS, values, |row| {
            Ok(Link { label: row.get(0)?, url: row.get(1)?, project: row.get(2)?, author: row.get(3)? })
        })
    }
}

/// What no format has a type for becomes text: a blob its SQL literal, as does text that a CAST made of bad UTF-8.
fn value(cell: ValueRef) -> Value {
    match cell {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => Value::Integer(number),
        ValueRef::Real(number) if number.is_finite() => Value::Real(number),
        ValueRef::Real(number) => if number > 0.0 { "Inf" } else { "-Inf" }.into(),
        ValueRef::Text(bytes) if let Ok(text) = str::from_utf8(bytes) => text.into(),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            Value::Text(format!("x'{}'", bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>()))
        }
    }
}
