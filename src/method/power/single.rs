//! A matrix with a single entry: the count is a power of one number.

use crate::arith::{Integers, Scalars, Semiring, huge};
use crate::context::Context;
use crate::error::Result;
use crate::method::{Cost, Job};
use crate::model::{PlainPower, Tally, Task};

pub(super) struct Single {
    pub task: Task,
    pub power: PlainPower,
}

impl Job for Single {
    fn cost(&self) -> Cost {
        let bits = self.task.answer_bits();
        let products = match self.task.modulus {
            Some(_) => 4.0 * self.power.exponent.bits() as f64 * huge::product_seconds(bits),
            // Each squaring takes half the time of the next, or less.
            None => 2.5 * huge::product_seconds(bits / 2.0),
        };
        Cost { seconds: products, bytes: 1.5 * bits }
    }

    fn describe(&self) -> String {
        format!("{}, so the count is a power of one number", self.power.reason)
    }

    fn states(&self) -> Option<f64> {
        Some(1.0)
    }

    fn passes_through_exact(&self) -> bool {
        false
    }

    fn run(&self, context: Context) -> Result<Tally> {
        let PlainPower { base, exponent, .. } = &self.power;
        let ring = Integers::new(self.task.modulus.as_ref());
        let (base, mut power) = (ring.embed(&base.clone().into()), ring.number(1));
        for bit in (0..exponent.bits()).rev() {
            power = ring.mul(&power, &power);
            if exponent.bit(bit) {
                power = ring.mul(&power, &base);
            }
            context.share(ring.doubling_share(bit, exponent.bits())).done()?;
        }
        Ok(Tally::starting_at(self.task.most_pieces(), vec![power]))
    }
}
