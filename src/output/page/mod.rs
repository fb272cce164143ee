//! One HTML file that loads nothing. This module works out what the templates beside it show.

mod chart;
mod filters;
mod table;

use std::collections::BTreeSet;
use std::io::Write;

use minijinja::value::Serde;
use minijinja::{Value, context};

use self::chart::Plot;
use self::filters::Filter;
use super::cell::Cell;
use super::gathered::{Gathered, gather};
use super::presentation::Form;
use super::{Document, templates};
use crate::error::Result;
use crate::version::Scheme;

struct Page<'a> {
    has_sections: bool,
    scheme: Option<Scheme>,
    filters: Vec<Filter<'a>>,
}

pub fn write(out: &mut impl Write, mut document: Document) -> Result<()> {
    let (sections, mut badges) = (gather(&mut document)?, BTreeSet::new());
    let Document { has_sections, scheme, .. } = document;
    let page = Page { has_sections, scheme, filters: filters::offered(&sections, scheme) };
    let page = context! {
        sections => Value::from_iter(sections.iter().map(|gathered| page.section(gathered, &mut badges))),
        badges => Serde(badges),
        filters => Serde(page.filters),
        title => document.heading(),
        name => &*document.name,
        description => &*document.description,
        is_saved => document.is_saved,
        asked => Serde(&document.asked),
        notes => Serde(&document.notes),
        has_sections,
    };
    Ok(out.write_all(templates::render("page.html", page)?.as_bytes())?)
}

impl Page<'_> {
    fn section(&self, gathered: &Gathered, badges: &mut BTreeSet<String>) -> Value {
        let Gathered { section, rows, notes, .. } = gathered;
        let (form, charts) = (section.presentation.form, &section.presentation.charts);
        let is_figures = form == Some(Form::Figures);
        let figure = |(label, cell): (String, &Cell)| context! { label, text => &*cell.text, is_number => cell.number.is_some() };
        let figures = rows.iter().filter(|_| is_figures).map(|row| Value::from_iter(gathered.figures(row).map(figure)));
        context! {
            id => if section.name.is_empty() { "result" } else { section.name.as_str() },
            title => section.heading(),
            description => &*section.description,
            notes => Serde(notes),
            rows => rows.len(),
            // The bars of a chart and the first few of a ranking are no count of anything.
            is_counted => matches!(form, None | Some(Form::Table | Form::List)) && charts.is_empty() && !section.is_limited,
            figures => Value::from_iter(figures),
            charts => Serde(Vec::from_iter(charts.iter().filter_map(|chart| Plot::of(chart, gathered)))),
            table => (!is_figures && !rows.is_empty()).then(|| self.table(gathered, badges)),
        }
    }
}
