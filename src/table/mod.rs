//! Tables of counts: ranges of widths, heights and numbers of pieces, line by line.

mod column;
mod cost;
mod ks;
mod span;

pub(crate) use ks::{End, NearMax, PieceRange};
pub(crate) use span::Span;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::context::Context;
use crate::error::Result;
use crate::model::{Tally, Task, size};
use crate::plan::{Planner, Question};
use crate::problem::{Method, Pieces, Problem};
use crate::solver::Solver;
use column::Column;

#[derive(Clone, Debug)]
pub(crate) enum Boards {
    Squares(Span),
    /// The width varies slowest.
    Grid(Span, Span),
    /// The complete antidiagonals of the grid, each by rising width.
    Antidiagonals(Span, Span),
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    /// Everything but the sides.
    pub template: Problem,
    pub boards: Boards,
    /// In place of the template's pieces.
    pub ks: Option<PieceRange>,
}

pub(crate) struct Line<'a> {
    pub width: &'a BigUint,
    pub height: &'a BigUint,
    /// Unless the number of pieces is left open.
    pub pieces: Option<BigUint>,
    pub method: Option<Method>,
    pub count: &'a BigUint,
}

/// Takes each line as it is ready. An error stops the work.
pub(crate) type Emit<'a, 'b> = &'a mut (dyn FnMut(Line) -> Result<()> + Send + 'b);

type Board = (BigUint, BigUint);

impl Table {
    /// The counts of one width for these heights.
    pub fn of_heights(strip: &Problem, heights: Span) -> Self {
        Self { template: strip.clone(), boards: Boards::Grid(Span::only(strip.width.clone()), heights), ks: None }
    }

    /// The smallest board and the largest.
    pub fn corners(&self) -> [Board; 2] {
        let (widths, heights) = match &self.boards {
            Boards::Squares(sides) => (sides, sides),
            Boards::Grid(widths, heights) | Boards::Antidiagonals(widths, heights) => (widths, heights),
        };
        [(widths.first.clone(), heights.first.clone()), (widths.last.clone(), heights.last.clone())]
    }

    /// One question for all the board's lines. It leaves out numbers of pieces that do not fit.
    pub fn question(&self, (width, height): Board) -> Result<Question> {
        let problem = Problem { width, height, ..self.template.clone() };
        let Some(ks) = &self.ks else { return Question::new(&problem) };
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

    fn column(&self, fixed: BigUint, lengths: &Span, transposed: bool) -> Column<'_> {
        Column { table: self, fixed, lengths: lengths.clone(), transposed }
    }

    /// A grid as columns: the fixed sides, the lengths, and whether those are widths.
    fn columns<'a>(widths: &'a Span, heights: &'a Span) -> (&'a Span, &'a Span, bool) {
        if heights.first == heights.last { (heights, widths, true) } else { (widths, heights, false) }
    }

    /// Hands over every line in order, unless the whole table is past a limit.
    pub fn run(&self, solver: &Solver, emit: Emit) -> Result<()> {
        let planner = &solver.planner.settled();
        let cost = self.admitted_cost(planner)?;
        solver.within(cost, |context| {
            // From here on a share is a number of seconds.
            let context = context.share(1.0 / cost.seconds);
            let Boards::Grid(widths, heights) = &self.boards else {
                return self.boards().try_for_each(|board| self.count_board(board, planner, emit, context));
            };
            let (fixed, lengths, transposed) = Self::columns(widths, heights);
            fixed.iter().try_for_each(|fixed| {
                let column = self.column(fixed, lengths, transposed);
                let mut pass = column.plan(planner)?;
                if planner.evicts_cache_for(pass.cost) {
                    pass = column.plan(planner)?;
                }
                column.run(&pass, planner, emit, context)
            })
        })
    }

    pub fn boards(&self) -> Box<dyn Iterator<Item = Board> + '_> {
        match &self.boards {
            Boards::Squares(sides) => Box::new(sides.iter().map(|side| (side.clone(), side))),
            Boards::Grid(widths, heights) => {
                Box::new(widths.iter().flat_map(|width| heights.iter().map(move |height| (width.clone(), height))))
            }
            Boards::Antidiagonals(widths, heights) => {
                let sums = 0..=last_diagonal(widths, heights).to_u64().unwrap_or(u64::MAX);
                Box::new(
                    sums.flat_map(move |sum| (0..=sum).map(move |index| (widths.nth(index), heights.nth(sum - index)))),
                )
            }
        }
    }

    fn count_board(&self, board: Board, planner: &Planner, emit: Emit, context: Context) -> Result<()> {
        let question = self.question(board.clone())?;
        // The time limit was for the whole table, and the samples may have missed a board.
        let best = planner.choose(&question)?;
        let context = context.parallel_if(best.cost.seconds > Context::WORTH_THREADS);
        let tally = best.run(&question, context.share(best.cost.seconds))?;
        context.exempt(|_| self.emit_board(board, &tally, best.method, emit))?;
        context.share(cost::planning_seconds(&question.task)).done()
    }

    /// The lines of one board. The tally may run past the pieces that fit, or stop there.
    pub fn emit_board(&self, (width, height): Board, tally: &Tally, method: Option<Method>, emit: Emit) -> Result<()> {
        let mut line = |pieces: Option<BigUint>, count: &BigUint| {
            emit(Line { width: &width, height: &height, pieces, method, count })
        };
        if let Some(ks) = &self.ks {
            let ks = match ks {
                PieceRange::Fixed(ks) => Some(ks.clone()),
                PieceRange::NearMax(ks) => ks.span(&tally.last()),
            };
            let mut ks = ks.iter().flat_map(Span::iter);
            return ks.try_for_each(|k| line(Some(k.clone()), tally.count_of(&k).unwrap_or(&BigUint::ZERO)));
        }
        let length = match self.template.pieces {
            Pieces::Full | Pieces::Any => return line(None, &tally.counts[0]),
            _ if self.template.is_below_zero(tally) => return line(None, &tally.counts[0]),
            Pieces::Each => {
                let problem = Problem { width: width.clone(), height: height.clone(), ..self.template.clone() };
                size(&Task::new(&problem).most_pieces()) as usize + 1
            }
            _ => 1,
        };
        tally
            .counts
            .iter()
            .take(length)
            .enumerate()
            .try_for_each(|(index, count)| line(Some(&tally.first + index), count))
    }
}

/// The sum of the two positions on the last complete antidiagonal.
fn last_diagonal(widths: &Span, heights: &Span) -> BigUint {
    widths.count().min(heights.count()) - 1u32
}
