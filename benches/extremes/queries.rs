//! Seeded queries at the edges of every command. The benchmark and a test share them.

use fastrand::Rng;

/// Half of the queries are for these, which have methods and bounds of their own.
const CLASSICS: &[&str] = &["dominoes", "kings"];
const NAMED: &[&str] = &["wazirs", "ferses", "knights", "L3", "T4", "trominoes", "pentominoes", "1x1+2x2+3x3", "I1"];
/// Without a mirror, or other than themselves when turned.
const LOPSIDED: &[&str] =
    &["hard-hexagons", "attacks:1,0", "attacks:0,7", "attacks:3,1+0,2", "fixed:11+I1", "fixed:10/11"];
/// With gaps, or with few tilings or none.
const GAPPY: &[&str] = &["tile:101", "tile:10/01+I1", "tile:111/101/111", "fixed:10000001", "X5", "8x8"];
/// Their automata or their diagrams are too large at all but the least widths.
const EXPLODING: &[&str] = &[
    "leapers:7,6",
    "leapers:1,2+3,4+5,6",
    "pentominoes+tetrominoes+trominoes+I2+I1",
    "tile:10000001/00100100/00000000/01000010/00000000/00010000/10000000/00000011+tile:1000001/0101010+I1",
];

const JUDGES: &[&str] = &["poj2411", "p1896", "sgu223", "cses2181", "poj3420", "timus1594", "poj3254"];
const METHODS: &[&str] = &["power", "sweep", "recurrence", "determinant", "series", "profile-dp"];

/// Where a mask, a table or a method changes.
const NARROW: &[u64] = &[0, 1, 1, 2, 2, 3, 4, 5, 7, 8, 12, 13, 16, 20, 21, 26, 31, 32, 33, 44, 63, 64, 65, 100];
const LONG: &[&str] = &["300", "1200", "20000", "65536", "1e6", "1e7+1", "1e9"];
/// Around the ends of words and of floats.
const HUGE: &[&str] = &["2^31", "2^32-1", "2^33-1", "1e18", "2^63", "2^64-1", "2^64", "1e20", "1e308", "1e1000"];
/// Primes, prime powers and composites, one of which passes Fermat's test.
const MODULI: &[&str] = &[
    "1",
    "2",
    "17",
    "65536",
    "1e6",
    "998244353",
    "1e9+7",
    "2^31-1",
    "2^32",
    "2^61-1",
    "1000000016000000063",
    "2^64",
    "1791562810662585767521",
    "2^127-1",
    "1e1000",
];

const WEIGHTS: &[&str] = &["0", "-1", "3", "-7/3", "1e-9", "1e1000", "x", "2,3", "x,1", "0,-1/2", "1e300,1/3"];
const IN_N: &[&str] = &["n", "2n+1", "n^2", "3", "8"];

pub struct Query {
    /// The arguments, without the limits.
    pub words: String,
    pub input: String,
}

pub fn generate(seed: u64) -> Query {
    let mut random = Generator(Rng::with_seed(seed));
    let mut input = String::new();
    let words = match random.0.u8(0..24) {
        0 => format!("count {}", random.family()),
        1..=7 => format!("count {}{}", random.table(), random.count_options()),
        8..=9 => format!("verify {}", random.table()),
        10 => {
            input = (0..3).map(|_| format!("{} {}\n", random.number(), random.0.u64(..))).collect();
            format!("verify {} --against -", random.table())
        }
        11 => {
            input = format!("{}\n", random.problem(Generator::number));
            format!("batch -{}", random.sometimes(3, |_| " --verify".into()))
        }
        12 => {
            input = format!("{} {}\n", random.number(), random.number());
            format!("judge {}", random.pick(JUDGES))
        }
        13..=14 => {
            let strip = random.strip(Generator::side);
            let step = random.sometimes(3, |random| format!(" --step {}", random.number()));
            let check = random.sometimes(4, |random| format!(" --check 1{}", ",1".repeat(random.0.usize(..30_000))));
            format!("recurrence {strip}{step}{check}")
        }
        15..=16 => {
            let shape = match random.0.u8(0..3) {
                0 => String::new(),
                1 => " --rectangle".into(),
                _ => format!(" --width {}", random.number()),
            };
            format!("formula {} -k {}{shape}{}", random.model(), random.side(), random.boundary())
        }
        17..=18 => {
            let digits = random.sometimes(2, |random| format!(" --digits {}", random.number()));
            format!("growth {}{digits}", random.strip(Generator::number_or_range))
        }
        19..=21 => {
            let command = random.pick(&["list", "list --limit 3", "sample", "sample --count 1000", "probabilities"]);
            let (board, pieces) = (format!("{}x{}", random.side(), random.side()), random.pieces(Generator::side));
            let weights = if command.starts_with("list") { String::new() } else { random.weights() };
            let (holes, format) = (random.sometimes(5, Generator::holes), random.pick(&["text", "json", "svg"]));
            format!(
                "{command} {} {board}{pieces}{}{holes}{weights} --format {format}",
                random.model(),
                random.boundary()
            )
        }
        22 => {
            format!("spectrum {} {}{}{}", random.model(), random.number_or_range(), random.boundary(), random.weights())
        }
        _ => format!("matrix {}", random.strip(Generator::side)),
    };
    Query { words, input }
}

