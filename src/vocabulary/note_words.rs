//! The words of notes: how far work has come, what it waits for, and the parts of a handoff, a decision or a bug's log.

use super::sentences::{clauses, says_nothing};
use crate::text::{self, WordList};

// How far some work has come, and whether an earlier note still holds.

/// Tells the reader to take some work up.
pub const START: WordList = WordList::new(
    "start|starting|begin|beginning|开始|시작|착수|開始|着手|начать|начни|начинаем|zacznij|zacząć|rozpocząć|empezar|comenzar|iniciar|começar|commencer|démarrer|beginnen|starten|beginne",
);

/// May stand before a bare number that names an item, as in "carry on with 2.3".
pub const BEFORE_ID: WordList = WordList::new(
    "do|finish|complete|continue|resume|implement|on|with|then|and|next|is|继续|完成|계속|続き|сделать|закончить|продолжить|zrób|dokończ|kontynuuj|hacer|terminar|continuar|con|fazer|com|faire|finir|continuer|avec|mit|erledige|weiter",
);

/// Makes a step one that follows from finished work, as in "Commit Phase 1".
pub const FOLLOW_UP: WordList = WordList::new(
    "commit|commits|uncommitted|merge|push|pull request|pr|archive|comments|feedback|revert|redo|reopen|after|since|now that|提交|合并|归档|之后|커밋|머지|이후|コミット|マージ|の後|закоммитить|коммит|после|scal|zatwierdź|fusionar|después|tras|mesclar|depois|após|fusionner|après|committen|mergen|nach",
);

/// Says that no work has been done.
pub const NOT_BEGUN: WordList = WordList::new(
    "planning|planned|not started|not yet started|ready to start|ready to begin|ready to implement|ready for implementation|awaiting approval|0%|规划中|计划中|未开始|待开始|계획 중|계획 단계|미착수|시작 전|計画中|未着手|планирование|не начато|planowanie|nie rozpoczęto|planificación|sin empezar|no iniciado|planejamento|não iniciado|planification|pas commencé|planung|nicht begonnen",
);

/// Marks an item as preparation, whose tick does not show that the work has begun.
pub const PREPARATION: WordList = WordList::new(
    "plan|planning|design|research|docs|计划|设计|계획|설계|計画|設計|план|planowanie|diseño|plano|conception|planung|entwurf",
);

/// Labels the work in hand, as in "Current phase: 2".
pub const IN_HAND: WordList =
    WordList::new("current|next|phase|当前|현재|現在|текущий|текущая|aktualna|obecna|actual|atual|actuelle|aktuelle");

/// Denies or limits the word beside it.
pub const NEGATION: WordList = WordList::new(
    "not|no|to be|partially|partly|未解|未修|未完|没有|部分|미해결|미완|않|부분|не|частично|nie|częściowo|sin|parcialmente|não|non|pas|partiellement|nicht|teilweise",
);

/// Shows that a heading is over open entries as well as settled ones.
pub const MIXED_LIST: WordList = WordList::new("and|open");

/// Heads what worked, in a list of lessons.
pub const WENT_WELL: WordList = WordList::new(
    "went well|worked well|what worked|what works|successes|wins|做得好|잘된 점|잘한 점|良かった|うまくいった|что получилось|что сработало|poszło dobrze|co zadziałało|salió bien|funcionó bien|deu certo|correu bem|bien fonctionné|bien marché|gut lief|lief gut",
);

/// Stands before the number of an entry in a log, besides the words for a session.
pub const ROUND: WordList =
    WordList::new("iteration|round|part|update|迭代|반복|反復|итерация|iteracja|iteración|iteração|itération|runde");

/// Heads the option that a plan prefers.
pub const RECOMMENDATION: WordList = WordList::new(
    "recommendation|recommended|推荐|建议|권장|추천|推奨|рекомендация|рекомендуемый|rekomendacja|zalecane|recomendación|recomendada|recomendação|recommandation|recommandée|empfehlung|empfohlen",
);

/// Stands before the letter or number of one of several ways to go.
pub const OPTION: WordList =
    WordList::new("option|approach|alternative|solution|方案|옵션|방안|案|вариант|opcja|wariant|opción|opção|variante");

/// Labels a count of the work that is done.
pub const PROGRESS: WordList = WordList::new(
    "progress|overall progress|total progress|completion|进度|진행률|진행도|進捗|прогресс|postęp|progreso|progresso|progression|fortschritt",
);

/// What such a count counts.
pub const COUNTED: WordList = WordList::new("tasks|items|任务|작업|タスク|задач|zadań|tareas|tarefas|tâches|aufgaben");

/// May stand in such a count.
pub const BESIDE_COUNT: WordList = WordList::new("of|about|total|overall");

// What the work waits for now, as against known issues, risks, assumptions and guidance.

