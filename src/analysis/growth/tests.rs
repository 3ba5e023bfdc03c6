use num_traits::ToPrimitive;

use super::plan::GrowthSource;
use super::rows::RowPlan;
use super::{Brackets, Context, Growth, GrowthPlan, Problem, Solver};
use crate::analysis::strips::RepeatedRow;
use crate::methods::determinant::Dominoes;
use crate::model::Kings;
use crate::problem::{Boundary, Pieces, Weight};

#[test]
fn the_models_bounds_on_strips_are_above_the_proven_growth() {
    for (table, model) in [(Kings::GROWTH, "kings"), (Dominoes::GROWTH, "dominoes")] {
        for (width, &millibits) in (1u64..).zip(table.millibits) {
            let growth =
                Solver::new().growth(&Problem::of(model.parse().unwrap(), width, 0u32).pieces(Pieces::Any), 9).unwrap();
            let above = growth.per_row.parse::<f64>().unwrap() * (1.0 + 2e-8);
            assert!((0.0..1.1).contains(&(f64::from(millibits) - 1000.0 * above.log2())), "{model} {width}");
        }
    }
}

#[test]
fn the_growth_is_the_limit_of_the_counts_ratios() {
    for (model, pieces) in [("kings", Pieces::Any), ("dominoes", Pieces::Full), ("dominoes", Pieces::Any)] {
        for (width, boundary) in (1..=7u64).flat_map(|width| [(width, Boundary::Open), (width, Boundary::Cylinder)]) {
            let strip = |height: u64| {
                Problem::of(model.parse().unwrap(), width, height).pieces(pieces.clone()).boundary(boundary)
            };
            let [before, after] = [600, 602].map(|height| Solver::new().count(&strip(height)).unwrap().value().clone());
            let limit = (((after << 80u32) / before).to_f64().unwrap() / 80f64.exp2()).sqrt();
            let Growth { per_row, entropy_per_site } = Solver::new().growth(&strip(0), 15).unwrap();
            assert!((per_row.parse::<f64>().unwrap() / limit - 1.0).abs() < 1e-13, "{}", strip(0));
            assert!(
                (entropy_per_site.parse::<f64>().unwrap() - limit.ln() / width as f64).abs() < 1e-13,
                "{}",
                strip(0)
            );
        }
    }
}

/// The planner takes just one source, so each is forced here. Their brackets must meet, and be narrow.
#[test]
fn every_source_brackets_the_same_weighted_growth() {
    const BITS: u64 = 100;
    let solver = Solver::new();
    for (model, width, weights) in [
        ("kings", 7u32, "3"),
        ("kings", 6, "2/3"),
        ("wazirs", 5, "3.796"),
        ("knights", 3, "1/2"),
        ("dominoes", 5, "2,1/3"),
        ("dominoes+L3", 4, "5/2,7"),
        ("I3", 4, "1e12"),
    ] {
        for boundary in [Boundary::Open, Boundary::Cylinder] {
            let weights = weights.split(',').map(|weight| weight.parse::<Weight>().unwrap());
            let problem = Problem::of(model.parse().unwrap(), width, 0u32).boundary(boundary).weights(weights);
            let mut plan = GrowthPlan::new(&solver.planner, &problem, 30).unwrap();
            let repeated_row = RepeatedRow::plan(&solver.planner, &plan.instance, 1.0, "", &[]).unwrap().unwrap();
            let mut rows = RowPlan::new(&solver.planner, &plan.instance, repeated_row, BITS as f64);
            // It must not give way to the polynomial.
            rows.periods = 1e6;
            let mut shifted = rows.start(&solver.planner, Context::for_tests()).unwrap();
            shifted.bracket(BITS, 10.0, Context::for_tests()).unwrap();
            shifted.shift(&solver.planner, Context::for_tests()).unwrap();
            let mut brackets = vec![shifted.bracket(BITS, f64::INFINITY, Context::for_tests()).unwrap().unwrap()];
            drop(shifted);
            for source in [None, Some(GrowthSource::Polynomial), Some(GrowthSource::Rows(Box::new(rows)))] {
                plan.source = source.unwrap_or(plan.source);
                let mut at_work = Brackets::new(&solver, &problem, &plan, Context::for_tests()).unwrap();
                brackets.push(at_work.next(BITS).unwrap().unwrap());
            }
            for (a, b) in brackets.iter().zip(brackets.iter().cycle().skip(1)) {
                assert!(a.low <= b.high && b.low <= a.high, "{problem}");
                assert!((&a.high - &a.low).bits() + 40 < a.low.bits(), "{problem}");
            }
        }
    }
}
