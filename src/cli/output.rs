//! The two views of a command's result, text and JSON, and the two views of an error.

use std::io::{self, Write};
use std::process::ExitCode;

use anstream::AutoStream;
use anyhow::{Context, Result};
use clap::ColorChoice;
use serde::Serialize;

use super::style::{BOLD, ERROR, paint};
use crate::error::{self, ErrorKind};
use crate::text::ansi::after_escape;
use crate::text::visible::is_steering;
use crate::wording::shell::Shell;

const JSON_SCHEMA: u8 = 1;
const SEE_HELP: &str = "see `devdocs --help`";

/// What a command returns. Its fields are its JSON.
pub trait Report: Serialize {
    /// With colour codes, which are taken out where they are not wanted.
    fn text(&self) -> String;

    /// The text without colour codes, where a report has it at hand.
    fn plain(&self) -> Option<&str> {
        None
    }

    /// Whether the exit status is 1.
    fn found_problem(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy)]
pub enum Output {
    Text(ColorChoice),
    Json,
}

#[derive(Serialize)]
struct Versioned<T> {
    schema: u8,
    #[serde(flatten)]
    body: T,
}

fn json(body: impl Serialize) -> Result<String> {
    let text = serde_json::to_string(&Versioned {
        schema: JSON_SCHEMA,
        body,
    })?;
    if !text.contains(is_steering) {
        return Ok(text + "\n");
    }
    // JSON allows C1 and bidi controls unescaped, but it is read in terminals too.
    let escape = |c: char| {
        if is_steering(c) {
            format!("\\u{:04x}", u32::from(c))
        } else {
            c.to_string()
        }
    };
    Ok(text.chars().map(escape).collect::<String>() + "\n")
}

impl Output {
    pub fn print(self, report: &impl Report) -> Result<ExitCode> {
        match self {
            Self::Text(color) => {
                let stream = AutoStream::new(io::stdout().lock(), choice(color));
                match report.plain() {
                    Some(plain) if stream.current_choice() == anstream::ColorChoice::Never => print(plain)?,
                    _ => write_to_terminal(stream, &report.text())?,
                }
            }
            Self::Json => print(&json(report)?)?,
        }
        Ok(ExitCode::from(u8::from(report.found_problem())))
    }

    pub fn print_error(self, error: &anyhow::Error) {
        let message = format!("{error:#}");
        let help = error::advice_of(error).map_or_else(|| SEE_HELP.to_owned(), |advice| advice.spell(&Shell));
        // There is nowhere left to report a failure to report.
        let _ = match self {
            Self::Json => {
                json(serde_json::json!({"error": {"message": message, "help": help}})).and_then(|text| print(&text))
            }
            Self::Text(color) => {
                let text = format!(
                    "{} {message}\n{} {help}\n",
                    paint(ERROR, "error:"),
                    paint(BOLD, "help:")
                );
                write_to_terminal(AutoStream::new(io::stderr().lock(), choice(color)), &text)
            }
        };
    }
}

/// Prints text as it is.
pub fn print(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    unless_closed(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

fn write_to_terminal<S: anstream::stream::RawStream + anstream::stream::AsLockedWrite>(
    mut stream: AutoStream<S>,
    text: &str,
) -> Result<()> {
    let has_colour = stream.current_choice() != anstream::ColorChoice::Never;
    let text = printable(text, has_colour);
    // The stream would strip the codes itself, but with one system call for each piece between them.
    let result = if has_colour {
        stream.write_all(text.as_bytes()).and_then(|()| stream.flush())
    } else {
        stream.into_inner().write_all(text.as_bytes())
    };
    unless_closed(result)
}

/// `text` without control characters, which a file or its name could use to drive the terminal. Colour codes are kept
/// if they are wanted.
fn printable(mut text: &str, has_colour: bool) -> String {
    let mut out = String::with_capacity(text.len());
    while let Some((at, c)) = text
        .char_indices()
        .find(|&(_, c)| is_steering(c) && c != '\n' && c != '\t')
    {
        let after = &text[at + c.len_utf8()..];
        let rest = if c == '\x1b' { after_escape(after) } else { after };
        let is_colour_code = rest.len() < after.len();
        let kept = if has_colour && is_colour_code {
            text.len() - rest.len()
        } else {
            at
        };
        out.push_str(&text[..kept]);
        text = rest;
    }
    out + text
}

/// A reader that has stopped reading is no error.
fn unless_closed(result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write the output"),
    }
}

fn choice(color: ColorChoice) -> anstream::ColorChoice {
    match color {
        ColorChoice::Auto => anstream::ColorChoice::Auto,
        ColorChoice::Always => anstream::ColorChoice::Always,
        ColorChoice::Never => anstream::ColorChoice::Never,
    }
}

/// A mistake in the arguments, as an ordinary error.
pub fn usage_error(usage: &clap::Error) -> anyhow::Error {
    let text = usage.render().to_string();
    let cause = text
        .split("\n\n")
        .next()
        .unwrap_or_default()
        .trim_start_matches("error: ");
    ErrorKind::BadInput.error(cause.split_whitespace().collect::<Vec<_>>().join(" "), SEE_HELP)
}
