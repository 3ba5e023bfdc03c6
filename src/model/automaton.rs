//! The row automaton: how one row turns the cut above it into the cut below it, column by column.
//!
//! A *cut* lies between two rows. For each column it has a *symbol*, the set of cells below that are
//! already covered or attacked, with the nearest as bit 0. The automaton's state between two columns is
//! a *link*: what the pieces of this row claim in the columns to come.

use std::collections::BTreeMap;

pub(crate) type Symbol = u8;
pub(crate) type Link = u16;

/// One way to read a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Move {
    pub from: Link,
    pub above: Symbol,
    pub below: Symbol,
    pub to: Link,
    /// How many pieces it places.
    pub pieces: u8,
    /// Which pieces, as an index into [`Definition::placings`].
    pub placing: u16,
}

impl Move {
    pub fn pieces_in(moves: &[Self]) -> usize {
        moves.iter().map(|step| usize::from(step.pieces)).sum()
    }

    fn reversed(self) -> Self {
        Self { above: self.below, below: self.above, ..self }
    }
}

/// The way that a sweep travels. Going up takes the transpose of the matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Direction {
    Down,
    Up,
}

/// What the row has in one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Square {
    Free,
    Hole,
}

/// The cuts with which a board may end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// The empty one alone: no tile may stick out.
    Empty,
    /// All: an attack may leave the board.
    Any,
}

/// Which pieces a row gives their weight to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Weighing {
    None,
    /// All but one for each set bit of the cut below. This leaves the symmetric part of the matrix.
    Hidden,
    All,
}

impl Weighing {
    /// How many of a move's pieces are weighed, given the symbol below it.
    pub fn pieces(self, placed: u8, below: Symbol) -> u8 {
        match self {
            Self::None => 0,
            Self::Hidden => placed - below,
            Self::All => placed,
        }
    }
}

/// All that defines an automaton, whether it is compiled from a rule or written by hand.
#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub symbols: usize,
    pub links: usize,
    pub moves: Vec<Move>,
    pub moves_at_hole: Vec<Move>,
    /// The links with which an open row may start, and end. A wrapped row ends as it starts.
    pub first_links: Vec<Link>,
    pub last_links: Vec<Link>,
    pub ending: Ending,
    /// Each set of pieces that a move places, as indices of the rule's tiles. An attacking piece is 0. It
    /// stands in the move's column, and a tile has the top left corner of its box there.
    pub placings: Vec<Vec<usize>>,
    /// What each symbol is in the mirror, if the matrix commutes with it.
    pub mirror: Option<Vec<Symbol>>,
}

#[derive(Debug)]
pub(crate) struct Automaton {
    pub definition: Definition,
    /// By direction, then by square.
    tables: [[Table; 2]; 2],
    /// A set bit of the cut is a piece in the row above it, and there are no other pieces.
    pub cut_is_row: bool,
    /// The matrix is A·D, where A is symmetric and the diagonal D weighs the set bits of a cut.
    pub is_symmetric: bool,
}

/// Moves by their link and the symbol that they read.
#[derive(Debug)]
struct Table {
    moves: Vec<Move>,
    starts: Vec<u32>,
}

impl Table {
    fn new(mut moves: Vec<Move>, definition: &Definition) -> Self {
        moves.sort_unstable();
        let mut starts = vec![0; definition.links * definition.symbols + 1];
        for step in &moves {
            starts[usize::from(step.from) * definition.symbols + usize::from(step.above) + 1] += 1;
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        Self { moves, starts }
    }
}

impl Automaton {
    pub fn new(definition: Definition) -> Self {
        let lists = [&definition.moves, &definition.moves_at_hole];
        let down = lists.map(|moves| Table::new(moves.clone(), &definition));
        let up = lists.map(|moves| Table::new(moves.iter().map(|step| step.reversed()).collect(), &definition));

        let has_one_bit = definition.symbols == 2;
        let cut_is_row = has_one_bit
            && definition.ending == Ending::Any
            && definition.moves.iter().all(|step| step.pieces == step.below);
        // A walk that ends anywhere is closed by one more row, an empty one, if the cut is the row.
        let closes = definition.ending == Ending::Empty || cut_is_row;
        let reads_alike = has_one_bit && reads_both_cuts_alike(&definition.moves);
        let is_symmetric = closes && (reads_alike || cut_is_row && only_keeps_cuts_disjoint(&definition.moves));
        Self { tables: [down, up], cut_is_row, is_symmetric, definition }
    }

    /// The moves that read this symbol. Going up, each has its two symbols exchanged, so `above` is always
    /// the one read and `below` the one written.
    pub fn moves(&self, direction: Direction, square: Square, link: Link, read: Symbol) -> &[Move] {
        let table = &self.tables[direction as usize][square as usize];
        let index = usize::from(link) * self.definition.symbols + usize::from(read);
        &table.moves[table.starts[index] as usize..table.starts[index + 1] as usize]
    }

    /// The rows of cells that a cut spans.
    pub fn depth(&self) -> usize {
        self.definition.symbols.ilog2().max(1) as usize
    }

    /// What shows a cut's cell that is set.
    #[cfg(feature = "cli")]
    pub fn mark(&self) -> char {
        match self.definition.ending {
            Ending::Any if self.cut_is_row => 'K',
            Ending::Any => 'x',
            Ending::Empty => '|',
        }
    }

    /// A cut as its cells, from column 1, with a slash between rows of cells.
    #[cfg(feature = "cli")]
    pub fn picture(&self, cut: &[Symbol]) -> String {
        let cells =
            |row: usize| cut.iter().map(|symbol| if symbol >> row & 1 == 1 { self.mark() } else { '.' }).collect();
        (0..self.depth()).map(cells).collect::<Vec<String>>().join("/")
    }

    pub fn first_links(&self, wrapped: bool) -> Vec<Link> {
        if wrapped {
            (0..self.definition.links).map(|link| link as Link).collect()
        } else {
            self.definition.first_links.clone()
        }
    }

    pub fn may_end_row(&self, wrapped: bool, first: Link, last: Link) -> bool {
        if wrapped { first == last } else { self.definition.last_links.contains(&last) }
    }
}

/// Whether exchanging the two cuts maps the moves onto themselves, with the same hidden pieces.
fn reads_both_cuts_alike(moves: &[Move]) -> bool {
    let mut balance: BTreeMap<_, i32> = BTreeMap::new();
    for step in moves {
        let Some(hidden) = step.pieces.checked_sub(step.below) else { return false };
        *balance.entry((step.from, step.above, step.below, step.to, hidden)).or_default() += 1;
        *balance.entry((step.from, step.below, step.above, step.to, hidden)).or_default() -= 1;
    }
    balance.values().all(|&excess| excess == 0)
}

/// Whether the cut above does nothing but bar its set bits from the cut below. Between cuts that a row can
/// make, the matrix then says "these two are disjoint", which is symmetric.
fn only_keeps_cuts_disjoint(moves: &[Move]) -> bool {
    let is_disjoint = |step: &Move| step.above & step.below == 0;
    let has_twin = |step: &Move| step.below == 1 || moves.contains(&Move { above: 1 - step.above, ..*step });
    moves.iter().all(|step| is_disjoint(step) && has_twin(step))
}
