//! The sweep as a job of the modular driver.

use num_traits::ToPrimitive;

use crate::arith::primes;
use crate::context::Context;
use crate::cost::{Cost, Resources};
use crate::error::Result;
use crate::kernel::{Heads, Leading};
use crate::model::{Grade, Task};
use crate::modular::{self, Form, Modular, Points, Residues, Sign, Supply};
use crate::sweep::{Course, Entry, Heights, Lanes};

pub(crate) struct SweepResidues {
    course: Course,
    form: Form,
    supply: Supply,
    sign: Sign,
    entry: Entry,
    /// The number of pieces, where the course is over blocks and its total is their count.
    packed_pieces: Option<u64>,
    bits: f64,
    resources: Resources,
}

/// No count at any of the heights reaches 2^this. The task must have the last of them.
pub(super) fn bits_at_any_height(task: &Task, heights: Heights) -> f64 {
    // Once the height is past the widest strip, no bound falls from one height to the next of the same parity.
    const UNSETTLED_HEIGHTS: usize = 64;
    let early = (0..heights.count - 1).take(UNSETTLED_HEIGHTS).chain(heights.count.checked_sub(2));
    early.map(|index| task.with_height(heights.nth(index).into()).exact_bits()).fold(task.exact_bits(), f64::max)
}

impl SweepResidues {
    /// The job for a work folder: modulo the task's own modulus if that serves, or else by the usual primes.
    pub fn splittable(task: &Task, resources: Resources) -> Option<Self> {
        if let Some(blocks) = task.in_blocks() {
            let packed_pieces = Some(task.most_pieces().to_u64()?);
            return Some(Self {
                form: Form::Leading { terms: 1 },
                packed_pieces,
                ..Self::splittable(&blocks, resources)?
            });
        }
        let jobs = task.directions().into_iter().filter_map(|task| {
            let course = super::course(&task, Heights::only(task.height.length.to_u64()?), resources).ok()?;
            Self::all(&task, &course, task.exact_bits(), resources).into_iter().next()
        });
        resources.best(jobs, |job| modular::cost(job, resources.threads))
    }

    /// One for each supply of moduli that can serve, the task's own first.
    pub(super) fn all(task: &Task, course: &Course, bits: f64, resources: Resources) -> Vec<Self> {
        let Some(form) = form(task) else { return Vec::new() };
        let job = |(supply, entry)| Self {
            course: course.clone(),
            form,
            supply,
            sign: Sign::of(task),
            entry,
            packed_pieces: None,
            bits,
            resources,
        };
        let points = if let Form::Values { points, .. } = form { points } else { 1 };
        let entries: &[Entry] = match form {
            Form::Leading { terms } => &[leading_entry(terms)],
            Form::Total | Form::Values { .. } => &[Entry::Residue32, Entry::Residue16],
        };
        let by_primes = entries.iter().filter_map(|&entry| {
            // The primes are above half their limit, and are worth at least that many bits in all.
            let least_prime = f64::from(entry.modulus_bits() - 1).exp2();
            (bits.max(points as f64) < least_prime)
                .then_some((Supply::Primes { bits: entry.modulus_bits(), order: 1 }, entry))
        });
        own_modulus(task, form).into_iter().chain(by_primes).map(job).collect()
    }

    fn lanes(&self, runs: f64) -> Lanes {
        Lanes::choose(&self.course, self.entry, runs, self.resources)
    }
}

fn form(task: &Task) -> Option<Form> {
    let most_pieces = || task.most_pieces().to_u64();
    match task.grade {
        Grade::Total => Some(Form::Total),
        Grade::MOST => (most_pieces()? < Leading::DEGREE_LIMIT).then_some(Form::Leading { terms: 1 }),
        Grade::Leading { terms } => {
            let most = most_pieces().filter(|&most| most < Heads::DEGREE_LIMIT)?;
            let terms = terms.min(most + 1);
            (terms <= Heads::RESIDUES as u64).then_some(Form::Leading { terms })
        }
        Grade::Coefficients { low, high } => {
            let most = most_pieces().filter(|&most| most < Form::MOST_POINTS)?;
            Some(Form::Values { points: most + 1, low, high })
        }
    }
}

fn leading_entry(terms: u64) -> Entry {
    if terms == 1 { Entry::LeadingTerm } else { Entry::Head { terms: terms as usize } }
}

fn own_modulus(task: &Task, form: Form) -> Option<(Supply, Entry)> {
    let modulus = task.modulus.as_ref()?.to_u64().filter(|&modulus| modulus > 1)?;
    let entry = match (form, Entry::holding(modulus)?) {
        (Form::Total, entry) => entry,
        (Form::Values { points, .. }, entry) if points <= modulus && primes::is_prime(modulus) => entry,
        (Form::Leading { terms }, Entry::Residue32) => leading_entry(terms),
        _ => return None,
    };
    Some((Supply::Only(modulus), entry))
}

impl Modular for SweepResidues {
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
        self.course.heights.count as usize
    }

    fn primes_at_once(&self) -> usize {
        if let Entry::Head { .. } = self.entry { self.entry.lanes() } else { 1 }
    }

    fn cost(&self, primes: f64, points: f64) -> Cost {
        self.lanes(primes * points).cost
    }

    fn residues(&self, primes: &[u64], points: Points, context: Context) -> Result<Vec<Residues>> {
        let runs = primes.len() as f64 * (points.end - points.start) as f64;
        if let Entry::Head { terms } = self.entry {
            return self.lanes(runs).heads(&self.course, primes, terms, context);
        }
        let table = self.lanes(runs).run(&self.course, primes, points, context)?;
        let at_height = |height: usize| {
            let words = table.iter().flatten().map(|by_height| by_height[height]);
            if self.entry != Entry::LeadingTerm {
                return Residues { degree: self.packed_pieces.unwrap_or(0), words: words.collect() };
            }
            // The empty board is always a placement, so the polynomial is not zero.
            let (degrees, words): (Vec<_>, _) = words.map(|word| Leading::unpack(word).unwrap_or_default()).unzip();
            Residues { degree: degrees[0], words }
        };
        Ok((0..self.answers()).map(at_height).collect())
    }
}
