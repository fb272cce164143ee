//! Writes a report out again, for `--show-sql`.

use super::model::{Need, Query, Report};
use crate::query::lexer;
use crate::query::parameter::{Parameter, flag_name};
use crate::query::sql::Sql;

impl Report {
    /// A file that stands alone and runs as this report does, with the `given` values as its defaults.
    pub fn standalone(&self, given: &[(String, String)]) -> String {
        let mut lines: Vec<String> = comment(&self.help).collect();
        lines.extend((!lines.is_empty() && !self.parameters.is_empty()).then(|| "--".to_owned()));
        lines.extend(self.parameters.iter().map(|parameter| with_default(parameter, given).declaration()));
        lines.extend(self.ranges.iter().map(|[first, last]| format!("-- @range {first} {last}")));
        lines.extend(self.component.iter().map(|name| format!("-- @component {name}")));
        lines.extend(self.title.iter().map(|title| format!("-- @title {title}")));
        lines.extend(self.group.iter().map(|group| format!("-- @group {group}")));
        lines.extend(self.needs_git.then(|| format!("-- @needs {}", Need::Git.name())));
        lines.extend(self.examples.iter().map(|flags| format!("-- @example {flags}")));

        let shared = self.top.section.presentation.directives();
        lines.extend(shared.iter().cloned());
        let is_followed = self.sections.is_empty() && !self.top.notices.is_empty();
        write_body(&self.top, is_followed, &mut lines);
        for query in &self.sections {
            let title = if query.section.title.is_empty() { "" } else { " -- " };
            lines.push(format!("-- @section {}{title}{}", query.section.name, query.section.title));
            lines.extend(comment(&query.section.description));
            lines.extend(query.section.presentation.directives().into_iter().filter(|line| !shared.contains(line)));
            write_body(query, true, &mut lines);
        }
        lines.join("\n")
    }
}

fn comment(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(|line| format!("-- {line}").trim_end().to_owned())
}

fn with_default(parameter: &Parameter, given: &[(String, String)]) -> Parameter {
    let own = given.iter().filter(|(name, _)| flag_name(name) == parameter.name);
    let values: Vec<String> = own.map(|(_, value)| value.clone()).collect();
    Parameter { default: if values.is_empty() { parameter.default.clone() } else { values }, ..parameter.clone() }
}

fn write_body(query: &Query, needs_semicolon: bool, lines: &mut Vec<String>) {
    lines.extend(query.needs.iter().map(|need| format!("-- @needs {}", need.name())));
    lines.extend(query.why_empty.iter().map(|words| format!("-- @empty {words}")));
    lines.push(if needs_semicolon { ended(&query.sql) } else { query.sql.text().to_owned() });
    lines.extend(query.notices.iter().map(|(occasion, sql)| format!("-- @{}\n{}", occasion.name(), ended(sql))));
}

fn ended(sql: &Sql) -> String {
    let mut sql = sql.clone();
    if lexer::statement_end(sql.text()).is_none() {
        sql.push_sign(";");
    }
    sql.text().to_owned()
}
