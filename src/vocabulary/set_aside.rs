//! Whether a heading or an item says that its work is for another time.
//!
//! Only a clause of its own counts: "Caching (optional)" is set aside, and "Support optional fields" is not.

use std::sync::LazyLock;

use super::clauses::clauses;
use super::id_prefix;
use crate::markdown::inline::{self, TokenKind};
use crate::text::{self, is_listed};

const ASIDE: &str = "future|deferred|deferrals|optional|skipped|out of scope|not in scope|nice to have|nice to haves|backlog|postponed|later|stretch|post mvp|someday|won t do|cancelled|superseded|선택|선택사항|선택적|향후|추후|보류|범위 외|可选|未来|后续优化|暂缓|延期|不在范围|任意|将来|保留|対象外|опционально|отложено|в будущем|opcjonalne|opcjonalnie|odłożone|poza zakresem|opcional|futuro|aplazado|adiado|fuera de alcance|fora do escopo|optionnel|facultatif|reporté|hors périmètre|zurückgestellt|später";
/// What may stand beside an `ASIDE` phrase in its clause.
const BESIDE_ASIDE: &str = "work|task|tasks|item|items|improvement|improvements|enhancement|enhancements|idea|ideas|feature|features|considerations|step|steps|phase|phases|goals|extensions|optimizations|iterations|follow|up|ups|polish|cleanup|release|explicit|explicitly|possible|potential|known|and|or|작업|사항|개선|과제|계획|工作|优化|任务|扩展";
/// What may follow an `ASIDE` phrase to give a reason, as in "deferred to v2".
const REASON: &str = "to|until|for|because|since|by|per|as|if|due|in";
const SKIP_SIGN: char = '⏭';

/// How much of a text is read.
const MAX_BYTES: usize = 600;

/// Whether a plain text says that its work is for another time.
pub fn is_set_aside(text: &str) -> bool {
    let text = &text[..text.floor_char_boundary(MAX_BYTES)];
    if !may_be_set_aside(text) {
        return false;
    }
    let prose = without_code(text);
    let prose = id_prefix::leading(&prose).map_or(prose.as_str(), |prefix| prefix.rest);
    prose.contains(SKIP_SIGN) || clauses(prose).any(clause_sets_aside)
}

/// A quick test that nearly every text fails: an ASCII text must hold the longest word of some `ASIDE` phrase.
fn may_be_set_aside(text: &str) -> bool {
    static LONGEST_WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
        ASIDE
            .split('|')
            .filter(|phrase| phrase.is_ascii())
            .filter_map(|phrase| phrase.split(' ').max_by_key(|word| word.len()))
            .collect()
    });
    let is_listed_word = |word: &str| LONGEST_WORDS.iter().any(|listed| listed.eq_ignore_ascii_case(word));
    !text.is_ascii() || text.split(|c: char| !c.is_ascii_alphabetic()).any(is_listed_word)
}

/// Puts `_` for each code span, because code such as `skipped: true` says nothing about the item.
fn without_code(text: &str) -> String {
    inline::tokens(text)
        .map(|token| {
            if token.kind == TokenKind::Code {
                "_"
            } else {
                token.source
            }
        })
        .collect()
}

fn clause_sets_aside(clause: &str) -> bool {
    let key = text::key(clause);
    let key = key.strip_prefix("for ").unwrap_or(&key);
    ASIDE.split('|').any(|phrase| {
        text::has_phrase(key, phrase) && (ends_in_capitals(clause, phrase) || is_whole_point(key, phrase))
    })
}

/// As in "Rate limits DEFERRED".
fn ends_in_capitals(clause: &str, phrase: &str) -> bool {
    phrase.is_ascii() && clause.ends_with(&format!(" {}", phrase.to_uppercase()))
}

/// Whether the clause with this key says nothing besides the phrase, or only adds a reason.
fn is_whole_point(key: &str, phrase: &str) -> bool {
    let Some((before, after)) = key.split_once(phrase) else {
        return false;
    };
    let next_word = after.strip_prefix(' ').and_then(|after| after.split(' ').next());
    let gives_reason = next_word.is_some_and(|word| is_listed(REASON, word));
    adds_nothing(before) && (gives_reason || adds_nothing(after))
}

fn adds_nothing(words: &str) -> bool {
    words
        .split(' ')
        .all(|word| word.is_empty() || is_listed(BESIDE_ASIDE, word) || is_listed(ASIDE, word))
}
