//! Plotting an experiment as SVG.

use std::collections::BTreeMap;
use std::error::Error;
use std::ops::Range;
use std::time::Duration;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::results::{RunMatrix, cost_ratios};
use super::summary::{geometric_mean, median};
use super::{Results, Run};
use crate::analysis::text::printable;

/// A picture of an experiment. See [`Results::plot`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Plot {
    /// How many instances each strategy solves with a proof, against the time allowed for each.
    SolvedByTime,
    /// The states generated in each solved run, on a log axis, against the moves of its solution. A line
    /// joins a strategy's medians, at the lengths where it solved all that any strategy did.
    NodesByLength,
    /// The cost of each solution, proved or not, over the optimum where that is known, against the
    /// states generated. Both axes are logarithmic, and a marker shows a strategy's geometric means.
    CostByNodes,
}

impl Plot {
    /// Every plot.
    pub const ALL: &[Self] = &[Self::SolvedByTime, Self::NodesByLength, Self::CostByNodes];
}

const PANEL: (u32, u32) = (520, 390);
const LEGEND_LINE: u32 = 22;
const FONT: (&str, u32) = ("sans-serif", 16);
/// A generous width for a character of that font.
const CHARACTER: u32 = 8;
/// Okabe and Ito's colours, which colour-blind readers can tell apart, without the yellow.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
/// The corners of each marker: a square, a triangle, a diamond, and a triangle upside down.
const MARKERS: [&[(i32, i32)]; 4] = [
    &[(-3, -3), (3, -3), (3, 3), (-3, 3)],
    &[(0, -5), (4, 3), (-4, 3)],
    &[(0, -5), (4, 0), (0, 5), (-4, 0)],
    &[(0, 5), (4, -3), (-4, -3)],
];

type Area<'s> = DrawingArea<SVGBackend<'s>, Shift>;
type Drawn = Result<(), Box<dyn Error>>;
type Point = (f64, f64);

impl Results {
    /// An SVG picture of `plots` side by side, above one legend.
    pub fn plot(&self, plots: &[Plot]) -> String {
        let mut svg = String::new();
        draw(&self.table(), plots, &mut svg).expect("drawing into a string cannot fail");
        svg
    }
}

fn draw(table: &RunMatrix, plots: &[Plot], svg: &mut String) -> Drawn {
    let panels = plots.len().max(1);
    let width = PANEL.0 * panels as u32;
    let legend = Legend::new(table.columns.iter().map(|&(label, _)| label), width);
    let page = SVGBackend::with_string(svg, (width, PANEL.1 + legend.height())).into_drawing_area();
    page.fill(&WHITE)?;
    let (above, below) = page.split_vertically(PANEL.1);
    for (plot, area) in plots.iter().zip(above.split_evenly((1, panels))) {
        match plot {
            Plot::SolvedByTime => solved_by_time(table).draw(&area)?,
            Plot::NodesByLength => nodes_by_length(table).draw(&area)?,
            Plot::CostByNodes => cost_by_nodes(table).draw(&area)?,
        }
    }
    legend.draw(&below)?;
    Ok(page.present()?)
}

fn solved_by_time(table: &RunMatrix) -> Panel {
    let time = |run: &Run| (run.stats.elapsed.as_nanos().max(1) as f64).log10();
    let all = table.columns.iter().flat_map(|(_, runs)| runs).flatten().map(|run| time(run));
    // Past the longest run, nothing is known of those that were stopped.
    let longest = all.clone().fold(0.0, f64::max);
    let series = table.columns.iter().map(|(_, runs)| {
        let solved = runs.iter().flatten().filter(|run| run.solved().is_some());
        let mut times = Vec::from_iter(solved.map(|run| time(run)));
        times.sort_by(f64::total_cmp);
        let steps = (0..).zip(&times).flat_map(|(n, &at)| [(at, n.into()), (at, (n + 1).into())]);
        let mut line = Vec::from_iter(steps);
        let marked = Vec::from_iter(line.last().copied());
        line.push((longest, times.len() as f64));
        Series { line, marked, scattered: Vec::new() }
    });
    let duration =
        |exponent| format!("{:?}", Duration::from_nanos(10_f64.powf(exponent).round() as u64));
    Panel {
        x: Axis::over("time allowed for each instance", all, duration),
        y: Axis::over("instances solved", [0.0, table.instances.len() as f64], plain),
        series: series.collect(),
    }
}

