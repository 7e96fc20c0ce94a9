//! Reads a project's recent transcripts into journals, so that the first session after `init` already knows them.

mod checkouts;
mod commits;
mod earlier_record;
mod replay;

use std::cmp::Reverse;
use std::io;

use self::checkouts::Checkouts;
use self::commits::History;
use self::earlier_record::EarlierRecord;
use self::replay::{Replay, Rules};
use crate::advice::Advice;
use crate::agent::past::{PastSession, PastTranscripts};
use crate::agent::setup::InstallSite;
use crate::agent::{self, AGENTS, Agent};
use crate::project::state::off_record::OffRecord;
use crate::project::state::plans::{self, CapturedPlan};
use crate::project::state::replaced;
use crate::project::state::store::KEPT_FOR;
use crate::sys::read;
use crate::text::plural;

/// All projects share the room for journals, and a script can start thousands of sessions.
const MAX_SESSIONS: usize = 200;

/// Is told how many transcripts have been read, and of how many.
pub type ShowProgress = fn(usize, usize);

struct Found {
    agent: &'static dyn Agent,
    transcripts: PastTranscripts,
    session: PastSession,
    /// In seconds since 1970.
    last_active: i64,
}

/// Returns what the user should be told. Nothing that goes wrong here fails `init`.
pub fn run(site: &InstallSite, show_progress: ShowProgress) -> Vec<Advice> {
    let InstallSite { env, project, .. } = *site;
    if !project.has_opted_in() && !agent::is_set_up_for(env, project) {
        return Vec::new();
    }
    // Where this cannot be written, neither can a journal.
    let Ok(replaced_at) = replaced::note_init(env, project) else {
        return Vec::new();
    };
    let hooks = &project.config.hooks;
    if agent::hooks_are_switched_off() || !hooks.keep_prompts && !hooks.autosave {
        return Vec::new();
    }
    let checkouts = Checkouts::new(env, project);
    let found = find(site, &checkouts);
    if found.is_empty() {
        return Vec::new();
    }
    let rules = Rules {
        off_record: OffRecord::current(env, project),
        history: History::read(env, project),
        replaced_at,
        checkouts,
    };
    let mut outcome = Outcome::default();
    for (index, one) in found.iter().enumerate() {
        show_progress(index, found.len());
        if let Err(error) = import(site, &rules, one, &mut outcome) {
            outcome.errors.push(error);
        }
    }
    show_progress(found.len(), found.len());
    if let Some(plan) = outcome.latest_plan.take() {
        let _ = plans::add_past(project, plan);
    }
    outcome.notes()
}

/// The project's recent sessions, the latest first.
fn find(site: &InstallSite, checkouts: &Checkouts) -> Vec<Found> {
    let now = site.env.unix_time();
    let mut found = Vec::new();
    for &agent in AGENTS {
        let (Some(transcripts), Ok(user_folder)) = (agent.past_transcripts(), (agent.setup().user_folder)(site)) else {
            continue;
        };
        for session in (transcripts.find)(&user_folder, &checkouts.folders) {
            if checkouts.around(&session.start.folder).is_none() {
                continue;
            }
            let last_active = session.last_active().unwrap_or(now);
            if is_recent(last_active, now) {
                found.push(Found {
                    agent,
                    transcripts,
                    session,
                    last_active,
                });
            }
        }
    }
    found.sort_by_key(|one| Reverse(one.last_active));
    found.truncate(MAX_SESSIONS);
    found
}

fn is_recent(time: i64, now: i64) -> bool {
    time >= now.saturating_sub_unsigned(KEPT_FOR.as_secs())
}

fn import(site: &InstallSite, rules: &Rules, found: &Found, outcome: &mut Outcome) -> io::Result<()> {
    let session = &found.session;
    let earlier = EarlierRecord::of(site.env, site.project, &session.id);
    if earlier.is_kept_by_hooks() || rules.off_record.covers_session(&session.id) {
        return Ok(());
    }
    let mut replay = Replay::new(rules, found.agent.key(), session, earlier);
    let mut last_active = 0;
    (found.transcripts.read)(session, &mut |moment, event| {
        last_active = moment.time.max(last_active);
        replay.take(moment, event);
    })?;
    if !is_recent(last_active, site.env.unix_time())
        || rules
            .history
            .is_of_earlier_repository(&replay.named_commits, last_active)
    {
        return Ok(());
    }
    if let Some(plan) = replay.plan
        && outcome
            .latest_plan
            .as_ref()
            .is_none_or(|latest| plan.is_later_than(latest))
    {
        outcome.latest_plan = Some(plan);
    }
    if replay.earlier.add(site.env, site.project, replay.journal)? {
        outcome.agent_of_each_session.push(found.agent.name());
    }
    Ok(())
}

#[derive(Default)]
struct Outcome {
    agent_of_each_session: Vec<&'static str>,
    latest_plan: Option<CapturedPlan>,
    errors: Vec<io::Error>,
}

impl Outcome {
    fn notes(mut self) -> Vec<Advice> {
        let mut notes = Vec::new();
        if !self.agent_of_each_session.is_empty() {
            let sessions = plural(self.agent_of_each_session.len(), "recent session");
            self.agent_of_each_session.sort_unstable();
            self.agent_of_each_session.dedup();
            let agents = self.agent_of_each_session.join(" and ");
            notes.push(
                format!("Read {sessions} of {agents} into private journals, for the next session to carry on.").into(),
            );
        }
        if let Some(error) = self.errors.first() {
            let sessions = plural(self.errors.len(), "recent session");
            notes.push(format!("Could not read {sessions} into journals: {}.", read::cause(error)).into());
        }
        notes
    }
}
