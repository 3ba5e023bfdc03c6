//! Exact samples of a region's tilings, and what they cost.

use std::collections::HashMap;

use super::band::Band;
use super::flips::Flips;
use super::odds::Odds;
use super::seams::Seams;
use super::{Domino, Region};
use crate::arith::crt::Crt;
use crate::arith::random::Random;
use crate::context::Context;
use crate::cost::{Cost, Resources};
use crate::error::Result;
use crate::kernel::Isa;
use crate::machine::rates;
use crate::model::log2;

/// Up to this width, tables of cuts are the quicker way to a sample.
const NARROW: usize = 12;
/// They still serve up to this one, where seams may be long or flips slow.
const WITHIN_REACH_OF_TABLES: usize = 20;
/// Flips are slow if one weight is more than this many times the other.
const LOPSIDED: u32 = 4;
/// The rounds of flips, over all tries, for each unit of breadth² · ln(cells).
const ROUNDS: f64 = 0.4;

pub(crate) struct Sampler {
    region: Region,
    seams: Seams,
    flips: Flips,
    isa: Isa,
    /// Once it is prepared, if there are seams.
    odds: Option<Odds>,
}

impl Sampler {
    /// It is `None` for a region that tables of cuts serve better. That depends on the region alone, since it
    /// decides what a seed draws.
    pub fn new(region: Region, isa: Isa) -> Option<Self> {
        let (flat, upright) = (&region.flat_weight, &region.upright_weight);
        let is_awkward = !region.task.holes.is_empty() || *flat.max(upright) > flat.min(upright) * LOPSIDED;
        (region.width > if is_awkward { WITHIN_REACH_OF_TABLES } else { NARROW }).then(|| {
            let seams = Seams::new(&region);
            Self { flips: Flips::new(&region, &seams, isa), seams, region, isa, odds: None }
        })
    }

    pub fn cost(&self, samples: f64, resources: Resources) -> Cost {
        let region = &self.region;
        let (area, threads) = (region.is_free.len() as f64, resources.threads as f64);
        // The rarer way for a square to lie holds the others up.
        let odds = (2.0 * (log2(&region.flat_weight) - log2(&region.upright_weight)).abs()).exp2();
        let rounds = ROUNDS * (region.breadth() as f64).powi(2) * area.ln() * (1.0 + odds) / 2.0;
        let tosses = if region.flat_weight == region.upright_weight { 0.0 } else { rates::BIASED_WORD };
        let round = Flips::dimensions(region).1 as f64 * (rates::FLIPPED_WORD + tosses) + rates::FLIP_ROUND;
        let mut each = Cost { seconds: rounds * round + area * rates::MATCHED_CELL, bytes: area * 64.0 };
        let mut once = Cost { seconds: 0.0, bytes: area * 32.0 };

        let crossing = self.seams.crossing.len() as f64;
        if crossing > 0.0 {
            let chances = region.primes() * crossing * (4.0 * crossing + 50.0);
            let row = crossing / 3.0 * rates::NARROW_SLICE_STEP + rates::BAND_ROW_OPERATION / 2.0;
            let step =
                region.primes() * (crossing * row + rates::WORD_INVERSE) + Crt::seconds(region.task.exact_bits(), 1);
            each = each + Cost { seconds: crossing * step, bytes: chances };
            once = once + region.band_cost(2.0, crossing, resources.threads) + Cost { seconds: 0.0, bytes: chances };
        }
        let at_once = samples.clamp(1.0, threads);
        once + Cost { seconds: each.seconds * samples / at_once, bytes: each.bytes * at_once }
    }

    /// Does the work that all samples share, and says whether there is a tiling.
    pub fn prepare(&mut self, context: Context) -> Result<bool> {
        if self.region.some_tiling(&HashMap::new()).is_none() {
            return Ok(false);
        }
        if !self.seams.crossing.is_empty() {
            let band = Band::new(self.region.clone(), self.isa);
            self.odds = Some(Odds::new(band, self.seams.crossing.clone(), context)?);
        }
        Ok(true)
    }

    /// It must be prepared, and have a tiling.
    pub fn sample(&self, random: &mut Random, context: Context) -> Result<Vec<Domino>> {
        let taken = self.odds.as_ref().map(|odds| odds.settle(random, context)).transpose()?;
        let settled = self.seams.crossing.iter().copied().zip(taken.unwrap_or_default()).collect();
        let any = self.region.some_tiling(&settled).expect("each domino was settled by the tilings that are left");
        self.flips.sample(&self.region, &any, random, context)
    }
}
