//! `--help` fits the screen, and the command reference is what it prints.

use unicode_width::UnicodeWidthStr;

use super::assert_current;
use crate::support::{Sandbox, run};

/// The narrowest screen that the help is written for.
const NARROWEST: usize = 80;

fn help(sandbox: &Sandbox, command: &[&str], flag: &str, columns: usize) -> String {
    run(sandbox.command(command).arg(flag).env("COLUMNS", columns.to_string())).ok()
}

const TYPED_BY_PEOPLE: &str = "Commands:";
const RUN_BY_PROGRAMS: &str = "Commands that programs run:";

fn names_under(sandbox: &Sandbox, heading: &str) -> Vec<String> {
    let overview = help(sandbox, &[], "--help", 120);
    let names: Vec<_> = overview
        .lines()
        .skip_while(|line| *line != heading)
        .skip(1)
        .map_while(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .map(str::to_owned)
        .collect();
    assert!(!names.is_empty(), "{overview}");
    names
}

fn command_names(sandbox: &Sandbox) -> Vec<String> {
    [TYPED_BY_PEOPLE, RUN_BY_PROGRAMS]
        .map(|heading| names_under(sandbox, heading))
        .concat()
}

#[test]
fn the_commands_that_programs_run_are_listed_apart() {
    let sandbox = Sandbox::new();
    let for_programs = names_under(&sandbox, RUN_BY_PROGRAMS);
    assert_eq!(for_programs, ["hook", "mcp", "statusline", "merge-driver"]);
    for name in names_under(&sandbox, TYPED_BY_PEOPLE) {
        assert!(!for_programs.contains(&name), "{name} is in both lists");
    }
}

/// clap breaks a long line wherever the screen ends, even inside an example. So each line must fit as it was written,
/// and then the text is the same on every screen.
#[test]
fn no_line_of_help_is_wrapped_at_80_100_or_120_columns() {
    let sandbox = Sandbox::new();
    let names = command_names(&sandbox);
    let subcommands = names.iter().map(|name| vec![name.as_str()]);
    for command in subcommands.chain([vec![]]) {
        for flag in ["-h", "--help"] {
            let widest = help(&sandbox, &command, flag, 120);
            let too_long: Vec<_> = widest.lines().filter(|line| line.width() > NARROWEST).collect();
            assert!(too_long.is_empty(), "{command:?} {flag}: {too_long:#?}");
            for columns in [NARROWEST, 100] {
                assert_eq!(help(&sandbox, &command, flag, columns), widest, "{columns} columns");
            }
        }
    }
}

/// The overview has the global options and `--help`, so they are not repeated for each command.
fn without_common_options(help: &str) -> String {
    let lines: Vec<_> = help.lines().filter(|line| !line.starts_with("  -h, --help")).collect();
    let text = lines.join("\n");
    let parts: Vec<_> = text
        .split("\n\n")
        .filter(|part| *part != "Options:" && !part.starts_with("Global options:"))
        .collect();
    parts.join("\n\n")
}

#[test]
fn the_command_reference_is_what_help_prints() {
    let sandbox = Sandbox::new();
    let overview = help(&sandbox, &[], "--help", NARROWEST);
    let mut page = format!("# Commands\n\nThis is what `devdocs COMMAND --help` prints.\n\n```text\n{overview}```\n");
    for name in command_names(&sandbox) {
        let text = help(&sandbox, &[&name], "--help", NARROWEST);
        assert!(text.contains("Example"), "{name} has no example");
        page += &format!("\n## {name}\n\n```text\n{}\n```\n", without_common_options(&text));
    }
    assert_current("docs/commands.md", &page);
}
