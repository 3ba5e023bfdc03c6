//! The symmetries that the matrix of a row without holes commutes with: the mirror if the piece has it, and
//! the rotations of a wrapped row.

use super::{Cut, Diagram, Strip};
use crate::model::Symbol;

/// The least cut of a symmetry class, and the size of the class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Orbit {
    pub cut: Cut,
    pub size: u64,
}

impl Strip {
    fn rotations(&self) -> usize {
        if self.wrapped { self.width } else { 1 }
    }

    pub fn symmetries(&self) -> usize {
        self.rotations() * if self.automaton.definition.mirror.is_some() { 2 } else { 1 }
    }

    /// A cut under one of the symmetries, which are numbered from the identity.
    fn image_of<'a>(&'a self, cut: &'a [Symbol], symmetry: usize) -> impl Iterator<Item = Symbol> + 'a {
        let shift = symmetry % self.rotations();
        let mirror = self.automaton.definition.mirror.as_ref().filter(|_| symmetry >= self.rotations());
        (shift..self.width).chain(0..shift).map(move |column| match mirror {
            Some(mirror) => mirror[usize::from(cut[self.width - 1 - column])],
            None => cut[column],
        })
    }

    /// The distinct cuts that the symmetries turn this one into.
    pub fn images(&self, cut: &[Symbol]) -> Vec<Cut> {
        let mut images: Vec<Cut> =
            (0..self.symmetries()).map(|symmetry| self.image_of(cut, symmetry).collect()).collect();
        images.sort_unstable();
        images.dedup();
        images
    }

    /// The least of them.
    pub fn canonical(&self, cut: &[Symbol]) -> Cut {
        let least = (0..self.symmetries()).min_by(|&a, &b| self.image_of(cut, a).cmp(self.image_of(cut, b)));
        self.image_of(cut, least.unwrap_or(0)).collect()
    }

    fn is_canonical(&self, cut: &[Symbol]) -> bool {
        (1..self.symmetries()).all(|symmetry| self.image_of(cut, symmetry).ge(cut.iter().copied()))
    }

    /// The classes of a set that the symmetries keep, in increasing order.
    pub fn orbits(&self, cuts: &Diagram) -> Vec<Orbit> {
        let mut orbits = Vec::new();
        cuts.visit(&mut |cut| {
            if self.is_canonical(cut) {
                let fixing =
                    (0..self.symmetries()).filter(|&symmetry| self.image_of(cut, symmetry).eq(cut.iter().copied()));
                orbits.push(Orbit { cut: cut.to_vec(), size: (self.symmetries() / fixing.count()) as u64 });
            }
        });
        orbits
    }

    pub fn count_orbits(&self, cuts: &Diagram) -> usize {
        let mut count = 0;
        cuts.visit(&mut |cut| count += usize::from(self.is_canonical(cut)));
        count
    }

    /// About how many classes a set of this many cuts has. Cuts that a mirror keeps make smaller classes.
    pub fn orbit_estimate(&self, cuts: f64) -> f64 {
        (cuts / self.symmetries() as f64 + cuts.sqrt()).ceil().min(cuts)
    }
}
