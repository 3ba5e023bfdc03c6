//! The text of one stored file. `docs/work-folder-format.md` specifies it.

const HEADING: &str = "transmat work folder, format ";
pub(super) const NEWEST: u64 = 2;

/// What every file of one folder has in common, besides the problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum FolderFormat {
    /// The problem fixes the split.
    One,
    Two {
        split: String,
    },
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Record<'a> {
    Whole {
        format: FolderFormat,
        problem: &'a str,
        body: &'a str,
    },
    /// Written by a later release. Only its first and last lines are interpreted.
    Newer {
        version: u64,
    },
    /// With the version and the problem that its first lines claim, if they do.
    Damaged {
        version: Option<u64>,
        problem: Option<&'a str>,
    },
}

/// The body's lines must each end in a line break.
pub(super) fn write(format: &FolderFormat, problem: &str, body: &str) -> String {
    let content = match format {
        FolderFormat::One => format!("{HEADING}1\nproblem {problem}\n{body}"),
        FolderFormat::Two { split } => format!("{HEADING}2\nproblem {problem}\nsplit {split}\n{body}"),
    };
    let last_line = checksum_line(&content);
    content + &last_line
}

fn checksum_line(content: &str) -> String {
    format!("crc32 {:08x}\n", crc32fast::hash(content.as_bytes()))
}

/// The value of a first line that starts with this key, and the lines after it.
fn field<'a>(text: &'a str, key: &str) -> Option<(&'a str, &'a str)> {
    text.strip_prefix(key)?.split_once('\n')
}

/// A file's text as it was written. Copying to Windows or saving in an editor may have changed its line ends, or
/// added a byte-order mark.
pub(super) fn text(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let lines = text.trim_start_matches('\u{feff}').split(['\r', '\n']).filter(|line| !line.is_empty());
    lines.flat_map(|line| [line, "\n"]).collect()
}

pub(super) fn read(text: &str) -> Record<'_> {
    let version = field(text, HEADING).and_then(|(version, _)| version.parse().ok());
    let parse = || {
        let (content, last_line) = text.split_at(text.rfind("\ncrc32 ")? + 1);
        let version = version.filter(|_| last_line == checksum_line(content))?;
        if version > NEWEST {
            return Some(Record::Newer { version });
        }
        let (problem, rest) = field(field(content, HEADING)?.1, "problem ")?;
        let (format, body) = match version {
            1 => (FolderFormat::One, rest),
            2 => field(rest, "split ").map(|(split, body)| (FolderFormat::Two { split: split.into() }, body))?,
            _ => return None,
        };
        Some(Record::Whole { format, problem, body })
    };
    parse().unwrap_or(Record::Damaged {
        version,
        problem: text.lines().nth(1).and_then(|line| line.strip_prefix("problem ")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cut_or_changed_bit_reads_as_whole_or_newer() {
        let is_damaged = |text: &[u8]| matches!(read(&String::from_utf8_lossy(text)), Record::Damaged { .. });
        for format in [FolderFormat::One, FolderFormat::Two { split: "whole".into() }] {
            let (problem, body) = ("kings 3x3", "part whole\nfirst 0\n35\n");
            let text = write(&format, problem, body);
            assert_eq!(read(&text), Record::Whole { format, problem, body });
            for (index, bit) in (0..text.len()).flat_map(|index| (0..8).map(move |bit| (index, bit))) {
                let mut changed = text.clone().into_bytes();
                changed[index] ^= 1 << bit;
                assert!(is_damaged(&text.as_bytes()[..index]) && is_damaged(&changed));
            }
        }
        let newer = "transmat work folder, format 3\nanything\n";
        assert_eq!(read(&format!("{newer}{}", checksum_line(newer))), Record::Newer { version: 3 });
    }
}
