//! The words that say what state an item or a phase is in, and those that surround a checklist.
//!
//! Each is spelled as `text::key` gives it, and `|` separates them.

use crate::text::{self, is_listed};

// The first word of each state is the one that devdocs writes.
pub const OPEN: &str = "todo|to do|open|pending|not started|not done|incomplete|planned|waiting|대기|미착수|미완료|시작 전|예정|未开始|待办|待开始|未完成|未着手|не начато|do zrobienia|pendiente|pendente|à faire|offen";
pub const DOING: &str = "in progress|doing|wip|started|active|ongoing|partial|진행 중|진행중|进行中|進行中|作業中|в работе|в процессе|w trakcie|w toku|en progreso|en curso|em andamento|en cours|in arbeit";
pub const BLOCKED: &str =
    "blocked|on hold|차단|차단됨|블로킹|阻塞|ブロック|заблокировано|zablokowane|bloqueado|bloqué|blockiert";
pub const DONE: &str = "done|complete|completed|finished|완료|완료됨|完成|已完成|完了|готово|выполнено|завершено|zrobione|ukończone|ukończona|gotowe|hecho|completado|completada|concluído|concluída|feito|terminé|terminée|fait|erledigt|fertig|abgeschlossen";
pub const DROPPED: &str = "dropped|skipped|cancelled|canceled|won t do|wontfix|not needed|n a|취소|건너뜀|取消|已取消|跳过|中止|отменено|anulowane|cancelado|annulé|verworfen";

/// Words for "doing" that more often describe the thing itself when they end an item, as in "Refunds (partial)".
pub const DOUBTFUL_DOING: &str = "active|partial";

/// What may stand beside "complete" in a heading, as in "Phase 2 fully complete".
pub const BESIDE_COMPLETE: &str = "all|fully|status|phase|task|tasks|implementation|100%|on|상태|状态";
/// What may stand beside "complete" when it is said of a whole task.
pub const WHOLE_TASK: &str = "all|fully|phases|tasks|100%|전체|全部";
/// In capitals at the end of a clause, these call it complete whatever precedes them.
pub const SHOUTED_COMPLETE: [&str; 2] = [" COMPLETE", " DONE"];
/// Words beside which "done" speaks of work that is still to come.
pub const NOT_YET: &str = "to|be|not|once|when|until|after|if|before|then|next";
/// Words that take back a claim to be complete.
pub const QUALIFIERS: &str = "partial|partially|partly|mostly|almost|nearly|but|except|pending|remaining|awaiting|needs|not|progress|blocked|부분|部分";

/// The label of the field that names a handoff's task.
pub const TASK_LABEL: &str = "task";

const STATUS_LABELS: &str = "status|state|상태|状态|状態|статус|stan|estado|statut";
const ROW_NUMBER_LABELS: &str = "#|id|no|번호|序号";
const LEGEND_TITLES: &str = "legend|status key|범례|图例|凡例|легенда|legenda|leyenda|légende";
/// What may come first in a legend's title, as in "Priority legend".
const LEGEND_SUBJECTS: &str = "status|task|progress|priority|checkbox|상태";

/// Whether a field's or a column's label says that its value is a state.
pub fn is_status_label(label: &str) -> bool {
    const MAX_BYTES: usize = 24;
    label.len() < MAX_BYTES && is_listed(STATUS_LABELS, &text::key(label))
}

/// Whether a column's label says that the column numbers the rows.
pub fn is_row_number_label(label: &str) -> bool {
    is_listed(ROW_NUMBER_LABELS, &text::key(label))
}

/// Whether a heading or a label introduces a list that explains the marks.
pub fn is_legend_title(title: &str) -> bool {
    const MAX_BYTES: usize = 40;
    const MAX_WORDS: usize = 3;
    if title.len() >= MAX_BYTES || title.contains(char::is_numeric) {
        return false;
    }
    let key = text::key(title);
    if !LEGEND_TITLES.split('|').any(|legend| key.ends_with(legend)) {
        return false;
    }
    match key.split_once(' ') {
        Some((first_word, _)) => is_listed(LEGEND_SUBJECTS, first_word) && key.split(' ').count() <= MAX_WORDS,
        None => true,
    }
}
