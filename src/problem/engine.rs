//! The engines beneath the methods. An *engine* is one way in which a method can compute a count: the sweep, for
//! example, has one for exact digits and one for residues.
//!
//! A plan can be limited to some engines. That is how a check avoids what the count has already computed, and how
//! the tests reach every engine whatever the estimates say.

use std::ops::{BitOr, Sub};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Engine {
    MatrixPower,
    /// The matrix has a single entry.
    NumberPower,
    SweepInLimbs,
    SweepByDegree,
    SweepByPrimes,
    SweepInModulus,
    RecurrenceOverIntegers,
    RecurrenceModuloPrime,
    RecurrenceFromModes,
    RecurrenceOfPackings,
    JumpsInModulus,
    JumpsOverIntegers,
    ModesExactly,
    ModesInModulus,
    ModesByPrimes,
    Kasteleyn,
    PathsInModulus,
    PathsByPrimes,
    Series,
    ProfileDp,
    /// A second count by recurrence, with each step compared with other code.
    AuditOfRecurrence,
    AuditOfJumps,
}

impl Engine {
    #[cfg(test)]
    pub const ALL: [Self; 20] = [
        Self::MatrixPower,
        Self::NumberPower,
        Self::SweepInLimbs,
        Self::SweepByDegree,
        Self::SweepByPrimes,
        Self::SweepInModulus,
        Self::RecurrenceOverIntegers,
        Self::RecurrenceModuloPrime,
        Self::RecurrenceFromModes,
        Self::RecurrenceOfPackings,
        Self::JumpsInModulus,
        Self::JumpsOverIntegers,
        Self::ModesExactly,
        Self::ModesInModulus,
        Self::ModesByPrimes,
        Self::Kasteleyn,
        Self::PathsInModulus,
        Self::PathsByPrimes,
        Self::Series,
        Self::ProfileDp,
    ];
}

/// A set of engines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Engines(u32);

impl Engines {
    pub const NONE: Self = Self(0);
    /// Every engine that a count may use.
    pub const ALL: Self = Self(!Self::AUDITS.0);
    /// These serve only as checks, and are planned only where they are asked for.
    pub const AUDITS: Self = Self::of(&[Engine::AuditOfRecurrence, Engine::AuditOfJumps]);

    /// The engines that compute with exact numbers, even for a count that has a modulus.
    const EXACT: Self = Self::of(&[
        Engine::SweepInLimbs,
        Engine::SweepByDegree,
        Engine::SweepByPrimes,
        Engine::RecurrenceOverIntegers,
        Engine::RecurrenceFromModes,
        Engine::RecurrenceOfPackings,
        Engine::JumpsOverIntegers,
        Engine::ModesExactly,
        Engine::ModesByPrimes,
        Engine::Kasteleyn,
        Engine::PathsByPrimes,
    ]);

    /// This bit stands for no engine. A set that has it may count without a modulus.
    const WITHOUT_MODULUS: Self = Self(1 << 31);

    /// Just these engines, for counts with a modulus or without.
    #[cfg(test)]
    pub fn only(engines: Self) -> Self {
        engines | Self::WITHOUT_MODULUS
    }

    pub const fn of(engines: &[Engine]) -> Self {
        match engines {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u32 | Self::of(rest).0),
        }
    }

    pub fn contains(self, others: impl Into<Self>) -> bool {
        others.into() - self == Self::NONE
    }

    /// What tells the engine that a method ran from its others, in words that follow the method's name.
    pub fn distinction(self) -> Option<&'static str> {
        // A recurrence also runs the sweep, so its engines come first.
        const WORDS: [(Engine, &str); 20] = [
            (
                Engine::AuditOfRecurrence,
                "found afresh (its sweep agrees with profile-dp on short boards, its rule agrees with further swept \
                counts, and its jump is by Bostan and Mori's method)",
            ),
            (
                Engine::AuditOfJumps,
                "taken from the bottom up (its sweep agrees with profile-dp on short boards, each rule is proven on its \
                vector, and its jumps are by Bostan and Mori's method)",
            ),
            (Engine::RecurrenceOverIntegers, "over the integers"),
            (Engine::RecurrenceModuloPrime, "in the modulus"),
            (Engine::RecurrenceFromModes, "from the product formula"),
            (Engine::RecurrenceOfPackings, "of the fullest arrangements"),
            (Engine::JumpsInModulus, "by jumps in the modulus"),
            (Engine::JumpsOverIntegers, "by jumps over the integers"),
            (Engine::MatrixPower, "of the stored matrix"),
            (Engine::NumberPower, "of one number"),
            (Engine::SweepInLimbs, "in exact numbers"),
            (Engine::SweepByDegree, "for each number of pieces"),
            (Engine::SweepByPrimes, "modulo several primes"),
            (Engine::SweepInModulus, "in the modulus"),
            (Engine::ModesExactly, "in exact numbers"),
            (Engine::ModesInModulus, "in the modulus"),
            (Engine::ModesByPrimes, "modulo several primes"),
            (Engine::Kasteleyn, "of Kasteleyn's matrix"),
            (Engine::PathsInModulus, "of paths, in the modulus"),
            (Engine::PathsByPrimes, "of paths, modulo several primes"),
        ];
        WORDS.into_iter().find(|&(engine, _)| self.contains(engine)).map(|(_, words)| words)
    }

    /// The same engines, but only those that compute in a count's modulus, and only for counts that have one.
    pub fn in_the_modulus(self) -> Self {
        self - Self::EXACT - Self::WITHOUT_MODULUS
    }

    pub fn serve_exact_counts(self) -> bool {
        self.contains(Self::WITHOUT_MODULUS)
    }
}

impl From<Engine> for Engines {
    fn from(engine: Engine) -> Self {
        Self::of(&[engine])
    }
}

impl BitOr for Engines {
    type Output = Self;

    fn bitor(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }
}

impl Sub for Engines {
    type Output = Self;

    fn sub(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }
}
