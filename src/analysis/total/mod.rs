//! The sum of all the lines of a table.
//!
//! Any table can be added up line by line. A long range of heights on one width is cut where a range of holes starts or
//! ends, and [`summands`] sums each *subrange* in a time that grows with the logarithm of its length.

mod classes;
mod subrange;
mod summands;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use crate::arith::Fraction;
use crate::plan::Planner;
use crate::problem::{Advice, Boundary, Error, Pieces, Problem, Result, Span};
use crate::runtime::Cost;
use crate::solver::Solver;
use crate::table::{Boards, PieceRange, RangeEnd, Ranges, Table};
use subrange::Subrange;
use summands::Summand;

const WHAT: &str = "the sum";
const HELP: &[Advice] = &[Advice::SmallerWidth, Advice::ModulusIfLong, Advice::ShorterRange];

/// A table with more subranges than this, over all its widths, is added up line by line.
const MOST_SUBRANGES: usize = 1000;

impl Solver {
    /// The sum of the values of a [table](Self::table), modulo the problem's modulus if it has one. A range of heights
    /// may have any length. No weight may be x.
    ///
    /// ```
    /// use transmat::{Problem, Ranges, Solver};
    ///
    /// let (solver, dominoes) = (Solver::new(), Problem::dominoes(0, 0));
    /// assert_eq!(solver.total(&dominoes, &Ranges::grid(2, 1..=5))?.to_string(), "19");
    /// let all_heights = Ranges::grid(4, 1..=10u64.pow(18));
    /// assert_eq!(solver.total(&dominoes.modulo(1_000_000_007u32), &all_heights)?.to_string(), "318462361");
    /// # Ok::<(), transmat::Error>(())
    /// ```
    pub fn total(&self, problem: &Problem, ranges: &Ranges) -> Result<Fraction> {
        self.total_of(&ranges.table(problem)?)
    }

    pub(crate) fn total_of(&self, table: &Table) -> Result<Fraction> {
        let mut total = RunningTotal::of(table)?;
        if table.template.modulus.as_ref().is_some_and(One::is_one) {
            return Ok(total.finish());
        }
        let solver = self.for_one_query();
        for summand in plan(table, &solver.planner)? {
            summand.add_to(&mut total, &solver)?;
        }
        Ok(total.finish())
    }
}

/// The sum of some of a table's lines.
pub(crate) struct RunningTotal {
    sum: Fraction,
    modulus: Option<BigUint>,
}

impl RunningTotal {
    /// It fails if the table's lines cannot be added up.
    pub fn of(table: &Table) -> Result<Self> {
        if table.template.has_variable() {
            return Err(Error::invalid("a sum takes numbers for weights, and not x"));
        }
        table.boards.corners().iter().try_for_each(|board| table.query(board).map(drop))?;
        Ok(Self { sum: 0.into(), modulus: table.template.modulus.clone() })
    }

    pub fn add(&mut self, value: &Fraction) {
        self.sum.add(value);
    }

    pub fn finish(self) -> Fraction {
        match self.modulus {
            Some(modulus) => self.sum.into_numerator().mod_floor(&modulus.into()).into(),
            None => self.sum,
        }
    }
}

/// The parts of a table's sum, unless they are past a limit together.
fn plan(table: &Table, planner: &Planner) -> Result<Vec<Summand>> {
    let Some(subranges) = subranges(table) else { return Ok(vec![Summand::Lines(table.clone().into())]) };
    let mut summands = Vec::new();
    let mut cost = Cost::default();
    // The largest come first, so that a refusal comes early.
    for subrange in subranges.iter().rev() {
        let (more, more_cost) = subrange.plan(planner)?;
        summands.extend(more);
        cost = cost.then(more_cost);
        planner.admit(WHAT, cost, HELP)?;
    }
    Ok(summands)
}

/// Groups the table's boards by their width, and by the ranges of holes that reach them. The result is `None` unless
/// one side has a long range.
fn subranges(table: &Table) -> Option<Vec<Subrange>> {
    let (template, [widths, heights]) = as_strips(table)?;
    let cuts = template.holes.changing_heights(&heights.last, MOST_SUBRANGES)?;
    if heights.size() < summands::FEW_HEIGHTS || widths.size() * (cuts.len() + 1) as f64 > MOST_SUBRANGES as f64 {
        return None;
    }
    let mut spans = Vec::new();
    let mut rest = Some(heights);
    for cut in &cuts {
        let (before, after) = rest.map_or((None, None), |rest| rest.split(cut));
        spans.extend(before);
        rest = after;
    }
    spans.extend(rest);

    let (pieces, ks) = simplest_pieces(table);
    let subrange = |width: &BigUint, heights: &Span| {
        let holes = template.holes.seen_from(&heights.first).in_a_table(width, &heights.last, [true; 2]);
        let strip = Problem { width: width.clone(), holes, pieces: pieces.clone(), ..template.clone() };
        Subrange { strip, ks: ks.clone(), heights: heights.clone() }
    };
    Some(widths.iter().flat_map(|width| Vec::from_iter(spans.iter().map(|span| subrange(&width, span)))).collect())
}

/// The problem, its widths and its heights, if the boards are a grid. If all have one height, they are turned if
/// they can be, so that the height varies.
fn as_strips(table: &Table) -> Option<(Problem, [Span; 2])> {
    if matches!(&table.boards, Boards::Family(family) if family.pieces.is_some()) {
        return None;
    }
    let [widths, heights] = table.boards.as_grid()?;
    let mut template = table.template.clone();
    if heights.first == heights.last && template.holes.is_empty() && template.boundary != Boundary::Cylinder {
        template.model.rule = template.model.rule.turned();
        return Some((template, [heights, widths]));
    }
    Some((template, [widths, heights]))
}

/// The table's pieces and its range of pieces. The sum over `each` or `0..max` is the count for any number of pieces,
/// which is cheaper.
fn simplest_pieces(table: &Table) -> (Pieces, Option<PieceRange>) {
    let is_every = match &table.ks {
        None => table.template.pieces == Pieces::Each,
        Some(PieceRange::NearMax(ks)) => {
            matches!((&ks.first, &ks.last), (RangeEnd::Number(first), RangeEnd::BelowMax(fewer)) if first.is_zero() && fewer.is_zero())
                && ks.step.is_one()
        }
        Some(PieceRange::Fixed(_)) => false,
    };
    if is_every { (Pieces::Any, None) } else { (table.template.pieces.clone(), table.ks.clone()) }
}
