//! Bounds on a total, from a sweep that keeps only the first digits of each entry and skips most of each long run.
//!
//! The true vector lies, entry by entry, between two multiples of the vector v that is held. Dropping low digits
//! widens those two factors a little. Along a run, let M be the matrix of a *stride*: as many blocks as bring back the
//! same pattern of zeros. M has no negative entry. So if l·v ≤ M·v ≤ u·v, then lⁿ·v ≤ Mⁿ·v ≤ uⁿ·v, and the rest of the
//! run only changes the factors. As v nears an eigenvector, l and u close in on each other.
//!
//! A run takes a number of rows in proportion to the precision, whatever its length. The memory is that of two vectors
//! at that precision. A torus takes one such sweep from each class of states.

use std::hash::BuildHasher;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::vectors::in_limb_vectors::InLimbVectors;
use super::vectors::long_vectors::{LongVectors, Ratio};
use super::vectors::radix::MixedRadix;
use super::walk::Which;
use super::{CompiledSchedule, ROWS_PER_BIT, RowSequence, Walk, cost};
use crate::arith::kernel::Word;
use crate::arith::{Enclosure, Enclosures, Semiring};
use crate::methods::NoOffer;
use crate::methods::enclosing::{EnclosedCount, EnclosingJob, EnclosingOffer};
use crate::methods::forecast::plan_within;
use crate::model::states::{State, Strip};
use crate::model::{Instance, Numbering, Segment, Selection};
use crate::problem::{Result, size};
use crate::runtime::{Context, Cost, Meter, Resources};

/// The entries and the factors have this many bits more than the bounds on a stride's growth need.
const GUARD_BITS: u64 = 32;

/// A run is given up if it would take more than this many times the rows that were expected.
const MOST_SLOWDOWN: f64 = 64.0;

pub(crate) fn offer(instance: Instance, bits: u64, resources: Resources, meter: &Meter) -> EnclosingOffer {
    if instance.selection != Selection::Total {
        return Err(NoOffer::Only("totals"));
    }
    // The derived states are never more than the hand-picked ones.
    let instance = Instance { model: instance.model.derived(), ..instance };
    let rows = instance.height.size().min(ROWS_PER_BIT * bits as f64);
    let least = |states| cost::least(states, instance.width.size(), rows, resources);
    let row_sequence = plan_within(&instance, resources, meter, least, |instance, budget| {
        Strip::of(instance)?;
        RowSequence::with_flexible_runs(instance, &instance.segments(), budget)
    })?;
    Ok(Box::new(EnclosedSweep { segments: instance.segments(), instance, row_sequence, resources }))
}

struct EnclosedSweep {
    instance: Instance,
    segments: Vec<Segment>,
    /// It has the same segments, each taken once.
    row_sequence: RowSequence,
    resources: Resources,
}

impl EnclosedSweep {
    /// The rows after which the growth along a run of this block is expected to have settled.
    fn rows_to_settle(&self, block_rows: usize, bits: u64) -> f64 {
        /// The pattern of zeros must repeat, and the growth stay calm.
        const LEAST_BLOCKS: f64 = 12.0;
        ROWS_PER_BIT * bits as f64 + LEAST_BLOCKS * block_rows as f64
    }

    /// The rows of all sweeps together.
    fn expected_rows(&self, bits: u64) -> f64 {
        let rows = |segment: &Segment| size(&segment.rows()).min(self.rows_to_settle(segment.block.len(), bits));
        self.segments.iter().map(rows).sum::<f64>() * self.row_sequence.start_estimate()
    }

    /// The length of the largest entries.
    fn entry_bits(&self, bits: u64) -> f64 {
        (bits + GUARD_BITS) as f64 + self.instance.spread_bits()
    }

    fn cost_in_limb_vectors(&self, bits: u64) -> Option<Cost> {
        cost::of_iteration(
            &self.instance,
            &self.row_sequence,
            self.entry_bits(bits),
            self.expected_rows(bits),
            self.resources,
        )
    }
}

impl EnclosingJob for EnclosedSweep {
    fn cost(&self, bits: u64) -> Cost {
        /// The operations on the factors, for each row.
        const BOOKKEEPING: f64 = 3.0;
        let rows = self.expected_rows(bits);
        let in_radix = || cost::of_radix_iteration(&self.row_sequence, self.entry_bits(bits), rows, self.resources);
        let factors = Cost::from(rows * BOOKKEEPING * Enclosures::operation_work(bits));
        self.cost_in_limb_vectors(bits).unwrap_or_else(in_radix) + factors
    }

