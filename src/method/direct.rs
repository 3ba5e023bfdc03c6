//! `profile-dp`: the direct count, offered as a method.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Cost, Job, Offer, Unfit};
use crate::context::Context;
use crate::error::Result;
use crate::model::{Grade, Puzzle, Tally, Task, size};
use crate::profile_dp::{Board, MAX_WIDTH};

pub(super) fn offer(task: &Task) -> Offer {
    let reachable = task.width.length <= MAX_WIDTH.into() && task.height.length.bits() < 58;
    if reachable { Ok(Box::new(Direct(task.clone()))) } else { Err(Unfit::OutOfReach) }
}

struct Direct(Task);

impl Direct {
    /// About the most profiles that there are at one cell.
    fn profiles(&self) -> f64 {
        let (task, width) = (&self.0, self.0.width.size());
        let (base, scale): (f64, f64) = match task.puzzle {
            Puzzle::Kings => (1.565, 1.8),
            Puzzle::Tilings if task.height.wrapped => (2.0, 1.0 / width.max(1.0).powf(0.25)),
            Puzzle::Tilings => (2.0, 1.0 / width.max(1.0).sqrt()),
            Puzzle::Matchings => (2.0, 1.0),
        };
        let row = scale * base.powf(width);
        row * if task.height.wrapped { row } else { 1.0 } * if task.width.wrapped { 2.0 } else { 1.0 }
    }
}

impl Job for Direct {
    fn cost(&self) -> Cost {
        let (task, profiles) = (&self.0, self.profiles());
        let terms = match task.grade {
            Grade::Total => 1.0,
            Grade::Coefficients { high, .. } => (high as f64 + 1.0).min(size(&task.most_pieces()) + 1.0),
            Grade::Leading => size(&task.most_pieces()) + 1.0,
        };
        let bits = Task { grade: Grade::Total, ..task.clone() }.answer_bits();
        let bits = if task.grade == Grade::Leading { bits } else { task.answer_bits() };
        let cells = task.width.size() * task.height.size();
        let memory_bound = 1.0 + (profiles * terms / 3e4).min(1.5);
        let visit = (1.2e-7 + terms * (3e-8 + bits * 2e-11)) * memory_bound;
        Cost { seconds: cells * (profiles * visit + 5e-7), bytes: profiles * (700.0 + terms * (250.0 + bits / 2.0)) }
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
        let task = &self.0;
        let word = |number: &BigUint| number.to_u64().expect("the offer checked the sides");
        let board = Board {
            kings: task.puzzle == Puzzle::Kings,
            may_stay_empty: task.puzzle != Puzzle::Tilings,
            size: (word(&task.width.length), word(&task.height.length)),
            wraps: (task.width.wrapped, task.height.wrapped),
            holes: task.holes.iter().map(|(x, y)| (word(x) - 1, word(y) - 1)).collect(),
            graded_up_to: match task.grade {
                Grade::Total => None,
                Grade::Coefficients { high, .. } => Some(high as usize),
                Grade::Leading => Some(usize::MAX),
            },
            modulus: task.modulus.clone(),
        };
        let counts = board.count(context)?;
        let (low, high) = match task.grade {
            Grade::Total => (0, 0),
            Grade::Coefficients { low, high } => (low, high),
            Grade::Leading => (counts.len() as u64 - 1, counts.len() as u64 - 1),
        };
        let wanted = (low..=high).map(|k| counts.get(k as usize).cloned().unwrap_or_default());
        Ok(Tally::starting_at(low, wanted.collect()).reduced(task.modulus.as_ref()))
    }
}
