//! The symmetries that the matrix of a row without holes commutes with: the mirror if the piece has it, and
//! the rotations of a wrapped row.

use super::{Diagram, State, Strip};
use crate::model::Symbol;

/// The least state of a symmetry class, and the size of the class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Orbit {
    pub state: State,
    pub size: u64,
}

impl Strip {
    fn rotations(&self) -> usize {
        if self.wrapped { self.width } else { 1 }
    }

    pub fn symmetries(&self) -> usize {
        self.rotations() * if self.automaton.definition.mirror.is_some() { 2 } else { 1 }
    }

    /// A state under one of the symmetries, which are numbered from the identity.
    fn image_of<'a>(&'a self, state: &'a [Symbol], symmetry: usize) -> impl Iterator<Item = Symbol> + 'a {
        let shift = symmetry % self.rotations();
        let mirror = self.automaton.definition.mirror.as_ref().filter(|_| symmetry >= self.rotations());
        (shift..self.width).chain(0..shift).map(move |column| match mirror {
            Some(mirror) => mirror[usize::from(state[self.width - 1 - column])],
            None => state[column],
        })
    }

    /// The distinct states that the symmetries turn this one into.
    pub fn images(&self, state: &[Symbol]) -> Vec<State> {
        let mut images: Vec<State> =
            (0..self.symmetries()).map(|symmetry| self.image_of(state, symmetry).collect()).collect();
        images.sort_unstable();
        images.dedup();
        images
    }

    /// The least of them.
    pub fn canonical(&self, state: &[Symbol]) -> State {
        let least = (0..self.symmetries()).min_by(|&a, &b| self.image_of(state, a).cmp(self.image_of(state, b)));
        self.image_of(state, least.unwrap_or(0)).collect()
    }

    fn is_canonical(&self, state: &[Symbol]) -> bool {
        (1..self.symmetries()).all(|symmetry| self.image_of(state, symmetry).ge(state.iter().copied()))
    }

    /// The classes of a set that the symmetries keep, in increasing order.
    pub fn orbits(&self, states: &Diagram) -> Vec<Orbit> {
        let mut orbits = Vec::new();
        states.visit(&mut |state| {
            if self.is_canonical(state) {
                let fixing =
                    (0..self.symmetries()).filter(|&symmetry| self.image_of(state, symmetry).eq(state.iter().copied()));
                orbits.push(Orbit { state: state.to_vec(), size: (self.symmetries() / fixing.count()) as u64 });
            }
        });
        orbits
    }

    pub fn count_orbits(&self, states: &Diagram) -> usize {
        let mut count = 0;
        states.visit(&mut |state| count += usize::from(self.is_canonical(state)));
        count
    }

    /// About how many classes a set of this many states has. States that a mirror keeps make smaller classes.
    pub fn orbit_estimate(&self, states: f64) -> f64 {
        (states / self.symmetries() as f64 + states.sqrt()).ceil().min(states)
    }
}
