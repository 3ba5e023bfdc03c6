//! A board's rows, each between its two sets of cuts.

use super::board::Placement;
use super::ranks::Ranks;
use super::scale::Scale;
use super::subject::Subject;
use crate::model::{Direction, Ending, Holes};
use crate::states::{Budget, Leg, Route, Row, Strip, TooLarge};
use crate::sweep::{Band, Course};

/// What a point of a fan counts for in a budget.
const OPERATIONS_OF_A_POINT: usize = 16;

#[derive(Debug)]
pub(super) struct Track {
    pub subject: Subject,
    pub strip: Strip,
    pub scale: Scale,
    pub bands: Vec<Band>,
    pub sets: Vec<Ranks>,
    /// For each placing, the board's orientations.
    orientations: Vec<Vec<u32>>,
}

/// All that tells one row from another. The sets are by their numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Crossing {
    pub row: Row,
    pub from: usize,
    pub to: usize,
}

impl Track {
    /// For tables, with room for each cut of the course's sets.
    pub fn along(subject: Subject, course: &Course, scale: Scale, is_padded: bool) -> Self {
        let symbols = course.strip.automaton.definition.symbols;
        let sets = course
            .blocks(is_padded)
            .map(|blocks| Ranks::new(blocks.diagram(), symbols, |column, node| blocks.entries(column, node)));
        Self::new(subject, course.strip.clone(), scale, course.bands(), sets.collect())
    }

    /// For an open height and no tables. Every cut of a set can be finished.
    pub fn without_dead_ends(subject: Subject, budget: &Budget) -> Result<Self, TooLarge> {
        let (strip, height) = (Strip::of(&subject.task)?, subject.height());
        let automaton = &strip.automaton;
        // The scale looks at each move in each column. A fan has each link there, on a ring with each first one.
        let rounds = if strip.wrapped { automaton.definition.links } else { 1 };
        let (moves, links) = (automaton.definition.moves.len(), automaton.definition.links);
        budget.spend(strip.width * (moves + rounds * links) * OPERATIONS_OF_A_POINT)?;
        let mut holes_by_row = subject.task.holes_by_row();
        let holes: Vec<Holes> = (1..=height).map(|row| holes_by_row.remove(&row.into()).unwrap_or_default()).collect();
        let (diagrams, stations) = match strip.ending() {
            Ending::Any => (vec![strip.every_cut().into()], vec![0; height + 1]),
            Ending::Empty => {
                let legs: Vec<_> = holes.iter().cloned().map(Leg::Row).collect();
                let route = Route::open(&strip, &legs, budget)?;
                (route.sets.clone(), route.stations.clone())
            }
        };
        let mut bands: Vec<Band> = Vec::new();
        for (row, (holes, sets)) in holes.into_iter().zip(stations.windows(2)).enumerate() {
            bands.pop_if(|last| (&last.holes, last.above, last.below) == (&holes, sets[0], sets[1]));
            bands.push(Band { end: row + 1, holes, above: sets[0], below: sets[1] });
        }
        let symbols = strip.automaton.definition.symbols;
        let sets = diagrams.into_iter().map(|diagram| Ranks::shared(diagram, symbols)).collect();
        let scale = Scale::new(&subject.task, &strip);
        Ok(Self::new(subject, strip, scale, bands, sets))
    }

    fn new(subject: Subject, strip: Strip, scale: Scale, bands: Vec<Band>, sets: Vec<Ranks>) -> Self {
        let mut orientations = subject.orientations_by_placing(&strip);
        // The move that does nothing.
        orientations.push(Vec::new());
        Self { subject, strip, scale, bands, sets, orientations }
    }

    pub fn height(&self) -> usize {
        self.subject.height()
    }

    #[inline]
    pub fn band(&self, row: usize) -> &Band {
        &self.bands[self.bands.partition_point(|band| band.end <= row)]
    }

    pub fn crossing(&self, row: usize, direction: Direction) -> Crossing {
        let Band { holes, above, below, .. } = self.band(row).clone();
        let (from, to) = if direction == Direction::Down { (above, below) } else { (below, above) };
        Crossing { row: Row { holes, direction }, from, to }
    }

    pub fn top(&self) -> &Ranks {
        &self.sets[self.band(0).above]
    }

    pub fn below(&self, row: usize) -> &Ranks {
        &self.sets[self.band(row).below]
    }

    /// The pieces of a move in this column and row.
    #[inline]
    pub fn placements(&self, column: usize, row: usize, placing: u16) -> impl Iterator<Item = Placement> {
        let orientations = self.orientations[usize::from(placing)].iter();
        orientations.map(move |&orientation| self.subject.placement(column, row, orientation))
    }
}
