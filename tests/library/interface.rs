//! The traits, names and errors of the public types.

use std::collections::HashSet;
use std::fmt::{Debug, Display};
use std::hash::Hash;

use transmat::{BigUint, Boundary, Count, Description, Error, Method, Pieces, Plan, Problem, Solver, Verification};

#[test]
fn the_types_have_their_traits_and_names() {
    fn is_value<T: Clone + Debug + Display + Eq + Hash + Send + Sync + 'static>(value: T) -> usize {
        HashSet::from([value.clone(), value]).len()
    }
    fn is_name<T: Copy + Display + std::str::FromStr<Err = Error>>(name: &str) -> String {
        name.parse::<T>().unwrap().to_string()
    }
    fn is_result<T: Clone + Debug + Display + Send + Sync>() {}
    fn is_shared<T: Clone + Debug + Default + Send + Sync>() {}
    fn is_error<T: std::error::Error + Send + Sync + 'static>() {}

    let dominoes: Description = "Domino".parse().unwrap();
    assert_eq!(dominoes.to_string(), "dominoes");
    let sizes = [is_value(dominoes), is_value(Boundary::Torus), is_value(Method::Series), is_value(Pieces::Max)];
    assert_eq!((sizes, is_value(Problem::kings(1, 2))), ([1; 4], 1));
    assert_eq!(is_name::<Boundary>("cylinder"), "cylinder");
    assert_eq!(is_name::<Method>("profile-dp"), "profile-dp");
    assert_eq!("7".parse::<Pieces>().unwrap(), Pieces::Exactly(7u32.into()));
    assert_eq!((Boundary::default(), Method::default()), (Boundary::Open, Method::Auto));
    is_result::<Count>();
    is_result::<Plan>();
    is_result::<Verification>();
    is_shared::<Solver>();
    is_error::<Error>();
}

#[test]
fn counts_and_plans_say_how_they_were_found() -> Result<(), Box<dyn std::error::Error>> {
    let solver = Solver::default();
    let problem = Problem::kings(6, 7).exactly(5).boundary(Boundary::Cylinder).modulo(7u32);
    assert_eq!(problem.to_string(), "kings 6x7 -k 5 --boundary cylinder --mod 7");

    let most = solver.count(&Problem::kings(4, 4).pieces(Pieces::Max))?;
    assert_eq!((most.value(), most.pieces()), (&BigUint::from(79u32), Some(BigUint::from(4u32))));

    let board = Problem::dominoes(4, 6);
    for method in [Method::Power, Method::Sweep, Method::Recurrence, Method::Determinant, Method::ProfileDp] {
        let forced = Solver::new().method(method);
        let (count, plan) = (forced.count(&board)?, forced.plan(&board)?);
        assert_eq!((count.to_string(), count.method(), plan.method()), ("281".into(), Some(method), Some(method)));
        assert!(plan.seconds() > 0.0f64 && plan.bytes() > 0.0f64);
    }
    let verification = solver.verify(&board)?;
    assert!(verification.agrees() && verification.count().to_string() == "281");
    Ok(())
}

#[test]
fn each_error_has_its_kind() {
    let kind = |solver: Solver, problem: Problem| match solver.count(&problem) {
        Ok(_) => "none",
        Err(Error::Invalid(_text)) => "invalid",
        Err(Error::Limit(_text)) => "limit",
        Err(Error::Io { path: _path, source: _source, .. }) => "io",
        Err(Error::Disagreement(_) | Error::Cancelled) => "stopped",
        Err(_) => "newer",
    };
    let (folder, file) = (tempfile::tempdir().unwrap(), tempfile::NamedTempFile::new().unwrap());
    assert_eq!(kind(Solver::new().work_dir(folder.path()), Problem::kings(3, 3)), "none");
    assert_eq!(kind(Solver::new().work_dir(file.path().join("below")), Problem::kings(3, 3)), "io");
    assert_eq!(kind(Solver::new(), Problem::kings(3, 3).hole(4u32, 4u32)), "invalid");
    assert_eq!(kind(Solver::new(), Problem::kings(100, 100)), "limit");
}
