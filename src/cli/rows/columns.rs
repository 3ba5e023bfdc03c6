//! What the columns of a table mean, from their names.

use num_bigint::BigInt;

use super::ParsedRow;
use super::fields::{is_number, whole_number};
use crate::cli::notation::{self, quote};
use crate::cli::request::Request;
use crate::problem::description::Description;
use crate::problem::{Boundary, Pieces};
use crate::table::{Axis, Boards};
use crate::verify::against::RowAddress;

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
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
    /// The power of x.
    Power,
    /// The column is known to say nothing about the count.
    Remark,
    Unknown,
}

const VALUE_WORDS: &str =
    "count counts value values answer ans result total number ways tilings placements arrangements solutions output";
const REMARK_WORDS: &str = "time seconds ms elapsed bytes memory method digits note notes comment date unnamed";

impl Role {
    /// The roles that say which line of ours a row is.
    const PLACING: [Self; 5] = [Self::Index, Self::Size, Self::Width, Self::Height, Self::Pieces];

    fn of(name: &str) -> Self {
        let name = name.to_lowercase();
        let mut words = name.split(|letter: char| !letter.is_alphanumeric());
        let is_among = |known: &str, word: &str| known.split(' ').any(|other| other == word);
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
            "weight" | "weights" => Self::Weight,
            "power" => Self::Power,
            // This word alone may as well be an index.
            "number" => Self::Unknown,
            _ if name.is_empty() || words.clone().any(|word| is_among(REMARK_WORDS, word)) => Self::Remark,
            _ if is_function || words.any(|word| is_among(VALUE_WORDS, word)) => Self::Value,
            _ => Self::Unknown,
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

/// Whether a line with this name in it is a header. `choice` is the name given to `--column`.
pub(super) fn marks_a_header(name: &str, choice: Option<&str>) -> bool {
    name.eq_ignore_ascii_case(choice.unwrap_or("count")) || Role::PLACING.contains(&Role::of(name))
}

/// Which columns say what line of ours a row is.
enum Placing {
    Index(usize),
    /// A column for each axis of the query.
    Coordinates(Vec<usize>),
    /// No column does: the rows are in our order.
    Order,
}

pub(super) struct Columns {
    /// How many columns there are.
    pub count: usize,
    /// The column that holds the values.
    pub value: usize,
    placing: Placing,
    /// The columns that must repeat what the query says.
    settings: Vec<(usize, Role)>,
    /// The other columns whose names do not rule out that they hold the values.
    pub alternatives: Vec<(usize, String)>,
}

impl Columns {
    /// A value alone, an index and a value, or the coordinates and the value that `count` prints.
    /// Here and below, `choice` is the name given to `--column`.
    pub fn unnamed(count: usize, choice: Option<&str>, request: &Request) -> ParsedRow<Self> {
        let placing = match (count, choice) {
            (_, Some(name)) => return Err(format!("no header names the column {}", quote(name))),
            (1, _) => Placing::Order,
            (2, _) => Placing::Index(0),
            _ if count == request.axes.len() + 1 => Placing::Coordinates((0..count - 1).collect()),
            _ => {
                return Err(format!(
                    "a row is an index and a value, and this has {count} fields. For more columns, give a header that \
                     names them, such as index,count,time. For a list of values, put brackets around it"
                ));
            }
        };
        Ok(Self { count, value: count - 1, placing, settings: Vec::new(), alternatives: Vec::new() })
    }

    /// As [`Self::named`], except that two columns are an index and a value unless their names say otherwise.
    pub fn under_header(names: &[String], row: &[&str], choice: Option<&str>, request: &Request) -> ParsedRow<Self> {
        let [first, second] = names else { return Self::named(names, row, choice, request) };
        let is_pair = match Role::of(first) {
            _ if choice.is_some_and(|name| !second.eq_ignore_ascii_case(name)) => false,
            Role::Unknown => !Role::PLACING.contains(&Role::of(second)),
            role => Role::PLACING.contains(&role) || first.is_empty(),
        };
        if is_pair { Self::unnamed(2, None, request) } else { Self::named(names, row, choice, request) }
    }

    /// The columns with these names, given the first row.
    pub fn named(names: &[String], row: &[&str], choice: Option<&str>, request: &Request) -> ParsedRow<Self> {
        let mut roles = Vec::from_iter(names.iter().map(|name| Role::of(name)));
        let value = value_column(names, &roles, row, choice)?;
        roles[value] = Role::Remark;
        let placing = placing(&roles, value, row, request).ok_or_else(|| {
            let wanted = Vec::from_iter(request.axes.iter().map(Axis::name)).join(" and ");
            format!("it is not clear which columns place a row; name one index, or name {wanted}")
        })?;
        match &placing {
            Placing::Index(column) => roles[*column] = Role::Remark,
            Placing::Coordinates(columns) => columns.iter().for_each(|&column| roles[column] = Role::Remark),
            Placing::Order => {}
        }
        let spare = roles.into_iter().enumerate().filter(|&(_, role)| role != Role::Remark);
        let (alternatives, settings): (Vec<_>, _) =
            spare.partition(|(_, role)| matches!(role, Role::Value | Role::Unknown));
        let alternatives =
            alternatives.into_iter().filter(|_| choice.is_none()).map(|(column, _)| (column, names[column].clone()));
        Ok(Self { count: names.len(), value, placing, settings, alternatives: alternatives.collect() })
    }

    pub fn address(&self, row: &[&str], request: &Request) -> ParsedRow<RowAddress> {
        let address = match &self.placing {
            Placing::Index(column) => RowAddress::Index(whole_number("index", field(row, *column))?),
            Placing::Coordinates(columns) => {
                let read = |(axis, &column): (&Axis, &usize)| whole_number(axis.name(), field(row, column));
                RowAddress::Coordinates(request.axes.iter().zip(columns).map(read).collect::<ParsedRow<_>>()?)
            }
            Placing::Order => RowAddress::Next,
        };
        let foreign =
            self.settings.iter().find(|&&(column, role)| differs(role, field(row, column), &address, request));
        Ok(foreign.map_or(address, |&(column, role)| {
            let setting = format!("{role:?}").to_lowercase();
            RowAddress::Elsewhere(format!("its {setting} is {}", quote(field(row, column))))
        }))
    }
}

/// A row's field in this column, which is empty if the row is shorter.
pub(super) fn field<'a>(row: &[&'a str], column: usize) -> &'a str {
    row.get(column).copied().unwrap_or_default()
}

