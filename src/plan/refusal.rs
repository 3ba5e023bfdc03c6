//! Refusals: the estimate, the limit that it passes, and what would help.

use std::f64::consts::LOG10_2;

use super::reading::{ESTIMATE, MEMORY_LIMIT, TIME_LIMIT};
use super::{Candidate, Planner, Question, units};
use crate::arith::primes;
use crate::error::{Error, Result};
use crate::machine::address_space::Room;
use crate::machine::memory;
use crate::method::{Cost, Unfit};
use crate::model::{Coverage, Task};
use crate::problem::{Method, Pieces, Problem};
use crate::states::Strip;
use crate::states::census::{self, Counted};

/// In bytes of memory.
const LARGEST_MACHINE: f64 = 1e14;
/// In seconds: three centuries, which some cluster could share out.
const LONGEST_WAIT: f64 = 1e10;

impl Planner {
    /// Refuses work that is past a limit. `help` names what would make it smaller.
    pub fn admit(&self, what: &str, cost: Cost, help: &str) -> Result<()> {
        if self.fits(cost) {
            self.evicts_cache_for(cost);
            return Ok(());
        }
        let help: Vec<_> = [help.to_owned()].into_iter().chain(self.higher_limits(cost)).collect();
        Err(Error::Limit(format!("{what} {}. What would help: {}", self.excess(cost), help.join("; "))))
    }

    /// The refusal of work that could not even be planned.
    pub fn unplanned(&self, what: &str, unfit: Unfit, help: &str) -> Error {
        let refusal = if let Unfit::Beyond(forecast) = unfit { self.admit(what, forecast, help).err() } else { None };
        refusal.unwrap_or_else(|| Error::Limit(format!("{what} is out of reach. What would help: {help}")))
    }

    pub(super) fn refusal(&self, question: &Question, best: Option<&Candidate>) -> Error {
        let mut text = self.wording.problem(question.problem.summary());
        text += &match best {
            Some(Candidate { method: Some(method), cost, .. }) => format!(", by {method}, {}.", self.excess(*cost)),
            Some(known) => format!(" {}.", self.excess(known.cost)),
            None => format!(
                " is out of reach of {}: {}.",
                if self.method == Method::Auto { "every method".into() } else { self.method.to_string() },
                obstacle(&question.task.upright()),
            ),
        };
        let digits = question.answer_bits() * LOG10_2;
        if question.problem.modulus.is_none() && digits > 1e6 {
            let is_close = question.simplest().has_close_bound() && question.problem.weights.is_empty();
            let nearness = if is_close { "about" } else { "at most" };
            text += &format!(" The exact answer would have {nearness} {} digits.", units::amount(digits));
        }
        let mut help = self.easier_questions(question);
        match self.with_more_memory(question) {
            Some(enough) => help.push(enough),
            None => help.extend(best.into_iter().flat_map(|best| self.higher_limits(best.cost))),
        }
        Error::Limit(format!("{text} What would help: {}", help.join("; ")))
    }

    fn excess(&self, cost: Cost) -> String {
        let (bytes, limit) = (cost.bytes + memory::BASELINE, self.memory_limit());
        let mut limits = Vec::new();
        if !self.is_in_time(cost) {
            limits.push(format!("{TIME_LIMIT}{}", units::time(self.max_seconds)));
        }
        if bytes > limit || limits.is_empty() {
            limits.push(format!("{MEMORY_LIMIT}{}", units::memory(limit)));
        }
        format!(
            "{ESTIMATE}{} and {}, past {}",
            units::time(self.seconds_here(cost)),
            units::memory(bytes),
            limits.join(" and ")
        )
    }

    /// The limits to raise, if any machine could do the work.
    fn higher_limits(&self, cost: Cost) -> impl Iterator<Item = String> {
        let is_feasible = cost.seconds < LONGEST_WAIT && cost.bytes < LARGEST_MACHINE;
        let time = (!self.is_in_time(cost)).then(|| self.wording.higher_time_limit());
        let memory = (!self.has_memory_for(cost.bytes)).then(|| self.more_memory(cost));
        time.into_iter().chain(memory).filter(move |_| is_feasible).map(String::from)
    }

