//! What the columns of a table mean, from their names.

use num_bigint::BigInt;

use super::row::{Parsed, Place, Row, whole_number};
use crate::cli::notation::{self, quote};
use crate::cli::query::{Axis, Query};
use crate::description::Description;
use crate::problem::{Boundary, Pieces};
use crate::table::{Board, Boards};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Value,
    Index,
    /// A side of the board, or an index: the query must tell which.
    Size,
    Width,
    Height,
    Pieces,
    Model,
    Boundary,
    Modulus,
    Weight,
    /// Of x.
    Power,
    /// Known to say nothing about the count.
    Remark,
    Unknown,
}

const VALUE_WORDS: [&str; 16] = [
    "count",
    "counts",
    "value",
    "values",
    "answer",
    "ans",
    "result",
    "total",
    "number",
    "term",
    "ways",
    "tilings",
    "placements",
    "arrangements",
    "solutions",
    "output",
];
const REMARK_WORDS: [&str; 12] =
    ["time", "seconds", "ms", "elapsed", "bytes", "memory", "method", "digits", "note", "notes", "comment", "date"];

impl Role {
    pub fn of(name: &str) -> Self {
        let name = name.to_lowercase();
        let has_word =
            |words: &[&str]| name.split(|letter: char| !letter.is_alphanumeric()).any(|word| words.contains(&word));
        // Such as a(n) or T(n,k).
        let is_function = name.get(1..2) == Some("(") && name.ends_with(')');
        match name.as_str() {
            "index" | "i" => Self::Index,
            "n" | "m" | "side" | "size" => Self::Size,
            "width" | "w" | "columns" | "cols" => Self::Width,
            "height" | "h" | "rows" => Self::Height,
            "pieces" | "k" => Self::Pieces,
            "model" => Self::Model,
            "boundary" => Self::Boundary,
            "modulus" | "mod" => Self::Modulus,
            _ if name.is_empty() || has_word(&REMARK_WORDS) => Self::Remark,
            _ if is_function || has_word(&VALUE_WORDS) => Self::Value,
            _ => Self::Unknown,
        }
    }

    /// Without weights, a column of one of their names may well hold the value.
    fn in_query(name: &str, query: &Query) -> Self {
        match name.to_lowercase().as_str() {
            "weight" | "weights" if !query.table.template.weights.is_empty() => Self::Weight,
            "power" if query.table.template.has_variable() => Self::Power,
            _ => Self::of(name),
        }
    }

    fn of_axis(axis: &Axis) -> Self {
        match axis {
            Axis::Width(_) => Self::Width,
            Axis::Height(_) => Self::Height,
            Axis::Pieces(_) => Self::Pieces,
            Axis::N(_) => Self::Size,
            Axis::Power => Self::Power,
        }
    }
}

/// Which columns say what line of ours a row is.
enum Address {
    Index(usize),
    /// A column for each range of the query.
    Coordinates(Vec<usize>),
    /// None: the rows are in our order.
    Order,
}

pub(super) struct Columns {
    pub count: usize,
    value: usize,
    address: Address,
    /// Columns that must repeat what the query says.
    settings: Vec<(usize, Role)>,
}

impl Columns {
    /// As `count` prints text: the coordinates, and then the value.
    pub fn in_our_order(query: &Query) -> Self {
        let value = query.axes.len();
        Self { count: value + 1, value, address: Address::Coordinates((0..value).collect()), settings: Vec::new() }
    }

    pub fn named(names: &[&str], query: &Query) -> Parsed<Self> {
        let roles: Vec<_> = names.iter().map(|name| Role::in_query(name, query)).collect();
        let value = value_column(names, &roles)?;
        let address = address(&roles, value, query).ok_or_else(|| {
            let wanted: Vec<_> = query.axes.iter().map(Axis::name).collect();
            format!("it is not clear which columns place a row; name one index, or name {}", wanted.join(" and "))
        })?;
        let is_used = |column: usize| match &address {
            Address::Index(index) => column == *index,
            Address::Coordinates(columns) => columns.contains(&column),
            Address::Order => false,
        };
        let settings = roles.iter().copied().enumerate().filter(|&(column, _)| !is_used(column)).collect();
        Ok(Self { count: names.len(), value, address, settings })
    }

    pub fn value_in<'a>(&self, fields: &[&'a str]) -> &'a str {
        field(fields, self.value)
    }

    pub fn row(&self, fields: &[&str], query: &Query) -> Parsed<Row> {
        let mut place = match &self.address {
            Address::Index(column) => Place::Index(whole_number("index", field(fields, *column))?),
            Address::Coordinates(columns) => {
                let read = |(axis, &column): (&Axis, &usize)| whole_number(axis.name(), field(fields, column));
                Place::Coordinates(query.axes.iter().zip(columns).map(read).collect::<Parsed<_>>()?)
            }
            Address::Order => Place::Next,
        };
        let foreign = |&(column, role): &(usize, Role)| {
            let text = field(fields, column);
            let setting = || format!("{role:?}").to_lowercase();
            differs(role, text, &place, query).then(|| format!("its {} is {}", setting(), quote(text)))
        };
        if let Some(reason) = self.settings.iter().find_map(foreign) {
            place = Place::Elsewhere(reason);
        }
        Row::new(place, self.value_in(fields))
    }
}

