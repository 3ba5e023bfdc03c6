//! The backward tables: the ways to finish the board from each state of each row.
//!
//! Computing them takes one pass up the board for each *start*, which is a state above the first row. With a stride of
//! s, a board of H rows holds about H/s + s tables at once, and every visit to its rows takes another pass if s > 1.

use num_bigint::BigUint;
use num_traits::Zero;

use super::ranked_rows::RankedRows;
use super::table_operator::TableOperator;
use super::ways_table::WaysTable;
use crate::arith::huge;
use crate::model::states::State;
use crate::model::{Direction, Ending, Symbol};
use crate::problem::Result;
use crate::runtime::Context;

/// The tables for one state at the top. A *level* is the number of rows above a table.
pub(super) struct BackwardTables {
    /// The tables of the levels 0, `stride`, 2·`stride`, … and of the bottom. The rest are computed again.
    kept: Vec<WaysTable>,
    stride: usize,
}

impl BackwardTables {
    fn new(
        ranked_rows: &RankedRows,
        table_operator: &mut TableOperator,
        start: &[Symbol],
        stride: usize,
        tick: Context,
    ) -> Result<Self> {
        let height = ranked_rows.height();
        let mut kept = Vec::new();
        let bottom = ranked_rows.below(height - 1);
        let may_end_anyhow = ranked_rows.strip.ending() == Ending::Any && !ranked_rows.shown.instance.height.wrapped;
        let mut table = match may_end_anyhow {
            // This also sets the padding between the blocks of states, which no row reads.
            true => WaysTable::ones(ranked_rows.scale.terms, bottom.len(), 0..bottom.len()),
            false => WaysTable::ones(ranked_rows.scale.terms, bottom.len(), bottom.position(start)),
        };
        for level in (1..=height).rev() {
            let above = table_operator.cross(ranked_rows, level - 1, Direction::Up, &table, tick)?;
            let below = std::mem::replace(&mut table, above);
            kept.extend((level == height || level.is_multiple_of(stride)).then_some(below));
        }
        kept.push(table);
        kept.reverse();
        Ok(Self { kept, stride })
    }

    /// The table below a row. The stride must be 1.
    pub fn below(&self, row: usize) -> &WaysTable {
        &self.kept[row + 1]
    }

    /// Calls `visit` for each of the first `rows` with the table below it, from the top down.
    fn visit_rows(
        &self,
        ranked_rows: &RankedRows,
        table_operator: &mut TableOperator,
        rows: usize,
        tick: Context,
        mut visit: impl FnMut(&mut TableOperator, usize, &WaysTable) -> Result<()>,
    ) -> Result<()> {
        for (first, last_table) in (0..rows).step_by(self.stride).zip(&self.kept[1..]) {
            let last = (first + self.stride).min(ranked_rows.height()) - 1;
            let mut tables: Vec<WaysTable> = Vec::new();
            for row in (first + 1..=last).rev() {
                tables.push(table_operator.cross(
                    ranked_rows,
                    row,
                    Direction::Up,
                    tables.last().unwrap_or(last_table),
                    tick,
                )?);
            }
            for row in first..rows.min(last + 1) {
                visit(table_operator, row, tables.pop().as_ref().unwrap_or(last_table))?;
            }
        }
        Ok(())
    }
}

/// A state at the top. A board whose height wraps has several, and must end on the state that it starts from.
pub(super) struct TopState {
    pub state: State,
    /// The weight of the wanted arrangements that start from this state, which is never 0.
    pub ways: BigUint,
}

/// A board whose arrangements have been counted.
pub(super) struct StartCounts {
    pub ranked_rows: RankedRows,
    /// The starts that have an arrangement, in increasing order of their states.
    pub starts: Vec<TopState>,
    /// The [cost](super::ways_table) that every wanted arrangement has.
    pub cost: i64,
    pub total: BigUint,
    table_operator: TableOperator,
    stride: usize,
    /// The tables that were last asked for, with their start's state.
    held: Option<(State, BackwardTables)>,
}

impl StartCounts {
    pub fn new(
        ranked_rows: RankedRows,
        mut table_operator: TableOperator,
        stride: usize,
        tick: Context,
    ) -> Result<Self> {
        let is_wrapped = ranked_rows.shown.instance.height.wrapped;
        let states =
            if is_wrapped { ranked_rows.top().diagram.states() } else { vec![vec![0; ranked_rows.strip.width]] };
        let mut tops = Vec::new();
        let mut held = None;
        for state in states {
            let Some(position) = ranked_rows.top().position(&state) else { continue };
            let backward_tables = BackwardTables::new(
                &ranked_rows,
                &mut table_operator,
                &state,
                if is_wrapped { ranked_rows.height() } else { stride },
                tick,
            )?;
            let top = &backward_tables.kept[0];
            tops.push((state.clone(), top.format, top.entry(position).to_vec()));
            held = (!is_wrapped).then_some((state, backward_tables));
        }
        let least = tops.iter().filter_map(|(_, format, entry)| format.least_cost(entry)).min();
        let cost = ranked_rows.scale.wanted_cost(least.unwrap_or(0));
        let starts = tops
            .into_iter()
            .map(|(state, format, entry)| TopState { state, ways: huge::from_limbs(format.ways(&entry, cost)) });
        let starts: Vec<_> = starts.filter(|start| !start.ways.is_zero()).collect();
        let total = starts.iter().map(|start| &start.ways).sum();
        Ok(Self { ranked_rows, starts, cost, total, table_operator, stride, held })
    }

    /// Computes the tables of a start, unless they are already held.
    pub fn select_start(&mut self, start: usize, tick: Context) -> Result<()> {
        let state = &self.starts[start].state;
        if self.held.as_ref().is_none_or(|(held, _)| held != state) {
            // The old tables are dropped first, since the estimate allows for only one set.
            self.held = None;
            self.held = Some((
                state.clone(),
                BackwardTables::new(&self.ranked_rows, &mut self.table_operator, state, self.stride, tick)?,
            ));
        }
        Ok(())
    }

    /// The tables of the start that was last [selected](Self::select_start).
    pub fn backward_tables(&self) -> Option<&BackwardTables> {
        self.held.as_ref().map(|(_, backward_tables)| backward_tables)
    }

    /// Calls `visit` for each of the first `rows` with a start's table below it, from the top down.
    pub fn visit_rows(
        &mut self,
        start: usize,
        rows: usize,
        tick: Context,
        mut visit: impl FnMut(&RankedRows, &mut TableOperator, usize, &WaysTable) -> Result<()>,
    ) -> Result<()> {
        self.select_start(start, tick)?;
        let ranked_rows = &self.ranked_rows;
        let (_, backward_tables) = self.held.as_ref().expect("the start has just been selected");
        backward_tables.visit_rows(ranked_rows, &mut self.table_operator, rows, tick, |table_operator, row, below| {
            visit(ranked_rows, table_operator, row, below)
        })
    }
}
