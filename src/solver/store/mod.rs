//! The finished parts of a long count, on disk.

mod disk;
pub(crate) mod format_1;
mod record;

pub(crate) use record::FolderFormat;

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use num_bigint::BigInt;
use num_traits::Signed;
use tempfile::NamedTempFile;

use crate::arith::huge;
use crate::model::CoefficientWindow;
use crate::problem::{Error, Problem, Result};
use crate::runtime::{Context, Monitor};
use record::Record;

/// The *label* is the file that names a folder's problem and split before any part is finished.
const LABEL: &str = "transmat-problem.txt";
const PART_PREFIX: &str = "transmat-part-";

/// A work folder that holds nothing of another problem, another split or a newer format.
pub(crate) struct Folder {
    path: PathBuf,
    problem: String,
    format: FolderFormat,
    /// The file that the format was taken from, unless the folder had none.
    format_source: Option<String>,
}

/// What a file of ours turned out to hold.
enum FileContents<T> {
    Nothing,
    /// A damaged file, with the problem that its second line seems to name.
    Damaged(Option<String>),
    Whole(T),
}

struct Content {
    format: FolderFormat,
    body: String,
}

/// Adds the path to an error of the file system.
fn at(path: &Path) -> impl Fn(io::Error) -> Error {
    move |source| Error::Io { path: path.into(), source }
}

impl Folder {
    /// Checks the files of a folder, and changes nothing. The folder need not exist. If none of its files is whole,
    /// `new_split` gives the split to record.
    pub fn open(path: &Path, problem: &Problem, new_split: impl FnOnce() -> Result<String>) -> Result<Self> {
        let mut folder =
            Self { path: path.into(), problem: problem.to_string(), format: FolderFormat::One, format_source: None };
        let mut damaged = Vec::new();
        for name in our_files(path).map_err(at(path))? {
            if folder.format_source.is_some() {
                folder.read(&name)?;
                continue;
            }
            match folder.read_any_format(&name)? {
                FileContents::Whole(content) => {
                    folder.format = content.format;
                    folder.format_source = Some(name);
                }
                FileContents::Damaged(problem) => damaged.push((name, problem)),
                FileContents::Nothing => {}
            }
        }
        if folder.format_source.is_none() {
            folder.require_ours(&damaged)?;
            folder.format = FolderFormat::Two { split: new_split()? };
        }
        Ok(folder)
    }

    /// A folder in which no file is whole may still be another problem's, and worth mending by hand.
    fn require_ours(&self, damaged: &[(String, Option<String>)]) -> Result<()> {
        if damaged.iter().any(|(_, problem)| problem.as_ref() == Some(&self.problem)) {
            return Ok(());
        }
        match damaged.iter().find(|(name, problem)| name != LABEL || problem.is_some()) {
            Some((name, _)) => Err(self.refusal(&format!(
                "holds {name}, which is damaged and may belong to another problem; choose another folder"
            ))),
            None => Ok(()),
        }
    }

    pub fn format(&self) -> &FolderFormat {
        &self.format
    }

    /// Creates and labels the folder, and so learns before any long work that it can be written.
    pub fn claim(&self, monitor: &Monitor) -> Result<()> {
        fs::create_dir_all(&self.path).map_err(at(&self.path))?;
        let label = self.stage("")?;
        let path = self.path.join(LABEL);
        match self.read(LABEL)? {
            FileContents::Whole(_) => return Ok(()),
            FileContents::Damaged(_) => {
                monitor.note(format!("{} is damaged, and is written again", path.display()));
                disk::set_aside(&path).map_err(at(&path))?;
            }
            FileContents::Nothing => {}
        }
        // Of two processes that start at once, the second must find the first one's problem.
        disk::publish_if_absent(label, &path).map_err(at(&path))?;
        self.read(LABEL)?;
        disk::sync(&self.path).map_err(at(&self.path))
    }

    /// A finished part. A damaged part counts as missing, and is reported to `monitor` if that is given.
    pub fn load(&self, part: &str, monitor: Option<&Monitor>) -> Result<Option<CoefficientWindow>> {
        let name = file_name(part);
        let window = match self.read(&name)? {
            FileContents::Nothing => return Ok(None),
            FileContents::Damaged(_) => None,
            FileContents::Whole(body) => parse_part(&body, part),
        };
        if let (None, Some(monitor)) = (&window, monitor) {
            monitor.note(format!("{} is damaged, and is computed again", self.path.join(name).display()));
        }
        Ok(window)
    }

