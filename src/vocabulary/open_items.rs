//! The reasons that an item gives for being open: it is for another time, is left to a person, or needs other items.

use std::sync::LazyLock;

use super::id_prefix;
use super::item_words::is_status_label;
use super::sentences::clauses;
use super::word_filter::WordFilter;
use crate::markdown::inline::{self, TokenKind};
use crate::text::{self, WordList, is_unspaced};

/// Work that may be done or not.
const OPTIONAL: WordList = WordList::new(
    "future|optional|optionally|nice to have|nice to haves|backlog|later|stretch|post mvp|someday|선택|선택사항|선택 사항|선택적|향후|추후|可选|可选项|选做|未来|后续优化|任意|オプション|将来|опционально|необязательно|по желанию|в будущем|opcjonalne|opcjonalnie|opcjonalny|opcjonalna|opcional|opcionales|opcionais|futuro|optionnel|optionnelle|facultatif|facultative|später|wahlweise",
);
/// Work that someone decided not to do for now.
const PUT_OFF: WordList = WordList::new(
    "deferred|deferrals|skipped|out of scope|not in scope|postponed|won t do|cancelled|superseded|보류|범위 외|暂缓|延期|不在范围|保留|対象外|отложено|odłożone|poza zakresem|aplazado|adiado|fuera de alcance|fora do escopo|reporté|hors périmètre|zurückgestellt",
);
/// What may stand beside such a phrase in its clause.
const BESIDE_ASIDE: WordList = WordList::new(
    "work|task|tasks|item|items|improvement|improvements|enhancement|enhancements|idea|ideas|feature|features|considerations|step|steps|phase|phases|goals|extensions|optimizations|iterations|follow|up|ups|polish|cleanup|release|explicit|explicitly|possible|potential|known|and|or|작업|사항|개선|과제|계획|工作|优化|任务|扩展",
);
/// What may follow such a phrase to give a reason, as in "deferred to v2".
const REASON: WordList = WordList::new("to|until|for|because|since|by|per|as|if|due|in");
const SKIP_SIGN: char = '⏭';

/// How much of a text is read.
const MAX_BYTES: usize = 600;

/// Whether a plain text says that its work is for another time. Only a clause of its own counts: "Caching (optional)"
/// is set aside, and "Support optional fields" is not.
pub fn is_set_aside(text: &str) -> bool {
    says_any_of(&[OPTIONAL, PUT_OFF], text)
}

/// Whether a plain text says that its work was skipped or deferred, which is more than that it is optional.
pub fn is_put_off(text: &str) -> bool {
    says_any_of(&[PUT_OFF], text)
}

fn says_any_of(lists: &[WordList], text: &str) -> bool {
    let text = &text[..text.floor_char_boundary(MAX_BYTES)];
    if !may_be_set_aside(text) {
        return false;
    }
    let prose = without_code(text);
    let prose = id_prefix::leading(&prose).map_or(prose.as_str(), |prefix| prefix.rest);
    prose.contains(SKIP_SIGN) || clauses(prose).any(|clause| lists.iter().any(|list| clause_says(*list, clause)))
}

