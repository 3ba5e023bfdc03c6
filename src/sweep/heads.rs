//! Sweeps for several of the highest terms. The runs of one line share a degree, so they share their start.

use std::sync::Mutex;

use super::course::Course;
use super::lanes::Lanes;
use super::walk::Itinerary;
use crate::context::Context;
use crate::error::Result;
use crate::kernel::{Heads, LaneRing, Word};
use crate::modular::Residues;

impl Lanes {
    /// The degree and the highest terms at each of the course's heights. The entry must be that for these terms.
    pub fn heads(&self, course: &Course, moduli: &[u64], terms: usize, context: Context) -> Result<Vec<Residues>> {
        let itinerary = Itinerary::compile(course, course.shortest_walk(), self.per_line(), context)?;
        let (starts, heights) = (course.starts(), course.heights.count as usize);
        let groups: Vec<_> = moduli.chunks(self.entry.lanes()).collect();
        let rings: Vec<_> = groups
            .iter()
            .map(|moduli| Heads::new(moduli.iter().map(|&modulus| course.lane(modulus, 1)).collect(), terms))
            .collect();

        // By group, and then by height.
        let totals = Mutex::new(vec![vec![[0; u32::LANES]; heights]; groups.len()]);
        self.in_teams(&itinerary, groups.len() * starts.len(), context, |team, batch, context| {
            let (group, start) = (batch / starts.len(), &starts[batch % starts.len()]);
            let ring = &rings[group];
            let heads = team.walk(&itinerary, ring, &[start; u32::LANES], context)?;
            let copies = ring.weigh(&ring.constant(start.size), itinerary.lacking_pieces(start));
            let mut totals = totals.lock().expect("no thread panicked");
            for (total, head) in totals[group].iter_mut().zip(&heads) {
                if Heads::degree(head).is_some() {
                    *total = ring.add(total, &ring.product(head, &copies));
                }
            }
            Ok(())
        })?;

        let totals = totals.into_inner().expect("no thread panicked");
        let at_height = |height: usize| {
            let mut words = Vec::new();
            for (group, ring) in rings.iter().enumerate() {
                let head = &totals[group][height];
                words.extend((0..groups[group].len()).flat_map(|modulus| ring.coefficients(head, modulus)));
            }
            // The empty board is always a placement, so the polynomial is not zero.
            Residues { degree: Heads::degree(&totals[0][height]).unwrap_or_default(), words }
        };
        Ok((0..heights).map(at_height).collect())
    }
}