    /// The limit on memory that stands in the way: ours, or the system's.
    fn more_memory(&self, cost: Cost) -> &'static str {
        if cost.bytes <= Room::now().bytes() { self.wording.higher_memory_limit() } else { "a higher ulimit" }
    }

    /// Advice for a question that memory alone holds back. A slower way may need less of it.
    fn with_more_memory(&self, question: &Question) -> Option<String> {
        let unlimited = Self { max_bytes: Some(f64::INFINITY), ..self.clone() };
        let cost = unlimited.best(question).ok()?.cost;
        let (memory, time) = (units::memory(cost.bytes + memory::BASELINE), units::time(self.seconds_here(cost)));
        // A second plan reuses the first one's diagrams, so it may succeed although memory was never short.
        let is_short = !self.has_memory_for(cost.bytes);
        (is_short && self.is_in_time(cost) && cost.bytes < LARGEST_MACHINE)
            .then(|| format!("{}: with {memory} it takes about {time}", self.more_memory(cost)))
    }

    /// Changes to the question. Those that name an option's value have been planned, and fit.
    fn easier_questions(&self, question: &Question) -> Vec<String> {
        let fits = |planner: &Self, question: &Question| planner.best(question).is_ok_and(|best| self.fits(best.cost));
        let mut help = Vec::new();
        if self.method != Method::Auto && fits(&Self { method: Method::Auto, ..self.clone() }, question) {
            help.push(self.wording.pick("the method auto", "--method auto"));
        }
        let modular = Question::new(&question.problem.clone().modulo(primes::SPARE));
        if modular.is_ok_and(|modular| fits(self, &modular)) {
            help.push(match question.problem.modulus {
                None => self.wording.pick(
                    "a remainder in place of the exact count, such as modulo 10^9+7",
                    "a remainder in place of the exact count, such as --mod 1e9+7",
                ),
                Some(_) => self.wording.pick(
                    "a prime modulus below 2^31, such as 10^9+7",
                    "a prime modulus below 2^31, such as --mod 1e9+7",
                ),
            });
        }
        let whole = Question::new(&Problem { holes: Default::default(), ..question.problem.clone() });
        if !question.task.holes.is_empty() && whole.is_ok_and(|whole| whole.shortcut().is_none() && fits(self, &whole))
        {
            help.push("a board without holes");
        }
        let unweighted = Question::new(&Problem { weights: Vec::new(), ..question.problem.clone() });
        if !question.problem.weights.is_empty() && unweighted.is_ok_and(|unweighted| fits(self, &unweighted)) {
            help.push("simpler weights");
        }
        match question.problem.pieces {
            Pieces::Exactly(_) => help.push("a smaller k"),
            _ if question.task.puzzle.coverage == Coverage::Partial && question.task.holes.is_empty() => {
                // How small depends on the piece: 10 kings are within reach, and 10 pentominoes are not.
                help.push(
                    self.wording.pick("a small fixed number of pieces", "a small fixed number of pieces, with -k"),
                );
            }
            _ => {}
        }
        help.push("a smaller board, above all on its narrower side");
        help.into_iter().map(String::from).collect()
    }
}

/// Why no method makes an offer.
fn obstacle(task: &Task) -> String {
    /// Fewer than 10^this patterns would fit a machine.
    const FITTING_DIGITS: f64 = 12.0;
    match census::bits(&task.puzzle, task.width.size(), Counted::States).map(|bits| (bits * LOG10_2).round()) {
        Ok(digits) if digits >= FITTING_DIGITS => format!("a row has about 10^{} patterns", units::amount(digits)),
        Ok(_) if task.width.size() > Strip::MAX_WIDTH as f64 => format!("a row has over {} cells", Strip::MAX_WIDTH),
        Ok(_) => "the patterns of a row are too many or too intricate to list".into(),
        Err(_) => "the pieces can meet in too many ways".into(),
    }
}
