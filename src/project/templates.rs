//! The files that a task starts with: built in, unless `.devdocs/templates/` has one of the same name.

use anyhow::Result;
use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, UndefinedBehavior, context};

use super::{Project, read};
use crate::error::fail;
use crate::markdown::Document;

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
    let shown = format!(".devdocs/templates/{word}.md");
    let own = read::optional_document(&project.dir.join(&shown), &shown)?;
    let built_in = BUILT_IN.iter().find(|(name, _)| *name == word).map_or("", |(_, source)| source);
    let mut environment = Environment::new();
    environment.set_syntax(SyntaxConfig::builder().keep_trailing_newline(true).trim_blocks(true).build()?);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    let Variables { name, kind, goal, branch, date } = *variables;
    let rendered = environment
        .render_str(own.as_ref().map_or(built_in, Document::text), context! { name, kind, goal, branch, date });
    rendered.map(Document::new).map_err(|error| {
        let cause =
            error.detail().map_or_else(|| error.kind().to_string(), |detail| format!("{}: {detail}", error.kind()));
        fail(
            format!("{shown}:{}: {cause}", error.line().unwrap_or(1)),
            "a template may use name, kind, goal, branch and date",
        )
    })
}
