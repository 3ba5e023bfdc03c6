//! A depth-first search through the rows' trellises. Its guide keeps it from dead ends, except for tilings of very wide
//! boards. There the search gives up if it meets too many.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::arrangements::backward_tables::StartCounts;
use crate::arrangements::board::{Arrangement, Placement};
use crate::arrangements::ranked_rows::RankedRows;
use crate::arrangements::shown::SMALLER;
use crate::arrangements::trellis::{TableBelow, Trellis};
use crate::arrangements::ways_table::WaysTable;
use crate::model::Symbol;
use crate::problem::{Error, Result};
use crate::runtime::Cost;
use crate::solver::Solver;

/// The trellises that are remembered take at most this much memory.
pub(super) const REMEMBERED_BYTES: usize = 1 << 23;

/// What tells the search from which states the board can be finished.
pub(super) enum Guide {
    /// The rows' sets hold only such states. All of them share the table's one entry, which is 1.
    Diagrams(Box<RankedRows>, WaysTable),
    Tables(Box<StartCounts>),
}

impl Guide {
    /// The guide, and about the memory of the trellises that a search holds at first: one for each segment.
    pub fn by_diagrams(ranked_rows: RankedRows) -> (Self, f64) {
        let table = WaysTable::ones(None, 1, [0]);
        let first = Trellis::new(&ranked_rows, 0, &vec![0; ranked_rows.strip.width], 0, TableBelow::new(&table));
        let bytes = first.bytes() as f64 * ranked_rows.rows.segments.len() as f64;
        (Self::Diagrams(Box::new(ranked_rows), table), bytes)
    }

    pub fn ranked_rows(&self) -> &RankedRows {
        match self {
            Self::Diagrams(ranked_rows, _) => ranked_rows,
            Self::Tables(start_counts) => &start_counts.ranked_rows,
        }
    }

    /// Rows with the same number have the same trellises.
    fn row_class(&self, row: usize) -> usize {
        match self {
            Self::Diagrams(ranked_rows, _) => ranked_rows.rows.last_copy_of(row),
            Self::Tables(_) => row,
        }
    }

    fn below(&self, row: usize) -> &WaysTable {
        match self {
            Self::Diagrams(_, table) => table,
            Self::Tables(start_counts) => {
                start_counts.backward_tables().expect("the search has selected a start").below(row)
            }
        }
    }
}

/// A point on the path through the trellises.
struct Fork {
    untried: Range<u32>,
    /// The cost that the rest of the arrangement must have.
    cost: i64,
    /// How many pieces are placed before this point.
    placed: usize,
}

pub(super) struct ListSearch {
    pub guide: Guide,
    next_start: usize,
    /// The trellis of each row that the path has entered.
    trellises: Vec<Arc<Trellis>>,
    /// The path. Each row has a fork before its first column, and one at each column.
    forks: Vec<Fork>,
    /// The state above each row, and the one below the last.
    pub states: Vec<Symbol>,
    placements: Vec<Placement>,
    /// Trellises that may be needed again: by the class of the row and the cost, then by the state above.
    remembered: FxHashMap<(usize, i64), FxHashMap<Vec<Symbol>, Arc<Trellis>>>,
    remembered_bytes: usize,
    /// For each row, the bits of the table below it, once they are known.
    bits: Vec<Option<usize>>,
}

impl ListSearch {
    pub fn new(guide: Guide) -> Self {
        let (width, height) = (guide.ranked_rows().strip.width, guide.ranked_rows().height());
        Self {
            guide,
            next_start: 0,
            trellises: Vec::new(),
            forks: Vec::new(),
            states: vec![0; width * (height + 1)],
            placements: Vec::new(),
            remembered: FxHashMap::default(),
            remembered_bytes: 0,
            bits: vec![None; height],
        }
    }

    pub fn next(&mut self, solver: &Solver) -> Result<Option<Arrangement>> {
        while !self.advance()? {
            if !self.start_afresh(solver)? {
                return Ok(None);
            }
        }
        Ok(Some(self.guide.ranked_rows().shown.arrangement(self.placements.clone())))
    }

    /// Enters the first row from the next state at the top, if there is one.
    fn start_afresh(&mut self, solver: &Solver) -> Result<bool> {
        let start = self.next_start;
        let cost = match &mut self.guide {
            Guide::Diagrams(..) if start == 0 => 0,
            Guide::Tables(start_counts) if start < start_counts.starts.len() => {
                solver.within(Cost::default(), |context| start_counts.select_start(start, context.untracked()))?;
                let state = &start_counts.starts[start].state;
                self.states[..state.len()].copy_from_slice(state);
                start_counts.cost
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
        /// The memory of a trellis's key among those that are remembered.
        const KEY_BYTES: usize = 250;
        if self.remembered_bytes > REMEMBERED_BYTES {
            self.forget();
        }
        let ranked_rows = self.guide.ranked_rows();
        let row = self.trellises.len();
        let state = &self.states[row * ranked_rows.strip.width..][..ranked_rows.strip.width];
        let by_state = self.remembered.entry((self.guide.row_class(row), cost)).or_default();
        let trellis = by_state.get(state).cloned().unwrap_or_else(|| {
            let table = self.guide.below(row);
            let table_below = TableBelow { table, bits: *self.bits[row].get_or_insert_with(|| table.bits()) };
            let trellis = Arc::new(Trellis::new(ranked_rows, row, state, cost.unsigned_abs(), table_below));
            self.remembered_bytes += trellis.bytes() + state.len() + KEY_BYTES;
            by_state.insert(state.to_vec(), trellis.clone());
            trellis
        });
        self.forks.push(Fork { untried: trellis.edges(Trellis::ROOT), cost, placed: self.placements.len() });
        self.trellises.push(trellis);
    }

    /// Goes on to the next path that reaches the bottom, if there is one from this start.
    fn advance(&mut self) -> Result<bool> {
        /// A search without dead ends enters each row at most once. This many more cells take about a second.
        const MOST_CELLS_IN_VAIN: usize = 10_000_000;
        let (width, height) = (self.guide.ranked_rows().strip.width, self.guide.ranked_rows().height());
        let mut rows_left = height + MOST_CELLS_IN_VAIN / width;
        while let Some(trellis) = self.trellises.last() {
            let ranked_rows = self.guide.ranked_rows();
            let row = self.trellises.len() - 1;
            // The fork before the first column has step 0.
            let step = self.forks.len() - 1 - row * (width + 1);
            let fork = self.forks.last_mut().expect("a row that is entered has a fork");
            let Some(edge) = fork.untried.next().map(|number| trellis.edge(number)) else {
                self.forks.pop();
                self.trellises.truncate(if step == 0 { row } else { row + 1 });
                continue;
            };
            let cost = fork.cost - ranked_rows.scale.effect(edge.placing).cost;
            if trellis.ways(edge.target, cost).iter().all(|&limb| limb == 0) {
                continue;
            }
            self.placements.truncate(fork.placed);
            if let Some(column) = step.checked_sub(1) {
                self.states[(row + 1) * width + column] = edge.written;
                self.placements.extend(ranked_rows.placements(column, row, edge.placing));
            }
            if step < width {
                self.forks.push(Fork { untried: trellis.edges(edge.target), cost, placed: self.placements.len() });
            } else if row + 1 < height {
                let give_up =
                    || Error::refused(ranked_rows.shown.asked("listing "), "meets too many dead ends", SMALLER);
                rows_left = rows_left.checked_sub(1).ok_or_else(give_up)?;
                self.enter_row(cost);
            } else {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