struct Generator(Rng);

type Draw = fn(&mut Generator) -> String;

impl Generator {
    fn pick(&mut self, choices: &[impl ToString]) -> String {
        choices[self.0.usize(..choices.len())].to_string()
    }

    fn model(&mut self) -> String {
        let kinds = [NAMED, LOPSIDED, GAPPY, EXPLODING];
        let kind = if self.0.bool() { CLASSICS } else { kinds[self.0.usize(..kinds.len())] };
        self.pick(kind)
    }

    /// The words, one time in `times`.
    fn sometimes(&mut self, times: u8, words: impl FnOnce(&mut Self) -> String) -> String {
        if self.0.u8(..times) == 0 { words(self) } else { String::new() }
    }

    fn number(&mut self) -> String {
        match self.0.u8(0..4) {
            0 | 1 => self.pick(NARROW),
            2 => self.pick(LONG),
            _ => self.pick(HUGE),
        }
    }

    /// Mostly narrow, since little else can be counted.
    fn side(&mut self) -> String {
        if self.0.u8(0..5) == 0 { self.number() } else { self.pick(NARROW) }
    }

    fn number_or_range(&mut self) -> String {
        let number = self.number();
        match self.0.u8(0..10) {
            0 => format!("{}..{number}", self.0.u8(0..3)),
            1 => format!("0..{number}:{}", self.number()),
            2 => format!("{number}..{number}+2"),
            _ => number,
        }
    }

    fn boundary(&mut self) -> String {
        self.sometimes(3, |random| format!(" --boundary {}", random.pick(&["cylinder", "torus"])))
    }

    fn pieces(&mut self, k: Draw) -> String {
        match self.0.u8(0..6) {
            0 | 1 => format!(" -k {}", k(self)),
            2 => format!(" -k {}", self.pick(&["each", "max", "max-2", "any"])),
            _ => String::new(),
        }
    }

    fn strip(&mut self, width: Draw) -> String {
        let pieces = self.sometimes(2, |random| random.pieces(Self::side));
        format!("{} {}{pieces}{}{}", self.model(), width(self), self.boundary(), self.weights())
    }

    fn weights(&mut self) -> String {
        self.sometimes(4, |random| format!(" --weight {}", random.pick(WEIGHTS)))
    }

    fn family(&mut self) -> String {
        let board = format!("{}x{}", self.pick(IN_N), self.pick(IN_N));
        let (pieces, weights) = (self.pieces(|random| random.pick(IN_N)), self.weights());
        let hole = self.sometimes(4, |_| " --hole 1,n".into());
        format!("{} {board} -n 1..{}{pieces}{hole}{weights}", self.model(), self.number())
    }

    /// A few holes or many, in the first columns.
    fn holes(&mut self) -> String {
        let count = [1, 2, 2, 40][self.0.usize(..4)];
        let gap = [1, 1, 7, 250][self.0.usize(..4)];
        (0..count).map(|index| format!(" --hole {},{}", self.0.u8(1..=2), 1 + index * gap)).collect()
    }

    fn problem(&mut self, extent: Draw) -> String {
        let board = match self.0.u8(0..6) {
            0 => extent(self),
            1 => format!("{}x{}", extent(self), extent(self)),
            _ => format!("{}x{}", self.side(), extent(self)),
        };
        let modulus = if self.0.bool() { format!(" --mod {}", self.pick(MODULI)) } else { String::new() };
        let method = self.sometimes(6, |random| format!(" --method {}", random.pick(METHODS)));
        let holes = self.sometimes(5, Self::holes);
        let (model, pieces) = (self.model(), self.pieces(extent));
        format!("{model} {board}{pieces}{}{modulus}{method}{holes}{}", self.boundary(), self.weights())
    }

    fn table(&mut self) -> String {
        self.problem(Self::number_or_range)
    }

    fn count_options(&mut self) -> String {
        let options = [" --verify", " --explain", " --work-dir parts", " --format json", " --threads 1"];
        self.sometimes(2, |random| random.pick(&options))
    }
}
