//! Text in which a name in braces, such as `{w}`, stands for a number of the board.

use num_bigint::BigUint;

use super::cases::BenchCase;
use crate::cli::notation::quote;
use crate::problem::{Error, Result};

const PLAIN_BRACES: &str = "write {{ and }} for plain braces";

/// The text with the case's numbers. Nothing else in it has a meaning.
pub(super) fn fill(template: &str, case: &BenchCase) -> Result<String> {
    let mut filled = String::new();
    let mut rest = template;
    while let Some(place) = rest.find(['{', '}']) {
        let (plain, braced) = rest.split_at(place);
        filled += plain;
        if braced.starts_with("{{") || braced.starts_with("}}") {
            filled += &braced[..1];
            rest = &braced[2..];
            continue;
        }
        let Some((name, after)) = braced.strip_prefix('{').and_then(|inside| inside.split_once('}')) else {
            return Err(Error::Invalid(format!("a brace in {} has no partner; {PLAIN_BRACES}", quote(template))));
        };
        filled += &number(name, case)?.to_string();
        rest = after;
    }
    Ok(filled + rest)
}

fn number<'a>(name: &str, case: &'a BenchCase) -> Result<&'a BigUint> {
    let (number, source) = match name {
        "w" => return Ok(&case.board.width),
        "h" => return Ok(&case.board.height),
        "k" => (case.k(), "-k with a number or a range of numbers"),
        "n" => (case.board.n.as_ref(), "a family, with -n"),
        "mod" => (case.problem.modulus.as_ref(), "--mod"),
        _ => {
            let name = quote(name);
            return Err(Error::Invalid(format!(
                "unknown name {name} in braces; choose from {{w}}, {{h}}, {{k}}, {{n}} and {{mod}}, or {PLAIN_BRACES}"
            )));
        }
    };
    number.ok_or_else(|| Error::Invalid(format!("this query has no {{{name}}}, which needs {source}")))
}
