//! The choices of states and of rows that a sweep has. Each is planned and priced on its own.

use super::{Heights, RowSequence, cost};
use crate::methods::NoOffer;
use crate::methods::forecast::plan_within;
use crate::model::{Instance, Selection};
use crate::runtime::{Meter, Resources};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Variant {
    /// The model's own states, which may be hand-picked.
    Plain,
    /// The states that its rule compiles to. For kings they are fewer, but their matrix is not symmetric.
    Compiled,
    /// The compiled states, on half the rows, with the halves joined across a gap.
    Joined,
}

impl Variant {
    /// The variants that may pay, starting with the one that is quickest to plan.
    pub fn all(instance: &Instance, heights: Heights) -> impl Iterator<Item = Self> + use<> {
        /// The join of a piece with a longer reach costs more to plan and to cross. On a board with no more rows than
        /// this for each row of the reach, such as tetrominoes on 12 rows, that is more than the join saves.
        const ROWS_FOR_A_ROW_OF_REACH: u64 = 4;
        let compiled = instance.model.derived();
        let is_one_open_board = instance.holes.is_empty() && !instance.height.wrapped && heights.count() == 1;
        let is_tall_enough = heights.last > ROWS_FOR_A_ROW_OF_REACH * compiled.rule.reach().rows as u64;
        let may_join = is_one_open_board && is_tall_enough && compiled.has_gap();
        // A joined walk takes the compiled states on half the rows, so it beats a walk that takes them on every row.
        let may_compile = Self::has_other_states(instance) && !may_join;
        [Some(Self::Plain), may_compile.then_some(Self::Compiled), may_join.then_some(Self::Joined)]
            .into_iter()
            .flatten()
    }

    /// Whether the piece's compiled states differ from its own.
    fn has_other_states(instance: &Instance) -> bool {
        instance.model.facts.hand_picked().is_some() && instance.model.derived().facts.hand_picked().is_none()
    }

    /// The row sequence for these heights, in place of the instance's own.
    pub fn row_sequence(
        self,
        instance: &Instance,
        heights: Heights,
        resources: Resources,
        meter: &Meter,
    ) -> Result<RowSequence, NoOffer> {
        /// Beside a way that takes fewer seconds, planning and compiling a second variant would not repay their time.
        const WORTH_A_SECOND_PLAN: f64 = 0.005;
        /// On a ring, the compiled states take longer to plan, and only beat a halved walk on the hand-picked ones when
        /// that takes seconds.
        const WORTH_A_JOIN_ON_A_RING: f64 = 1.0;
        let least_incumbent = match self {
            Self::Plain => 0.0,
            Self::Joined if instance.width.wrapped && Self::has_other_states(instance) => WORTH_A_JOIN_ON_A_RING,
            Self::Compiled | Self::Joined => WORTH_A_SECOND_PLAN,
        };
        if heights.last >= RowSequence::MAX_HEIGHT || resources.incumbent_seconds < least_incumbent {
            return Err(NoOffer::OutOfReach);
        }
        let instance = &match self {
            Self::Plain => instance.clone(),
            Self::Compiled | Self::Joined => Instance { model: instance.model.derived(), ..instance.clone() },
        };
        let least = |states: f64| {
            let starts = if instance.height.wrapped { (states / (2.0 * instance.width.size())).max(1.0) } else { 1.0 };
            let least = cost::least(states, instance.width.size(), heights.last as f64, resources).times(starts);
            // The states are a forecast, which must not rule out a variant of a sweep that has been planned.
            let over_the_incumbent = least.seconds() / resources.incumbent_seconds;
            if self == Self::Joined && over_the_incumbent > 1.0 { least.times(0.5 / over_the_incumbent) } else { least }
        };
        plan_within(instance, resources, meter, least, |instance, budget| {
            let is_graded = instance.selection != Selection::Total;
            let row_sequence = RowSequence::new(instance, is_graded, heights, budget)?;
            // A symmetric matrix gives half the rows with no gap.
            if self == Self::Joined && !row_sequence.is_symmetric() {
                row_sequence.joined(instance, is_graded, budget)
            } else {
                Ok(row_sequence)
            }
        })
    }
}
