//! The geometry of a chart. Places are in percent of the plot, so that it stretches to any width while its text
//! keeps its size.

use serde::Serialize;

use crate::output::gathered::Part;
use crate::output::presentation::{Chart, ChartKind};
use crate::output::text::{as_label, is_on_a_scale};

/// Past these, a chart shows the first rows and says so.
const MOST_SIDEWAYS_ROWS: usize = 40;
const MOST_UPRIGHT_ROWS: usize = 1000;
/// The room for labels under the plot on a wide screen, in characters. A phone shows every other one.
const CHARACTERS_UNDER_THE_PLOT: usize = 84;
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
    rows_left_out: usize,
    /// The characters of the longest text to the left of the plot.
    margin: usize,
    labels: Vec<Mark>,
    ticks: Vec<Mark>,
    zero: f64,
    bars: Vec<Shape<'a>>,
    points: Vec<Shape<'a>>,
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
#[derive(Debug, Serialize)]
struct Shape<'a> {
    series: usize,
    label: &'a str,
    value: &'a str,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

/// One value's extent on the value axis.
struct Extent {
    row: usize,
    series: usize,
    from: f64,
    to: f64,
}

impl<'a> Plot<'a> {
    /// `None` if there is no number to draw.
    pub fn of(chart: &Chart, part: &'a Part) -> Option<Self> {
        let (label, values) = chart.positions(&part.columns)?;
        let is_sideways = chart.is_sideways(part.cells(label).all(|cell| is_on_a_scale(&cell.text)));
        let rows = part.rows.len().min(if is_sideways { MOST_SIDEWAYS_ROWS } else { MOST_UPRIGHT_ROWS });
        let extents = extents(chart.kind, part, rows, &values);
        let scale = Scale::of(extents.iter().map(|extent| extent.to))?;
        let band = 100.0 / rows as f64;
        let lanes = if chart.kind == ChartKind::Bar { values.len() } else { 1 };
        let thickness = if chart.kind == ChartKind::Line { 0.0 } else { band * FILL / lanes as f64 };
        // SVG counts from the top.
        let place = |value| rounded(if is_sideways { scale.percent(value) } else { 100.0 - scale.percent(value) });
        let shapes = extents.iter().map(|&Extent { row, series, from, to }| {
            let along = rounded((row as f64 + 0.5) * band + ((series % lanes) as f64 - lanes as f64 / 2.0) * thickness);
            let (across, length) = (place(from).min(place(to)), rounded((place(to) - place(from)).abs()));
            let (x, y, width, height) = match is_sideways {
                true => (across, along, length, rounded(thickness)),
                false => (along, across, rounded(thickness), length),
            };
            let cells = &part.rows[row];
            Shape { series, label: &cells[label].text, value: &cells[values[series]].text, x, y, width, height }
        });
        let (points, bars): (Vec<_>, Vec<_>) = shapes.partition(|_| chart.kind == ChartKind::Line);
        let labels = labels(part.cells(label).take(rows).map(|cell| cell.text.as_str()).collect(), is_sideways);
        let ticks: Vec<Mark> =
            scale.ticks().map(|value| Mark { at: place(value), text: short_number(value) }).collect();
        let left = if is_sideways { &labels } else { &ticks };
        Some(Self {
            is_sideways,
            axis_name: as_label(&part.columns[label]),
            series: values.iter().map(|&column| as_label(&part.columns[column])).collect(),
            rows,
            rows_left_out: part.rows.len() - rows,
            margin: left.iter().map(|mark| mark.text.chars().count()).max().unwrap_or(0),
            zero: place(0.0),
            lines: (0..values.len())
                .filter(|_| !points.is_empty())
                .map(|series| path(series, &extents, &points))
                .collect(),
            labels,
            ticks,
            bars,
            points,
        })
    }
}

/// Cells that are no numbers are left out. A stack grows up from zero with positive values, and down with negative ones.
fn extents(kind: ChartKind, part: &Part, rows: usize, columns: &[usize]) -> Vec<Extent> {
    let mut extents = Vec::new();
    for (row, cells) in part.rows.iter().take(rows).enumerate() {
        let mut stacks = [0.0, 0.0];
        for (series, value) in
            columns.iter().enumerate().filter_map(|(series, &column)| Some((series, cells[column].number?)))
        {
            let stack = &mut stacks[usize::from(value < 0.0)];
            let (from, to) = match kind {
                ChartKind::Bar => (0.0, value),
                ChartKind::Line => (value, value),
                ChartKind::Stacked => (*stack, *stack + value),
            };
            *stack = to;
            extents.push(Extent { row, series, from, to });
        }
    }
    extents
}

