//! The sweep as a job of the modular driver.

use num_traits::ToPrimitive;

use super::sweep::{Cell, Course, Heights, Lanes};
use super::{Cost, Resources};
use crate::arith::primes;
use crate::context::Context;
use crate::error::Result;
use crate::kernel::Leading;
use crate::model::{Grade, Task};
use crate::modular::{Form, Modular, Points, Residues, Supply};

pub(super) struct SweepResidues {
    task: Task,
    /// One for each direction that may be the better to sweep in.
    courses: Vec<Course>,
    form: Form,
    resources: Resources,
}

impl SweepResidues {
    pub fn new(task: &Task, resources: Resources) -> Option<Self> {
        let most_pieces = task.most_pieces().to_u64()?;
        let form = match task.grade {
            Grade::Total => Form::Total,
            Grade::Leading if most_pieces < Leading::DEGREE_LIMIT => Form::Leading { terms: 1 },
            Grade::Coefficients { low, high } if most_pieces < Form::MOST_POINTS && high <= most_pieces => {
                Form::Values { points: most_pieces + 1, low, high }
            }
            _ => return None,
        };
        let course = |task: &Task| {
            let height = task.height.length.to_u64().filter(|&height| height < Course::MAX_HEIGHT)?;
            Course::new(task, form != Form::Total, Heights::only(height))
        };
        let turned = (task.width.wrapped != task.height.wrapped).then(|| task.transposed());
        let courses: Vec<_> = [task].into_iter().chain(&turned).filter_map(course).collect();
        (!courses.is_empty()).then(|| Self { task: task.clone(), courses, form, resources })
    }

    /// The narrowest cell for this modulus.
    fn cell(&self, modulus: u64) -> Option<Cell> {
        match (self.form, Cell::holding(modulus)?) {
            (Form::Leading { .. }, cell) => (cell == Cell::Residue32).then_some(Cell::LeadingTerm),
            (_, cell) => Some(cell),
        }
    }

    fn arrange(&self, modulus: u64, runs: f64) -> (Lanes, &Course) {
        let cell = self.cell(modulus).expect("the supply fits a cell");
        let options = self.courses.iter().map(|course| (Lanes::choose(course, cell, runs, self.resources), course));
        self.resources.best(options, |(lanes, _)| lanes.cost).expect("there is a course")
    }
}

impl Modular for SweepResidues {
    fn bits(&self) -> f64 {
        self.task.exact_bits()
    }

    fn form(&self) -> Form {
        self.form
    }

    fn supply(&self) -> Supply {
        let serves = |&modulus: &u64| match self.form {
            _ if modulus < 2 || self.cell(modulus).is_none() => false,
            Form::Values { points, .. } => points <= modulus && primes::is_prime(modulus),
            Form::Total | Form::Leading { .. } => true,
        };
        self.task.modulus.as_ref().and_then(ToPrimitive::to_u64).filter(serves).map_or(Supply::NARROW, Supply::Only)
    }

    fn cost(&self, primes: f64, points: f64) -> Cost {
        let modulus = if let Supply::Only(modulus) = self.supply() { modulus } else { primes::SPARE };
        self.arrange(modulus, primes * points).0.cost
    }

    fn residues(&self, primes: &[u64], points: Points, context: Context) -> Result<Vec<Residues>> {
        let (lanes, course) = self.arrange(primes[0], primes.len() as f64 * (points.end - points.start) as f64);
        let words = lanes.run(course, primes, points, context)?.concat().concat();
        if !matches!(self.form, Form::Leading { .. }) {
            return Ok(vec![Residues::new(words)]);
        }
        // The empty board is always a placement, so the polynomial is not zero.
        let (degrees, words): (Vec<_>, _) =
            words.into_iter().map(|word| Leading::unpack(word).unwrap_or_default()).unzip();
        Ok(vec![Residues { degree: degrees[0], words }])
    }
}
