//! A limit on the work of building diagrams, whose size cannot be known beforehand.

use std::cell::Cell;

use crate::machine::rates;

/// The automaton or a diagram outgrew its budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TooLarge;

/// It counts operations and never reads a clock, so the outcome is the same on every machine.
#[derive(Debug)]
pub(crate) struct Budget {
    operations: usize,
    spent: Cell<usize>,
    bytes: usize,
}

impl Budget {
    /// However low the limit on memory is, planning may take this much, to say what the work would need.
    pub const LEAST_BYTES: f64 = 4e6;

    pub fn new(seconds: f64, bytes: f64) -> Self {
        Self { operations: (seconds / rates::DIAGRAM_OPERATION) as usize, spent: Cell::new(0), bytes: bytes as usize }
    }

    /// For work whose size an estimate has already judged.
    pub fn unlimited() -> Self {
        Self::new(f64::INFINITY, f64::INFINITY)
    }

    pub fn spend(&self, operations: usize) -> Result<(), TooLarge> {
        self.spent.set(self.spent.get() + operations);
        if self.spent.get() <= self.operations { Ok(()) } else { Err(TooLarge) }
    }

    /// Fails if lists of this size are too much. Growing one holds it up to three times over.
    pub(super) fn hold(&self, bytes: usize) -> Result<(), TooLarge> {
        if bytes <= self.bytes / 3 { Ok(()) } else { Err(TooLarge) }
    }

    pub(super) fn allowance(&self) -> Allowance {
        Allowance { operations: self.operations, bytes: self.bytes }
    }

    pub fn seconds_spent(&self) -> f64 {
        self.spent.get() as f64 * rates::DIAGRAM_OPERATION
    }
}

/// What a budget allowed at its start.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    operations: usize,
    bytes: usize,
}

impl Allowance {
    /// Whether work that outgrew the other is worth another try with this.
    pub fn is_well_above(self, other: Self) -> bool {
        self.operations / 2 > other.operations || self.bytes / 2 > other.bytes
    }
}
