//! Sweeps for several of the highest terms. The runs of one line share a degree, so they share their start.

use std::sync::Mutex;

use super::lanes::Lanes;
use crate::arith::kernel::{LaneRing, LeadingLines, Word};
use crate::methods::modular::Residues;
use crate::methods::sweep::CompiledSchedule;
use crate::methods::sweep::row_sequence::RowSequence;
use crate::problem::Result;
use crate::runtime::Context;

impl Lanes {
    /// The degree and the highest terms at each of the row sequence's heights. The entry must be that for these terms.
    pub fn leading_lines(
        &self,
        row_sequence: &RowSequence,
        moduli: &[u64],
        terms: usize,
        context: Context,
    ) -> Result<Vec<Residues>> {
        let compiled = CompiledSchedule::new(row_sequence, row_sequence.shortest_walk(), self.per_line(), context)?;
        let starts = row_sequence.starts();
        let heights = row_sequence.heights.count() as usize;
        let groups: Vec<_> = moduli.chunks(self.entry.lanes()).collect();
        let rings: Vec<_> = groups
            .iter()
            .map(|moduli| {
                LeadingLines::new(
                    moduli.iter().map(|&modulus| row_sequence.weighting.lane(modulus, 1)).collect(),
                    terms,
                )
            })
            .collect();

        // By group, and then by height.
        let totals = Mutex::new(vec![vec![[0; u32::LANES]; heights]; groups.len()]);
        self.in_teams(&compiled, groups.len() * starts.len(), context, |team, batch, context| {
            let group = batch / starts.len();
            let start = &starts[batch % starts.len()];
            let ring = &rings[group];
            let leading_lines = team.walk(&compiled, ring, &[start; u32::LANES], context)?;
            let copies = ring.weigh(&ring.constant(start.size), compiled.lacking_pieces(start));
            let mut totals = totals.lock().expect("no thread panicked");
            for (total, leading_line) in totals[group].iter_mut().zip(&leading_lines) {
                if LeadingLines::degree(leading_line).is_some() {
                    *total = ring.add(total, &ring.product(leading_line, &copies));
                }
            }
            Ok(())
        })?;

        let totals = totals.into_inner().expect("no thread panicked");
        let at_height = |height: usize| {
            let mut words = Vec::new();
            for (group, ring) in rings.iter().enumerate() {
                let leading_line = &totals[group][height];
                words.extend((0..groups[group].len()).flat_map(|modulus| ring.coefficients(leading_line, modulus)));
            }
            // The empty board is always a placement, so the polynomial is not zero.
            Residues { degree: LeadingLines::degree(&totals[0][height]).unwrap_or_default(), words }
        };
        Ok((0..heights).map(at_height).collect())
    }
}
