//! From a problem to the instances that would answer it, or straight to an answer that needs no work.

use std::sync::{Arc, OnceLock};

use num_bigint::{BigInt, BigUint};
use num_traits::{CheckedSub, One, ToPrimitive, Zero};

use super::Reduction;
use super::scaling::Scaling;
use crate::arith::{Enclosure, Enclosures, Fraction, primes};
use crate::methods::Job;
use crate::model::{CoefficientWindow, Coverage, Evident, Instance, Model, Selection};
use crate::problem::{Advice, Engines, Error, Pieces, Problem, Result, Weight};
use crate::runtime::{Context, Cost, Work, work};

#[derive(Clone, Debug)]
pub(crate) struct Query {
    pub problem: Problem,
    /// The problem as it stands, with no identity applied.
    pub instance: Instance,
    scaling: Option<Scaling>,
    /// The answer goes on from the problem's number of pieces to the most that fit.
    reaches_the_most: bool,
    /// The most pieces that do fit, once a plan has found them.
    found_most: Arc<OnceLock<BigUint>>,
}

impl Query {
    pub fn new(problem: &Problem) -> Result<Self> {
        problem.validate()?;
        let mut instance = Instance::new(problem);
        // If the most pieces that fit are only known afterwards, zero residues would hide them.
        let is_modulo_one = instance.modulus.as_ref().is_some_and(One::is_one);
        match instance.selection {
            _ if problem.pieces == Pieces::Each && !instance.knows_most_pieces() => instance.modulus = None,
            Selection::Leading { .. } if is_modulo_one && !instance.knows_most_pieces() => {
                instance.modulus = Some(primes::SPARE.into())
            }
            _ => {}
        }
        let scaling =
            (!problem.weights.is_empty()).then(|| Scaling::new(&problem.weights, &mut instance)).transpose()?;
        Ok(Self { problem: problem.clone(), instance, scaling, reaches_the_most: false, found_most: Arc::default() })
    }

    /// Asks for every number of pieces from `low` up to the problem's own.
    pub fn starting_from(mut self, low: &BigUint) -> Result<Self> {
        match (self.instance.selection, low.to_u64()) {
            // An instance's number of pieces saturates, so the largest word may stand for any number.
            (Selection::Coefficients { high, .. }, Some(low)) if high < u64::MAX => {
                self.instance.selection = Selection::Coefficients { low, high };
                Ok(self)
            }
            _ => Err(Error::out_of_reach("a range of so many pieces", &[Advice::SmallerK, Advice::OneK])),
        }
    }

    /// Asks for every number of pieces from the problem's own, which is `max-J`, up to the most.
    pub fn up_to_the_most(self) -> Self {
        Self { reaches_the_most: true, ..self }
    }

    /// The same query modulo another number.
    pub fn modulo(&self, modulus: u64) -> Self {
        let instance = self.instance.with_modulus((!self.needs_lines()).then(|| modulus.into()));
        Self { problem: self.problem.clone().modulo(modulus), instance, ..self.clone() }
    }

    /// The same query modulo the spare prime, if that can be a check on this one's answer.
    pub fn modulo_spare_prime(&self) -> Option<Self> {
        let has_no_inverse = |weight: &Weight| (&weight.denominator % primes::SPARE).is_zero();
        let is_check =
            self.problem.modulus.is_none() && !self.needs_lines() && !self.problem.weights.iter().any(has_no_inverse);
        is_check.then(|| self.modulo(primes::SPARE))
    }

    /// The bits of one coefficient, if the instance's number holds those of a polynomial in x.
    pub fn digit_bits(&self) -> Option<u64> {
        self.scaling.as_ref()?.digit_bits
    }

    /// Whether the instance's exact numbers must be seen before the answer's lines are known.
    pub fn needs_lines(&self) -> bool {
        let may_end_in_zeros = self.problem.pieces == Pieces::Each && !self.instance.knows_most_pieces();
        self.digit_bits().is_some() || may_end_in_zeros && self.instance.may_cancel()
    }

