//! Proven upper bounds on the size of a count. They fix the number of primes.
//!
//! Floats only size the answer: each bound is a few dozen operations that are good to 2^-50, and
//! gets a far wider margin.

use std::f64::consts::E;

use super::{Grade, Puzzle, Side, Task, size, tiling_bound};

impl Task {
    /// Every count of the exact answer is below 2^this.
    pub fn exact_bits(&self) -> f64 {
        let total = self.total_bits();
        let bits = match self.grade {
            Grade::Total => total,
            Grade::Coefficients { high, .. } => total.min(self.choice_bits(high as f64)),
            Grade::Leading => total.min(self.packed_kings_bits()),
        };
        bits * (1.0 + 1e-9) + 1.0
    }

    /// The same for the answer as it is printed.
    pub fn answer_bits(&self) -> f64 {
        let exact = self.exact_bits();
        self.modulus.as_ref().map_or(exact, |modulus| exact.min(modulus.bits() as f64))
    }

    /// The ways to reach any one mask in this many rows are below 2^this.
    pub fn entry_bits(&self, rows: u64) -> f64 {
        let part = Self { height: Side::new(rows.into(), false), holes: [].into(), ..self.clone() };
        match self.puzzle {
            // They tile the rows less the cells that the mask covers.
            Puzzle::Tilings => part.hadamard_bits(),
            _ => part.exact_bits(),
        }
    }

    fn total_bits(&self) -> f64 {
        match self.puzzle {
            Puzzle::Tilings if self.holes.is_empty() => tiling_bound::bits(&self.width, &self.height),
            Puzzle::Tilings => self.hadamard_bits(),
            // Holes only remove arrangements.
            _ => (self.strips_bits(&self.width, &self.height)).min(self.strips_bits(&self.height, &self.width)),
        }
    }

    /// Cuts the board into open strips. A strip's count is an entry of a power of a symmetric
    /// matrix, so at most that power of its largest eigenvalue.
    fn strips_bits(&self, across: &Side, along: &Side) -> f64 {
        let rules = self.puzzle.rules();
        let table = rules.strip_millibits;
        let per_row = |width: usize| width.checked_sub(1).map_or(0.0, |i| f64::from(table[i]));
        let whole = size(&(&across.length / table.len()));
        let rest = size(&(&across.length % table.len())) as usize;
        let millibits = whole * per_row(table.len()) + per_row(rest);
        let cuts = whole - f64::from(rest == 0 && whole > 0.0) + f64::from(across.wrapped);
        let seam = if along.wrapped { across.size() } else { 0.0 };
        let cut_cells = if cuts > 0.0 { cuts * along.size() + seam } else { seam };
        let rows = along.size() + f64::from(rules.mask_is_row);
        millibits / 1000.0 * rows + if rules.cut_bits > 0.0 { rules.cut_bits * cut_cells } else { 0.0 }
    }

    /// Tilings are a Pfaffian, or half a signed sum of four on a torus, and Hadamard's inequality
    /// bounds its square by the lengths of the rows. A wrapped side of 2 doubles an entry.
    fn hadamard_bits(&self) -> f64 {
        if self.width.size().min(self.height.size()) == 1.0 {
            // A line of cells has at most one tiling, and a ring two.
            return 2.0;
        }
        let squares = |side: &Side| if side.wrapped && side.size() == 2.0 { 4.0 } else { 2.0 };
        let row_square: f64 = squares(&self.width) + squares(&self.height);
        size(&self.free_cells()) * row_square.log2() / 4.0 + 1.0
    }

    /// C(n, j) <= (e n / k)^k for all j <= k <= n.
    fn choice_bits(&self, k: f64) -> f64 {
        let log_cells = self.free_cells().bits() as f64;
        let log_places = log_cells + self.puzzle.rules().places_per_cell.log2();
        let k = k.min(log_places.exp2()).max(1.0);
        k * (log_places + (E / k).log2())
    }

    /// With the most kings on an open board, each 2×2 block holds one. Along a row of blocks they
    /// stand left up to some block and right after it, and likewise down a column.
    fn packed_kings_bits(&self) -> f64 {
        let plain = self.holes.is_empty() && !self.width.wrapped && !self.height.wrapped;
        if self.puzzle != Puzzle::Kings || !plain {
            return f64::INFINITY;
        }
        let blocks = |side: &Side| (side.size() / 2.0).ceil();
        // An even side has no more choices than cells, which still bounds them where a float overflows.
        let even_choices = |side: &Side| (blocks(side) + 1.0).log2().min(side.length.bits() as f64);
        let choices = |side: &Side| if side.is_odd() { 0.0 } else { even_choices(side) };
        let lines = |side: &Side, other: &Side| (blocks(other) * choices(side)).max(0.0);
        lines(&self.width, &self.height) + lines(&self.height, &self.width)
    }
}
