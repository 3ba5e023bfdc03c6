//! From a query's words to a table, and the coordinates that name its lines.

use std::path::Path;

use num_bigint::{BigInt, BigUint};

use super::args::{Layout, QueryArgs};
use super::console::Console;
use super::drawing;
use super::notation::{self, Extent, Ks, Sides, quote};
use crate::error::{Error, Result};
use crate::problem::{Pieces, Problem};
use crate::table::{Boards, Line, PieceRange, Span, Table};

pub(super) struct Query {
    pub table: Table,
    /// What was written as a range or as `each`, in the order of printing.
    pub axes: Vec<Axis>,
    offset: Option<BigInt>,
}

pub(super) enum Axis {
    Width(Span),
    Height(Span),
    /// A range, or `None` if its ends depend on the board: `each`, or a range with `max` in it.
    Pieces(Option<Span>),
}

impl Axis {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Width(_) => "width",
            Self::Height(_) => "height",
            Self::Pieces(_) => "pieces",
        }
    }

    /// Its values, unless they are some of 0, 1, 2, … that depend on the board.
    pub fn span(&self) -> Option<&Span> {
        match self {
            Self::Width(span) | Self::Height(span) => Some(span),
            Self::Pieces(span) => span.as_ref(),
        }
    }

    /// How many of its values come before this one, if it is one.
    pub fn position(&self, coordinate: &BigUint) -> Option<u64> {
        match self.span() {
            Some(span) => span.position(coordinate)?.try_into().ok(),
            None => coordinate.try_into().ok(),
        }
    }

    pub fn coordinate<'a>(&self, line: &'a Line) -> &'a BigUint {
        match self {
            Self::Width(_) => line.width,
            Self::Height(_) => line.height,
            Self::Pieces(_) => line.pieces.as_ref().unwrap_or(&BigUint::ZERO),
        }
    }
}

impl Query {
    pub fn new(args: &QueryArgs, layout: &Layout, console: &Console) -> Result<Self> {
        let model = args
            .model
            .clone()
            .ok_or_else(|| Error::invalid("a query starts with a model, such as dominoes or kings"))?;
        let fixed = |length: &BigUint| Extent { span: Span::only(length.clone()), is_range: false };
        let (problem, sides) = match (&args.drawing, &args.sides) {
            (Some(path), _) => {
                let drawing = drawing::read(path, args.free.as_deref())?;
                for note in &drawing.notes {
                    console.remark(format!("note: {note}"));
                }
                let drawn = drawing.problem(model);
                let sides = Sides { width: fixed(&drawn.width), height: Some(fixed(&drawn.height)) };
                (drawn, sides)
            }
            (None, Some(sides)) => (Problem::of(model, 0u32, 0u32), sides.clone()),
            (None, None) if notation::sides(&model.to_string()).is_ok() => {
                return Err(Error::Invalid(format!(
                    "a model is missing: write one before the board, as in dominoes {model}. If {model} is the tile, a board must follow"
                )));
            }
            (None, None) => return Err(Error::invalid("a board is needed: WxH, N for NxN, or --board FILE")),
        };
        if let Some(surplus) = &args.surplus {
            let side = &sides.width.span.first;
            return Err(Error::Invalid(match notation::number(surplus) {
                Ok(_) if sides.height.is_none() => {
                    format!(
                        "unexpected second number {surplus}; write {side}x{surplus} for that board, or -k {surplus} for that many pieces"
                    )
                }
                Ok(_) => {
                    format!("unexpected number {surplus} after the board; write -k {surplus} for that many pieces")
                }
                Err(_) => format!("unexpected {} after the board", quote(surplus)),
            }));
        }
        let problem = args.holes.iter().cloned().fold(problem, |problem, (x, y)| problem.hole(x, y));
        let mut template = Problem { modulus: args.modulus.clone(), ..problem.boundary(args.boundary) };

        let mut axes = Vec::from_iter(sides.width.is_range.then(|| Axis::Width(sides.width.span.clone())));
        axes.extend(
            sides.height.iter().filter(|height| height.is_range).map(|height| Axis::Height(height.span.clone())),
        );
        let boards = match (sides.height, layout.antidiagonals) {
            (Some(height), true) if axes.len() == 2 => Boards::Antidiagonals(sides.width.span, height.span),
            (_, true) => return Err(Error::invalid("--antidiagonals needs a range for both sides, as in 1..9x1..9")),
            (Some(height), false) => Boards::Grid(sides.width.span, height.span),
            (None, false) => Boards::Squares(sides.width.span),
        };
        let mut ks = None;
        match &args.pieces {
            Some(Ks::One(pieces)) => template.pieces = pieces.clone(),
            Some(Ks::Range(range)) => (template.pieces, ks) = (Pieces::Any, Some(range.clone())),
            None => {}
        }
        match &ks {
            Some(PieceRange::Fixed(span)) => axes.push(Axis::Pieces(Some(span.clone()))),
            Some(PieceRange::NearMax(_)) => axes.push(Axis::Pieces(None)),
            None if template.pieces == Pieces::Each => axes.push(Axis::Pieces(None)),
            None => {}
        }
        Ok(Self { table: Table { template, boards, ks }, axes, offset: layout.offset.clone() })
    }

    pub fn of(problem: &Problem) -> Self {
        Self { table: Table::of_heights(problem, Span::only(problem.height.clone())), axes: Vec::new(), offset: None }
    }

    pub fn allow_work_dir(&self, path: Option<&Path>) -> Result<()> {
        match path {
            Some(_) if !self.is_one_problem() => {
                Err(Error::invalid("a work folder serves one problem, so --work-dir takes no range"))
            }
            _ => Ok(()),
        }
    }

    /// Whether there is one board, and no range of pieces.
    pub fn is_one_problem(&self) -> bool {
        self.axes.iter().all(|axis| matches!(axis, Axis::Pieces(None)))
    }

    /// The range whose values index a b-file. Without one the lines are numbered.
    pub fn indexing_span(&self) -> Option<&Span> {
        match (&self.axes[..], &self.offset) {
            ([Axis::Width(span) | Axis::Height(span) | Axis::Pieces(Some(span))], None) => Some(span),
            _ => None,
        }
    }

    /// Whether a b-file's index is the number of pieces, in a range whose ends are only known with the counts.
    pub fn is_indexed_by_pieces(&self) -> bool {
        matches!(self.table.ks, Some(PieceRange::NearMax(_))) && self.axes.len() == 1 && self.offset.is_none()
    }

    /// The b-file index of a line, which is at this position.
    pub fn index_of(&self, line: &Line, position: u64) -> BigInt {
        match &line.pieces {
            Some(pieces) if self.is_indexed_by_pieces() => pieces.clone().into(),
            _ => self.index(position),
        }
    }

    /// The b-file index of the line at this position, from 0.
    pub fn index(&self, position: u64) -> BigInt {
        match self.indexing_span() {
            Some(span) => span.nth(position).into(),
            None => self.offset.clone().unwrap_or_default() + position,
        }
    }

    /// The position of the line with this b-file index, if that can be one.
    pub fn position(&self, index: &BigInt) -> Option<u64> {
        match self.indexing_span() {
            Some(span) => span.position(&index.to_biguint()?)?.try_into().ok(),
            None => (index - self.offset.clone().unwrap_or_default()).try_into().ok(),
        }
    }
}
