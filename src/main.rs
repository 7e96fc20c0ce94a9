//! Parses the arguments, runs one command, prints its error and chooses the exit status.

mod brief;
mod check;
mod claude;
mod commands;
mod error;
mod markdown;
mod project;
mod task;

use std::process::ExitCode;

use commands::Cli;
use commands::output::{self, Output};

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    let (output, result) = match Cli::parse(&arguments) {
        Ok(cli) => (cli.output(), cli.run()),
        Err(usage) if usage.use_stderr() && arguments.iter().any(|argument| argument == "--json") => {
            (Output::Json, Err(output::usage_error(&usage)))
        }
        Err(usage) => usage.exit(),
    };
    match result {
        Ok(status) => status,
        Err(error) => {
            output.print_error(&error);
            ExitCode::from(2)
        }
    }
}
