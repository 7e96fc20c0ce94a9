//! What a heading or an item says about itself: that it is set aside, or complete.
//!
//! Only a clause of its own counts. "Caching (optional)" is set aside and "Support optional fields" is not;
//! "Phase 1: complete" is complete and "Complete the form" is not.

use std::sync::LazyLock;

use super::{State, ids};
use crate::markdown::{Document, Kind, inline};
use crate::text::{self, is_listed};

const ASIDE: &str = "future|deferred|deferrals|optional|skipped|out of scope|not in scope|nice to have|nice to haves|backlog|postponed|later|stretch|post mvp|someday|won t do|cancelled|superseded|선택|선택사항|선택적|향후|추후|보류|범위 외|可选|未来|后续优化|暂缓|延期|不在范围|任意|将来|保留|対象外|опционально|отложено|в будущем|opcjonalne|opcjonalnie|odłożone|poza zakresem|opcional|futuro|aplazado|adiado|fuera de alcance|fora do escopo|optionnel|facultatif|reporté|hors périmètre|zurückgestellt|später";
/// What may stand beside an `ASIDE` word in its clause.
const ASIDE_COMPANY: &str = "work|task|tasks|item|items|improvement|improvements|enhancement|enhancements|idea|ideas|feature|features|considerations|step|steps|phase|phases|goals|extensions|optimizations|iterations|follow|up|ups|polish|cleanup|release|explicit|explicitly|possible|potential|known|and|or|작업|사항|개선|과제|계획|工作|优化|任务|扩展";
/// What may follow an `ASIDE` word to give a reason, as in "deferred to v2".
const REASON: &str = "to|until|for|because|since|by|per|as|if|due|in";
const COMPLETE_COMPANY: &str = "all|fully|status|phase|task|tasks|implementation|100%|on|상태|状态";
/// What may stand beside "complete" when it is said of a whole task.
const WHOLE: &str = "all|fully|phases|tasks|100%|전체|全部";
const QUALIFIERS: &str = "partial|partially|partly|mostly|almost|nearly|but|except|pending|remaining|awaiting|needs|not|progress|blocked|부분|部分";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HeadingStatus {
    #[default]
    None,
    /// A bare ✅, which some people use as decoration.
    Ticked,
    /// It calls itself complete, without qualification.
    Complete,
    SetAside,
}

impl HeadingStatus {
    /// Of a heading or a status line, as plain text.
    pub fn of(text: &str) -> Self {
        if is_set_aside(text) {
            return Self::SetAside;
        }
        if !may_say_done(text) {
            return Self::None;
        }
        let says_done = clauses(text).any(|clause| {
            let key = text::key(clause);
            let words: Vec<&str> = key
                .split(' ')
                .filter(|word| !is_listed(COMPLETE_COMPANY, word) && !is_number(word))
                .collect();
            State::of_words(&words.join(" ")) == Some(State::Done)
                || clause.ends_with(" COMPLETE")
                || clause.ends_with(" DONE")
        });
        let ticked = text.starts_with("[x]") || states_in(text).any(|state| state == State::Done);
        if !says_done && !ticked || is_qualified(text) {
            Self::None
        } else if says_done {
            Self::Complete
        } else {
            Self::Ticked
        }
    }
}

/// Where a file calls its whole task complete: in its title, or in a `Status:` field above the first section.
pub fn task_claim(doc: &Document) -> Option<usize> {
    let opening = if doc.sections().len() > 1 && doc.is_title(1) {
        1
    } else {
        0
    };
    let blocks = doc.blocks()[..doc.sections()[opening].body.end]
        .iter()
        .filter(|block| block.is_prose());
    let claims = |line: &str, is_title: bool| {
        let text = inline::plain(line);
        let mut said = clauses(&text);
        let is_labelled = said
            .next()
            .is_some_and(|label| is_title || super::items::is_status_label(label));
        // "Status: Phase 1 complete" speaks of a part.
        let of_the_whole = |clause: &str| {
            let key = text::key(clause);
            let words: Vec<&str> = key.split(' ').filter(|word| !is_listed(WHOLE, word)).collect();
            State::of_words(&words.join(" ")) == Some(State::Done)
        };
        is_labelled
            && if is_title { said.last() } else { said.next() }.is_some_and(of_the_whole)
            && !is_qualified(&text)
    };
    blocks
        .flat_map(|block| {
            doc.lines_in(block.text.clone())
                .map(|line| (line, block.kind == Kind::Heading))
        })
        .find(|(line, is_title)| {
            line.len() < 400 && may_say_done(doc.slice(line)) && claims(doc.slice(line), *is_title)
        })
        .map(|(line, _)| line.start)
}

