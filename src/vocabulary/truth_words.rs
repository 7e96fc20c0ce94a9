//! The words by which a note says how far some work has come, or that an earlier note no longer holds.
//!
//! Each is spelled as `text::key` gives it, and `|` separates them.

use crate::text;

/// Tells the reader to take some work up.
pub const START: &str = "start|starting|begin|beginning|开始|시작|착수|開始|着手|начать|начни|начинаем|zacznij|zacząć|rozpocząć|empezar|comenzar|iniciar|começar|commencer|démarrer|beginnen|starten|beginne";

/// May stand before a bare number that names an item, as in "carry on with 2.3".
pub const BEFORE_ID: &str = "do|finish|complete|continue|resume|implement|on|with|then|and|next|is|继续|完成|계속|続き|сделать|закончить|продолжить|zrób|dokończ|kontynuuj|hacer|terminar|continuar|con|fazer|com|faire|finir|continuer|avec|mit|erledige|weiter";

/// Makes a step one that follows from finished work, as in "Commit Phase 1".
pub const FOLLOW_UP: &str = "commit|commits|uncommitted|merge|push|pull request|pr|archive|comments|feedback|revert|redo|reopen|after|since|now that|提交|合并|归档|之后|커밋|머지|이후|コミット|マージ|の後|закоммитить|коммит|после|scal|zatwierdź|fusionar|después|tras|mesclar|depois|após|fusionner|après|committen|mergen|nach";

/// Says that no work has been done.
pub const NOT_BEGUN: &str = "planning|planned|not started|not yet started|ready to start|ready to begin|ready to implement|ready for implementation|awaiting approval|0%|规划中|计划中|未开始|待开始|계획 중|계획 단계|미착수|시작 전|計画中|未着手|планирование|не начато|planowanie|nie rozpoczęto|planificación|sin empezar|no iniciado|planejamento|não iniciado|planification|pas commencé|planung|nicht begonnen";

/// Marks an item as preparation, whose tick does not show that the work has begun.
pub const PREPARATION: &str = "plan|planning|design|research|docs|计划|设计|계획|설계|計画|設計|план|planowanie|diseño|plano|conception|planung|entwurf";

/// Labels the work in hand, as in "Current phase: 2".
pub const IN_HAND: &str =
    "current|next|phase|当前|현재|現在|текущий|текущая|aktualna|obecna|actual|atual|actuelle|aktuelle";

/// Denies or limits the word beside it.
pub const NEGATION: &str = "not|no|to be|partially|partly|未解|未修|未完|没有|部分|미해결|미완|않|부분|не|частично|nie|częściowo|sin|parcialmente|não|non|pas|partiellement|nicht|teilweise";

/// Heads what worked, in a list of lessons.
pub const WENT_WELL: &str = "went well|worked well|what worked|what works|successes|wins|做得好|잘된 점|잘한 점|良かった|うまくいった|что получилось|что сработало|poszło dobrze|co zadziałało|salió bien|funcionó bien|deu certo|correu bem|bien fonctionné|bien marché|gut lief|lief gut";

/// Takes an earlier note back.
pub const REVERSAL: &str = "was wrong|were wrong|reverted|reversed|overturned|no longer|superseded|supersedes|推翻|撤销|不再|철회|번복|撤回|誤り|ошибочной|отменили|больше не|wycofano|już nie|revertido|ya no|não mais|annulée|n est plus|war falsch|nicht mehr";

/// Marks an entry of a log as written after another of the same day.
pub const LATER_THAT_DAY: &str = "later|final|continued|cont|evening|afternoon|下午|晚上|오후|저녁|午後|続き|позже|вечер|później|wieczór|tarde|noche|noite|suite|soir|später|abend";

/// Stands before the number of an entry in a log, besides the words for a session.
pub const ROUND: &str =
    "iteration|round|part|update|迭代|반복|反復|итерация|iteracja|iteración|iteração|itération|runde";

/// Heads the option that a plan prefers.
pub const RECOMMENDATION: &str = "recommendation|recommended|推荐|建议|권장|추천|推奨|рекомендация|рекомендуемый|rekomendacja|zalecane|recomendación|recomendada|recomendação|recommandation|recommandée|empfehlung|empfohlen";

/// Stands before the letter or number of one of several ways to go.
pub const OPTION: &str =
    "option|approach|alternative|solution|方案|옵션|방안|案|вариант|opcja|wariant|opción|opção|variante";

/// Starts the second of two steps in one sentence.
pub const THEN: &str =
    "then|and then|然后|그 다음|その後|затем|потом|potem|następnie|luego|depois|puis|ensuite|dann|danach";

/// Orders something new to be made.
pub const MAKE: &str = "create|write|implement|build|add|создать|utwórz|crear|criar|créer|erstelle";

/// Starts a step that is taken again and again, whatever has been ticked.
pub const RECURRING: &str = "run|rerun|test|verify|check|review|read|deploy";

/// Marks an item or a phase as the mending of a bug.
pub const FIX: &str = "fix|fixes|bugfix|bug|bugs|修复|버그|バグ|исправить|napraw|corregir|corrigir|corriger|beheben";

/// Says that a file or a phase does not exist yet.
pub const MISSING: &str = "not created|not started|not implemented|not built|not written|to create|to be created|未创建|未开始|未实现|미생성|미착수|미구현|未作成|未着手|未実装|не создан|не начато|nie rozpoczęto|no creado|no iniciado|não criado|não iniciado|pas commencé|nicht erstellt|nicht begonnen";

/// May stand in such a claim, as in "has not been started yet".
pub const BESIDE_MISSING: &str = "has|is|been|yet|still";

/// Starts a remark on what a file lacks.
pub const NEEDS: &str = "needs|need to add|will need";

/// Shows that a cross marks something as broken, and not as missing.
pub const FAILING: &str =
    "fail|fails|failed|failing|broken|breaks|error|errors|crash|crashes|flaky|bug|test|tests|失败|실패|失敗";

/// Labels a count of the work that is done.
pub const PROGRESS: &str = "progress|overall progress|total progress|completion|进度|진행률|진행도|進捗|прогресс|postęp|progreso|progresso|progression|fortschritt";

/// What such a count counts.
pub const COUNTED: &str = "tasks|items|任务|작업|タスク|задач|zadań|tareas|tarefas|tâches|aufgaben";

/// May stand in such a count.
pub const BESIDE_COUNT: &str = "of|about|total|overall";

/// Says that a task is not being worked on.
pub const ON_HOLD: &str =
    "parked|paused|on hold|deferred|shelved|暂停|보류|保留|отложено|wstrzymane|en pausa|pausado|en pause|pausiert";

/// Heads what must happen before a task is taken up.
pub const START_CONDITION: &str = "trigger to start|triggers to start|when to start|start when|trigger to resume";

/// Whether a key holds any phrase of a list.
pub fn has_any(key: &str, list: &str) -> bool {
    list.split('|')
        .any(|phrase| key.contains(phrase) && text::has_phrase(key, phrase))
}

/// Whether a key starts with any phrase of a list.
pub fn starts_with_any(key: &str, list: &str) -> bool {
    list.split('|').any(|phrase| {
        key.strip_prefix(phrase)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(' ') || phrase.ends_with(text::is_unspaced))
    })
}
