//! Exact arithmetic: rings as context objects, primes, Chinese remaindering and polynomials.

pub(crate) mod crt;
pub(crate) mod digits;
mod enclosure;
pub(crate) mod fitting;
mod fraction;
mod geometric;
pub(crate) mod graeffe;
pub(crate) mod huge;
mod integers;
pub(crate) mod interval;
pub(crate) mod kernel;
mod montgomery;
pub(crate) mod ntt;
pub(crate) mod poly;
pub(crate) mod primes;
mod products;
pub(crate) mod quotient;
pub(crate) mod random;
pub(crate) mod resultant;
mod ring;
mod truncated;
mod words;

pub(crate) use digits::{Base, Digits, Numeral};
pub(crate) use enclosure::{Enclosure, Enclosures};
pub use fraction::Fraction;
pub(crate) use geometric::AlgebraOver;
pub(crate) use integers::Integers;
pub(crate) use montgomery::Montgomery;
pub(crate) use products::{Batch, SumOfProducts};
pub(crate) use quotient::Quotient;
pub(crate) use ring::{Ring, Scalars, Semiring, binary_power, multiply_add_work, with_scalars};
pub(crate) use truncated::Truncated;
pub(crate) use words::Words;
