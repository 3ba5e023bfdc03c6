//! Takes a table across a row by the descent of `docs/sweep.md`, transition by transition and without compiling it.
//!
//! Unlike the compiled sweep, this serves entries of any length and any weights. On its way back up, the descent can
//! also carry a backward table. Forward times backward entries then give the marginal of every transition.
//!
//! A *block* is the set of new states that begin with the same symbols. It has a *slice* of partial sums for each
//! product state that can lead to it. A row takes a few additions for each state and column, and memory for a few
//! tables.

use super::scale::TableScale;
use super::ways_table::{EntryFormat, Pairing, WaysTable};
use crate::model::states::{Node, Product, Ranks};
use crate::problem::Result;
use crate::runtime::Context;

/// The descent looks for a cancellation once in this many blocks.
const BLOCKS_BETWEEN_CHECKS: usize = 1 << 12;
/// Stands in for the start of a slice that the block does not have.
const ABSENT: usize = usize::MAX;

/// One row, ready to take a table from the `old` set of states to the `new` one.
#[derive(Clone, Copy)]
pub(super) struct TableDescent<'a> {
    pub product: &'a Product,
    pub old: &'a Ranks,
    pub new: &'a Ranks,
    pub scale: &'a TableScale,
    pub context: Context<'a>,
}

/// For each column and placing, the ways of one cost that have such a transition, without its own weight.
pub(super) struct TransitionMarginals<'a> {
    backward: &'a WaysTable,
    cost: i64,
    pairing: Pairing,
    /// The marginals by column, then by placing, in limbs. An empty list of limbs is 0.
    pub sums: Vec<Vec<Vec<u64>>>,
    /// For each placing, whether its marginal is needed.
    is_wanted: &'a [bool],
}

/// The slices of one block.
struct Front {
    /// Each slice's product state, and its first entry.
    slices: Vec<(u32, usize)>,
    /// For each product state, its slice's first entry, or [`ABSENT`].
    starts: Vec<usize>,
    forward: WaysTable,
    /// The ways to finish from the same entries. The table is empty unless marginals are wanted.
    backward: WaysTable,
    /// The transfers out of this block, by the symbol that they write.
    transfers: Vec<Vec<SliceTransfer>>,
}

/// An edge of the product, which adds a part of one slice to a slice of the next front.
#[derive(Clone, Copy)]
struct SliceTransfer {
    first: usize,
    entries: usize,
    target: u32,
    placing: u16,
}

impl<'a> TableDescent<'a> {
    /// The table on the other side of the row.
    pub fn cross(self, table: &WaysTable) -> Result<WaysTable> {
        self.run(table, self.scale.format_after(table.bits()), None)
    }

    /// The forward table on the other side of the row, and the row's marginals. `backward` is the table on that side.
    pub fn cross_with_marginals(
        self,
        forward: &WaysTable,
        backward: &'a WaysTable,
        cost: i64,
        is_wanted: &'a [bool],
    ) -> Result<(WaysTable, TransitionMarginals<'a>)> {
        let [before, after] = [forward, backward].map(|table| self.scale.format_after(table.bits()));
        let sums = vec![vec![Vec::new(); is_wanted.len()]; self.new.diagram.width()];
        let mut marginals = TransitionMarginals { backward, cost, pairing: Pairing { before, after }, sums, is_wanted };
        Ok((self.run(forward, before, Some(&mut marginals))?, marginals))
    }

    fn run(
        self,
        table: &WaysTable,
        format: EntryFormat,
        marginals: Option<&mut TransitionMarginals<'a>>,
    ) -> Result<WaysTable> {
        let after = marginals.as_ref().map_or(format, |marginals| marginals.pairing.after);
        let front = |product_states: usize| Front {
            slices: Vec::new(),
            starts: vec![ABSENT; product_states],
            forward: WaysTable::zeros(format, 0),
            backward: WaysTable::zeros(after, 0),
            transfers: Vec::new(),
        };
        let mut fronts: Vec<_> = self.product.layers.iter().map(|layer| front(layer.product_states.len())).collect();
        // Every product state before the row has the whole table as its slice.
        fronts[0].slices = (0..fronts[0].starts.len() as u32).map(|product_state| (product_state, 0)).collect();
        fronts[0].forward = table.converted(format);
        fronts[0].backward.reset(if marginals.is_some() { table.len() } else { 0 });
        let mut run =
            DescentRun { descent: self, result: WaysTable::zeros(format, self.new.len()), marginals, blocks: 0 };
        run.descend(&mut fronts, 0, 0, 0)?;
        Ok(run.result)
    }
}

