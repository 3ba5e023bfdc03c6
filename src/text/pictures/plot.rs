//! A benchmark as SVG: time and memory against the board, on logarithmic axes. The unit is a pixel.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::svg;
use crate::problem::units;

const WIDTH: u32 = 920;
const HEIGHT: u32 = 400;
/// The title and the legend each have a line of this height above the panels.
const LINE_HEIGHT: i32 = 28;
const FONT_SIZE: i32 = 16;
const TITLE_FONT_SIZE: i32 = 19;
/// About the width of a letter, since we cannot measure the reader's font.
const LETTER_WIDTH: i32 = 7;
const MOST_TITLE_LETTERS: usize = 100;
const MOST_NAME_LETTERS: usize = 22;
/// The width that the labels of the boards share under a panel.
const LABELS_WIDTH: i32 = 400;
const LEGEND_LINE_WIDTH: i32 = 26;
const LEGEND_GAP: i32 = 22;
const PANEL_MARGIN: i32 = 14;
const STROKE_WIDTH: u32 = 2;
const MARKER_RADIUS: i32 = 4;
/// With more boards the markers would run together, so only some have them.
const MOST_MARKERS: usize = 40;

/// The colour of text, which can be read on white and on black.
const INK: RGBColor = RGBColor(0x7d, 0x7d, 0x7d);
const GRID_OPACITY: f64 = 0.25;
/// Enough for every method, `auto` and a program. All are of a middle lightness, for light and dark pages.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0x2f, 0x86, 0xd6),
    RGBColor(0xe0, 0x62, 0x1b),
    RGBColor(0x14, 0xa3, 0x78),
    RGBColor(0xc7, 0x62, 0xb0),
    RGBColor(0xc2, 0x9a, 0x10),
    RGBColor(0x8b, 0x78, 0xe6),
    RGBColor(0xe0, 0x3e, 0x5c),
    RGBColor(0x6f, 0x96, 0xa3),
];
/// Markers are regular polygons, each with its corners and its turn in degrees. They tell lines apart without colour.
const MARKERS: [(u32, f64); 5] = [(12, 0.0), (4, 45.0), (3, 0.0), (4, 0.0), (3, 180.0)];

pub(crate) struct Plot {
    pub title: String,
    /// The label of each board. The boards are evenly spaced, as the numbers of their range are.
    pub boards: Vec<String>,
    pub curves: Vec<Curve>,
}

pub(crate) struct Curve {
    pub name: String,
    /// For each board, the seconds and the bytes, if they were measured.
    pub points: Vec<Option<[f64; 2]>>,
}

/// What one panel shows.
struct PlotPanel {
    name: &'static str,
    /// The place of the panel's value in a point of a [`Curve`].
    index: usize,
    words: fn(f64) -> String,
    /// The middle of an axis that has no points.
    typical: f64,
}

const PANELS: [PlotPanel; 2] = [
    PlotPanel { name: "time", index: 0, words: seconds_in_words, typical: 0.03 },
    PlotPanel { name: "peak memory", index: 1, words: units::memory, typical: 3e7 },
];

/// A linear axis whose ticks are chosen by us.
struct TickedAxis {
    range: Range<f64>,
    ticks: Vec<f64>,
}

impl Ranged for TickedAxis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(value, pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.clone() }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// Minutes and hours would hide that the ticks are powers of ten.
fn seconds_in_words(seconds: f64) -> String {
    if seconds < 1.0 { units::time(seconds) } else { format!("{seconds:.0} s") }
}

fn font(size: i32) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK)
}

/// At most so many letters, all of which XML allows. The back end escapes its markup.
fn shown(text: &str, most_letters: usize) -> String {
    let start: String = text.chars().take(most_letters).map(svg::allowed).collect();
    if text.chars().count() > most_letters { start + "…" } else { start }
}

fn colour(curve: usize) -> RGBColor {
    COLOURS[curve % COLOURS.len()]
}

/// The marker of a curve, around the origin.
fn marker(curve: usize) -> Polygon<(i32, i32)> {
    let (corners, turn) = MARKERS[curve % MARKERS.len()];
    // A polygon with few corners needs a larger radius to look as large.
    let radius = f64::from(MARKER_RADIUS) + if corners <= 4 { 1.5 } else { 0.0 };
    let corner = |index| {
        let (sine, cosine) = (turn + 360.0 * f64::from(index) / f64::from(corners)).to_radians().sin_cos();
        ((radius * sine).round() as i32, (-radius * cosine).round() as i32)
    };
    Polygon::new(Vec::from_iter((0..corners).map(corner)), colour(curve).filled())
}

impl Plot {
    pub fn to_svg(&self) -> String {
        let mut body = String::new();
        let canvas = SVGBackend::with_string(&mut body, (WIDTH, HEIGHT)).into_drawing_area();
        self.draw(canvas).expect("drawing into a string cannot fail");
        svg::document(&self.title, [WIDTH, HEIGHT].map(f64::from), 0.0, 1.0, &body)
    }

    fn draw(&self, canvas: Canvas) -> Drawn {
        let centred = font(TITLE_FONT_SIZE).pos(Pos::new(HPos::Center, VPos::Center));
        canvas.draw_text(&shown(&self.title, MOST_TITLE_LETTERS), &centred, (WIDTH as i32 / 2, LINE_HEIGHT / 2))?;
        self.draw_legend(&canvas)?;
        let (_, below) = canvas.split_vertically(2 * LINE_HEIGHT);
        for (panel, area) in PANELS.iter().zip(below.split_evenly((1, PANELS.len()))) {
            self.draw_panel(panel, &area)?;
        }
        canvas.present()
    }

