//! The answer to a session's first message: the recap of earlier sessions, and the brief of the task that goes with it.

use super::{briefs, task_hint};
use crate::agent::event::Reply;
use crate::journal::{Deed, Journal};
use crate::ops::recap::EarlierSessions;
use crate::ops::resume;
use crate::project::Location;
use crate::project::choose::{self, Choice};
use crate::project::config::MIN_BUDGET;
use crate::project::state::journals::Journals;
use crate::project::state::sessions::Session;
use crate::recap::{Company, Subject};
use crate::session::hook::{Hook, LiveTask};
use crate::session::step::Occasion;
use crate::text::utf16_len;

/// Beside a brief, the recap takes at most this percentage of the budget.
const RECAP_PERCENT: usize = 28;
/// A message in the journal that is older than this is not the one that is being answered.
const JUST_NOW_SECONDS: i64 = 5 * 60;

const NOT_TAKEN_UP: &str = "devdocs: The notes below are of a task that this session has not taken up. Work on it only \
    if the user's message asks for that, and then name it when you save.";
const NOTHING_KNOWN: &str = "devdocs: No earlier session is on record in this project.";

/// The task whose brief is given. `others` are the other live tasks, where it is a guess among them.
struct BriefedTask {
    location: Location,
    others: Vec<Location>,
}

/// `known` is the task that the session has, or that was in hand before the context was cleared.
pub fn answer(hook: &Hook, session: &Session, message: &str, known: Option<&LiveTask>, remarks: &[String]) -> Reply {
    let own = hook.env.actor.session();
    let own = own.and_then(|id| Journals::new(hook.env, hook.project).of_session(id));
    let is_new = hook.keeps_journal() && !own.as_ref().is_some_and(|own| is_under_way(hook, own));
    let followed = own.as_ref().and_then(|own| own.head.follows.as_deref());
    let mut earlier = None;
    if is_new {
        earlier = EarlierSessions::read(hook.context, Some(message), followed);
    }
    if followed.is_none() {
        note_followed(hook, earlier.as_ref().and_then(EarlierSessions::carried_on));
    }

    let subject = Subject::of(message);
    let task = task_to_brief(hook, session, known, earlier.as_ref(), &subject);
    if task.is_none() && earlier.is_none() {
        if subject.asks_to_resume && is_new {
            return Reply::context([NOTHING_KNOWN.to_owned(), task_hint::text(hook, None)]);
        }
        return Reply::Silence;
    }
    let mut prefaces = Vec::from_iter(briefs::preface(hook, Occasion::Asked));
    if hook.task_in_hand(session).is_none() {
        prefaces.push(NOT_TAKEN_UP.to_owned());
    }
    let text = briefs::fitting(hook, remarks, |budget| {
        let Some(task) = &task else {
            return Some(earlier.as_ref()?.recap(budget, Company::Alone).text);
        };
        let share = budget * RECAP_PERCENT / 100;
        let recap = earlier.as_ref().filter(|_| share >= MIN_BUDGET);
        let recap = recap.map(|earlier| earlier.recap(share, Company::BesideBrief));
        let mut text = recap.as_ref().map(|recap| recap.text.clone()).unwrap_or_default();
        for preface in &prefaces {
            text += &format!("{preface}\n");
        }
        let room = budget.saturating_sub(utf16_len(&text));
        match resume::brief(hook.context, &task.location, &task.others, room, recap.as_ref()) {
            Ok(brief) => Some(text + &brief),
            Err(_) => Some(recap.map_or_else(|| task_hint::text(hook, None), |recap| recap.text)),
        }
    });
    Reply::context(text)
}

/// Whether the conversation began long before its record did, as when devdocs was set up in the middle of it.
fn is_under_way(hook: &Hook, own: &Journal) -> bool {
    own.entries.iter().any(|entry| match entry.deed {
        Deed::Message(_) => hook.env.unix_time() - entry.at > JUST_NOW_SECONDS,
        Deed::Reply { .. } | Deed::Compacted => true,
        _ => false,
    })
}

fn note_followed(hook: &Hook, followed: Option<&str>) {
    if let (Some(id), Some(followed)) = (hook.env.actor.session(), followed) {
        let journals = Journals::new(hook.env, hook.project);
        let _ = journals.update(id, |journal| journal.head.follows = Some(followed.to_owned()));
    }
}

fn task_to_brief(
    hook: &Hook,
    session: &Session,
    known: Option<&LiveTask>,
    earlier: Option<&EarlierSessions>,
    subject: &Subject,
) -> Option<BriefedTask> {
    let only = |location: Location| BriefedTask {
        location,
        others: Vec::new(),
    };
    if let Some(known) = known {
        return Some(only(known.location.clone()));
    }
    if session.context.has_brief || hook.task_in_hand(session).is_some() {
        return None;
    }
    if let Some(task) = earlier.and_then(|earlier| hook.load_if_live(earlier.task()?)) {
        return Some(only(task.location));
    }
    if !subject.asks_to_resume || !hook.project.has_tasks() {
        return None;
    }
    let mut live = choose::candidates(hook.project).ok()?;
    live.retain(|task| task.live);
    let mut live: Vec<Location> = live.into_iter().map(|task| task.location).collect();
    if !subject.is_empty() {
        // The message says what to go on with, and that may be no task.
        let named = live
            .into_iter()
            .find(|task| subject.words_shared_with(task.argument()) > 0);
        return named.map(only);
    }
    if let Choice::Clear(location) = hook.choice(session)? {
        return Some(only(hook.load_if_live(*location)?.location));
    }
    let others = live.split_off(live.len().min(1));
    Some(BriefedTask {
        location: live.pop()?,
        others,
    })
}
