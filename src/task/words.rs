//! The one table of heading words: English, Chinese, Korean, Japanese, Russian, Polish, Spanish, Portuguese, French and
//! German. Each is spelled as `inline::key` gives it, and `|` separates them.

use super::Topic;

pub struct Row {
    pub topic: Topic,
    /// Whole headings that plainly have the topic. Only under these does devdocs write.
    pub titles: &'static str,
    /// Words that suggest the topic anywhere in a heading.
    pub hints: &'static str,
}

pub const WORDS: &[Row] = &[
    Row {
        topic: Topic::Goal,
        titles: "goal|goals|objective|objectives|purpose|目标|目的|목표|목적|目標|ゴール|цель|цели|cel|cele|objetivo|objetivos|objectif|objectifs|ziel|ziele",
        hints: "summary|overview|problem statement|摘要|概述|요약|개요|概要|обзор|podsumowanie|resumen|resumo|résumé|zusammenfassung|überblick",
    },
    Row {
        topic: Topic::Pinned,
        titles: "pinned|pins|置顶|고정|ピン留め|закреплено|przypięte|fijado|fixado|épinglé|angeheftet",
        hints: "",
    },
    Row {
        topic: Topic::Progress,
        titles: "progress|session progress|进度|进展|진행 상황|진행상황|進捗|прогресс|postęp|progreso|progresso|avancement|fortschritt",
        hints: "",
    },
    Row {
        topic: Topic::State,
        titles: "current state|state|current status|status|current implementation state|where we are|当前状态|현재 상태|현재 구현 상태|現在の状態|現在の状況|текущее состояние|текущий статус|aktualny stan|obecny stan|stan|estado actual|estado atual|état actuel|aktueller stand",
        hints: "in progress|现状|진행 중|現状",
    },
    Row {
        topic: Topic::Next,
        titles: "next steps|next step|next|next actions|next immediate steps|immediate next steps|what s next|up next|下一步|后续步骤|다음 단계|다음 작업|次のステップ|次の作業|следующие шаги|następne kroki|kolejne kroki|próximos pasos|siguientes pasos|próximos passos|prochaines étapes|nächste schritte",
        hints: "resume|next session|remaining work|남은 작업|재개",
    },
    Row {
        topic: Topic::Blockers,
        titles: "blockers|blocker|current blockers|blocked|阻塞|阻塞项|블로커|차단 요소|ブロッカー|блокеры|blokery|blokady|bloqueos|bloqueios|blocages|hindernisse",
        hints: "known issues",
    },
    Row {
        topic: Topic::Questions,
        titles: "open questions|questions|待确认|未决问题|미해결 질문|未解決の質問|открытые вопросы|otwarte pytania|preguntas abiertas|questões em aberto|questions ouvertes|offene fragen",
        hints: "",
    },
    Row {
        topic: Topic::Decisions,
        titles: "decisions|decision|key decisions|decisions made|key decisions made|important decisions|technical decisions|key technical decisions|architecture decisions|architectural decisions|decision log|决策|关键决策|决策记录|결정|결정사항|결정 사항|주요 결정사항|핵심 결정사항|決定事項|решения|ключевые решения|decyzje|decyzje techniczne|decisiones|decisões|décisions|entscheidungen",
        hints: "",
    },
    Row {
        topic: Topic::Avoid,
        titles: "avoid|dead ends|what to avoid|failed approaches|避免|피할 것|避けること|избегать|unikać|evitar|à éviter|vermeiden",
        hints: "pitfalls|gotchas|lessons|traps|주의|注意",
    },
    Row {
        topic: Topic::Constraints,
        titles: "constraints|约束|제약|制約|ограничения|ograniczenia|restricciones|restrições|contraintes|einschränkungen",
        hints: "risks|out of scope|non goals",
    },
    Row {
        topic: Topic::KeyFiles,
        titles: "key files|important files|relevant files|related files|critical files|files|关键文件|相关文件|핵심 파일|주요 파일|중요 파일|관련 파일|主要ファイル|関連ファイル|ключевые файлы|kluczowe pliki|powiązane pliki|archivos clave|arquivos principais|fichiers clés|wichtige dateien",
        hints: "files to modify|file changes|code locations|文件|파일|ファイル|файлы|pliki|archivos|arquivos|fichiers|dateien",
    },
    Row {
        topic: Topic::Approach,
        titles: "approach|方案|접근 방식|方針|подход|podejście|enfoque|abordagem|approche|ansatz",
        hints: "",
    },
    Row {
        topic: Topic::Steps,
        titles: "steps|phases|tasks|plan|todo|checklist|changes|implementation|implementation plan|implementation steps|implementation phases|步骤|实施步骤|任务|구현 단계|단계|작업|手順|実装手順|шаги|этапы|kroki|fazy|pasos|fases|passos|etapas|étapes|schritte",
        hints: "milestones|work breakdown|roadmap",
    },
    Row {
        topic: Topic::Endpoints,
        titles: "endpoints|api endpoints|endpoint inventory|接口列表|엔드포인트|エンドポイント|эндпоинты|endpointy|endpunkte",
        hints: "",
    },
    Row {
        topic: Topic::Hypotheses,
        titles: "hypotheses|hypothesis|假设|가설|仮説|гипотезы|hipotezy|hipótesis|hipóteses|hypothèses|hypothesen",
        hints: "",
    },
    Row {
        topic: Topic::ErrorSignature,
        titles: "error signature|错误特征|오류 시그니처|エラーシグネチャ|сигнатура ошибки|sygnatura błędu|firma del error|assinatura do erro|signature de l erreur|fehlersignatur",
        hints: "symptom|symptoms",
    },
    Row { topic: Topic::Contributors, titles: "contributors", hints: "" },
    Row {
        topic: Topic::Session,
        titles: "session|session log|history|changelog|log",
        hints: "previous session|会话|세션|セッション|сессия|sesja|sesión|sessão|sitzung",
    },
];
