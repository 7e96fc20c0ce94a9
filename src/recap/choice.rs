//! Which earlier session a first message carries on. The latest is the default; words, files and a branch can overrule it.

use super::subject::{Subject, mentions};
use crate::journal::{Deed, Journal};
use crate::text;
use crate::vocabulary::conversation::{LONG_LIVED_BRANCHES, asks_to_resume};

/// What speaks for a session, beside its words.
const FOR_THE_LATEST: f32 = 0.28;
const FOR_THE_BRANCH: f32 = 0.3;
const FOR_A_FILE: f32 = 0.5;
/// A session that is this far ahead of every other stands out.
const CLEAR_LEAD: f32 = 0.2;
/// A shorter message counts as this long, so that a single word decides little.
const MIN_WEIGHED_WORDS: usize = 4;

/// A session with this share of the message's words is about the same thing.
const SAME_SUBJECT: f32 = 0.4;
/// One with less than this share is about something else.
const OTHER_SUBJECT: f32 = 0.12;
/// Fewer words cannot show what a message is about.
const MIN_TELLING_WORDS: usize = 3;

/// A word counts half if it is mentioned once, and once more for each so many bytes of the session.
const BYTES_PER_CHANCE_MENTION: f32 = 12_000.;
/// How much of a session's latest text is searched.
const MAX_SEARCHED_BYTES: usize = 48 * 1024;
const MAX_GREETING_BYTES: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    /// Among the sessions that were offered.
    pub index: usize,
    pub link: Link,
    /// Another session that fits nearly as well.
    pub rival: Option<usize>,
}

/// How a new session stands to the chosen one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// The message or the branch shows that it carries that one on.
    CarriesOn,
    /// Its words fit better than any other's.
    Likely,
    /// Nothing tells either way.
    Possible,
}

/// What ties one session to the message.
struct Evidence {
    /// For each word of the message, from 0 to 1, how much the session is about it.
    words: Vec<f32>,
    edited_named_file: bool,
    shares_branch: bool,
}

/// Whether a session has anything to pass on. One that was only greeted has not.
pub fn has_substance(journal: &Journal) -> bool {
    let has_messages = journal
        .entries
        .iter()
        .any(|entry| matches!(entry.deed, Deed::Message(_)));
    let every_reply_counts = !has_messages || was_asked_to_carry_on(journal);
    journal.entries.iter().any(|entry| match &entry.deed {
        Deed::Message(message) => !message.is_acknowledgement(),
        Deed::Reply { text, .. } => every_reply_counts || text.contains('\n') || text.len() > MAX_GREETING_BYTES,
        Deed::Compacted | Deed::Ended => false,
        _ => true,
    })
}

/// A reply to that says how the earlier session's work went on, however short it is.
fn was_asked_to_carry_on(journal: &Journal) -> bool {
    let asks = |deed: &Deed| matches!(deed, Deed::Message(message) if asks_to_resume(&text::key(&message.text)));
    journal.head.follows.is_some() && journal.entries.iter().any(|entry| asks(&entry.deed))
}

/// `sessions` are the latest first. `branch` is the one that is checked out, unless it is the default branch.
/// `None` if the message is new work.
pub fn choose(sessions: &[Journal], subject: &Subject, branch: Option<&str>) -> Option<Choice> {
    let feature_branch = branch.filter(|branch| !LONG_LIVED_BRANCHES.is(branch));
    let evidence: Vec<Evidence> = sessions
        .iter()
        .map(|journal| Evidence::of(journal, subject, feature_branch))
        .collect();
    let latest_on_branch = evidence.iter().position(|one| one.shares_branch);
    let by_words: Vec<f32> = evidence.iter().map(|one| one.own_words(&evidence)).collect();
    let score = |index: usize| {
        let bonuses = [
            (index == latest_on_branch.unwrap_or(0), FOR_THE_LATEST),
            (evidence[index].shares_branch, FOR_THE_BRANCH),
            (evidence[index].edited_named_file, FOR_A_FILE),
        ];
        let earned = bonuses.iter().filter(|(is_earned, _)| *is_earned);
        by_words[index] + earned.map(|(_, bonus)| bonus).sum::<f32>()
    };
    // Of equal scores the last wins, which is the latest session.
    let index = (0..sessions.len())
        .rev()
        .max_by(|&a, &b| score(a).total_cmp(&score(b)))?;
    let best = &evidence[index];
    let shared = best.shared_words();
    let has_enough_words = subject.words.len() >= MIN_TELLING_WORDS;
    let is_same_subject = shared >= SAME_SUBJECT && has_enough_words;
    let mut others = (0..sessions.len()).rev().filter(|&other| other != index);
    let runner_up = others.clone().max_by(|&a, &b| score(a).total_cmp(&score(b)));
    let rival = runner_up.filter(|&other| score(index) - score(other) < CLEAR_LEAD);
    let link = if subject.asks_to_resume || best.edited_named_file || best.shares_branch || is_same_subject {
        Link::CarriesOn
    } else if shared < OTHER_SUBJECT && has_enough_words {
        return None;
    } else if by_words[index] >= CLEAR_LEAD && others.all(|other| by_words[index] - by_words[other] >= CLEAR_LEAD) {
        Link::Likely
    } else {
        Link::Possible
    };
    Some(Choice { index, link, rival })
}

impl Evidence {
    fn of(journal: &Journal, subject: &Subject, feature_branch: Option<&str>) -> Self {
        let text = searched_text(journal);
        let by_chance = 1. + text.len() as f32 / BYTES_PER_CHANCE_MENTION;
        let strength = |word: &String| {
            let count = mentions(&text, word) as f32;
            count / (count + by_chance)
        };
        let is_named = |file: &str| {
            let name = file.rsplit('/').next().unwrap_or(file);
            subject.files.contains(&name.to_lowercase())
        };
        let mut entries = journal.entries.iter();
        let last_branch = journal.entries.last().and_then(|entry| entry.place.branch.as_deref());
        Self {
            words: subject.words.iter().map(strength).collect(),
            edited_named_file: entries.any(|entry| matches!(&entry.deed, Deed::Edit { file } if is_named(file))),
            shares_branch: feature_branch.is_some() && last_branch == feature_branch,
        }
    }

    fn shared_words(&self) -> f32 {
        self.words.iter().sum::<f32>() / self.words.len().max(1) as f32
    }

    /// What the words say for this session. One that several sessions have is divided among them. What a message shares
    /// by chance varies with the root of its length, so that is the measure.
    fn own_words(&self, all: &[Self]) -> f32 {
        let own_share = |(index, strength): (usize, &f32)| {
            let in_all: f32 = all.iter().map(|one| one.words[index]).sum();
            strength * strength / in_all.max(f32::EPSILON)
        };
        let sum: f32 = self.words.iter().enumerate().map(own_share).sum();
        sum / (self.words.len().max(MIN_WEIGHED_WORDS) as f32).sqrt()
    }
}

/// In lower case.
fn searched_text(journal: &Journal) -> String {
    let mut text = String::new();
    for entry in journal.entries.iter().rev() {
        if text.len() >= MAX_SEARCHED_BYTES {
            break;
        }
        if !matches!(entry.deed, Deed::Command { .. }) {
            text += &entry.deed.text().to_lowercase();
            text.push('\n');
        }
    }
    text
}
