//! From a query's words to a table, and the coordinates that name its lines.

use std::path::Path;

use num_bigint::{BigInt, BigUint};

use super::args::{BfileArgs, RequestArgs};
use super::drawing;
use super::notation::{self, Extent, Hole, Ks, SideArgument, Sides, quote};
use crate::problem::{Error, Pieces, Problem, Result, Span};
use crate::table::{Axis, Boards, Family, FunctionOfN, Indexing, Line, Table};

pub(super) struct Request {
    pub table: Table,
    /// What was written as a range or as `each`, in the order of printing.
    pub axes: Vec<Axis>,
    offset: Option<BigInt>,
}

/// The problem with no size unless it is drawn, and the sides.
fn board(args: &RequestArgs) -> Result<(Problem, Sides)> {
    let model =
        args.model.clone().ok_or_else(|| Error::invalid("a query starts with a model, such as dominoes or kings"))?;
    let fixed = |length: &BigUint| SideArgument::Given(Extent { span: Span::only(length.clone()), is_range: false });
    match (&args.drawing, &args.sides) {
        (Some(path), _) => {
            let drawing = drawing::read(path, args.free.as_deref(), args.separator)?;
            let drawn = if args.height.is_some() { drawing.repeated(model, 0u32) } else { drawing.problem(model) };
            let height = args.height.clone().unwrap_or_else(|| fixed(&drawn.height));
            let sides = Sides { width: fixed(&drawn.width), height: Some(height) };
            Ok((drawn, sides))
        }
        (None, _) if args.height.is_some() => {
            Err(Error::invalid("--height repeats the rows of a drawing, so it needs --board FILE; otherwise write WxH"))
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
        (Ok(_), Sides { width: SideArgument::Given(width), height: None }) => format!(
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
fn given_boards(sides: Sides, layout: &BfileArgs) -> Result<(Boards, Vec<Axis>)> {
    let given = |length| if let SideArgument::Given(extent) = length { Ok(extent) } else { Err(n_without_range()) };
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

fn family(args: &RequestArgs, ns: &Span, sides: Sides, layout: &BfileArgs) -> Result<Family> {
    let second_range = || Error::invalid("-n goes with no other range, but for -k each");
    if layout.antidiagonals || matches!(args.pieces, Some(Ks::Range(_))) {
        return Err(second_range());
    }
    let in_n = |length| match length {
        SideArgument::InN(function) => Ok(function),
        SideArgument::Given(Extent { span, is_range: false }) => Ok(FunctionOfN::constant(span.first)),
        SideArgument::Given(_) => Err(second_range()),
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

impl Request {
    pub fn new(args: &RequestArgs, layout: &BfileArgs) -> Result<Self> {
        let (problem, sides) = board(args)?;
        if let Some(surplus) = &args.surplus {
            return Err(unexpected(surplus, &sides));
        }
        let problem = problem.boundary(args.boundary).weights(args.weights.clone().unwrap_or_default().0);
        let problem = Problem { modulus: args.modulus.clone(), ..problem };
        let mut template = args.holes.iter().fold(problem, |problem, hole| hole.added_to(problem));
        if args.ns.is_none() && args.holes.iter().any(|hole| matches!(hole, Hole::InN(_))) {
            return Err(n_without_range());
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
        let table = Table { template, boards, ks };
        axes.extend(table.axis_within_a_board());
        Ok(Self { table, axes, offset: layout.offset.clone() })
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

    pub fn indexing(&self) -> Indexing<'_> {
        Indexing { table: &self.table, axes: &self.axes, offset: self.offset.as_ref() }
    }

    /// The range whose values index a b-file. Without one the lines are numbered.
    pub fn indexing_span(&self) -> Option<&Span> {
        self.indexing().span()
    }

    /// The b-file index of a line, which is at this position.
    pub fn index_of(&self, line: &Line, position: u64) -> BigInt {
        self.indexing().index_of(line, position)
    }
}

/// For a command that takes one board, and no range.
pub(super) fn one_problem(args: &RequestArgs) -> Result<Problem> {
    let request = Request::new(args, &BfileArgs::default())?;
    if !request.is_one_problem() || request.table.ks.is_some() {
        return Err(Error::invalid("this command shows one board with one -k, so it takes no range"));
    }
    let [board, _] = request.table.boards.corners();
    Ok(request.table.problem(&board))
}
