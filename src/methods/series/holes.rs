//! What holes change in the series: small boards that stand for their surroundings.
//!
//! A hole only removes the clusters that touch it. Suppose that no two cells of a cluster are more than d apart along a
//! side. Then holes that are more than d apart do not interact, though holes at exactly d do. So the holes fall into
//! groups, and each group changes log Z by itself. That change is the same on any board that keeps the group's
//! distances up to d, between its holes and to the edges, and keeps each longer one longer than d.

use num_bigint::BigUint;
use num_traits::CheckedSub;
use petgraph::unionfind::UnionFind;

use super::{cluster_spans, thresholds};
use crate::model::{Instance, Side};
use crate::problem::BoardHoles;

/// Holes are limited, since each pair of them is compared, and each group takes two counts.
pub(super) const MOST_HOLES: usize = 200;

/// For each group of the instance's holes, a small board with just those. The instance must have few holes.
pub(super) fn surroundings(instance: &Instance, k: u64) -> Vec<Instance> {
    let (spans, thresholds) = (cluster_spans(instance, k), thresholds(instance, k));
    let axes = [(&instance.width, 0), (&instance.height, 1)].map(|(side, index)| BoardAxis {
        side,
        span: spans[index].into(),
        threshold: thresholds[index].into(),
    });
    let holes: Vec<_> = instance.holes.iter().map(<[_; 2]>::from).collect();
    let mut groups = UnionFind::new(holes.len());
    for (index, hole) in holes.iter().enumerate() {
        let is_near = |&other: &usize| (0..2).all(|axis| axes[axis].are_near(&hole[axis], &holes[other][axis]));
        (0..index).filter(is_near).for_each(|other| _ = groups.union(index, other));
    }
    let mut by_group: Vec<_> = groups.into_labeling().into_iter().zip(&holes).collect();
    by_group.sort_unstable();
    let small_board = |group: &[(usize, &[BigUint; 2])]| {
        let [(width, columns), (height, rows)] =
            [0, 1].map(|axis| axes[axis].shortened(&Vec::from_iter(group.iter().map(|(_, hole)| &hole[axis]))));
        Instance { width, height, holes: BoardHoles::of_cells(columns.into_iter().zip(rows)), ..instance.clone() }
    };
    by_group.chunk_by(|a, b| a.0 == b.0).map(small_board).collect()
}

/// One side of the board. Places along it are counted from 1.
struct BoardAxis<'a> {
    side: &'a Side,
    /// The farthest that two cells of a cluster lie apart.
    span: BigUint,
    /// From this length on, no cluster meets its own copy around a ring.
    threshold: BigUint,
}

impl BoardAxis<'_> {
    /// The steps from one place forward to another, around the ring if need be.
    fn distance(&self, from: &BigUint, to: &BigUint) -> BigUint {
        to.checked_sub(from).unwrap_or_else(|| to + &self.side.length - from)
    }

    fn are_near(&self, a: &BigUint, b: &BigUint) -> bool {
        let (first, last) = (a.min(b), a.max(b));
        last - first <= self.span || self.side.wrapped && self.distance(last, first) <= self.span
    }

    /// A short side that looks the same from these places, and where each lies on that.
    fn shortened(&self, places: &[&BigUint]) -> (Side, Vec<BigUint>) {
        let mut in_order = places.to_vec();
        in_order.sort_unstable();
        in_order.dedup();
        let (mut before, mut after) = (self.span.clone(), self.span.clone());
        if self.side.wrapped {
            let Some(first) = self.after_a_wide_gap(&in_order) else {
                return (self.side.clone(), places.iter().map(|&place| place.clone()).collect());
            };
            in_order.rotate_left(first);
        } else {
            before = before.min(in_order[0] - 1u32);
            after = after.min(&self.side.length - in_order[in_order.len() - 1]);
        }
        let mut new_places = vec![before + 1u32];
        for pair in in_order.windows(2) {
            let step = self.distance(pair[0], pair[1]).min(&self.span + 1u32);
            new_places.push(&new_places[new_places.len() - 1] + step);
        }
        let moved =
            |place| new_places[in_order.iter().position(|known| known == place).expect("it is one of them")].clone();
        (Side::new(&new_places[new_places.len() - 1] + after, false), places.iter().map(moved).collect())
    }

    /// The index of a place on a ring that no cluster joins to the place before it. The ring can be cut open there.
    fn after_a_wide_gap(&self, in_order: &[&BigUint]) -> Option<usize> {
        let is_wide = |&index: &usize| {
            let before = in_order[(index + in_order.len() - 1) % in_order.len()];
            in_order.len() == 1 || self.distance(before, in_order[index]) > self.span
        };
        (0..in_order.len()).find(is_wide).filter(|_| self.side.length >= self.threshold)
    }
}
