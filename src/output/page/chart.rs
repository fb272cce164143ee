//! The geometry of a chart. Places are in percent of the plot, so that it stretches to any width while its text
//! keeps its size.

use serde::Serialize;

use crate::output::cell::Cell;
use crate::output::gathered::Gathered;
use crate::output::presentation::{Chart, ChartKind};
use crate::output::text::{as_label, is_on_a_scale};

/// Past these, a chart shows the first rows and says so.
const MOST_SIDEWAYS_ROWS: usize = 40;
const MOST_UPRIGHT_ROWS: usize = 1000;
/// Labels that do not fit side by side are turned upright. More than this many would not fit even so.
const MOST_LABELS: usize = 56;
/// With more upright bars or points than this, only the highest has its value written at it.
const MOST_VALUES: usize = 12;
const LONGEST_LABEL: usize = 22;
/// How much of its band a row's bars fill.
const FILL: f64 = 0.74;
const TICKS: f64 = 6.0;

#[derive(Serialize)]
pub struct Plot<'a> {
    is_sideways: bool,
    axis_name: String,
    series: Vec<String>,
    rows: usize,
    labels: Vec<Mark>,
    ticks: Vec<Mark>,
    zero: f64,
    thickness: f64,
    shapes: Vec<Shape<'a>>,
    /// For each series of a line chart, an SVG path in percent.
    lines: Vec<String>,
}

/// A text on an axis.
#[derive(Serialize)]
struct Mark {
    at: f64,
    text: String,
}

/// A bar, or with no size a point.
#[derive(Default, Serialize)]
struct Shape<'a> {
    row: usize,
    series: usize,
    label: &'a str,
    value: &'a str,
    /// What is written at its end: its value, or the sum of a stack.
    caption: Option<String>,
    /// Where its middle is on the axis of the labels.
    at: f64,
    /// Where it starts and ends on the axis of the values.
    from: f64,
    to: f64,
}

impl<'a> Plot<'a> {
    /// `None` if there is no number to draw.
    pub fn of(chart: &Chart, gathered: &'a Gathered) -> Option<Self> {
        let (label, values) = chart.positions(&gathered.columns)?;
        let is_sideways = chart.is_sideways(gathered.cells(label).all(|cell| is_on_a_scale(&cell.text)));
        let rows = gathered.rows.len().min(if is_sideways { MOST_SIDEWAYS_ROWS } else { MOST_UPRIGHT_ROWS });
        let mut shapes = shapes(chart.kind, &gathered.rows[..rows], label, &values);
        add_captions(&mut shapes, chart.kind, is_sideways);
        let scale = Scale::of(shapes.iter().map(|shape| shape.to))?;
        // SVG counts from the top.
        let place = |value| rounded(if is_sideways { scale.percent(value) } else { 100.0 - scale.percent(value) });
        let (band, lanes) = (100.0 / rows as f64, if chart.kind == ChartKind::Bar { values.len() } else { 1 });
        let thickness = band * FILL / lanes as f64;
        for shape in &mut shapes {
            let lane = (shape.series % lanes) as f64 - (lanes - 1) as f64 / 2.0;
            shape.at = rounded((shape.row as f64 + 0.5) * band + lane * thickness);
            (shape.from, shape.to) = (place(shape.from), place(shape.to));
        }
        let labels = labels(&gathered.rows[..rows], label);
        let ticks = Vec::from_iter(scale.ticks().map(|value| Mark { at: place(value), text: short_number(value) }));
        let lines = (0..values.len()).filter(|_| chart.kind == ChartKind::Line);
        Some(Self {
            is_sideways,
            axis_name: as_label(&gathered.columns[label]),
            series: values.iter().map(|&column| as_label(&gathered.columns[column])).collect(),
            rows,
            zero: place(0.0),
            thickness: rounded(thickness),
            lines: lines.map(|series| path(series, &shapes)).collect(),
            labels,
            ticks,
            shapes,
        })
    }
}

/// With their ends as values, and not yet in percent. A stack grows up from zero with positive values, and down with
/// negative ones.
fn shapes<'a>(kind: ChartKind, rows: &'a [Vec<Cell>], label: usize, values: &[usize]) -> Vec<Shape<'a>> {
    let mut shapes = Vec::new();
    for (row, cells) in rows.iter().enumerate() {
        let (label, mut stacks) = (&cells[label].text, [0.0, 0.0]);
        for (series, cell) in values.iter().map(|&column| &cells[column]).enumerate() {
            let Some(number) = cell.number else { continue };
            let stack = &mut stacks[usize::from(number < 0.0)];
            let from = if kind == ChartKind::Stacked { *stack } else { 0.0 };
            *stack = from + number;
            shapes.push(Shape { row, series, label, value: &cell.text, from, to: *stack, ..Shape::default() });
        }
    }
    shapes
}

/// At each bar, point or stack if there is room, and else at the highest.
fn add_captions(shapes: &mut [Shape], kind: ChartKind, is_sideways: bool) {
    let is_stacked = kind == ChartKind::Stacked;
    let stacks = shapes.chunk_by_mut(|one, other| is_stacked && one.row == other.row);
    let is_higher = |one: &&mut Shape, other: &&mut Shape| one.to.total_cmp(&other.to);
    let mut tops: Vec<&mut Shape> = stacks.filter_map(|stack| stack.iter_mut().max_by(is_higher)).collect();
    if !is_sideways && tops.len() > MOST_VALUES {
        tops = Vec::from_iter(tops.into_iter().max_by(is_higher));
    }
    for top in tops {
        top.caption = Some(if is_stacked { rounded(top.to).to_string() } else { top.value.to_owned() });
    }
}

