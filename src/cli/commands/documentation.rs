//! `completions` and `man`, which describe the command to a shell and to a reader.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::args::Cli;
use crate::problem::description::NAMES;

/// The manual's lines are wrapped at this many columns.
const MANUAL_WIDTH: usize = 76;

pub(super) fn completions(shell: Shell, out: &mut dyn Write) -> io::Result<()> {
    let mut cli = Cli::command();
    // The generator panics on a failed write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut cli, "transmat", &mut script);
    out.write_all(&script)?;
    if shell == Shell::Fish {
        // For fish, the generator leaves out positional arguments.
        let takes_model = |command: &&clap::Command| command.get_positionals().any(|arg| arg.get_id() == "model");
        let commands: Vec<_> = cli.get_subcommands().filter(takes_model).map(clap::Command::get_name).collect();
        let models: Vec<_> = NAMES.iter().map(|known| known.name).collect();
        let [commands, models] = [commands, models].map(|names| names.join(" "));
        writeln!(out, "complete -c transmat -n \"__fish_seen_subcommand_from {commands}\" -f -a \"{models}\"")?;
    }
    Ok(())
}

/// One page, with a section for each command.
pub(super) fn manual(out: &mut dyn Write) -> io::Result<()> {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let page = clap_mangen::Man::new(cli.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    for command in [&cli].into_iter().chain(cli.get_subcommands()) {
        let help = command.clone().term_width(MANUAL_WIDTH).render_long_help().to_string();
        // In roff, a backslash and a hyphen need escapes, and `\&` keeps a line from being read as a request.
        let escaped = help.replace('\\', "\\e").replace('-', "\\-");
        let lines: String = escaped.lines().map(|line| format!("\\&{line}\n")).collect();
        write!(out, ".SH {}\n.nf\n{lines}.fi\n", command.get_name().to_uppercase())?;
    }
    Ok(())
}
