//! The words that a role file's name ends in, separated by `|`. The first of each list is the one that devdocs writes.

pub const PLAN: &str = "plan|investigation|计划|計劃|계획|計画|план|plano";
pub const CONTEXT: &str = "context|上下文|컨텍스트|맥락|コンテキスト|контекст|kontekst|contexto|contexte|kontext";
pub const TASKS: &str = "tasks|task|checklist|todo|todos|任务|任務|清单|작업|태스크|체크리스트|タスク|задачи|zadania|tareas|tarefas|tâches|taches|aufgaben";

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
