//! The largest eigenvalue of a graph's adjacency matrix, by the power method on each strongly connected component.

use num_bigint::BigUint;
use num_traits::One;

use crate::arith::interval::Interval;
use crate::methods::recurrence::packings::{System, Vertex, sum_over};
use crate::problem::Result;
use crate::runtime::Context;

/// The power method for a system's largest eigenvalue, which is the largest of its components'.
pub(super) struct SpectralRadius {
    /// The components that may still have the largest eigenvalue, each with a positive vector.
    contenders: Vec<(System, Vec<BigUint>)>,
}

impl SpectralRadius {
    /// `None` if the system has no cycle.
    pub fn new(system: &System) -> Option<Self> {
        let with_vector = |component: System| {
            let ones = vec![BigUint::one(); component.nodes.len()];
            (component, ones)
        };
        let contenders: Vec<_> = system.components().into_iter().map(with_vector).collect();
        (!contenders.is_empty()).then_some(Self { contenders })
    }

    pub fn contenders(&self) -> impl Iterator<Item = &System> {
        self.contenders.iter().map(|(component, _)| component)
    }

    /// A bracket with this many bits after the point, whose ends differ by a few units of the last place.
    pub fn bracket(&mut self, bits: u64, context: Context) -> Result<Interval> {
        const SETTLED_BITS: u64 = 3;
        loop {
            let improve = |(component, vector): &mut (System, Vec<BigUint>)| improve(component, vector, bits);
            let brackets: Vec<_> = self.contenders.iter_mut().map(improve).collect();
            let low = brackets.iter().map(|bracket| &bracket.low).max().cloned().unwrap_or_default();
            let high = brackets.iter().map(|bracket| &bracket.high).max().cloned().unwrap_or_default();
            let mut may_have_it = brackets.iter().map(|bracket| bracket.high >= low);
            self.contenders.retain(|_| may_have_it.next() == Some(true));
            if (&high - &low).bits() <= SETTLED_BITS {
                return Ok(Interval { low, high, bits });
            }
            context.check()?;
        }
    }
}

/// Takes a few steps of 1 + M, which converge even if M is periodic. By Collatz and Wielandt, M's largest
/// eigenvalue then lies between the least and the greatest growth of an entry.
fn improve(component: &System, vector: &mut Vec<BigUint>, bits: u64) -> Interval {
    const STEPS: usize = 16;
    /// Each entry keeps this many bits more than the bracket, for the eigenvalue's whole part and for slow convergence.
    const GUARD_BITS: u64 = 96;
    for _ in 0..STEPS {
        *vector = component.nodes.iter().zip(&*vector).map(|(node, own)| sum_over(&node.edges, vector) + own).collect();
    }
    let least_bits = vector.iter().map(BigUint::bits).min().unwrap_or(0);
    vector.iter_mut().for_each(|entry| *entry >>= least_bits.saturating_sub(bits + GUARD_BITS));
    let growth = |(node, own): (&Vertex, &BigUint)| Interval::ratio(sum_over(&node.edges, vector), own.clone(), bits);
    let hull = |a: Interval, b: Interval| Interval { low: a.low.min(b.low), high: a.high.max(b.high), bits };
    component.nodes.iter().zip(&*vector).map(growth).reduce(hull).expect("a component has a node")
}
