//! The text of one stored file. `docs/work-folders.md` specifies it.

const HEADING: &str = "transmat work folder, format ";
pub(super) const VERSION: u64 = 1;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Record<'a> {
    Whole {
        problem: &'a str,
        body: &'a str,
    },
    /// Written by a later release. Nothing past its first line is interpreted.
    Newer {
        version: u64,
    },
    Damaged,
}

/// The body's lines must each end in a line break.
pub(super) fn write(problem: &str, body: &str) -> String {
    let content = format!("{HEADING}{VERSION}\nproblem {problem}\n{body}");
    let last_line = checksum_line(&content);
    content + &last_line
}

fn checksum_line(content: &str) -> String {
    format!("crc32 {:08x}\n", crc32fast::hash(content.as_bytes()))
}

pub(super) fn read(text: &str) -> Record<'_> {
    let parse = || {
        let version = text.lines().next()?.strip_prefix(HEADING)?.parse().ok()?;
        if version > VERSION {
            return Some(Record::Newer { version });
        }
        let (content, last_line) = text.split_at(text.rfind("\ncrc32 ")? + 1);
        let (problem, body) = content.split_once('\n')?.1.strip_prefix("problem ")?.split_once('\n')?;
        (version == VERSION && last_line == checksum_line(content)).then_some(Record::Whole { problem, body })
    };
    parse().unwrap_or(Record::Damaged)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cut_or_changed_byte_reads_as_whole() {
        let text = write("kings 3x3", "part whole\nfirst 0\n35\n");
        assert_eq!(read(&text), Record::Whole { problem: "kings 3x3", body: "part whole\nfirst 0\n35\n" });
        for index in 0..text.len() {
            assert_eq!(read(&text[..index]), Record::Damaged);
            let mut changed = text.clone().into_bytes();
            changed[index] ^= 1;
            assert_eq!(read(&String::from_utf8(changed).unwrap()), Record::Damaged);
        }
        assert_eq!(read("transmat work folder, format 2\nanything"), Record::Newer { version: 2 });
    }
}
