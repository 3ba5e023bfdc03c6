//! Determinants and Pfaffians of vectors, modulo any number.

use super::entries::{Prices, SliceRing, Vector};
use crate::problem::Result;
use crate::runtime::{Context, Work, work};

/// A determinant clears up to this many positions in one pass, and so reduces each sum that much less often.
const PANEL: usize = 24;

/// Threads that are already awake pay for themselves on chunks of this much work.
const CHUNK: Work = work::SETUP.times(4.0);

/// A ring, with the prices that tell when its work is worth sharing out.
pub(super) struct Algebra<'a, R> {
    pub ring: &'a R,
    pub prices: Prices,
}

/// Calls `change`, which takes about `each`, on each vector. That is all of the context's share.
pub(super) fn change_each<T: Send>(
    vectors: &mut [T],
    each: Work,
    context: Context,
    change: impl Fn(&mut T) + Sync,
) -> Result<()> {
    let chunk = ((CHUNK / each) as usize).max(1);
    if vectors.len() / 2 < chunk {
        vectors.iter_mut().for_each(change);
        return context.done();
    }
    let step = context.one_of(vectors.len().div_ceil(chunk));
    let chunks = vectors.chunks_mut(chunk).take_while(|_| step.done().is_ok());
    context.for_each(chunks, |chunk| chunk.iter_mut().for_each(&change));
    context.check()
}

impl<R: SliceRing> Algebra<'_, R> {
    pub fn negated_if(&self, is_negated: bool, value: R::Elem) -> R::Elem {
        if is_negated { self.ring.neg(&value) } else { value }
    }

    /// Clears this position in all vectors but one, removes that one, and returns a factor. Each
    /// maximal minor that had the position as its first row is that factor times the minor without
    /// it now. The factor is 0 just if the position was 0 throughout, and then nothing is removed.
    ///
    /// While the pivot is no unit, Euclid's steps on the least residues make it smaller.
    pub fn extract(&self, vectors: &mut Vec<Vector<R>>, position: usize, context: Context) -> Result<R::Elem> {
        let ring = self.ring;
        let zero = self.ring.number(0);
        let Some(index) = vectors.iter().rposition(|vector| vector[position] != zero) else { return Ok(zero) };
        let mut pivot = vectors.remove(index);
        let mut is_negated = index % 2 == 1;
        let mut inverse = ring.try_inverse(&pivot[position]);
        for vector in &mut vectors[..index] {
            while inverse.is_none() && vector[position] != zero {
                let quotient = ring.lift(&vector[position]) / ring.lift(&pivot[position]);
                ring.subtract_multiple(vector, &pivot, &ring.embed(&quotient));
                if vector[position] != zero {
                    std::mem::swap(vector, &mut pivot);
                    is_negated = !is_negated;
                    inverse = ring.try_inverse(&pivot[position]);
                }
            }
        }
        if let Some(inverse) = inverse {
            let work = self.prices.slice(pivot.len() as f64, self.prices.multiple);
            change_each(&mut vectors[..index], work, context, |vector| {
                if vector[position] != zero {
                    let factor = ring.mul(&vector[position], &inverse);
                    ring.subtract_multiple(vector, &pivot, &factor);
                }
            })?;
        } else {
            context.done()?;
        }
        Ok(self.negated_if(is_negated, pivot.swap_remove(position)))
    }

    /// There must be as many vectors as each has entries.
    pub fn determinant(&self, mut vectors: Vec<Vector<R>>, context: Context) -> Result<R::Elem> {
        let ring = self.ring;
        let order = vectors.len() as f64;
        let share = |from: usize, to: usize| context.share((from as f64 / order).powi(3) - (to as f64 / order).powi(3));
        let mut determinant = ring.number(1);
        while !vectors.is_empty() && determinant != ring.number(0) {
            let before = vectors.len();
            let mut panel = Vec::new();
            let wanted = if before > 2 * PANEL { PANEL } else { 0 };
            while panel.len() < wanted
                && let Some(pivot) = self.extend_panel(&mut panel, &mut vectors)
            {
                determinant = ring.mul(&determinant, &pivot);
            }
            let left = vectors.len();
            if !panel.is_empty() {
                let work = self.prices.combination(panel.len() as f64, left as f64);
                change_each(&mut vectors, work, share(before, left), |vector| self.clear(vector, left, &panel))?;
            }
            if panel.len() < PANEL {
                let last = left - 1;
                let factor = self.extract(&mut vectors, last, share(left, last))?;
                determinant = ring.mul(&determinant, &self.negated_if(last % 2 == 1, factor));
                vectors.iter_mut().for_each(|vector| vector.truncate(last));
            }
        }
        Ok(determinant)
    }

    /// Moves the last vector to the front of the panel and returns its pivot, if that is a unit.
    ///
    /// The panel has a vector for each position past `vectors.len()`. That has −1 there and 0 at the
    /// others of those positions, and so only the entries before them are kept.
    fn extend_panel(&self, panel: &mut Vec<Vector<R>>, vectors: &mut Vec<Vector<R>>) -> Option<R::Elem> {
        let ring = self.ring;
        let left = vectors.len();
        self.clear(vectors.last_mut()?, left, panel);
        let inverse = ring.try_inverse(&vectors[left - 1][left - 1])?;
        let mut vector = vectors.pop()?;
        let pivot = vector.pop()?;
        let mut scaled = vec![ring.number(0); vector.len()];
        ring.subtract_multiple(&mut scaled, &vector, &inverse);
        for earlier in panel.iter_mut() {
            let entry = earlier.pop()?;
            ring.subtract_multiple(earlier, &scaled, &ring.neg(&entry));
        }
        panel.insert(0, scaled);
        Some(pivot)
    }

    /// Clears a vector's positions from `length` on by the panel's vectors, and cuts them off.
    fn clear(&self, vector: &mut Vector<R>, length: usize, panel: &[Vector<R>]) {
        let (kept, factors) = vector.split_at_mut(length);
        let terms: Vec<_> = factors.iter().zip(panel.iter().map(Vec::as_slice)).collect();
        self.ring.add_combination(kept, &terms);
        vector.truncate(length);
    }

    /// The Pfaffian of the matrix of `dual(x) · y`, for an alternating form and an even number of vectors.
    ///
    /// Once the first vector pairs with only one other, the expansion along its row has one term.
    pub fn pfaffian(
        &self,
        mut vectors: Vec<Vector<R>>,
        dual: impl Fn(&[R::Elem]) -> Vector<R>,
        context: Context,
    ) -> Result<R::Elem> {
        let ring = self.ring;
        let order = vectors.len() as f64;
        let mut pfaffian = ring.number(1);
        while !vectors.is_empty() && pfaffian != ring.number(0) {
            let first = dual(&vectors.remove(0));
            let pass = context.share(2.0 * vectors.len() as f64 / order.powi(2));
            let work = self.prices.slice(first.len() as f64, self.prices.multiple);
            change_each(&mut vectors, work, pass, |vector| {
                let pairing = ring.dot_slices(&first, vector);
                vector.reserve_exact(1);
                vector.push(pairing);
            })?;
            pfaffian = ring.mul(&pfaffian, &self.extract(&mut vectors, first.len(), pass)?);
            vectors.iter_mut().for_each(|vector| vector.truncate(first.len()));
        }
        Ok(pfaffian)
    }
}

