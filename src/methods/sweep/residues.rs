//! The sweep as a job of the modular driver.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{EntryType, Heights, Lanes, RowSequence, Variant};
use crate::arith::kernel::{Leading, LeadingLines};
use crate::arith::primes;
use crate::methods::NoOffer;
use crate::methods::modular::{self, BoundedInterpolation, Form, ModularJob, Points, Residues, Sign, Supply};
use crate::model::{CoefficientWindow, Instance, Selection};
use crate::problem::Result;
use crate::runtime::{Context, Cost, Meter, Resources};

pub(crate) struct SweepResidues {
    row_sequence: RowSequence,
    form: Form,
    supply: Supply,
    sign: Sign,
    entry: EntryType,
    /// The number of pieces, where the row sequence is over blocks and its total is their count.
    packed_pieces: Option<u64>,
    bits: f64,
    resources: Resources,
}

/// No count at any of the heights reaches 2^this. The instance must have the last of them.
pub(super) fn bits_at_any_height(instance: &Instance, heights: Heights) -> f64 {
    // Once the height is past the widest strip, no bound falls from one height to the next of the same parity.
    const UNSETTLED_HEIGHTS: usize = 64;
    let early = (0..heights.count() - 1).take(UNSETTLED_HEIGHTS).chain(heights.count().checked_sub(2));
    early
        .map(|index| instance.with_height(heights.nth(index).into()).exact_bits())
        .fold(instance.exact_bits(), f64::max)
}

impl SweepResidues {
    /// The job for a work folder: modulo the instance's own modulus if that serves, or else by the usual primes.
    pub fn splittable(instance: &Instance, resources: Resources, meter: &Meter) -> Option<Self> {
        if let Some(blocks) = instance.in_blocks() {
            let packed_pieces = Some(instance.most_pieces().to_u64()?);
            return Some(Self {
                form: Form::Leading { terms: 1 },
                packed_pieces,
                ..Self::splittable(&blocks, resources, meter)?
            });
        }
        let directions = instance.directions();
        let with_variants = directions.iter().flat_map(|instance| {
            let heights = instance.height.length.to_u64().map(Heights::only);
            heights.into_iter().flat_map(move |heights| {
                Variant::all(instance, heights).map(move |variant| (instance, heights, variant))
            })
        });
        let plan = |(instance, heights, variant): (&Instance, Heights, Variant), resources| {
            let row_sequence = variant.row_sequence(instance, heights, resources, meter)?;
            Self::all(instance, &row_sequence, instance.exact_bits(), resources)
                .into_iter()
                .next()
                .ok_or(NoOffer::OutOfReach)
        };
        resources.best_in_turn(with_variants, plan, |job| modular::cost(job, resources.threads)).ok()
    }

    /// One for each supply of moduli that can serve, the instance's own first.
    pub(super) fn all(instance: &Instance, row_sequence: &RowSequence, bits: f64, resources: Resources) -> Vec<Self> {
        let Some(form) = form(instance) else { return Vec::new() };
        let job = |(supply, entry)| Self {
            row_sequence: row_sequence.clone(),
            form,
            supply,
            sign: Sign::of(instance),
            entry,
            packed_pieces: None,
            bits,
            resources,
        };
        let points = if let Form::Values { points, .. } = form { points } else { 1 };
        let entries: &[EntryType] = match form {
            Form::Leading { terms } => &[leading_entry(terms)],
            Form::Total | Form::Values { .. } => &[EntryType::Residue32, EntryType::Residue16],
        };
        let by_primes = entries.iter().filter_map(|&entry| {
            // The primes are above half their limit, and are worth at least that many bits in all.
            let least_prime = f64::from(entry.modulus_bits() - 1).exp2();
            (bits.max(points as f64) < least_prime)
                .then_some((Supply::Primes { bits: entry.modulus_bits(), order: 1 }, entry))
        });
        own_modulus(instance, form).into_iter().chain(by_primes).map(job).collect()
    }

    /// Whether the job finds exact coefficients from the polynomial's values modulo primes.
    pub(super) fn interpolates_by_primes(&self) -> bool {
        matches!((self.form, self.supply), (Form::Values { .. }, Supply::Primes { .. }))
    }

