//! Exact arithmetic: rings as context objects, primes, Chinese remaindering and polynomials.

pub(crate) mod crt;
pub(crate) mod fitting;
mod fraction;
pub(crate) mod huge;
mod integers;
pub(crate) mod interval;
mod montgomery;
pub(crate) mod poly;
pub(crate) mod primes;
pub(crate) mod quotient;
pub(crate) mod random;
pub(crate) mod resultant;
mod ring;
mod words;

pub use fraction::Fraction;
pub(crate) use integers::Integers;
pub(crate) use montgomery::Montgomery;
pub(crate) use quotient::Quotient;
pub(crate) use ring::{Ring, Scalars, Semiring, multiply_add_seconds, with_scalars};
pub(crate) use words::Words;
