//! How much slower this machine is than the one that the rates were measured on.
//!
//! Methods are compared in the reference machine's seconds, so the choice is the same everywhere.
//! Only an estimate that is shown, or that is near its limit, is scaled.

use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

/// The seconds of one step of [`time_a_step`] on the reference machine.
const REFERENCE_STEP: f64 = 1.05e-9;

/// Shorter estimates are left as they are, since measuring would be a good part of their time.
const WORTH_MEASURING: f64 = 0.1;

/// A measurement outside these bounds says more about that moment than about the machine.
const FASTEST: f64 = 0.25;
const SLOWEST: f64 = 16.0;

/// An estimate from the rates, in this machine's seconds.
pub(crate) fn here(seconds: f64) -> f64 {
    scaled(seconds, slowdown)
}

/// Whether an estimate from the rates is within a limit on this machine.
pub(crate) fn is_within(seconds: f64, limit: f64) -> bool {
    seconds * SLOWEST <= limit || here(seconds) <= limit
}

fn scaled(seconds: f64, slowdown: impl FnOnce() -> f64) -> f64 {
    if seconds < WORTH_MEASURING { seconds } else { seconds * slowdown() }
}

/// How many times slower this machine is. It is measured once, and with no lock, so a forked child cannot hang on it.
fn slowdown() -> f64 {
    const UNMEASURED: u64 = 0;
    const TRIALS: usize = 8;
    static KNOWN: AtomicU64 = AtomicU64::new(UNMEASURED);
    if KNOWN.load(Relaxed) == UNMEASURED {
        // The fastest trial is the one that was not interrupted.
        let step = (0..TRIALS).map(|_| time_a_step()).fold(f64::INFINITY, f64::min);
        let _ = KNOWN.compare_exchange(UNMEASURED, rounded(step / REFERENCE_STEP).to_bits(), Relaxed, Relaxed);
    }
    f64::from_bits(KNOWN.load(Relaxed))
}

/// The nearest power of 2, so that one machine gives the same estimate from run to run.
fn rounded(ratio: f64) -> f64 {
    // Vectors and memory gain less from a faster processor than the measured step does.
    let ratio = ratio.max(ratio.sqrt());
    ratio.log2().round().exp2().clamp(FASTEST, SLOWEST)
}

/// The seconds of a load, a wide product, a sum with carry and a store: what counts are made of.
fn time_a_step() -> f64 {
    const LIMBS: usize = 1024;
    const PASSES: usize = 200;
    let factor = u128::from(black_box(0x9e37_79b9_7f4a_7c15_u64));
    let mut limbs = [1u64; LIMBS];
    let start = Instant::now();
    for _ in 0..PASSES {
        let mut carry = 0;
        for limb in black_box(&mut limbs) {
            let product = u128::from(*limb).wrapping_mul(factor).wrapping_add(carry);
            *limb = product as u64;
            carry = product >> 64;
        }
    }
    start.elapsed().as_secs_f64() / (LIMBS * PASSES) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_long_estimates_are_scaled() {
        assert_eq!(scaled(0.001, || panic!("a small query measured the machine")), 0.001);
        assert_eq!(scaled(10.0, || 2.0), 20.0);
    }

    #[test]
    fn noise_is_rounded_away_and_outliers_are_bounded() {
        assert_eq!([0.6, 1.3, 2.1, 0.0, 1e6].map(rounded), [1.0, 1.0, 2.0, FASTEST, SLOWEST]);
    }
}
