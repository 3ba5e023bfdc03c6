//! Runs the row automaton over a few columns on symbols, and records the additions as a program.

use crate::kernel::{Op, Program};
use crate::model::{Strip, Weighing};

/// A slot's content times the weight of `pieces`. Weights stay pending for as long as possible.
#[derive(Clone, Copy, Debug)]
pub(super) struct Value {
    id: u32,
    pub pieces: u16,
}

/// For each state of the automaton, one value for each mask of the columns that are left, in
/// increasing order. `None`, and everything past the end, is zero.
pub(super) type Front = [Vec<Option<Value>>; Strip::LINKS];

/// What reaches one new mask, by the state that the automaton is left in.
pub(super) type Arrivals = [Option<Value>; Strip::LINKS];

/// Value 0 is zero, the inputs follow, and each op defines one more.
pub(super) struct Trace {
    inputs: u32,
    ops: Vec<(u32, u32, u16)>,
}

impl Trace {
    pub fn new(inputs: usize) -> Self {
        Self { inputs: inputs as u32, ops: Vec::new() }
    }

    pub fn input(index: usize, pieces: u16) -> Value {
        Value { id: index as u32 + 1, pieces }
    }

    fn record(&mut self, left: u32, right: u32, pieces: u16) -> u32 {
        self.ops.push((left, right, pieces));
        self.inputs + self.ops.len() as u32
    }

    pub fn add(&mut self, a: Option<Value>, b: Option<Value>) -> Option<Value> {
        let (Some(a), Some(b)) = (a, b) else { return a.or(b) };
        let (light, heavy) = if a.pieces <= b.pieces { (a, b) } else { (b, a) };
        Some(Value { id: self.record(light.id, heavy.id, heavy.pieces - light.pieces), ..light })
    }

    /// Multiplies the pending weight in.
    pub fn settle(&mut self, value: Value) -> Value {
        let id = if value.pieces == 0 { value.id } else { self.record(0, value.id, value.pieces) };
        Value { id, pieces: 0 }
    }

    /// Drops the ops that no output needs, and gives each value a slot that is free at the time.
    pub fn finish(self, outputs: &[Option<Value>]) -> Program {
        let (inputs, never) = (self.inputs as usize, usize::MAX);
        let ids: Vec<_> = outputs.iter().map(|value| value.map_or(0, |v| v.id as usize)).collect();
        let mut last_use = vec![None; 1 + inputs + self.ops.len()];
        ids.iter().chain(&[0]).for_each(|&id| last_use[id] = Some(never));
        for (time, &(left, right, _)) in self.ops.iter().enumerate().rev() {
            if last_use[1 + inputs + time].is_some() {
                last_use[left as usize].get_or_insert(time);
                last_use[right as usize].get_or_insert(time);
            }
        }

        let as_slot = |index: usize| u16::try_from(index).expect("a stage has a few thousand values");
        let mut slot_of: Vec<u16> = (0..=inputs).map(as_slot).collect();
        let mut free: Vec<_> = (1..=inputs).filter(|&id| last_use[id].is_none()).map(as_slot).collect();
        let (mut slots, mut ops) = (inputs + 1, Vec::new());
        for (time, &(left, right, pieces)) in self.ops.iter().enumerate() {
            if last_use[slot_of.len()].is_none() {
                slot_of.push(0);
                continue;
            }
            for id in [right as usize, left as usize] {
                if last_use[id].take_if(|last| *last == time).is_some() {
                    free.push(slot_of[id]);
                }
            }
            let target = free.pop().unwrap_or_else(|| {
                slots += 1;
                as_slot(slots - 1)
            });
            ops.push(Op { target, left: slot_of[left as usize], right: slot_of[right as usize], pieces });
            slot_of.push(target);
        }
        Program::new(ops, ids.iter().map(|&id| slot_of[id]).collect(), slots)
    }
}

/// The columns of one stage of one row.
pub(super) struct Columns {
    pub strip: Strip,
    pub weighing: Weighing,
    /// Bit 0 is the stage's lowest column.
    pub holes: u64,
    /// The masks of the stage's columns.
    pub masks: Vec<u64>,
    pub count: usize,
}

impl Columns {
    /// What arrives at each of `masks` as the new mask.
    pub fn run(&self, trace: &mut Trace, front: Front) -> Vec<Arrivals> {
        let mut arrivals = vec![Arrivals::default(); self.masks.len()];
        self.descend(trace, self.count, 0, &front, &mut arrivals);
        arrivals
    }

    /// Depth first, so that a value is used soon after it is made.
    fn descend(&self, trace: &mut Trace, left: usize, new: u64, front: &Front, out: &mut [Arrivals]) {
        let Some(column) = left.checked_sub(1) else {
            if let Ok(index) = self.masks.binary_search(&new) {
                out[index] = front.each_ref().map(|values| values.first().copied().flatten());
            }
            return;
        };
        let top_clear = self.masks.partition_point(|&mask| mask >> column == 0);
        for below in [0, 1] {
            let mut next = Front::default();
            let edges = self.strip.edges(self.holes >> column & 1 == 1, self.weighing);
            for edge in edges.filter(|edge| edge.below == below) {
                let values = &front[edge.from];
                let (clear, set) = values.split_at(top_clear.min(values.len()));
                let (source, target) = ([clear, set][edge.above], &mut next[edge.to]);
                target.resize(target.len().max(source.len()), None);
                for (sum, value) in target.iter_mut().zip(source) {
                    let value = value.map(|v| Value { pieces: v.pieces + edge.pieces, ..v });
                    *sum = trace.add(*sum, value);
                }
            }
            if next.iter().any(|values| !values.is_empty()) {
                self.descend(trace, column, new | (below as u64) << column, &next, out);
            }
        }
    }
}
