//! What each move of an automaton weighs and costs, and how far a row can make the numbers grow.

use num_bigint::BigUint;
use num_traits::{One, Pow, ToPrimitive};

use super::table::{Format, Load};
use crate::model::{Direction, Grade, Link, Square, Symbol, Task};
use crate::states::Strip;

/// How many pieces are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Goal {
    Any,
    Exactly(usize),
    BelowTheMost(usize),
}

#[derive(Debug)]
pub(super) struct Scale {
    goal: Goal,
    /// Of a table's entries.
    pub terms: Option<usize>,
    /// It is 1 to keep the terms for the fewest pieces, −1 for the most, and 0 if they do not matter.
    piece_cost: i64,
    /// For each placing, and last for a move that does nothing.
    loads: Vec<Load>,
    /// The same weights, whole.
    weights: Vec<BigUint>,
    /// Every move has this many factors, each a piece's numerator or else the weights' denominator.
    pub factors: usize,
    /// The ways through a row that read one given cut, or that write one, weigh less than 2^this in all. So do
    /// those through any part of a row.
    growth_bits: usize,
}

impl Scale {
    /// The task's weights must be positive, and it must not ask for more pieces than its bound.
    pub fn new(task: &Task, strip: &Strip) -> Self {
        let most = task.most_pieces().to_usize().expect("the board is small");
        let (goal, terms, piece_cost) = match task.grade {
            Grade::Total => (Goal::Any, None, 0),
            Grade::Leading { terms } => (Goal::BelowTheMost(terms as usize - 1), Some(terms as usize), -1),
            // No part of an arrangement is farther than the whole from either end.
            Grade::Coefficients { high, .. } => match high as usize {
                few if few <= most - few => (Goal::Exactly(few), Some(few + 1), 1),
                many => (Goal::Exactly(many), Some(most - many + 1), -1),
            },
        };
        let placings: Vec<_> = strip.terms_by_placing().collect();
        let factors = placings.iter().map(Vec::len).fold(1, usize::max);
        let weight = |terms: &Vec<usize>| match &task.weights {
            None => BigUint::one(),
            Some(weights) => {
                let numerators: BigUint = terms.iter().map(|&term| weights.numerators[term].magnitude()).product();
                numerators * Pow::pow(&weights.denominator, factors - terms.len())
            }
        };
        let weights: Vec<_> = placings.iter().map(weight).chain([BigUint::one()]).collect();
        let pieces = placings.iter().map(Vec::len).chain([0]);
        let load = |(pieces, weight): (usize, &BigUint)| Load {
            cost: piece_cost * pieces as i64,
            weight: weight.to_u64_digits(),
        };
        let loads = pieces.zip(&weights).map(load).collect();
        let growth_bits =
            growth_bits(strip, &weights, Direction::Down).max(growth_bits(strip, &weights, Direction::Up));
        Self { goal, terms, piece_cost, loads, weights, factors, growth_bits }
    }

    /// In place of a placing, for a move that does nothing.
    pub fn idle(&self) -> u16 {
        (self.loads.len() - 1) as u16
    }

    #[inline]
    pub fn load(&self, placing: u16) -> &Load {
        &self.loads[usize::from(placing)]
    }

    pub fn weight(&self, placing: u16) -> &BigUint {
        &self.weights[usize::from(placing)]
    }

    /// The limbs of the longest weight.
    pub fn weight_limbs(&self) -> usize {
        self.loads.iter().map(|load| load.weight.len()).fold(1, usize::max)
    }

    /// A format for all that a row makes of terms below 2^bits.
    pub fn format_after(&self, bits: usize) -> Format {
        Format::holding(bits + self.growth_bits, self.terms)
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

/// Each link takes the symbol and the square that give it the most ways, which can only give more.
fn growth_bits(strip: &Strip, weights: &[BigUint], direction: Direction) -> usize {
    let (automaton, definition) = (&strip.automaton, &strip.automaton.definition);
    let mut ways = vec![BigUint::one(); definition.links];
    for _ in 0..strip.width {
        let reading = |link: usize, square: Square, symbol: usize| -> BigUint {
            let moves = automaton.moves(direction, square, link as Link, symbol as Symbol).iter();
            moves.map(|step| &ways[usize::from(step.to)] * &weights[usize::from(step.placing)]).sum()
        };
        let most = |link: usize| {
            let at = |square| (0..definition.symbols).map(move |symbol| reading(link, square, symbol));
            // Stopping here counts too, so that no part of a row has more ways than the whole.
            at(Square::Free).chain(at(Square::Hole)).fold(ways[link].clone(), BigUint::max)
        };
        ways = (0..definition.links).map(most).collect();
    }
    let firsts = automaton.first_links(strip.wrapped).len();
    (ways.into_iter().fold(BigUint::one(), BigUint::max) * firsts).bits() as usize
}