/// The line breaks off where a row has no value.
fn path(series: usize, points: &[Shape]) -> String {
    let mut previous = None;
    let steps = points.iter().filter(|point| point.series == series).map(|point| {
        let is_joined = previous.replace(point.row).is_some_and(|row| row + 1 == point.row);
        format!("{}{} {}", if is_joined { 'L' } else { 'M' }, point.at, point.to)
    });
    steps.collect()
}

fn labels(rows: &[Vec<Cell>], column: usize) -> Vec<Mark> {
    let shortened = |text: &str| match text.chars().nth(LONGEST_LABEL) {
        Some(_) => text.chars().take(LONGEST_LABEL - 1).chain(['…']).collect(),
        None => text.to_owned(),
    };
    let at = |row: usize| rounded((row as f64 + 0.5) * 100.0 / rows.len() as f64);
    let labelled = (0..rows.len()).step_by(rows.len().div_ceil(MOST_LABELS));
    labelled.map(|row| Mark { at: at(row), text: shortened(&rows[row][column].text) }).collect()
}

/// The value axis. It includes zero, and has a tick at each round number.
struct Scale {
    /// In steps.
    low: f64,
    high: f64,
    step: f64,
}

impl Scale {
    fn of(values: impl Iterator<Item = f64> + Clone) -> Option<Self> {
        let (low, high) = (values.clone().reduce(f64::min)?.min(0.0), values.clone().reduce(f64::max)?.max(0.0));
        let are_whole = values.clone().all(|value| value.fract() == 0.0);
        let least = ((high - low) / TICKS).max(if are_whole { 1.0 } else { f64::MIN_POSITIVE });
        let unit = 10_f64.powf(least.log10().floor());
        let steps = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * unit);
        let step = steps.into_iter().find(|&step| step >= least && step.is_finite())?;
        Some(Self { low: low / step, high: (high / step).max(low / step + 1.0), step })
    }

    fn percent(&self, value: f64) -> f64 {
        (value / self.step - self.low) / (self.high - self.low) * 100.0
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        (self.low as i32..=self.high as i32).map(|steps| f64::from(steps) * self.step)
    }
}

fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}

/// `f32` drops the noise that multiplying a step such as 0.1 leaves.
fn short_number(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        1e-4..1e4 => format!("{}", value as f32),
        1e4..1e6 => format!("{}k", (value / 1e3) as f32),
        1e6..1e9 => format!("{}M", (value / 1e6) as f32),
        _ => format!("{value:.1e}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::tests::{names, section, set};
    use crate::value::Value;

    /// Each row is a label and two values.
    fn gathered(directive: &str, rows: &[[&str; 3]]) -> Gathered {
        let rows = Vec::from_iter(rows.iter().map(|row| row.map(|text| text.parse().map_or(text.into(), Value::Real))));
        Gathered { section: section("a", [directive]), ..Gathered::of(set(&names("label a b"), &rows)).unwrap() }
    }

    fn plot(gathered: &Gathered) -> Option<Plot<'_>> {
        Plot::of(&gathered.section.presentation.charts[0], gathered)
    }

    fn boxes(plot: &Plot) -> Vec<[f64; 3]> {
        plot.shapes.iter().map(|bar| [bar.at, bar.from, bar.to]).collect()
    }

    #[test]
    fn periods_stack_upwards_on_a_round_scale() {
        let gathered = gathered("chart stacked label a b", &[["2024", "10", "20"], ["Unreleased", "40", ""]]);
        let plot = plot(&gathered).unwrap();
        assert_eq!(plot.ticks.iter().map(|tick| tick.text.as_str()).collect::<Vec<_>>(), ["0", "10", "20", "30", "40"]);
        assert_eq!(boxes(&plot), [[25.0, 100.0, 75.0], [25.0, 75.0, 25.0], [75.0, 100.0, 0.0]]);
        assert_eq!(
            Vec::from_iter(plot.shapes.iter().map(|bar| bar.caption.as_deref())),
            [None, Some("30"), Some("40")]
        );
    }

    #[test]
    fn names_run_sideways_from_zero_in_both_directions() {
        let gathered = gathered("chart bar label a b", &[["fix", "3", "-1"]]);
        let plot = plot(&gathered).unwrap();
        assert_eq!((plot.zero, boxes(&plot)), (25.0, vec![[31.5, 25.0, 100.0], [68.5, 25.0, 0.0]]));
    }

    #[test]
    fn a_line_breaks_where_a_value_is_missing() {
        let gathered = gathered("chart line label a", &[["1", "0", ""], ["2", "2", ""], ["3", "", ""], ["4", "1", ""]]);
        assert_eq!(plot(&gathered).unwrap().lines, ["M12.5 100L37.5 0M87.5 50"]);
    }

    #[test]
    fn zeros_have_a_scale_and_words_have_no_chart() {
        assert_eq!(plot(&gathered("chart bar label a", &[["x", "0", ""]])).unwrap().ticks.len(), 2);
        assert!(plot(&gathered("chart bar label a", &[["x", "many", ""]])).is_none());
        assert!(plot(&gathered("chart stacked label a b", &[["x", "1e308", "1e308"]])).is_none());
    }
}
