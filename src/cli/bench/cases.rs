//! The counts that are timed: one for each board, and for each number of a range of pieces.

use num_bigint::BigUint;

use crate::cli::request::Request;
use crate::methods::{self, NoOffer};
use crate::plan::{Planner, Query};
use crate::problem::{Advice, Error, Method, Pieces, Problem, Result};
use crate::table::{Axis, Board, NearMax, PieceRange};

/// A case is one count to time. Each case takes several processes.
const MOST_CASES: u32 = 10_000;

/// A method says at once if it does not apply, so the planning that would follow gets next to no time or memory.
const PLANNING_SECONDS: f64 = 1e-3;
const PLANNING_BYTES: f64 = 0.0;

pub(in crate::cli) struct BenchCase<'a> {
    pub board: Board,
    pub problem: Problem,
    /// A range such as `max-2..max`, in place of the problem's pieces. Its ends depend on the count, so the whole range
    /// is one case.
    pub near_max: Option<&'a NearMax>,
    /// What tells this case from the other cases, such as `8x1e6` or `9x9 k=3`.
    pub label: String,
}

pub(in crate::cli) struct BenchCases<'a> {
    request: &'a Request,
    pub count: usize,
}

impl BenchCase<'_> {
    /// The number of pieces, if the query gives one.
    pub fn k(&self) -> Option<&BigUint> {
        if let Pieces::Exactly(k) = &self.problem.pieces { Some(k) } else { None }
    }

    /// The width, the height and the number of pieces.
    pub fn size(&self) -> [BigUint; 3] {
        [self.board.width.clone(), self.board.height.clone(), self.k().cloned().unwrap_or_default()]
    }

    /// The words that ask for this count after `transmat count`.
    pub fn words(&self) -> String {
        let Some(range) = self.near_max else { return self.problem.to_string() };
        let usual = Pieces::usual_for(&self.problem.model);
        format!("{} -k {range}", self.problem.clone().pieces(usual))
    }
}

impl<'a> BenchCases<'a> {
    /// Fails unless every case is a valid problem, so that no benchmark breaks off.
    pub fn new(request: &'a Request) -> Result<Self> {
        let table = &request.table;
        let ks = if let Some(PieceRange::Fixed(ks)) = &table.ks { ks.count() } else { 1u32.into() };
        let Some(count) = u32::try_from(table.boards.count() * ks).ok().filter(|&count| count <= MOST_CASES) else {
            return Err(Error::refused(
                "a benchmark",
                format!("has at most {MOST_CASES} boards"),
                &[Advice::ShorterRange],
            ));
        };
        for board in table.boards.iter() {
            // A board that is past a limit only gets that status.
            if let Err(error @ Error::Invalid(_)) = table.query(&board) {
                return Err(error);
            }
        }
        Ok(Self { request, count: count as usize })
    }

    pub fn iter(&self) -> impl Iterator<Item = BenchCase<'a>> {
        let table = &self.request.table;
        table.boards.iter().flat_map(move |board| {
            let problem = table.problem(&board);
            let (problems, near_max) = match &table.ks {
                Some(PieceRange::Fixed(ks)) => {
                    (ks.iter().map(|k| problem.clone().pieces(Pieces::Exactly(k))).collect(), None)
                }
                Some(PieceRange::NearMax(range)) => (vec![problem], Some(range)),
                None => (vec![problem], None),
            };
            problems.into_iter().map(move |problem| {
                let label = self.label(&board, &problem);
                BenchCase { board: board.clone(), problem, near_max, label }
            })
        })
    }

    pub fn first(&self) -> BenchCase<'a> {
        self.iter().next().expect("no range is empty")
    }

    fn label(&self, board: &Board, problem: &Problem) -> String {
        let family = self.request.table.boards.family();
        let has_range_of_ks = self.request.axes.iter().any(|axis| matches!(axis, Axis::Pieces(Some(_))));
        let mut label = format!("{}x{}", short(&board.width), short(&board.height));
        if let Pieces::Exactly(k) = &problem.pieces
            && (has_range_of_ks || family.is_some_and(|family| family.pieces.is_some()))
        {
            label += &format!(" k={}", short(k));
        }
        if let Some(n) = board.n.as_ref().filter(|_| family.is_some_and(|family| !family.holes.is_empty())) {
            label += &format!(" n={}", short(n));
        }
        label
    }

    /// What all the cases share, such as `kings --mod 1000000007`.
    pub fn title(&self) -> String {
        let table = &self.request.table;
        let problem = &table.template;
        let mut title = problem.model.to_string();
        let has_moving_k = table.boards.family().is_some_and(|family| family.pieces.is_some());
        match &table.ks {
            Some(PieceRange::NearMax(range)) => title += &format!(", k = {range}"),
            None if !has_moving_k && problem.pieces != Pieces::usual_for(&problem.model) => {
                title += &format!(", k = {}", problem.pieces)
            }
            _ => {}
        }
        title + &problem.setting_in_words()
    }

    /// The methods that apply to some case. If no case needs any work, that is the planner's choice alone.
    pub fn methods_that_apply(&self, planner: &Planner) -> Vec<Method> {
        let planner = Planner { max_seconds: PLANNING_SECONDS, max_bytes: Some(PLANNING_BYTES), ..planner.clone() };
        let mut never_applying = methods::ALL.to_vec();
        for case in self.iter() {
            let query = match case.near_max {
                Some(_) => self.request.table.query(&case.board),
                None => Query::new(&case.problem),
            };
            if let Some(query) = query.ok().filter(|query| query.shortcut().is_none()) {
                let meter = planner.meter();
                meter.hurry();
                never_applying.retain(|&method| matches!(planner.offer(method, &query, &meter), Err(NoOffer::Only(_))));
            }
        }
        let applying: Vec<_> = methods::ALL.into_iter().filter(|method| !never_applying.contains(method)).collect();
        if applying.is_empty() { vec![Method::Auto] } else { applying }
    }
}

/// A number as people write it: `1000`, `25e5`, or `1.234…e30` if its digits are too many to read.
fn short(number: &BigUint) -> String {
    const FEWEST_ZEROS: usize = 4;
    const MOST_DIGITS: usize = 20;
    const SHOWN_DIGITS: usize = 4;
    let digits = number.to_string();
    let significand = digits.trim_end_matches('0');
    let zeros = digits.len() - significand.len();
    if significand.len() > MOST_DIGITS {
        format!("{}.{}…e{}", &digits[..1], &digits[1..SHOWN_DIGITS], digits.len() - 1)
    } else if zeros >= FEWEST_ZEROS {
        format!("{significand}e{zeros}")
    } else {
        digits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_numbers_are_shortened() {
        let numbers = [0, 1000, 10_000, 2_500_000, 123_456_789, u128::MAX].map(|number| short(&number.into()));
        assert_eq!(numbers, ["0", "1000", "1e4", "25e5", "123456789", "3.402…e38"]);
    }
}