impl Prices {
    pub fn extracting(self, vectors: f64, length: f64) -> Work {
        self.inverse + vectors * self.slice(length, self.multiple)
    }

    pub fn determinant(self, order: f64) -> Work {
        let panel = PANEL as f64;
        let small = order.min(2.0 * PANEL as f64);
        let one_by_one = small * self.extracting(small / 2.0, 2.0 * small / 3.0);
        let making_panels = self.extracting(panel, order / 2.0);
        let clearing = order / 2.0 * (self.combination(panel, 2.0 * order / 3.0) + work::ALLOCATION) / panel;
        one_by_one + (order - small) * (making_panels + clearing)
    }

    pub fn pfaffian(self, vectors: f64, length: f64) -> Work {
        let pairing = vectors / 2.0 * self.slice(length, self.multiple);
        vectors / 2.0 * (pairing + self.extracting(vectors / 2.0, length))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arith::{Ring, Scalars, Semiring, Words};
    use crate::runtime::Isa;

    #[test]
    fn shuffling_a_triangle_keeps_its_determinant_for_any_modulus() {
        let mut random = fastrand::Rng::with_seed(1);
        for modulus in [2, 3, 36, 101, 1 << 40, 30_030u64.pow(4), (1 << 61) - 1] {
            for order in [0, 1, 2, 7, 2 * PANEL + 1, 5 * PANEL] {
                let ring = &Words::new(modulus);
                let (mut vectors, mut expected) = (vec![vec![0; order]; order], 1);
                for (index, vector) in vectors.iter_mut().enumerate() {
                    vector[..index].fill_with(|| random.u64(..modulus));
                    vector[index] = ring.number(if index % 50 == 3 { 35 } else { 1 });
                    expected = ring.mul(&expected, &vector[index]);
                }
                for _ in 0..10 * order {
                    let (from, to) = (random.usize(..order), random.usize(..order));
                    if from != to {
                        let source = vectors[from].clone();
                        ring.subtract_multiple(&mut vectors[to], &source, &random.u64(..modulus));
                        vectors.swap(from, to);
                        expected = ring.neg(&expected);
                    }
                }
                let algebra = Algebra { ring, prices: Prices::modulo(&modulus.into(), Isa::best()) };
                assert_eq!(algebra.determinant(vectors, Context::for_tests()).unwrap(), expected, "{order} {modulus}");
            }
        }
    }
}