    fn enclose(&self, ring: &Enclosures, context: Context) -> Result<Option<EnclosedCount>> {
        let bits = ring.bits;
        let isa = self.resources.isa;
        let compiled = CompiledSchedule::new(&self.row_sequence, Walk::Downward, u64::LANES, context)?;
        let mut walk = BoundedWalk {
            vectors: match self.cost_in_limb_vectors(bits) {
                Some(_) => Box::new(InLimbVectors::new(&compiled, isa, context)?),
                None => Box::new(MixedRadix::new(&compiled, BigUint::ZERO, isa, context)?),
            },
            ring: Enclosures::new(bits + GUARD_BITS),
            factor: ring.number(1),
            places_when_shortened: 0,
            one_row: context.share(1.0 / self.expected_rows(bits)),
        };
        let most_slowdown = (self.resources.seconds / self.cost(bits).seconds()).clamp(2.0, MOST_SLOWDOWN);
        let mut total = ring.number(0);
        for start in self.row_sequence.starts() {
            walk.start_from(&start.state)?;
            for (steps, Segment { block, times }) in compiled.schedule.down.iter().zip(&self.segments) {
                let expected_rows = self.rows_to_settle(block.len(), bits);
                let limits = RunLimits { expected_rows, most_rows: most_slowdown * expected_rows };
                if !walk.cross(&steps.block, times, limits)? {
                    return Ok(None);
                }
            }
            total = ring.add(&total, &ring.mul(&walk.finish(&start.state)?, &ring.number(start.size)));
        }
        // An instance's total has one more factor of the denominator than those of its cells.
        let extra_factor = self.instance.weights.as_ref().map_or(1u32.into(), |weights| weights.denominator.clone());
        Ok(Some(EnclosedCount::total(ring.mul(&total, &Enclosure::exactly(extra_factor)))))
    }
}

/// The rows that one run may take.
#[derive(Clone, Copy)]
struct RunLimits {
    expected_rows: f64,
    most_rows: f64,
}

/// A sweep whose true vector is the first of `vectors`, with each entry multiplied by a number within `factor`.
struct BoundedWalk<'a> {
    vectors: Box<dyn LongVectors + 'a>,
    ring: Enclosures,
    factor: Enclosure,
    /// Until the entries have more places than this, none can be dropped.
    places_when_shortened: usize,
    /// The context of one row.
    one_row: Context<'a>,
}