fn nodes_by_length(table: &RunMatrix) -> Panel {
    let series = Vec::from_iter(table.columns.iter().map(|(_, runs)| {
        // An instance that it did not solve has the length that another strategy found.
        let mut by_length = BTreeMap::<u32, Vec<Option<f64>>>::new();
        for (instance, own) in runs.iter().enumerate() {
            let own = own.filter(|run| run.solved().is_some());
            let mut any = own.into_iter().chain(table.runs_on(instance));
            if let Some(solution) = any.find_map(Run::solved) {
                by_length.entry(solution.moves).or_default().push(own.map(nodes));
            }
        }
        let mut series = Series::default();
        for (moves, counts) in by_length {
            let (solved, point) = (counts.iter().flatten(), |n: f64| (moves.into(), n.log10()));
            series.scattered.extend(solved.clone().copied().map(point));
            let is_whole = !counts.contains(&None);
            series.line.extend(median(solved.copied()).filter(|_| is_whole).map(point));
        }
        Series { marked: series.line.clone(), ..series }
    }));
    let points = || series.iter().flat_map(|series| &series.scattered);
    let x = Axis::over("moves in the solution", points().map(|point| point.0), plain);
    let y = Axis::over("states generated", points().map(|point| point.1), power_of_ten);
    Panel { x, y, series }
}

fn cost_by_nodes(table: &RunMatrix) -> Panel {
    let optima = table.optima();
    let series = Vec::from_iter(table.columns.iter().map(|(_, runs)| {
        let (ratios, point) = (cost_ratios(runs, &optima), |x: f64, y: f64| (x.log10(), y.log2()));
        let mean_nodes = geometric_mean(ratios.iter().map(|(run, _)| nodes(run)));
        let mean = point(mean_nodes, geometric_mean(ratios.iter().map(|&(_, ratio)| ratio)));
        Series {
            line: Vec::new(),
            marked: Vec::from_iter((!ratios.is_empty()).then_some(mean)),
            scattered: ratios.iter().map(|&(run, ratio)| point(nodes(run), ratio)).collect(),
        }
    }));
    let points = || series.iter().flat_map(|series| &series.scattered);
    let x = Axis::over("states generated", points().map(|point| point.0), power_of_ten);
    let ratios = points().map(|point| point.1).chain([0.0]);
    let y = Axis::over("cost over the optimum", ratios, |exponent| plain(exponent.exp2()) + "×");
    Panel { x, y, series }
}

fn nodes(run: &Run) -> f64 {
    run.stats.generated.max(1) as f64
}

fn plain(number: f64) -> String {
    format!("{number:.0}")
}

fn power_of_ten(exponent: f64) -> String {
    let raised = |digit: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit.to_digit(10)? as usize);
    "10".chars().chain(plain(exponent).chars().filter_map(raised)).collect()
}

/// One plot. On a log axis, its coordinates are exponents.
struct Panel {
    x: Axis,
    y: Axis,
    series: Vec<Series>,
}

struct Axis {
    title: &'static str,
    range: Range<f64>,
    label: fn(f64) -> String,
}

/// What is drawn of one strategy.
#[derive(Default)]
struct Series {
    line: Vec<Point>,
    marked: Vec<Point>,
    scattered: Vec<Point>,
}

impl Axis {
    /// An axis from one whole number to another, which holds `values`.
    fn over(
        title: &'static str,
        values: impl IntoIterator<Item = f64>,
        label: fn(f64) -> String,
    ) -> Self {
        let widen = |(least, most): Point, (low, high): Point| (least.min(low), most.max(high));
        let spans = values.into_iter().map(|value| (value.floor(), value.ceil()));
        let (least, most) = spans.reduce(widen).unwrap_or_default();
        Self { title, range: least..most.max(least + 1.0), label }
    }

