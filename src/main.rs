use std::process::ExitCode;

fn main() -> ExitCode {
    transmat::cli::run(std::env::args_os()).into()
}
