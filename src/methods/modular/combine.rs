//! From residues to integers: interpolation and Chinese remaindering.

use num_bigint::BigInt;
use num_traits::Signed;

use super::{Form, Residues, Sign};
use crate::arith::crt::Crt;
use crate::arith::fitting;
use crate::model::CoefficientWindow;
use crate::runtime::{Context, Cost, Isa, Work, work};

pub(super) struct Combiner<'a> {
    primes: &'a [u64],
    crt: Crt,
    form: Form,
    sign: Sign,
    isa: Isa,
}

impl<'a> Combiner<'a> {
    pub fn new(primes: &'a [u64], form: Form, sign: Sign, isa: Isa, context: Context) -> Self {
        Self { primes, crt: Crt::new(primes, context), form, sign, isa }
    }

    /// There must be residues for every prime, at every point.
    pub fn answer(&self, residues: &Residues, context: Context) -> CoefficientWindow {
        let each = self.form.words(&self.form.points());
        let of_prime = |prime: usize| &residues.words[prime * each..][..each];
        let numbers = |count: usize, residue: &(dyn Fn(usize, usize) -> u64 + Sync)| {
            context.map(count, |index| self.number(&|prime| residue(prime, index), context))
        };
        match self.form {
            Form::Total | Form::Leading { .. } => {
                let kept = (each as u64).min(residues.degree.saturating_add(1));
                let skipped = each - kept as usize;
                let numbers = numbers(kept as usize, &|prime, index| of_prime(prime)[skipped + index]);
                CoefficientWindow::starting_at(residues.degree - (kept - 1), numbers)
            }
            Form::Values { low, high, .. } => {
                let (skipped, length) = (low as usize, high as usize + 1);
                let interpolate =
                    |prime| fitting::interpolate(self.isa, self.primes[prime], 0, of_prime(prime), length);
                let coefficients = context.map(self.primes.len(), interpolate);
                let numbers = numbers(length - skipped, &|prime, index| coefficients[prime][skipped + index]);
                CoefficientWindow::starting_at(low, numbers)
            }
        }
    }

    fn number(&self, residue: &(dyn Fn(usize) -> u64 + Sync), context: Context) -> BigInt {
        match self.sign {
            Sign::Natural => self.crt.combine(residue, context).into(),
            Sign::Signed => self.crt.combine_signed(residue, context),
            Sign::Arbitrary => self.crt.combine_signed(residue, context).abs(),
        }
    }
}

/// The cost of this many answers, from primes whose product has about `bits`.
pub(super) fn cost(form: Form, primes: f64, bits: f64, answers: f64, threads: usize) -> Cost {
    /// Each number after the first takes this share of the first's time, since the tree of primes is built by then.
    const LATER_NUMBER: f64 = 1.0 / 3.0;
    let words = answers * primes * form.words(&form.points()) as f64;
    let (numbers, interpolating) = match form {
        Form::Total => (answers, Work::NONE),
        Form::Leading { terms } => (answers * terms as f64, Work::NONE),
        Form::Values { low, high, .. } => {
            let per_value = (high + 1) as f64 * work::WORD_PRODUCT + work::ALLOCATION;
            (answers * (high - low + 1) as f64, words * per_value / threads as f64)
        }
    };
    let remaindering = Crt::work(bits, threads) * (1.0 + (numbers - 1.0) * LATER_NUMBER);
    Cost {
        work: interpolating + remaindering + 2.0 * work::SETUP,
        bytes: Crt::bytes(bits) + words * 24.0 + numbers * (bits / 8.0 + 64.0),
    }
}
