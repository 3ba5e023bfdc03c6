//! Tables of counts: ranges of widths, heights and numbers of pieces, line by line.

mod boards;
mod column;
mod cost;
mod family;
#[cfg(feature = "cli")]
mod family_checks;
mod ks;
mod rows;
mod span;

pub(crate) use boards::{Board, Boards};
pub(crate) use family::Family;
pub(crate) use ks::PieceRange;
pub use rows::{Ranges, Row, Steps};
pub(crate) use span::Span;
#[cfg(feature = "cli")]
pub(crate) use {
    family::Quadratic,
    ks::{End, NearMax},
};

use num_bigint::{BigInt, BigUint};

use crate::arith::Fraction;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::model::{Tally, Task, size};
use crate::plan::{Planner, Question};
use crate::problem::{Method, Pieces, Problem};
use crate::solver::Solver;
use column::Column;

#[derive(Clone, Debug)]
pub(crate) struct Table {
    /// Everything but the sides.
    pub template: Problem,
    pub boards: Boards,
    /// In place of the template's pieces.
    pub ks: Option<PieceRange>,
}

pub(crate) struct Line<'a> {
    pub board: &'a Board,
    /// Unless the number of pieces is left open.
    pub pieces: Option<BigUint>,
    /// Of x, if that is a weight.
    pub power: Option<BigUint>,
    pub method: Option<Method>,
    pub value: Fraction,
}

#[cfg(feature = "cli")]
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
        let problem = Problem { width: board.width.clone(), height: board.height.clone(), ..self.template.clone() };
        match self.boards.family().zip(board.n.as_ref()) {
            Some((family, n)) => family.complete(problem, n),
            None => problem,
        }
    }

    /// One question for all the board's lines. It leaves out numbers of pieces that do not fit.
    pub fn question(&self, board: &Board) -> Result<Question> {
        let problem = self.problem(board);
        let Some(ks) = &self.ks else { return Question::new(&problem) };
        if problem.has_variable() {
            return Err(Error::invalid(
                "the weight x splits one count, so it takes one number of pieces, and no range",
            ));
        }
        problem.validate()?;
        let bound = Task::new(&problem.clone().pieces(Pieces::Any)).most_pieces();
        let ks = match ks {
            PieceRange::Fixed(ks) => ks,
            PieceRange::NearMax(ks) => {
                return Question::new(&problem.pieces(Pieces::BelowMax(ks.depth(&bound))))
                    .map(Question::up_to_the_most);
            }
        };
        let fitting = ks.split(&(bound + 1u32)).0;
        let last = fitting.as_ref().map_or(&ks.first, |fitting| &fitting.last);
        let question = Question::new(&problem.pieces(Pieces::Exactly(last.clone())))?;
        if *last > ks.first { question.starting_from(&ks.first) } else { Ok(question) }
    }

    /// The number of pieces on a family's board, if that depends on n.
    fn moving_k(&self, board: &Board) -> Option<BigUint> {
        self.boards.family()?.pieces_at(board.n.as_ref()?)
    }

    /// A grid as columns: the sides that they share, and the first of them.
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
            // From here on a share is a number of seconds.
            let context = context.share(1.0 / cost.seconds);
            let Some((sides, first)) = self.columns() else {
                return self.boards.iter().try_for_each(|board| self.count_board(&board, planner, emit, context));
            };
            sides.iter().try_for_each(|fixed| {
                let column = Column { fixed, ..first.clone() };
                let mut pass = column.plan(planner)?;
                if planner.evicts_cache_for(pass.cost) {
                    pass = column.plan(planner)?;
                }
                column.run(&pass, planner, emit, context)
            })
        })
    }

    fn count_board(&self, board: &Board, planner: &Planner, emit: Emit, context: Context) -> Result<()> {
        let question = self.question(board)?;
        // The time limit was for the whole table, and the samples may have missed a board.
        let best = planner.choose(&question)?;
        let context = context.parallel_if(best.cost.seconds > Context::WORTH_THREADS);
        let tally = best.run(&question, context.share(best.cost.seconds))?;
        context.exempt(|_| self.emit_board(board, tally, best.method, emit))?;
        context.share(cost::planning_seconds(&question.task)).done()
    }

    /// The lines of one board. The tally may run past the pieces that fit, or stop there.
    pub fn emit_board(&self, board: &Board, tally: Tally, method: Option<Method>, emit: Emit) -> Result<()> {
        // Without weights a tally holds the counts themselves.
        let weighted = (!self.template.weights.is_empty()).then(|| self.question(board)).transpose()?;
        let mut line = |pieces: Option<BigUint>, power: Option<BigUint>, number: BigInt| {
            let value = match &weighted {
                Some(question) => question.sum(number, pieces.as_ref().unwrap_or(&BigUint::ZERO)),
                None => number.into(),
            };
            emit(Line { board, pieces, power, method, value })
        };
        let has_variable = self.template.has_variable();
        let moving_k = self.moving_k(board).filter(|_| !has_variable);
        if let Some(ks) = moving_k.map(|k| PieceRange::Fixed(Span::only(k))).as_ref().or(self.ks.as_ref()) {
            let ks = ks.span(&tally.last());
            let mut ks = ks.iter().flat_map(Span::iter);
            return ks.try_for_each(|k| line(Some(k.clone()), None, tally.count_of(&k).cloned().unwrap_or_default()));
        }

        let is_open = matches!(self.template.pieces, Pieces::Full | Pieces::Any) || self.template.is_below_zero(&tally);
        let length = match self.template.pieces {
            _ if has_variable => usize::MAX,
            Pieces::Each => size(&Task::new(&self.problem(board)).most_pieces()) as usize + 1,
            _ => 1,
        };
        let Tally { first, counts } = tally;
        counts.into_iter().take(length).enumerate().try_for_each(|(index, number)| {
            let pieces = (!is_open).then(|| &first + if has_variable { 0 } else { index });
            line(pieces, has_variable.then(|| index.into()), number)
        })
    }
}
