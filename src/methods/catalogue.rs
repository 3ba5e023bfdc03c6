//! Recognises kings and dominoes, for which [`Facts`] beyond their rule are known. No other code tells them from the
//! rest, so an instance is made from a problem here.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::determinant::Dominoes;
use crate::model::{Coverage, Facts, General, Instance, Kings, Model, Selection, Side};
use crate::problem::description::{Description, Rule};
use crate::problem::{Boundary, Pieces, Problem};

fn facts_of(rule: &Rule) -> &'static dyn Facts {
    let known: [(_, &'static dyn Facts); 2] = [(Description::dominoes(), &Dominoes), (Description::kings(), &Kings)];
    known.into_iter().find(|(description, _)| description.rule.is_equivalent(rule)).map_or(&General, |(_, facts)| facts)
}

impl Instance {
    /// The instance of a valid problem, without its weights. A number of pieces that does not fit a word becomes
    /// `u64::MAX`, which no method accepts.
    pub(crate) fn new(problem: &Problem) -> Self {
        let rule = problem.model.rule.clone();
        let coverage = if problem.pieces == Pieces::Full { Coverage::Full } else { Coverage::Partial };
        let mut instance = Self {
            model: Model { facts: facts_of(&rule), rule, coverage },
            width: Side::new(problem.width.clone(), problem.boundary != Boundary::Open),
            height: Side::new(problem.height.clone(), problem.boundary == Boundary::Torus),
            holes: problem.board_holes(),
            selection: Selection::Total,
            modulus: problem.modulus.clone(),
            weights: None,
        };
        let word = |k: &BigUint| k.to_u64().unwrap_or(u64::MAX);
        instance.selection = match &problem.pieces {
            Pieces::Full | Pieces::Any => Selection::Total,
            Pieces::Exactly(k) => Selection::Coefficients { low: word(k), high: word(k) },
            Pieces::Each => Selection::Coefficients { low: 0, high: word(&instance.most_pieces()) },
            Pieces::Max => Selection::MOST,
            Pieces::BelowMax(fewer) => Selection::Leading { terms: word(fewer).saturating_add(1) },
        };
        instance
    }
}
