//! Additions on symbols, recorded and turned into programs.

use crate::arith::kernel::{Op, Program};

/// A recorded value times the weight of `pieces`. Weights stay pending for as long as possible, since two
/// values with the same pending weight are added without a product.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    /// The pass of each value.
    passes: Vec<u32>,
    sums: Vec<RecordedSum>,
    /// For each value, the latest sum whose newer operand it is. The earlier ones hang on that.
    latest_uses: Vec<u32>,
}

/// left + weight(pieces) · right
#[derive(Clone, Copy)]
struct RecordedSum {
    left: u32,
    right: u32,
    pieces: u16,
    /// The sum before it that has the same newer operand.
    earlier: u32,
}

/// One pass's program, and which groups of inputs it reads.
pub(super) struct Compiled {
    pub program: Program,
    pub groups: Vec<usize>,
}

impl Recording {
    /// A sum that is not found among this many is made again, which only costs time.
    const SUMS_SEARCHED: usize = 32;

    pub fn new() -> Self {
        Self { inputs: 0, passes: vec![0], sums: Vec::new(), latest_uses: vec![UNUSED] }
    }

    /// One more input. All come before the first sum.
    pub fn input(&mut self, pass: u32) -> Value {
        self.inputs += 1;
        self.passes.push(pass);
        self.latest_uses.push(UNUSED);
        Value { id: self.inputs as u32, pieces: 0 }
    }

    pub fn values(&self) -> usize {
        self.passes.len()
    }

    /// Many new states have the same old ones above them, so a sum is often there already.
    fn sum(&mut self, left: u32, right: u32, pieces: u16) -> u32 {
        let newer = left.max(right) as usize;
        let mut candidate = self.latest_uses[newer];
        for _ in 0..Self::SUMS_SEARCHED {
            let Some(sum) = (candidate as usize).checked_sub(self.inputs + 1).map(|index| &self.sums[index]) else {
                break;
            };
            if (sum.left, sum.right, sum.pieces) == (left, right, pieces) {
                return candidate;
            }
            candidate = sum.earlier;
        }
        let id = self.values() as u32;
        self.sums.push(RecordedSum { left, right, pieces, earlier: self.latest_uses[newer] });
        self.latest_uses[newer] = id;
        self.latest_uses.push(UNUSED);
        self.passes.push(self.passes[right as usize]);
        id
    }

    pub fn add(&mut self, a: Value, b: Value) -> Value {
        let (light, heavy) = if (a.pieces, a.id) <= (b.pieces, b.id) { (a, b) } else { (b, a) };
        let id = self.sum(light.id, heavy.id, heavy.pieces - light.pieces);
        Value { id, ..light }
    }

    /// Multiplies in all of the pending weight but that of `kept` pieces.
    pub fn settle(&mut self, value: Value, kept: u16) -> u32 {
        self.scaled(value.id, value.pieces - kept)
    }

    /// The product with this entry of the ring's table. Entry 0 is 1.
    pub fn scaled(&mut self, id: u32, entry: u16) -> u32 {
        if entry == 0 { id } else { self.sum(Value::ZERO.id, id, entry) }
    }

    /// A program for each pass's list of outputs. Sums that no output needs are dropped, and so is each group
    /// of that many consecutive inputs that nothing reads.
    pub fn finish(self, outputs: &[Vec<u32>], group: usize) -> Vec<Compiled> {
        let mut last_uses = self.last_uses(outputs);
        let mut tiles: Vec<_> = outputs.iter().map(|_| SlotAllocator::default()).collect();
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
        let compiled = |(tile, outputs): (SlotAllocator, &Vec<u32>)| Compiled {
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

/// In place of a value's last use: nothing reads the value.
const UNUSED: u32 = 0;
/// In place of a value's last use: the value is an output, or zero, so its slot is never freed.
const KEPT: u32 = u32::MAX;

/// The slots of one program, while they are handed out. Slot 0 is zero.
#[derive(Default)]
struct SlotAllocator {
    slots: u32,
    free: Vec<u32>,
    groups: Vec<usize>,
    program: Program,
}

impl SlotAllocator {
    fn fresh_slot(&mut self) -> u32 {
        self.slots += 1;
        self.slots
    }
}