/// A quick test that nearly every heading fails: it has a mark, or some word that means done.
fn may_say_done(text: &str) -> bool {
    !text.is_ascii()
        || text.starts_with("[x]")
        || text
            .split(|c: char| !c.is_ascii_alphabetic())
            .any(|word| word.len() > 3 && State::of_words(word) == Some(State::Done))
}

fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit()) && !word.ends_with('%')
}

fn states_in(text: &str) -> impl Iterator<Item = State> {
    text.char_indices()
        .filter_map(|(at, _)| State::of_emoji(&text[at..]))
        .map(|(state, _)| state)
}

/// The parts of `text` between brackets, colons, dashes and emoji.
pub fn clauses(text: &str) -> impl Iterator<Item = &str> {
    let divides = |c: char| {
        matches!(
            c,
            '(' | ')' | '[' | ']' | ':' | ',' | ';' | '|' | '—' | '–' | '（' | '）' | '：' | '，' | '【' | '】'
        ) || matches!(c, '\u{2190}'..='\u{2bff}' | '\u{fe0f}' | '\u{1f000}'..='\u{1faff}')
    };
    text.split(divides)
        .flat_map(|part| part.split(" - "))
        .map(str::trim)
        .filter(|clause| !clause.is_empty())
}

fn is_qualified(text: &str) -> bool {
    let key = text::key(text);
    let short_of_all = |word: &str| {
        let word = word.trim_matches(|c: char| !c.is_ascii_digit() && c != '%');
        let fraction = word
            .split_once('/')
            .and_then(|(a, b)| Some((a.parse::<u32>().ok()?, b.parse::<u32>().ok()?)));
        fraction.is_some_and(|(done, total)| done < total) || word.ends_with('%') && word != "100%"
    };
    QUALIFIERS.split('|').any(|word| text::has_phrase(&key, word))
        || text.split(' ').any(short_of_all)
        || states_in(text).any(|state| state != State::Done)
        || clauses(text).any(|clause| State::of_words(clause).is_some_and(|state| state != State::Done))
}

/// Whether a plain text says that its work is for another time.
pub fn is_set_aside(text: &str) -> bool {
    let text = &text[..text.floor_char_boundary(600)];
    if text.is_ascii() && !text.split(|c: char| !c.is_ascii_alphabetic()).any(may_set_aside) {
        return false;
    }
    // Code is quoted, not said: `skipped: true`.
    let prose: String = text.split('`').step_by(2).collect::<Vec<_>>().join("_");
    let prose = ids::leading(&prose).map_or(prose.as_str(), |leading| leading.rest);
    prose.contains('⏭') || clauses(prose).any(clause_sets_aside)
}

/// Whether the word is the longest of some `ASIDE` phrase. Nearly every text has none, and is spared the search.
fn may_set_aside(word: &str) -> bool {
    static TELLING: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let phrases = ASIDE.split('|').filter(|phrase| phrase.is_ascii());
        phrases
            .filter_map(|phrase| phrase.split(' ').max_by_key(|word| word.len()))
            .collect()
    });
    TELLING.iter().any(|telling| telling.eq_ignore_ascii_case(word))
}

fn clause_sets_aside(clause: &str) -> bool {
    let key = text::key(clause);
    let key = key.strip_prefix("for ").unwrap_or(&key);
    let in_company = |words: &str| {
        words
            .split(' ')
            .all(|word| word.is_empty() || is_listed(ASIDE_COMPANY, word) || is_listed(ASIDE, word))
    };
    ASIDE.split('|').any(|word| {
        let Some((before, after)) = key.split_once(word) else {
            return false;
        };
        let gives_reason = after
            .strip_prefix(' ')
            .and_then(|after| after.split(' ').next())
            .is_some_and(|next| is_listed(REASON, next));
        let shouted = word.is_ascii() && clause.ends_with(&format!(" {}", word.to_uppercase()));
        text::has_phrase(key, word) && (shouted || in_company(before) && (gives_reason || in_company(after)))
    })
}

/// The key of a heading without what it says about its state, so that it stays the same as the work goes on.
pub fn name_key(title: &str) -> String {
    let is_progress = |clause: &str| {
        let key = text::key(clause);
        let words: Vec<&str> = key.split(' ').filter(|word| !is_number(word)).collect();
        State::of_words(&words.join(" ")).is_some() || clause == "x" || words.is_empty() && clause.contains('/')
    };
    let kept: Vec<&str> = clauses(title).filter(|clause| !is_progress(clause)).collect();
    text::key(&if kept.is_empty() {
        title.to_owned()
    } else {
        kept.join(" ")
    })
}
