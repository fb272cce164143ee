//! The directives that say all they have to say on their own line.

use super::model::{Need, Query, Report};
use crate::output::{Presentation, Section};
use crate::query::parameter::next_word;
use crate::query::types::Type;
use crate::suggest::advice;

/// A word that is one letter away from one of these is a slip. The short directives are too much like handles.
const CHECKED_FOR_SLIPS: [&str; 7] = ["param", "needs", "example", "include", "section", "notice", "chart"];

impl Report {
    /// The query that the next line of the file belongs to.
    pub(super) fn last_query(&mut self) -> &mut Query {
        self.sections.last_mut().unwrap_or(&mut self.top)
    }

    /// Takes `-- @word rest`. False if it is a mere comment, such as one that starts with a handle.
    pub(super) fn take_directive(&mut self, word: &str, rest: &str) -> Result<bool, String> {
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
