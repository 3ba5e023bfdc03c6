//! The row automaton: how one row turns the state above it into the state below it, column by column.
//!
//! A *state* lies between two rows. For each column it has a *symbol*, the set of cells below that are
//! already covered or attacked, with the nearest as bit 0. The automaton's state between two columns is
//! an *automaton state*: what the pieces of this row claim in the columns to come.

use std::collections::BTreeMap;

pub(crate) type Symbol = u8;
pub(crate) type AutomatonState = u16;

/// One way to read a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Transition {
    pub from: AutomatonState,
    pub above: Symbol,
    pub below: Symbol,
    pub to: AutomatonState,
    /// How many pieces it places.
    pub pieces: u8,
    /// Which pieces, as an index into [`Definition::placings`].
    pub placing: u16,
}

impl Transition {
    pub fn pieces_in(transitions: &[Self]) -> usize {
        transitions.iter().map(|step| usize::from(step.pieces)).sum()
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

/// The states with which a board may end.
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
    /// Only the *hidden* pieces, which the state below does not show: all pieces, less one for each set bit of that
    /// state. This leaves the symmetric part of the matrix.
    Hidden,
    All,
}

impl Weighing {
    /// How many of a transition's pieces are weighed, given the symbol below it.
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
    pub automaton_states: usize,
    pub transitions: Vec<Transition>,
    pub transitions_at_hole: Vec<Transition>,
    /// The automaton states with which an open row may start, and end. A wrapped row ends as it starts.
    pub start_states: Vec<AutomatonState>,
    pub final_states: Vec<AutomatonState>,
    pub ending: Ending,
    /// Each set of pieces that a transition places, as indices of the rule's tiles. An attacking piece is 0. It
    /// stands in the transition's column, and a tile has the top left corner of its box there.
    pub placings: Vec<Vec<usize>>,
    /// What each symbol is in the mirror, if the matrix commutes with it.
    pub mirror: Option<Vec<Symbol>>,
}

#[derive(Debug)]
pub(crate) struct Automaton {
    pub definition: Definition,
    /// The transitions by direction, then by square.
    tables: [[TransitionTable; 2]; 2],
    /// Whether each set bit of the state is a piece in the row above it, and there are no other pieces.
    pub state_is_row: bool,
    /// Whether the matrix is A·D, where A is symmetric and the diagonal D weighs the set bits of a state.
    pub is_symmetric: bool,
}

/// Transitions by their automaton state and the symbol that they read.
#[derive(Debug)]
struct TransitionTable {
    transitions: Vec<Transition>,
    starts: Vec<u32>,
}

impl TransitionTable {
    fn new(mut transitions: Vec<Transition>, definition: &Definition) -> Self {
        transitions.sort_unstable();
        let mut starts = vec![0; definition.automaton_states * definition.symbols + 1];
        for step in &transitions {
            starts[usize::from(step.from) * definition.symbols + usize::from(step.above) + 1] += 1;
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        Self { transitions, starts }
    }
}

impl Automaton {
    pub fn new(definition: Definition) -> Self {
        let lists = [&definition.transitions, &definition.transitions_at_hole];
        let down = lists.map(|transitions| TransitionTable::new(transitions.clone(), &definition));
        let up = lists.map(|transitions| {
            TransitionTable::new(transitions.iter().map(|step| step.reversed()).collect(), &definition)
        });

        let has_one_bit = definition.symbols == 2;
        let state_is_row = has_one_bit
            && definition.ending == Ending::Any
            && definition.transitions.iter().all(|step| step.pieces == step.below);
        // A walk that ends anywhere is closed by one more row, an empty one, if the state is the row.
        let closes = definition.ending == Ending::Empty || state_is_row;
        let reads_alike = has_one_bit && reads_both_states_alike(&definition.transitions);
        let is_symmetric =
            closes && (reads_alike || state_is_row && only_keeps_states_disjoint(&definition.transitions));
        Self { tables: [down, up], state_is_row, is_symmetric, definition }
    }

    /// The transitions that read this symbol. Going up, each has its two symbols exchanged, so `above` is always
    /// the one read and `below` the one written.
    pub fn transitions(
        &self,
        direction: Direction,
        square: Square,
        automaton_state: AutomatonState,
        read: Symbol,
    ) -> &[Transition] {
        let table = &self.tables[direction as usize][square as usize];
        let index = usize::from(automaton_state) * self.definition.symbols + usize::from(read);
        &table.transitions[table.starts[index] as usize..table.starts[index + 1] as usize]
    }

    /// The rows of cells that a state spans.
    pub fn depth(&self) -> usize {
        self.definition.symbols.ilog2().max(1) as usize
    }

    /// The character that shows a set cell of a state.
    pub fn mark(&self) -> char {
        match self.definition.ending {
            Ending::Any if self.state_is_row => 'K',
            Ending::Any => 'x',
            Ending::Empty => '|',
        }
    }

    /// A state as its cells, from column 1, with a slash between rows of cells.
    pub fn picture(&self, state: &[Symbol]) -> String {
        let cells =
            |row: usize| state.iter().map(|symbol| if symbol >> row & 1 == 1 { self.mark() } else { '.' }).collect();
        (0..self.depth()).map(cells).collect::<Vec<String>>().join("/")
    }

    pub fn start_states(&self, wrapped: bool) -> Vec<AutomatonState> {
        if wrapped {
            (0..self.definition.automaton_states).map(|automaton_state| automaton_state as AutomatonState).collect()
        } else {
            self.definition.start_states.clone()
        }
    }

    pub fn may_end_row(&self, wrapped: bool, first: AutomatonState, last: AutomatonState) -> bool {
        if wrapped { first == last } else { self.definition.final_states.contains(&last) }
    }
}

/// Whether exchanging the two states maps the transitions onto themselves, with the same hidden pieces.
fn reads_both_states_alike(transitions: &[Transition]) -> bool {
    let mut balance: BTreeMap<_, i32> = BTreeMap::new();
    for step in transitions {
        let Some(hidden) = step.pieces.checked_sub(step.below) else { return false };
        *balance.entry((step.from, step.above, step.below, step.to, hidden)).or_default() += 1;
        *balance.entry((step.from, step.below, step.above, step.to, hidden)).or_default() -= 1;
    }
    balance.values().all(|&excess| excess == 0)
}

/// Whether the state above does nothing but bar its set bits from the state below. Between states that a row can
/// make, the matrix then says "these two are disjoint", which is symmetric.
fn only_keeps_states_disjoint(transitions: &[Transition]) -> bool {
    let is_disjoint = |step: &Transition| step.above & step.below == 0;
    let has_counterpart =
        |step: &Transition| step.below == 1 || transitions.contains(&Transition { above: 1 - step.above, ..*step });
    transitions.iter().all(|step| is_disjoint(step) && has_counterpart(step))
}
