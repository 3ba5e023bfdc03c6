//! What a spectrum needs, and what it costs.

use std::sync::Arc;

use num_traits::Zero;

use super::basis::KrylovBasis;
use super::krylov::KrylovSearch;
use crate::analysis::strips::{self, RepeatedRow};
use crate::methods::sweep::{FloatRow, RowSequence, cost};
use crate::model::{Coverage, Instance, Weights, log2};
use crate::plan::Planner;
use crate::problem::{Advice, Error, Problem, Result, Weight};
use crate::runtime::{Cost, work};

const HELP: &[Advice] = &[Advice::SmallerWidth, Advice::FewerEigenvalues];

pub(crate) struct SpectrumPlan {
    /// `None` if the tiles fill no board of this width.
    pub(super) work: Option<(RepeatedRow, KrylovSearch)>,
    pub cost: Cost,
}

impl SpectrumPlan {
    /// The problem's height is ignored.
    pub fn new(planner: &Planner, problem: &Problem, eigenvalues: usize) -> Result<Self> {
        let mut instance = strips::positive_instance(problem, "the spectrum")?;
        if eigenvalues == 0 || problem.width.is_zero() {
            return Err(Error::invalid("the spectrum needs a width and a number of eigenvalues of at least 1"));
        }
        // The density comes from changing the weights, so there must be some.
        instance.weights.get_or_insert_with(|| Arc::new(Weights::new(&[1.into()], instance.model.rule.terms())));

        let what = format!("the spectrum for width {}", problem.width);
        let repeated_row = RepeatedRow::plan(planner, &instance, usual_rows(instance.width.size()), &what, HELP)?;
        require_floats(problem, &instance)?;
        let Some(repeated_row) = repeated_row else { return Ok(Self { work: None, cost: Cost::default() }) };
        // The correlation length needs the second eigenvalue.
        let search = search(planner, &repeated_row, eigenvalues.max(2));
        let cost = price(planner, &repeated_row, &search);
        Ok(Self { work: Some((repeated_row, search)), cost })
    }

    pub fn admit(planner: &Planner, cost: Cost) -> Result<()> {
        planner.admit("the spectrum", cost, HELP)
    }
}

/// About how many rows a search takes. At a phase transition the gaps between eigenvalues close like 1/width.
fn usual_rows(width: f64) -> f64 {
    40.0 + 3.0 * width
}

fn require_floats(problem: &Problem, instance: &Instance) -> Result<()> {
    let most_bits = FloatRow::MOST_ROW_BITS / instance.most_pieces_in_a_row().max(1.0);
    let bits = |weight: &Weight| log2(weight.numerator.magnitude()) - log2(&weight.denominator);
    if problem.weights.iter().all(|weight| bits(weight).abs() <= most_bits) {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "the spectrum is in floating point, so at width {0} it takes weights from 2^-{1} to 2^{1}",
        problem.width,
        most_bits.floor()
    )))
}

fn search(planner: &Planner, RepeatedRow { row_sequence, period }: &RepeatedRow, levels: usize) -> KrylovSearch {
    /// The vectors of the basis, apart from those for the wanted levels.
    const SPARE_VECTORS: f64 = 16.0;
    /// A level is often a conjugate pair or a double eigenvalue, for each row of the period, and a restart keeps half.
    const VECTORS_PER_LEVEL: f64 = 4.0;
    /// A basis that converges slowly may grow by this many, within this share of the memory.
    const MOST_GROWTH: f64 = 100.0;
    const SHARE_OF_MEMORY: f64 = 0.25;
    /// With at most this many states, the basis may grow to span them all. Nothing is then left to converge.
    const FEW_STATES: f64 = 500.0;
    /// A search that starts afresh to look for a twin of the largest eigenvalue takes this many times the rows.
    const ROWS_WITH_LOCK: f64 = 1.5;
    let states = row_sequence.states();
    let wanted = levels as f64 * f64::from(*period);
    let first = (SPARE_VECTORS + VECTORS_PER_LEVEL * wanted).min(states);
    let most = if states <= FEW_STATES { states } else { first + MOST_GROWTH };
    let affordable = SHARE_OF_MEMORY * planner.resources().bytes / vector_bytes(row_sequence);
    let rows = if first < states { usual_rows(row_sequence.strip.width as f64) + 3.0 * first } else { states };
    let strip = &row_sequence.strip;
    let clearing_rows = (strip.model.coverage == Coverage::Partial).then(|| strip.automaton.depth());
    KrylovSearch {
        levels,
        states: states as usize,
        period: *period as usize,
        clearing_rows,
        first_vectors: first as usize,
        most_vectors: most.min(affordable).clamp(first, states) as usize,
        rows: if clearing_rows.is_some() { rows } else { ROWS_WITH_LOCK * rows },
    }
}

fn vector_bytes(row_sequence: &RowSequence) -> f64 {
    row_sequence.padded_states() * size_of::<f64>() as f64
}

fn price(planner: &Planner, RepeatedRow { row_sequence, period }: &RepeatedRow, search: &KrylovSearch) -> Cost {
    /// The vectors outside the basis: the one that balances the matrix, the leading ones and the one being multiplied.
    const OTHER_VECTORS: f64 = 6.0;
    /// The projected matrix, its Schur form and their copies.
    const SMALL_MATRICES: f64 = 8.0;
    let resources = planner.resources();
    let runs = if row_sequence.is_symmetric() { 1.0 } else { 2.0 };
    let rows = runs * search.rows;
    let vectors = search.first_vectors as f64;
    let most = search.most_vectors as f64;
    let basis_work = rows * vectors * row_sequence.padded_states() * 3.0 * work::WORD_PRODUCT;
    // A restart comes after half a basis of rows.
    let schur_work = 2.0 * rows * vectors * vectors * 3.0 * work::STEP;

    let blocks = row_sequence.padded_states() / KrylovBasis::BLOCK_ROWS as f64;
    let small_floats = most * (SMALL_MATRICES * most + blocks + (resources.threads * KrylovBasis::BLOCK_ROWS) as f64);
    let bytes = (most + OTHER_VECTORS) * vector_bytes(row_sequence) + small_floats * size_of::<f64>() as f64;
    cost::of_floats(row_sequence, *period, rows, basis_work, resources) + Cost { work: schur_work, bytes }
}
