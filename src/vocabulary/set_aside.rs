//! Whether a heading or an item says that its work is for another time.
//!
//! Only a clause of its own counts: "Caching (optional)" is set aside, and "Support optional fields" is not.

use std::sync::LazyLock;

use super::clauses::clauses;
use super::id_prefix;
use super::word_filter::WordFilter;
use crate::markdown::inline::{self, TokenKind};
use crate::text::{self, is_listed};

/// Work that may be done or not.
const OPTIONAL: &str = "future|optional|optionally|nice to have|nice to haves|backlog|later|stretch|post mvp|someday|선택|선택사항|선택 사항|선택적|향후|추후|可选|可选项|选做|未来|后续优化|任意|オプション|将来|опционально|необязательно|по желанию|в будущем|opcjonalne|opcjonalnie|opcjonalny|opcjonalna|opcional|opcionales|opcionais|futuro|optionnel|optionnelle|facultatif|facultative|später|wahlweise";
/// Work that someone decided not to do for now.
const PUT_OFF: &str = "deferred|deferrals|skipped|out of scope|not in scope|postponed|won t do|cancelled|superseded|보류|범위 외|暂缓|延期|不在范围|保留|対象外|отложено|odłożone|poza zakresem|aplazado|adiado|fuera de alcance|fora do escopo|reporté|hors périmètre|zurückgestellt";
/// What may stand beside such a phrase in its clause.
const BESIDE_ASIDE: &str = "work|task|tasks|item|items|improvement|improvements|enhancement|enhancements|idea|ideas|feature|features|considerations|step|steps|phase|phases|goals|extensions|optimizations|iterations|follow|up|ups|polish|cleanup|release|explicit|explicitly|possible|potential|known|and|or|작업|사항|개선|과제|계획|工作|优化|任务|扩展";
/// What may follow such a phrase to give a reason, as in "deferred to v2".
const REASON: &str = "to|until|for|because|since|by|per|as|if|due|in";
const SKIP_SIGN: char = '⏭';

/// How much of a text is read.
const MAX_BYTES: usize = 600;

/// Whether a plain text says that its work is for another time.
pub fn is_set_aside(text: &str) -> bool {
    says_any_of(&[OPTIONAL, PUT_OFF], text)
}

/// Whether a plain text says that its work was skipped or deferred, which is more than that it is optional.
pub fn is_put_off(text: &str) -> bool {
    says_any_of(&[PUT_OFF], text)
}

fn says_any_of(lists: &[&str], text: &str) -> bool {
    let text = &text[..text.floor_char_boundary(MAX_BYTES)];
    if !may_be_set_aside(text) {
        return false;
    }
    let prose = without_code(text);
    let prose = id_prefix::leading(&prose).map_or(prose.as_str(), |prefix| prefix.rest);
    prose.contains(SKIP_SIGN) || clauses(prose).any(|clause| lists.iter().any(|list| clause_says(list, clause)))
}

fn may_be_set_aside(text: &str) -> bool {
    static FILTER: LazyLock<WordFilter> = LazyLock::new(|| WordFilter::new(&[OPTIONAL, PUT_OFF]));
    FILTER.may_match(text) || !text.is_ascii() && text.contains(SKIP_SIGN)
}

/// Puts `_` for each code span, because code such as `skipped: true` says nothing about the item.
pub(super) fn without_code(text: &str) -> String {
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

fn clause_says(phrases: &str, clause: &str) -> bool {
    let key = text::key(clause);
    let key = key.strip_prefix("for ").unwrap_or(&key);
    phrases.split('|').any(|phrase| {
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
    let is_known = |word| {
        [BESIDE_ASIDE, OPTIONAL, PUT_OFF]
            .iter()
            .any(|list| is_listed(list, word))
    };
    words.split_whitespace().all(|word| is_known(word) || is_priority(word))
}

/// As the "P2" of "(optional P2)".
fn is_priority(word: &str) -> bool {
    matches!(word.as_bytes(), [b'p', digit] if digit.is_ascii_digit())
}
