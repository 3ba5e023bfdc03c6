//! One row of the transfer matrix, compiled into small programs. `docs/sweep.md` follows one by hand.
//!
//! A block's input is a *slice* for each product state that reaches it: the old vector's entries for all ways to
//! go on from that product state, summed over the ways to get there. A stage reads the next few columns. It leaves
//! one smaller block for each way that the new state can go through them, and *spills* the slices of those.
//! The blocks are independent, and the last stage writes the new vector.

use rustc_hash::FxHashMap;

use super::classes::{self, BlockClass};
use super::recording::{Compiled, Recording, Value};
use super::trace::{FrontEntry, Stage, TracedChild};
use super::transition_weight::StepWeights;
use crate::arith::kernel::{ABSENT, Program, SliceRun};
use crate::methods::sweep::layout::{Layout, Stages};
use crate::model::Numbering;
use crate::model::states::{Node, Product};
use crate::runtime::Context;

pub(crate) struct Step {
    /// For each stage but the last, one for each class of block. The first stage has one class.
    pub(crate) splits: Vec<Vec<StageProgram>>,
    pub(crate) leaves: Vec<LeafProgram>,
    /// Where the first stage's slices start: each is the whole old vector.
    pub(crate) first_slices: Vec<usize>,
    /// The longest slice that may be absent.
    pub(crate) zero_lines: usize,
    /// The lines of the new vector.
    pub lines: usize,
    /// No entry of the new vector is a sum of more old ones than this, each counted by its weight.
    pub most_terms: f64,
}

/// What a stage other than the last does to one class of block.
pub(crate) struct StageProgram {
    pub passes: Vec<SlicePass>,
    /// In the order of their blocks.
    pub children: Vec<Child>,
    pub spill_lines: usize,
}

/// The work for the slices that end at one old node. They are equally long, and each position is on its own.
pub(crate) struct SlicePass {
    pub program: Program,
    pub inputs: Vec<SliceRun>,
    /// The lines of each slice that the pass reads or spills. Its spills lie side by side, after those of the
    /// pass before.
    pub lines: usize,
}

/// One of the smaller blocks that a stage leaves.
pub(crate) struct Child {
    pub lines: usize,
    pub origin: BlockOrigin,
    /// Pieces whose weight its origin lacks.
    pub pieces: usize,
}

pub(crate) enum BlockOrigin {
    Computed {
        class: usize,
        /// For each product state of its class, the line of the spill at which its slice starts.
        slices: Vec<usize>,
    },
    /// The child of this number has the same slices, and so the same result.
    Duplicate(usize),
}

/// What the last stage does to one class of block.
pub(crate) struct LeafProgram {
    pub program: Program,
    pub inputs: Vec<SliceRun>,
}

impl Step {
    /// Compiling an addition takes about as long as carrying it out on this many entries, over a whole row sequence.
    const COMPILING_ENTRIES: f64 = 40.0;
    /// The lanes that stay empty, on average, in the last batch of leaves of a class.
    const IDLE_LANES: f64 = 8.0;

    pub fn compile(
        product: &Product,
        layouts: [&Layout; 2],
        stages: &Stages,
        step_weights: StepWeights,
        context: Context,
    ) -> Self {
        let compiler = StepCompiler { product, old: layouts[0], new: layouts[1] };
        let roots = product.layers[0].product_states.len();
        let mut classes = vec![whole_vector(product)];
        let mut splits = Vec::new();
        let mut zero_lines = 0;
        for index in 0..stages.count() - 1 {
            let stage = Stage::new(product, layouts, step_weights, stages.columns(index));
            let traced = context.map(classes.len(), |class| compiler.trace(&stage, &classes[class], index == 0));
            let (exact, exact_classes) = exact_classes(&classes, &traced);
            let overhead = compiler.overhead(stages, index, &classes);
            let size = |product_state| {
                compiler.old.entries(stage.columns.end, compiler.old_node(stage.columns.end, product_state))
            };
            let (merged, served_by) = classes::merge(&exact, |product_state| size(product_state) as f64, overhead);
            let split = |(traced, exact_classes): (Traced, Vec<u32>)| {
                let child_classes: Vec<_> = exact_classes.into_iter().map(|class| served_by[class as usize]).collect();
                compiler.split(traced, stage.columns.end, &child_classes, &merged)
            };
            splits.push(traced.into_iter().zip(exact_classes).map(split).collect());
            if merged.len() < exact.len() {
                zero_lines = compiler.old.largest_block_lines(stage.columns.end).max(zero_lines);
            }
            classes = merged;
        }
        let stage = Stage::new(product, layouts, step_weights, stages.leaves());
        let leaves = context.map(classes.len(), |class| compiler.leaf(&stage, &classes[class]));
        Self {
            splits,
            leaves,
            first_slices: vec![0; roots],
            zero_lines,
            lines: compiler.new.lines(),
            most_terms: product.most_ways_in(|placing| step_weights.of(placing).growth),
        }
    }
}

