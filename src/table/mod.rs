//! Tables of counts: ranges of widths, heights and numbers of pieces, line by line.
//!
//! A *line* is one count with what it is for. A board has one line, or one for each number of pieces or power of x.
//! Boards that share a side form a [`Column`] of the table, which one pass can often count. Other boards are counted
//! one by one.

mod boards;
mod column;
mod cost;
mod family;
mod indexing;
mod ks;
mod rows;

pub(crate) use boards::{Board, Boards};
pub(crate) use family::{Family, FunctionOfN, Quadratic};
pub(crate) use indexing::{Axis, Indexing};
pub(crate) use ks::{NearMax, PieceRange, RangeEnd};
pub use rows::{Ranges, Row};

use num_bigint::{BigInt, BigUint};

use crate::arith::Fraction;
use crate::model::{CoefficientWindow, Instance};
use crate::plan::{Planner, Query};
use crate::problem::{Error, Method, Pieces, Problem, Result, Span, size};
use crate::runtime::Context;
use crate::solver::Solver;
use column::Column;

#[derive(Clone, Debug)]
pub(crate) struct Table {
    /// The problem, apart from its sides.
    pub template: Problem,
    pub boards: Boards,
    /// A range of pieces that replaces the template's own.
    pub ks: Option<PieceRange>,
}

pub(crate) struct Line<'a> {
    pub board: &'a Board,
    /// The number of pieces, unless it is left open.
    pub pieces: Option<BigUint>,
    /// The power of x, if that is a weight.
    pub power: Option<BigUint>,
    pub method: Option<Method>,
    pub value: Fraction,
}

impl<'a> Line<'a> {
    /// A line that only names its board.
    pub fn blank(board: &'a Board) -> Self {
        Self { board, pieces: None, power: None, method: None, value: 0.into() }
    }
}

/// Takes each line as it is ready. An error stops the work.
pub(crate) type Emit<'a, 'b> = &'a mut (dyn FnMut(Line) -> Result<()> + Send + 'b);

impl Table {
    /// The counts of one width for these heights.
    pub fn of_heights(strip: &Problem, heights: Span) -> Self {
        Self { template: strip.clone(), boards: Boards::Grid(Span::only(strip.width.clone()), heights), ks: None }
    }

    /// The board's problem, apart from a range of pieces.
    pub fn problem(&self, board: &Board) -> Problem {
        let holes = self.template.holes.in_a_table(&board.width, &board.height, self.boards.varying_sides());
        let problem =
            Problem { width: board.width.clone(), height: board.height.clone(), holes, ..self.template.clone() };
        match self.boards.family().zip(board.n.as_ref()) {
            Some((family, n)) => family.complete(problem, n),
            None => problem,
        }
    }

    /// One query for all the board's lines. It leaves out numbers of pieces that do not fit.
    pub fn query(&self, board: &Board) -> Result<Query> {
        let problem = self.problem(board);
        let Some(ks) = &self.ks else { return Query::new(&problem) };
        if problem.has_variable() {
            return Err(Error::invalid(
                "the weight x splits one count, so it takes one number of pieces, and no range",
            ));
        }
        problem.validate()?;
        let bound = Instance::new(&problem.clone().pieces(Pieces::Any)).most_pieces();
        let ks = match ks {
            PieceRange::Fixed(ks) => ks,
            PieceRange::NearMax(ks) => {
                return Query::new(&problem.pieces(Pieces::BelowMax(ks.depth(&bound)))).map(Query::up_to_the_most);
            }
        };
        let fitting = ks.split(&(bound + 1u32)).0;
        let last = fitting.as_ref().map_or(&ks.first, |fitting| &fitting.last);
        let query = Query::new(&problem.pieces(Pieces::Exactly(last.clone())))?;
        if *last > ks.first { query.starting_from(&ks.first) } else { Ok(query) }
    }

    /// The number of pieces on a family's board, if that depends on n.
    fn moving_k(&self, board: &Board) -> Option<BigUint> {
        self.boards.family()?.pieces_at(board.n.as_ref()?)
    }

    /// If the boards are a grid: the fixed side of each of its columns, and the first column.
    fn columns(&self) -> Option<(Span, Column<'_>)> {
        let [widths, heights] = self.boards.as_grid()?;
        let transposed = heights.first == heights.last;
        let (sides, lengths) = if transposed { (heights, widths) } else { (widths, heights) };
        Some((sides.clone(), Column { table: self, fixed: sides.first, lengths, transposed }))
    }

    /// Hands over every line in order, unless the whole table is past a limit.
    pub fn run(&self, solver: &Solver, emit: Emit) -> Result<()> {
        let planner = &solver.planner.settled();
        let cost = self.admitted_cost(planner)?;
        solver.within(cost, |context| {
            // From here on, progress is reported in estimated seconds.
            let context = context.share(1.0 / cost.seconds());
            let Some((sides, first)) = self.columns() else {
                return self.boards.iter().try_for_each(|board| self.count_board(&board, planner, emit, context));
            };
            sides.iter().try_for_each(|fixed| {
                let column = Column { fixed, ..first.clone() };
                let pass = column.plan(planner)?;
                planner.make_room_for(pass.cost);
                column.run(&pass, planner, emit, context)
            })
        })
    }

    fn count_board(&self, board: &Board, planner: &Planner, emit: Emit, context: Context) -> Result<()> {
        let query = self.query(board)?;
        // The time limit was for the whole table, and the samples may have missed a board.
        let best = planner.choose(&query)?;
        let work = best.remaining_cost().work;
        let window = best.run(&query, context.parallel_if(work > Context::WORTH_THREADS).share(work.seconds()))?;
        context.exempt(|_| self.emit_board(board, window, best.method, emit))?;
        context.share(cost::planning_work(&query.instance).seconds()).done()
    }

    /// Hands over the lines of one board. The window may end at the most pieces that fit, or go on past them.
    pub fn emit_board(
        &self,
        board: &Board,
        window: CoefficientWindow,
        method: Option<Method>,
        emit: Emit,
    ) -> Result<()> {
        // Without weights a window holds the counts themselves.
        let weighted = (!self.template.weights.is_empty()).then(|| self.query(board)).transpose()?;
        let mut line = |pieces: Option<BigUint>, power: Option<BigUint>, number: BigInt| {
            let value = match &weighted {
                Some(query) => query.sum(number, pieces.as_ref().unwrap_or(&BigUint::ZERO)),
                None => number.into(),
            };
            emit(Line { board, pieces, power, method, value })
        };
        let has_variable = self.template.has_variable();
        let moving_k = self.moving_k(board).filter(|_| !has_variable);
        if let Some(ks) = moving_k.map(|k| PieceRange::Fixed(Span::only(k))).as_ref().or(self.ks.as_ref()) {
            let ks = ks.span(&window.last());
            let mut ks = ks.iter().flat_map(Span::iter);
            return ks.try_for_each(|k| line(Some(k.clone()), None, window.count_of(&k).cloned().unwrap_or_default()));
        }

        let is_open =
            matches!(self.template.pieces, Pieces::Full | Pieces::Any) || self.template.is_below_zero(&window);
        let length = match self.template.pieces {
            _ if has_variable => usize::MAX,
            Pieces::Each => size(&Instance::new(&self.problem(board)).most_pieces()) as usize + 1,
            _ => 1,
        };
        let CoefficientWindow { first, counts } = window;
        counts.into_iter().take(length).enumerate().try_for_each(|(index, number)| {
            let pieces = (!is_open).then(|| &first + if has_variable { 0 } else { index });
            line(pieces, has_variable.then(|| index.into()), number)
        })
    }
}
