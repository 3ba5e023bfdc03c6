//! What each transition of an automaton weighs and [costs](super::ways_table), and how far a row can make the numbers
//! grow.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::ways_table::{EntryFormat, TransitionEffect};
use crate::arith::Integers;
use crate::model::states::Strip;
use crate::model::{AutomatonState, Direction, Instance, Selection, Square, Symbol};

/// How many pieces are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Goal {
    Any,
    Exactly(usize),
    BelowTheMost(usize),
}

#[derive(Debug)]
pub(super) struct TableScale {
    goal: Goal,
    /// How many terms of its polynomial a table's entry keeps, or `None` if an entry is one number.
    pub terms: Option<usize>,
    /// The cost of one piece: 1 to keep the terms for the fewest pieces, −1 for the most, and 0 if they do not matter.
    piece_cost: i64,
    /// For each placing, and last for a transition that does nothing.
    effects: Vec<TransitionEffect>,
    /// The weights of those effects, as numbers instead of limbs.
    weights: Vec<BigUint>,
    /// Every transition has this many factors, each a piece's numerator or else the weights' denominator.
    pub factors: usize,
    /// The ways through a row that read one given state, or that write one, weigh less than 2^this in all. So do
    /// those through any part of a row.
    growth_bits: usize,
}

impl TableScale {
    /// The instance's weights must be positive, and it must not ask for more pieces than its bound.
    pub fn new(instance: &Instance, strip: &Strip) -> Self {
        let most = instance.most_pieces().to_usize().expect("the board is small");
        let (goal, terms, piece_cost) = match instance.selection {
            Selection::Total => (Goal::Any, None, 0),
            Selection::Leading { terms } => (Goal::BelowTheMost(terms as usize - 1), Some(terms as usize), -1),
            // Terms are kept from the nearer end, no pieces or the most. No part of an arrangement is farther from that
            // end than the whole is.
            Selection::Coefficients { high, .. } => match high as usize {
                few if few <= most - few => (Goal::Exactly(few), Some(few + 1), 1),
                many => (Goal::Exactly(many), Some(most - many + 1), -1),
            },
        };
        let placings: Vec<_> = strip.terms_by_placing().collect();
        let factors = placings.iter().map(Vec::len).fold(1, usize::max);
        let weight = |terms: &Vec<usize>| match &instance.weights {
            None => BigUint::one(),
            Some(weights) => weights.scaled(&Integers::EXACT, terms, factors).into_parts().1,
        };
        let weights: Vec<_> = placings.iter().map(weight).chain([BigUint::one()]).collect();
        let pieces = placings.iter().map(Vec::len).chain([0]);
        let effect = |(pieces, weight): (usize, &BigUint)| TransitionEffect {
            cost: piece_cost * pieces as i64,
            weight: weight.to_u64_digits(),
        };
        let effects = pieces.zip(&weights).map(effect).collect();
        let growth_bits =
            growth_bits(strip, &weights, Direction::Down).max(growth_bits(strip, &weights, Direction::Up));
        Self { goal, terms, piece_cost, effects, weights, factors, growth_bits }
    }

    /// The placing of a transition that does nothing.
    pub fn idle(&self) -> u16 {
        (self.effects.len() - 1) as u16
    }

    #[inline]
    pub fn effect(&self, placing: u16) -> &TransitionEffect {
        &self.effects[usize::from(placing)]
    }

    pub fn weight(&self, placing: u16) -> &BigUint {
        &self.weights[usize::from(placing)]
    }

    /// The limbs of the longest weight.
    pub fn weight_limbs(&self) -> usize {
        self.effects.iter().map(|effect| effect.weight.len()).fold(1, usize::max)
    }

    /// A format that holds every sum that one row can make of terms below 2^bits.
    pub fn format_after(&self, bits: usize) -> EntryFormat {
        EntryFormat::holding(bits + self.growth_bits, self.terms)
    }

    /// The cost of the wanted arrangements, given the least of any.
    pub fn wanted_cost(&self, least: i64) -> i64 {
        match self.goal {
            Goal::Any => 0,
            Goal::Exactly(pieces) => self.piece_cost * pieces as i64,
            Goal::BelowTheMost(fewer) => least + fewer as i64,
        }
    }
}

/// Bounds the bits by which one row lengthens a number. In each column, each automaton state is given the symbol and
/// the square with the most ways, which can only raise the bound.
fn growth_bits(strip: &Strip, weights: &[BigUint], direction: Direction) -> usize {
    let automaton = &strip.automaton;
    let definition = &strip.automaton.definition;
    let mut ways = vec![BigUint::one(); definition.automaton_states];
    for _ in 0..strip.width {
        let reading = |automaton_state: usize, square: Square, symbol: usize| -> BigUint {
            let transitions =
                automaton.transitions(direction, square, automaton_state as AutomatonState, symbol as Symbol).iter();
            transitions.map(|step| &ways[usize::from(step.to)] * &weights[usize::from(step.placing)]).sum()
        };
        let most = |automaton_state: usize| {
            let at = |square| (0..definition.symbols).map(move |symbol| reading(automaton_state, square, symbol));
            // Stopping here counts too, so that no part of a row has more ways than the whole.
            at(Square::Free).chain(at(Square::Hole)).fold(ways[automaton_state].clone(), BigUint::max)
        };
        ways = (0..definition.automaton_states).map(most).collect();
    }
    let firsts = automaton.start_states(strip.wrapped).len();
    (ways.into_iter().fold(BigUint::one(), BigUint::max) * firsts).bits() as usize
}
