//! The order in which a course's rows are applied to two vectors, and how those give the counts.

use super::course::Course;
use super::engine::Engine;
use super::layout::Layout;
use super::step::Step;
use super::weights::Burden;
use crate::context::Context;
use crate::error::Result;
use crate::kernel::Isa;
use crate::model::{Direction, Weighing};
use crate::states::{Budget, Numbering, Product, Row};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Walk {
    /// Every row, from the top down.
    Downward,
    /// From both ends to the middle. As many rows, on numbers of half the length.
    Meeting,
    /// To the middle alone. A row is T = A·D, where A is symmetric and the diagonal D weighs the new cut. With
    /// u(r) = e·T^r, the closed walks of a + b rows from e sum to D(e)·⟨u(a), u(b−1)·A⟩.
    Halved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Which {
    First,
    Second,
}

/// The two vectors of a sweep, whatever their entries are. The first starts at the top of the board.
pub(super) trait Vectors {
    type Value;

    fn step(&mut self, vector: Which, step: &Step) -> Result<()>;
    /// Makes the second vector 1 for each cut with which the board may end.
    fn mark_bottom(&mut self, layout: &Layout) -> Result<()>;
    /// Makes the second vector equal to the first.
    fn copy(&mut self, lines: usize) -> Result<()>;
    fn swap(&mut self);
    /// The inner product of the first vector and this one.
    fn dot(&self, other: Which, lines: usize) -> Self::Value;

    /// ⟨first, first · step⟩, leaving anything in the second vector.
    fn dot_across(&mut self, step: &Step) -> Result<Self::Value> {
        self.copy(step.lines)?;
        self.step(Which::Second, step)?;
        Ok(self.dot(Which::Second, step.lines))
    }
}

/// All that a step depends on. The sets are by their numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Crossing {
    pub row: Row,
    pub from: usize,
    pub to: usize,
    weighing: Weighing,
}

/// A step, by its number, and how many times in succession it is taken.
#[derive(Clone, Copy, Debug)]
pub(super) struct Repeat {
    pub step: usize,
    pub times: u64,
}

/// Which steps a walk needs, and in what order.
pub(super) struct Schedule {
    pub walk: Walk,
    pub crossings: Vec<Crossing>,
    /// For the first vector.
    pub down: Vec<Repeat>,
    /// For the second. A halved walk has the symmetric part here.
    pub up: Vec<Repeat>,
}

impl Course {
    /// Whether a row without holes is symmetric, but for the weight of the cut below it.
    pub fn is_symmetric(&self) -> bool {
        self.strip.automaton.is_symmetric && !self.has_factors()
    }

    /// The walk that takes the fewest rows, and keeps to one direction.
    pub(crate) fn shortest_walk(&self) -> Walk {
        if self.is_symmetric() && !self.has_holes { Walk::Halved } else { Walk::Downward }
    }

    /// The rows of a halved walk beyond the height: an empty one closes it, if the board may end with any cut.
    fn closing_rows(&self) -> u64 {
        u64::from(self.strip.automaton.cut_is_row && !self.cyclic)
    }

    /// The length of the closed walk that a halved one stands for.
    pub(super) fn closed_length(&self) -> u64 {
        self.heights.last() + self.closing_rows()
    }

    pub(super) fn schedule(&self, walk: Walk) -> Schedule {
        let mut crossings = Numbering::default();
        let weighing = |weighing| if self.weighted { weighing } else { Weighing::None };
        let mut repeat = |row, from, to, weighing, times| Repeat {
            step: crossings.number(Crossing { row, from, to, weighing }) as usize,
            times,
        };
        let (mut down, mut up) = (Vec::new(), Vec::new());
        if walk == Walk::Halved {
            let (length, plain) = (self.closed_length(), Row::plain(Direction::Down));
            let symmetric_rows = if self.weighted { length.div_ceil(2).min(self.heights.count) } else { length % 2 };
            down.push(repeat(plain.clone(), 0, 0, weighing(Weighing::All), length / 2));
            up.push(repeat(plain, 0, 0, weighing(Weighing::Hidden), symmetric_rows));
        } else {
            let height = self.heights.last();
            let mut left = if walk == Walk::Meeting { height / 2 } else { height - self.climbed_rows };
            for passage in &self.passages {
                let row = |direction| Row { holes: passage.holes.clone(), direction };
                let downward = passage.rows.min(left);
                left -= downward;
                if downward > 0 {
                    down.push(repeat(
                        row(Direction::Down),
                        passage.above,
                        passage.below,
                        weighing(Weighing::All),
                        downward,
                    ));
                }
                if downward < passage.rows {
                    // A symmetric row is its own transpose, and need not be compiled again.
                    let is_symmetric = self.is_symmetric() && passage.holes.is_empty() && !self.weighted;
                    let row = row(if is_symmetric { Direction::Down } else { Direction::Up });
                    up.push(repeat(
                        row,
                        passage.below,
                        passage.above,
                        weighing(Weighing::All),
                        passage.rows - downward,
                    ));
                }
            }
            up.reverse();
        }
        Schedule { walk, crossings: crossings.into_items(), down, up }
    }
}

impl Schedule {
    pub fn rows(&self) -> f64 {
        self.down.iter().chain(&self.up).map(|repeat| repeat.times as f64).sum()
    }
}

