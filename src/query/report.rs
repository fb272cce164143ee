//! A piece of SQL with what its comments declare: help, parameters, examples, includes and needs.

use super::lexer;
use super::parameter::{Parameter, flag_name};
use crate::error::{Error, Result};
use crate::named_enum::named_enum;
use crate::suggest::advice;

/// Fragments of SQL that reports share. `$1` and `$2` stand for the words after the name in `@include`.
const INCLUDES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/includes.rs"));

const DIRECTIVES: [&str; 4] = ["param", "needs", "example", "include"];

named_enum!(
    /// What a report is about that a changelog may not have, to explain an empty result.
    Need { Authors = "authors", Sigs = "sigs", Dependencies = "dependencies", Breaking = "breaking" }
);

#[derive(Debug, Clone, Default)]
pub struct Report {
    pub name: String,
    /// What messages call it: its file, or its name.
    pub origin: String,
    /// The leading comment. Its first paragraph is the summary.
    pub help: String,
    pub parameters: Vec<Parameter>,
    pub needs: Vec<Need>,
    /// The flags of each `@example`.
    pub examples: Vec<String>,
    /// With includes expanded, and no header.
    pub sql: String,
    /// For each line of `sql`, the line of the file that it came from.
    lines: Vec<usize>,
}

impl Report {
    pub fn parse(name: &str, origin: &str, text: &str) -> Result<Self> {
        let mut report = Self { name: name.to_owned(), origin: origin.to_owned(), ..Self::default() };
        for (number, line) in (1..).zip(text.lines()) {
            let comment = line.trim().strip_prefix("--").map(str::trim).filter(|comment| !comment.starts_with('@'));
            match comment {
                Some(comment) if report.sql.is_empty() => report.help.extend([comment, "\n"]),
                _ if report.sql.is_empty() && line.trim().is_empty() => {}
                _ => report
                    .take_line(line, "", number)
                    .map_err(|message| Error::failed(message).at(format_args!("{origin}:{number}")))?,
            }
        }
        report.help = report.help.trim().to_owned();
        if lexer::is_blank(&report.sql) {
            return Err(Error::usage("there is no SQL statement in it").at(origin));
        }
        for name in lexer::parameter_names(&report.sql) {
            if report.parameter(name).is_none() {
                report.parameters.push(Parameter::undeclared(name));
            }
        }
        Ok(report)
    }

    fn take_line(&mut self, line: &str, indent: &str, number: usize) -> Result<(), String> {
        let directive = line.trim().strip_prefix("--").and_then(|comment| comment.trim_start().strip_prefix('@'));
        match directive.map(|directive| directive.split_once(char::is_whitespace).unwrap_or((directive, ""))) {
            Some(("param", declaration)) => {
                // The first declaration wins, so a report can make an include's parameter required.
                let parameter = Parameter::parse(declaration)?;
                if self.parameter(&parameter.name).is_none() {
                    self.parameters.push(parameter);
                }
            }
            Some(("needs", what)) => self.needs.push(
                Need::from_name(what.trim())
                    .ok_or_else(|| format!("unknown need `{what}`{}", advice(what, Need::NAMES)))?,
            ),
            Some(("example", flags)) => self.examples.push(flags.trim().to_owned()),
            Some(("include", call)) => {
                self.include(call, &format!("{indent}{}", &line[..line.len() - line.trim_start().len()]), number)?
            }
            // Any other `@word` is a comment, such as a handle, unless it looks like a slip.
            Some((word, _))
                if let Some(meant) = DIRECTIVES.iter().find(|name| strsim::osa_distance(word, name) <= 1) =>
            {
                return Err(format!("unknown directive `@{word}`; did you mean `@{meant}`?"));
            }
            _ => {
                self.sql.extend([indent, line, "\n"]);
                self.lines.push(number);
            }
        }
        Ok(())
    }

    fn include(&mut self, call: &str, indent: &str, number: usize) -> Result<(), String> {
        // A comma after the call follows the included text, for the next table of a WITH.
        let (call, comma) = call.strip_suffix(',').map_or((call, ""), |call| (call, ","));
        let mut words = call.split_whitespace();
        let name = words.next().unwrap_or_default();
        let names = || INCLUDES.iter().map(|(name, _)| *name).collect::<Vec<_>>();
        let (_, text) = INCLUDES
            .iter()
            .find(|(known, _)| *known == name)
            .ok_or_else(|| format!("unknown include `{name}`{}", advice(name, &names())))?;
        let text =
            (1..).zip(words).fold((*text).to_owned(), |text, (place, word)| text.replace(&format!("${place}"), word));
        if text.contains("$1") || text.contains("$2") {
            return Err(format!("`@include {name}` needs more words after it"));
        }
        format!("{}{comma}", text.trim_end()).lines().try_for_each(|line| self.take_line(line, indent, number))
    }

    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.name == flag_name(name))
    }

    pub fn summary(&self) -> String {
        self.help.split("\n\n").next().unwrap_or_default().replace('\n', " ")
    }

    /// The file's line for a byte offset into `sql`.
    pub fn line_at(&self, offset: usize) -> usize {
        let index = self.sql.as_bytes().iter().take(offset).filter(|&&byte| byte == b'\n').count();
        self.lines.get(index).or(self.lines.last()).copied().unwrap_or(1)
    }

    /// A file that stands alone and runs as this report does, with the `given` values as its defaults.
    pub fn standalone(&self, given: &[(String, String)]) -> String {
        let mut lines: Vec<String> = self.help.lines().map(|line| format!("-- {line}").trim_end().to_owned()).collect();
        lines.extend((!lines.is_empty() && !self.parameters.is_empty()).then(|| "--".to_owned()));
        for parameter in &self.parameters {
            let values: Vec<String> = given
                .iter()
                .filter(|(name, _)| flag_name(name) == parameter.name)
                .map(|(_, value)| value.clone())
                .collect();
            let default = if values.is_empty() { parameter.default.clone() } else { values };
            lines.push(Parameter { default, ..parameter.clone() }.declaration());
        }
        lines.extend(self.needs.iter().map(|need| format!("-- @needs {}", need.name())));
        lines.extend(self.examples.iter().map(|flags| format!("-- @example {flags}")));
        lines.push(self.sql.clone());
        lines.join("\n")
    }
}
