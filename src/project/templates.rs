//! The files that a task starts with: built in, unless `.devdocs/templates/` has one of the same name.

use anyhow::Result;
use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, UndefinedBehavior, context};

use super::Project;
use crate::error::ErrorKind;
use crate::markdown::Document;

/// A template is a program, and the project's own may have come with a clone.
const MAX_SOURCE_BYTES: usize = 64 * 1024;
/// The engine also charges a step for every 64 bytes that a template makes, so this bounds its memory too.
const MAX_STEPS: usize = 100_000;

const BUILT_IN: [(&str, &str); 4] = [
    ("plan", include_str!("../../templates/plan.md")),
    ("investigation", include_str!("../../templates/investigation.md")),
    ("context", include_str!("../../templates/context.md")),
    ("tasks", include_str!("../../templates/tasks.md")),
];

/// What a template may use. A value that was not given is empty.
pub struct Variables<'a> {
    pub name: &'a str,
    pub kind: &'a str,
    pub goal: &'a str,
    pub branch: &'a str,
    pub date: &'a str,
}

/// Renders the template for the file whose name ends in `word`.
pub fn render(project: &Project, word: &str, variables: &Variables) -> Result<Document> {
    let path = project.notes_home.join(format!(".devdocs/templates/{word}.md"));
    let shown = project.display_path(&path);
    let own = project.read_optional(&path)?;
    let over_limit = |limit: String| {
        ErrorKind::OverLimit.error(
            format!("{shown} is over the limit of {limit}"),
            "simplify it, or delete it to use the built-in one",
        )
    };
    if own.as_ref().is_some_and(|own| own.text().len() > MAX_SOURCE_BYTES) {
        return Err(over_limit(format!("{} KiB", MAX_SOURCE_BYTES / 1024)));
    }
    let built_in = BUILT_IN
        .iter()
        .find(|(name, _)| *name == word)
        .map_or("", |(_, source)| source);
    let mut environment = Environment::new();
    environment.set_syntax(
        SyntaxConfig::builder()
            .keep_trailing_newline(true)
            .trim_blocks(true)
            .build()?,
    );
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    let Variables {
        name,
        kind,
        goal,
        branch,
        date,
    } = *variables;
    // A long goal is the user's own text, and does not count against the template.
    environment.set_fuel(Some((MAX_STEPS + goal.len()) as u64));
    let rendered = environment.render_str(
        own.as_ref().map_or(built_in, Document::text),
        context! { name, kind, goal, branch, date },
    );
    rendered.map(Document::new).map_err(|error| {
        if error.kind() == minijinja::ErrorKind::OutOfFuel {
            return over_limit(format!("{MAX_STEPS} steps"));
        }
        let cause = error.detail().map_or_else(
            || error.kind().to_string(),
            |detail| format!("{}: {detail}", error.kind()),
        );
        ErrorKind::BadInput.error(
            format!("{shown}:{}: {cause}", error.line().unwrap_or(1)),
            "a template may use name, kind, goal, branch and date",
        )
    })
}
