//! How a section wants to be shown: what its `@chart`, `@show` and `@role` lines say.

use itertools::Itertools;

use crate::named_enum::named_enum;
use crate::suggest::advice;

named_enum!(
    /// The form that a section's rows take.
    Form {
        Table = "table",
        /// A table whose first count has a bar, and whose lists are clipped to a line.
        Ranking = "ranking",
        /// Changes, each a sentence with its links.
        List = "list",
        /// Each column of a row is a named figure.
        Figures = "figures",
        /// The entries of an Atom feed. The other formats pass over such a section.
        Feed = "feed",
    }
);

named_enum!(
    /// What a column is to a list or a feed.
    Role {
        /// The sentence.
        Text = "text",
        /// Stands before the sentence, as a component does.
        Prefix = "prefix",
        /// The row's address.
        Link = "link",
        /// References, one of which the address belongs to.
        Refs = "refs",
        /// Neighbouring rows that agree in these columns stand under one heading.
        Group = "group",
        /// Shown as a badge where it is true, or where it has the value that the directive gives.
        Flag = "flag",
        /// A row that has a value here is highlighted.
        Mark = "mark",
        /// A page offers a choice of its values.
        Filter = "filter",
        /// When a feed's entry last changed.
        Updated = "updated",
        /// When what a feed's entry tells of came out.
        Published = "published",
        /// For programs: a document for people leaves it out.
        Hidden = "hidden",
    }
);

/// `@show changes` is `@show list` with these roles, those of the store's usual columns.
const CHANGE_ROLES: [&str; 9] = [
    "text text",
    "prefix component advisory",
    "refs refs",
    "link url",
    "flag is_breaking is_security is_removal is_deprecation is_warning certainty=likely",
    "flag severity=critical severity=high severity=medium severity=low",
    "mark used_at symbol",
    "filter project kind sigs version",
    "hidden change_id entry_id",
];

named_enum!(ChartKind { Bar = "bar", Line = "line", Stacked = "stacked" });

#[derive(Debug, Clone)]
pub struct Chart {
    pub kind: ChartKind,
    pub label: String,
    pub values: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Presentation {
    pub form: Option<Form>,
    /// Whether people are spared the section when it has no rows.
    pub is_optional: bool,
    pub charts: Vec<Chart>,
    /// Each with its column, which a flag may follow with `=VALUE`. A section need not have all of these columns.
    roles: Vec<(Role, String)>,
}

impl Presentation {
    pub const DIRECTIVES: [&str; 3] = ["chart", "role", "show"];

    /// Reads one of `DIRECTIVES`. `rest` is what follows it on its line; a column's name may stand in quotes.
    pub fn take(&mut self, directive: &str, rest: &str) -> Result<(), String> {
        let words = shlex::split(rest).ok_or("a quote is not closed")?;
        let unknown = |what, word: &str, known| format!("unknown {what} `{word}`{}", advice(word, known));
        match (directive, &words[..]) {
            ("chart", [kind, label, values @ ..]) if !values.is_empty() => {
                let kind = ChartKind::from_name(kind).ok_or_else(|| unknown("chart", kind, ChartKind::NAMES))?;
                self.charts.push(Chart { kind, label: label.clone(), values: values.to_vec() });
            }
            ("role", [role, columns @ ..]) if !columns.is_empty() => {
                let role = Role::from_name(role).ok_or_else(|| unknown("role", role, Role::NAMES))?;
                self.roles.extend(columns.iter().map(|column| (role, column.clone())));
            }
            ("show", [form, ..]) if form == "changes" => {
                self.take("show", &rest.replacen("changes", "list", 1))?;
                CHANGE_ROLES.iter().try_for_each(|roles| self.take("role", roles))?;
            }
            ("show", [form, rest @ ..]) if rest.is_empty() || rest == ["optional"] => {
                self.form = Some(Form::from_name(form).ok_or_else(|| unknown("form", form, Form::NAMES))?);
                self.is_optional = !rest.is_empty();
            }
            ("chart", _) => return Err("write it as `-- @chart bar|line|stacked LABEL_COLUMN VALUE_COLUMN...`".into()),
            ("role", _) => return Err("write it as `-- @role ROLE COLUMN...`".into()),
            _ => return Err(format!("write it as `-- @show {}|changes [optional]`", Form::NAMES.join("|"))),
        }
        Ok(())
    }

