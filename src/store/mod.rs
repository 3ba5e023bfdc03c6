//! The finished parts of a long count, on disk.

mod disk;
pub(crate) mod format_1;
mod record;

pub(crate) use record::Format;

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use num_bigint::BigInt;
use num_traits::Signed;
use tempfile::NamedTempFile;

use crate::arith::huge;
use crate::context::{Context, Monitor};
use crate::error::{Error, Result};
use crate::model::Tally;
use crate::problem::Problem;
use record::Record;

const LABEL: &str = "transmat-problem.txt";
const PART_PREFIX: &str = "transmat-part-";

/// A work folder that holds nothing of another problem, another split or a newer format.
pub(crate) struct Folder {
    path: PathBuf,
    problem: String,
    format: Format,
    /// The file that the format was taken from, unless the folder had none.
    witness: Option<String>,
}

/// What a file of ours turned out to hold.
enum Found<T> {
    Nothing,
    Damaged,
    Whole(T),
}

struct Content {
    format: Format,
    body: String,
}

fn at(path: &Path) -> impl Fn(io::Error) -> Error {
    move |source| Error::Io { path: path.into(), source }
}

impl Folder {
    /// Looks the folder over, and changes nothing. It need not exist. If no file of it is whole,
    /// `new_split` gives the split to record.
    pub fn open(path: &Path, problem: &Problem, new_split: impl FnOnce() -> String) -> Result<Self> {
        let mut folder = Self { path: path.into(), problem: problem.to_string(), format: Format::One, witness: None };
        for name in our_files(path).map_err(at(path))? {
            if folder.witness.is_some() {
                folder.read(&name)?;
            } else if let Found::Whole(content) = folder.read_any_format(&name)? {
                (folder.format, folder.witness) = (content.format, Some(name));
            }
        }
        if folder.witness.is_none() {
            folder.format = Format::Two { split: new_split() };
        }
        Ok(folder)
    }

    pub fn format(&self) -> &Format {
        &self.format
    }

    /// Creates and labels the folder, and so learns before any long work that it can be written.
    pub fn claim(&self, monitor: &Monitor) -> Result<()> {
        fs::create_dir_all(&self.path).map_err(at(&self.path))?;
        let (label, path) = (self.stage("")?, self.path.join(LABEL));
        match self.read(LABEL)? {
            Found::Whole(_) => return Ok(()),
            Found::Damaged => {
                monitor.note(format!("{} is damaged, and is written again", path.display()));
                label.persist(&path).map_err(|failure| at(&path)(failure.error))?;
            }
            // Of two processes that start at once, the second must find the first one's problem.
            Found::Nothing => {
                disk::publish_if_absent(label, &path).map_err(at(&path))?;
                self.read(LABEL)?;
            }
        }
        disk::sync(&self.path).map_err(at(&self.path))
    }

    /// A finished part. One that is damaged is named to the monitor, if there is one.
    pub fn load(&self, part: &str, monitor: Option<&Monitor>) -> Result<Option<Tally>> {
        let name = file_name(part);
        let tally = match self.read(&name)? {
            Found::Nothing => return Ok(None),
            Found::Damaged => None,
            Found::Whole(body) => parse_part(&body, part),
        };
        if let (None, Some(monitor)) = (&tally, monitor) {
            monitor.note(format!("{} is damaged, and is computed again", self.path.join(name).display()));
        }
        Ok(tally)
    }

    pub fn save(&self, part: &str, tally: &Tally, context: Context) -> Result<()> {
        let line = |count: &BigInt| {
            let sign = if count.is_negative() { "-" } else { "" };
            format!("{sign}{}\n", huge::to_decimal(count.magnitude(), context))
        };
        let counts: String = tally.counts.iter().map(line).collect();
        let path = self.path.join(file_name(part));
        let staged = self.stage(&format!("part {part}\nfirst {}\n{counts}", tally.first))?;
        staged.persist(&path).map_err(|failure| at(&path)(failure.error))?;
        disk::sync(&self.path).map_err(at(&self.path))
    }

    /// A file's body. It must have the folder's format and split.
    fn read(&self, name: &str) -> Result<Found<String>> {
        match self.read_any_format(name)? {
            Found::Nothing => Ok(Found::Nothing),
            Found::Damaged => Ok(Found::Damaged),
            Found::Whole(content) if content.format == self.format => Ok(Found::Whole(content.body)),
            Found::Whole(_) => Err(self.refusal(&format!(
                "mixes two ways of splitting the count: {name} does not belong with {}. Every shard needs the same \
                 release and method, or a copy of the same {LABEL} to start from",
                self.witness.as_deref().unwrap_or("this run"),
            ))),
        }
    }

    fn read_any_format(&self, name: &str) -> Result<Found<Content>> {
        let path = self.path.join(name);
        let bytes = match fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Found::Nothing),
            bytes => bytes.map_err(at(&path))?,
        };
        let newer = |version: u64| {
            self.refusal(&format!("has the newer format {version}, and this release reads up to {}", record::NEWEST))
        };
        match record::read(&String::from_utf8_lossy(&bytes)) {
            Record::Whole { format, problem, body } if problem == self.problem => {
                Ok(Found::Whole(Content { format, body: body.into() }))
            }
            Record::Whole { problem, .. } => {
                let problem: String = problem.chars().take(200).collect();
                Err(self.refusal(&format!("belongs to another problem, {problem:?}; choose another folder")))
            }
            Record::Newer { version } => Err(newer(version)),
            // A later format may have another checksum, so a label is believed without one.
            Record::Damaged { version: Some(version) } if name == LABEL && version > record::NEWEST => {
                Err(newer(version))
            }
            Record::Damaged { .. } => Ok(Found::Damaged),
        }
    }

    pub fn refusal(&self, cause: &str) -> Error {
        Error::Invalid(format!("the work folder {} {cause}", self.path.display()))
    }

    fn stage(&self, body: &str) -> Result<NamedTempFile> {
        disk::stage(&self.path, &record::write(&self.format, &self.problem, body)).map_err(at(&self.path))
    }
}

/// The names of the label and of the parts, with the label first.
fn our_files(folder: &Path) -> io::Result<Vec<String>> {
    let entries = match fs::read_dir(folder) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut names = vec![LABEL.to_owned()];
    for entry in entries {
        let name = entry?.file_name().into_string().ok();
        names.extend(name.filter(|name| name.starts_with(PART_PREFIX) && name.ends_with(".txt")));
    }
    Ok(names)
}

fn file_name(part: &str) -> String {
    format!("{PART_PREFIX}{part}.txt")
}

fn parse_part(body: &str, part: &str) -> Option<Tally> {
    let mut lines = body.lines();
    lines.next()?.strip_prefix("part ").filter(|&name| name == part)?;
    let first = huge::parse_digits(lines.next()?.strip_prefix("first ")?)?;
    let signed = |line: &str| match line.strip_prefix('-') {
        Some(digits) => Some(-BigInt::from(huge::parse_digits(digits)?)),
        None => huge::parse_digits(line).map(BigInt::from),
    };
    Some(Tally::starting_at(first, lines.map(signed).collect::<Option<_>>()?))
}
