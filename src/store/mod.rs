//! The finished parts of a long count, on disk.

mod record;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::arith::huge;
use crate::context::{Context, Monitor};
use crate::error::{Error, Result};
use crate::model::Tally;
use crate::problem::Problem;
use record::Record;

const LABEL: &str = "transmat-problem.txt";
const PART_PREFIX: &str = "transmat-part-";

/// A work folder that holds nothing of another problem or of a newer format.
pub(crate) struct Folder {
    path: PathBuf,
    problem: String,
}

/// What a file of ours turned out to hold.
enum Found<T> {
    Nothing,
    Damaged,
    Whole(T),
}

fn at(path: &Path) -> impl Fn(io::Error) -> Error {
    move |source| Error::Io { path: path.into(), source }
}

impl Folder {
    /// Looks the folder over, and changes nothing. It need not exist.
    pub fn open(path: &Path, problem: &Problem) -> Result<Self> {
        let folder = Self { path: path.into(), problem: problem.to_string() };
        let entries = match fs::read_dir(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(folder),
            entries => entries.map_err(at(path))?,
        };
        for entry in entries {
            let name = entry.map_err(at(path))?.file_name();
            let is_ours = |name: &&str| *name == LABEL || name.starts_with(PART_PREFIX) && name.ends_with(".txt");
            if let Some(name) = name.to_str().filter(is_ours) {
                folder.read(name)?;
            }
        }
        Ok(folder)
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
            Found::Nothing => match label.persist_noclobber(&path) {
                Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => {
                    return Err(at(&path)(failure.error));
                }
                _ => _ = self.read(LABEL)?,
            },
        }
        self.sync()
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
        let counts: String = tally.counts.iter().map(|count| huge::to_decimal(count, context) + "\n").collect();
        let path = self.path.join(file_name(part));
        let staged = self.stage(&format!("part {part}\nfirst {}\n{counts}", tally.first))?;
        staged.persist(&path).map_err(|failure| at(&path)(failure.error))?;
        self.sync()
    }

    fn read(&self, name: &str) -> Result<Found<String>> {
        let path = self.path.join(name);
        let bytes = match fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Found::Nothing),
            bytes => bytes.map_err(at(&path))?,
        };
        let refuse = |cause: String| Err(Error::Invalid(format!("the work folder {} {cause}", self.path.display())));
        match record::read(&String::from_utf8_lossy(&bytes)) {
            Record::Damaged => Ok(Found::Damaged),
            Record::Whole { problem, body } if problem == self.problem => Ok(Found::Whole(body.into())),
            Record::Whole { problem, .. } => {
                let problem: String = problem.chars().take(200).collect();
                refuse(format!("belongs to another problem, {problem:?}; choose another folder"))
            }
            Record::Newer { version } => {
                refuse(format!("has the newer format {version}, and this release reads format {}", record::VERSION))
            }
        }
    }

    /// A complete, synced file under a temporary name. Renaming it makes it appear all at once.
    fn stage(&self, body: &str) -> Result<NamedTempFile> {
        let write = || {
            // An ordinary file, since a private one could not be combined by another user.
            let create = |path: &Path| File::create_new(path);
            let mut file = tempfile::Builder::new().prefix(".transmat-").suffix(".tmp").make_in(&self.path, create)?;
            file.as_file_mut().write_all(record::write(&self.problem, body).as_bytes())?;
            file.as_file().sync_all().map(|()| file)
        };
        write().map_err(at(&self.path))
    }

    /// Makes a renaming last. Only Unix can, or needs to, sync a folder.
    fn sync(&self) -> Result<()> {
        if cfg!(unix) {
            File::open(&self.path).and_then(|folder| folder.sync_all()).map_err(at(&self.path))
        } else {
            Ok(())
        }
    }
}

fn file_name(part: &str) -> String {
    format!("{PART_PREFIX}{part}.txt")
}

fn parse_part(body: &str, part: &str) -> Option<Tally> {
    let mut lines = body.lines();
    lines.next()?.strip_prefix("part ").filter(|&name| name == part)?;
    let first = huge::parse_digits(lines.next()?.strip_prefix("first ")?)?;
    Some(Tally::starting_at(first, lines.map(huge::parse_digits).collect::<Option<_>>()?))
}
