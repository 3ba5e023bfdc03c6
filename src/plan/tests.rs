//! Every engine against the profile DP, whatever the estimates would choose; and the proven bounds against true counts.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::{Planner, Query};
use crate::methods::NoOffer;
use crate::methods::testing::by_profile_dp;
use crate::model::{CoefficientWindow, Instance, Selection};
use crate::problem::{Boundary, Engine, Engines, Method, Pieces, Problem, Weight};
use crate::runtime::{Cache, Context, Isa};

fn planner(engines: Engines) -> Planner {
    Planner {
        method: Method::Auto,
        threads: 2,
        max_bytes: Some(1e10),
        max_seconds: 3600.0,
        isa: Isa::best(),
        engines,
        cache: Cache::default(),
        monitor: Default::default(),
        meter_total: None,
    }
}

/// The engine, and those that it needs for its small boards.
fn with_its_helpers(engine: Engine) -> Engines {
    let helpers = match engine {
        Engine::RecurrenceOverIntegers | Engine::Series => Engine::SweepByPrimes.into(),
        Engine::RecurrenceModuloPrime => Engine::SweepInModulus.into(),
        _ => Engines::NONE,
    };
    Engines::only(helpers | engine.into())
}

fn method_of(engine: Engine) -> Method {
    match engine {
        Engine::MatrixPower | Engine::NumberPower => Method::Power,
        Engine::SweepInLimbs | Engine::SweepByDegree | Engine::SweepByPrimes | Engine::SweepInModulus => Method::Sweep,
        Engine::RecurrenceOverIntegers | Engine::RecurrenceModuloPrime | Engine::RecurrenceFromModes => {
            Method::Recurrence
        }
        Engine::RecurrenceOfPackings | Engine::JumpsInModulus | Engine::JumpsOverIntegers => Method::Recurrence,
        Engine::ModesExactly | Engine::ModesInModulus | Engine::ModesByPrimes | Engine::Kasteleyn => {
            Method::Determinant
        }
        Engine::PathsInModulus | Engine::PathsByPrimes => Method::Determinant,
        Engine::Series => Method::Series,
        Engine::ProfileDp => Method::ProfileDp,
        Engine::AuditOfRecurrence | Engine::AuditOfJumps => unreachable!("only a check plans an audit"),
    }
}

fn random_problem(random: &mut fastrand::Rng) -> Problem {
    const MODELS: [&str; 10] =
        ["kings", "kings", "dominoes", "dominoes", "dominoes", "wazirs", "hard-hexagons", "knights", "L3", "I1+I2+2x2"];
    let model = random.choice(MODELS).unwrap();
    let boundary = random.choice([Boundary::Open, Boundary::Open, Boundary::Cylinder, Boundary::Torus]).unwrap();
    let width = random.u64(1..=if boundary == Boundary::Torus { 3 } else { 4 });
    let height = if random.bool() { random.u64(1..=8) } else { random.u64(30..=60) };
    let mut problem = Problem::of(model.parse().unwrap(), width, height).boundary(boundary);
    for _ in 0..random.choice([0, 0, 1, 2, 2]).unwrap() {
        problem = problem.hole(random.u64(1..=width), random.u64(1..=height));
    }
    let pieces = [
        Pieces::Any,
        Pieces::Each,
        Pieces::Max,
        Pieces::Max,
        Pieces::BelowMax(2u32.into()),
        Pieces::Exactly(3u32.into()),
    ];
    if random.bool() {
        problem = problem.pieces(random.choice(pieces).unwrap());
    }
    if random.u8(..4) == 0 {
        let weights = (0..problem.model.rule.terms())
            .map(|_| Weight::ratio(random.i8(-3..=3), random.choice([1, 1, 7]).unwrap()));
        let mut weights: Vec<_> = weights.map(Result::unwrap).collect();
        if random.bool() && problem.pieces != Pieces::Each {
            *random.choice(&mut weights).unwrap() = "x".parse().unwrap();
        }
        problem = problem.weights(weights);
    }
    let moduli = [2, 101, 1_000_000, 998_244_353, (1 << 61) - 1, 1u128 << 64];
    random.choice(moduli).filter(|_| random.bool()).into_iter().fold(problem, Problem::modulo)
}

#[test]
fn every_engine_that_applies_agrees_with_the_profile_dp() {
    let mut random = fastrand::Rng::with_seed(19);
    let mut runs: BTreeMap<Engine, usize> = BTreeMap::new();
    let packed_kings = (1..=6).map(|half| Problem::kings(3, 2 * half).pieces(Pieces::Max));
    for problem in (0..400).map(|_| random_problem(&mut random)).chain(packed_kings) {
        let query = Query::new(&problem).unwrap();
        if query.shortcut().is_some() {
            continue;
        }
        let run = |planner: &Planner, method| {
            let candidate = planner.offer(method, &query, &planner.meter())?;
            let is_slow = candidate.cost.seconds() > 1.0 && method != Method::ProfileDp;
            if candidate.job.engines() == Engines::NONE || is_slow {
                return Err(NoOffer::OutOfReach);
            }
            Ok((candidate.job.engines(), candidate.run(&query, Context::for_tests()).unwrap()))
        };
        let (_, expected): (_, CoefficientWindow) = run(&planner(Engines::ALL), Method::ProfileDp).unwrap();
        for engine in Engine::ALL.into_iter().filter(|&engine| engine != Engine::ProfileDp) {
            match run(&planner(with_its_helpers(engine)), method_of(engine)) {
                Ok((engines, found)) => {
                    assert_eq!(found, expected, "{problem} by {engine:?}");
                    *runs.entry(engine).or_default() += usize::from(engines.contains(engine));
                }
                Err(NoOffer::Only(_)) => {}
                // A tall board with one wrapped side is also offered across its long side, which is out of reach.
                Err(_) if query.instance.directions().len() > 1 && problem.height > 8u32.into() => {}
                Err(refusal) => panic!("{problem} by {engine:?}: {refusal:?}"),
            }
        }
    }
    assert!(runs.len() == Engine::ALL.len() - 1 && runs.values().all(|&runs| runs >= 4), "{runs:?}");
}

#[test]
fn no_count_reaches_its_proven_bound_and_no_more_pieces_fit_than_the_most() {
    let mut random = fastrand::Rng::with_seed(20);
    for problem in (0..600).map(|_| random_problem(&mut random)) {
        let query = Query::new(&problem).unwrap();
        let instance = query.instance.with_modulus(None);
        let bits = by_profile_dp(&instance)
            .counts
            .iter()
            .map(|count| crate::model::log2(count.magnitude()))
            .fold(0.0, f64::max);
        assert!(bits < instance.exact_bits(), "{problem}: {bits} bits, but the bound is {}", instance.exact_bits());

        let fullest = Instance { selection: Selection::MOST, ..Instance::new(&problem.clone().pieces(Pieces::Max)) };
        let most: BigUint = by_profile_dp(&fullest).first;
        assert!(most <= fullest.most_pieces(), "{problem}");
        assert!(most == fullest.most_pieces() || !fullest.knows_most_pieces(), "{problem}");
    }
}