/// A course compiled for one number of entries in a line.
pub(super) struct Itinerary<'a> {
    pub course: &'a Course,
    pub schedule: Schedule,
    /// By the number of the set.
    layouts: Vec<Layout>,
    pub steps: Vec<Step>,
}

impl<'a> Itinerary<'a> {
    pub fn compile(course: &'a Course, walk: Walk, per_line: usize, context: Context) -> Result<Self> {
        let schedule = course.schedule(walk);
        let layouts: Vec<_> = (0..course.terrain.sets.len()).map(|set| course.layout(set, per_line)).collect();
        let context = context.share(0.0).parallel_if(course.terrain.surveys[0].edges > Self::EDGES_WORTH_THREADS);
        let loads = course.loads();
        let compile = |index: usize| {
            let Crossing { row, from, to, weighing } = &schedule.crossings[index];
            let (old, new) = (&layouts[*from], &layouts[*to]);
            let product = Product::new(&course.strip, row, &old.diagram, &new.diagram, &Budget::unlimited());
            Step::compile(
                &product.expect("the budget has no limit"),
                [old, new],
                &course.terrain.stages,
                Burden { weighing: *weighing, loads: &loads },
                context,
            )
        };
        let steps = context.steps(schedule.crossings.len(), compile)?;
        Ok(Self { course, schedule, layouts, steps })
    }

    const EDGES_WORTH_THREADS: f64 = 150.0;

    pub fn engine(&self, isa: Isa, threads: usize) -> Result<Engine> {
        Engine::new(&self.steps, &self.course.terrain.stages, self.top().per_line, isa, threads)
    }

    pub fn top(&self) -> &Layout {
        &self.layouts[self.course.terrain.stations[0]]
    }

    pub fn bottom(&self) -> &Layout {
        &self.layouts[self.course.terrain.stations[self.course.terrain.stations.len() - 1]]
    }

    /// What a vector needs to hold any of the sets.
    pub fn most_lines(&self) -> usize {
        self.layouts.iter().map(Layout::lines).fold(0, usize::max)
    }

    /// Those of the set at which the first vector ends.
    pub fn middle_lines(&self) -> usize {
        self.schedule.down.last().map_or(self.top().lines(), |repeat| self.steps[repeat.step].lines)
    }

    /// One row's share of the work.
    pub fn one_row<'c>(&self, context: Context<'c>) -> Context<'c> {
        context.share(1.0 / self.schedule.rows().max(1.0))
    }

    /// The value for each height. That of a halved walk still lacks the weight of its start.
    pub fn walk<V: Vectors>(&self, vectors: &mut V, context: Context) -> Result<Vec<V::Value>> {
        let tick = self.one_row(context);
        match self.schedule.walk {
            Walk::Halved => self.halved(vectors, tick),
            Walk::Downward | Walk::Meeting => self.in_full(vectors, tick),
        }
    }

    /// Each step of some repeats, as often as it is taken.
    pub fn each_row<'s>(&'s self, repeats: &'s [Repeat]) -> impl Iterator<Item = &'s Step> {
        repeats.iter().flat_map(|repeat| (0..repeat.times).map(|_| &self.steps[repeat.step]))
    }

    fn in_full<V: Vectors>(&self, vectors: &mut V, tick: Context) -> Result<Vec<V::Value>> {
        vectors.mark_bottom(self.bottom())?;
        let mut height = 0;
        for step in self.each_row(&self.schedule.up) {
            vectors.step(Which::Second, step)?;
            height += 1;
            tick.done()?;
        }
        let heights = self.course.heights;
        let mut values =
            Vec::from_iter(heights.contains(height).then(|| vectors.dot(Which::Second, self.top().lines())));
        for step in self.each_row(&self.schedule.down) {
            vectors.step(Which::First, step)?;
            height += 1;
            values.extend(heights.contains(height).then(|| vectors.dot(Which::Second, step.lines)));
            tick.done()?;
        }
        Ok(values)
    }

    fn halved<V: Vectors>(&self, vectors: &mut V, tick: Context) -> Result<Vec<V::Value>> {
        let (course, lines) = (self.course, self.top().lines());
        let [whole_row, symmetric_part] =
            [&self.schedule.down, &self.schedule.up].map(|repeats| &self.steps[repeats[0].step]);
        let is_wanted = |length: u64| {
            length.checked_sub(course.closing_rows()).is_some_and(|height| course.heights.contains(height))
        };

        let mut values = Vec::from_iter(is_wanted(0).then(|| vectors.dot(Which::First, lines)));
        // Each round starts from u(length / 2), and gives the closed walks of one and two rows more.
        for length in (0..course.closed_length()).step_by(2) {
            tick.done()?;
            if length + 1 == course.closed_length() {
                values.push(vectors.dot_across(symmetric_part)?);
                break;
            }
            let (wants_odd, wants_even) = (is_wanted(length + 1), is_wanted(length + 2));
            if wants_odd || wants_even && course.weighted {
                vectors.copy(lines)?;
                vectors.step(Which::Second, symmetric_part)?;
            }
            values.extend(wants_odd.then(|| vectors.dot(Which::Second, lines)));
            if wants_odd && !course.weighted {
                // Without weights, the symmetric part is the whole row.
                vectors.swap();
            } else {
                vectors.step(Which::First, whole_row)?;
            }
            let partner = if course.weighted { Which::Second } else { Which::First };
            values.extend(wants_even.then(|| vectors.dot(partner, lines)));
        }
        Ok(values)
    }
}
