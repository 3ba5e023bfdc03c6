//! From a query's words to a table, and the coordinates that name its lines.

use std::path::Path;

use num_bigint::{BigInt, BigUint};

use super::args::{Layout, QueryArgs};
use super::console::Console;
use super::drawing;
use super::notation::{self, Extent, Hole, Ks, Length, Sides, quote};
use crate::error::{Error, Result};
use crate::problem::{Pieces, Problem};
use crate::table::{Boards, Family, Line, PieceRange, Quadratic, Span, Table};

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
    /// Of a family.
    N(Span),
    /// Of x, if that is a weight.
    Power,
}

impl Axis {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Width(_) => "width",
            Self::Height(_) => "height",
            Self::Pieces(_) => "pieces",
            Self::N(_) => "n",
            Self::Power => "power",
        }
    }

    /// Its values, unless they are some of 0, 1, 2, … that depend on the board.
    pub fn span(&self) -> Option<&Span> {
        match self {
            Self::Width(span) | Self::Height(span) | Self::N(span) => Some(span),
            Self::Pieces(span) => span.as_ref(),
            Self::Power => None,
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
        let coordinate = match self {
            Self::Width(_) => return &line.board.width,
            Self::Height(_) => return &line.board.height,
            Self::Pieces(_) => &line.pieces,
            Self::N(_) => &line.board.n,
            Self::Power => &line.power,
        };
        coordinate.as_ref().unwrap_or(&BigUint::ZERO)
    }
}

/// The problem with no size unless it is drawn, and the sides.
fn board(args: &QueryArgs, console: &Console) -> Result<(Problem, Sides)> {
    let model =
        args.model.clone().ok_or_else(|| Error::invalid("a query starts with a model, such as dominoes or kings"))?;
    let fixed = |length: &BigUint| Length::Given(Extent { span: Span::only(length.clone()), is_range: false });
    match (&args.drawing, &args.sides) {
        (Some(path), _) => {
            let drawing = drawing::read(path, args.free.as_deref())?;
            for note in &drawing.notes {
                console.remark(format!("note: {note}"));
            }
            let drawn = drawing.problem(model);
            let sides = Sides { width: fixed(&drawn.width), height: Some(fixed(&drawn.height)) };
            Ok((drawn, sides))
        }
        (None, Some(sides)) => Ok((Problem::of(model, 0u32, 0u32), sides.clone())),
        (None, None) if notation::sides(&model.to_string()).is_ok() => Err(Error::Invalid(format!(
            "a model is missing: write one before the board, as in dominoes {model}. If {model} is the tile, a board must follow"
        ))),
        (None, None) => Err(Error::invalid("a board is needed: WxH, N for NxN, or --board FILE")),
    }
}

/// The error for a word after the board.
fn unexpected(surplus: &str, sides: &Sides) -> Error {
    Error::Invalid(match (notation::number(surplus), sides) {
        (Ok(_), Sides { width: Length::Given(width), height: None }) => format!(
            "unexpected second number {surplus}; write {}x{surplus} for that board, or -k {surplus} for that many pieces",
            width.span.first
        ),
        (Ok(_), _) => format!("unexpected number {surplus} after the board; write -k {surplus} for that many pieces"),
        (Err(_), _) => format!("unexpected {} after the board", quote(surplus)),
    })
}

fn n_without_range() -> Error {
    Error::invalid("n needs its values, as in -n 1..10")
}

/// The boards of sides that are numbers or ranges, and the axes of those ranges.
fn given_boards(sides: Sides, layout: &Layout) -> Result<(Boards, Vec<Axis>)> {
    let given = |length| if let Length::Given(extent) = length { Ok(extent) } else { Err(n_without_range()) };
    let (width, height) = (given(sides.width)?, sides.height.map(given).transpose()?);
    let mut axes = Vec::from_iter(width.is_range.then(|| Axis::Width(width.span.clone())));
    axes.extend(height.iter().filter(|height| height.is_range).map(|height| Axis::Height(height.span.clone())));
    let boards = match (height, layout.antidiagonals) {
        (Some(height), true) if axes.len() == 2 => Boards::Antidiagonals(width.span, height.span),
        (_, true) => return Err(Error::invalid("--antidiagonals needs a range for both sides, as in 1..9x1..9")),
        (Some(height), false) => Boards::Grid(width.span, height.span),
        (None, false) => Boards::Squares(width.span),
    };
    Ok((boards, axes))
}

