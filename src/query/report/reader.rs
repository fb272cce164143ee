//! Reads a report line by line: its directives, its includes and its SQL.

use super::model::{Need, Occasion, Provenance, Query, Report};
use crate::error::{Error, Result};
use crate::output::{Presentation, Section};
use crate::query::lexer;
use crate::query::parameter::{Parameter, flag_name, next_word};
use crate::query::sql::Sql;
use crate::query::types::Type;
use crate::suggest::advice;

/// Pieces of SQL that reports share, as `(name, text)`. `$1` and `$2` stand for the words after the name in `@include`.
const INCLUDES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/includes.rs"));

/// A word that is one letter away from one of these is a slip. The short directives are too much like handles.
const CHECKED_FOR_SLIPS: [&str; 7] = ["param", "needs", "example", "include", "section", "notice", "chart"];

impl Report {
    /// One of relhist's own. `origin` is what messages call it.
    pub fn parse(name: &str, origin: &str, text: &str) -> Result<Self> {
        Self::read(Provenance::BuiltIn, name, origin, text)
    }

    /// SQL from the command line or the shell.
    pub fn typed(sql: &str) -> Result<Self> {
        Self::read(Provenance::Typed, "SQL", "SQL", sql)
    }

    pub fn read(provenance: Provenance, name: &str, origin: &str, text: &str) -> Result<Self> {
        Reader::read(Self { name: name.into(), origin: origin.into(), provenance, ..Self::default() }, text, None)
    }

    fn fault(&self, line: usize, message: impl Into<String>) -> Error {
        Error::failed(message).on_line(line).at(&self.origin)
    }

    /// The same text again, with only the `@if` parts of these parameters.
    pub(super) fn read_again(self, with_values: &[String]) -> Result<Self> {
        let Self { name, origin, provenance, text, .. } = self;
        Reader::read(Self { name, origin, provenance, ..Self::default() }, &text, Some(with_values.to_vec()))
    }
}

#[derive(Clone, Copy)]
struct Line {
    number: usize,
    is_included: bool,
}

#[derive(Default)]
struct Reader {
    report: Report,
    /// The notice whose statement is being read. It ends at a semicolon, and the SQL around it goes on.
    open_notice: Option<(Occasion, Sql)>,
    included_parameters: Vec<String>,
    /// The parameters that have values. None takes in every `@if` part.
    with_values: Option<Vec<String>>,
    /// For each `@if` that has not ended, whether its lines are taken.
    open_ifs: Vec<bool>,
    /// The parameters that the report's own `@if`s name, each with its line.
    named_in_ifs: Vec<(String, usize)>,
}

impl Reader {
    fn read(report: Report, text: &str, with_values: Option<Vec<String>>) -> Result<Report> {
        let mut reader = Self { report: Report { text: text.into(), ..report }, with_values, ..Self::default() };
        for (number, text) in (1..).zip(text.lines()) {
            let taken = reader.take_line(text, "", Line { number, is_included: false });
            taken.map_err(|message| reader.report.fault(number, message))?;
        }
        reader.finish()
    }

    fn take_line(&mut self, text: &str, indent: &str, line: Line) -> Result<(), String> {
        let comment = text.trim().strip_prefix("--").map(str::trim);
        match comment.and_then(|comment| comment.strip_prefix('@')).map(next_word) {
            Some(("if", names)) => self.open_if(names.split_whitespace().map(flag_name).collect(), line),
            Some(("end", "")) => self.open_ifs.truncate(self.open_ifs.len().saturating_sub(1)),
            _ if self.open_ifs.contains(&false) => {}
            Some(("param", declaration)) => self.take_parameter(Parameter::parse(declaration)?, line),
            Some(("include", call)) => {
                self.include(call, &format!("{indent}{}", &text[..text.len() - text.trim_start().len()]), line)?
            }
            Some((word, "")) if let Some(occasion) = Occasion::from_name(word) => {
                self.close_notice(line)?;
                self.open_notice = Some((occasion, Sql::default()));
            }
            Some((word, rest)) => {
                if word == "section" {
                    self.close_notice(line)?;
                }
                match self.report.take_directive(word, rest) {
                    Ok(false) => self.take_sql(text, indent, line)?,
                    // The report has given one of the include's parameters another type, so the directive does not apply.
                    Err(_) if line.is_included && ["range", "component"].contains(&word) => {}
                    taken => taken.map(drop)?,
                }
            }
            None if self.sql().text().is_empty() && (comment.is_some() || text.trim().is_empty()) => {
                comment.filter(|_| !line.is_included).into_iter().for_each(|comment| self.take_help(comment))
            }
            None => self.take_sql(text, indent, line)?,
        }
        Ok(())
    }

