//! Which cuts occur where on a board: those that the top reaches, and that can go on to the bottom.
//!
//! A set that holds more than those gives the same counts, since no arrangement passes through the rest.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::budget::Allowance;
use super::{Budget, Diagram, Numbering, Row, Strip, TooLarge};
use crate::memo::Memo;
use crate::model::{Direction, Ending, Holes};

/// A part of a board's height. No stretch follows another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Leg {
    Row(Holes),
    /// Any number of rows without holes. One set serves them all.
    Stretch,
}

#[derive(Debug)]
pub(crate) struct Route {
    /// The distinct sets.
    pub sets: Vec<Arc<Diagram>>,
    /// The set before each leg, and after the last.
    pub stations: Vec<usize>,
    /// About how long it took to find.
    pub seconds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Ends {
    /// The top is the empty cut, and the bottom is ignored.
    TopOnly,
    Both,
    /// The last cut is the first.
    Joined,
}

impl Route {
    /// For a board with a top and a bottom.
    pub fn open(strip: &Strip, legs: &[Leg], budget: &Budget) -> Result<Arc<Self>, TooLarge> {
        // Every cut can be finished if any may end the board. If the matrix is symmetric, each can be undone.
        let is_reversible = strip.automaton.is_symmetric && legs == [Leg::Stretch];
        let ends = if is_reversible || strip.ending() == Ending::Any { Ends::TopOnly } else { Ends::Both };
        Self::remembered(strip, legs, ends, budget)
    }

    /// For a torus. One set serves all rows, and without holes the strip's symmetries keep it.
    pub fn joined(strip: &Strip, legs: &[Leg], budget: &Budget) -> Result<Arc<Self>, TooLarge> {
        Self::remembered(strip, legs, Ends::Joined, budget)
    }

    fn remembered(strip: &Strip, legs: &[Leg], ends: Ends, budget: &Budget) -> Result<Arc<Self>, TooLarge> {
        type Key = (Strip, Vec<Leg>, Ends);
        static ROUTES: Memo<Key, Arc<Route>> = Memo::new();
        // Planning tries a strip in several ways, and one failure speaks for all.
        static FAILURES: Memo<Strip, Allowance> = Memo::new();

        let key = (strip.clone(), legs.to_vec(), ends);
        if let Some(known) = ROUTES.get(&key) {
            return Ok(known);
        }
        if FAILURES.get(strip).is_some_and(|failed| !budget.allowance().is_well_above(failed)) {
            return Err(TooLarge);
        }
        let route = Explorer::new(strip, budget).route(legs, ends).map(Arc::new);
        match &route {
            Ok(route) => {
                let bytes = route.sets.iter().map(|set| set.bytes()).sum::<usize>() + 2 * size_of_val(legs);
                ROUTES.keep(key, route.clone(), bytes);
            }
            Err(TooLarge) => FAILURES.keep(strip.clone(), budget.allowance(), 0),
        }
        route
    }
}

impl Strip {
    /// The cuts that lie on a board without holes, of any height. The strip's symmetries keep them.
    pub fn states(&self, height_wraps: bool, budget: &Budget) -> Result<Arc<Diagram>, TooLarge> {
        let find = if height_wraps { Route::joined } else { Route::open };
        Ok(find(self, &[Leg::Stretch], budget)?.sets[0].clone())
    }

    /// Every walk among these states from the empty cut back to it has a multiple of this many rows, and no
    /// larger number is such. It is `None` if there is no walk but the one of no rows.
    pub fn period(&self, states: &Diagram, budget: &Budget) -> Result<Option<u32>, TooLarge> {
        // The states are strongly connected, so the sets that each number of rows reaches end in a cycle of
        // just that length.
        let (mut seen, mut set) = (Numbering::default(), Arc::new(self.empty_cut()));
        while set.size() > 0.0 {
            let count = seen.items().len() as u32;
            let first_seen = seen.number(set.clone());
            if first_seen < count {
                return Ok(Some(count - first_seen));
            }
            set = Arc::new(self.image(&set, &Row::plain(Direction::Down), states, budget)?);
        }
        Ok(None)
    }

    /// The cuts that rows without holes reach from the top, whether or not they can be finished.
    pub fn reached(&self, budget: &Budget) -> Result<Arc<Diagram>, TooLarge> {
        Ok(Route::remembered(self, &[Leg::Stretch], Ends::TopOnly, budget)?.sets[0].clone())
    }
}

/// A set, by its number in an [`Explorer`].
type Set = u32;

/// Takes sets across rows, and never does the same work twice: the rows of a tall board soon repeat.
struct Explorer<'a> {
    strip: &'a Strip,
    budget: &'a Budget,
    sets: Numbering<Arc<Diagram>>,
    /// By the set that is crossed from, and the one that the result is kept within.
    crossings: FxHashMap<(Set, Leg, Direction, Set), Set>,
}

impl<'a> Explorer<'a> {
    /// A torus without holes has the cuts that survive this many rows each way. More would drop few.
    const SIFTING_ROWS: usize = 8;

