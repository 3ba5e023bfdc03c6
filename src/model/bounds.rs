//! Proven upper bounds on the size of a count, which fix the number of primes, and on the number of pieces.
//!
//! Floats only size the answer: each bound is a few dozen operations that are good to 2^-50, and
//! gets a far wider margin.

use std::f64::consts::E;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::CheckedSub;

use super::{Coverage, Facts, General, Instance, Selection, Side, patches};
use crate::problem::description::{MAX_EXTENT, Offset, Rule, Tile};
use crate::problem::size;

impl Instance {
    /// Every count of the exact answer has a magnitude below 2^this.
    pub fn exact_bits(&self) -> f64 {
        let known = self.model.facts.count_bits(self);
        let total = if known.is_finite() { known } else { self.bits_by_rule() };
        let bits = match self.selection {
            Selection::Coefficients { high, .. } if self.counts_every_piece() => {
                total.min(self.choice_bits(high as f64))
            }
            _ => total,
        };
        (bits + self.weight_bits()) * (1.0 + 1e-9) + 1.0
    }

    /// Whether [`Self::exact_bits`] is about the size of the answer.
    pub fn has_close_bound(&self) -> bool {
        self.selection == Selection::Total
            && self.holes.is_empty()
            && self.weights.is_none()
            && self.model.facts.name() != General.name()
    }

    /// The same bound for the answer as it is printed.
    pub fn answer_bits(&self) -> f64 {
        let exact = self.exact_bits();
        self.modulus.as_ref().map_or(exact, |modulus| exact.min(modulus.bits() as f64))
    }

    /// About the most bits of the ways to reach one state in this many rows. It sizes memory.
    pub fn entry_bits(&self, rows: u64) -> f64 {
        let part = Self { height: Side::new(rows.into(), false), holes: Default::default(), ..self.clone() };
        let known = self.model.facts.entry_bits(&part);
        1.0 + part.weight_bits() + if known.is_finite() { known } else { part.bits_by_rule() }
    }

    /// No number of pieces has more arrangements, nor do all together. It never falls as the board grows.
    fn bits_by_rule(&self) -> f64 {
        match &self.model.rule {
            Rule::Attacks(offsets) => self.attack_bits(offsets).min(patches::bits(self).unwrap_or(f64::INFINITY)),
            Rule::Tiles(tiles) => self.tile_bits(tiles),
        }
    }

    /// Holes and wrapped sides only remove arrangements of attacking pieces, so they are ignored.
    fn attack_bits(&self, offsets: &[Offset]) -> f64 {
        /// A row of n cells in which neighbours attack has at most 2·φ^(n−1) arrangements. This is log2 φ.
        const GOLDEN_BITS: f64 = 0.694_242;
        let cells = size(&self.area());
        let by_chains = |offset: &Offset| cells * GOLDEN_BITS + size(&self.chains(*offset)) * (1.0 - GOLDEN_BITS);
        let by_blocks =
            |block: CellRectangle| size(&self.blocks(block)) * ((block.columns * block.rows + 1) as f64).log2();
        offsets.iter().map(by_chains).chain(exclusive_blocks(offsets).map(by_blocks)).fold(cells, f64::min)
    }

    /// Steps of one offset part the cells into this many chains.
    fn chains(&self, offset: Offset) -> BigUint {
        let room = |side: &Side, step: i8| side.length.checked_sub(&step.unsigned_abs().into()).unwrap_or_default();
        self.area() - room(&self.width, offset.columns) * room(&self.height, offset.rows)
    }

    /// This many blocks cover the board.
    fn blocks(&self, block: CellRectangle) -> BigUint {
        self.width.length.div_ceil(&block.columns.into()) * self.height.length.div_ceil(&block.rows.into())
    }

