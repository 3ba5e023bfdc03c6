//! A sequence as the walks of a directed graph: term h counts those of h edges from a start to an end.

use num_bigint::{BigInt, BigUint};
use num_traits::One;

use crate::arith::interval::Interval;
use crate::context::Context;
use crate::error::Result;
use crate::machine::rates;
use crate::method::Cost;
use crate::states::Numbering;

/// Some parallel edges, or as many walks' starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Edge {
    pub to: u32,
    pub ways: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    pub edges: Vec<Edge>,
    pub is_end: bool,
    /// A walk may be here after a number of edges whose term is wanted.
    pub is_sampled: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct System {
    pub nodes: Vec<Node>,
    pub starts: Vec<Edge>,
}

/// The edges with their targets renamed, and parallel ones joined. No cut has 2^64 ways out: they were listed.
fn renamed(edges: &[Edge], name: impl Fn(u32) -> Option<u32>) -> Vec<Edge> {
    let mut edges: Vec<_> = edges.iter().filter_map(|edge| Some(Edge { to: name(edge.to)?, ..*edge })).collect();
    edges.sort_unstable();
    let join = |same: &[Edge]| Edge { to: same[0].to, ways: same.iter().map(|edge| edge.ways).sum() };
    edges.chunk_by(|a, b| a.to == b.to).map(join).collect()
}

fn sum_over(edges: &[Edge], values: &[BigUint]) -> BigUint {
    let mut sum = BigUint::ZERO;
    for &Edge { to, ways } in edges {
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
    pub fn merged(&self, before_pass: &mut dyn FnMut() -> Result<()>) -> Result<Self> {
        let mut classes: Vec<u32> = self.nodes.iter().map(|node| node.is_end.into()).collect();
        let mut count = 0;
        loop {
            before_pass()?;
            let mut finer = Numbering::default();
            let outlook = |node: &Node| renamed(&node.edges, |to| Some(classes[to as usize]));
            classes =
                self.nodes.iter().zip(&classes).map(|(node, &class)| finer.number((class, outlook(node)))).collect();
            if std::mem::replace(&mut count, finer.items().len()) == count {
                break;
            }
        }
        let class_of = |node: u32| Some(classes[node as usize]);
        let mut nodes = vec![Node::default(); count];
        for (node, &class) in self.nodes.iter().zip(&classes) {
            let is_sampled = node.is_sampled || nodes[class as usize].is_sampled;
            nodes[class as usize] = Node { edges: renamed(&node.edges, class_of), is_end: node.is_end, is_sampled };
        }
        Ok(Self { nodes, starts: renamed(&self.starts, class_of) })
    }

    /// The wanted terms obey a recurrence of at most this order, which is at least 1. At each, the walks so far
    /// are a vector on the sampled nodes, and one matrix leads from each such vector to the next.
    pub fn order_bound(&self) -> usize {
        self.nodes.iter().filter(|node| node.is_sampled).count().max(1)
    }

    /// About the bits that a term gains with each edge.
    pub fn bits_per_edge(&self) -> f64 {
        const EDGES: usize = 64;
        let (mut walks, mut bits) = (vec![1.0; self.nodes.len()], 0.0);
        for length in 0..2 * EDGES {
            let longer = |node: &Node| node.edges.iter().map(|edge| edge.ways as f64 * walks[edge.to as usize]).sum();
            walks = self.nodes.iter().map(longer).collect();
            let most = walks.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
            walks.iter_mut().for_each(|count| *count /= most);
            bits += if length < EDGES { 0.0 } else { most.log2() };
        }
        (bits / EDGES as f64).max(0.0)
    }

    /// The cost of walks of this many edges, whose counts end with this many bits.
    pub fn walking_cost(&self, length: f64, bits: f64, threads: usize) -> Cost {
        let nodes = self.nodes.len() as f64;
        let additions = self.edge_count() * (rates::SPARSE_EDGE + bits * rates::LINEAR_BIT);
        let seconds = length * (additions + (nodes + 1.0) * rates::ALLOCATION) / self.useful_threads(threads) as f64;
        Cost { seconds, bytes: nodes * (bits / 2.0 + 150.0) }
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
                context.one_of(count).share(1.0 / step as f64).done()?;
            }
            terms.push(sum_over(&self.starts, &to_an_end).into());
        }
        Ok(terms)
    }

    /// The strongly connected parts that have an edge, by Kosaraju's two searches. Each counts the walks from
    /// its first node back to that.
    pub fn components(&self) -> Vec<Self> {
        let mut sources = vec![Vec::new(); self.nodes.len()];
        for (from, node) in self.nodes.iter().enumerate() {
            node.edges.iter().for_each(|edge| sources[edge.to as usize].push(from));
        }
        // For each node its component's first node, and its own number within it.
        let mut places: Vec<Option<(usize, u32)>> = vec![None; self.nodes.len()];
        let mut components = Vec::new();
        for first in self.finishing_order().into_iter().rev() {
            if places[first].is_some() {
                continue;
            }
            places[first] = Some((first, 0));
            let (mut members, mut searched) = (vec![first], 0);
            while let Some(&member) = members.get(searched) {
                for &source in &sources[member] {
                    if places[source].is_none() {
                        places[source] = Some((first, members.len() as u32));
                        members.push(source);
                    }
                }
                searched += 1;
            }
            let within = |node: u32| places[node as usize].filter(|place| place.0 == first).map(|place| place.1);
            let node = |&member: &usize| Node {
                edges: renamed(&self.nodes[member].edges, within),
                is_end: member == first,
                is_sampled: true,
            };
            let component = Self { nodes: members.iter().map(node).collect(), starts: vec![Edge { to: 0, ways: 1 }] };
            components.extend((component.edge_count() > 0.0).then_some(component));
        }
        components
    }

    /// The nodes in the order in which a depth-first search is done with them.
    fn finishing_order(&self) -> Vec<usize> {
        let (mut order, mut is_seen) = (Vec::new(), vec![false; self.nodes.len()]);
        for root in 0..self.nodes.len() {
            let is_new = !std::mem::replace(&mut is_seen[root], true);
            let mut path = Vec::from_iter(is_new.then(|| (root, self.nodes[root].edges.iter())));
            while let Some((node, edges)) = path.last_mut() {
                match edges.map(|edge| edge.to as usize).find(|&next| !is_seen[next]) {
                    Some(next) => {
                        is_seen[next] = true;
                        path.push((next, self.nodes[next].edges.iter()));
                    }
                    None => {
                        order.push(*node);
                        path.pop();
                    }
                }
            }
        }
        order
    }
}