/// The columns that have this role.
fn having(roles: &[Role], wanted: Role) -> Vec<usize> {
    (0..roles.len()).filter(|&column| roles[column] == wanted).collect()
}

fn only(columns: &[usize]) -> Option<usize> {
    (columns.len() == 1).then(|| columns[0])
}

/// The column that most likely holds the values. The reader makes sure that no other column is as likely.
fn value_column(names: &[String], roles: &[Role], row: &[&str], choice: Option<&str>) -> ParsedRow<usize> {
    let wanted = choice.unwrap_or("count");
    let called = Vec::from_iter((0..names.len()).filter(|&column| names[column].eq_ignore_ascii_case(wanted)));
    if choice.is_some() {
        return only(&called).ok_or_else(|| {
            let names = Vec::from_iter(names.iter().map(|name| quote(name))).join(", ");
            format!("--column {} must match exactly one of the names {names}", quote(wanted))
        });
    }
    // A weighted sum may be called a weight.
    let by_role = [Role::Value, Role::Unknown, Role::Weight].map(|role| having(roles, role));
    let candidates = [called].into_iter().chain(by_role).find(|columns| !columns.is_empty()).unwrap_or_default();
    let best = candidates.into_iter().max_by_key(|&column| whole_number("value", field(row, column)).is_ok());
    best.ok_or_else(|| "no column seems to hold the values; choose one with --column".into())
}

