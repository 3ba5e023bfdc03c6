//! Dense numbers for distinct items, such as the nodes of a diagram.

use std::hash::Hash;

use indexmap::set::{IndexSet, Slice};
use rustc_hash::FxBuildHasher;

/// Numbers distinct items in the order in which they first come.
#[derive(Debug)]
pub(crate) struct Numbering<T>(IndexSet<T, FxBuildHasher>);

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self(IndexSet::default())
    }
}

impl<T: Eq + Hash> Numbering<T> {
    /// With room for this many items. Growing a large table takes about as long as filling it.
    pub fn with_capacity(items: usize) -> Self {
        Self(IndexSet::with_capacity_and_hasher(items, FxBuildHasher))
    }

    pub fn number(&mut self, item: T) -> u32 {
        self.0.insert_full(item).0 as u32
    }

    /// An item's number, if it has one.
    pub fn find(&self, item: &T) -> Option<usize> {
        self.0.get_index_of(item)
    }

    pub fn items(&self) -> &Slice<T> {
        self.0.as_slice()
    }

    pub fn into_items(self) -> Vec<T> {
        self.0.into_iter().collect()
    }
}

impl<T: Clone + Eq + Hash> Numbering<Box<[T]>> {
    /// The same for a list, which is only copied if it is new.
    pub fn number_list(&mut self, list: &[T]) -> u32 {
        self.0.get_index_of(list).map_or_else(|| self.number(list.into()), |number| number as u32)
    }
}