impl BoundedWalk<'_> {
    fn start_from(&mut self, start: &State) -> Result<()> {
        self.factor = self.ring.number(1);
        self.places_when_shortened = 0;
        self.vectors.start_from(start)
    }

    /// The total over the states with which the board may end.
    fn finish(&self, start: &State) -> Result<Enclosure> {
        Ok(self.ring.mul(&self.factor, &Enclosure::exactly(self.vectors.total_at_bottom(start)?)))
    }

    /// Drops the low places that no entry needs. An entry that is not 0 keeps the ring's bits, so it loses less than
    /// 2^−bits of what is left.
    fn shorten(&mut self) {
        if self.vectors.places() <= self.places_when_shortened {
            return;
        }
        let shortest = self.vectors.lengths().into_iter().filter(|&length| length > 0).min().unwrap_or(0);
        let surplus = (shortest as usize).saturating_sub(self.vectors.places_for(self.ring.bits));
        if surplus > 0 {
            let divisor = Enclosure::exactly(self.vectors.drop_places(surplus));
            let unit = BigUint::from(1u32) << self.ring.bits;
            let loss = self.ring.between(&self.ring.number(1), &self.ring.ratio(&(&unit + 1u32), &unit));
            self.factor = self.ring.mul(&self.factor, &self.ring.mul(&divisor, &loss));
        }
        self.places_when_shortened = self.vectors.places();
    }

    fn take(&mut self, block: &[usize], times: usize) -> Result<()> {
        for &step in std::iter::repeat_n(block, times).flatten() {
            self.vectors.step(step)?;
            self.shorten();
            self.one_row.done()?;
        }
        Ok(())
    }

    /// Takes a block of steps this many times. It is false if the run's growth does not settle.
    fn cross(&mut self, block: &[usize], times: &BigUint, limits: RunLimits) -> Result<bool> {
        // Each pattern of zeros decides the next, so the first that comes back gives the stride. The bounds hold for
        // any stride, so a collision of hashes does no harm.
        let mut patterns = Numbering::default();
        let mut times_left = times.clone();
        let (stride, pattern) = loop {
            self.take(block, 1)?;
            times_left -= 1u32;
            if times_left.is_zero() {
                return Ok(true);
            }
            let pattern = Vec::from_iter(self.vectors.lengths().into_iter().map(|length| length > 0));
            let count = patterns.items().len();
            let first_seen = patterns.number(rustc_hash::FxBuildHasher.hash_one(&pattern)) as usize;
            if first_seen < count {
                break (count - first_seen, pattern);
            }
            if (count * block.len()) as f64 > limits.most_rows {
                return Ok(false);
            }
        };
        if !pattern.contains(&true) {
            return Ok(true);
        }
        let (strides, rest) = times_left.div_rem(&stride.into());
        self.take(block, rest.to_usize().expect("the rest is below the stride"))?;
        self.take_strides(&block.repeat(stride), strides, limits)
    }

    /// Takes strides until their growth has settled, and skips the rest. One entry's growth says when that is likely.
    fn take_strides(&mut self, stride: &[usize], mut strides_left: BigUint, limits: RunLimits) -> Result<bool> {
        /// A piece that skips rows splits the strip into copies that take turns, so one calm stride says little.
        const CALM_STRIDES: u32 = 3;
        /// After bounds that were too far apart, the rows grow by this factor before the next try.
        const BACKOFF: f64 = 1.125;
        let Some(probe) = self.vectors.lengths().iter().position(|&length| length > 0) else { return Ok(true) };
        let wanted_bits = self.ring.bits - GUARD_BITS;
        let mut last_growth = self.ring.number(0);
        let mut calm_strides = 0;
        let mut rows = 0.0;
        let mut next_try = 0.0;
        let mut review = ConvergenceReview { limits, rows: 0.0, settled_bits: 0 };
        while !strides_left.is_zero() {
            let is_reviewed = review.is_due(rows);
            let is_tried = is_reviewed || calm_strides >= CALM_STRIDES && rows >= next_try;
            if is_tried {
                self.vectors.copy()?;
            }
            let before = self.vectors.entry(Which::First, probe);
            let earlier_factor = std::mem::replace(&mut self.factor, self.ring.number(1));
            self.take(stride, 1)?;
            strides_left -= 1u32;
            rows += stride.len() as f64;

            let growth = self.growth(&(self.vectors.entry(Which::First, probe), before)).unwrap_or_default();
            let is_calm = self.ring.between(&growth, &last_growth).settled_bits() >= wanted_bits;
            calm_strides = if is_calm { calm_strides + 1 } else { 0 };
            last_growth = growth;
            let bounds = if is_tried { self.growth_of_every_entry(probe)? } else { None };
            self.factor = self.ring.mul(&self.factor, &earlier_factor);

            let settled_bits = bounds.as_ref().map_or(0, Enclosure::settled_bits);
            if let Some(bounds) = bounds.filter(|_| settled_bits >= wanted_bits) {
                self.factor = self.ring.mul(&self.factor, &self.ring.power(&bounds, &strides_left, self.one_row)?);
                break;
            }
            if is_tried {
                next_try = BACKOFF * rows;
            }
            let rows_left = size(&strides_left) * stride.len() as f64;
            if is_reviewed && !review.may_finish(rows, rows_left, settled_bits, wanted_bits) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The growth of an entry in the stride that `factor` is for, unless it grew from 0.
    fn growth(&self, (after, before): &Ratio) -> Option<Enclosure> {
        (!before.is_zero()).then(|| self.ring.mul(&self.factor, &self.ring.ratio(after, before)))
    }

    /// The same for all entries at once, which the second vector holds as they were. The probe must not have been 0.
    fn growth_of_every_entry(&self, probe: usize) -> Result<Option<Enclosure>> {
        let [least, greatest] = self.vectors.extreme_ratios(probe)?.map(|ratio| self.growth(&ratio));
        Ok(least.zip(greatest).map(|(least, greatest)| self.ring.between(&least, &greatest)))
    }
}

/// Judges, whenever the rows of a run have doubled, whether its bounds close fast enough. They close slowly if a
/// second eigenvalue is near the largest, and hardly at all if the counts grow like H·λ^H.
struct ConvergenceReview {
    limits: RunLimits,
    /// The rows taken, and the bits settled, at the last review.
    rows: f64,
    settled_bits: u64,
}

impl ConvergenceReview {
    fn is_due(&self, rows: f64) -> bool {
        rows >= self.limits.expected_rows.max(2.0 * self.rows)
    }

    fn may_finish(&mut self, rows: f64, rows_left: f64, settled_bits: u64, wanted_bits: u64) -> bool {
        let bits_per_row = settled_bits.saturating_sub(self.settled_bits) as f64 / (rows - self.rows);
        (self.rows, self.settled_bits) = (rows, settled_bits);
        let rows_needed = (wanted_bits - settled_bits) as f64 / bits_per_row;
        rows + rows_needed.min(rows_left) <= self.limits.most_rows
    }
}
