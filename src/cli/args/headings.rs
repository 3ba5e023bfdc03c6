//! The headings under which help groups the options. Those that have none are the common ones, and come first.

use clap::{Arg, Command};

/// Each heading, and the fields of its options.
const HEADINGS: [(&str, &[&str]); 5] = [
    ("The board", &["boundary", "holes", "drawing", "height", "free", "separator"]),
    ("Effort", &["method", "threads", "max_memory", "max_time"]),
    ("Numbering a table", &["offset", "antidiagonals"]),
    ("Checks and reports", &["explain", "verify", "time"]),
    ("Long counts", &["work_dir", "shard"]),
];

pub(super) fn grouped(command: Command) -> Command {
    command.mut_args(under_its_heading)
}

fn under_its_heading(option: Arg) -> Arg {
    let heading = HEADINGS.iter().find(|(_, names)| names.contains(&option.get_id().as_str()));
    match heading {
        Some((heading, _)) => option.help_heading(heading),
        None => option,
    }
}