/// How many slices the first stage of an unweighted step spills, by the old node that they start from.
pub(crate) fn first_slices(product: &Product, layouts: [&Layout; 2], stages: &Stages) -> Vec<f64> {
    let compiler = StepCompiler { product, old: layouts[0], new: layouts[1] };
    let stage = Stage::new(product, layouts, StepWeights::NONE, stages.columns(0));
    let traced = compiler.trace(&stage, &whole_vector(product), true);
    compiler.spilled(&traced, stage.columns.end).by_node.iter().map(|slices| slices.len() as f64).collect()
}

fn whole_vector(product: &Product) -> BlockClass {
    BlockClass { node: 0, product_states: (0..product.layers[0].product_states.len() as u32).collect(), blocks: 1.0 }
}

struct StepCompiler<'a> {
    product: &'a Product,
    old: &'a Layout,
    new: &'a Layout,
}

/// A stage other than the last, run on symbols for one class of block.
struct Traced {
    recording: Recording,
    /// One for each input of the recording.
    inputs: Vec<SliceRun>,
    children: Vec<TracedChild>,
    /// For each child, the pieces whose weight all its values still lack.
    pending: Vec<u16>,
    /// For each child, the one with the same values that is computed. That may be itself.
    originals: Vec<usize>,
}

impl Traced {
    fn computed(&self) -> impl Iterator<Item = &TracedChild> {
        self.children.iter().enumerate().filter(|&(index, _)| self.originals[index] == index).map(|(_, child)| child)
    }
}

/// The values that a stage spills.
struct Spilled {
    /// By the old node that their slices start from, which is also their pass.
    by_node: Vec<Vec<u32>>,
    /// For each value of the recording, its index in that list.
    place_in_pass: Vec<Option<u32>>,
}

/// For each child, the child that is computed in its place. Of those with the same values, the one with the fewest
/// pending pieces gives the others by a product.
fn originals(children: &[TracedChild], pending: &[u16]) -> Vec<usize> {
    let mut lightest = FxHashMap::default();
    for (index, child) in children.iter().enumerate() {
        let original = lightest.entry(child).or_insert(index);
        if pending[index] < pending[*original] {
            *original = index;
        }
    }
    children.iter().map(|child| lightest[child]).collect()
}

/// The distinct classes among all children, and for each parent the classes of those that it computes.
fn exact_classes(parents: &[BlockClass], traced: &[Traced]) -> (Vec<BlockClass>, Vec<Vec<u32>>) {
    let mut numbers = Numbering::default();
    let mut classes = Vec::new();
    let mut key = Vec::new();
    let mut by_parent = Vec::new();
    for (parent, traced) in parents.iter().zip(traced) {
        let number = |child: &TracedChild| {
            key.clear();
            key.push(child.node);
            key.extend(child.values.iter().map(|&(product_state, _)| product_state));
            let number = numbers.number_list(&key);
            if number as usize == classes.len() {
                classes.push(BlockClass { node: child.node, product_states: key[1..].to_vec(), blocks: 0.0 });
            }
            classes[number as usize].blocks += parent.blocks;
            number
        };
        by_parent.push(traced.computed().map(number).collect());
    }
    (classes, by_parent)
}