    fn draw_legend(&self, canvas: &Canvas) -> Drawn {
        let names: Vec<_> = self.curves.iter().map(|curve| shown(&curve.name, MOST_NAME_LETTERS)).collect();
        let width = |name: &String| LEGEND_LINE_WIDTH + (name.chars().count() as i32 + 1) * LETTER_WIDTH + LEGEND_GAP;
        let mut left = ((WIDTH as i32 - names.iter().map(width).sum::<i32>()) / 2).max(0);
        for (curve, name) in names.iter().enumerate() {
            let half = LEGEND_LINE_WIDTH / 2;
            let line = PathElement::new([(-half, 0), (half, 0)], colour(curve).stroke_width(STROKE_WIDTH));
            let style = font(FONT_SIZE).pos(Pos::new(HPos::Left, VPos::Center));
            let text = Text::new(name.clone(), (half + LETTER_WIDTH, 0), style);
            canvas.draw(&(EmptyElement::at((left + half, 3 * LINE_HEIGHT / 2)) + line + marker(curve) + text))?;
            left += width(name);
        }
        Ok(())
    }

    /// The boards that get a label: evenly spaced, and as many as fit.
    fn labelled_boards(&self) -> Vec<f64> {
        let longest = self.boards.iter().map(|label| label.chars().count()).max().unwrap_or(0);
        let fitting = (LABELS_WIDTH / ((longest as i32 + 2) * LETTER_WIDTH)).max(1) as usize;
        let step = self.boards.len().div_ceil(fitting).max(1);
        (0..self.boards.len()).step_by(step).map(|board| board as f64).collect()
    }

    /// The chart is drawn in the logarithms of the values. These are those of its ticks, from the lowest to the
    /// highest: powers of ten and, if those are few, also their doubles and fivefolds.
    fn ticks(&self, panel: &PlotPanel) -> Vec<f64> {
        const MOST_DIVIDED_DECADES: f64 = 2.0;
        let points = self.curves.iter().flat_map(|curve| curve.points.iter().flatten());
        let logarithms: Vec<_> =
            points.map(|point| point[panel.index].log10()).filter(|value| value.is_finite()).collect();
        let least = logarithms.iter().copied().reduce(f64::min).unwrap_or(panel.typical.log10());
        let most = logarithms.iter().copied().reduce(f64::max).unwrap_or(least);
        let (bottom, top) = (least.floor(), most.floor() + 1.0);
        let factors: &[f64] = if top - bottom <= MOST_DIVIDED_DECADES { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let within = |decade: i32| factors.iter().map(move |factor| f64::from(decade) + factor.log10());
        let ticks: Vec<_> = (bottom as i32..top as i32).flat_map(within).chain([top]).collect();
        // The axis runs from the last tick that is not above any point to the first that is above all.
        let not_above = |value: f64| ticks.partition_point(|&tick| tick <= value);
        ticks[not_above(least) - 1..=not_above(most)].to_vec()
    }

    fn draw_panel(&self, panel: &PlotPanel, area: &Canvas) -> Drawn {
        let ticks = self.ticks(panel);
        let values = TickedAxis { range: ticks[0]..ticks[ticks.len() - 1], ticks };
        let boards = TickedAxis { range: -0.5..self.boards.len() as f64 - 0.5, ticks: self.labelled_boards() };
        let mut chart = ChartBuilder::on(area)
            .margin(PANEL_MARGIN)
            .x_label_area_size(3 * FONT_SIZE)
            .y_label_area_size(5 * FONT_SIZE)
            .build_cartesian_2d(boards, values)?;
        // The nudge keeps a power of ten from being written as 1000 of the next smaller unit.
        let value_in_words = |logarithm: &f64| (panel.words)(10f64.powf(logarithm + 1e-9)).replace(".0 ", " ");
        chart
            .configure_mesh()
            .x_desc("board")
            .y_desc(panel.name)
            .x_label_formatter(&|board| self.boards[*board as usize].clone())
            .y_label_formatter(&value_in_words)
            .label_style(font(FONT_SIZE))
            .axis_desc_style(font(FONT_SIZE))
            .axis_style(INK)
            .bold_line_style(INK.mix(GRID_OPACITY))
            .draw()?;

        let marker_step = self.boards.len().div_ceil(MOST_MARKERS);
        for (index, curve) in self.curves.iter().enumerate() {
            let place =
                |(board, point): (usize, &Option<[f64; 2]>)| Some((board as f64, (*point)?[panel.index].log10()));
            let places: Vec<_> = curve.points.iter().enumerate().map(place).collect();
            // A board without a figure breaks the line.
            for unbroken in places.split(Option::is_none).filter(|unbroken| !unbroken.is_empty()) {
                let unbroken: Vec<_> = unbroken.iter().flatten().copied().collect();
                let marked = unbroken.iter().step_by(marker_step).map(|&place| EmptyElement::at(place) + marker(index));
                chart.draw_series([PathElement::new(unbroken.clone(), colour(index).stroke_width(STROKE_WIDTH))])?;
                chart.draw_series(marked)?;
            }
        }
        Ok(())
    }
}