    /// Fails if a chart names a column that the result lacks.
    pub fn check(&self, columns: &[String]) -> Result<(), String> {
        let mut names = self.charts.iter().flat_map(|chart| chart.values.iter().chain([&chart.label]));
        match names.find(|name| position(columns, name).is_none()) {
            Some(name) => Err(format!("`@chart` names no column of the result: `{name}`{}", advice(name, columns))),
            None => Ok(()),
        }
    }

    pub fn is_feed(&self) -> bool {
        self.form == Some(Form::Feed)
    }

    pub(super) fn has_roles(&self) -> bool {
        !self.roles.is_empty()
    }

    pub(super) fn columns_with(&self, wanted: Role, columns: &[String]) -> Vec<usize> {
        self.roles_in(columns).into_iter().filter(|(role, ..)| *role == wanted).map(|(_, column, _)| column).collect()
    }

    /// Each role that one of these columns has, with the column's place and the value after its `=`.
    pub(super) fn roles_in(&self, columns: &[String]) -> Vec<(Role, usize, Option<&str>)> {
        let found = self.roles.iter().filter_map(|(role, written)| {
            let (name, value) = written.split_once('=').map_or((&**written, None), |(name, value)| (name, Some(value)));
            Some((*role, position(columns, name)?, value))
        });
        found.unique().collect()
    }
}

impl Chart {
    /// Bars run sideways where their labels are names, which need the room. Periods and versions go left to right.
    pub(super) fn is_sideways(&self, has_scale: bool) -> bool {
        self.kind != ChartKind::Line && !has_scale
    }

    /// Where its label and its values are among `columns`.
    pub(super) fn positions(&self, columns: &[String]) -> Option<(usize, Vec<usize>)> {
        let values = self.values.iter().map(|name| position(columns, name)).collect::<Option<_>>()?;
        Some((position(columns, &self.label)?, values))
    }
}

/// In any case, as SQL finds a column.
fn position(columns: &[String], name: &str) -> Option<usize> {
    columns.iter().position(|column| column.eq_ignore_ascii_case(name))
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::output::tests::names;

    /// From directives without their `-- @`.
    pub fn presentation<'a>(lines: impl IntoIterator<Item = &'a str>) -> Result<Presentation, String> {
        let mut presentation = Presentation::default();
        for (directive, rest) in lines.into_iter().filter_map(|line| line.split_once(' ')) {
            presentation.take(directive, rest)?;
        }
        Ok(presentation)
    }

    #[test]
    fn a_column_may_be_quoted_and_is_found_in_any_case() {
        let first =
            presentation(["show list optional", "chart bar kind 'all of them' count(*)", "role flag a b=c"]).unwrap();
        assert_eq!(first.charts[0].values, ["all of them", "count(*)"]);
        assert_eq!(first.roles_in(&names("B x")), [(Role::Flag, 0, Some("c"))]);
    }

    #[test]
    fn a_slip_is_explained() {
        for (line, message) in [
            ("chart pie a b", "unknown chart `pie`"),
            ("chart bar a", "LABEL_COLUMN VALUE_COLUMN"),
            ("role txet a", "did you mean `text`?"),
            ("show list please", "[optional]"),
        ] {
            let error = presentation([line]).unwrap_err();
            assert!(error.contains(message), "{error}");
        }
        let error = presentation(["chart line day chnages"]).unwrap().check(&names("day changes")).unwrap_err();
        assert!(error.contains("did you mean `changes`?"), "{error}");
    }
}