fn family(args: &QueryArgs, ns: &Span, sides: Sides, layout: &Layout) -> Result<Family> {
    let second_range = || Error::invalid("-n goes with no other range, but for -k each");
    if layout.antidiagonals || matches!(args.pieces, Some(Ks::Range(_))) {
        return Err(second_range());
    }
    let in_n = |length| match length {
        Length::InN(quadratic) => Ok(quadratic),
        Length::Given(Extent { span, is_range: false }) => Ok(Quadratic::constant(span.first)),
        Length::Given(_) => Err(second_range()),
    };
    let width = in_n(sides.width)?;
    let height = sides.height.map_or(Ok(width.clone()), in_n)?;
    let pieces = if let Some(Ks::InN(pieces)) = &args.pieces { Some(pieces.clone()) } else { None };
    let moving = |hole: &Hole| if let Hole::InN(cell) = hole { Some((**cell).clone()) } else { None };
    let holes: Vec<_> = args.holes.iter().filter_map(moving).collect();
    if width.is_constant() && height.is_constant() && pieces.is_none() && holes.is_empty() {
        return Err(Error::invalid("-n needs an n in the board, in -k or in a hole, as in 2nxn"));
    }
    Ok(Family { ns: ns.clone(), width, height, pieces, holes })
}

impl Query {
    pub fn new(args: &QueryArgs, layout: &Layout, console: &Console) -> Result<Self> {
        let (problem, sides) = board(args, console)?;
        if let Some(surplus) = &args.surplus {
            return Err(unexpected(surplus, &sides));
        }
        let problem = problem.boundary(args.boundary).weights(args.weights.clone().unwrap_or_default().0);
        let mut template = Problem { modulus: args.modulus.clone(), ..problem };
        for hole in &args.holes {
            match hole {
                Hole::At(column, row) => template = template.hole(column.clone(), row.clone()),
                Hole::InN(_) if args.ns.is_none() => return Err(n_without_range()),
                Hole::InN(_) => {}
            }
        }
        let (boards, mut axes) = match &args.ns {
            None => given_boards(sides, layout)?,
            Some(Extent { span, .. }) => {
                let family = family(args, span, sides, layout)?;
                family.validate(&template)?;
                (Boards::Family(Box::new(family)), vec![Axis::N(span.clone())])
            }
        };
        let mut ks = None;
        match &args.pieces {
            Some(Ks::One(pieces)) => template.pieces = pieces.clone(),
            Some(Ks::Range(range)) => (template.pieces, ks) = (Pieces::Any, Some(range.clone())),
            Some(Ks::InN(_)) if args.ns.is_none() => return Err(n_without_range()),
            // Each board has its own number.
            Some(Ks::InN(_)) => template.pieces = Pieces::Exactly(BigUint::ZERO),
            None => {}
        }
        match &ks {
            Some(PieceRange::Fixed(span)) => axes.push(Axis::Pieces(Some(span.clone()))),
            Some(PieceRange::NearMax(_)) => axes.push(Axis::Pieces(None)),
            None if template.pieces == Pieces::Each => axes.push(Axis::Pieces(None)),
            None => axes.extend(template.has_variable().then_some(Axis::Power)),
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
        self.axes.iter().all(|axis| axis.span().is_none())
    }

    /// The range whose values index a b-file. Without one the lines are numbered.
    pub fn indexing_span(&self) -> Option<&Span> {
        match (&self.axes[..], &self.offset) {
            ([axis], None) => axis.span(),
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

/// For a command that takes one board, and no range.
pub(super) fn one_problem(args: &QueryArgs, console: &Console) -> Result<Problem> {
    let query = Query::new(args, &Layout::default(), console)?;
    if !query.is_one_problem() || query.table.ks.is_some() {
        return Err(Error::invalid("this command shows one board with one -k, so it takes no range"));
    }
    let [board, _] = query.table.boards.corners();
    Ok(query.table.problem(&board))
}
