//! A depth-first search through the rows' fans, which never meets a dead end.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::arrangements::board::{Arrangement, Placement};
use crate::arrangements::fan::{Fan, Floor};
use crate::arrangements::finishes::Census;
use crate::arrangements::table::Table;
use crate::arrangements::track::Track;
use crate::cost::Cost;
use crate::error::Result;
use crate::model::Symbol;
use crate::solver::Solver;

/// The fans that are remembered take at most this much memory.
pub(super) const REMEMBERED_BYTES: usize = 1 << 23;

/// What knows the cuts that can be finished.
pub(super) enum Guide {
    /// All of its sets' cuts can, and they share the table's one entry.
    Diagrams(Box<Track>, Table),
    Tables(Box<Census>),
}

impl Guide {
    /// It comes with about the memory of the fans that a search holds at first: one for each band of rows.
    pub fn by_diagrams(track: Track) -> (Self, f64) {
        let table = Table::ones(None, 1, [0]);
        let first = Fan::new(&track, 0, &vec![0; track.strip.width], 0, Floor::new(&table));
        let bytes = first.bytes() as f64 * track.bands.len() as f64;
        (Self::Diagrams(Box::new(track), table), bytes)
    }

    pub fn track(&self) -> &Track {
        match self {
            Self::Diagrams(track, _) => track,
            Self::Tables(census) => &census.track,
        }
    }

    /// Rows with the same number have the same fans.
    fn kind_of_row(&self, row: usize) -> usize {
        match self {
            Self::Diagrams(track, _) => track.band(row).end,
            Self::Tables(_) => row,
        }
    }

    fn below(&self, row: usize) -> &Table {
        match self {
            Self::Diagrams(_, table) => table,
            Self::Tables(census) => census.finishes().expect("the search has turned to a start").below(row),
        }
    }
}

/// A point on the path through the fans.
struct Fork {
    untried: Range<u32>,
    /// What the rest must cost.
    cost: i64,
    /// The pieces before it.
    placed: usize,
}

pub(super) struct Search {
    pub guide: Guide,
    next_start: usize,
    /// For each row that the path has entered.
    fans: Vec<Arc<Fan>>,
    /// Each row has one before its first column, and one at each.
    forks: Vec<Fork>,
    /// The cut above each row, and the one below the last.
    pub cuts: Vec<Symbol>,
    placements: Vec<Placement>,
    /// By the kind of row and the cost, then by the cut above.
    remembered: FxHashMap<(usize, i64), FxHashMap<Vec<Symbol>, Arc<Fan>>>,
    remembered_bytes: usize,
    /// For each row, the bits of the table below it, once they are known.
    bits: Vec<Option<usize>>,
}

impl Search {
    pub fn new(guide: Guide) -> Self {
        let (width, height) = (guide.track().strip.width, guide.track().height());
        Self {
            guide,
            next_start: 0,
            fans: Vec::new(),
            forks: Vec::new(),
            cuts: vec![0; width * (height + 1)],
            placements: Vec::new(),
            remembered: FxHashMap::default(),
            remembered_bytes: 0,
            bits: vec![None; height],
        }
    }

    pub fn next(&mut self, solver: &Solver) -> Result<Option<Arrangement>> {
        while !self.advance() {
            if !self.start_afresh(solver)? {
                return Ok(None);
            }
        }
        Ok(Some(self.guide.track().subject.arrangement(self.placements.clone())))
    }

    /// Enters the first row from the next cut at the top, if there is one.
    fn start_afresh(&mut self, solver: &Solver) -> Result<bool> {
        let start = self.next_start;
        let cost = match &mut self.guide {
            Guide::Diagrams(..) if start == 0 => 0,
            Guide::Tables(census) if start < census.starts.len() => {
                solver.within(Cost::default(), |context| census.turn_to(start, context.share(0.0)))?;
                let cut = &census.starts[start].cut;
                self.cuts[..cut.len()].copy_from_slice(cut);
                census.cost
            }
            _ => return Ok(false),
        };
        self.next_start += 1;
        self.bits.fill(None);
        self.forget();
        self.placements.clear();
        self.enter_row(cost);
        Ok(true)
    }

    fn forget(&mut self) {
        self.remembered.clear();
        self.remembered_bytes = 0;
    }

    fn enter_row(&mut self, cost: i64) {
        /// Of a fan's place among those that are remembered.
        const KEY_BYTES: usize = 250;
        if self.remembered_bytes > REMEMBERED_BYTES {
            self.forget();
        }
        let (track, row) = (self.guide.track(), self.fans.len());
        let cut = &self.cuts[row * track.strip.width..][..track.strip.width];
        let by_cut = self.remembered.entry((self.guide.kind_of_row(row), cost)).or_default();
        let fan = by_cut.get(cut).cloned().unwrap_or_else(|| {
            let table = self.guide.below(row);
            let floor = Floor { table, bits: *self.bits[row].get_or_insert_with(|| table.bits()) };
            let fan = Arc::new(Fan::new(track, row, cut, cost.unsigned_abs(), floor));
            self.remembered_bytes += fan.bytes() + cut.len() + KEY_BYTES;
            by_cut.insert(cut.to_vec(), fan.clone());
            fan
        });
        self.forks.push(Fork { untried: fan.edges(Fan::ROOT), cost, placed: self.placements.len() });
        self.fans.push(fan);
    }

    /// Goes on to the next path that reaches the bottom, if there is one from this start.
    fn advance(&mut self) -> bool {
        let (width, height) = (self.guide.track().strip.width, self.guide.track().height());
        while let Some(fan) = self.fans.last() {
            let (track, row) = (self.guide.track(), self.fans.len() - 1);
            // The fork before the first column has step 0.
            let step = self.forks.len() - 1 - row * (width + 1);
            let fork = self.forks.last_mut().expect("a row that is entered has a fork");
            let Some(edge) = fork.untried.next().map(|number| fan.edge(number)) else {
                self.forks.pop();
                self.fans.truncate(if step == 0 { row } else { row + 1 });
                continue;
            };
            let cost = fork.cost - track.scale.load(edge.placing).cost;
            if fan.ways(edge.target, cost).iter().all(|&limb| limb == 0) {
                continue;
            }
            self.placements.truncate(fork.placed);
            if let Some(column) = step.checked_sub(1) {
                self.cuts[(row + 1) * width + column] = edge.written;
                self.placements.extend(track.placements(column, row, edge.placing));
            }
            if step < width {
                self.forks.push(Fork { untried: fan.edges(edge.target), cost, placed: self.placements.len() });
            } else if row + 1 < height {
                self.enter_row(cost);
            } else {
                return true;
            }
        }
        false
    }
}
