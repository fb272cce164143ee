//! One HTML file that loads nothing. This module works out what the templates beside it show.

mod chart;
mod filters;
mod order;
mod table;

use std::io;

use serde::Serialize;

use super::gathered::{Gathered, Part};
use super::presentation::Form;
use super::templates::Templates;
use super::text::as_label;
use chart::Plot;
use filters::Filter;
use table::Table;

#[derive(Serialize)]
struct Page<'a> {
    title: &'a str,
    name: &'a str,
    description: &'a str,
    is_saved: bool,
    asked: &'a [(String, String)],
    notes: &'a [String],
    has_sections: bool,
    filters: &'a [Filter<'a>],
    sections: Vec<SectionView<'a>>,
}

#[derive(Serialize)]
struct SectionView<'a> {
    id: &'a str,
    title: &'a str,
    description: &'a str,
    notes: &'a [String],
    count: usize,
    figures: Vec<Vec<Figure<'a>>>,
    charts: Vec<Plot<'a>>,
    table: Option<Table<'a>>,
}

#[derive(Serialize)]
struct Figure<'a> {
    label: String,
    text: &'a str,
    is_number: bool,
}

pub fn render(gathered: &Gathered) -> io::Result<String> {
    let document = &gathered.document;
    let filters = filters::offered(gathered);
    let page = Page {
        title: document.heading(),
        name: &document.name,
        description: document.description.trim(),
        is_saved: document.is_saved,
        asked: &document.asked,
        notes: &gathered.notes,
        has_sections: document.has_sections,
        filters: &filters,
        sections: gathered.shown_parts().map(|part| section(gathered, part, &filters)).collect(),
    };
    Templates::new()?.render("page.html", &page)
}

fn section<'a>(gathered: &Gathered, part: &'a Part, filters: &[Filter]) -> SectionView<'a> {
    let section = &part.section;
    let is_figures = section.presentation.form == Some(Form::Figures);
    SectionView {
        id: if section.name.is_empty() { "result" } else { &section.name },
        title: if section.heading().is_empty() { "Rows" } else { section.heading() },
        description: &section.description,
        notes: &part.notes,
        count: part.rows.len(),
        figures: if is_figures { figures(part) } else { Vec::new() },
        charts: section.presentation.charts.iter().filter_map(|chart| Plot::of(chart, part)).collect(),
        table: (!is_figures && !part.rows.is_empty()).then(|| Table::of(part, filters, gathered.document.scheme)),
    }
}

fn figures(part: &Part) -> Vec<Vec<Figure<'_>>> {
    let rows = part.rows.iter().map(|row| {
        let filled = part.columns.iter().zip(row).filter(|(_, cell)| !cell.text.is_empty());
        filled
            .map(|(name, cell)| Figure { label: as_label(name), text: &cell.text, is_number: cell.number.is_some() })
            .collect()
    });
    rows.collect()
}
