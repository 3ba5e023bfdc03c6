//! The pieces of which more is known than their rule. This is the one place that tells them from the rest.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::description::{Description, Rule};
use crate::dimers::Dominoes;
use crate::model::{Coverage, Facts, General, Grade, Kings, Puzzle, Side, Task};
use crate::problem::{Boundary, Pieces, Problem};

fn facts_of(rule: &Rule) -> &'static dyn Facts {
    let known: [(_, &'static dyn Facts); 2] = [(Description::dominoes(), &Dominoes), (Description::kings(), &Kings)];
    known.into_iter().find(|(description, _)| description.rule.is_equivalent(rule)).map_or(&General, |(_, facts)| facts)
}

impl Task {
    /// The problem as it stands, but for its weights. A number of pieces past a word saturates, and no method takes it.
    pub(crate) fn new(problem: &Problem) -> Self {
        let rule = problem.model.rule.clone();
        let coverage = if problem.pieces == Pieces::Full { Coverage::Full } else { Coverage::Partial };
        let mut task = Self {
            puzzle: Puzzle { facts: facts_of(&rule), rule, coverage },
            width: Side::new(problem.width.clone(), problem.boundary != Boundary::Open),
            height: Side::new(problem.height.clone(), problem.boundary == Boundary::Torus),
            holes: problem.holes.iter().cloned().collect(),
            grade: Grade::Total,
            modulus: problem.modulus.clone(),
            weights: None,
        };
        let word = |k: &BigUint| k.to_u64().unwrap_or(u64::MAX);
        task.grade = match &problem.pieces {
            Pieces::Full | Pieces::Any => Grade::Total,
            Pieces::Exactly(k) => Grade::Coefficients { low: word(k), high: word(k) },
            Pieces::Each => Grade::Coefficients { low: 0, high: word(&task.most_pieces()) },
            Pieces::Max => Grade::MOST,
            Pieces::BelowMax(fewer) => Grade::Leading { terms: word(fewer).saturating_add(1) },
        };
        task
    }
}
