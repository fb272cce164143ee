//! Runs a report's sections and notices, in the order in which a reader meets them.

use std::collections::BTreeSet;
use std::path::Path;

use rusqlite::{Connection, Statement};

use super::arguments::Arguments;
use super::checks::{self, Notice, Scope};
use super::report::{Occasion, Part, Provenance, Report};
use super::sink::Sink;
use super::sql::Sql;
use super::types::Type;
use super::{diagnose, functions, statement};
use crate::error::{Error, Result};
use crate::output::Document;
use crate::symbols;
use crate::value::Value;

/// Leaves `hidden_columns` out of every result. Adds to `gaps` the notices which say that the answer may be incomplete.
pub fn give(
    db: &Connection,
    report: &Report,
    mut arguments: Arguments,
    hidden_columns: &BTreeSet<String>,
    sink: &mut dyn Sink,
    gaps: &mut Vec<String>,
) -> Result<()> {
    let (scope, notices) = checks::check(db, &mut arguments)?;
    let document = document(report, &arguments, &scope);
    arguments.replace(Type::Code, |path| Ok(vec![symbols::uses_as_json(Path::new(path), &scope.symbols()?)?]))?;
    sink.document(&document)?;
    let wanted = report.sections.iter().filter(|part| sink.wants(&part.section));
    let sections: Vec<Part> = wanted.map(|part| report.completed(part)).collect();
    Answer { db, arguments: &arguments, scope: &scope, hidden_columns, sink, gaps }.write(notices, &sections)
}

fn document(report: &Report, arguments: &Arguments, scope: &Scope) -> Document {
    let (title, description) = match &report.title {
        Some(title) => (with_values(title, arguments, scope), report.summary()),
        None if report.provenance == Provenance::Typed && report.help.is_empty() && report.sections.is_empty() => {
            ("Query".to_owned(), report.top.sql.own_text().trim().to_owned())
        }
        None => (report.summary().trim_end_matches('.').to_owned(), String::new()),
    };
    Document {
        name: report.name.clone(),
        title,
        description,
        asked: arguments.asked.clone(),
        has_sections: !report.sections.is_empty(),
        sections: report.section_names(),
        is_saved: report.provenance != Provenance::Typed,
        scheme: scope.scheme(),
    }
}

/// The title with each `:name` replaced by that parameter's values. A project that was not given stands for all.
fn with_values(title: &str, arguments: &Arguments, scope: &Scope) -> String {
    let mut pieces = title.split(':');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) =
            piece.split_at(piece.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(piece.len()));
        match arguments.report.parameter(name) {
            Some(parameter) if parameter.value_type == Type::Project => filled.extend([&scope.summary(), rest]),
            Some(parameter) => filled.extend([&arguments.shown(parameter), rest]),
            None => filled.extend([":", piece]),
        }
    }
    filled.split_whitespace().collect::<Vec<_>>().join(" ")
}

struct Answer<'a> {
    db: &'a Connection,
    arguments: &'a Arguments<'a>,
    scope: &'a Scope<'a>,
    hidden_columns: &'a BTreeSet<String>,
    sink: &'a mut dyn Sink,
    gaps: &'a mut Vec<String>,
}

impl<'a> Answer<'a> {
    fn write(&mut self, notices: Vec<Notice>, sections: &[Part]) -> Result<()> {
        let report = self.arguments.report;
        // Compiled first, so that a fault in it is named at its own line and not at a notice that shares its tables.
        let only = report.sections.is_empty().then(|| self.prepare(&report.top.sql)).transpose()?;
        notices.into_iter().for_each(|notice| self.give_notice(notice));
        self.give_notices_of(&report.top)?;
        if let Some(statement) = only
            && !self.write_rows(statement, &report.top)?
        {
            let reason = self.why_empty(&report.top)?.map(|reason| format!(": {reason}"));
            self.sink.note(&format!("no rows{}", reason.unwrap_or_default()));
        }
        for part in sections {
            let has_rows = self.write_rows(self.prepare(&part.sql)?, part)?;
            self.give_notices_of(part)?;
            if !has_rows && let Some(reason) = self.why_empty(part)? {
                self.sink.note(&reason);
            }
        }
        Ok(())
    }

    fn prepare(&self, sql: &Sql) -> Result<Statement<'a>> {
        let mut statement = statement::prepare(self.db, sql, &self.arguments.report.origin)?;
        statement::bind(&mut statement, self.arguments)?;
        Ok(statement)
    }

    fn failure(&self, error: rusqlite::Error, sql: &Sql) -> Error {
        diagnose::explain(error, sql, &self.arguments.report.origin, &[])
    }

    /// Says whether there were any.
    fn write_rows(&mut self, mut statement: Statement, part: &Part) -> Result<bool> {
        let report = self.arguments.report;
        let shown = statement.column_names().map(str::to_owned).enumerate();
        let (places, columns): (Vec<usize>, Vec<String>) =
            shown.filter(|(_, name)| !self.hidden_columns.contains(name)).unzip();
        let mut section = part.section.clone();
        section.presentation.check(&columns).map_err(|message| Error::failed(message).at(&report.origin))?;
        report.add_implied_form(&mut section.presentation, &columns);
        let mut rows = statement.raw_query();
        // The first row comes before the section starts, so that a statement that fails at once prints no header.
        let mut next = rows.next().map_err(|error| self.failure(error, &part.sql))?;
        let has_rows = next.is_some();
        self.sink.section(&section, &columns)?;
        while let Some(row) = next {
            let cells = places.iter().map(|&place| row.get_ref(place).map_or(Value::Null, statement::cell));
            self.sink.row(&cells.collect::<Vec<_>>())?;
            next = rows.next().map_err(|error| self.failure(error, &part.sql))?;
        }
        Ok(has_rows)
    }

    fn give_notice(&mut self, notice: Notice) {
        self.sink.note(&notice.message);
        self.gaps.extend(notice.is_gap.then_some(notice.message));
    }

    fn give_notices_of(&mut self, part: &Part) -> Result<()> {
        for (occasion, sql) in part.notice_statements().filter(|(occasion, _)| *occasion != Occasion::Empty) {
            for message in self.messages(&sql)? {
                self.give_notice(Notice { message, is_gap: occasion == Occasion::Gap });
            }
        }
        Ok(())
    }

    /// The first column of each row, unless it is NULL.
    fn messages(&self, sql: &Sql) -> Result<Vec<String>> {
        let mut statement = self.prepare(sql)?;
        let rows = statement.raw_query().mapped(|row| Ok(functions::text(row.get_ref(0)?).map(String::from)));
        rows.filter_map(Result::transpose).map(|message| message.map_err(|error| self.failure(error, sql))).collect()
    }

    /// The first reason that holds: the report's SQL for it, then what it needs, then its fixed words.
    fn why_empty(&self, part: &Part) -> Result<Option<String>> {
        for (_, sql) in part.notice_statements().filter(|(occasion, _)| *occasion == Occasion::Empty) {
            let messages = self.messages(&sql)?;
            if !messages.is_empty() {
                return Ok(Some(messages.join("; ")));
            }
        }
        for &need in &part.needs {
            if let Some(lack) = checks::lack(self.scope, need)? {
                return Ok(Some(lack.to_owned()));
            }
        }
        Ok(part.why_empty.clone())
    }
}
