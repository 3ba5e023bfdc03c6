//! Additions on symbols, recorded and turned into programs.

use crate::kernel::{Op, Program};

/// A recorded value times the weight of `pieces`. Weights stay pending for as long as possible, since two
/// values with the same pending weight are added without a product.
#[derive(Clone, Copy, Debug)]
pub(super) struct Value {
    pub id: u32,
    pub pieces: u16,
}

impl Value {
    pub const ZERO: Self = Self { id: 0, pieces: 0 };
}

/// Value 0 is zero, the inputs follow, and each sum defines one more. Each value belongs to one *pass*, and
/// only values of one pass are ever added.
pub(super) struct Recording {
    inputs: usize,
    /// For each value.
    passes: Vec<u32>,
    sums: Vec<Sum>,
}

/// left + weight(pieces) · right
#[derive(Clone, Copy)]
struct Sum {
    left: u32,
    right: u32,
    pieces: u16,
}

/// One pass's program, and which groups of inputs it reads.
pub(super) struct Compiled {
    pub program: Program,
    pub groups: Vec<usize>,
}

impl Recording {
    pub fn new() -> Self {
        Self { inputs: 0, passes: vec![0], sums: Vec::new() }
    }

    /// One more input. All come before the first sum.
    pub fn input(&mut self, pass: u32) -> Value {
        self.inputs += 1;
        self.passes.push(pass);
        Value { id: self.inputs as u32, pieces: 0 }
    }

    pub fn values(&self) -> usize {
        self.passes.len()
    }

    fn record(&mut self, sum: Sum) -> u32 {
        self.sums.push(sum);
        self.passes.push(self.passes[sum.right as usize]);
        self.passes.len() as u32 - 1
    }

    pub fn add(&mut self, a: Value, b: Value) -> Value {
        let (light, heavy) = if a.pieces <= b.pieces { (a, b) } else { (b, a) };
        let id = self.record(Sum { left: light.id, right: heavy.id, pieces: heavy.pieces - light.pieces });
        Value { id, ..light }
    }

    /// Multiplies in all of the pending weight but that of `kept` pieces.
    pub fn settle(&mut self, value: Value, kept: u16) -> u32 {
        match value.pieces - kept {
            0 => value.id,
            pieces => self.record(Sum { left: 0, right: value.id, pieces }),
        }
    }

    /// A program for each pass's list of outputs. Sums that no output needs are dropped, and so is each group
    /// of that many consecutive inputs that nothing reads.
    pub fn finish(self, outputs: &[Vec<u32>], group: usize) -> Vec<Compiled> {
        let mut last_uses = self.last_uses(outputs);
        let mut tiles: Vec<_> = outputs.iter().map(|_| Tile::default()).collect();
        let mut slot_of = vec![0; self.values()];
        for (number, first) in (1..=self.inputs).step_by(group).enumerate() {
            let ids = first..first + group;
            if last_uses[ids.clone()].iter().any(|&last| last != UNUSED) {
                let tile = &mut tiles[self.passes[first] as usize];
                tile.groups.push(number);
                ids.clone().for_each(|id| slot_of[id] = tile.fresh_slot());
                tile.free.extend(ids.filter(|&id| last_uses[id] == UNUSED).map(|id| slot_of[id]));
            }
        }
        for (id, sum) in (self.inputs + 1..).zip(&self.sums) {
            if last_uses[id] == UNUSED {
                continue;
            }
            let tile = &mut tiles[self.passes[id] as usize];
            for operand in [sum.right as usize, sum.left as usize] {
                if last_uses[operand] == id as u32 {
                    last_uses[operand] = UNUSED;
                    tile.free.push(slot_of[operand]);
                }
            }
            slot_of[id] = tile.free.pop().unwrap_or_else(|| tile.fresh_slot());
            let op = Op { target: slot_of[id], left: slot_of[sum.left as usize], right: slot_of[sum.right as usize] };
            tile.program.push(op, sum.pieces);
        }
        let compiled = |(tile, outputs): (Tile, &Vec<u32>)| Compiled {
            program: tile.program.ending_with(outputs.iter().map(|&id| slot_of[id as usize]).collect(), tile.slots + 1),
            groups: tile.groups,
        };
        tiles.into_iter().zip(outputs).map(compiled).collect()
    }

    /// For each value, the last sum that reads it.
    fn last_uses(&self, outputs: &[Vec<u32>]) -> Vec<u32> {
        let mut last_uses = vec![UNUSED; self.values()];
        last_uses[0] = KEPT;
        outputs.iter().flatten().for_each(|&id| last_uses[id as usize] = KEPT);
        for (id, sum) in (self.inputs + 1..self.values()).zip(&self.sums).rev() {
            if last_uses[id] != UNUSED {
                for operand in [sum.left as usize, sum.right as usize] {
                    last_uses[operand] = last_uses[operand].max(id as u32);
                }
            }
        }
        last_uses
    }
}

/// In place of a last use.
const UNUSED: u32 = 0;
const KEPT: u32 = u32::MAX;

/// The slots of one program, while they are handed out. Slot 0 is zero.
#[derive(Default)]
struct Tile {
    slots: u32,
    free: Vec<u32>,
    groups: Vec<usize>,
    program: Program,
}

impl Tile {
    fn fresh_slot(&mut self) -> u32 {
        self.slots += 1;
        self.slots
    }
}