impl StepCompiler<'_> {
    fn old_node(&self, column: usize, product_state: u32) -> Node {
        self.product.layers[column].product_states[product_state as usize].old
    }

    /// What one more class of child of this stage costs, in blocks of that class.
    fn overhead(&self, stages: &Stages, stage: usize, parents: &[BlockClass]) -> f64 {
        if stage + 2 < stages.count() {
            let run_lines = self.old.largest_block_lines(stages.columns(stage + 1).end);
            return Step::COMPILING_ENTRIES * 4.0 / (run_lines * self.old.per_line).max(1) as f64;
        }
        let batches = parents.iter().map(|parent| parent.blocks).sum::<f64>() / stages.batch(stage) as f64;
        Step::COMPILING_ENTRIES + if self.old.per_line > 1 { Step::IDLE_LANES * batches } else { 0.0 }
    }

    /// The slices are equal in the first stage, where each is the whole old vector.
    fn trace(&self, stage: &Stage, class: &BlockClass, slices_are_equal: bool) -> Traced {
        let mut recording = Recording::new();
        let mut inputs = Vec::new();
        let (mut front, mut values) = (Vec::new(), Vec::new());
        for (slice, &product_state) in class.product_states.iter().enumerate() {
            if slices_are_equal && slice > 0 {
                front.push(FrontEntry { product_state, start: 0 });
                continue;
            }
            front.push(FrontEntry { product_state, start: values.len() });
            for infix in stage.infixes_from(self.old_node(stage.columns.start, product_state)) {
                values.push(recording.input(infix.end));
                let lines = self.old.block_lines(stage.columns.end, infix.end);
                inputs.push(SliceRun { slice, start: infix.entry / self.old.per_line, lines });
            }
        }
        let mut children = stage.trace(&mut recording, class.node, front, values);
        let mut pending = Vec::with_capacity(children.len());
        for child in &mut children {
            let least = child.values.iter().map(|(_, value)| value.pieces).min().unwrap_or(0);
            child
                .values
                .iter_mut()
                .for_each(|(_, value)| *value = Value { id: recording.settle(*value, least), pieces: 0 });
            pending.push(least);
        }
        Traced { originals: originals(&children, &pending), recording, inputs, children, pending }
    }

    /// A value that several children need is spilled once. The stage ends before this column.
    fn spilled(&self, traced: &Traced, column: usize) -> Spilled {
        let mut by_node = vec![Vec::new(); self.old.diagram.nodes(column)];
        let mut place_in_pass = vec![None; traced.recording.values()];
        for &(product_state, value) in traced.computed().flat_map(|child| &child.values) {
            let list = &mut by_node[self.old_node(column, product_state) as usize];
            place_in_pass[value.id as usize].get_or_insert_with(|| {
                list.push(value.id);
                list.len() as u32 - 1
            });
        }
        Spilled { by_node, place_in_pass }
    }

    fn split(&self, traced: Traced, column: usize, child_classes: &[usize], classes: &[BlockClass]) -> StageProgram {
        let Spilled { by_node: spilled, place_in_pass } = self.spilled(&traced, column);
        let Traced { recording, inputs, children, pending, originals } = traced;
        let run_lines = |node: usize| self.old.block_lines(column, node as Node);
        let mut pass_starts = vec![0];
        for (node, list) in spilled.iter().enumerate() {
            pass_starts.push(pass_starts[node] + list.len() * run_lines(node));
        }

        let mut child_classes = child_classes.iter();
        let compile_child = |(index, child): (usize, &TracedChild)| {
            let lines = self.new.block_lines(column, child.node);
            let original = originals[index];
            if original != index {
                return Child {
                    lines,
                    origin: BlockOrigin::Duplicate(original),
                    pieces: (pending[index] - pending[original]).into(),
                };
            }
            let mut values = child.values.iter().peekable();
            let mut slice = |product_state: u32| {
                let (_, value) = values.next_if(|(present, _)| *present == product_state)?;
                let node = self.old_node(column, product_state) as usize;
                Some(pass_starts[node] + place_in_pass[value.id as usize]? as usize * run_lines(node))
            };
            let class = *child_classes.next().expect("each child that is computed has a class");
            let slices = classes[class]
                .product_states
                .iter()
                .map(|&product_state| slice(product_state).unwrap_or(ABSENT))
                .collect();
            Child { lines, origin: BlockOrigin::Computed { class, slices }, pieces: pending[index].into() }
        };
        let children = children.iter().enumerate().map(compile_child).collect();
        let pass = |(node, Compiled { program, groups }): (usize, Compiled)| SlicePass {
            program,
            inputs: groups.into_iter().map(|input| inputs[input]).collect(),
            lines: run_lines(node),
        };
        let passes =
            recording.finish(&spilled, 1).into_iter().enumerate().filter(|(node, _)| !spilled[*node].is_empty());
        StageProgram { passes: passes.map(pass).collect(), children, spill_lines: pass_starts[spilled.len()] }
    }

    fn leaf(&self, stage: &Stage, class: &BlockClass) -> LeafProgram {
        let column = stage.columns.start;
        let per_line = self.old.per_line;
        let mut recording = Recording::new();
        let mut lines = Vec::new();
        let (mut front, mut values) = (Vec::new(), Vec::new());
        for (slice, &product_state) in class.product_states.iter().enumerate() {
            front.push(FrontEntry { product_state, start: values.len() });
            let length = self.old.block_lines(column, self.old_node(column, product_state));
            values.extend((0..length * per_line).map(|_| recording.input(0)));
            lines.extend((0..length).map(|start| SliceRun { slice, start, lines: 1 }));
        }

        let mut sums = Vec::new();
        for child in stage.trace(&mut recording, class.node, front, values) {
            let terms = child.values.into_iter().map(|(_, value)| value);
            sums.push(terms.reduce(|sum, term| recording.add(sum, term)).unwrap_or(Value::ZERO));
        }
        let mut outputs: Vec<_> = sums.into_iter().map(|sum| recording.settle(sum, 0)).collect();
        outputs.resize(self.new.entries(column, class.node), Value::ZERO.id);
        let Compiled { program, groups } = recording.finish(&[outputs], per_line).swap_remove(0);

        let mut inputs: Vec<SliceRun> = Vec::new();
        for line in groups.into_iter().map(|group| lines[group]) {
            match inputs.last_mut().filter(|run| run.slice == line.slice && run.start + run.lines == line.start) {
                Some(run) => run.lines += 1,
                None => inputs.push(line),
            }
        }
        LeafProgram { program, inputs }
    }
}
