//! What a report consists of, and the part of it that one question needs.

use std::iter::chain;

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::named_enum::named_enum;
use crate::output::Section;
use crate::query::parameter::{Parameter, flag_name};
use crate::query::sql::Sql;
use crate::query::types::Type;
use crate::query::{lexer, prune};
use crate::suggest::advice;

/// Where a report comes from.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Provenance {
    #[default]
    BuiltIn,
    /// A file of the user's.
    File,
    /// SQL on the command line, on standard input or in the shell.
    Typed,
}

named_enum!(
    /// What a report is about that a store may lack.
    Need { Authors = "authors", Sigs = "sigs", Dependencies = "dependencies", Breaking = "breaking", Git = "git" }
);

named_enum!(
    /// When a notice is given, and what it means.
    Occasion {
        Notice = "notice",
        /// The answer may be incomplete, so `--strict` fails.
        Gap = "gap",
        /// Given only if there are no rows, to say why.
        Empty = "empty",
    }
);

/// A statement with its notices: what stands above the first `@section`, or under one.
#[derive(Debug, Clone, Default)]
pub struct Query {
    pub section: Section,
    /// With includes expanded, and without directives and notices.
    pub sql: Sql,
    /// Statements whose rows are messages.
    pub notices: Vec<(Occasion, Sql)>,
    /// Its lines such as `-- @chart`, as written. Only those that say how it looks, or what it needs.
    pub directives: Vec<String>,
    pub needs: Vec<Need>,
    /// The words of `@empty TEXT`.
    pub why_empty: Option<String>,
}

impl Query {
    /// The SQL of its statement and then of its notices, as it is written.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        chain([&self.sql], self.notices.iter().map(|(_, sql)| sql)).map(Sql::text)
    }

    /// The statements of its notices, each behind the WITH clause of the query's own statement.
    pub fn notice_statements(&self) -> impl Iterator<Item = (Occasion, Sql)> {
        self.notices.iter().map(|(occasion, sql)| (*occasion, self.sql.with_clause().followed_by(sql)))
    }
}

#[derive(Debug, Clone, Default)]
pub struct Report {
    pub name: String,
    /// What messages call it: its file, or its name.
    pub origin: String,
    pub provenance: Provenance,
    /// As it is written.
    pub text: String,
    /// The leading comment. Its first paragraph is the summary.
    pub help: String,
    /// May name parameters, as in `Upgrade to :to`.
    pub title: Option<String>,
    /// Where the list of reports shows it.
    pub group: Option<String>,
    pub parameters: Vec<Parameter>,
    /// The names of those that have no value, and of whose filters nothing is left in the SQL.
    pub idle_parameters: Vec<String>,
    /// The flags of each `@example`.
    pub examples: Vec<String>,
    /// Pairs of parameters, of which the first may not be later than the second.
    pub ranges: Vec<[String; 2]>,
    /// The parameter whose values are components.
    pub component: Option<String>,
    /// Whether it has no answer without a `git:` source. A section that needs git is merely empty.
    pub needs_git: bool,
    /// Tables of the shared WITH clause that are worked out once, and not anew for each section.
    pub kept_tables: Vec<String>,
    /// The whole statement or, in a report with sections, the WITH clause that they share.
    pub top: Query,
    pub sections: Vec<Query>,
}

