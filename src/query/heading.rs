//! What a document says of itself: its title, and what was asked.

use itertools::Itertools;

use super::checks::Question;
use super::report::Provenance;
use super::types::Type;
use crate::output::Document;

/// A title counts the projects if it would name more than this many.
const MOST_NAMED_PROJECTS: usize = 3;

impl Question<'_> {
    /// Without notes or rows.
    pub fn heading(&self) -> Document<'static> {
        let Self { report, arguments, .. } = self;
        let (title, description) = match &report.title {
            Some(title) => (self.filled(title), report.summary()),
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
    fn filled(&self, title: &str) -> String {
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
}
