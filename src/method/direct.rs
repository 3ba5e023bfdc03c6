//! `profile-dp`: the direct count, offered as a method.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::{Cost, Job, Offer, Resources, Unfit};
use crate::context::Context;
use crate::error::Result;
use crate::machine::rates;
use crate::model::{Coverage, Grade, Side, Tally, Task, size};
use crate::profile_dp::{self, Bits, Board, Length};
use crate::states::census::{self, Counted};

pub(super) fn offer(task: &Task, resources: Resources) -> Offer {
    let (width, height) = length(&task.width).zip(length(&task.height)).ok_or(Unfit::OutOfReach)?;
    let least = Cost { seconds: size(&task.area()) * rates::PROFILE_PLACE + rates::SWEEP_PLAN, bytes: 0.0 };
    if resources.rival_seconds < least.seconds {
        return Err(Unfit::Beyond(least));
    }
    Bits::new(&task.puzzle.piece(), width, height).ok_or(Unfit::OutOfReach)?;
    Ok(Box::new(Direct { task: task.clone(), width, height, profiles: profiles(task), most_bytes: resources.bytes }))
}

fn length(side: &Side) -> Option<Length> {
    Some(Length { cells: side.length.to_u64()?, wraps: side.wrapped })
}

/// About the most profiles that there are at one cell.
fn profiles(task: &Task) -> f64 {
    let (reach, width) = (task.puzzle.rule.reach(), task.width.size());
    let every_pattern = reach.rows as f64 * width;
    let row_bits = census::bits(&task.puzzle.derived(), width, Counted::Reached).unwrap_or(every_pattern);
    // Within a row, and at a seam, a few more columns are open.
    let open_columns = reach.columns as f64 * if task.width.wrapped { 2.0 } else { 1.0 };
    let bits = row_bits * (1.0 + open_columns.min(width) / width / 2.0) + 0.5;
    let bits = if task.height.wrapped { 2.0 * bits } else { bits };
    // A piece that stays in its row leaves nothing to the next, and may yet take any of those columns.
    let bits = bits.max(open_columns.min(width));
    bits.min(size(&task.area())).exp2()
}

struct Direct {
    task: Task,
    width: Length,
    height: Length,
    profiles: f64,
    most_bytes: f64,
}

impl Direct {
    /// A table of more counts than this has left the caches.
    const CACHED_COUNTS: f64 = 3e4;

    /// The counts that a profile holds.
    fn terms(&self) -> f64 {
        let all = || size(&self.task.most_pieces()) + 1.0;
        match self.task.grade {
            Grade::Total => 1.0,
            Grade::Coefficients { high, .. } => (high as f64 + 1.0).min(all()),
            Grade::Leading { .. } => all(),
        }
    }

    fn count_bits(&self) -> f64 {
        match self.task.grade {
            Grade::Leading { .. } => Task { grade: Grade::Total, ..self.task.clone() }.answer_bits(),
            _ => self.task.answer_bits(),
        }
    }

    /// In both tables, the old and the new.
    fn profile_bytes(&self) -> f64 {
        700.0 + self.terms() * (250.0 + self.count_bits() / 2.0)
    }
}

impl Job for Direct {
    fn cost(&self) -> Cost {
        let (terms, areas) = (self.terms(), self.task.puzzle.rule.areas());
        let memory_bound = 1.0 + (self.profiles * terms / Self::CACHED_COUNTS).min(1.5);
        // Few of many tiles fit at any one profile.
        let successors = 1.0 + (areas.len() as f64).powf(0.25);
        let weighing = self.task.weights.as_ref().map_or(0.0, |weights| {
            let weight_bits = weights.most_bits() + weights.denominator.bits() as f64 + 64.0;
            2.0 * rates::ALLOCATION + self.count_bits() * weight_bits * rates::BIT_PRODUCT
        });
        let addition =
            rates::PROFILE + terms * (rates::PROFILE_COUNT + self.count_bits() * rates::PROFILE_BIT + weighing);
        let placing = (4 + areas.iter().map(|area| area * area).sum::<u32>()) as f64 * rates::PROFILE_PLACE;
        Cost {
            seconds: size(&self.task.area()) * (self.profiles * successors * addition * memory_bound + placing),
            bytes: self.profiles * self.profile_bytes(),
        }
    }

    fn describe(&self) -> String {
        "go through the cells one by one, keeping a count for each pattern of cells already taken".into()
    }

    fn states(&self) -> Option<f64> {
        None
    }

    fn passes_through_exact(&self) -> bool {
        false
    }

    fn run(&self, context: Context) -> Result<Tally> {
        /// A job that was planned without a limit may still take this much more than its estimate.
        const OVERRUN: f64 = 30.0;
        let (task, rule) = (&self.task, &self.task.puzzle.rule);
        let word = |number: &BigUint| number.to_u64().expect("the offer checked the sides");
        let most_bytes = if self.most_bytes.is_finite() { self.most_bytes } else { OVERRUN * self.cost().bytes + 1e8 };
        let board = Board {
            piece: task.puzzle.piece(),
            may_stay_empty: task.puzzle.coverage == Coverage::Partial,
            width: self.width,
            height: self.height,
            holes: task.holes.iter().map(|(x, y)| (word(x) - 1, word(y) - 1)).collect(),
            graded_up_to: match task.grade {
                Grade::Total => None,
                Grade::Coefficients { high, .. } => Some(high as usize),
                Grade::Leading { .. } => Some(usize::MAX),
            },
            modulus: task.modulus.clone().map(BigInt::from),
            weights: task.weights.as_ref().map(|weights| profile_dp::Weights {
                piece: (0..rule.orientations()).map(|way| weights.numerators[rule.term_of(way)].clone()).collect(),
                no_piece: weights.denominator.clone().into(),
            }),
            most_profiles: (most_bytes / self.profile_bytes()).max(self.profiles) as usize + 1,
        };
        let mut counts = board.count(context)?;
        if let Some(weights) = &board.weights {
            // The task's scale has one factor more than the board has cells.
            counts.iter_mut().for_each(|count| *count *= &weights.no_piece);
        }
        let (low, high) = match task.grade {
            Grade::Total => (0, 0),
            Grade::Coefficients { low, high } => (low, high),
            Grade::Leading { terms } => {
                return Ok(Tally::starting_at(0u32, counts).highest(terms).reduced(task.modulus.as_ref()));
            }
        };
        let wanted = (low..=high).map(|k| counts.get(k as usize).cloned().unwrap_or_default());
        Ok(Tally::starting_at(low, wanted.collect()).reduced(task.modulus.as_ref()))
    }
}
