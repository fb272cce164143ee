//! Writes a report out again, for `--show-sql`.

use std::iter::chain;

use super::model::{Query, Report};
use crate::query::parameter::flag_name;
use crate::query::{lexer, prune};

impl Report {
    /// A file that stands alone and runs as this report does, with the `given` values as its defaults.
    pub fn standalone(&self, given: &[(String, String)]) -> String {
        let readers = Vec::from_iter(self.sections.iter().flat_map(Query::texts));
        let top = body(&self.top, &readers, self.sections.is_empty());
        // The copy of one section takes no flag that only the others read.
        let named = Vec::from_iter(chain([&*top], readers).flat_map(lexer::parameter_names).map(flag_name));
        let is_shown =
            |name: &String| !self.idle_parameters.contains(name) && (named.contains(name) || self.header_names(name));
        let parameters = self.parameters.iter().filter(|it| is_shown(&it.name)).map(|it| it.declaration(given));
        let mut lines: Vec<String> = comment(&self.help).collect();
        lines.extend((!lines.is_empty() && !self.parameters.is_empty()).then(|| "--".to_owned()));
        lines.extend(parameters);
        let ranges = self.ranges.iter().filter(|[first, _]| is_shown(first));
        lines.extend(ranges.map(|[first, last]| format!("-- @range {first} {last}")));
        lines.extend(self.component.iter().filter(|name| is_shown(name)).map(|name| format!("-- @component {name}")));
        let kept_tables = self.kept_tables.iter().filter(|table| lexer::table_name(&top, table).is_some());
        lines.extend(kept_tables.map(|table| format!("-- @once {table}")));
        lines.push(top);
        for query in &self.sections {
            let title = if query.section.title.is_empty() { "" } else { " -- " };
            lines.push(format!("-- @section {}{title}{}", query.section.name, query.section.title));
            lines.extend(comment(&query.section.description));
            // A shared table may read one that the section defines.
            lines.push(body(query, &Vec::from_iter(self.top.texts()), true));
        }
        lines.join("\n")
    }

    /// Whether the title or a `@range` has this parameter.
    fn header_names(&self, name: &String) -> bool {
        let in_title = |title: &String| title.contains(&format!(":{}", name.replace('-', "_")));
        self.ranges.as_flattened().contains(name) || self.title.as_ref().is_some_and(in_title)
    }
}

fn comment(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(|line| format!("-- {line}").trim_end().to_owned())
}

/// Has only the tables that the query or one of `readers` needs.
fn body(query: &Query, readers: &[&str], is_statement: bool) -> String {
    let readers = Vec::from_iter(query.texts().skip(1).chain(readers.iter().copied()));
    let sql = prune::without_unread_tables(query.sql.text(), &readers);
    let mut body: String = query.directives.iter().map(|line| format!("{line}\n")).collect();
    body += &if is_statement { lexer::ended(&sql) } else { sql };
    // Other programs would take a notice for a statement of its own, which lacks the tables of the WITH clause.
    let notices =
        query.notices.iter().map(|(occasion, sql)| format!("-- @{}\n{}", occasion.name(), lexer::ended(sql.text())));
    if !query.notices.is_empty() {
        body += &format!("\n/*\n{}*/\n", String::from_iter(notices));
    }
    body
}