impl Report {
    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        let name = flag_name(name);
        self.parameters.iter().find(|parameter| parameter.name == name)
    }

    pub fn summary(&self) -> String {
        self.help.split("\n\n").next().unwrap_or_default().replace('\n', " ")
    }

    pub fn section_names(&self) -> Vec<String> {
        self.sections.iter().map(|query| query.section.name.clone()).collect()
    }

    /// The parameters that its SQL names, in order.
    pub fn named_parameters(&self) -> Vec<String> {
        let texts = chain([&self.top], &self.sections).flat_map(Query::texts);
        texts.flat_map(lexer::parameter_names).unique().map(flag_name).collect()
    }

    /// What gives its rows: its only statement, or each section as a whole.
    pub fn queries(&self) -> impl Iterator<Item = Query> {
        let only = self.sections.is_empty().then(|| self.top.clone());
        only.into_iter().chain(self.sections.iter().map(|section| self.completed(section)))
    }

    /// Every statement that it may run.
    pub fn statements(&self) -> impl Iterator<Item = Sql> {
        let of_sections = self.sections.iter().flat_map(|it| self.completed(it).notice_statements().collect_vec());
        let notices = self.top.notice_statements().chain(of_sections).map(|(_, sql)| sql);
        self.queries().map(|query| query.sql).chain(notices)
    }

    /// A section as a whole: its statement has the shared WITH clause, and it has the top's reasons to be empty.
    fn completed(&self, section: &Query) -> Query {
        let for_no_rows = self.top.notices.iter().filter(|(occasion, _)| *occasion == Occasion::Empty);
        Query {
            section: section.section.clone(),
            sql: self.top.sql.followed_by(&section.sql),
            notices: section.notices.iter().chain(for_no_rows).cloned().collect(),
            directives: [&self.top.directives[..], &section.directives].concat(),
            needs: [&section.needs[..], &self.top.needs].concat(),
            why_empty: section.why_empty.clone().or_else(|| self.top.why_empty.clone()),
        }
    }

    /// One of its sections, as an ordinary report.
    pub fn only_section(&self, name: &str) -> Result<Self> {
        let names = self.section_names();
        let Some(section) = self.sections.iter().find(|query| query.section.name.eq_ignore_ascii_case(name)) else {
            let lacking = if names.is_empty() { "sections".into() } else { format!("section `{name}`") };
            return Err(Error::usage(format!("--section: {} has no {lacking}{}", self.name, advice(name, &names))));
        };
        let mut top = self.completed(section);
        top.notices.extend(self.top.notices.iter().filter(|(occasion, _)| *occasion != Occasion::Empty).cloned());
        Ok(Self { top, sections: Vec::new(), ..self.clone() })
    }

    /// Without the filters and the `@if` parts whose parameters have no value. `given` has names and values as typed.
    /// A user's filters go only if the SQL `is_printed`: what is run stays as written, down to the names of its columns.
    pub fn narrowed_to(self, given: &[(String, String)], is_printed: bool) -> Result<Self> {
        let with_values = self.parameters.iter().filter(|it| it.is_required || !it.given_or_default(given).is_empty());
        let with_values = Vec::from_iter(with_values.map(|it| it.name.clone()));
        let mut report = self.read_again(&with_values)?;
        if report.provenance != Provenance::BuiltIn && !is_printed {
            return Ok(report);
        }
        // A flag that is not given is 0, and not NULL.
        let unset =
            report.parameters.iter().filter(|it| !with_values.contains(&it.name) && it.value_type != Type::Flag);
        report.idle_parameters = unset.map(|it| it.name.clone()).collect();
        // A copy takes the flags that its SQL still names, and both ends of a range, so their filters must stay.
        let mut kept = report.clone().without_filters(&with_values).named_parameters();
        let ranges = Vec::from_iter(report.ranges.iter().filter(|ends| ends.iter().any(|end| kept.contains(end))));
        kept.extend(ranges.into_iter().flatten().cloned());
        report.idle_parameters.retain(|name| !kept.contains(name));
        Ok(report.without_filters(&with_values))
    }

    fn without_filters(mut self, with_values: &[String]) -> Self {
        let has_value = |name: &str| {
            let name = flag_name(name);
            if self.idle_parameters.contains(&name) { Some(false) } else { with_values.contains(&name).then_some(true) }
        };
        for query in chain([&mut self.top], &mut self.sections) {
            for sql in chain([&mut query.sql], query.notices.iter_mut().map(|(_, sql)| sql)) {
                while let Some(text) = prune::needless_filter(sql.text(), has_value) {
                    sql.remove(text);
                }
            }
        }
        self
    }
}
