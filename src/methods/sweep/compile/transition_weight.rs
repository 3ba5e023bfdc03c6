//! What the pieces of one transition do to the value that it carries.

use crate::model::Weighing;

/// What a transition's pieces do to the value that it carries.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TransitionWeight {
    pub pieces: u8,
    /// The place of its factor in the table, or 0 for none.
    pub factor: u16,
    /// The most by which a limb vector's digit is multiplied.
    pub growth: f64,
}

/// The transition weights of one step.
#[derive(Clone, Copy)]
pub(crate) struct StepWeights<'a> {
    pub weighing: Weighing,
    /// For each placing. A step without weights may have none.
    pub transition_weights: &'a [TransitionWeight],
}

impl StepWeights<'_> {
    pub const NONE: Self = Self { weighing: Weighing::None, transition_weights: &[] };

    pub fn of(self, placing: u16) -> TransitionWeight {
        self.transition_weights.get(usize::from(placing)).copied().unwrap_or(TransitionWeight {
            pieces: 0,
            factor: 0,
            growth: 1.0,
        })
    }
}
