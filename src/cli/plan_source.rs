//! `--plan` and `--last-plan`, which `create` and `update` share.

use anyhow::Result;

use super::input;
use crate::ops::plan::PlanSource;
use crate::sys::Env;

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct PlanArgs {
    /// Store this plan, and take the checklist from it
    #[arg(long, value_name = "FILE|-")]
    plan: Option<String>,
    /// The same, with the newest plan from the agent's plan mode
    #[arg(long)]
    last_plan: bool,
}

impl PlanArgs {
    pub fn read(&self, env: &Env) -> Result<Option<PlanSource>> {
        if let Some(file) = &self.plan {
            let doc = input::read(env, file)?;
            Ok(Some(PlanSource::Given(Box::new(doc))))
        } else if self.last_plan {
            Ok(Some(PlanSource::LastCaptured))
        } else {
            Ok(None)
        }
    }

    pub fn reads_stdin(&self) -> bool {
        self.plan.as_deref() == Some("-")
    }
}
