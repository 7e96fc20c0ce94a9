//! The words that say what state an item or a phase is in, and those that surround a checklist.

use std::sync::LazyLock;

use super::sentences::clauses;
use crate::text::{self, WordList};

// The first word of each state is the one that devdocs writes.
pub const OPEN: WordList = WordList::new(
    "todo|to do|open|pending|not started|not done|incomplete|planned|waiting|대기|미착수|미완료|시작 전|예정|未开始|待办|待开始|未完成|未着手|не начато|do zrobienia|pendiente|pendente|à faire|offen",
);
pub const DOING: WordList = WordList::new(
    "in progress|doing|wip|started|active|ongoing|partial|진행 중|진행중|进行中|進行中|作業中|в работе|в процессе|w trakcie|w toku|en progreso|en curso|em andamento|en cours|in arbeit",
);
pub const BLOCKED: WordList = WordList::new(
    "blocked|on hold|차단|차단됨|블로킹|阻塞|ブロック|заблокировано|zablokowane|bloqueado|bloqué|blockiert",
);
pub const DONE: WordList = WordList::new(
    "done|complete|completed|finished|완료|완료됨|完成|已完成|完了|готово|выполнено|завершено|zrobione|ukończone|ukończona|gotowe|hecho|completado|completada|concluído|concluída|feito|terminé|terminée|fait|erledigt|fertig|abgeschlossen",
);
pub const DROPPED: WordList = WordList::new(
    "dropped|skipped|cancelled|canceled|won t do|wontfix|not needed|n a|취소|건너뜀|取消|已取消|跳过|中止|отменено|anulowane|cancelado|annulé|verworfen",
);

/// Words for "doing" that more often describe the thing itself when they end an item, as in "Refunds (partial)".
pub const DOUBTFUL_DOING: WordList = WordList::new("active|partial");

/// What may stand beside "complete" in a heading, as in "Phase 2 fully complete".
pub const BESIDE_COMPLETE: WordList =
    WordList::new("all|fully|status|phase|task|tasks|implementation|100%|on|상태|状态");
/// What may stand beside "complete" when it is said of a whole task.
pub const WHOLE_TASK: WordList = WordList::new("all|fully|phases|tasks|100%|전체|全部");
/// In capitals at the end of a clause, these call it complete whatever precedes them.
pub const SHOUTED_COMPLETE: [&str; 2] = [" COMPLETE", " DONE"];
/// Words beside which "done" speaks of work that is still to come.
pub const NOT_YET: WordList = WordList::new("to|be|not|once|when|until|after|if|before|then|next");
/// Words that take back a claim to be complete.
pub const QUALIFIERS: WordList = WordList::new(
    "partial|partially|partly|mostly|almost|nearly|but|except|pending|remaining|awaiting|needs|not|progress|blocked|부분|部分",
);

/// The label of the field that names a handoff's task.
pub const TASK_LABEL: &str = "task";

const STATUS_LABELS: WordList = WordList::new("status|state|상태|状态|状態|статус|stan|estado|statut");
const ROW_NUMBER_LABELS: WordList = WordList::new("#|id|no|번호|序号");
const LEGEND_TITLES: WordList = WordList::new("legend|status key|범례|图例|凡例|легенда|legenda|leyenda|légende");
/// What may come first in a legend's title, as in "Priority legend".
const LEGEND_SUBJECTS: WordList = WordList::new("status|task|progress|priority|checkbox|상태");

/// Whether a field's or a column's label says that its value is a state.
pub fn is_status_label(label: &str) -> bool {
    const MAX_BYTES: usize = 24;
    label.len() < MAX_BYTES && STATUS_LABELS.is(&text::key(label))
}

/// Whether a column's label says that the column numbers the rows.
pub fn is_row_number_label(label: &str) -> bool {
    ROW_NUMBER_LABELS.is(&text::key(label))
}

/// Whether a heading or a label introduces a list that explains the marks.
pub fn is_legend_title(title: &str) -> bool {
    const MAX_BYTES: usize = 40;
    const MAX_WORDS: usize = 3;
    if title.len() >= MAX_BYTES || title.contains(char::is_numeric) {
        return false;
    }
    let key = text::key(title);
    if !LEGEND_TITLES.phrases().any(|legend| key.ends_with(legend)) {
        return false;
    }
    match key.split_once(' ') {
        Some((first_word, _)) => LEGEND_SUBJECTS.is(first_word) && key.split(' ').count() <= MAX_WORDS,
        None => true,
    }
}