    /// The same query with every number among the weights made 1, if this query's sums may cancel. No sum of the new
    /// query cancels, so its answer shows how many lines this one has.
    pub(super) fn with_unit_weights(&self) -> Option<Self> {
        let made_one = |weight: &Weight| if weight.is_variable { Weight::variable() } else { 1.into() };
        let weights = self.problem.weights.iter().map(made_one).collect();
        Self::new(&Problem { weights, modulus: None, ..self.problem.clone() })
            .ok()
            .filter(|_| self.instance.may_cancel())
    }

    /// No number of the answer has more bits. Those of a fraction's two parts are taken together.
    pub fn answer_bits(&self) -> f64 {
        let scaling = self.scaling.as_ref().filter(|_| self.problem.modulus.is_none());
        let exact = self.digit_bits().map_or_else(|| self.simplest().answer_bits(), |bits| bits as f64);
        let printed = self.problem.modulus.as_ref().map_or(exact, |modulus| exact.min(modulus.bits() as f64));
        printed + scaling.map_or(0.0, |scaling| scaling.added_bits(&self.instance))
    }

    /// The same, or fewer if this job knows better.
    pub fn answer_bits_by(&self, job: &dyn Job) -> f64 {
        self.answer_bits().min(job.answer_bits().unwrap_or(f64::INFINITY))
    }

    /// Whether the answer is the instance's own number, with no weights to undo and no modulus.
    pub fn is_plain_count(&self) -> bool {
        self.problem.weights.is_empty() && self.problem.modulus.is_none()
    }

    /// How many numbers the answer has, at most.
    pub fn answer_length(&self) -> f64 {
        self.digit_bits().map_or_else(|| self.instance.answer_length(), |_| self.instance.most_counted_pieces() + 1.0)
    }

    /// An instance whose coefficients are the answer's numbers, in the problem's own modulus, if the query's instance
    /// is not one already. Zeros may follow them.
    pub(super) fn graded_instance(&self) -> Option<Instance> {
        let instance = self.instance.with_modulus(self.problem.modulus.clone());
        if instance.modulus.as_ref().is_some_and(One::is_one) {
            return None;
        }
        let Some(weights) = self.scaling.as_ref().and_then(|scaling| scaling.graded_weights.clone()) else {
            let has_lost_its_modulus = instance.modulus.is_some() && self.instance.modulus.is_none();
            return (self.problem.pieces == Pieces::Each && has_lost_its_modulus).then_some(instance);
        };
        let selection = Selection::Coefficients { low: 0, high: instance.most_pieces().to_u64()? };
        Some(Instance { selection, weights: (!weights.are_all_one()).then_some(weights), ..instance })
    }

    /// The work of turning one of the instance's numbers into a sum of this length.
    pub fn unscaling_work(&self, bits: f64) -> Work {
        self.scaling.as_ref().map_or(Work::NONE, |scaling| scaling.work(bits))
    }

    /// The number of pieces that one of an answer's numbers is for.
    pub fn pieces_at(&self, answer: &CoefficientWindow, index: usize) -> BigUint {
        &answer.first + if self.digit_bits().is_some() { 0 } else { index }
    }

    /// The sum that one of an answer's numbers stands for.
    pub fn sum(&self, number: BigInt, pieces: &BigUint) -> Fraction {
        match &self.scaling {
            Some(scaling) => scaling.sum(&number, pieces, self.problem.modulus.as_ref()),
            None => number.into(),
        }
    }

    /// The same for bounds on that number.
    pub(super) fn enclosed_sum(
        &self,
        ring: &Enclosures,
        number: Enclosure,
        pieces: &BigUint,
        context: Context,
    ) -> Result<Enclosure> {
        match &self.scaling {
            Some(scaling) => scaling.enclosed_sum(ring, &number, pieces, context),
            None => Ok(number),
        }
    }

    /// The sums of all of an answer's numbers.
    pub fn sums(&self, mut answer: CoefficientWindow) -> Vec<Fraction> {
        let numbers = std::mem::take(&mut answer.counts).into_iter().enumerate();
        numbers.map(|(index, number)| self.sum(number, &self.pieces_at(&answer, index))).collect()
    }

