//! The automaton that joins the two halves of a board.
//!
//! Let f(n) be the sweep's vector after n rows. If the rule is unchanged upside down, the lower half of a board has the
//! same vectors as the upper half. So, with a *gap* of g rows between the halves,
//!
//! count(n + g + m) = Σ f(n)[a] · G(a, b) · f(m)[b].
//!
//! G is an automaton over columns like that of a row: it reads b, and writes each a that fits. For [`tiles`] the gap is
//! so tall that no tile belongs to both halves. For [`attacks`] it has no rows at all.

mod attacks;
mod tiles;

use super::automaton::Definition;
use super::compile::Coverage;
use crate::problem::description::Rule;

/// The rows of the gap.
pub(super) fn rows(rule: &Rule) -> usize {
    if rule.is_tiles() { rule.reach().rows } else { 0 }
}

/// The automaton of G, unless it is too large. The rule must reach at least one row, and be the same upside down.
pub(super) fn compile(rule: &Rule, coverage: Coverage) -> Option<Definition> {
    match rule {
        Rule::Tiles(tiles) => tiles::compile(rule, tiles, coverage),
        Rule::Attacks(offsets) => attacks::compile(rule, offsets),
    }
}
