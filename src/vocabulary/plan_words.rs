//! The words in a plan's headings that say what is under them, and above all whether its steps are.

use crate::text::WordList;

/// Over a list that holds no steps.
pub const NOT_WORK: WordList = WordList::new(
    "alternative|alternatives|options|considered|cause|causes|problem|problems|assumptions|references|rollback|\
    reproduce|requirements",
);

/// Over a list that only checks the steps.
pub const CHECKS: WordList = WordList::new(
    "verification|verifications|verify|validation|validate|testing|test|acceptance|qa|done|验证|验收|验收标准|测试计划|검증|検証|検証方法|動作確認|проверка|weryfikacja|verificación|verificacion|validación|verificação|validação|vérification|verifikation|überprüfung",
);

/// What may stand beside such a word. With any other, as in "Email verification", the heading names a piece of work.
pub const BESIDE_CHECKS: WordList = WordList::new(
    "and|of|to|the|how|it|plan|steps|step|checklist|strategy|approach|manual|automated|final|end|e2e|post|implementation|commands|notes|definition|when|cases|scenarios|tests|smoke|review|quality|after|changes|rollout",
);

/// Over what must hold once the work is done, wherever in the heading it stands.
pub const CRITERIA: WordList =
    WordList::new("criteria|criterios|critérios|critères|kryteria|критерии|完了条件|akzeptanzkriterien");

/// Over a list that puts in order the steps which other sections describe.
pub const ORDER: WordList = WordList::new("order|sequence|sequencing|orden|ordem|ordre|reihenfolge");

/// What may stand beside such a word. With any other, as in "Order history", the heading is about something else.
pub const BESIDE_ORDER: WordList = WordList::new(
    "of|implementation|execution|work|build|operations|task|commit|suggested|recommended|proposed|de|implementacion|implementación|implementação|execução|ejecución|recomendada",
);

/// In a line that introduces a list of things to do, and not a description.
pub const INTRODUCES_WORK: WordList =
    WordList::new("steps|tasks|changes|todo|work|actions|deliverables|implement|implementation");

/// Over a list that says how the work is gone about.
pub const METHODS: WordList = WordList::new("approach|strategy|solution|fix|fixes|plan|steps");

/// Beside the words of item ids, these make a numbered heading a step, as in "Fix 2".
pub const STEP_WORDS: WordList = WordList::new("fix|change|commit");

/// A numbered heading with this word is a step under whatever heading it stands.
pub const TASK: &str = "task";

/// A numbered heading with this word may be a chapter of the plan as well as a phase.
pub const PART: &str = "part";

/// Over files that are only read.
pub const NOT_CHANGED: WordList = WordList::new("reference|references|read|unchanged");

/// Whole headings over a plan's steps that in a context file would mean something else.
pub const REMEDIES: WordList = WordList::new("fix|the fix|proposed fix|solution|proposed changes");

/// A numbered heading with one of these words holds steps. With another word, as in "Step 2", it is a step itself.
pub const PHASE_WORDS: WordList = WordList::new(
    "phase|stage|milestone|part|sprint|session|chunk|week|day|wave|slice|track|workstream|batch|iteration|pr|etapa|\
    阶段|단계|フェーズ|этап|фаза|faza|etap|fase",
);

/// The heading under which a requirements file says what the work is for.
pub const INTRODUCTION_TITLES: &[&str] = &[
    "introduction",
    "简介",
    "介绍",
    "引言",
    "소개",
    "はじめに",
    "введение",
    "wprowadzenie",
    "introducción",
    "introdução",
    "einleitung",
];
