//! How format 1 splits a count. Its folders record no split, so these rules and bounds are frozen:
//! they read the problem alone, and nothing here may ever change. `docs/work-folder-format.md` states them.

use std::f64::consts::{E, TAU};

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

use crate::arith::primes;
use crate::methods::modular::{Form, Moduli, Part, Sign, Split, Supply};
use crate::problem::description::Description;
use crate::problem::{Boundary, Error, Pieces, Problem, Result};
use crate::runtime::Context;

/// What the parts hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scheme {
    /// The answer, which needs no work.
    Known,
    Whole,
    Residues,
    Values,
    Modes,
    Kasteleyn,
}

/// A problem's scheme, and its split unless the scheme is `Known` or `Whole`.
pub(crate) fn split(problem: &Problem, context: Context) -> Result<(Scheme, Option<Split>)> {
    if problem.holes.has_ranges() {
        return Err(Error::invalid("a work folder of format 1 has no ranges of holes; choose another folder"));
    }
    let board = StoredBoard::new(problem);
    let scheme = board.scheme();
    let points = board.most_pieces().to_u64().unwrap_or(u64::MAX).saturating_add(1);
    let listed = |supply: Supply, bits: f64| supply.largest(bits, context).map(Moduli::Listed);
    let (moduli, sign, group_size) = match scheme {
        Scheme::Known | Scheme::Whole => return Ok((scheme, None)),
        Scheme::Residues | Scheme::Values => {
            let has_room = |&modulus: &u64| (points..1 << 63).contains(&modulus) && primes::is_prime(modulus);
            match board.modulus.as_ref().and_then(ToPrimitive::to_u64).filter(has_room) {
                Some(prime) if scheme == Scheme::Values => (Moduli::Own(prime), Sign::Natural, 1),
                _ => (listed(Supply::NARROW, board.bits())?, Sign::Natural, 1),
            }
        }
        Scheme::Modes => {
            let order = board.narrow.word() + u64::from(!board.narrow.wrapped);
            (listed(Supply::Primes { bits: 62, order }, board.bits())?, Sign::Natural, 4096)
        }
        Scheme::Kasteleyn => (listed(Supply::NARROW, board.bits() + 1.0)?, Sign::Arbitrary, 16),
    };
    let form = match board.wanted {
        Wanted::Total => Form::Total,
        Wanted::Leading => Form::Leading { terms: 1 },
        Wanted::Coefficients { low, high } => Form::Values { points, low, high },
    };
    let block_size = points.div_ceil(16).next_multiple_of(16).max(32);
    Ok((scheme, Some(Split { form, sign, moduli, group_size, block_size })))
}