    /// The tiles that no open side of the board is too short for.
    fn fitting<'a>(&self, tiles: &'a [Tile]) -> impl Iterator<Item = &'a Tile> + use<'a> {
        let room = |side: &Side| if side.wrapped { f64::INFINITY } else { side.size() };
        let (columns, rows) = (room(&self.width), room(&self.height));
        tiles.iter().filter(move |tile| tile.shape.width() as f64 <= columns && tile.shape.height() as f64 <= rows)
    }

    /// The number of cells under a piece, for each orientation that fits.
    fn fitting_areas(&self) -> Vec<u32> {
        match &self.model.rule {
            Rule::Attacks(_) => vec![1],
            Rule::Tiles(tiles) => self.fitting(tiles).map(|tile| tile.shape.area()).collect(),
        }
    }

    /// An arrangement is spelled out by what covers the first open cell, again and again: a tile, or a blank
    /// if the cell may stay empty. If the sum of z^area over those choices is at most 1, then by induction n
    /// cells have at most z^−n spellings. Tiles that cross a seam are chosen beforehand, one or none for each
    /// cell on which such a tile's first cell can lie.
    fn tile_bits(&self, tiles: &[Tile]) -> f64 {
        let mut choices_by_area = [0.0; MAX_EXTENT * MAX_EXTENT + 1];
        self.fitting(tiles).for_each(|tile| choices_by_area[tile.shape.area() as usize] += 1.0);
        choices_by_area[1] += f64::from(self.model.coverage == Coverage::Partial);
        let largest = choices_by_area.iter().rposition(|&choices| choices > 0.0).unwrap_or(0);
        let sum = |z: f64| choices_by_area[..=largest].iter().rev().fold(0.0, |sum, choices| sum * z + choices);
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..BISECTIONS {
            let middle = (low + high) / 2.0;
            if sum(middle) < 1.0 - 1e-12 { low = middle } else { high = middle }
        }
        // A single choice is no choice, however many cells there are.
        let spelling = if sum(1.0) <= 1.0 { 0.0 } else { -low.log2() * size(&self.free_cells()) };

        let reach = self.model.rule.reach();
        let seam = |side: &Side, reach: usize, other: &Side| match side.wrapped && reach > 0 {
            true => (reach as f64).min(side.size()) * other.size(),
            false => 0.0,
        };
        let corners = seam(&self.width, reach.columns, &self.height) + seam(&self.height, reach.rows, &self.width);
        let places = tiles.len() as f64;
        // Or each place is taken or not, which is closer on a narrow ring.
        let by_places = size(&self.area()) * (places + 1.0).log2();
        (spelling + 2.0 * corners * (places + 1.0).log2()).min(by_places)
    }

    /// Bounds the bits of the ways to put at most k pieces in n places: C(n, j) ≤ (e·n / k)^k for all j ≤ k ≤ n.
    fn choice_bits(&self, k: f64) -> f64 {
        let log_cells = self.free_cells().bits() as f64;
        let log_places = log_cells + (self.model.rule.orientations() as f64).log2();
        let k = k.min(log_places.exp2()).max(1.0);
        k * (log_places + (E / k).log2())
    }

    /// No more pieces fit. See [`Self::knows_most_pieces`].
    pub fn most_pieces(&self) -> BigUint {
        let Some(least_area) = self.fitting_areas().into_iter().min() else { return BigUint::ZERO };
        let by_area = self.free_cells() / least_area;
        if let Some(without_holes) = self.model.facts.most_pieces(&self.width, &self.height) {
            return without_holes.min(by_area);
        }
        let Rule::Attacks(offsets) = &self.model.rule else { return by_area };
        let by_chains = offsets.iter().map(|offset| (self.area() + self.chains(*offset)) >> 1);
        by_chains.chain(exclusive_blocks(offsets).map(|block| self.blocks(block))).fold(by_area, BigUint::min)
    }

    /// No row has more pieces that start in it.
    pub fn most_pieces_in_a_row(&self) -> f64 {
        let row = Self { height: Side::new(1u32.into(), false), holes: Default::default(), ..self.clone() };
        if self.model.rule.is_tiles() { self.width.size() } else { size(&row.most_pieces()) }
    }

    /// Whether as many as [`Self::most_pieces`] do fit.
    pub fn knows_most_pieces(&self) -> bool {
        self.holes.is_empty() && self.model.facts.most_pieces(&self.width, &self.height).is_some()
    }

    /// Whether some number of tiles has just the area of the free cells.
    pub fn area_works_out(&self) -> bool {
        let areas = self.fitting_areas();
        let step = areas.iter().fold(0, |common, area| common.gcd(area));
        // From the square of the largest area on, every multiple of their common divisor is a sum of them.
        let largest = areas.iter().copied().fold(1, u32::max);
        let Some(cells) = u32::try_from(self.free_cells()).ok().filter(|&cells| cells < largest * largest) else {
            return step > 0 && self.free_cells().is_multiple_of(&step.into());
        };
        let mut is_sum = vec![true];
        for sum in 1..=cells {
            is_sum.push(areas.iter().any(|&area| area <= sum && is_sum[(sum - area) as usize]));
        }
        is_sum[cells as usize]
    }
}

/// The halvings that find z in [`Instance::tile_bits`]. Stopping early only loosens the bound.
const BISECTIONS: usize = 30;

#[derive(Clone, Copy)]
struct CellRectangle {
    columns: usize,
    rows: usize,
}

/// Rectangles in which every cell attacks every other, so that each holds at most one piece.
fn exclusive_blocks(offsets: &[Offset]) -> impl Iterator<Item = CellRectangle> {
    let is_exclusive = |CellRectangle { columns, rows }: CellRectangle| {
        let mut within =
            (1 - columns as i8..columns as i8).flat_map(|x| (0..rows as i8).map(move |y| Offset::new(x, y)));
        within.all(|offset| offset == Offset::new(0, 0) || offsets.binary_search(&offset.forward()).is_ok())
    };
    let tallest = move |columns| {
        (1..=MAX_EXTENT).map(|rows| CellRectangle { columns, rows }).take_while(|&block| is_exclusive(block)).last()
    };
    (1..=MAX_EXTENT).map_while(tallest)
}
