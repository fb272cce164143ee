//! Writes a report out again, for `--show-sql`.

use super::model::{Occasion, Query, Report};
use crate::query::lexer;
use crate::query::sql::Sql;

impl Report {
    /// A file that stands alone and runs as this report does, with the `given` values as its defaults.
    pub fn standalone(&self, given: &[(String, String)]) -> String {
        let mut lines: Vec<String> = comment(&self.help).collect();
        lines.extend((!lines.is_empty() && !self.parameters.is_empty()).then(|| "--".to_owned()));
        lines.extend(self.parameters.iter().map(|parameter| parameter.declaration(given)));
        let is_followed = self.sections.is_empty() && !self.top.notices.is_empty();
        write_body(&self.top, is_followed, &mut lines);
        for query in &self.sections {
            let title = if query.section.title.is_empty() { "" } else { " -- " };
            lines.push(format!("-- @section {}{title}{}", query.section.name, query.section.title));
            lines.extend(comment(&query.section.description));
            write_body(query, true, &mut lines);
        }
        lines.join("\n")
    }
}

fn comment(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(|line| format!("-- {line}").trim_end().to_owned())
}

fn write_body(query: &Query, needs_semicolon: bool, lines: &mut Vec<String>) {
    lines.extend(query.directives.iter().cloned());
    lines.push(if needs_semicolon { ended(&query.sql) } else { query.sql.text().to_owned() });
    // Other programs would take a notice for a statement of its own, which lacks the tables of the WITH clause.
    let notice = |(occasion, sql): &(Occasion, Sql)| format!("/*\n-- @{}\n{}*/\n", occasion.name(), ended(sql));
    lines.extend(query.notices.iter().map(notice));
}

fn ended(sql: &Sql) -> String {
    let mut sql = sql.clone();
    if lexer::statement_end(sql.text()).is_none() {
        sql.push_sign(";");
    }
    sql.text().to_owned()
}