    fn open_if(&mut self, names: Vec<String>, line: Line) {
        self.open_ifs.push(self.with_values.as_ref().is_none_or(|known| names.iter().any(|name| known.contains(name))));
        if self.with_values.is_none() && !line.is_included {
            self.named_in_ifs.extend(names.into_iter().map(|name| (name, line.number)));
        }
    }

    /// The first declaration wins, so a report can make an include's parameter required.
    fn take_parameter(&mut self, parameter: Parameter, line: Line) {
        if self.report.parameter(&parameter.name).is_none() {
            self.included_parameters.extend(line.is_included.then(|| parameter.name.clone()));
            self.report.parameters.push(parameter);
        }
    }

    /// The comment above a statement is the report's help, or the section's description.
    fn take_help(&mut self, comment: &str) {
        match (&self.open_notice, self.report.sections.last_mut()) {
            (Some(_), _) => {}
            (None, Some(query)) => query.section.description.extend([comment, "\n"]),
            (None, None) => self.report.help.extend([comment, "\n"]),
        }
    }

    /// The statement that is being read.
    fn sql(&mut self) -> &mut Sql {
        match &mut self.open_notice {
            Some((_, sql)) => sql,
            None => &mut self.report.last_query().sql,
        }
    }

    fn take_sql(&mut self, text: &str, indent: &str, line: Line) -> Result<(), String> {
        self.sql().push(indent, text, line.number);
        if self.open_notice.is_some() && text.contains(';') && lexer::statement_end(self.sql().text()).is_some() {
            self.close_notice(line)?;
        }
        Ok(())
    }

    fn close_notice(&mut self, line: Line) -> Result<(), String> {
        let Some((occasion, sql)) = self.open_notice.take() else { return Ok(()) };
        if sql.is_blank() {
            return Err(format!("`@{}` has no SELECT below it", occasion.name()));
        }
        let query = self.report.last_query();
        // Where an include stands inside a subquery, its tables are out of a notice's sight.
        if !line.is_included || lexer::depth(query.sql.text()) == 0 {
            query.notices.push((occasion, sql));
        }
        Ok(())
    }

