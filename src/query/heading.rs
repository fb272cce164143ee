//! What a document says of itself: its title, and what was asked.

use itertools::Itertools;

use super::arguments::Arguments;
use super::checks::Scope;
use super::report::{Provenance, Report};
use super::types::Type;
use crate::output::Document;

/// Without notes or rows.
pub fn of(report: &Report, arguments: &Arguments, scope: &Scope) -> Document<'static> {
    let (title, description) = match &report.title {
        Some(title) => (filled(title, arguments, scope), report.summary()),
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
        subject: scope.names().into_iter().map(str::to_owned).chain(filters.into_iter().flatten()).collect(),
        has_sections: !report.sections.is_empty(),
        is_saved: report.provenance != Provenance::Typed,
        scheme: scope.scheme(),
        ..Document::default()
    }
}

/// The title with each `:name` replaced by its values, and without the parts in brackets that lack one.
fn filled(title: &str, arguments: &Arguments, scope: &Scope) -> String {
    let mut filled = String::new();
    for (part, is_bracketed) in title.split(['[', ']']).zip([false, true].into_iter().cycle()) {
        let mut pieces = part.split(':');
        let (mut text, mut is_complete) = (pieces.next().unwrap_or_default().to_owned(), true);
        for piece in pieces {
            let rest = piece.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
            let values = match arguments.report.parameter(&piece[..piece.len() - rest.len()]) {
                // A project that was not given stands for all.
                Some(parameter) if parameter.value_type == Type::Project => scope.summary(),
                Some(parameter) => arguments.shown(parameter),
                // The `@if` that has this parameter is left out.
                None if is_bracketed && piece.starts_with(char::is_alphabetic) => String::new(),
                None => format!(":{}", &piece[..piece.len() - rest.len()]),
            };
            is_complete &= !values.is_empty();
            text.extend([&values, rest]);
        }
        match is_bracketed {
            true if text == part => filled.extend(["[", part, "]"]),
            true if !is_complete => {}
            _ => filled += &text,
        }
    }
    filled.split_whitespace().join(" ")
}