/// The name of a part that has these moduli.
pub(crate) fn part_name(scheme: Scheme, part: &Part, moduli: &[u64]) -> String {
    let first = moduli[0];
    match scheme {
        Scheme::Values => format!("mod-{first}-at-{}-to-{}", part.points.start, part.points.end - 1),
        Scheme::Modes if part.group.is_some() => format!("det-{}-from-{first}", moduli.len()),
        Scheme::Kasteleyn => format!("det-{}-from-{first}", moduli.len()),
        _ => format!("mod-{first}"),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum StoredModel {
    Kings,
    Tilings,
    Matchings,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Total,
    Leading,
    Coefficients { low: u64, high: u64 },
}

struct StoredSide {
    length: BigUint,
    wrapped: bool,
}

impl StoredSide {
    fn new(length: &BigUint, wrapped: bool) -> Self {
        Self { length: length.clone(), wrapped: wrapped && *length > BigUint::one() }
    }

    fn word(&self) -> u64 {
        self.length.to_u64().unwrap_or(u64::MAX)
    }

    fn size(&self) -> f64 {
        self.word() as f64
    }

    fn is_odd(&self) -> bool {
        self.length.bit(0)
    }
}

struct StoredBoard<'a> {
    problem: &'a Problem,
    counted: StoredModel,
    wanted: Wanted,
    narrow: StoredSide,
    long: StoredSide,
    /// The modulus that the parts are computed by, which need not be the problem's.
    modulus: Option<BigUint>,
}

impl<'a> StoredBoard<'a> {
    fn new(problem: &'a Problem) -> Self {
        let width = StoredSide::new(&problem.width, problem.boundary != Boundary::Open);
        let height = StoredSide::new(&problem.height, problem.boundary == Boundary::Torus);
        let (narrow, long) = if width.length > height.length { (height, width) } else { (width, height) };
        let counted = match &problem.pieces {
            Pieces::Full => StoredModel::Tilings,
            _ if problem.model == *Description::dominoes() => StoredModel::Matchings,
            _ => StoredModel::Kings,
        };
        let has_holes = !problem.holes.is_empty();
        let modulus = match &problem.pieces {
            Pieces::Each if has_holes => None,
            Pieces::Max if has_holes && problem.modulus.as_ref().is_some_and(One::is_one) => Some(primes::SPARE.into()),
            _ => problem.modulus.clone(),
        };
        let mut board = Self { problem, counted, wanted: Wanted::Total, narrow, long, modulus };
        let most = board.most_pieces();
        let word = |k: &BigUint| k.to_u64().unwrap_or(u64::MAX);
        let (wanted, is_fullest) = match &problem.pieces {
            Pieces::Exactly(k) => (Wanted::Coefficients { low: word(k), high: word(k) }, *k == most),
            Pieces::Each => (Wanted::Coefficients { low: 0, high: word(&most) }, false),
            Pieces::Max => (Wanted::Leading, !has_holes),
            _ => (Wanted::Total, false),
        };
        if is_fullest && counted == StoredModel::Matchings && most << 1 == board.free_cells() {
            board.counted = StoredModel::Tilings;
        } else {
            board.wanted = if is_fullest && !has_holes { Wanted::Leading } else { wanted };
        }
        board
    }

    fn has_holes(&self) -> bool {
        !self.problem.holes.is_empty()
    }

    fn wraps(&self) -> bool {
        self.narrow.wrapped || self.long.wrapped
    }

    fn free_cells(&self) -> BigUint {
        &self.narrow.length * &self.long.length - self.problem.holes.single_cells().len()
    }

    fn most_pieces(&self) -> BigUint {
        if self.counted != StoredModel::Kings {
            return self.free_cells() >> 1;
        }
        let along = |side: &StoredSide| -> BigUint { (&side.length + u32::from(!side.wrapped)) >> 1 };
        let by_pairs = |a: &StoredSide, b: &StoredSide| -> BigUint { (&a.length * along(b)) >> 1 };
        let without_holes = match self.narrow.wrapped && self.long.wrapped {
            true => by_pairs(&self.narrow, &self.long).min(by_pairs(&self.long, &self.narrow)),
            false => along(&self.narrow) * along(&self.long),
        };
        without_holes.min(self.free_cells())
    }

    fn needs_no_work(&self) -> bool {
        let sides = [&self.narrow, &self.long];
        let both_odd = sides.iter().all(|side| side.is_odd());
        let holes = self.problem.holes.single_cells();
        let corner_coloured = holes.iter().filter(|(x, y)| x.bit(0) == y.bit(0)).count();
        let has_colours = !sides.iter().any(|side| side.wrapped && side.is_odd());
        let colours_differ = has_colours && 2 * corner_coloured != holes.len() + usize::from(both_odd);
        matches!(&self.problem.pieces, Pieces::Exactly(k) if k.is_zero() || *k > self.most_pieces())
            || self.free_cells().is_zero()
            || self.modulus.as_ref().is_some_and(One::is_one)
            || self.counted == StoredModel::Tilings && (self.free_cells().bit(0) || colours_differ)
            || self.is_packed_kings() && both_odd
    }

    fn is_packed_kings(&self) -> bool {
        self.counted == StoredModel::Kings && self.wanted == Wanted::Leading && !self.has_holes() && !self.wraps()
    }

    fn scheme(&self) -> Scheme {
        let (narrow, long) = (self.narrow.word(), self.long.word());
        let least_wide = if self.counted == StoredModel::Kings { 16 } else { 12 };
        let is_wide = (least_wide..=62).contains(&narrow) && long <= 4096;
        let is_large = narrow >= 64 && long <= 1 << 16;
        let has_word_modulus = self.modulus.as_ref().is_some_and(|modulus| modulus.bits() < 64);
        match (self.counted, self.wanted, self.has_holes()) {
            _ if self.needs_no_work() => Scheme::Known,
            (StoredModel::Tilings, _, false) if is_large && self.modulus.is_none() => Scheme::Modes,
            (StoredModel::Tilings, _, true) if is_large && !self.wraps() && long <= 4096 => Scheme::Kasteleyn,
            (StoredModel::Tilings, _, has_holes) if !has_holes || !self.wraps() => Scheme::Whole,
            (_, Wanted::Coefficients { high, .. }, false) if high < narrow => Scheme::Whole,
            (_, Wanted::Coefficients { .. }, _) if is_wide => Scheme::Values,
            _ if is_wide && !has_word_modulus => Scheme::Residues,
            _ => Scheme::Whole,
        }
    }

    /// Every count is below 2^this, on a board that is split.
    fn bits(&self) -> f64 {
        let (narrow, long) = (&self.narrow, &self.long);
        let total = match self.counted {
            StoredModel::Tilings if self.has_holes() => self.free_cells().to_f64().unwrap_or(f64::INFINITY) / 2.0 + 1.0,
            StoredModel::Tilings => self.modes_bits(),
            _ => self.strips_bits(narrow, long).min(self.strips_bits(long, narrow)),
        };
        let bits = match self.wanted {
            Wanted::Coefficients { high, .. } => total.min(self.choice_bits(high as f64)),
            Wanted::Leading if self.is_packed_kings() => total.min(self.packed_kings_bits()),
            _ => total,
        };
        bits * (1.0 + 1e-9) + 1.0
    }

    fn strips_bits(&self, across: &StoredSide, along: &StoredSide) -> f64 {
        const KINGS: &[u16] = &[
            695, 1001, 1493, 1884, 2327, 2743, 3173, 3596, 4022, 4446, 4872, 5297, 5722, 6147, 6572, 6997, 7422, 7847,
            8272, 8698,
        ];
        const MATCHINGS: &[u16] =
            &[695, 1685, 2636, 3593, 4549, 5505, 6461, 7417, 8374, 9330, 10286, 11242, 12198, 13155];
        let table = if self.counted == StoredModel::Kings { KINGS } else { MATCHINGS };
        let per_row = |width: usize| width.checked_sub(1).map_or(0.0, |index| f64::from(table[index]));
        let whole = (across.word() as usize / table.len()) as f64;
        let rest = across.word() as usize % table.len();
        let millibits = whole * per_row(table.len()) + per_row(rest);
        if self.counted == StoredModel::Kings {
            return millibits / 1000.0 * (along.size() + 1.0);
        }
        let cuts = whole - f64::from(rest == 0 && whole > 0.0) + f64::from(across.wrapped);
        let seam = if along.wrapped { across.size() } else { 0.0 };
        millibits / 1000.0 * along.size() + (cuts * along.size() + seam)
    }

    fn choice_bits(&self, k: f64) -> f64 {
        let log_places = self.free_cells().bits() as f64 + f64::from(self.counted != StoredModel::Kings);
        let k = k.min(log_places.exp2()).max(1.0);
        k * (log_places + (E / k).log2())
    }

    fn packed_kings_bits(&self) -> f64 {
        let blocks = |side: &StoredSide| (side.size() / 2.0).ceil();
        let choices = |side: &StoredSide| if side.is_odd() { 0.0 } else { (blocks(side) + 1.0).log2() };
        blocks(&self.long) * choices(&self.narrow) + blocks(&self.narrow) * choices(&self.long)
    }

    fn modes_bits(&self) -> f64 {
        let (narrow, long, length) = (&self.narrow, &self.long, self.narrow.word());
        if length > 256 {
            let growth = 0.420_634 * (narrow.size() + 1.0) + if narrow.wrapped { 2.6 } else { 0.0 };
            return growth * long.size() + narrow.size() / 2.0 * (long.length.bits() + 2) as f64 + 2.0;
        }
        let per_row = |order: u64, first: u64, step: u64| {
            let log_alpha = |index: u64| {
                let (sin, cos) = (TAU * (first + index * step) as f64 / (2 * order) as f64).sin_cos();
                if narrow.wrapped { sin } else { cos }.abs().asinh()
            };
            (0..length / 2).map(log_alpha).sum::<f64>() / 2f64.ln()
        };
        let mut growth = if narrow.wrapped { per_row(length, 1, 2) } else { per_row(length + 1, 1, 1) };
        if narrow.wrapped && long.wrapped && !narrow.is_odd() {
            growth = growth.max(per_row(length, 0, 2));
        }
        growth * long.size() + (length / 2 * (long.length.bits() + 2)) as f64 + 2.0
    }
}