    fn include(&mut self, call: &str, indent: &str, line: Line) -> Result<(), String> {
        // A comma after the call follows the included text, for the next table of a WITH.
        let mut words = call.trim_end_matches(',').split_whitespace();
        let name = words.next().unwrap_or_default();
        let Some((_, text)) = INCLUDES.iter().find(|(known, _)| *known == name) else {
            return Err(format!(
                "unknown include `{name}`{}",
                advice(name, &Vec::from_iter(INCLUDES.iter().map(|it| it.0)))
            ));
        };
        let text =
            (1..).zip(words).fold((*text).to_owned(), |text, (place, word)| text.replace(&format!("${place}"), word));
        if text.contains("$1") || text.contains("$2") {
            return Err(format!("`@include {name}` needs more words after it"));
        }
        let line = Line { is_included: true, ..line };
        text.trim_end().lines().try_for_each(|text| self.take_line(text, indent, line))?;
        if call.ends_with(',') {
            self.sql().push_comma();
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Report> {
        let number = self.report.text.lines().count();
        self.close_notice(Line { number, is_included: false }).map_err(|message| self.report.fault(number, message))?;
        let Self { mut report, included_parameters, open_ifs, named_in_ifs, .. } = self;
        if !open_ifs.is_empty() {
            return Err(report.fault(number, "an `@if` has no `@end`"));
        }
        check_statements(&report)?;
        report.help = report.help.trim().to_owned();
        for query in &mut report.sections {
            query.section.description = query.section.description.trim().replace('\n', " ");
        }
        let names = report.named_parameters();
        // An include may declare a parameter that only some of its callers pass to it.
        report.parameters.retain(|it| names.contains(&it.name) || !included_parameters.contains(&it.name));
        for name in names {
            if report.parameter(&name).is_none() {
                report.parameters.push(Parameter::undeclared(&name));
            }
        }
        // Its lines would never be taken, and a filter among them would do nothing.
        match named_in_ifs.iter().find(|(name, _)| report.parameter(name).is_none()) {
            Some((name, number)) => Err(report.fault(*number, format!("`@if` names `{name}`, which is no parameter"))),
            None => Ok(report),
        }
    }
}

/// The directives that say all they have to say on their own line.
impl Report {
    /// The query that the next line of the file belongs to.
    fn last_query(&mut self) -> &mut Query {
        self.sections.last_mut().unwrap_or(&mut self.top)
    }

    /// Takes `-- @word rest`. False if it is a mere comment, such as one that starts with a handle.
    fn take_directive(&mut self, word: &str, rest: &str) -> Result<bool, String> {
        let words: Vec<&str> = rest.split_whitespace().collect();
        match (word, &words[..]) {
            ("title", [_, ..]) => self.title = Some(rest.to_owned()),
            ("group", [_, ..]) => self.group = Some(rest.to_owned()),
            ("example", _) => self.examples.push(rest.to_owned()),
            ("needs", _) => self.take_need(rest)?,
            ("empty", [_, ..]) => self.last_query().why_empty = Some(rest.to_owned()),
            ("component", [name]) => self.component = Some(self.declared(name, &[Type::Text])?.0),
            ("range", [first, last]) => self.take_range(first, last)?,
            ("once", [table]) => self.kept_tables.push(table.to_string()),
            ("section", _) => return self.start_section(rest).map(|()| true),
            ("notice" | "gap", _) => return Err(format!("put the SELECT of a `@{word}` on the lines below it")),
            ("range" | "once" | "component", _) => {
                return Err(format!("`@{word}` has too many or too few names after it"));
            }
            _ if Presentation::DIRECTIVES.contains(&word) => self.last_query().section.presentation.take(word, rest)?,
            _ => {
                return match CHECKED_FOR_SLIPS.iter().find(|name| strsim::osa_distance(word, name) <= 1) {
                    Some(meant) => Err(format!("unknown directive `@{word}`; did you mean `@{meant}`?")),
                    None => Ok(false),
                };
            }
        }
        if !["group", "example", "range", "component", "once"].contains(&word) {
            self.last_query().directives.push(format!("-- @{word} {rest}"));
        }
        Ok(true)
    }

    fn take_need(&mut self, what: &str) -> Result<(), String> {
        match Need::from_name(what) {
            Some(Need::Git) if self.sections.is_empty() => self.needs_git = true,
            Some(need) => self.last_query().needs.push(need),
            None => return Err(format!("unknown need `{what}`{}", advice(what, Need::NAMES))),
        }
        Ok(())
    }

    fn take_range(&mut self, first: &str, last: &str) -> Result<(), String> {
        let (first, value_type) = self.declared(first, &[Type::Version, Type::Date, Type::Time])?;
        let range = [first, self.declared(last, &[value_type])?.0];
        self.ranges.extend((!self.ranges.contains(&range)).then_some(range));
        Ok(())
    }

    /// The name and the type of a parameter that a directive speaks of.
    fn declared(&self, name: &str, types: &[Type]) -> Result<(String, Type), String> {
        let parameter = self.parameter(name).filter(|parameter| types.contains(&parameter.value_type));
        parameter.map(|parameter| (parameter.name.clone(), parameter.value_type)).ok_or_else(|| {
            let types: Vec<&str> = types.iter().map(|value_type| value_type.name()).collect();
            format!("`{name}` must be declared above this line, as a parameter of type {}", types.join(" or "))
        })
    }

    fn start_section(&mut self, declaration: &str) -> Result<(), String> {
        let (name, rest) = next_word(declaration);
        let is_name =
            name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        let title = rest.strip_prefix("--").or(rest.is_empty().then_some("")).filter(|_| is_name);
        let title = title.ok_or("write a section as `-- @section NAME -- Title`")?.trim().to_owned();
        if self.section_names().iter().any(|known| known.eq_ignore_ascii_case(name)) {
            return Err(format!("there is a section `{name}` already"));
        }
        let presentation = self.top.section.presentation.clone();
        let section = Section { name: name.to_owned(), title, presentation, ..Section::default() };
        self.sections.push(Query { section, ..Query::default() });
        Ok(())
    }
}

fn check_statements(report: &Report) -> Result<()> {
    let (origin, top) = (&report.origin, &report.top.sql);
    if let Some(table) = report.kept_tables.iter().find(|table| lexer::table_name(top.text(), table).is_none()) {
        return Err(Error::failed(format!("`@once {table}` names no table of the WITH clause")).at(origin));
    }
    if report.sections.is_empty() {
        return if top.is_blank() { Err(Error::usage("there is no SQL statement in it").at(origin)) } else { Ok(()) };
    }
    if let Some(offset) = lexer::main_select(top.text()) {
        let message = "only a WITH clause may stand above the first section; give this statement a `-- @section NAME`";
        return Err(report.fault(top.line_at(offset), message));
    }
    match report.sections.iter().find(|query| query.sql.is_blank()) {
        Some(query) => Err(Error::failed(format!("the section `{}` has no statement", query.section.name)).at(origin)),
        None => Ok(()),
    }
}