/// Says that something stops the work, which a known issue need not do.
const BLOCKING: WordList = WordList::new(
    "blocker|blockers|blocked|blocking|waiting on|waiting for|阻塞|블로커|차단|ブロッカー|блокер|блокеры|blokery|\
    blokady|bloqueos|bloqueantes|bloqueios|impedimentos|blocages|bloquants|hindernisse",
);
/// Beside a word for blockers, these make a list of both, with no telling which entry is which.
const OTHER_LISTS: WordList =
    WordList::new("notes|risks|dependencies|considerations|challenges|known issues|assumptions");
/// Heads what may come, was put off, or does no harm.
const NOT_NOW: WordList = WordList::new(
    "potential|possible|anticipated|future|to watch|past|previous|deferred|out of scope|non critical|limitations|潜在|\
    잠재|予想|возможные|potencjalne|posibles|possíveis|potentiels|mögliche",
);
/// Only as a whole heading: "Questions and assumptions" holds questions too.
const ASSUMPTIONS: &str = "assumptions";
/// Marks the answer that the work goes on with.
const PROVISIONAL: WordList = WordList::new(
    "assume|assumed|assumes|assuming|assumption|for now|defer|deferred|not blocking|假设|暂定|가정|仮定|предполагаем|\
    zakładam|zakładamy|na razie|na start|por ahora|por enquanto|pour l instant|vorerst",
);
/// After a question, these say that someone has yet to answer it.
const STILL_ASKED: WordList =
    WordList::new("ask|asked|confirm|decide|need|needs|waiting|awaiting|pending|tbd|unknown|unclear");
/// Labels the answer to a question.
const ANSWER_LABELS: WordList = WordList::new("a|answer|decision|decided|resolution|resolved");
/// A template tells its reader to do one of these with one of `TEMPLATE_OBJECTS`.
const TEMPLATE_VERBS: WordList = WordList::new("add|list|document|describe|note|record|track");
const TEMPLATE_OBJECTS: WordList = WordList::new("blockers|questions");
const QUESTION_MARKS: [char; 2] = ['?', '？'];

/// Whether a heading or a label is over blockers alone. In "Status: waiting on review", they are only a remark.
pub fn heads_blockers(title: &str) -> bool {
    let subject = text::key(clauses(title).next().unwrap_or_default());
    BLOCKING.occurs_in(&subject) && !OTHER_LISTS.occurs_in(&subject)
}

/// Whether a heading or a label says that nobody waits for what is under it.
pub fn heads_nothing_urgent(title: &str) -> bool {
    let denies_blocking = |key: String| BLOCKING.occurs_in(&key) && NEGATION.occurs_in(&key);
    let key = text::key(title);
    key == ASSUMPTIONS || NOT_NOW.occurs_in(&key) || clauses(title).map(text::key).any(denies_blocking)
}

/// Whether an entry opens by saying that there is nothing, or is a template's text.
pub fn is_empty_entry(words: &str) -> bool {
    let first_sentence = words.split(['.', '。']).next().unwrap_or_default();
    let key = text::key(words);
    let is_guidance = TEMPLATE_VERBS.starts(&key) && TEMPLATE_OBJECTS.occurs_in(&key);
    let is_to_fill_in = words.starts_with('[') && words.find(']') == Some(words.len() - 1);
    says_nothing(words) || clauses(first_sentence).next().is_some_and(says_nothing) || is_guidance || is_to_fill_in
}

pub fn has_question_mark(words: &str) -> bool {
    words.contains(QUESTION_MARKS)
}

/// Whether a question comes with an answer, if only one to go on with. A remark in brackets is none.
pub fn has_answer(question: &str) -> bool {
    let rest = question.rsplit_once(QUESTION_MARKS).map_or("", |(_, rest)| rest);
    let reply = text::key(rest.split(['(', '（']).next().unwrap_or_default());
    let is_replied_to = reply.contains(char::is_alphabetic) && !STILL_ASKED.occurs_in(&reply);
    is_replied_to || PROVISIONAL.occurs_in(&text::key(question))
}

pub fn labels_an_answer(label: &str) -> bool {
    ANSWER_LABELS.is(&text::key(label))
}

// Notes that only point to an earlier one.

/// Words with which a writer points to an earlier text instead of repeating it.
const UNCHANGED: WordList = WordList::new(
    "unchanged|not changed|no change|no changes|nothing changed|nothing has changed|nothing new|no update|no updates|same as before|same as above|same as saved|as before|as above|as saved|see above|ditto|unverändert|keine änderungen|inchangé|aucun changement|sin cambios|sem alterações|inalterado|bez zmian|без изменений|无变化|同上|変更なし|변경 없음",
);
/// These say so only when they stand alone: "Handle empty input" does not.
const UNCHANGED_IF_ALONE: WordList = WordList::new("same|the same|still the same|empty|不变|동일");

