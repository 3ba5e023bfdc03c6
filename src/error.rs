//! What can go wrong.

use std::path::PathBuf;

/// Why a question got no answer. A count is exact or it is one of these.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The question makes no sense, or the chosen method cannot answer it.
    #[error("{0}")]
    Invalid(String),
    /// The estimated time or memory is past a limit. The text says what would help.
    #[error("{0}")]
    Limit(String),
    /// Two computations that must agree did not.
    #[error("{0}")]
    Disagreement(String),
    /// A file of the work folder could not be read or written.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system reported.
        source: std::io::Error,
    },
    /// The caller stopped the work.
    #[error("cancelled")]
    Cancelled,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid(message.into())
    }

    /// The same kind of error, with more said around its text.
    pub(crate) fn reworded(self, reword: impl FnOnce(String) -> String) -> Self {
        match self {
            Self::Invalid(text) => Self::Invalid(reword(text)),
            Self::Limit(text) => Self::Limit(reword(text)),
            other => other,
        }
    }

    pub(crate) fn out_of_primes() -> Self {
        Self::Limit("the answer needs more word-sized primes than there are".into())
    }
}

/// Who reads an error. The library has no flags, so only the command's errors name them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wording {
    Library,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command asks for it"))]
    Command,
}

impl Wording {
    pub fn pick(self, in_words: &'static str, with_flags: &'static str) -> &'static str {
        match self {
            Self::Library => in_words,
            Self::Command => with_flags,
        }
    }

    pub fn higher_time_limit(self) -> &'static str {
        self.pick("a higher time limit", "a higher --max-time")
    }

    pub fn higher_memory_limit(self) -> &'static str {
        self.pick("a higher memory limit", "a higher --max-memory")
    }

    /// A problem's summary, which is in the command's words, for this reader.
    pub fn problem(self, summary: String) -> String {
        const IN_WORDS: [(&str, &str); 5] = [
            (" -k ", " for k = "),
            (" --boundary ", " on a "),
            (" --mod ", " modulo "),
            (" --weight ", " with weight "),
            (" --", ", "),
        ];
        match self {
            Self::Library => IN_WORDS.iter().fold(summary, |text, (flag, words)| text.replace(flag, words)),
            Self::Command => summary,
        }
    }
}
