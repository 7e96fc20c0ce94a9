//! Shows or deletes the user's messages that the hooks have kept.

use anyhow::Result;
use serde::Serialize;

use super::Context;
use crate::error::ErrorKind;
use crate::project::discover;
use crate::project::state::off_record::OffRecord;
use crate::project::state::said::{Owner, SaidStore};
use crate::project::state::{last_word, sessions};
use crate::sys::read;
use crate::task::said::Message;
use crate::text::visible::PrintablePath;

pub struct SaidRequest {
    /// A task's name or folder. With none, all that is kept for the project.
    pub task: Option<String>,
    pub forget: bool,
}

#[derive(Serialize)]
pub struct SaidReport {
    /// Whether `hooks.keep_prompts` is in effect.
    pub keeping: bool,
    pub forgotten: bool,
    pub records: Vec<SaidRecord>,
}

#[derive(Serialize)]
pub struct SaidRecord {
    pub task: Option<String>,
    /// The id of the session, where it has no task.
    pub session: Option<String>,
    pub file: String,
    pub count: usize,
    /// Empty once they are forgotten, and while keeping is switched off.
    pub messages: Vec<Message>,
}

pub fn run(context: &Context, request: &SaidRequest) -> Result<SaidReport> {
    let Context { env, project, .. } = context;
    let store = SaidStore::new(env, project);
    let owners = match &request.task {
        Some(typed) => {
            let location = discover::named(env, project, typed)?;
            if request.forget {
                last_word::forget(env, project, &location);
            }
            vec![Owner::Task(sessions::identity(project, &location))]
        }
        None => {
            if request.forget {
                last_word::forget_all(env, project);
            }
            store.owners()
        }
    };
    // A transcript does not say which task a row was for, so forgetting one task closes the whole past. It comes first,
    // so that no hook reads back what is about to go, and a failure does not hold up the deleting.
    let closed = if request.forget {
        OffRecord::forget_until_now(env, project)
    } else {
        Ok(())
    };
    let mut report = SaidReport {
        keeping: project.config.hooks.keep_prompts,
        forgotten: request.forget,
        records: Vec::new(),
    };
    for owner in owners {
        let Some(path) = store.path(&owner) else { continue };
        let kept = store.read(&owner);
        if request.forget {
            store.forget(&owner);
            if path.exists() {
                return Err(ErrorKind::System.error(
                    format!("cannot delete {}", path.printable()),
                    "check the permissions of its folder, and run the command again",
                ));
            }
        }
        if kept.is_empty() {
            continue;
        }
        let mut record = SaidRecord {
            task: None,
            session: None,
            file: path.printable(),
            count: kept.len(),
            messages: Vec::new(),
        };
        match owner {
            Owner::Task(identity) => {
                let location = sessions::locate(project, &identity);
                record.task = Some(location.map_or(identity, |location| location.name));
            }
            Owner::Session(id) => record.session = Some(id),
        }
        if report.keeping && !request.forget {
            record.messages = kept.into_iter().map(|kept| kept.message).collect();
        }
        report.records.push(record);
    }
    if let Err(error) = closed {
        return Err(ErrorKind::System.error(
            format!(
                "the messages are deleted, but a transcript could bring them back: cannot write to the state folder: {}",
                read::cause(&error)
            ),
            "check its permissions and the free space, and run the command again",
        ));
    }
    Ok(report)
}