    /// The answer of such a job for one height, given a bound on each coefficient of the counting polynomial.
    pub(super) fn bounded_window(&self, bounds: &[BigInt], context: Context) -> Result<CoefficientWindow> {
        let Form::Values { points, low, high } = self.form else { unreachable!("only coefficients have bounds") };
        let bounds = &bounds[..bounds.len().min(points as usize)];
        let primes = self.supply.largest(self.bits, context)?;
        let interpolation = BoundedInterpolation::new(bounds, low as usize..=high as usize, primes);
        let counts = interpolation.point_counts();
        let lanes = self.lanes(counts.iter().sum::<usize>() as f64);
        let first = BoundedInterpolation::FIRST_POINT;
        let table = lanes.run_unevenly(&self.row_sequence, &interpolation.primes, first, &counts, context)?;
        let values: Vec<_> = table.into_iter().map(|by_point| by_point.concat()).collect();
        Ok(interpolation.coefficients(&values, self.resources.isa, context))
    }

    fn lanes(&self, runs: f64) -> Lanes {
        Lanes::choose(&self.row_sequence, self.entry, runs, self.resources)
    }
}

fn form(instance: &Instance) -> Option<Form> {
    let most_pieces = || instance.most_pieces().to_u64();
    match instance.selection {
        Selection::Total => Some(Form::Total),
        Selection::MOST => (most_pieces()? < Leading::DEGREE_LIMIT).then_some(Form::Leading { terms: 1 }),
        Selection::Leading { terms } => {
            let most = most_pieces().filter(|&most| most < LeadingLines::DEGREE_LIMIT)?;
            let terms = terms.min(most + 1);
            (terms <= LeadingLines::RESIDUES as u64).then_some(Form::Leading { terms })
        }
        Selection::Coefficients { low, high } => {
            let most = most_pieces().filter(|&most| most < Form::MOST_POINTS)?;
            Some(Form::Values { points: most + 1, low, high })
        }
    }
}

fn leading_entry(terms: u64) -> EntryType {
    if terms == 1 { EntryType::LeadingTerm } else { EntryType::LeadingLine { terms: terms as usize } }
}

fn own_modulus(instance: &Instance, form: Form) -> Option<(Supply, EntryType)> {
    let modulus = instance.modulus.as_ref()?.to_u64().filter(|&modulus| modulus > 1)?;
    let entry = match (form, EntryType::holding(modulus)?) {
        (Form::Total, entry) => entry,
        (Form::Values { points, .. }, entry) if points <= modulus && primes::is_prime(modulus) => entry,
        (Form::Leading { terms }, EntryType::Residue32) => leading_entry(terms),
        _ => return None,
    };
    Some((Supply::Only(modulus), entry))
}

impl ModularJob for SweepResidues {
    fn bits(&self) -> f64 {
        self.bits
    }

    fn form(&self) -> Form {
        self.form
    }

    fn sign(&self) -> Sign {
        self.sign
    }

    fn supply(&self) -> Supply {
        self.supply
    }

    fn answers(&self) -> usize {
        self.row_sequence.heights.count() as usize
    }

    fn primes_at_once(&self) -> usize {
        if let EntryType::LeadingLine { .. } = self.entry { self.entry.lanes() } else { 1 }
    }

    fn cost(&self, primes: f64, points: f64) -> Cost {
        self.lanes(primes * points).cost
    }

    fn residues(&self, primes: &[u64], points: Points, context: Context) -> Result<Vec<Residues>> {
        let runs = primes.len() as f64 * (points.end - points.start) as f64;
        if let EntryType::LeadingLine { terms } = self.entry {
            return self.lanes(runs).leading_lines(&self.row_sequence, primes, terms, context);
        }
        let table = self.lanes(runs).run(&self.row_sequence, primes, points, context)?;
        let at_height = |height: usize| {
            let words = table.iter().flatten().map(|by_height| by_height[height]);
            if self.entry != EntryType::LeadingTerm {
                return Residues { degree: self.packed_pieces.unwrap_or(0), words: words.collect() };
            }
            // The empty board is always a placement, so the polynomial is not zero.
            let (degrees, words): (Vec<_>, _) = words.map(|word| Leading::unpack(word).unwrap_or_default()).unzip();
            Residues { degree: degrees[0], words }
        };
        Ok((0..self.answers()).map(at_height).collect())
    }
}
