//! A split as one line of text. `docs/work-folder-format.md` specifies it.

use std::fmt;

use super::split::least_candidate;
use super::{Form, Moduli, Sign, Split};
use crate::arith::primes;

/// A text that asks for more parts is rejected. [`Split::new`] gives far fewer, and listing this many is still quick.
const MOST_PARTS: usize = 1 << 20;

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.form {
            Form::Total => write!(f, "total")?,
            Form::Leading { terms } => write!(f, "leading {terms}")?,
            Form::Values { points, low, high } => write!(f, "values {points} for {low} to {high}")?,
        }
        f.write_str(match self.sign {
            Sign::Natural => ", natural",
            Sign::Signed => ", signed",
            Sign::Arbitrary => ", up to sign",
        })?;
        match &self.moduli {
            Moduli::Own(modulus) => write!(f, ", modulus {modulus}")?,
            Moduli::Windows { bits, order, count } => write!(f, ", primes {count} bits {bits} order {order}")?,
            Moduli::Listed(primes) => write!(f, ", listed {primes:?}")?,
        }
        write!(f, ", group {} block {}", self.group_size, self.block_size)
    }
}

impl Split {
    /// Reads the text of a split that [`Split::new`] gave. It rejects any split that could not be run.
    pub fn parse(text: &str) -> Option<Self> {
        let clauses: Vec<Vec<_>> = text.split(", ").map(|clause| clause.split(' ').collect()).collect();
        let [form, sign, moduli, sizes] = &clauses[..] else { return None };
        let number = |word: &str| word.parse::<u64>().ok();
        let positive = |word: &str| word.parse::<u32>().ok().filter(|&number| number > 0);
        let form = match form[..] {
            ["total"] => Form::Total,
            ["leading", terms] => Form::Leading { terms: positive(terms)?.into() },
            ["values", points, "for", low, "to", high] => {
                Form::Values { points: positive(points)?.into(), low: number(low)?, high: number(high)? }
            }
            _ => return None,
        };
        let sign = match sign[..] {
            ["natural"] => Sign::Natural,
            ["signed"] => Sign::Signed,
            ["up", "to", "sign"] => Sign::Arbitrary,
            _ => return None,
        };
        let moduli = match moduli[..] {
            ["modulus", modulus] => Moduli::Own(number(modulus)?),
            ["primes", count, "bits", bits, "order", order] => {
                Moduli::Windows { bits: positive(bits)?, order: number(order)?, count: positive(count)? as usize }
            }
            _ => return None,
        };
        let ["group", group, "block", block] = sizes[..] else { return None };
        let split =
            Self { form, sign, moduli, group_size: positive(group)? as usize, block_size: positive(block)?.into() };
        split.is_sound().then_some(split)
    }

    fn is_sound(&self) -> bool {
        let least_modulus = match self.moduli {
            Moduli::Own(modulus @ 2..0x8000_0000_0000_0000) => Some(modulus),
            Moduli::Windows { bits: bits @ 2..=62, order: order @ 1..0x100_0000_0000, count } => {
                least_candidate(bits, order, count, self.group_size)
            }
            _ => None,
        };
        let Some(least_modulus) = least_modulus else { return false };
        let can_interpolate = match self.form {
            Form::Values { points, low, high } => {
                let is_field = self.has_spare() || primes::is_prime(least_modulus);
                is_field && low <= high && high < points && points <= least_modulus.min(Form::MOST_POINTS)
            }
            Form::Total | Form::Leading { .. } => true,
        };
        can_interpolate && self.part_count() <= MOST_PARTS
    }
}
