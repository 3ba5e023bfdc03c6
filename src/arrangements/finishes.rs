//! The ways to finish the board from each cut of each row.

use num_bigint::BigUint;
use num_traits::Zero;

use super::crosser::Crosser;
use super::table::Table;
use super::track::Track;
use crate::arith::huge;
use crate::context::Context;
use crate::error::Result;
use crate::model::{Direction, Ending, Symbol};
use crate::states::Cut;

/// The tables for one cut at the top. A *level* is the number of rows above a table.
pub(super) struct Finishes {
    /// The tables of the levels 0, `stride`, 2·`stride`, … and of the bottom. The rest are computed again.
    kept: Vec<Table>,
    stride: usize,
}

impl Finishes {
    fn new(track: &Track, crosser: &mut Crosser, start: &[Symbol], stride: usize, tick: Context) -> Result<Self> {
        let (height, mut kept) = (track.height(), Vec::new());
        let bottom = track.below(height - 1);
        let may_end_anyhow = track.strip.ending() == Ending::Any && !track.subject.task.height.wrapped;
        let mut table = match may_end_anyhow {
            // No row reads the room to spare between the blocks.
            true => Table::ones(track.scale.terms, bottom.len(), 0..bottom.len()),
            false => Table::ones(track.scale.terms, bottom.len(), bottom.position(start)),
        };
        for level in (1..=height).rev() {
            let above = crosser.cross(track, level - 1, Direction::Up, &table, tick)?;
            let below = std::mem::replace(&mut table, above);
            kept.extend((level == height || level.is_multiple_of(stride)).then_some(below));
        }
        kept.push(table);
        kept.reverse();
        Ok(Self { kept, stride })
    }

    /// The table below a row. The stride must be 1.
    pub fn below(&self, row: usize) -> &Table {
        &self.kept[row + 1]
    }

    /// Shows each of the first `rows` with the table below it, from the top down.
    fn descend(
        &self,
        track: &Track,
        crosser: &mut Crosser,
        rows: usize,
        tick: Context,
        mut visit: impl FnMut(&mut Crosser, usize, &Table) -> Result<()>,
    ) -> Result<()> {
        for (first, last_table) in (0..rows).step_by(self.stride).zip(&self.kept[1..]) {
            let last = (first + self.stride).min(track.height()) - 1;
            let mut tables: Vec<Table> = Vec::new();
            for row in (first + 1..=last).rev() {
                tables.push(crosser.cross(track, row, Direction::Up, tables.last().unwrap_or(last_table), tick)?);
            }
            for row in first..rows.min(last + 1) {
                visit(crosser, row, tables.pop().as_ref().unwrap_or(last_table))?;
            }
        }
        Ok(())
    }
}

/// A cut at the top. A wrapped height has several, and ends on the one that it starts from.
pub(super) struct Start {
    pub cut: Cut,
    /// The weight of the wanted arrangements from it. It is not 0.
    pub ways: BigUint,
}

/// A board whose arrangements have been counted.
pub(super) struct Census {
    pub track: Track,
    /// In increasing order.
    pub starts: Vec<Start>,
    /// Of each wanted arrangement.
    pub cost: i64,
    pub total: BigUint,
    crosser: Crosser,
    stride: usize,
    /// The tables that were last asked for, with their start's cut.
    held: Option<(Cut, Finishes)>,
}

impl Census {
    pub fn take(track: Track, mut crosser: Crosser, stride: usize, tick: Context) -> Result<Self> {
        let is_wrapped = track.subject.task.height.wrapped;
        let cuts = if is_wrapped { track.top().diagram.cuts() } else { vec![vec![0; track.strip.width]] };
        let (mut tops, mut held) = (Vec::new(), None);
        for cut in cuts {
            let Some(position) = track.top().position(&cut) else { continue };
            let finishes =
                Finishes::new(&track, &mut crosser, &cut, if is_wrapped { track.height() } else { stride }, tick)?;
            let top = &finishes.kept[0];
            tops.push((cut.clone(), top.format, top.entry(position).to_vec()));
            held = (!is_wrapped).then_some((cut, finishes));
        }
        let least = tops.iter().filter_map(|(_, format, entry)| format.least_cost(entry)).min();
        let cost = track.scale.wanted_cost(least.unwrap_or(0));
        let starts = tops
            .into_iter()
            .map(|(cut, format, entry)| Start { cut, ways: huge::from_limbs(format.ways(&entry, cost)) });
        let starts: Vec<_> = starts.filter(|start| !start.ways.is_zero()).collect();
        let total = starts.iter().map(|start| &start.ways).sum();
        Ok(Self { track, starts, cost, total, crosser, stride, held })
    }

    /// Makes the tables those of a start.
    pub fn turn_to(&mut self, start: usize, tick: Context) -> Result<()> {
        let cut = &self.starts[start].cut;
        if self.held.as_ref().is_none_or(|(held, _)| held != cut) {
            // Their memory is needed for the next.
            self.held = None;
            self.held = Some((cut.clone(), Finishes::new(&self.track, &mut self.crosser, cut, self.stride, tick)?));
        }
        Ok(())
    }

    /// The tables of the start that it last turned to.
    pub fn finishes(&self) -> Option<&Finishes> {
        self.held.as_ref().map(|(_, finishes)| finishes)
    }

    /// Shows each of the first `rows` with a start's table below it, from the top down.
    pub fn descend(
        &mut self,
        start: usize,
        rows: usize,
        tick: Context,
        mut visit: impl FnMut(&Track, &mut Crosser, usize, &Table) -> Result<()>,
    ) -> Result<()> {
        self.turn_to(start, tick)?;
        let (track, (_, finishes)) = (&self.track, self.held.as_ref().expect("it has just turned to them"));
        finishes.descend(track, &mut self.crosser, rows, tick, |crosser, row, below| visit(track, crosser, row, below))
    }
}
