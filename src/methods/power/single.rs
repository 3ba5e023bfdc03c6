//! A matrix with a single entry: the count is a power of one number.
//!
//! It takes one squaring for each bit of the exponent.

use num_bigint::BigUint;

use crate::arith::{Digits, Numeral, Scalars, binary_power, huge, with_scalars};
use crate::methods::{InAnyBase, Job};
use crate::model::{CoefficientWindow, Instance, PlainPower};
use crate::problem::{Engine, Engines, Result};
use crate::runtime::{Context, Cost};

pub(super) struct Single {
    pub instance: Instance,
    pub power: PlainPower,
}

impl Single {
    fn power<R: Scalars>(&self, ring: &R, context: Context) -> Result<R::Elem> {
        let PlainPower { base, exponent, .. } = &self.power;
        let base = ring.embed(&base.clone().into());
        let square = |power, left| {
            let square = ring.mul(&power, &power);
            context.share(ring.doubling_share(left, exponent.bits())).done().map(|()| square)
        };
        binary_power(ring.number(1), exponent, square, |power| ring.mul(&power, &base))
    }
}

impl Job for Single {
    fn cost(&self) -> Cost {
        let bits = self.instance.answer_bits();
        let products = match self.instance.modulus {
            Some(_) => 4.0 * self.power.exponent.bits() as f64 * huge::product_work(bits),
            // Each squaring takes half the time of the next, or less.
            None => 2.5 * huge::product_work(bits / 2.0),
        };
        Cost { work: products, bytes: 1.5 * bits }
    }

    fn describe(&self) -> String {
        format!("{}, so the count is a power of one number", self.power.reason)
    }

    fn states(&self) -> Option<f64> {
        Some(1.0)
    }

    fn engines(&self) -> Engines {
        Engine::NumberPower.into()
    }

    fn run(&self, context: Context) -> Result<CoefficientWindow> {
        let Some(modulus) = &self.instance.modulus else { return self.in_binary(context) };
        let power = with_scalars!(Some(modulus), |ring| ring.lift(&self.power(ring, context)?));
        Ok(CoefficientWindow::starting_at(self.pieces(), vec![power]))
    }

    fn in_any_base(&self) -> Option<&dyn InAnyBase> {
        self.instance.modulus.is_none().then_some(self)
    }
}

impl InAnyBase for Single {
    fn pieces(&self) -> BigUint {
        self.instance.most_pieces()
    }

    fn count(&self, ring: &Digits, context: Context) -> Result<Numeral> {
        self.power(ring, context)
    }
}
