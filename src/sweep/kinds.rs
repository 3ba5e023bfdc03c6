//! Which blocks share a program.
//!
//! A block's work is fixed by its node of the new diagram and the junctions that reach it. Large tile sets
//! have thousands of such sets, most of them rare. Those are served by the program for a larger set, and the
//! junctions that they lack read zeros: some wasted additions, for far less compiling and fuller lanes.

use crate::states::Node;

#[derive(Clone, Debug)]
pub(super) struct Kind {
    pub node: Node,
    /// In increasing order.
    pub junctions: Vec<u32>,
    /// How many blocks of a vector are of this kind.
    pub blocks: f64,
}

/// Fewer kinds that serve all of these, and which one serves each. `size` is the work that a junction brings
/// to a block, and each kind costs as much as `overhead` more blocks of it would.
pub(super) fn merge(exact: &[Kind], size: impl Fn(u32) -> f64, overhead: f64) -> (Vec<Kind>, Vec<usize>) {
    let mut order: Vec<_> = (0..exact.len()).collect();
    order.sort_by(|&a, &b| exact[a].node.cmp(&exact[b].node).then(exact[b].blocks.total_cmp(&exact[a].blocks)));
    let (mut merged, mut sizes): (Vec<Kind>, Vec<f64>) = (Vec::new(), Vec::new());
    let mut served_by = vec![0; exact.len()];
    for same_node in order.chunk_by(|&a, &b| exact[a].node == exact[b].node) {
        let first = merged.len();
        for &index in same_node {
            let kind = &exact[index];
            let own_size: f64 = kind.junctions.iter().map(|&junction| size(junction)).sum();
            let (mut cheapest, mut least_cost) = (merged.len(), own_size * (kind.blocks + overhead));
            for (host, other) in merged.iter().enumerate().skip(first) {
                let growth: f64 = lacking(other, kind).map(&size).sum();
                let cost = growth * (other.blocks + overhead) + (sizes[host] + growth) * kind.blocks;
                if cost < least_cost {
                    (cheapest, least_cost) = (host, cost);
                }
            }
            if cheapest == merged.len() {
                merged.push(Kind { node: kind.node, junctions: Vec::new(), blocks: 0.0 });
                sizes.push(0.0);
            }
            let added: Vec<_> = lacking(&merged[cheapest], kind).collect();
            sizes[cheapest] += added.iter().map(|&junction| size(junction)).sum::<f64>();
            let host = &mut merged[cheapest];
            host.junctions.extend(added);
            host.junctions.sort();
            host.blocks += kind.blocks;
            served_by[index] = cheapest;
        }
    }
    (merged, served_by)
}

fn lacking(host: &Kind, guest: &Kind) -> impl Iterator<Item = u32> {
    guest.junctions.iter().copied().filter(|junction| host.junctions.binary_search(junction).is_err())
}