/// Whether a plain line is "Unchanged." or the like, and no more.
pub fn says_only_unchanged(line: &str) -> bool {
    let key = text::key(line);
    UNCHANGED.is(&key) || UNCHANGED_IF_ALONE.is(&key)
}

/// Whether a plain line opens by leaning on the earlier text, as "Unchanged, but the tests now pass" does.
pub fn opens_with_unchanged(line: &str) -> bool {
    /// In a longer clause, the words are likelier to be about the work: "the parser is unchanged since May".
    const MAX_WORDS: usize = 6;
    let first_sentence = line.split(['.', '。']).next().unwrap_or_default();
    let opening = text::key(clauses(first_sentence).next().unwrap_or_default());
    let is_short = opening.split(' ').count() <= MAX_WORDS;
    let mut phrases = UNCHANGED.phrases();
    phrases.any(|phrase| text::has_phrase(&opening, phrase) && (is_short || opening.starts_with(phrase)))
}

// The headings of a handoff's sections.

pub const SHIPPED: WordList = WordList::new("shipped|done");
pub const VERIFIED: WordList = WordList::new("verified|tested");
pub const NEEDS_A_PERSON: WordList = WordList::new("needs|needs a person|needs a human|needs you");
/// Phrases that ask for a person in any heading or label, and not only in a handoff.
pub const ASKS_FOR_A_PERSON: &[&str] = &["needs a person", "needs a human", "needs you"];

/// A heading without its opening question: "what was shipped" is "shipped".
pub fn without_question(key: &str) -> &str {
    match key.strip_prefix("what ") {
        Some(rest) => rest.trim_start_matches("was ").trim_start_matches("is "),
        None => key,
    }
}

// The parts of a decision and of its record.

/// The labels of the field that dates a decision record.
pub const DATE_LABELS: WordList = WordList::new("date|日期|날짜|日付|дата|data|fecha|datum");

/// What may stand before the number in a record's title.
pub const NUMBER_PREFIXES: [&str; 5] = ["", "[", "adr", "adr #", "decision"];

/// How the status of a replaced record starts. Older versions of adr-tools spell it with a c.
pub const SUPERSEDED: WordList = WordList::new("superseded|superceded");

/// The labels of what was decided, and of the other parts of one decision.
pub const CHOICE_LABELS: WordList =
    WordList::new("decision|choice|chosen|chosen approach|selected|answer|决定|决策|결정|선택|決定|решение");
pub const DETAIL_LABELS: WordList = WordList::new(
    "why|rationale|reason|reasons|reasoning|because|context|problem|question|date|status|impact|implications|consequences|implementation|tradeoff|tradeoffs|trade off|trade offs|pros|cons|benefits|alternative|alternatives|alternative rejected|alternatives rejected|alternative considered|alternatives considered|options considered|rejected|理由|原因|이유|근거|대안|причина",
);

// A bug's cause, and how a hypothesis fared.

/// A heading or a label over a bug's cause.
pub const CAUSE: WordList = WordList::new(
    "cause|root cause|the cause|root cause analysis|根因|根本原因|근본 원인|причина|przyczyna|causa|causa raíz|causa raiz|cause racine|ursache",
);
/// A label before an outcome.
pub const RESULT: WordList = WordList::new("result|outcome|verdict|status");
/// How the outcome of a hypothesis that held starts.
pub const CONFIRMED: WordList =
    WordList::new("confirmed|yes|root cause|the cause|this is the cause|this was it|that was it");
/// How the outcome of one that did not hold starts.
pub const RULED_OUT: WordList = WordList::new("ruled out|rejected|refuted|disproved|disproven|not the cause");

// The tables that devdocs writes to: an inventory of endpoints, and a log of hypotheses.

/// The names of a column that holds an endpoint's method.
pub const METHOD_COLUMNS: WordList = WordList::new("method|verb");

pub const HTTP_METHODS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

pub const ENDPOINT_STATUSES: WordList = WordList::new("designed|implemented|tested");

/// The names of a column that numbers the hypotheses.
pub const NUMBER_COLUMNS: WordList = WordList::new("#|id|no");

/// The names of a column that says how a hypothesis fared.
pub const RESULT_COLUMNS: WordList = WordList::new("result|outcome|verdict");

/// What stands in a cell that has not been filled in yet.
pub const BLANK_CELLS: &[&str] = &["", "-", "—", "?", "tbd", "untested", "pending"];

/// Statuses of a decision record that is not in force, or not yet.
pub const NOT_IN_FORCE: WordList =
    WordList::new("deprecated|rejected|withdrawn|obsolete|retired|reverted|replaced|abandoned|proposed|draft");