    /// Stores a part. Whatever else stood under its name is set aside.
    pub fn save(&self, part: &str, window: &CoefficientWindow, context: Context) -> Result<()> {
        let line = |count: &BigInt| {
            let sign = if count.is_negative() { "-" } else { "" };
            format!("{sign}{}\n", huge::to_decimal(count.magnitude(), context))
        };
        let counts: String = window.counts.iter().map(line).collect();
        let path = self.path.join(file_name(part));
        let staged = self.stage(&format!("part {part}\nfirst {}\n{counts}", window.first))?;
        match self.load(part, None)? {
            Some(stored) if stored == *window => return Ok(()),
            None if !path.exists() => {}
            _ => disk::set_aside(&path).map_err(at(&path))?,
        }
        disk::publish_if_absent(staged, &path).map_err(at(&path))?;
        disk::sync(&self.path).map_err(at(&self.path))
    }

    /// Replaces a stored part, if there is one and it has other counts than these.
    pub fn mend(&self, part: &str, right: &CoefficientWindow, monitor: &Monitor, context: Context) -> Result<()> {
        if self.load(part, None)?.is_none_or(|stored| stored.counts == right.counts) {
            return Ok(());
        }
        let path = self.path.join(file_name(part));
        monitor.note(format!("{} held a wrong count from an earlier release, and is mended", path.display()));
        self.save(part, right, context)
    }

    /// A file's body. It must have the folder's format and split.
    fn read(&self, name: &str) -> Result<FileContents<String>> {
        match self.read_any_format(name)? {
            FileContents::Nothing => Ok(FileContents::Nothing),
            FileContents::Damaged(problem) => Ok(FileContents::Damaged(problem)),
            FileContents::Whole(content) if content.format == self.format => Ok(FileContents::Whole(content.body)),
            FileContents::Whole(_) => Err(self.refusal(&format!(
                "mixes two ways of splitting the count: {name} does not belong with {}. Every shard needs the same \
                 release and method, or a copy of the same {LABEL} to start from",
                self.format_source.as_deref().unwrap_or("this run"),
            ))),
        }
    }

    fn read_any_format(&self, name: &str) -> Result<FileContents<Content>> {
        let path = self.path.join(name);
        let bytes = match fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(FileContents::Nothing),
            bytes => bytes.map_err(at(&path))?,
        };
        let newer = |version: u64| {
            self.refusal(&format!("has the newer format {version}, and this release reads up to {}", record::NEWEST))
        };
        match record::read(&record::text(&bytes)) {
            Record::Whole { format, problem, body } if problem == self.problem => {
                Ok(FileContents::Whole(Content { format, body: body.into() }))
            }
            Record::Whole { problem, .. } => {
                const SHOWN_LETTERS: usize = 200;
                let problem: String = problem.chars().take(SHOWN_LETTERS).collect();
                Err(self.refusal(&format!("belongs to another problem, {problem:?}; choose another folder")))
            }
            Record::Newer { version } => Err(newer(version)),
            // A later format may have another checksum, so a label is believed without one.
            Record::Damaged { version: Some(version), .. } if name == LABEL && version > record::NEWEST => {
                Err(newer(version))
            }
            Record::Damaged { problem, .. } => Ok(FileContents::Damaged(problem.map(String::from))),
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

fn parse_part(body: &str, part: &str) -> Option<CoefficientWindow> {
    let mut lines = body.lines();
    lines.next()?.strip_prefix("part ").filter(|&name| name == part)?;
    let first = huge::parse_digits(lines.next()?.strip_prefix("first ")?)?;
    let signed = |line: &str| match line.strip_prefix('-') {
        Some(digits) => Some(-BigInt::from(huge::parse_digits(digits)?)),
        None => huge::parse_digits(line).map(BigInt::from),
    };
    Some(CoefficientWindow::starting_at(first, lines.map(signed).collect::<Option<_>>()?))
}
