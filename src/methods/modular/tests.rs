//! The driver, on a job whose polynomial is known.

use num_bigint::BigInt;
use num_traits::Signed;

use super::*;
use crate::arith::{Scalars, Words};

struct KnownPolynomial {
    coefficients: Vec<BigInt>,
    form: Form,
    sign: Sign,
    supply: Supply,
}

impl KnownPolynomial {
    fn value(&self, x: u64) -> BigInt {
        self.coefficients.iter().rev().fold(BigInt::ZERO, |sum, coefficient| sum * x + coefficient)
    }

    fn expected(&self) -> CoefficientWindow {
        let from = |first: usize, end: usize| (first as u64, self.coefficients[first..end].to_vec());
        let length = self.coefficients.len();
        let (first, numbers) = match self.form {
            Form::Total => (0, vec![self.value(1)]),
            Form::Leading { terms } => from(length.saturating_sub(terms as usize), length),
            Form::Values { low, high, .. } => from(low as usize, high as usize + 1),
        };
        let read = |number: BigInt| match self.supply {
            Supply::Only(modulus) => Words::new(modulus).embed(&number).into(),
            _ if self.sign == Sign::Arbitrary => number.abs(),
            _ => number,
        };
        CoefficientWindow::starting_at(first, numbers.into_iter().map(read).collect())
    }
}

impl ModularJob for KnownPolynomial {
    fn bits(&self) -> f64 {
        self.coefficients.iter().map(Signed::abs).sum::<BigInt>().bits() as f64
    }

    fn form(&self) -> Form {
        self.form
    }

    fn sign(&self) -> Sign {
        self.sign
    }

    fn supply(&self) -> Supply {
        self.supply
    }

    fn cost(&self, primes: f64, points: f64) -> Cost {
        Cost::from(primes * points * 1e6 * crate::runtime::work::STEP)
    }

    fn residues(&self, primes: &[u64], points: Points, _: Context) -> Result<Vec<Residues>> {
        let length = self.coefficients.len();
        let (degree, numbers): (_, Vec<_>) = match self.form {
            Form::Leading { terms } => {
                let padded = [vec![BigInt::ZERO; terms as usize], self.coefficients.clone()].concat();
                (length as u64 - 1, padded[length..].into())
            }
            _ => (0, points.map(|x| self.value(x)).collect()),
        };
        let words = primes.iter().flat_map(|&prime| Words::new(prime).embed_all(&numbers)).collect();
        Ok(vec![Residues { degree, words }])
    }
}

fn jobs() -> Vec<KnownPolynomial> {
    let values = Form::Values { points: 70, low: 3, high: 40 };
    let mut jobs = Vec::new();
    for form in [Form::Total, Form::Leading { terms: 3 }, Form::Leading { terms: 80 }, values] {
        for supply in [Supply::NARROW, Supply::Primes { bits: 62, order: 15 }, Supply::Only(101)] {
            for (sign, base) in [(Sign::Natural, 1000), (Sign::Signed, -1000), (Sign::Arbitrary, -7)] {
                let coefficients = (0..66).map(|degree| BigInt::from(base).pow(degree)).collect();
                jobs.push(KnownPolynomial { coefficients, form, sign, supply });
            }
        }
    }
    jobs
}

#[test]
fn one_run_and_the_parts_of_a_split_give_the_polynomial_and_no_wrong_part_passes() {
    let (isa, context) = (Isa::best(), Context::for_tests());
    for job in jobs() {
        assert_eq!(run(&job, isa, context).unwrap(), [job.expected()]);
        let split = Split::new(&job).unwrap();
        assert_eq!(Split::parse(&split.to_string()).as_ref(), Some(&split));
        let result = |index| {
            let part = split.part(index);
            job.residues(&split.group(part.group).unwrap(), part.points, context).unwrap().swap_remove(0)
        };
        let results: Vec<_> = (0..split.part_count()).map(result).collect();
        assert_eq!(split.combine(&results, isa, context).unwrap(), job.expected(), "{split}");

        let faults: [fn(&mut Residues); 4] = [
            |result| result.degree += 1,
            |result| result.words.push(0),
            |result| result.words[0] = u64::MAX,
            |result| *result.words.last_mut().unwrap() ^= 1,
        ];
        for fault in faults.iter().filter(|_| split.has_spare()) {
            for index in [0, results.len() - 1] {
                let mut wrong = results.clone();
                fault(&mut wrong[index]);
                assert!(matches!(split.combine(&wrong, isa, context), Err(Error::Disagreement(_))), "{split}");
            }
        }
    }
}

#[test]
fn a_split_that_could_not_be_run_is_not_read() {
    for text in [
        "total, natural, primes 0 bits 31 order 1, group 1 block 32",
        "total, natural, primes 4 bits 64 order 1, group 1 block 32",
        "total, natural, primes 4 bits 31 order 0, group 1 block 32",
        "total, natural, primes 4000000000 bits 31 order 1, group 1 block 32",
        "total, natural, modulus 1, group 1 block 32",
        "total, natural, modulus 7, group 0 block 32",
        "values 9 for 0 to 8, natural, modulus 7, group 1 block 32",
        "values 9 for 0 to 8, natural, modulus 10, group 1 block 32",
        "values 9 for 5 to 4, natural, modulus 11, group 1 block 32",
    ] {
        assert_eq!(Split::parse(text), None, "{text}");
    }
}
