//! Whether a text says that its work is for another time.

use std::sync::LazyLock;

use super::clauses::clauses;
use super::id_prefix;
use crate::text::{self, is_listed};

const ASIDE: &str = "future|deferred|deferrals|optional|skipped|out of scope|not in scope|nice to have|nice to haves|backlog|postponed|later|stretch|post mvp|someday|won t do|cancelled|superseded|선택|선택사항|선택적|향후|추후|보류|범위 외|可选|未来|后续优化|暂缓|延期|不在范围|任意|将来|保留|対象外|опционально|отложено|в будущем|opcjonalne|opcjonalnie|odłożone|poza zakresem|opcional|futuro|aplazado|adiado|fuera de alcance|fora do escopo|optionnel|facultatif|reporté|hors périmètre|zurückgestellt|später";
/// What may stand beside an `ASIDE` word in its clause.
const ASIDE_COMPANY: &str = "work|task|tasks|item|items|improvement|improvements|enhancement|enhancements|idea|ideas|feature|features|considerations|step|steps|phase|phases|goals|extensions|optimizations|iterations|follow|up|ups|polish|cleanup|release|explicit|explicitly|possible|potential|known|and|or|작업|사항|개선|과제|계획|工作|优化|任务|扩展";
/// What may follow an `ASIDE` word to give a reason, as in "deferred to v2".
const REASON: &str = "to|until|for|because|since|by|per|as|if|due|in";

/// Whether a plain text says that its work is for another time.
pub fn is_set_aside(text: &str) -> bool {
    let text = &text[..text.floor_char_boundary(600)];
    if text.is_ascii() && !text.split(|c: char| !c.is_ascii_alphabetic()).any(may_set_aside) {
        return false;
    }
    // Code is quoted, not said: `skipped: true`.
    let prose: String = text.split('`').step_by(2).collect::<Vec<_>>().join("_");
    let prose = id_prefix::leading(&prose).map_or(prose.as_str(), |leading| leading.rest);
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