fn field<'a>(fields: &[&'a str], column: usize) -> &'a str {
    fields.get(column).copied().unwrap_or_default()
}

fn having(roles: &[Role], wanted: &[Role]) -> Vec<usize> {
    (0..roles.len()).filter(|&column| wanted.contains(&roles[column])).collect()
}

fn only(columns: &[usize]) -> Option<usize> {
    (columns.len() == 1).then(|| columns[0])
}

fn value_column(names: &[&str], roles: &[Role]) -> Parsed<usize> {
    let ours: Vec<_> = (0..names.len()).filter(|&column| names[column].eq_ignore_ascii_case("count")).collect();
    let choices = [ours, having(roles, &[Role::Value]), having(roles, &[Role::Unknown])];
    let candidates = choices.into_iter().find(|columns| !columns.is_empty()).unwrap_or_default();
    only(&candidates).ok_or_else(|| match candidates[..] {
        [first, second, ..] => {
            format!("the value may be in {} or {}; name its column count", quote(names[first]), quote(names[second]))
        }
        _ => "no column seems to hold the value; name that one count".into(),
    })
}

fn address(roles: &[Role], value: usize, query: &Query) -> Option<Address> {
    let index = only(&having(roles, &[Role::Index]));
    let named: Vec<_> = query.axes.iter().map(|axis| only(&having(roles, &[Role::of_axis(axis)]))).collect();
    let unnamed = named.iter().filter(|column| column.is_none()).count();
    if index.is_some() && (unnamed > 0 || named.is_empty()) {
        return index.map(Address::Index);
    }
    let spare = |wanted: &[Role]| having(roles, wanted).into_iter().filter(|&column| column != value).collect();
    let (sizes, vague): (Vec<_>, Vec<_>) = (spare(&[Role::Size]), spare(&[Role::Size, Role::Unknown]));
    let leading: Vec<_> = vague.iter().copied().filter(|&column| column < value).collect();

    // Vague names stand for the other ranges in our order, if they are as many.
    let stand_ins = [&sizes, &leading].into_iter().find(|columns| columns.len() == unnamed);
    if unnamed == 0 || named.len() > 1 && stand_ins.is_some() {
        let mut stand_ins = stand_ins.into_iter().flatten().copied();
        let columns = named.iter().map(|column| column.or_else(|| stand_ins.next()));
        return columns.collect::<Option<_>>().map(Address::Coordinates);
    }
    if unnamed < named.len() {
        return None;
    }
    let is_unplaced = vague.is_empty() && having(roles, &[Role::Width, Role::Height, Role::Pieces]).is_empty();
    only(&sizes).or(only(&vague)).map(Address::Index).or(is_unplaced.then_some(Address::Order))
}

/// Whether a field shows that its row is about another query.
fn differs(role: Role, text: &str, place: &Place, query: &Query) -> bool {
    let [mut board, _] = query.table.boards.corners();
    if let Some(family) = query.table.boards.family() {
        let n = if let Place::Coordinates(coordinates) = place { coordinates[0].to_biguint() } else { None };
        match n.filter(|n| family.ns.position(n).is_some()) {
            Some(n) => board = family.board(n),
            None if matches!(role, Role::Width | Role::Height | Role::Pieces) => return false,
            None => {}
        }
    }
    let template = &query.table.problem(&board);
    let Board { width, height, .. } = board;
    let is_other = |number: BigInt| whole_number("number", text) != Ok(number);
    let varies = |role: Role| query.axes.iter().any(|axis| Role::of_axis(axis) == role);
    let is_square = matches!(query.table.boards, Boards::Squares(_));
    match role {
        _ if varies(role) => false,
        Role::Height if is_square && varies(Role::Width) => match place {
            Place::Coordinates(coordinates) => is_other(coordinates[0].clone()),
            _ => false,
        },
        Role::Width => is_other(width.into()),
        Role::Height => is_other(height.into()),
        Role::Size => query.is_one_problem() && is_other(width.into()) && is_other(height.into()),
        Role::Pieces => match &template.pieces {
            Pieces::Exactly(pieces) => is_other(pieces.clone().into()),
            Pieces::Max | Pieces::BelowMax(_) => {
                text.parse().is_ok_and(|pieces: Pieces| matches!(pieces, Pieces::Any | Pieces::Full))
            }
            ours => text.parse().is_ok_and(|pieces: Pieces| pieces != *ours),
        },
        Role::Model => text.parse().is_ok_and(|model: Description| !model.rule.is_equivalent(&template.model.rule)),
        Role::Boundary => text.parse().is_ok_and(|boundary: Boundary| boundary != template.boundary),
        Role::Modulus => notation::number(text).ok() != template.modulus,
        Role::Weight => notation::weights(text).is_ok_and(|weights| weights.0 != template.weights),
        Role::Value | Role::Index | Role::Power | Role::Remark | Role::Unknown => false,
    }
}
