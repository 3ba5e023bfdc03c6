//! A puzzle at one width: its masks, their symmetries and the transitions between them.

use std::collections::HashSet;

use super::{Link, Puzzle};

/// Which pieces a step gives their weight to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Weighing {
    None,
    /// Those that the new mask does not show. This leaves the symmetric part of the matrix.
    Hidden,
    All,
}

/// A move of the row automaton, whose state is a link, with the row's first link beside it so that
/// a wrapped row can end as it began.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub from: usize,
    pub above: usize,
    pub below: usize,
    pub to: usize,
    pub pieces: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Strip {
    pub puzzle: Puzzle,
    pub width: usize,
    pub wrapped: bool,
}

impl Strip {
    /// Masks are words.
    pub const MAX_WIDTH: usize = 62;
    /// The number of automaton states: 2 × first link + current link.
    pub const LINKS: usize = 4;

    pub fn first_links(&self) -> &'static [usize] {
        if self.wrapped { &[0, 3] } else { &[0] }
    }

    pub fn may_end_on(&self, link: usize) -> bool {
        link / 2 == link % 2 || !self.wrapped && self.puzzle.rules().overhangs
    }

    pub fn edges(&self, at_hole: bool, weighing: Weighing) -> impl Iterator<Item = Edge> + use<> {
        let rules = self.puzzle.rules();
        let moves = if at_hole { rules.moves_at_hole } else { rules.moves };
        self.first_links().iter().flat_map(move |first| {
            let state = move |link: Link| first / 2 * 2 + link as usize;
            moves.iter().map(move |step| Edge {
                from: state(step.from),
                above: step.above,
                below: step.below,
                to: state(step.to),
                pieces: match weighing {
                    Weighing::None => 0,
                    Weighing::Hidden => step.hidden_piece.into(),
                    Weighing::All => u16::from(step.hidden_piece) + step.below as u16,
                },
            })
        })
    }

    /// Each way from `mask` to the next mask, with the pieces that it places.
    pub fn transitions(&self, mask: u64, holes: u64) -> Vec<(u64, u16)> {
        let mut paths: Vec<_> = self.first_links().iter().map(|&link| (link, 0, 0)).collect();
        for column in 0..self.width {
            let mut longer = Vec::new();
            let edges = self.edges(holes >> column & 1 == 1, Weighing::All);
            for edge in edges.filter(|edge| edge.above as u64 == mask >> column & 1) {
                let fitting = paths.iter().filter(|(link, ..)| *link == edge.from);
                longer.extend(
                    fitting.map(|&(_, next, pieces)| {
                        (edge.to, next | (edge.below as u64) << column, pieces + edge.pieces)
                    }),
                );
            }
            paths = longer;
        }
        let ended = paths.into_iter().filter(|(link, ..)| self.may_end_on(*link));
        ended.map(|(_, next, pieces)| (next, pieces)).collect()
    }

    /// No row of the matrix sums to more than 2^this. The empty new mask has the most ways into
    /// it, since every other move, holes included, has a counterpart with the same links and a
    /// clear new bit.
    pub fn row_sum_bits(&self) -> u32 {
        let mut ways = [0u128; Self::LINKS];
        self.first_links().iter().for_each(|&link| ways[link] = 1);
        for _ in 0..self.width {
            let before = std::mem::take(&mut ways);
            for edge in self.edges(false, Weighing::None).filter(|edge| edge.below == 0) {
                ways[edge.to] += before[edge.from];
            }
        }
        ways.iter().sum::<u128>().next_power_of_two().trailing_zeros()
    }

    /// The number of masks of an open row, which is how many entries a vector has.
    pub fn mask_count(&self) -> f64 {
        let spaced = self.puzzle.rules().spaced;
        let grow = |(last, now): (f64, f64), _| (now, now + if spaced { last } else { now });
        (0..self.width).fold((1.0, 1.0), grow).1
    }

    /// The valid masks, in increasing order.
    pub fn masks(&self) -> Vec<u64> {
        if !self.puzzle.rules().spaced {
            return (0..=self.full_mask()).collect();
        }
        let mut masks = vec![0];
        for column in 0..self.width {
            let room = masks.partition_point(|&mask| mask << 1 >> column == 0);
            let start = masks.len();
            masks.extend_from_within(..room);
            masks[start..].iter_mut().for_each(|mask| *mask |= 1 << column);
        }
        if self.wrapped {
            masks.retain(|&mask| mask & self.rotate(mask, 1) == 0);
        }
        masks
    }

    pub fn full_mask(&self) -> u64 {
        (1 << self.width) - 1
    }

    pub fn rotate(&self, mask: u64, columns: usize) -> u64 {
        (mask << columns | mask >> (self.width - columns)) & self.full_mask()
    }

    /// How many mirrorings and rotations the strip has.
    pub fn symmetries(&self) -> usize {
        if self.wrapped { 2 * self.width } else { 2 }
    }

    /// The mask under each symmetry.
    pub fn images(&self, mask: u64) -> impl Iterator<Item = u64> {
        let mirrored = mask.reverse_bits() >> (64 - self.width);
        (0..self.symmetries() / 2).flat_map(move |turn| [self.rotate(mask, turn), self.rotate(mirrored, turn)])
    }

    /// The least mask that a symmetry turns this one into.
    pub fn canonical(&self, mask: u64) -> u64 {
        self.images(mask).fold(mask, u64::min)
    }

    /// The least mask of each symmetry class, with the class's size.
    pub fn orbits(&self) -> Vec<(u64, u64)> {
        let least = self.masks().into_iter().filter(|&mask| self.images(mask).all(|m| m >= mask));
        let fixing = |mask| self.images(mask).filter(|&image| image == mask).count();
        least.map(|mask| (mask, (self.symmetries() / fixing(mask)) as u64)).collect()
    }

    /// About how many symmetry classes there are, and no fewer, without listing them.
    pub fn orbit_estimate(&self) -> f64 {
        let masks = self.mask_count();
        (masks / self.symmetries() as f64 + 2.0 * masks.sqrt()).min(masks)
    }

    /// The same for the classes that the empty mask reaches.
    pub fn reached_orbit_estimate(&self) -> f64 {
        let masks = self.reached_mask_bound(0);
        // Masks that a mirror keeps make smaller classes.
        let symmetric = if self.wrapped { 1.0 } else { 0.75 } * self.mask_count().sqrt();
        (masks / self.symmetries() as f64 + symmetric).ceil().min(masks)
    }

    /// No fewer than the masks that rows without holes reach, below holes whose colours sum to
    /// `colours`, where the first cell's is 1 and its neighbours' −1. The dominoes that stick out
    /// of a full tiling make up for that sum. The masks that do so are as many as the ways to
    /// choose `set` columns, and the next row, with its colours swapped, has as many again.
    pub fn reached_mask_bound(&self, colours: i64) -> f64 {
        if self.puzzle != Puzzle::Tilings || self.wrapped && self.width % 2 == 1 {
            return self.mask_count();
        }
        let (width, set) = (self.width as i64, self.width.div_ceil(2) as i64 - colours);
        let choices: f64 = (0..set.clamp(0, width)).map(|i| (width - i) as f64 / (i + 1) as f64).product();
        choices.round() * if 2 * set == width { 1.0 } else { 2.0 }
    }

    /// A proven bound on the rank of the matrix, or of the folded matrix: its distinct rows.
    pub fn distinct_rows(&self, folded: bool) -> usize {
        let influence = |mask| (self.puzzle.rules().influence)(self, mask);
        let class = |mask| if folded { self.canonical(influence(mask)) } else { influence(mask) };
        self.masks().into_iter().map(class).collect::<HashSet<_>>().len()
    }

    pub fn distinct_rows_estimate(&self, folded: bool) -> f64 {
        let rows = if folded { self.orbit_estimate() } else { self.mask_count() };
        rows * self.puzzle.rules().influence_decay.powi(self.width as i32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn king_transitions_are_the_rows_that_do_not_touch() {
        for (width, wrapped) in (2..8).flat_map(|width| [(width, false), (width, true)]) {
            let strip = Strip { puzzle: Puzzle::Kings, width, wrapped };
            for mask in strip.masks() {
                let attacked = (strip.puzzle.rules().influence)(&strip, mask);
                let allowed = strip.masks().into_iter().filter(|next| next & attacked == 0);
                let expected: Vec<_> = allowed.map(|m| (m, m.count_ones() as u16)).collect();
                let mut found = strip.transitions(mask, 0);
                found.sort_unstable();
                assert_eq!(found, expected);
            }
        }
    }

    #[test]
    fn bounds_hold_for_every_small_strip() {
        for puzzle in [Puzzle::Kings, Puzzle::Tilings, Puzzle::Matchings] {
            for (width, wrapped) in (2..10).flat_map(|width| [(width, false), (width, true)]) {
                let strip = Strip { puzzle, width, wrapped };
                let (masks, orbits) = (strip.masks(), strip.orbits());
                assert_eq!(orbits.iter().map(|orbit| orbit.1).sum::<u64>(), masks.len() as u64);
                assert!(orbits.len() as f64 <= strip.orbit_estimate());
                for holes in [0, 1, 0b10] {
                    let mut sums = vec![0; 1 << width];
                    for (next, _) in masks.iter().flat_map(|&mask| strip.transitions(mask, holes)) {
                        sums[next as usize] += 1;
                    }
                    assert!(sums.iter().all(|&sum| sum <= 1 << strip.row_sum_bits()));
                }
            }
        }
    }
}
