//! The answer to a problem.

use std::fmt;

use num_bigint::BigUint;

use crate::arith::{Fraction, huge};
use crate::model::{CoefficientWindow, Selection};
use crate::plan::Query;
use crate::problem::{Engines, Method};
use crate::runtime::Context;

/// A query's finished window, and the method that found it.
#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    pub window: CoefficientWindow,
    pub method: Option<Method>,
    pub engines: Engines,
}

impl Outcome {
    pub fn sum(&self, query: &Query) -> Sum {
        Sum::new(query, self.clone())
    }
}

/// A weighted sum. It has several values for [`Pieces::Each`](crate::Pieces::Each), or if a weight is x.
///
/// It prints with spaces between the values.
#[derive(Clone, Debug)]
pub struct Sum {
    pub(crate) values: Vec<Fraction>,
    pieces: Option<BigUint>,
    method: Option<Method>,
}

impl Sum {
    pub(crate) fn new(query: &Query, Outcome { window, method, .. }: Outcome) -> Self {
        let is_graded = query.instance.selection != Selection::Total && !query.problem.is_below_zero(&window);
        let pieces = is_graded.then(|| query.pieces_at(&window, window.counts.len() - 1));
        Self { values: query.sums(window), pieces, method }
    }

    /// The sum. Of several, the last.
    pub fn value(&self) -> &Fraction {
        &self.values[self.values.len() - 1]
    }

    /// The number of pieces that [`Self::value`] is for, unless the problem left it open or it would be below 0.
    pub fn pieces(&self) -> Option<BigUint> {
        self.pieces.clone()
    }

    /// Every value. The index is the number of pieces, or the power of x.
    pub fn values(&self) -> &[Fraction] {
        &self.values
    }

    /// The method that found it, or `None` if it needed no work.
    pub fn method(&self) -> Option<Method> {
        self.method
    }
}

impl fmt::Display for Sum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.values.iter().map(Fraction::to_string).collect::<Vec<_>>().join(" "))
    }
}

/// One count or, for [`Pieces::Each`](crate::Pieces::Each), one for each number of pieces.
///
/// It prints in decimal, with spaces between counts, and in quasi-linear time.
#[derive(Clone, Debug)]
pub struct Count {
    values: Vec<BigUint>,
    pieces: Option<BigUint>,
    method: Option<Method>,
}

impl Count {
    /// The sum's values must be natural numbers.
    pub(crate) fn new(Sum { values, pieces, method }: Sum) -> Self {
        Self { values: values.into_iter().map(|value| value.into_numerator().into_parts().1).collect(), pieces, method }
    }

    /// The count. Of several, the one for the most pieces.
    pub fn value(&self) -> &BigUint {
        &self.values[self.values.len() - 1]
    }

    /// The number of pieces that [`Self::value`] is for, unless the problem left it open or it would be below 0.
    pub fn pieces(&self) -> Option<BigUint> {
        self.pieces.clone()
    }

    /// Every count. With [`Pieces::Each`](crate::Pieces::Each), the index is the number of pieces.
    pub fn values(&self) -> &[BigUint] {
        &self.values
    }

    /// The method that found it, or `None` if it needed no work.
    pub fn method(&self) -> Option<Method> {
        self.method
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits: Vec<_> = self.values().iter().map(|count| huge::to_decimal(count, Context::alone())).collect();
        f.write_str(&digits.join(" "))
    }
}
