//! The words that a role file's name ends in, separated by `|`. The first of each list is the one that devdocs writes.

pub const PLAN: &str = "plan|investigation|计划|計劃|계획|計画|план|plano";
pub const CONTEXT: &str = "context|上下文|컨텍스트|맥락|コンテキスト|контекст|kontekst|contexto|contexte|kontext";
pub const TASKS: &str = "tasks|task|checklist|todo|todos|任务|任務|清单|작업|태스크|체크리스트|タスク|задачи|zadania|tareas|tarefas|tâches|taches|aufgaben";
