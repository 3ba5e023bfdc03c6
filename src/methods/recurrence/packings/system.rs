//! A sequence as the walks of a directed graph: term h counts those of h edges from a start to an end.

use num_bigint::{BigInt, BigUint};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use crate::model::Numbering;
use crate::problem::Result;
use crate::runtime::{Context, Cost, work};

/// `ways` parallel edges into a node. As a start, it says that so many walks begin at the node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct MultiEdge {
    pub to: u32,
    pub ways: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Vertex {
    pub edges: Vec<MultiEdge>,
    pub is_end: bool,
    /// Whether a walk can be at this node when its length is the index of a wanted term.
    pub is_sampled: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct System {
    pub nodes: Vec<Vertex>,
    pub starts: Vec<MultiEdge>,
}

/// The edges with their targets renamed, and parallel ones joined. Their sum fits a word, since each way out of a
/// state was listed one by one.
fn renamed(edges: &[MultiEdge], name: impl Fn(u32) -> Option<u32>) -> Vec<MultiEdge> {
    let mut edges: Vec<_> = edges.iter().filter_map(|edge| Some(MultiEdge { to: name(edge.to)?, ..*edge })).collect();
    edges.sort_unstable();
    let join = |same: &[MultiEdge]| MultiEdge { to: same[0].to, ways: same.iter().map(|edge| edge.ways).sum() };
    edges.chunk_by(|a, b| a.to == b.to).map(join).collect()
}

/// The sum of the values at the ends of some edges.
pub(crate) fn sum_over(edges: &[MultiEdge], values: &[BigUint]) -> BigUint {
    let mut sum = BigUint::ZERO;
    for &MultiEdge { to, ways } in edges {
        match ways {
            1 => sum += &values[to as usize],
            _ => sum += &values[to as usize] * ways,
        }
    }
    sum
}

impl System {
    pub fn edge_count(&self) -> f64 {
        self.nodes.iter().map(|node| node.edges.len() as f64).sum()
    }

    /// The same terms from fewer nodes: those that have as many edges into each class form one class.
    /// `before_pass` is called before each pass over the edges.
    pub(super) fn merged<E>(&self, before_pass: &mut dyn FnMut() -> Result<(), E>) -> Result<Self, E> {
        let mut classes: Vec<u32> = self.nodes.iter().map(|node| node.is_end.into()).collect();
        let mut count = 0;
        loop {
            before_pass()?;
            let mut finer = Numbering::default();
            let edges_by_class = |node: &Vertex| renamed(&node.edges, |to| Some(classes[to as usize]));
            classes = self
                .nodes
                .iter()
                .zip(&classes)
                .map(|(node, &class)| finer.number((class, edges_by_class(node))))
                .collect();
            if finer.items().len() == count {
                break;
            }
            count = finer.items().len();
        }
        let class_of = |node: u32| Some(classes[node as usize]);
        let mut nodes = vec![Vertex::default(); count];
        for (node, &class) in self.nodes.iter().zip(&classes) {
            let is_sampled = node.is_sampled || nodes[class as usize].is_sampled;
            nodes[class as usize] = Vertex { edges: renamed(&node.edges, class_of), is_end: node.is_end, is_sampled };
        }
        Ok(Self { nodes, starts: renamed(&self.starts, class_of) })
    }

    /// The wanted terms obey a recurrence of at most this order, which is at least 1. At each wanted length, the
    /// walks so far are a vector on the sampled nodes, and one matrix leads from each such vector to the next.
    pub fn order_bound(&self) -> usize {
        self.nodes.iter().filter(|node| node.is_sampled).count().max(1)
    }

    /// The growth of the terms is judged on walks of this many edges.
    pub(super) const SAMPLE_EDGES: usize = 128;

    /// The bits of the most walks of this length that start at one node.
    fn bits_of_walks(&self, length: usize) -> f64 {
        let mut walks = vec![1.0; self.nodes.len()];
        let mut bits = 0.0;
        for _ in 0..length {
            let longer = |node: &Vertex| node.edges.iter().map(|edge| edge.ways as f64 * walks[edge.to as usize]).sum();
            walks = self.nodes.iter().map(longer).collect();
            let most = walks.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
            walks.iter_mut().for_each(|count| *count /= most);
            bits += most.log2();
        }
        bits
    }

    /// About the bits that a term gains with each edge.
    pub fn bits_per_edge(&self) -> f64 {
        let half = Self::SAMPLE_EDGES / 2;
        ((self.bits_of_walks(2 * half) - self.bits_of_walks(half)) / half as f64).max(0.0)
    }

    /// For a strongly connected system, an upper bound on the bits that its terms gain with each edge. It is 0 for a
    /// single cycle. No eigenvalue of M^n exceeds the largest sum of a row of M^n.
    pub(super) fn most_bits_per_edge(&self) -> f64 {
        self.bits_of_walks(Self::SAMPLE_EDGES) / Self::SAMPLE_EDGES as f64
    }

    /// The cost of walks of this many edges, whose counts end with this many bits.
    pub fn walking_cost(&self, length: f64, bits: f64, threads: usize) -> Cost {
        let nodes = self.nodes.len() as f64;
        let additions = self.edge_count() * (3.0 * work::STEP + bits / 64.0 * work::LIMB_PASS);
        let work = length * (additions + (nodes + 1.0) * work::ALLOCATION) / self.useful_threads(threads) as f64;
        Cost { work, bytes: nodes * (bits / 2.0 + 150.0) }
    }

    fn useful_threads(&self, available: usize) -> usize {
        const PARALLEL_NODES: usize = 500;
        if self.nodes.len() < PARALLEL_NODES { 1 } else { available }
    }

    /// The terms 0, `step`, 2·`step`, ….
    pub fn terms(&self, step: u64, count: usize, context: Context) -> Result<Vec<BigInt>> {
        let context = context.with_threads(self.useful_threads(context.threads()));
        let mut to_an_end: Vec<BigUint> = self.nodes.iter().map(|node| node.is_end.into()).collect();
        let mut terms = vec![sum_over(&self.starts, &to_an_end).into()];
        while terms.len() < count {
            for _ in 0..step {
                to_an_end = context.map(self.nodes.len(), |node| sum_over(&self.nodes[node].edges, &to_an_end));
                context.one_of(count).one_of(step as usize).done()?;
            }
            terms.push(sum_over(&self.starts, &to_an_end).into());
        }
        Ok(terms)
    }

    /// The strongly connected parts that have an edge. Each counts the walks from its first node back to that.
    pub fn components(&self) -> Vec<Self> {
        let edges = (0..).zip(&self.nodes).flat_map(|(from, node)| node.edges.iter().map(move |edge| (from, edge.to)));
        // Tarjan's search would recurse as deep as a path is long.
        let components = kosaraju_scc(&DiGraph::<(), (), u32>::from_edges(edges));
        let induced = components.iter().map(|members| self.induced_by(members));
        induced.filter(|component| component.edge_count() > 0.0).collect()
    }

    /// The walks within these nodes from the first of them back to that.
    fn induced_by(&self, members: &[NodeIndex]) -> Self {
        let numbers: FxHashMap<_, u32> = members.iter().map(|member| member.index() as u32).zip(0..).collect();
        let node = |member: &NodeIndex| Vertex {
            edges: renamed(&self.nodes[member.index()].edges, |to| numbers.get(&to).copied()),
            is_end: *member == members[0],
            is_sampled: true,
        };
        Self { nodes: members.iter().map(node).collect(), starts: vec![MultiEdge { to: 0, ways: 1 }] }
    }
}