    /// The number of pieces, if the query names exactly one.
    fn single_k(&self) -> Option<&BigUint> {
        match &self.problem.pieces {
            Pieces::Exactly(k) if self.instance.answer_length() == 1.0 => Some(k),
            _ => None,
        }
    }

    /// The least number of pieces that is asked for, if the query names it.
    fn least_k(&self) -> Option<BigUint> {
        let Selection::Coefficients { low, .. } = self.instance.selection else { return None };
        Some(self.single_k().cloned().unwrap_or(low.into()))
    }

    /// Whether it is still open how many pieces fit, and those asked for might be nearly as many.
    pub fn may_be_near_the_most(&self) -> bool {
        /// A bound is seldom too high by more than this factor.
        const LOOSENESS: u32 = 4;
        let is_open = self.found_most.get().is_none() && !self.instance.knows_most_pieces();
        is_open && self.least_k().is_some_and(|k| k * LOOSENESS > self.instance.most_pieces())
    }

    /// Records the most pieces that do fit. It returns whether they are fewer than the bound allows.
    pub fn learn_most_pieces(&self, most: BigUint) -> bool {
        *self.found_most.get_or_init(|| most) < self.instance.most_pieces()
    }

    /// A simpler instance with the same count: a full board is a tiling, and a leading term is cheaper
    /// than a coefficient.
    pub fn simplified(&self) -> Option<Instance> {
        let instance = &self.instance;
        let is_max = instance.selection == Selection::MOST && instance.knows_most_pieces();
        if !is_max && self.single_k().is_none() {
            return None;
        }
        let most = instance.most_pieces();
        let fills_board = || {
            instance.model.rule.is_tiles()
                && instance.model.rule.areas().iter().all(|&area| &most * area == instance.free_cells())
        };
        if !is_max && self.single_k() != Some(&most) {
            None
        } else if fills_board() {
            Some(Instance {
                model: Model { coverage: Coverage::Full, ..instance.model.clone() },
                selection: Selection::Total,
                ..instance.clone()
            })
        } else {
            (!is_max && instance.knows_most_pieces())
                .then(|| Instance { selection: Selection::MOST, ..instance.clone() })
        }
    }

    /// The number of tiles, if the query names one that fills the board. It is then answered by the total of the
    /// full tilings, which does not say how many tiles they have.
    pub fn tiles_that_fill_the_board(&self) -> Option<BigUint> {
        self.simplified()
            .filter(|instance| instance.model.coverage == Coverage::Full)
            .map(|_| self.instance.most_pieces())
    }

    pub fn simplest(&self) -> Instance {
        self.simplified().unwrap_or_else(|| self.instance.clone())
    }

    /// The instance whose count is enclosed where the answer is too long to compute.
    pub(super) fn enclosed_instance(&self) -> Instance {
        let instance = self.simplest();
        instance.in_blocks().unwrap_or(instance)
    }

    /// Every instance that gives the answer. Those that are likely to be cheap come first, which spares the others
    /// their planning.
    pub fn reductions(&self) -> Vec<Reduction> {
        let instance = &self.instance;
        let simplified = self.simplified();
        let by_blocks = Reduction::by_blocks(simplified.as_ref().unwrap_or(instance));
        let simplest = |instance: &Instance| match self.tiles_that_fill_the_board() {
            Some(tiles) => Reduction::by_full_tilings(instance, tiles),
            None => Reduction::none(instance),
        };
        let from_the_top = simplified.as_ref().map(simplest).or_else(|| {
            let first = self.least_k()?;
            let bound = self.found_most.get().cloned().unwrap_or_else(|| instance.most_pieces());
            Reduction::by_highest_terms(instance, &first, &bound)
        });
        [by_blocks, from_the_top, Some(Reduction::none(instance)), Reduction::by_coefficients(instance)]
            .into_iter()
            .flatten()
            .collect()
    }