const HOW_TO: WordList = WordList::new(
    "how to use|how to use this|how this works|how to update|how to read|使用说明|如何使用|사용법|사용 방법|使い方|как пользоваться|как использовать|jak używać|jak korzystać|cómo usar|como usar|mode d emploi|comment utiliser|so wird sie benutzt|bedienhinweise",
);
/// What may follow a `HOW_TO` phrase: the checklist itself.
const THIS_LIST: WordList = WordList::new(
    "this|these|the|file|document|list|checklist|task|tasks|tracker|本清单|此清单|本文件|이|체크리스트|этот|этим|список|списком|чеклист|чеклистом|z|tej|listy|esta|este|lista|archivo|arquivo|cette|ce|liste|fichier",
);
const ROUTINE: WordList = WordList::new(
    "routine|routines|daily|daily checklist|daily routine|daily workflow|daily standup|weekly checklist|weekly routine|every day|each day|every morning|each morning|every session|each session|session checklist|before each commit|before every commit|after each task|after every task|recurring tasks|每日检查|每日清单|每日例行|例行事项|일일 체크리스트|매일 할 일|루틴|毎日のチェックリスト|日次チェックリスト|ルーティン|ежедневно|ежедневный чеклист|каждый день|codziennie|codzienna lista|rutyna|rutina|rutina diaria|lista diaria|rotina|rotina diária|checklist diário|routine quotidienne|chaque jour|täglich|tägliche checkliste|tägliche routine",
);
const CRITERIA: WordList = WordList::new(
    "definition of done|dod|done when|acceptance criteria|success criteria|completion criteria|exit criteria|success metrics|完成定义|完成标准|验收标准|成功标准|완료 기준|완료 조건|완료 정의|수락 기준|수용 기준|수용기준|성공 기준|完了の定義|完了条件|受け入れ基準|受け入れ条件|критерии готовности|критерии приемки|критерии приёмки|критерии успеха|definicja ukończenia|kryteria akceptacji|kryteria sukcesu|definición de hecho|definición de terminado|criterios de aceptación|criterios de éxito|definição de pronto|critérios de aceitação|critérios de aceite|critérios de sucesso|définition de terminé|critères d acceptation|critères de réussite|akzeptanzkriterien|abnahmekriterien|erfolgskriterien",
);
/// How the explanation of a tag starts, as in "[P] marks what can run in parallel".
const EXPLAINS: WordList = WordList::new(
    "marks|means|indicates|denotes|表示|의미|意味|означает|oznacza|significa|indica|signifie|indique|bedeutet|kennzeichnet",
);

/// A longer heading is none of these.
const MAX_TITLE_BYTES: usize = 120;

/// A heading over boxes that are not steps of the work. Only a whole clause counts: "Daily checklist" is a routine, and
/// "Daily digest mail" is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListTitle {
    /// How to use the checklist.
    HowTo,
    /// What is done again and again, and so is never finished.
    Routine,
    /// What must hold once the work is done.
    Criteria,
}

impl ListTitle {
    /// Of a heading, as plain text.
    pub fn of(title: &str) -> Option<Self> {
        if title.len() > MAX_TITLE_BYTES {
            return None;
        }
        let key = text::key(clauses(title).next()?);
        if ROUTINE.is(&key) {
            Some(Self::Routine)
        } else if is_how_to(&key) {
            Some(Self::HowTo)
        } else if names_criteria(&key) {
            Some(Self::Criteria)
        } else {
            None
        }
    }
}

fn is_how_to(key: &str) -> bool {
    // A listing asks this of every heading, so the list is split only once.
    static PHRASES: LazyLock<Vec<&str>> = LazyLock::new(|| HOW_TO.phrases().collect());
    let mut endings = PHRASES.iter().filter_map(|phrase| key.strip_prefix(phrase));
    endings.any(|ending| ending.split_whitespace().all(|word| THIS_LIST.is(word)))
}

/// One word may come first, as in "Overall success criteria".
pub fn names_criteria(key: &str) -> bool {
    CRITERIA.is(key) || key.split_once(' ').is_some_and(|(_, rest)| CRITERIA.is(rest))
}

/// Whether the text after a tag says what the tag means.
pub fn explains_tag(text: &str) -> bool {
    const LEADING_WORDS: usize = 2;
    let mut words = text.split(' ').take(LEADING_WORDS);
    words.any(|word| word == "=" || EXPLAINS.is(word))
}