struct DescentRun<'a, 'm> {
    descent: TableDescent<'a>,
    result: WaysTable,
    marginals: Option<&'m mut TransitionMarginals<'a>>,
    blocks: usize,
}

impl DescentRun<'_, '_> {
    /// Fills the block of the result that starts at this position. Its slices are in the first front.
    fn descend(&mut self, fronts: &mut [Front], column: usize, node: Node, position: usize) -> Result<()> {
        let (front, deeper) = fronts.split_first_mut().expect("there is a front after the last column");
        if deeper.is_empty() {
            self.finish_state(front, position);
            return Ok(());
        }
        self.blocks += 1;
        if self.blocks.is_multiple_of(BLOCKS_BETWEEN_CHECKS) {
            self.descent.context.check()?;
        }
        self.list_transfers(front, column);
        let new = self.descent.new;
        for (symbol, next) in new.diagram.edges(column, node) {
            let Some(transfers) = front.transfers.get(usize::from(symbol)).filter(|list| !list.is_empty()) else {
                continue;
            };
            self.carry_down(&front.forward, transfers, &mut deeper[0]);
            self.descend(deeper, column + 1, next, position + new.offset(column, node, symbol))?;
            self.carry_up(&front.forward, &mut front.backward, transfers, &deeper[0], column);
        }
        Ok(())
    }

    fn list_transfers(&self, front: &mut Front, column: usize) {
        let TableDescent { product, old, .. } = self.descent;
        let (layer, next_layer) = (&product.layers[column], &product.layers[column + 1]);
        front.transfers.iter_mut().for_each(Vec::clear);
        for &(product_state, start) in &front.slices {
            for edge in layer.edges(product_state) {
                let symbol = usize::from(edge.written);
                if front.transfers.len() <= symbol {
                    front.transfers.resize_with(symbol + 1, Vec::new);
                }
                front.transfers[symbol].push(SliceTransfer {
                    first: start + old.offset(column, layer.product_states[product_state as usize].old, edge.read),
                    entries: old.entries(column + 1, next_layer.product_states[edge.target as usize].old),
                    target: edge.target,
                    placing: edge.placing,
                });
            }
        }
    }

    /// Makes the slices of the next column's block, by adding up the transfers into it.
    fn carry_down(&self, forward: &WaysTable, transfers: &[SliceTransfer], next: &mut Front) {
        next.slices.drain(..).for_each(|(product_state, _)| next.starts[product_state as usize] = ABSENT);
        let mut entries = 0;
        for transfer in transfers {
            if next.starts[transfer.target as usize] == ABSENT {
                next.starts[transfer.target as usize] = entries;
                next.slices.push((transfer.target, entries));
                entries += transfer.entries;
            }
        }
        next.forward.reset(entries);
        next.backward.reset(if self.marginals.is_some() { entries } else { 0 });
        for &SliceTransfer { first, entries, target, placing } in transfers {
            let targets = next.forward.entries_mut(next.starts[target as usize], entries);
            forward.format.add(targets, forward.entries(first, entries), self.descent.scale.effect(placing));
        }
    }

    /// After the last column each slice is one entry.
    fn finish_state(&mut self, front: &mut Front, position: usize) {
        let scale = self.descent.scale;
        for &(_, start) in &front.slices {
            front.forward.format.add(
                self.result.entry_mut(position),
                front.forward.entry(start),
                scale.effect(scale.idle()),
            );
            if let Some(TransitionMarginals { backward, pairing, .. }) = self.marginals.as_deref() {
                pairing.after.copy(front.backward.entry_mut(start), backward.format, backward.entry(position));
            }
        }
    }

    /// If marginals are wanted, takes the next block's ways to finish back along the transfers, and adds each
    /// transfer's forward times backward entries to its marginal.
    fn carry_up(
        &mut self,
        forward: &WaysTable,
        backward: &mut WaysTable,
        transfers: &[SliceTransfer],
        next: &Front,
        column: usize,
    ) {
        let Some(TransitionMarginals { cost, pairing, sums, is_wanted, .. }) = self.marginals.as_deref_mut() else {
            return;
        };
        for &SliceTransfer { first, entries, target, placing } in transfers {
            let effect = self.descent.scale.effect(placing);
            let after = next.backward.entries(next.starts[target as usize], entries);
            pairing.after.add(backward.entries_mut(first, entries), after, effect);
            if is_wanted[usize::from(placing)] {
                let sum = &mut sums[column][usize::from(placing)];
                sum.resize(pairing.limbs(), 0);
                pairing.add_all(sum, forward.entries(first, entries), after, *cost - effect.cost);
            }
        }
    }
}
