//! The five states of an item, and the marks, emoji and words that spell them.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Serialize;

use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Open,
    Doing,
    Blocked,
    Done,
    Dropped,
}

/// The first emoji of each state is the one that is written.
const EMOJI: [(State, &str); 5] = [
    (State::Open, "⬜☐⏳"),
    (State::Doing, "🔄🟡🚧"),
    (State::Blocked, "🚫⏸"),
    (State::Done, "✅✔✓☑"),
    (State::Dropped, "⏭"),
];

/// Separated by `|`. The first word of each state is the one that is written.
const WORDS: [(State, &str); 5] = [
    (
        State::Open,
        "todo|to do|open|pending|not started|not done|incomplete|planned|waiting|대기|미착수|미완료|시작 전|예정|未开始|待办|待开始|未完成|未着手|не начато|do zrobienia|pendiente|pendente|à faire|offen",
    ),
    (
        State::Doing,
        "in progress|doing|wip|started|active|ongoing|partial|진행 중|진행중|进行中|進行中|作業中|в работе|в процессе|w trakcie|w toku|en progreso|en curso|em andamento|en cours|in arbeit",
    ),
    (
        State::Blocked,
        "blocked|on hold|차단|차단됨|블로킹|阻塞|ブロック|заблокировано|zablokowane|bloqueado|bloqué|blockiert",
    ),
    (
        State::Done,
        "done|complete|completed|finished|완료|완료됨|完成|已完成|完了|готово|выполнено|завершено|zrobione|ukończone|ukończona|gotowe|hecho|completado|completada|concluído|concluída|feito|terminé|terminée|fait|erledigt|fertig|abgeschlossen",
    ),
    (
        State::Dropped,
        "dropped|skipped|cancelled|canceled|won t do|wontfix|not needed|n a|취소|건너뜀|取消|已取消|跳过|中止|отменено|anulowane|cancelado|annulé|verworfen",
    ),
];

impl State {
    pub fn word(self) -> &'static str {
        ["open", "doing", "blocked", "done", "dropped"][self as usize]
    }

    /// What a receipt says was done to an item that took this state.
    pub fn past_tense(self) -> &'static str {
        match self {
            Self::Open => "reopened",
            Self::Doing => "started",
            Self::Blocked => "blocked",
            Self::Done => "done",
            Self::Dropped => "dropped",
        }
    }

    /// What is written between the brackets.
    pub fn mark(self) -> &'static str {
        [" ", "~", "!", "x", "-"][self as usize]
    }

    pub fn emoji(self) -> char {
        EMOJI[self as usize].1.chars().next().unwrap_or('⬜')
    }

    /// What is written in a `Status:` field or column.
    pub fn label(self) -> &'static str {
        WORDS[self as usize].1.split('|').next().unwrap_or_default()
    }

    /// Done or dropped: nothing is left to do.
    pub fn is_closed(self) -> bool {
        matches!(self, Self::Done | Self::Dropped)
    }

    /// An unknown mark is open: in doubt, work is unfinished.
    pub fn of_mark(mark: &str) -> Self {
        match mark {
            " " => Self::Open,
            "x" | "X" => Self::Done,
            "~" | "/" | ">" => Self::Doing,
            "!" => Self::Blocked,
            "-" => Self::Dropped,
            _ => Self::of_emoji(mark).map_or(Self::Open, |(state, _)| state),
        }
    }

    /// The state whose emoji starts `text`, and the emoji's length.
    pub fn of_emoji(text: &str) -> Option<(Self, usize)> {
        let first = text.chars().next().filter(|c| !c.is_ascii())?;
        let (state, _) = EMOJI.iter().find(|(_, emoji)| emoji.contains(first))?;
        Some((
            *state,
            text.len() - text[first.len_utf8()..].trim_start_matches('\u{fe0f}').len(),
        ))
    }

    /// The state that `text` names, if it is nothing but a state word.
    pub fn of_words(text: &str) -> Option<Self> {
        static BY_WORD: LazyLock<HashMap<&str, State>> = LazyLock::new(|| {
            WORDS
                .iter()
                .flat_map(|&(state, words)| words.split('|').map(move |word| (word, state)))
                .collect()
        });
        let key = (text.len() <= 40).then(|| text::key(text))?;
        BY_WORD.get(key.as_str()).copied()
    }
}
