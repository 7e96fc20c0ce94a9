//! What `continue` gives: a task's brief or, where no task is live, the recap of an earlier session.

use anyhow::Result;
use serde::Serialize;

use super::Context;
use super::recap::{self, Recap, RecapRequest};
use super::resume::{ResumeRequest, Resumption};
use crate::advice::{Call, Operation, advice};
use crate::error::ErrorKind;
use crate::project::config::MIN_BUDGET;
use crate::project::state::sessions;
use crate::project::{choose, session_project};
use crate::task::Status;
use crate::text::utf16_len;

/// It has at least one of the two.
#[derive(Serialize)]
pub struct Continuation {
    /// Beside a recap, this is of a task that is paused or finished. Only the JSON then shows it.
    #[serde(flatten)]
    pub resumption: Option<Resumption>,
    pub recap: Option<Recap>,
}

impl Continuation {
    pub fn plain_text(&self) -> &str {
        match (&self.recap, &self.resumption) {
            (Some(recap), _) => &recap.text,
            (None, Some(resumption)) => &resumption.brief.text,
            (None, None) => "",
        }
    }
}

/// The recap of the session whose id starts with `typed`.
pub fn from_session(context: &Context, typed: &str, budget: Option<usize>) -> Result<Continuation> {
    let budget = budget.unwrap_or(context.project.config.budget);
    if budget < MIN_BUDGET {
        let advice = format!("give a budget of at least {MIN_BUDGET}");
        return Err(ErrorKind::BadInput.error(format!("{budget} is too small for a recap"), advice));
    }
    let id = super::sessions::whole_id(context, typed)?;
    let Some(recap) = recap_of(context, Some(&id), budget)? else {
        let advice = advice!["`", Call::new(Operation::Sessions), "` lists the others"];
        return Err(ErrorKind::NotFound.error("nothing is kept of that session", advice));
    };
    Ok(Continuation {
        resumption: None,
        recap: Some(recap),
    })
}

/// `resumed` is what came of `request`. It stands unless no task is live and there is a session to recap.
pub fn from_brief(context: &Context, request: &ResumeRequest, resumed: Result<Resumption>) -> Result<Continuation> {
    let mut recap = None;
    if request.task.is_none() && has_no_task_to_resume(context, &resumed) {
        let pointer = resumed
            .as_ref()
            .map(|idle| pointer_to(context, idle))
            .unwrap_or_default();
        let budget = request.budget.unwrap_or(context.project.config.budget);
        recap = recap_of(context, None, budget.saturating_sub(utf16_len(&pointer)))?;
        if let Some(recap) = &mut recap {
            recap.text += &pointer;
        }
    }
    let resumption = if recap.is_some() { resumed.ok() } else { Some(resumed?) };
    Ok(Continuation { resumption, recap })
}

fn recap_of(context: &Context, session: Option<&str>, budget: usize) -> Result<Option<Recap>> {
    let request = RecapRequest {
        message: None,
        session,
        budget,
    };
    recap::run(context, &request)
}

/// A task that the caller has singled out is resumed whatever its status.
fn has_no_task_to_resume(context: &Context, resumed: &Result<Resumption>) -> bool {
    let Context { env, project, .. } = context;
    let is_open = match resumed {
        Ok(Resumption { status, location, .. }) => {
            *status != Status::Active && !env.cwd.starts_with(&location.dir) && sessions::task(env, project).is_none()
        }
        Err(error) => {
            matches!(ErrorKind::of(error), ErrorKind::NotFound | ErrorKind::Ambiguous)
                && session_project::task_elsewhere(env, project).is_none()
        }
    };
    let has_live_task = || choose::candidates(project).is_ok_and(|tasks| tasks.iter().any(|task| task.live));
    is_open && env.task.is_none() && !has_live_task()
}

fn pointer_to(context: &Context, idle: &Resumption) -> String {
    let call = Call::on_task(Operation::Continue, idle.location.argument());
    advice![
        "No task is live. `",
        call,
        "` gives the notes of one that is paused or finished.\n"
    ]
    .spell(context.spelling)
}
