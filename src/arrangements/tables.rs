//! Plans the tables of a board: how they cross the rows, how many are kept, and what that costs.

use super::crosser::Crosser;
use super::finishes::Census;
use super::limbs::LIMB_BITS;
use super::scale::Scale;
use super::subject::{SMALLER, Subject};
use super::track::Track;
use crate::context::Context;
use crate::cost::{Cost, Resources};
use crate::error::Result;
use crate::machine::rates;
use crate::method::sweep::course;
use crate::model::{Grade, Task, log2};
use crate::plan::Planner;
use crate::sweep::{Course, Heights, Walk, cost};

/// With fewer cuts, a row is crossed before its compiled programs would have started.
const CUTS_WORTH_COMPILING: f64 = 200.0;
/// Tables of more bytes are quicker computed twice than kept.
const MOST_KEPT_BYTES: f64 = 4e8;
/// The slices of a descent, at all its depths, for those at the first.
const DEPTHS: f64 = 4.0;
/// The memory of an edge of a product, and of a point of a fan beside its entry.
const EDGE_BYTES: f64 = 60.0;
const POINT_BYTES: f64 = 80.0;
/// The memory of a table beside its entries, and of a start beside its cut and its entry.
const TABLE_BYTES: f64 = 100.0;
const START_BYTES: f64 = 200.0;
/// The sweep pads its smallest blocks, which adds at most about this share to a table, and these entries.
const PADDING: f64 = 0.25;
const PADDING_ENTRIES: f64 = 64.0;
/// A cut that a sample passes has about this power of the points of the widest fan.
const USUAL_FAN: f64 = 0.72;
/// Half a word numbers a fan's edges, and a point has a few.
const MOST_POINTS: f64 = 5e8;

pub(super) struct Tables {
    subject: Subject,
    course: Course,
    scale: Scale,
    /// Of one pass by the compiled sweep, if that serves.
    sweep: Option<Cost>,
    /// One table in this many is kept.
    stride: usize,
    resources: Resources,
}

impl Tables {
    /// `what` names the work in a refusal.
    pub fn plan(subject: Subject, planner: &Planner, what: &str) -> Result<Self> {
        let (resources, height) = (planner.resources(), subject.height());
        let ungraded = Task { grade: Grade::Total, ..subject.task.clone() };
        let course = course(&ungraded, Heights::only(height as u64), resources);
        let course = course.map_err(|unfit| planner.unplanned(what, unfit, SMALLER))?;
        let scale = Scale::new(&subject.task, &course.strip);
        let may_compile = scale.terms.is_none() && course.states() >= CUTS_WORTH_COMPILING;
        let sweep = may_compile.then(|| cost::of_planes(&ungraded, &course, Walk::Downward, resources)).flatten();
        let mut tables = Self { subject, course, scale, sweep, stride: 1, resources };
        if tables.kept_bytes() > MOST_KEPT_BYTES.min(resources.bytes / 2.0) {
            tables.stride = height.isqrt();
        }
        Ok(tables)
    }

    pub fn keeping_all(self) -> Self {
        Self { stride: 1, ..self }
    }

    pub fn cut_is_row(&self) -> bool {
        self.course.strip.automaton.cut_is_row
    }

    pub fn height(&self) -> f64 {
        self.subject.height() as f64
    }

    /// The cuts that arrangements may start from.
    pub fn starts(&self) -> f64 {
        if self.course.cyclic { self.course.states() } else { 1.0 }
    }

    /// The bits of a total.
    pub fn bits(&self) -> f64 {
        let task = &self.subject.task;
        let denominator_bits = task.weights.as_ref().map_or(0.0, |weights| log2(&weights.denominator));
        task.exact_bits() + (self.scale.factors - 1) as f64 * self.subject.board.area() as f64 * denominator_bits
    }

    /// The limbs of a term that is this share of the way from the bottom to the top.
    fn limbs(&self, share: f64) -> f64 {
        // The ways for a few pieces are soon as long as they get.
        let share = if self.scale.terms.is_some() { 1.0 } else { share };
        self.scale.format_after((self.bits() * share).min(1e15) as usize).limbs as f64
    }

    fn terms(&self) -> f64 {
        self.scale.terms.unwrap_or(1) as f64
    }

    fn entry_words(&self, share: f64) -> f64 {
        self.terms() * self.limbs(share) + f64::from(self.scale.terms.is_some())
    }

    fn entry_bytes(&self, share: f64) -> f64 {
        self.entry_words(share) * size_of::<u64>() as f64
    }

    /// The cuts below all rows together.
    fn cuts(&self) -> f64 {
        let (sizes, mut first) = (self.course.set_sizes(), 0);
        let bands = self.course.bands().into_iter();
        bands.map(|band| (band.end - std::mem::replace(&mut first, band.end)) as f64 * sizes[band.below]).sum()
    }