    /// Few enough that each falls on a whole number.
    fn ticks(&self) -> usize {
        ((self.range.end - self.range.start) as usize + 1).min(10)
    }
}

impl Panel {
    fn draw(&self, area: &Area) -> Drawn {
        let Self { x, y, series } = self;
        let mut chart = (ChartBuilder::on(area).margin(14).margin_right(28))
            .x_label_area_size(46)
            .y_label_area_size(62)
            .build_cartesian_2d(x.range.clone(), y.range.clone())?;
        (chart.configure_mesh().max_light_lines(0).bold_line_style(BLACK.mix(0.1)))
            .label_style(FONT)
            .x_desc(x.title)
            .x_labels(x.ticks())
            .x_label_formatter(&|&at| (x.label)(at))
            .y_desc(y.title)
            .y_labels(y.ticks())
            .y_label_formatter(&|&at| (y.label)(at))
            .draw()?;
        // Many thousands of runs fall on far fewer pixels.
        let (left, top) = area.get_base_pixel();
        let pixels = |points: &[Point]| {
            let on_page = points.iter().map(|point| chart.backend_coord(point));
            let mut pixels = Vec::from_iter(on_page.map(|(x, y)| (x - left, y - top)));
            pixels.dedup();
            pixels
        };
        for (number, series) in series.iter().enumerate() {
            let mut scattered = pixels(&series.scattered);
            scattered.sort_unstable();
            scattered.dedup();
            for at in scattered {
                area.draw(&Circle::new(at, 2, colour(number).mix(0.35).filled()))?;
            }
        }
        for (number, series) in series.iter().enumerate() {
            draw_line(area, number, pixels(&series.line), &pixels(&series.marked))?;
        }
        Ok(())
    }
}

fn colour(number: usize) -> RGBColor {
    COLOURS[number % COLOURS.len()]
}

/// Draws in the colour and with the marker of strategy `number`.
fn draw_line(area: &Area, number: usize, line: Vec<(i32, i32)>, marked: &[(i32, i32)]) -> Drawn {
    area.draw(&PathElement::new(line, colour(number).stroke_width(2)))?;
    for (x, y) in marked {
        let corners = MARKERS[number % MARKERS.len()].iter().map(|(dx, dy)| (x + dx, y + dy));
        area.draw(&Polygon::new(Vec::from_iter(corners), colour(number)))?;
    }
    Ok(())
}

/// The labels, flowing in lines beneath the plots, where they can hide no data.
struct Legend(Vec<(String, (u32, u32))>);

impl Legend {
    const INDENT: u32 = 76;
    /// The width of the sample of a line, with the gap after it.
    const SAMPLE: u32 = 34;

    fn new<'l>(labels: impl Iterator<Item = &'l str>, width: u32) -> Self {
        let longest = ((width - Self::INDENT - Self::SAMPLE) / CHARACTER) as usize;
        let (mut x, mut y) = (Self::INDENT, LEGEND_LINE / 2);
        let place = |label: &str| {
            let mut label = printable(label);
            if let Some((end, _)) = label.char_indices().nth(longest) {
                label.replace_range(end.., "…");
            }
            // Characters of three bytes and more are mostly the wide ones.
            let cells: usize =
                label.chars().map(|character| character.len_utf8().div_ceil(2)).sum();
            let needed = Self::SAMPLE + CHARACTER * cells as u32;
            if x > Self::INDENT && x + needed > width {
                (x, y) = (Self::INDENT, y + LEGEND_LINE);
            }
            let at = (x, y);
            x += needed + 2 * CHARACTER;
            (label, at)
        };
        Self(labels.map(place).collect())
    }

    fn height(&self) -> u32 {
        self.0.last().map_or(0, |(_, (_, y))| y + LEGEND_LINE)
    }

    fn draw(&self, area: &Area) -> Drawn {
        for (number, (label, (x, y))) in self.0.iter().enumerate() {
            let (x, y) = (*x as i32, *y as i32);
            draw_line(area, number, vec![(x, y), (x + 28, y)], &[(x + 14, y)])?;
            area.draw(&Text::new(label.as_str(), (x + Self::SAMPLE as i32, y - 5), FONT))?;
        }
        Ok(())
    }
}
