//! `--plan` and `--last-plan`, which `create` and `update` share.

use anyhow::Result;

use crate::capture::plan;
use crate::edit::Editor;
use crate::error::fail;
use crate::markdown::Document;
use crate::project::Project;
use crate::project::state::plans;
use crate::sys::Env;
use crate::task::{Change, Effect, Role};

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct PlanSource {
    /// Store this plan as it is, and take the checklist and key files from it
    #[arg(long, value_name = "FILE|-")]
    pub plan: Option<String>,
    /// The same, with the newest plan captured from Claude Code's plan mode
    #[arg(long)]
    last_plan: bool,
}

pub struct Plan {
    pub doc: Document,
    /// For a captured plan: its title, and whether its approval was seen.
    pub origin: Option<Effect>,
}

impl PlanSource {
    pub fn read(&self, env: &Env, project: &Project) -> Result<Option<Plan>> {
        let plan = match &self.plan {
            Some(argument) => Plan {
                doc: crate::cli::input::read(env, argument)?,
                origin: None,
            },
            None if self.last_plan => {
                let captured = plans::last(env, project)?;
                let doc = Document::new(captured.text);
                Plan {
                    origin: Some(Effect::PlanTaken {
                        title: plan::title(&doc).to_string(),
                        is_approved: captured.approved,
                    }),
                    doc,
                }
            }
            None => return Ok(None),
        };
        if plan.doc.text().trim().is_empty() {
            return Err(fail(
                "the plan is empty",
                "nothing was written; check the file or the pipe that it came from",
            ));
        }
        Ok(Some(plan))
    }
}

impl Plan {
    /// Adds its new steps and the files that it names.
    pub fn apply(&self, editor: &mut Editor, project: &Project) -> Result<()> {
        let vocabulary = &project.config.sections;
        editor.receipt.effects.extend(self.origin.clone());
        let found = plan::derive(&self.doc, vocabulary);
        if found.is_empty() {
            editor
                .receipt
                .warnings
                .push("found no steps in the plan, so it added no items".into());
        }
        editor.apply(&Change::Steps(found))?;
        let context = editor.task.file(Role::Context).map(|file| &file.doc);
        plan::key_files(&self.doc, context, vocabulary)
            .iter()
            .try_for_each(|change| editor.apply(change))
    }

    /// Stops the pointer from saying that the plan waits.
    pub fn mark_used(&self, project: &Project) {
        if self.origin.is_some() {
            plans::mark_used(project, self.doc.text());
        }
    }
}
