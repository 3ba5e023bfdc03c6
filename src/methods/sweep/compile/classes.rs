//! Which blocks share a program.
//!
//! A block's work is fixed by its node of the new diagram and the product states that reach it. Large tile sets
//! have thousands of such sets, most of them rare. Those are served by the program for a larger set, and the
//! product states that they lack read zeros: some wasted additions, for far less compiling and fuller lanes.

use crate::model::states::Node;

#[derive(Clone, Debug)]
pub(super) struct BlockClass {
    pub node: Node,
    /// In increasing order.
    pub product_states: Vec<u32>,
    /// How many blocks of a vector are of this class.
    pub blocks: f64,
}

/// Fewer classes that serve all of these, and which one serves each. `size` is the work that a product state brings
/// to a block, and each class costs as much as `overhead` more blocks of it would.
pub(super) fn merge(exact: &[BlockClass], size: impl Fn(u32) -> f64, overhead: f64) -> (Vec<BlockClass>, Vec<usize>) {
    let mut order: Vec<_> = (0..exact.len()).collect();
    order.sort_by(|&a, &b| exact[a].node.cmp(&exact[b].node).then(exact[b].blocks.total_cmp(&exact[a].blocks)));
    let mut merged: Vec<BlockClass> = Vec::new();
    let mut sizes: Vec<f64> = Vec::new();
    let mut served_by = vec![0; exact.len()];
    for same_node in order.chunk_by(|&a, &b| exact[a].node == exact[b].node) {
        let first = merged.len();
        for &index in same_node {
            let class = &exact[index];
            let own_size: f64 = class.product_states.iter().map(|&product_state| size(product_state)).sum();
            let (mut cheapest, mut least_cost) = (merged.len(), own_size * (class.blocks + overhead));
            for (host, other) in merged.iter().enumerate().skip(first) {
                let growth: f64 = lacking(other, class).map(&size).sum();
                let cost = growth * (other.blocks + overhead) + (sizes[host] + growth) * class.blocks;
                if cost < least_cost {
                    (cheapest, least_cost) = (host, cost);
                }
            }
            if cheapest == merged.len() {
                merged.push(BlockClass { node: class.node, product_states: Vec::new(), blocks: 0.0 });
                sizes.push(0.0);
            }
            let added: Vec<_> = lacking(&merged[cheapest], class).collect();
            sizes[cheapest] += added.iter().map(|&product_state| size(product_state)).sum::<f64>();
            let host = &mut merged[cheapest];
            host.product_states.extend(added);
            host.product_states.sort();
            host.blocks += class.blocks;
            served_by[index] = cheapest;
        }
    }
    (merged, served_by)
}

fn lacking(host: &BlockClass, guest: &BlockClass) -> impl Iterator<Item = u32> {
    guest
        .product_states
        .iter()
        .copied()
        .filter(|product_state| host.product_states.binary_search(product_state).is_err())
}
