//! Telling the user, once for each version of devdocs, that `init` would bring an agent's hooks up to date.

use std::path::PathBuf;

use crate::advice::advice;
use crate::agent::event::{Event, EventKind, Reply, StartCause};
use crate::agent::setup::{InstallSite, Scope};
use crate::agent::{AGENTS, Agent, Capabilities, StartReply};
use crate::ops::Context;
use crate::project::state::store::Store;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What the hook adds to its reply to `event`.
pub fn notice(context: &Context, event: &Event, capabilities: Capabilities) -> Reply {
    if !context.project.has_opted_in() || !is_time_to_tell(event, capabilities) {
        return Reply::Silence;
    }
    let site = InstallSite::new(&context.env, &context.project);
    let told_of = Store::of_user(&context.env, "out-of-date");
    let mut lines = Vec::new();
    for &agent in AGENTS {
        for scope in agent.setup().outdated_scopes(&site) {
            let key = key_of_hooks(&site, agent, scope);
            if told_of.read::<String>(&key) == VERSION {
                continue;
            }
            // Where nothing can be remembered, it is said at each start and not at each message.
            if told_of.set(&key, Some(&VERSION)).is_ok() || matches!(event.kind, EventKind::Start(_)) {
                let subject = format!("devdocs's hooks for {} are out of date: run `", agent.name());
                lines.push(advice![subject, agent.setup().init_call(scope), "`."].spell(context.spelling));
            }
        }
    }
    if lines.is_empty() {
        return Reply::Silence;
    }
    let text = lines.join("\n");
    if !capabilities.shows_notices {
        return Reply::context([format!("Pass this on to the user, once:\n{text}")]);
    }
    Reply::AddContext {
        text: String::new(),
        user_notice: Some(text),
    }
}

/// The start of a session or, in an agent that loses the reply to that, a prompt. An event with no session is a trial,
/// which no user sees.
fn is_time_to_tell(event: &Event, capabilities: Capabilities) -> bool {
    let is_heard = match capabilities.start_reply {
        StartReply::Delivered => matches!(event.kind, EventKind::Start(cause) if cause != StartCause::Unknown),
        StartReply::Lost => matches!(event.kind, EventKind::Prompt { .. }),
    };
    is_heard && !event.in_subagent && event.session.is_some()
}

/// The key of the version that last told of these hooks. The user's own hooks have one record for all projects.
fn key_of_hooks(site: &InstallSite, agent: &dyn Agent, scope: Scope) -> PathBuf {
    match scope {
        Scope::User => PathBuf::from(agent.key()),
        Scope::Project => site.start_folder.join(agent.key()),
        Scope::Local => site.start_folder.join(agent.key()).join("local"),
    }
}