/// The power method for a system's largest eigenvalue, which is the largest of its components'.
pub(super) struct Radius {
    /// The components that may still have it, each with a positive vector.
    contenders: Vec<(System, Vec<BigUint>)>,
}

impl Radius {
    /// `None` if the system has no cycle.
    pub fn new(system: &System) -> Option<Self> {
        let with_vector = |component: System| {
            let ones = vec![BigUint::one(); component.nodes.len()];
            (component, ones)
        };
        let contenders: Vec<_> = system.components().into_iter().map(with_vector).collect();
        (!contenders.is_empty()).then_some(Self { contenders })
    }

    pub fn contenders(&self) -> impl Iterator<Item = &System> {
        self.contenders.iter().map(|(component, _)| component)
    }

    /// A bracket that is a few units wide.
    pub fn bracket(&mut self, bits: u64, context: Context) -> Result<Interval> {
        const SETTLED_BITS: u64 = 3;
        loop {
            let improve = |(component, vector): &mut (System, Vec<BigUint>)| improve(component, vector, bits);
            let brackets: Vec<_> = self.contenders.iter_mut().map(improve).collect();
            let low = brackets.iter().map(|bracket| &bracket.low).max().cloned().unwrap_or_default();
            let high = brackets.iter().map(|bracket| &bracket.high).max().cloned().unwrap_or_default();
            let mut may_have_it = brackets.iter().map(|bracket| bracket.high >= low);
            self.contenders.retain(|_| may_have_it.next() == Some(true));
            if (&high - &low).bits() <= SETTLED_BITS {
                return Ok(Interval { low, high, bits });
            }
            context.share(0.0).done()?;
        }
    }
}

/// Takes a few steps of 1 + M, which converge even if M is periodic. By Collatz and Wielandt, M's largest
/// eigenvalue then lies between the least and the greatest growth of an entry.
fn improve(component: &System, vector: &mut Vec<BigUint>, bits: u64) -> Interval {
    const STEPS: usize = 16;
    /// Beyond those of the bracket. They cover the eigenvalue's whole part, and slow convergence.
    const GUARD_BITS: u64 = 96;
    for _ in 0..STEPS {
        *vector = component.nodes.iter().zip(&*vector).map(|(node, own)| sum_over(&node.edges, vector) + own).collect();
    }
    let least_bits = vector.iter().map(BigUint::bits).min().unwrap_or(0);
    vector.iter_mut().for_each(|entry| *entry >>= least_bits.saturating_sub(bits + GUARD_BITS));
    let growth = |(node, own): (&Node, &BigUint)| Interval::ratio(sum_over(&node.edges, vector), own.clone(), bits);
    let hull = |a: Interval, b: Interval| Interval { low: a.low.min(b.low), high: a.high.max(b.high), bits };
    component.nodes.iter().zip(&*vector).map(growth).reduce(hull).expect("a component has a node")
}
