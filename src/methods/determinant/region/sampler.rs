//! Exact samples of a region's tilings, and what they cost.

use std::collections::HashMap;

use super::band::BandMatrix;
use super::flips::Flips;
use super::odds::Odds;
use super::seams::Seams;
use super::{Domino, Region};
use crate::arith::crt::Crt;
use crate::arith::random::Random;
use crate::model::log2;
use crate::model::states::Strip;
use crate::problem::Result;
use crate::runtime::{Context, Cost, Isa, Resources, Work, work};

/// Up to this width, tables of states are the quicker way to a sample.
const NARROW: usize = 12;
/// The entries of tables grow with the height, so their time grows as 2^width · height². Past this product, flips are
/// quicker.
const LARGEST_TABLES: f64 = 4e9;
/// With holes or lopsided weights, seams may be long or flips slow, so tables serve up to this width.
const WITHIN_REACH_OF_TABLES: usize = 20;
/// On a board this wide, flips are slow even in a narrow band between holes, while tables only see the band.
const LONG_BAND: usize = 64;
/// Flips are slow if one weight is more than this many times the other.
const LOPSIDED: u32 = 4;
/// The rounds of flips, over all tries, for each unit of the shorter side² · ln(cells).
const ROUNDS: f64 = 0.4;

pub(crate) struct Sampler {
    region: Region,
    seams: Seams,
    flips: Flips,
    isa: Isa,
    /// The odds of the dominoes that cross a seam, if there are any, once the sampler is prepared.
    odds: Option<Odds>,
}

impl Sampler {
    /// Returns `None` for a region that tables of states serve better. The choice decides what a seed draws, so it must
    /// depend on the region alone.
    pub fn new(region: Region, isa: Isa) -> Option<Self> {
        let (flat, upright) = (&region.flat_weight, &region.upright_weight);
        let is_lopsided = *flat.max(upright) > flat.min(upright) * LOPSIDED;
        let suits_tables = if is_lopsided || !region.instance.holes.is_empty() {
            let is_long_band = (LONG_BAND..=Strip::MAX_WIDTH).contains(&region.width);
            (if is_long_band { region.breadth() } else { region.width }) <= WITHIN_REACH_OF_TABLES
        } else {
            region.width <= NARROW && (region.width as f64).exp2() * (region.height as f64).powi(2) < LARGEST_TABLES
        };
        (!suits_tables).then(|| {
            let seams = Seams::new(&region);
            Self { flips: Flips::new(&region, &seams, isa), seams, region, isa, odds: None }
        })
    }

    pub fn cost(&self, samples: f64, resources: Resources) -> Cost {
        let region = &self.region;
        let area = region.is_free.len() as f64;
        let threads = resources.threads as f64;
        // The rarer way for a square to lie holds the others up.
        let odds = (2.0 * (log2(&region.flat_weight) - log2(&region.upright_weight)).abs()).exp2();
        // A narrow band that runs at a slant mixes as slowly as a square of its length.
        let rounds = ROUNDS * (region.width.min(region.height) as f64).powi(2) * area.ln() * (1.0 + odds) / 2.0;
        let tosses = if region.flat_weight == region.upright_weight { Work::NONE } else { 8.0 * work::STEP };
        let round = Flips::dimensions(region).1 as f64 * (work::STEP + tosses) + 20.0 * work::STEP;
        let mut each = Cost { work: rounds * round + area * 20.0 * work::STEP, bytes: area * 64.0 };
        let mut once = Cost::of_memory(area * 32.0);

        let crossing = self.seams.crossing.len() as f64;
        if crossing > 0.0 {
            let chances = region.primes() * crossing * (4.0 * crossing + 50.0);
            let row = crossing / 3.0 * work::VECTOR_PRODUCT + work::STEP;
            let step =
                region.primes() * (crossing * row + work::WORD_INVERSE) + Crt::work(region.instance.exact_bits(), 1);
            each = each + Cost { work: crossing * step, bytes: chances };
            once = once + region.band_cost(2.0, crossing, resources.threads) + Cost::of_memory(chances);
        }
        let at_once = samples.clamp(1.0, threads);
        once + Cost { work: each.work * samples / at_once, bytes: each.bytes * at_once }
    }

    /// Does the work that all samples share, and says whether there is a tiling.
    pub fn prepare(&mut self, context: Context) -> Result<bool> {
        if self.region.some_tiling(&HashMap::new()).is_none() {
            return Ok(false);
        }
        if !self.seams.crossing.is_empty() {
            let band = BandMatrix::new(self.region.clone(), self.isa);
            self.odds = Some(Odds::new(band, self.seams.crossing.clone(), context)?);
        }
        Ok(true)
    }

    /// Draws one tiling. [`Self::prepare`] must have returned true.
    pub fn sample(&self, random: &mut Random, context: Context) -> Result<Vec<Domino>> {
        let taken = self.odds.as_ref().map(|odds| odds.settle(random, context)).transpose()?;
        let settled = self.seams.crossing.iter().copied().zip(taken.unwrap_or_default()).collect();
        let any = self.region.some_tiling(&settled).expect("each domino was settled by the tilings that are left");
        self.flips.sample(&self.region, &any, random, context)
    }
}