    /// Of the largest table, with the room to spare that the sweep leaves.
    fn table_bytes(&self, share: f64) -> f64 {
        (self.course.states() * (1.0 + PADDING) + PADDING_ENTRIES) * self.entry_bytes(share)
    }

    fn kept_bytes(&self) -> f64 {
        let (height, stride) = (self.height(), self.stride as f64);
        let filled = (self.cuts() / height + PADDING_ENTRIES) / (self.course.states() + PADDING_ENTRIES);
        let kept = height / stride * (self.table_bytes(0.5) * filled + TABLE_BYTES);
        kept + (stride + 2.0) * self.table_bytes(1.0)
    }

    /// One pass of the descent over all rows.
    pub fn descending(&self) -> Cost {
        let (breadth, width) = (self.course.breadth(), self.course.strip.width as f64);
        let entry = self.entry_words(0.5) * self.scale.weight_limbs() as f64 * rates::LIMB_ADDITION
            + if self.scale.terms.is_some() { rates::GRADED_ENTRY } else { 0.0 };
        let transfers = breadth.slices + breadth.additions;
        let cut = transfers * (width * entry + rates::DESCENT_TRANSFER);
        let products = 2.0 * (self.course.bands().len() as f64) * breadth.edges;
        Cost {
            seconds: self.cuts() * cut
                + self.height() * width * rates::DESCENT_TRANSFER
                + products * rates::PRODUCT_EDGE,
            bytes: DEPTHS * breadth.slices * self.table_bytes(1.0) + products * EDGE_BYTES,
        }
    }

    /// One pass over all rows, the quicker way.
    pub fn pass(&self) -> Cost {
        let digits = self.cuts() * self.limbs(0.5) * rates::CONVERTED_LIMB;
        self.sweep.map_or_else(|| self.descending(), |sweep| sweep + Cost { seconds: digits, bytes: 0.0 })
    }

    /// Of multiplying the ways to arrive by those to finish, this many times for each cut.
    pub fn pairing(&self, times: f64) -> Cost {
        let product = self.terms() * (self.limbs(0.5).powi(2) * rates::LIMB_PRODUCT + rates::PAIRED_TERM);
        Cost { seconds: self.cuts() * times * product, bytes: 2.0 * self.table_bytes(1.0) }
    }

    /// How many entries the moves of a descent carry, for each cut.
    pub fn moves_for_a_cut(&self) -> f64 {
        let breadth = self.course.breadth();
        self.course.strip.width as f64 * (breadth.slices + breadth.additions)
    }

    /// Of the census, and of descending this many times through the tables of one start or another.
    pub fn cost(&self, descents: f64) -> Cost {
        let recomputed = f64::from(self.stride > 1) + f64::from(self.course.cyclic);
        let pass = self.pass();
        let starts = self.starts() * (self.course.strip.width as f64 + 2.0 * self.entry_bytes(1.0) + START_BYTES);
        let bytes = self.kept_bytes() + starts;
        pass.times(self.starts() + descents * recomputed) + Cost { seconds: bytes * rates::FRESH_BYTE, bytes }
    }

    /// Of fans for this many cuts in each row, a few at a time.
    pub fn fans(&self, cuts: f64) -> Cost {
        let width = self.course.strip.width as f64;
        let prefixes: f64 = self.course.cuts().prefixes().iter().sum();
        let widest = prefixes * self.course.breadth().slices;
        let point = rates::FAN_POINT + self.entry_words(0.5) * self.scale.weight_limbs() as f64 * rates::LIMB_ADDITION;
        let (cuts, threads) = (cuts.min(self.course.states()), self.resources.threads as f64);
        let points = widest + self.height() * cuts * (width + widest.powf(USUAL_FAN)) / cuts.clamp(1.0, threads);
        let point_bytes = POINT_BYTES + self.entry_bytes(1.0);
        let bytes = widest * (threads + 1.0) / 2.0 * point_bytes;
        Cost { seconds: points * point, bytes: if widest < MOST_POINTS { bytes } else { f64::INFINITY } }
    }

    /// Of steering one index through all rows.
    pub fn walk_seconds(&self) -> f64 {
        let limbs = self.bits() / 2.0 / LIMB_BITS as f64;
        self.subject.board.area() as f64 * (rates::CHOSEN_MOVE + 4.0 * limbs * rates::LIMB_ADDITION)
    }

    /// Counts the arrangements. Each row that is crossed is one `tick` of the work.
    pub fn census(self, tick: Context) -> Result<Census> {
        let track = Track::along(self.subject, &self.course, self.scale, self.sweep.is_some());
        let crosser = Crosser::new(self.sweep.map(|_| self.course), self.resources.isa);
        Census::take(track, crosser, self.stride, tick)
    }
}