    fn new(strip: &'a Strip, budget: &'a Budget) -> Self {
        Self { strip, budget, sets: Numbering::default(), crossings: FxHashMap::default() }
    }

    fn route(mut self, legs: &[Leg], ends: Ends) -> Result<Route, TooLarge> {
        let start = self.budget.seconds_spent();
        let (empty, every) = (self.number(self.strip.empty_cut())?, self.number(self.strip.every_cut())?);
        let stations = match ends {
            Ends::TopOnly => self.descend(empty, legs)?,
            Ends::Both => {
                let reached = self.descend(empty, legs)?;
                self.climb(empty, legs, &reached)?
            }
            Ends::Joined => vec![self.around(every, legs)?; legs.len() + 1],
        };
        let mut used = Numbering::default();
        let stations = stations.into_iter().map(|set| used.number(set) as usize).collect();
        let sets = used.into_items().into_iter().map(|set| self.diagram(set)).collect();
        Ok(Route { sets, stations, seconds: self.budget.seconds_spent() - start })
    }

    fn around(&mut self, every: Set, legs: &[Leg]) -> Result<Set, TooLarge> {
        if legs == [Leg::Stretch] {
            let rows = vec![Leg::Row(Holes::default()); Self::SIFTING_ROWS];
            let with_past = self.descend(every, &rows)?[Self::SIFTING_ROWS];
            return Ok(self.climb(with_past, &rows, &[with_past; Self::SIFTING_ROWS + 1])?[0]);
        }
        // A first lap narrows the set at the seam, and a second takes it round.
        let seam = self.descend(every, legs)?[legs.len()];
        let with_past = self.descend(seam, legs)?;
        let seam = self.climb(seam, legs, &with_past)?[0];
        let mut stations = self.climb(seam, legs, &with_past)?;
        stations.sort_unstable();
        stations.dedup();
        let mut all = self.diagram(stations[0]);
        for set in stations {
            all = self.counted(all.union(&self.diagram(set)))?;
        }
        Ok(self.sets.number(all))
    }

    /// The cuts at each station that these at the top reach.
    fn descend(&mut self, top: Set, legs: &[Leg]) -> Result<Vec<Set>, TooLarge> {
        let every = self.number(self.strip.every_cut())?;
        let mut stations = vec![top];
        for (index, leg) in legs.iter().enumerate() {
            let below = self.cross(stations[index], leg, Direction::Down, every)?;
            if *leg == Leg::Stretch {
                stations[index] = below;
            }
            stations.push(below);
        }
        Ok(stations)
    }

    /// Those of the reached cuts at each station that can go on to these at the bottom. All cuts that can
    /// would be a far larger diagram.
    fn climb(&mut self, bottom: Set, legs: &[Leg], reached: &[Set]) -> Result<Vec<Set>, TooLarge> {
        let mut stations = reached.to_vec();
        stations[legs.len()] = self.number(self.diagram(bottom).intersection(&self.diagram(reached[legs.len()])))?;
        for (index, leg) in legs.iter().enumerate().rev() {
            stations[index] = self.cross(stations[index + 1], leg, Direction::Up, reached[index])?;
            if *leg == Leg::Stretch {
                stations[index + 1] = stations[index];
            }
        }
        Ok(stations)
    }

    fn cross(&mut self, set: Set, leg: &Leg, direction: Direction, within: Set) -> Result<Set, TooLarge> {
        let key = (set, leg.clone(), direction, within);
        if let Some(&known) = self.crossings.get(&key) {
            return Ok(known);
        }
        let (cuts, targets) = (self.diagram(set), self.diagram(within));
        let beyond = match leg {
            Leg::Row(holes) => {
                self.strip.image(&cuts, &Row { holes: holes.clone(), direction }, &targets, self.budget)?
            }
            Leg::Stretch => self.closure(Diagram::clone(&cuts), direction, &targets)?,
        };
        let beyond = self.number(beyond)?;
        self.crossings.insert(key, beyond);
        Ok(beyond)
    }

    /// These cuts, and all that any number of plain rows make of them among the targets.
    fn closure(&self, mut all: Diagram, direction: Direction, targets: &Diagram) -> Result<Diagram, TooLarge> {
        loop {
            let more = all.union(&self.strip.image(&all, &Row::plain(direction), targets, self.budget)?);
            if more == all {
                return Ok(all);
            }
            all = more;
        }
    }

    fn counted(&self, diagram: Diagram) -> Result<Arc<Diagram>, TooLarge> {
        self.budget.spend(diagram.bytes())?;
        self.budget.hold(diagram.bytes() * self.sets.items().len() / 3)?;
        Ok(Arc::new(diagram))
    }

    fn number(&mut self, diagram: Diagram) -> Result<Set, TooLarge> {
        let diagram = self.counted(diagram)?;
        Ok(self.sets.number(diagram))
    }

    fn diagram(&self, set: Set) -> Arc<Diagram> {
        self.sets.items()[set as usize].clone()
    }
}
