//! What counts as an arrangement, whatever the board.

use std::hash::{Hash, Hasher};

use super::compile::{Coverage, compile};
use super::{Automaton, Facts, General, gap};
use crate::problem::description::{Offset, Rule};
use crate::profile_dp::{Piece, Shift};

#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub rule: Rule,
    pub coverage: Coverage,
    pub facts: &'static dyn Facts,
}

impl Model {
    /// The automaton, unless it is too large.
    pub fn automaton(&self) -> Option<Automaton> {
        self.facts.hand_picked().or_else(|| compile(&self.rule, self.coverage)).map(Automaton::new)
    }

    /// Whether a board's two halves can be [joined across a gap](super::gap).
    pub fn has_gap(&self) -> bool {
        self.facts.hand_picked().is_none() && self.rule.reach().rows > 0 && self.rule.has_flip()
    }

    /// The rows that the join leaves between the two halves.
    pub fn gap_rows(&self) -> usize {
        gap::rows(&self.rule)
    }

    /// The automaton that joins the two halves, unless it is too large.
    pub fn gap_automaton(&self) -> Option<Automaton> {
        gap::compile(&self.rule, self.coverage).map(Automaton::new)
    }

    /// The same model with only what follows from its rule. It may have other states.
    pub fn derived(&self) -> Self {
        Self { facts: if self.facts.follows_the_rule() { &General } else { self.facts }, ..self.clone() }
    }

    /// The same model between two open edges this many columns apart.
    pub fn within(&self, width: usize) -> Self {
        if self.rule.reach().columns < width {
            self.clone()
        } else {
            Self { rule: self.rule.within(width), ..self.clone() }
        }
    }

    pub fn turned(&self) -> Self {
        Self { rule: self.rule.turned(), ..self.clone() }
    }

    /// The rule in the profile DP's own terms.
    pub fn piece(&self) -> Piece {
        let shift = |offset: Offset| -> Shift { (offset.columns.into(), offset.rows.into()) };
        match &self.rule {
            Rule::Attacks(offsets) => Piece::Attacker(offsets.iter().copied().map(shift).collect()),
            Rule::Tiles(tiles) => {
                Piece::Tiles(tiles.iter().map(|tile| tile.shape.cells().map(shift).collect()).collect())
            }
        }
    }

    fn identity(&self) -> (&Rule, Coverage, &'static str) {
        (&self.rule, self.coverage, self.facts.name())
    }
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Model {}

impl Hash for Model {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}
