//! Files and standard input as numbered lines of text. Bytes become text here and nowhere else.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::problem::{Error, Result};

/// A count of this many digits is far past any b-file's.
pub(super) const MOST_LINE_BYTES: usize = 10_000_000;

pub(super) struct LineReader {
    reader: BufReader<Box<dyn Read>>,
    pub name: PathBuf,
    /// Of the last line read, from 1.
    pub number: usize,
    /// A line feed that comes next belongs to the last line.
    after_return: bool,
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

impl LineReader {
    pub fn open(path: &Path) -> Result<Self> {
        let (bytes, name): (Box<dyn Read>, _) = match is_stdin(path) {
            true => (Box::new(io::stdin()), "standard input".into()),
            false => {
                (Box::new(File::open(path).map_err(|source| Error::Io { path: path.into(), source })?), path.into())
            }
        };
        Ok(Self::new(bytes, name))
    }

    /// `name` stands for the source in messages.
    pub fn new(bytes: Box<dyn Read>, name: PathBuf) -> Self {
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        Self { reader: BufReader::new(Box::new(text)), name, number: 0, after_return: false }
    }

    /// Whether the next line is sure to come without waiting for more input.
    pub fn has_line_at_hand(&self) -> bool {
        // The first byte may be the line feed that ends the last line.
        self.reader.buffer().iter().skip(1).any(|byte| matches!(byte, b'\n' | b'\r'))
    }

    /// The next line, without the space around it.
    pub fn next(&mut self) -> Result<Option<String>> {
        Ok(self.next_untrimmed()?.map(|line| line.trim().into()))
    }

    /// The next line, without its end. It waits for nothing past that end.
    pub fn next_untrimmed(&mut self) -> Result<Option<String>> {
        let mut line = Vec::new();
        self.number += 1;
        loop {
            let buffer = self.reader.fill_buf().map_err(|source| Error::Io { path: self.name.clone(), source })?;
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let (length, ending) = (end.unwrap_or(buffer.len()), end.map(|end| buffer[end]));
            line.extend_from_slice(&buffer[..length]);
            self.reader.consume(length + usize::from(end.is_some()));
            if std::mem::replace(&mut self.after_return, ending == Some(b'\r')) && length == 0 && ending == Some(b'\n')
            {
                continue;
            }
            if line.len() > MOST_LINE_BYTES {
                return Err(self.flaw(format!("the line is too long; the limit is {MOST_LINE_BYTES} bytes")));
            }
            if ending.is_some() || length == 0 {
                return Ok((ending.is_some() || !line.is_empty()).then(|| String::from_utf8_lossy(&line).into()));
            }
        }
    }

    /// Bad input on the last line read.
    pub fn flaw(&self, cause: impl Display) -> Error {
        self.flaw_at(self.number, cause)
    }

    pub fn flaw_at(&self, number: usize, cause: impl Display) -> Error {
        Error::Invalid(self.place(number, cause))
    }

    pub fn place(&self, number: usize, text: impl Display) -> String {
        format!("{}, line {number}: {text}", self.name.display())
    }

    /// Bad input that is on no one line.
    pub fn flaw_of_whole(&self, cause: &str) -> Error {
        Error::Invalid(format!("{}: {cause}", self.name.display()))
    }
}

/// A file's text between white space, as `scanf` would take it.
pub(super) struct Tokens {
    pub lines: LineReader,
    line: String,
    /// Where the next token of the line starts.
    offset: usize,
}

impl Tokens {
    pub fn new(lines: LineReader) -> Self {
        Self { lines, line: String::new(), offset: 0 }
    }

    pub fn is_at_line_end(&self) -> bool {
        self.offset == self.line.len()
    }

    pub fn next(&mut self) -> Result<Option<String>> {
        while self.is_at_line_end() {
            let Some(line) = self.lines.next()? else { return Ok(None) };
            (self.line, self.offset) = (line, 0);
        }
        let rest = &self.line[self.offset..];
        let (token, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        self.offset = self.line.len() - after.trim_start().len();
        Ok(Some(token.into()))
    }
}