/// The line breaks off where a row has no value.
fn path(series: usize, extents: &[Extent], points: &[Shape]) -> String {
    let mut previous = None;
    let steps = extents.iter().zip(points).filter(|(extent, _)| extent.series == series).map(|(extent, point)| {
        let is_joined = previous.replace(extent.row).is_some_and(|row| row + 1 == extent.row);
        format!("{}{} {}", if is_joined { 'L' } else { 'M' }, point.x, point.y)
    });
    steps.collect()
}

/// Every label beside a sideways chart, and as many as fit under an upright one.
fn labels(texts: Vec<&str>, is_sideways: bool) -> Vec<Mark> {
    let shortened = |text: &str| match text.chars().nth(LONGEST_LABEL) {
        Some(_) => text.chars().take(LONGEST_LABEL - 1).chain(['…']).collect(),
        None => text.to_owned(),
    };
    let longest = texts.iter().map(|text| text.chars().count().min(LONGEST_LABEL)).max().unwrap_or(0);
    let step = if is_sideways { 1 } else { (texts.len() * (longest + 2)).div_ceil(CHARACTERS_UNDER_THE_PLOT).max(1) };
    let at = |row: usize| rounded((row as f64 + 0.5) * 100.0 / texts.len() as f64);
    texts.iter().enumerate().step_by(step).map(|(row, text)| Mark { at: at(row), text: shortened(text) }).collect()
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
        let step = [1.0, 2.0, 5.0, 10.0]
            .map(|factor| factor * unit)
            .into_iter()
            .find(|&step| step >= least && step.is_finite())?;
        Some(Self { low: low / step, high: (high / step).max(low / step + 1.0), step })
    }

    fn percent(&self, value: f64) -> f64 {
        (value / self.step - self.low) / (self.high - self.low) * 100.0
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        (self.low as i32..=self.high as i32).map(|steps| f64::from(steps) * self.step)
    }
}

fn rounded(percent: f64) -> f64 {
    (percent * 1000.0).round() / 1000.0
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
    use crate::output::tests::{names, section};
    use crate::value::Value;

    /// Each row is a label and two values.
    fn part(directive: &str, rows: &[[&str; 3]]) -> Part {
        let mut part = Part::new(&section("a", [directive]), &names("label a b"));
        rows.iter()
            .for_each(|row| part.push(&row.map(|text| text.parse().map_or(Value::Text(text), Value::Real))).unwrap());
        part
    }

    fn plot(part: &Part) -> Option<Plot<'_>> {
        Plot::of(&part.section.presentation.charts[0], part)
    }

    fn boxes(plot: &Plot) -> Vec<[f64; 4]> {
        plot.bars.iter().map(|bar| [bar.x, bar.y, bar.width, bar.height]).collect()
    }

    #[test]
    fn periods_stack_upwards_on_a_round_scale() {
        let part = part("chart stacked label a b", &[["2024", "10", "20"], ["2025", "40", ""]]);
        let plot = plot(&part).unwrap();
        assert_eq!(plot.ticks.iter().map(|tick| tick.text.as_str()).collect::<Vec<_>>(), ["0", "10", "20", "30", "40"]);
        assert_eq!(boxes(&plot), [[6.5, 75.0, 37.0, 25.0], [6.5, 25.0, 37.0, 50.0], [56.5, 0.0, 37.0, 100.0]]);
    }

    #[test]
    fn names_run_sideways_from_zero_in_both_directions() {
        let part = part("chart bar label a b", &[["fix", "3", "-1"]]);
        let plot = plot(&part).unwrap();
        assert_eq!((plot.zero, boxes(&plot)), (25.0, vec![[25.0, 13.0, 75.0, 37.0], [0.0, 50.0, 25.0, 37.0]]));
    }

    #[test]
    fn a_line_breaks_where_a_value_is_missing() {
        let part = part("chart line label a", &[["1", "0", ""], ["2", "2", ""], ["3", "", ""], ["4", "1", ""]]);
        assert_eq!(plot(&part).unwrap().lines, ["M12.5 100L37.5 0M87.5 50"]);
    }

    #[test]
    fn zeros_have_a_scale_and_words_have_no_chart() {
        assert_eq!(plot(&part("chart bar label a", &[["x", "0", ""]])).unwrap().ticks.len(), 2);
        assert!(plot(&part("chart bar label a", &[["x", "many", ""]])).is_none());
        assert!(plot(&part("chart stacked label a b", &[["x", "1e308", "1e308"]])).is_none());
    }
}
