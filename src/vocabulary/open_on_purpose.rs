//! Words that show that a gap in the notes is known to their author: an item left open, or a task with no items yet.

use super::clauses::clauses;
use super::item_words::is_status_label;
use super::set_aside::without_code;
use super::truth_words::has_any;
use crate::text;

/// In a remark, these say that the item is for a person, for after the release, or for another change.
const REMARKS: &str = "manual|manually|by hand|needs user|user action|requires user|awaiting|waiting for|waiting on|\
    not yet|after deploy|after deployment|post deploy|after merge|after release|optional|follow up|separate pr|\
    out of scope|not run|not done|수동|사용자 터미널|사용자 확인|대기|범위 제외|별도 처리|배포 후|手动|人工|待用户|手動|\
    вручную|ręczne|ręczna|ręczny|ręcznie|manualna|manualny|manualne|manualnie|manualmente|manuel|manuellement|manuell";
/// Claims only that the code is written.
const CODE_IS_WRITTEN: &str = "implementation complete|implementation done|code complete|code done|구현 완료|实现完成|\
    代码完成|実装完了";
/// Speaks of trying the code out.
const CHECKING: &str =
    "test|tests|testing|verify|verification|validate|confirm|qa|검증|테스트|확인|测试|验证|テスト|確認";
/// In a status line, these say that the time for steps has not come.
const NOT_PLANNED: &str = "seed|idea|draft|proposal|proposed|backlog|not yet planned|not planned|unplanned|blocked|\
    on hold|parked|deferred|초안|보류|草稿|草案|暂缓";
const REMARK_OPENINGS: [&str; 5] = ["(", "（", " - ", "—", "–"];

/// Whether a remark, in brackets or after a dash, says why the item is still open.
pub fn gives_reason(item: &str) -> bool {
    let item = without_code(item);
    let remarks_start = REMARK_OPENINGS.iter().filter_map(|opening| item.find(opening)).min();
    remarks_start.is_some_and(|start| has_any(&text::key(&item[start..]), REMARKS))
}

/// Whether a heading claims only that the code is written, which leaves checks of it open.
pub fn claims_only_code(heading: &str) -> bool {
    has_any(&text::key(heading), CODE_IS_WRITTEN)
}

/// Whether a plain line is a status field which says that the task is not planned yet.
pub fn says_not_planned(line: &str) -> bool {
    clauses(line).next().is_some_and(is_status_label) && has_any(&text::key(line), NOT_PLANNED)
}

pub fn is_a_check(item: &str) -> bool {
    has_any(&text::key(item), CHECKING)
}