/// Finds the columns that place a row, given the column of the values and the first row. `None` if that is unclear.
fn placing(roles: &[Role], value: usize, row: &[&str], request: &Request) -> Option<Placing> {
    let named = Vec::from_iter(request.axes.iter().map(|axis| only(&having(roles, Role::of_axis(axis)))));
    let unnamed = named.iter().filter(|column| column.is_none()).count();
    if let Some(index) = only(&having(roles, Role::Index))
        && (unnamed > 0 || named.is_empty())
    {
        return Some(Placing::Index(index));
    }
    // The axes that no column names take, in order, the columns such as n and m, or else the first unknown ones.
    let mut stand_ins = having(roles, Role::Size);
    stand_ins.retain(|&column| !named.contains(&Some(column)));
    if stand_ins.len() < unnamed {
        let is_leading = |&column: &usize| column < value && is_number(field(row, column));
        stand_ins.extend(having(roles, Role::Unknown).into_iter().filter(is_leading).take(unnamed - stand_ins.len()));
        stand_ins.sort_unstable();
    }
    match stand_ins[..] {
        [index] if unnamed > 0 && unnamed == named.len() => Some(Placing::Index(index)),
        [] if unnamed > 0 && !roles.iter().any(|role| Role::PLACING.contains(role)) => Some(Placing::Order),
        _ if unnamed == 0 || unnamed == stand_ins.len() => {
            let mut stand_ins = stand_ins.into_iter();
            let columns = named.iter().map(|column| column.or_else(|| stand_ins.next()));
            columns.collect::<Option<_>>().map(Placing::Coordinates)
        }
        _ => None,
    }
}

/// Whether a field shows that its row is about another query.
fn differs(role: Role, text: &str, address: &RowAddress, request: &Request) -> bool {
    let first_coordinate = if let RowAddress::Coordinates(coordinates) = address { coordinates.first() } else { None };
    let [mut board, _] = request.table.boards.corners();
    if let Some(family) = request.table.boards.family() {
        match first_coordinate.and_then(BigInt::to_biguint).filter(|n| family.ns.position(n).is_some()) {
            Some(n) => board = family.board(n),
            None if matches!(role, Role::Width | Role::Height | Role::Pieces) => return false,
            None => {}
        }
    }
    let problem = request.table.problem(&board);
    let is_other = |number: BigInt| whole_number("number", text) != Ok(number);
    let varies = |role: Role| request.axes.iter().any(|axis| Role::of_axis(axis) == role);
    let is_square = matches!(request.table.boards, Boards::Squares(_));
    match role {
        _ if varies(role) => false,
        Role::Height if is_square && varies(Role::Width) => first_coordinate.cloned().is_some_and(is_other),
        Role::Width => is_other(board.width.into()),
        Role::Height => is_other(board.height.into()),
        Role::Size => request.is_one_problem() && is_other(board.width.into()) && is_other(board.height.into()),
        Role::Pieces => match &problem.pieces {
            Pieces::Exactly(pieces) => is_other(pieces.clone().into()),
            Pieces::Max | Pieces::BelowMax(_) => {
                text.parse().is_ok_and(|pieces: Pieces| matches!(pieces, Pieces::Any | Pieces::Full))
            }
            ours => text.parse().is_ok_and(|pieces: Pieces| pieces != *ours),
        },
        Role::Model => text.parse().is_ok_and(|model: Description| !model.rule.is_equivalent(&problem.model.rule)),
        Role::Boundary => text.parse().is_ok_and(|boundary: Boundary| boundary != problem.boundary),
        Role::Modulus => notation::number(text).ok() != problem.modulus,
        Role::Weight if text.is_empty() || text == "1" => problem.weights.iter().any(|weight| *weight != 1.into()),
        Role::Weight => notation::weights(text).is_ok_and(|weights| weights.0 != problem.weights),
        Role::Value | Role::Index | Role::Power | Role::Remark | Role::Unknown => false,
    }
}
