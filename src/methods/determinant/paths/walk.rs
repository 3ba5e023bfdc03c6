//! Takes the particles' vectors from the first row to the last, and closes the board.

use super::elimination::{Algebra, change_each};
use super::entries::{SliceRing, Vector};
use super::jump::PathJump;
use super::path_stages::{Pace, PathEnds, PathStage, PathStages};
use super::row::{Parity, PathRow};
use crate::problem::Result;
use crate::runtime::{Context, Work};

pub(super) struct PathWalk<'a, R: SliceRing> {
    pub algebra: Algebra<'a, R>,
    /// The stages must be [passable](PathStages::is_passable).
    pub path_stages: &'a PathStages,
    /// One for each stage.
    pub paces: &'a [Pace],
    /// What a hop counts for. `None` is 1.
    pub hop: Option<&'a R::Elem>,
}

impl<R: SliceRing> PathWalk<'_, R> {
    /// The count, or twice that if the list of stages [counts twice](PathStages::counts_twice).
    pub fn total(&self, context: Context) -> Result<R::Elem> {
        let ring = self.algebra.ring;
        let walks = self.path_stages.walks();
        let mut total = ring.number(0);
        for &particles in &walks {
            total = ring.add(&total, &self.walk(particles, context.one_of(walks.len()))?);
        }
        Ok(total)
    }

    /// The part of the total that has an even or an odd number of `particles` in the first row.
    fn walk(&self, particles: Parity, context: Context) -> Result<R::Elem> {
        let ring = self.algebra.ring;
        let path_stages = self.path_stages;
        let closing_work = path_stages.closing_work(self.algebra.prices);
        let all_work = closing_work + self.paces.iter().map(|pace| pace.work).sum::<Work>();
        let part = |work: Work| context.share(work / all_work);
        let mut vectors = self.first_vectors();
        let mut factor = ring.number(1);
        for (index, (stage, pace)) in path_stages.stages.iter().zip(self.paces).enumerate() {
            let row = path_stages.row(Parity::of(particles as usize + stage.gain.unsigned_abs()));
            factor = ring.mul(&factor, &self.pass_holes(&mut vectors, row, stage, part(pace.holes_work))?);
            if factor == ring.number(0) {
                return Ok(factor);
            }
            let sources_after =
                |steps: u64| if steps.is_multiple_of(2) { stage.sources } else { stage.sources.other() };
            let make_jump = |work: Work| {
                let making = part(work).parallel_if(work > 4.0 * Context::WORTH_THREADS);
                PathJump::new(ring, row, sources_after(pace.steps), self.hop, &stage.rows, making)
            };
            let jump = pace.jump_work.map(make_jump).transpose()?;
            let moving = part(pace.particle_work * vectors.len() as f64);
            change_each(&mut vectors, pace.particle_work, moving, |vector| {
                (0..pace.steps).for_each(|step| row.step(ring, vector, sources_after(step), self.hop));
                if let Some(jump) = &jump {
                    jump.apply(vector, path_stages.wanted_after(index));
                }
            })?;
        }
        Ok(ring.mul(&factor, &self.close(vectors, particles, part(closing_work))?))
    }

    fn unit_vector(&self, positions: &[usize]) -> Vector<R> {
        let mut vector = vec![self.algebra.ring.number(0); self.path_stages.length()];
        positions.iter().for_each(|&position| vector[position] = self.algebra.ring.number(1));
        vector
    }

    /// Where the height is a ring, the minors of these vectors hold every first row at once: each
    /// column either has a particle, or marks in the second part that it has none.
    fn first_vectors(&self) -> Vec<Vector<R>> {
        let row = self.path_stages.row(Parity::Even);
        match self.path_stages.ends {
            PathEnds::Open(_) => row.half(Parity::Odd).map(|position| self.unit_vector(&[position])).collect(),
            PathEnds::EvenRing | PathEnds::OddRing => {
                (0..row.width).map(|column| self.unit_vector(&[row.position(column), row.width + column])).collect()
            }
        }
    }

    /// Adds or takes away a particle at each hole, and returns the factor that the minors have lost.
    fn pass_holes(
        &self,
        vectors: &mut Vec<Vector<R>>,
        row: PathRow,
        stage: &PathStage,
        context: Context,
    ) -> Result<R::Elem> {
        let ring = self.algebra.ring;
        let mut factor = ring.number(1);
        let each = context.one_of(stage.holes.len() + 1);
        for &column in &stage.holes {
            if Parity::of(column) == stage.sources {
                factor = ring.mul(&factor, &self.algebra.extract(vectors, row.position(column), each)?);
            } else {
                vectors.insert(0, self.unit_vector(&[row.position(column)]));
            }
        }
        // Each minor has gained a sign for every particle before each hole, and negating those columns
        // takes it back. That can wait for the row's later holes, whose columns it does not touch.
        let odd_runs = stage.holes.rchunks(2).map(|holes| match *holes {
            [left, right] => left..right,
            _ => 0..holes[0],
        });
        let negated: Vec<_> = odd_runs.flat_map(|columns| row.positions(columns)).collect();
        change_each(vectors, self.algebra.prices.step(row.width as f64), each, |vector| {
            for positions in &negated {
                vector[positions.clone()].iter_mut().for_each(|entry| *entry = ring.neg(entry));
            }
        })?;
        Ok(factor)
    }

    fn close(&self, mut vectors: Vec<Vector<R>>, particles: Parity, context: Context) -> Result<R::Elem> {
        let algebra = &self.algebra;
        let ring = self.algebra.ring;
        let row = self.path_stages.row(particles);
        match self.path_stages.ends {
            PathEnds::Open(parity) => {
                for vector in &mut vectors {
                    vector.truncate(row.half(parity).end);
                    vector.drain(..row.half(parity).start);
                }
                algebra.determinant(vectors, context)
            }
            PathEnds::EvenRing => {
                // Adding the marks to the columns gives the trace. Subtracting them gives it with a
                // sign for each column without a particle, and the two tell the parities apart.
                let trace = |join: fn(&R, &R::Elem, &R::Elem) -> R::Elem, context| {
                    let joined = |vector: &Vector<R>| {
                        let entry = |column| join(ring, &vector[row.position(column)], &vector[row.width + column]);
                        (0..row.width).map(entry).collect()
                    };
                    algebra.determinant(vectors.iter().map(joined).collect(), context)
                };
                if !self.path_stages.counts_twice() {
                    return trace(R::add, context);
                }
                let (plain, signed) = (trace(R::add, context.one_of(2))?, trace(R::sub, context.one_of(2))?);
                Ok(ring.add(&plain, &algebra.negated_if(particles == Parity::Odd, signed)))
            }
            PathEnds::OddRing => {
                // A form that pairs each column with its mark has, as its Pfaffian, the sum of the minors
                // that take both or neither. Its signs are those of sorting the first row's marks to the end.
                let dual = |vector: &[R::Elem]| {
                    let mut dual = vector.to_vec();
                    for column in 0..row.width {
                        let (position, mark) = (row.position(column), row.width + column);
                        let is_negated = (row.width - 1 - column) % 2 == 1;
                        dual[mark] = algebra.negated_if(is_negated, vector[position].clone());
                        dual[position] = algebra.negated_if(!is_negated, vector[mark].clone());
                    }
                    dual
                };
                algebra.pfaffian(vectors, dual, context)
            }
        }
    }
}
