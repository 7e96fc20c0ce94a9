//! The end of a turn: the agent's reply is kept, and the files edited in the turn are checked. At most one extra turn
//! comes of that.

use super::{nudge, reminders};
use crate::project::state::running;
use crate::project::state::sessions::Session;
use crate::session::hook::Hook;
use crate::session::step::Step;

pub fn on_turn_end<'a>(hook: &Hook, session: &mut Session, was_extended: bool, reply: &'a str) -> Vec<Step<'a>> {
    running::end_all(hook.env, hook.project);
    let mut steps = vec![Step::KeepReply(reply)];
    let edited = std::mem::take(&mut session.edited_this_turn);
    if !edited.is_empty() && !was_extended {
        let mut remarks = Vec::from_iter(reminders::for_files(hook, session, &edited));
        remarks.extend(nudge::before_stopping(hook, session));
        steps.push(Step::EndTurn { edited, remarks });
    }
    steps
}
