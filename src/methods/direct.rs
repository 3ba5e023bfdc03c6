//! `profile-dp`: prices the direct count of [`profile_dp`], and offers it as a method. A *profile* is that count's
//! state: the set of later cells that are already covered or attacked.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::{Job, NoOffer, Offer};
use crate::model::states::estimate::{self, WhichStates};
use crate::model::{CoefficientWindow, Coverage, Instance, Selection, Side};
use crate::problem::{Engine, Engines, Result, size};
use crate::profile_dp::{self, Bits, DirectBoard, DirectSide};
use crate::runtime::{Context, Cost, Resources, Work, work};

pub(super) fn offer(instance: &Instance, resources: Resources) -> Offer {
    resources.require(Engine::ProfileDp)?;
    let (width, height) = direct_side(&instance.width).zip(direct_side(&instance.height)).ok_or(NoOffer::OutOfReach)?;
    let least = Cost::from(size(&instance.area()) * work::LOOKUP + super::forecast::SMALLEST_PLAN);
    if resources.incumbent_seconds < least.seconds() {
        return Err(NoOffer::Beyond(least));
    }
    Bits::new(&instance.model.piece(), width, height).ok_or(NoOffer::OutOfReach)?;
    Ok(Box::new(Direct {
        instance: instance.clone(),
        width,
        height,
        profiles: profiles(instance),
        most_bytes: resources.bytes,
    }))
}

fn direct_side(side: &Side) -> Option<DirectSide> {
    Some(DirectSide { cells: side.length.to_u64()?, wraps: side.wrapped })
}

/// About the most profiles that there are at one cell.
fn profiles(instance: &Instance) -> f64 {
    let reach = instance.model.rule.reach();
    let width = instance.width.size();
    let one_bit_per_cell = reach.rows as f64 * width;
    let row_bits = estimate::bits(&instance.model.derived(), width, WhichStates::Reached).unwrap_or(one_bit_per_cell);
    // Within a row, and at a seam, a few more columns are open.
    let open_columns = reach.columns as f64 * if instance.width.wrapped { 2.0 } else { 1.0 };
    let bits = row_bits * (1.0 + open_columns.min(width) / width / 2.0) + 0.5;
    let bits = if instance.height.wrapped { 2.0 * bits } else { bits };
    // A piece that stays in its row leaves nothing to the next, and may yet take any of those columns.
    let bits = bits.max(open_columns.min(width));
    bits.min(size(&instance.area())).exp2()
}

struct Direct {
    instance: Instance,
    width: DirectSide,
    height: DirectSide,
    profiles: f64,
    most_bytes: f64,
}

impl Direct {
    /// A table of more counts than this has left the caches.
    const CACHED_COUNTS: f64 = 3e4;

    /// The counts that a profile holds.
    fn terms(&self) -> f64 {
        let all = || size(&self.instance.most_pieces()) + 1.0;
        match self.instance.selection {
            Selection::Total => 1.0,
            Selection::Coefficients { high, .. } => (high as f64 + 1.0).min(all()),
            Selection::Leading { .. } => all(),
        }
    }

    fn count_bits(&self) -> f64 {
        match self.instance.selection {
            Selection::Leading { .. } => {
                Instance { selection: Selection::Total, ..self.instance.clone() }.answer_bits()
            }
            _ => self.instance.answer_bits(),
        }
    }

    /// The memory of one profile in both tables, the old and the new.
    fn profile_bytes(&self) -> f64 {
        700.0 + self.terms() * (250.0 + self.count_bits() / 2.0)
    }
}

impl Job for Direct {
    fn cost(&self) -> Cost {
        let terms = self.terms();
        let areas = self.instance.model.rule.areas();
        let memory_bound = 1.0 + (self.profiles * terms / Self::CACHED_COUNTS).min(1.5);
        // Few of many tiles fit at any one profile.
        let successors = 1.0 + (areas.len() as f64).powf(0.25);
        let weighing = self.instance.weights.as_ref().map_or(Work::NONE, |weights| {
            let weight_bits = weights.most_bits() + weights.denominator.bits() as f64 + 64.0;
            2.0 * work::ALLOCATION + self.count_bits() * weight_bits / 2600.0 * work::LIMB_PRODUCT
        });
        let addition =
            work::LOOKUP + terms * (1.5 * work::STEP + self.count_bits() / 64.0 * work::WORD_PRODUCT + weighing);
        let placing = (4 + areas.iter().map(|area| area * area).sum::<u32>()) as f64 * work::LOOKUP;
        Cost {
            work: size(&self.instance.area()) * (self.profiles * successors * addition * memory_bound + placing),
            bytes: self.profiles * self.profile_bytes(),
        }
    }

    fn describe(&self) -> String {
        "go through the cells one by one, keeping a count for each pattern of cells already taken".into()
    }

    fn states(&self) -> Option<f64> {
        None
    }

    fn engines(&self) -> Engines {
        Engine::ProfileDp.into()
    }

    fn run(&self, context: Context) -> Result<CoefficientWindow> {
        /// A job that was planned without a limit may still take this much more than its estimate.
        const OVERRUN: f64 = 30.0;
        let instance = &self.instance;
        let rule = &instance.model.rule;
        let word = |number: &BigUint| number.to_u64().expect("the offer checked the sides");
        let most_bytes = if self.most_bytes.is_finite() { self.most_bytes } else { OVERRUN * self.cost().bytes + 1e8 };
        let board = DirectBoard {
            piece: instance.model.piece(),
            may_stay_empty: instance.model.coverage == Coverage::Partial,
            width: self.width,
            height: self.height,
            holes: instance.holes.iter().map(|(x, y)| (word(&x) - 1, word(&y) - 1)).collect(),
            graded_up_to: match instance.selection {
                Selection::Total => None,
                Selection::Coefficients { high, .. } => Some(high as usize),
                Selection::Leading { .. } => Some(usize::MAX),
            },
            modulus: instance.modulus.clone().map(BigInt::from),
            weights: instance.weights.as_ref().map(|weights| profile_dp::CellWeights {
                piece: (0..rule.orientations()).map(|way| weights.numerators[rule.term_of(way)].clone()).collect(),
                no_piece: weights.denominator.clone().into(),
            }),
            most_profiles: (most_bytes / self.profile_bytes()).max(self.profiles) as usize + 1,
        };
        let mut counts = board.count(context)?;
        if let Some(weights) = &board.weights {
            // The instance's scale has one factor more than the board has cells.
            counts.iter_mut().for_each(|count| *count *= &weights.no_piece);
        }
        let between = |low: u64, high: u64| {
            let wanted = (low..=high).map(|k| counts.get(k as usize).cloned().unwrap_or_default());
            CoefficientWindow::starting_at(low, wanted.collect())
        };
        let window = match instance.selection {
            Selection::Total => between(0, 0),
            Selection::Coefficients { low, high } => between(low, high),
            Selection::Leading { terms } => CoefficientWindow::starting_at(0u32, counts).highest(terms),
        };
        Ok(window.reduced(instance.modulus.as_ref()))
    }
}
