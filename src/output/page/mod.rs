//! One HTML file that loads nothing. This module works out what the templates beside it show.

mod chart;
mod filters;
mod order;
mod table;

use std::collections::BTreeSet;
use std::io::Write;

use minijinja::value::Serde;
use minijinja::{Value, context};

use self::chart::Plot;
use self::filters::Filter;
use self::table::Table;
use super::cell::Cell;
use super::gathered::{Gathered, gather};
use super::presentation::Form;
use super::text::as_label;
use super::{Document, templates};
use crate::error::Result;

pub fn write(out: &mut impl Write, mut document: Document) -> Result<()> {
    let sections = gather(&mut document)?;
    let filters = filters::offered(&sections, document.scheme);
    let mut badges = BTreeSet::new();
    let page = context! {
        sections => Vec::from_iter(sections.iter().map(|gathered| section(&document, gathered, &filters, &mut badges))),
        badges => Serde(badges),
        filters => Serde(&filters),
        title => document.heading(),
        name => document.name,
        description => document.description,
        is_saved => document.is_saved,
        asked => Serde(document.asked),
        notes => document.notes,
        has_sections => document.has_sections,
    };
    Ok(out.write_all(templates::render("page.html", page)?.as_bytes())?)
}

/// Adds its badges to `badges`.
fn section(document: &Document, gathered: &Gathered, filters: &[Filter], badges: &mut BTreeSet<String>) -> Value {
    let (section, presentation) = (&gathered.section, &gathered.section.presentation);
    let is_figures = presentation.form == Some(Form::Figures);
    let figure = |(name, cell): (&String, &Cell)| {
        context! { label => as_label(name), text => &*cell.text, is_number => cell.number.is_some() }
    };
    let figures = gathered.rows.iter().filter(|_| is_figures).map(|row| {
        Value::from_iter(gathered.columns.iter().zip(row).filter(|(_, cell)| !cell.text.is_empty()).map(figure))
    });
    let table = (!is_figures && !gathered.rows.is_empty()).then(|| Table::of(gathered, filters, document));
    badges.extend(table.iter().flat_map(|table| table.badges.clone()));
    // The bars of a chart and the first few of a ranking are no count of anything.
    let is_counted =
        matches!(presentation.form, None | Some(Form::Table | Form::List)) && presentation.charts.is_empty();
    context! {
        id => if section.name.is_empty() { "result" } else { section.name.as_str() },
        title => section.heading(),
        description => &*section.description,
        notes => Serde(&gathered.notes),
        rows => gathered.rows.len(),
        count => (is_counted && !section.is_limited).then(|| table.as_ref().map_or(0, |table| table.count)),
        figures => Value::from_iter(figures),
        charts => Serde(Vec::from_iter(presentation.charts.iter().filter_map(|chart| Plot::of(chart, gathered)))),
        table => Serde(table),
    }
}
