//! The pieces that have a name. A new one is a line here.

pub(crate) struct Name {
    pub name: &'static str,
    /// The same piece in other words of a description.
    pub meaning: &'static str,
}

const fn name(name: &'static str, meaning: &'static str) -> Name {
    Name { name, meaning }
}

pub(crate) const NAMES: &[Name] = &[
    name("dominoes", "fixed:11+fixed:1/1"),
    name("kings", "leapers:0,1+1,1"),
    name("wazirs", "leapers:0,1"),
    name("hard-squares", "leapers:0,1"),
    name("ferses", "leapers:1,1"),
    name("knights", "leapers:1,2"),
    name("hard-hexagons", "attacks:1,0+0,1+1,-1"),
    name("trominoes", "I3+L3"),
    name("tetrominoes", "I4+O4+T4+L4+S4"),
    name("pentominoes", "F5+I5+L5+N5+P5+T5+U5+V5+W5+X5+Y5+Z5"),
    name("I1", "tile:1"),
    name("I2", "tile:11"),
    name("I3", "tile:111"),
    name("L3", "tile:11/10"),
    name("I4", "tile:1111"),
    name("O4", "tile:11/11"),
    name("T4", "tile:111/010"),
    name("L4", "tile:111/100"),
    name("S4", "tile:011/110"),
    name("F5", "tile:011/110/010"),
    name("I5", "tile:11111"),
    name("L5", "tile:1111/1000"),
    name("N5", "tile:1110/0011"),
    name("P5", "tile:111/110"),
    name("T5", "tile:111/010/010"),
    name("U5", "tile:111/101"),
    name("V5", "tile:111/100/100"),
    name("W5", "tile:110/011/001"),
    name("X5", "tile:010/111/010"),
    name("Y5", "tile:1111/0100"),
    name("Z5", "tile:110/010/011"),
];

/// Other spellings, and the names that they stand for.
pub(super) const SPELLINGS: &[(&str, &str)] = &[("domino", "dominoes"), ("dominos", "dominoes"), ("king", "kings")];

/// Chess pieces that people ask for, and that attack along whole lines.
pub(super) const RIDERS: &[&str] = &["queen", "rook", "bishop"];

/// On its own, this name has a term for each part of its meaning: flat dominoes and upright ones.
pub(super) const SPLIT_INTO_TERMS: &str = "dominoes";