fn may_be_set_aside(text: &str) -> bool {
    static FILTER: LazyLock<WordFilter> = LazyLock::new(|| WordFilter::new(&[OPTIONAL, PUT_OFF]));
    FILTER.may_match(text) || !text.is_ascii() && text.contains(SKIP_SIGN)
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

fn clause_says(list: WordList, clause: &str) -> bool {
    let key = text::key(clause);
    let key = key.strip_prefix("for ").unwrap_or(&key);
    list.phrases().any(|phrase| {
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
    let gives_reason = next_word.is_some_and(|word| REASON.is(word));
    adds_nothing(before) && (gives_reason || adds_nothing(after))
}

fn adds_nothing(words: &str) -> bool {
    let is_known = |word| [BESIDE_ASIDE, OPTIONAL, PUT_OFF].iter().any(|list| list.is(word));
    words.split_whitespace().all(|word| is_known(word) || is_priority(word))
}

/// As the "P2" of "(optional P2)".
fn is_priority(word: &str) -> bool {
    matches!(word.as_bytes(), [b'p', digit] if digit.is_ascii_digit())
}

/// In a remark, these say that the item is for a person, for after the release, or for another change.
const REMARKS: WordList = WordList::new(
    "manual|manually|by hand|needs user|user action|requires user|awaiting|waiting for|waiting on|not yet|\
    after deploy|after deployment|post deploy|after merge|after release|optional|follow up|separate pr|out of scope|\
    not run|not done|수동|사용자 터미널|사용자 확인|대기|범위 제외|별도 처리|배포 후|手动|人工|待用户|手動|вручную|\
    ręczne|ręczna|ręczny|ręcznie|manualna|manualny|manualne|manualnie|manualmente|manuel|manuellement|manuell",
);
/// Opens a clause of a heading whose items are open on purpose.
const OPEN_WORK: WordList =
    WordList::new("remaining|pending|not needed|not required|not applicable|n a|no longer|moved to|남은|剩余");
/// Claims only that the code is written.
const CODE_IS_WRITTEN: WordList = WordList::new(
    "implementation complete|implementation done|code complete|code done|구현 완료|实现完成|代码完成|実装完了",
);
/// Speaks of trying the code out.
const CHECKING: WordList =
    WordList::new("test|tests|testing|verify|verification|validate|confirm|qa|검증|테스트|확인|测试|验证|テスト|確認");
/// In a status line, these say that the time for steps has not come.
const NOT_PLANNED: WordList = WordList::new(
    "seed|idea|draft|proposal|proposed|backlog|not yet planned|not planned|unplanned|blocked|on hold|parked|deferred|\
    초안|보류|草稿|草案|暂缓",
);
const REMARK_OPENINGS: [&str; 5] = ["(", "（", " - ", "—", "–"];

/// Whether a remark, in brackets or after a dash, says why the item is still open.
pub fn gives_reason(item: &str) -> bool {
    let item = without_code(item);
    let remarks_start = REMARK_OPENINGS.iter().filter_map(|opening| item.find(opening)).min();
    remarks_start.is_some_and(|start| REMARKS.occurs_in(&text::key(&item[start..])))
}

/// Whether a heading says that the items under it are still to do, or not to be done here.
pub fn heads_open_work(heading: &str) -> bool {
    clauses(heading).any(|clause| OPEN_WORK.starts_apart(&text::key(clause)))
}

/// Whether a heading claims only that the code is written, which leaves checks of it open.
pub fn claims_only_code(heading: &str) -> bool {
    CODE_IS_WRITTEN.occurs_in(&text::key(heading))
}

/// Whether an item names a later one of the series that its heading is in, as "once phase 6 is in" does under "Phase 3".
pub fn names_later_phase(item: &str, heading: &str) -> bool {
    let heading = text::key(heading);
    let mut heading_words = heading.split_whitespace();
    let (Some(series), Some(Ok(own_number))) = (heading_words.next(), heading_words.next().map(str::parse::<u32>))
    else {
        return false;
    };
    // Many languages inflect the last letter.
    let stem = &series[..series.floor_char_boundary(series.len() - 1)];
    let item = text::key(item);
    // A label at the start is the item's own.
    let item_words: Vec<&str> = item.split_whitespace().skip(1).collect();
    let is_later = |word: &str| word.parse().is_ok_and(|number: u32| number > own_number);
    !stem.is_empty()
        && item_words
            .windows(2)
            .any(|pair| pair[0].starts_with(stem) && is_later(pair[1]))
}

/// Whether a plain line is a status field which says that the task is not planned yet.
pub fn says_not_planned(line: &str) -> bool {
    clauses(line).next().is_some_and(is_status_label) && NOT_PLANNED.occurs_in(&text::key(line))
}

pub fn is_a_check(item: &str) -> bool {
    CHECKING.occurs_in(&text::key(item))
}

/// Says that an item needs other items first. Their ids follow.
const BEFORE_IDS: WordList = WordList::new(
    "depends|dependent on|dependency|dependencies|blocked by|waits for|依赖|의존|선행|依存|зависит от|zależy od|depende de|dépend de|abhängig von|hängt ab von|hängt von",
);
/// The same where the ids come first, as in "T001に依存".
const AFTER_IDS: WordList = WordList::new("に依存|에 의존");
/// What may stand among the ids without ending their list.
const AMONG_IDS: WordList = WordList::new(
    "on|upon|and|task|tasks|item|items|step|steps|и|задачи|шага|i|zadania|kroku|y|tarea|paso|e|tarefa|passo|et|tâche|étape|und|aufgabe|schritt",
);

/// The words of a plain text that may be the ids of what it depends on, in lower case.
pub fn dependencies_in(text: &str) -> Vec<String> {
    static FILTER: LazyLock<WordFilter> = LazyLock::new(|| WordFilter::new(&[BEFORE_IDS, AFTER_IDS]));
    let text = &text[..text.floor_char_boundary(MAX_BYTES)];
    if !FILTER.may_match(text) {
        return Vec::new();
    }
    let text = text.to_lowercase();
    for phrase in AFTER_IDS.phrases() {
        if let Some((before, _)) = text.split_once(phrase) {
            return ids_among(words(before).rev());
        }
    }
    let after = BEFORE_IDS.phrases().find_map(|phrase| text.split_once(phrase));
    after.map(|(_, after)| ids_among(words(after))).unwrap_or_default()
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !is_in_word(c))
        .map(|word| word.trim_matches(['.', '-']))
        .filter(|word| !word.is_empty())
}

fn is_in_word(c: char) -> bool {
    matches!(c, '.' | '-') || c.is_alphanumeric() && !is_unspaced(c)
}

/// The leading words that have a digit, and the first word without one, which may be a derived id.
fn ids_among<'a>(words: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut ids = Vec::new();
    for word in words {
        if AMONG_IDS.is(word) {
            continue;
        }
        ids.push(word.to_owned());
        if !word.contains(|c: char| c.is_ascii_digit()) {
            break;
        }
    }
    ids
}