    /// The answer, if it needs no work.
    pub fn shortcut(&self) -> Option<KnownAnswer> {
        if self.problem.pieces.below_max().is_some_and(|fewer| fewer > self.instance.most_pieces()) {
            return Some(KnownAnswer {
                first: BigUint::ZERO,
                count: 0,
                length: 1.0,
                reason: "that many pieces do not fit",
            });
        }
        let instance = self.simplest();
        let (count, reason) = if self.single_k().is_some_and(|k| *k > instance.most_pieces()) {
            (0, "that many pieces do not fit")
        } else if instance.free_cells().is_zero() {
            (1, "a board with no free cell has one arrangement, the empty one")
        } else if instance.modulus.as_ref().is_some_and(One::is_one) {
            (0, "everything is 0 modulo 1")
        } else if self.single_k().is_some_and(Zero::is_zero) {
            (1, "there is one way to place nothing")
        } else if instance.model.coverage == Coverage::Full && !instance.area_works_out() {
            (0, "no number of these tiles has the area of the free cells")
        } else {
            let Evident { count, reason } = instance.model.facts.evident(&instance)?;
            (count, reason)
        };
        let first = match instance.selection {
            Selection::Total => self.tiles_that_fill_the_board().unwrap_or_default(),
            Selection::Coefficients { .. } => self.least_k().unwrap_or_default(),
            Selection::Leading { terms } => instance.most_pieces().checked_sub(&(terms - 1).into()).unwrap_or_default(),
        };
        Some(KnownAnswer { first, count, length: instance.answer_length(), reason })
    }

    /// Turns the window of any of this query's instances into its answer.
    pub fn finish(&self, window: CoefficientWindow) -> CoefficientWindow {
        let settled = if self.needs_lines() { window } else { self.settle(window) };
        settled.reduced(self.problem.modulus.as_ref())
    }

    /// Leaves just the counts that were asked for, under their numbers of pieces.
    pub(super) fn settle(&self, mut window: CoefficientWindow) -> CoefficientWindow {
        match &self.problem.pieces {
            Pieces::Each if self.instance.modulus.is_none() && !self.instance.may_cancel() => {
                window.trim();
            }
            Pieces::BelowMax(_) if self.reaches_the_most => {}
            Pieces::BelowMax(fewer) if *fewer >= window.counts.len().into() => {
                window = CoefficientWindow::total(BigUint::ZERO)
            }
            Pieces::BelowMax(_) => window.counts.truncate(1),
            // An instance's number of pieces saturates.
            Pieces::Exactly(k) if k.to_u64().is_none() => window.first = k.clone(),
            _ => {}
        }
        window
    }
}

impl Problem {
    /// Whether this answer to `max-J` is for no number of pieces, since not even J fit. There is one way to
    /// place nothing, so only a modulus of 1 could leave a true count of 0 there.
    pub(crate) fn is_below_zero(&self, answer: &CoefficientWindow) -> bool {
        matches!(self.pieces, Pieces::BelowMax(_))
            && *answer == CoefficientWindow::total(BigUint::ZERO)
            && !self.modulus.as_ref().is_some_and(One::is_one)
    }
}

/// An answer that needs no work: the same count, `length` times.
pub(crate) struct KnownAnswer {
    first: BigUint,
    count: u32,
    length: f64,
    reason: &'static str,
}

impl KnownAnswer {
    pub fn is_zero(&self) -> bool {
        self.count == 0
    }
}

impl Job for KnownAnswer {
    fn cost(&self) -> Cost {
        Cost { work: self.length * work::STEP, bytes: self.length * 32.0 }
    }

    fn describe(&self) -> String {
        self.reason.into()
    }

    fn states(&self) -> Option<f64> {
        None
    }

    fn engines(&self) -> Engines {
        Engines::NONE
    }

    fn run(&self, _: Context) -> Result<CoefficientWindow> {
        Ok(CoefficientWindow::starting_at(self.first.clone(), vec![self.count.into(); self.length as usize]))
    }
}
