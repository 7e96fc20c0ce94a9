//! `devdocs rule`: adds, lists or removes the rules that hold in every session.

use anyhow::Result;
use serde::Serialize;

use super::output::Report;
use super::style::{DIM, paint, warnings};
use crate::error::ErrorKind;
use crate::ops::Context;
use crate::ops::rule::{self, RuleRequest, RuleView};

/// What someone who expects subcommands types. It must not be written as a rule.
const SUBCOMMAND_GUESSES: [&str; 7] = ["list", "ls", "show", "add", "remove", "rm", "help"];

const EXAMPLES: &str = "\
A rule is a bullet under \"Standing rules\" in the instruction file of each agent
that is set up, such as CLAUDE.md or AGENTS.md. It stays if devdocs is removed.

Examples:
  devdocs rule \"Use pnpm, never npm\"
  devdocs rule                        List the rules
  devdocs rule --remove pnpm";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What holds always. With none, the rules are listed
    text: Option<String>,
    /// Take out the one rule that holds these words
    #[arg(long, value_name = "WORDS", conflicts_with = "text", allow_hyphen_values = true)]
    remove: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Listed,
    Added,
    Unchanged,
    Removed,
}

#[derive(Serialize)]
pub struct RuleReport {
    action: Action,
    rules: Vec<RuleView>,
    files: Vec<String>,
    warnings: Vec<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<RuleReport> {
    let request = match (&args.text, &args.remove) {
        (Some(text), _) if SUBCOMMAND_GUESSES.contains(&text.as_str()) => {
            return Err(ErrorKind::BadInput.error(
                format!("\"{text}\" is not a rule"),
                "`devdocs rule` lists the rules, `devdocs rule TEXT` adds one, and `--remove WORDS` takes one out",
            ));
        }
        (Some(text), _) => RuleRequest::Add(text.clone()),
        (None, Some(words)) => RuleRequest::Remove(words.clone()),
        (None, None) => RuleRequest::List,
    };
    let outcome = rule::run(context, &request)?;
    let action = match request {
        RuleRequest::List => Action::Listed,
        RuleRequest::Add(_) if outcome.files.is_empty() => Action::Unchanged,
        RuleRequest::Add(_) => Action::Added,
        RuleRequest::Remove(_) => Action::Removed,
    };
    let warnings = outcome.warnings.iter().map(|warning| warning.spell(context.spelling));
    Ok(RuleReport {
        action,
        rules: outcome.rules,
        files: outcome.files,
        warnings: warnings.collect(),
    })
}

impl Report for RuleReport {
    fn text(&self) -> String {
        let mut out = String::new();
        for rule in &self.rules {
            out.push_str(&rule_lines(rule, self.action));
        }
        if self.rules.is_empty() {
            out.push_str("No rules yet. Add one with `devdocs rule \"Use pnpm, never npm\"`.\n");
        }
        out + &warnings(&self.warnings)
    }
}

fn rule_lines(rule: &RuleView, action: Action) -> String {
    let text = &rule.text;
    let places = rule.places.iter().map(|place| format!("{}:{}", place.file, place.line));
    let places = places.collect::<Vec<_>>().join(", ");
    let agents = rule.agents.join(", ");
    let lines = match action {
        Action::Listed => format!("- {text} {}\n", paint(DIM, format!("({places})"))),
        Action::Added => format!("Added the rule: {text}\n  in {places}, for {agents}\n"),
        Action::Unchanged => format!("Already a rule: {text}\n  in {places}, for {agents}\n"),
        Action::Removed => return format!("Removed the rule: {text}\n  from {places}\n"),
    };
    if rule.missed_by.is_empty() {
        return lines;
    }
    format!("{lines}  not loaded by {}\n", rule.missed_by.join(", "))
}
