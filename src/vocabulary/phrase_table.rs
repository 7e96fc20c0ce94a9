//! The one table of heading words, and of the cues that mark a sentence: English, Chinese, Korean, Japanese, Russian,
//! Polish, Spanish, Portuguese, French and German.

use enum_map::Enum;

use super::topic::Topic;
use crate::text::WordList;

pub struct TopicWords {
    pub topic: Topic,
    /// Whole headings that plainly have the topic. Only under these does devdocs write.
    pub titles: WordList,
    /// Words that suggest the topic anywhere in a heading.
    pub hints: WordList,
}

pub const TOPICS: &[TopicWords] = &[
    TopicWords {
        topic: Topic::Goal,
        titles: WordList::new(
            "goal|goals|objective|objectives|purpose|目标|目的|목표|목적|目標|ゴール|цель|цели|cel|cele|objetivo|objetivos|objectif|objectifs|ziel|ziele",
        ),
        hints: WordList::new(
            "what we re building|what we are building|what we re solving|what we are solving|mission|aim",
        ),
    },
    TopicWords {
        topic: Topic::Summary,
        titles: WordList::new(
            "summary|overview|executive summary|project overview|tl dr|tldr|problem statement|摘要|概述|概览|总览|요약|개요|概要|обзор|резюме|кратко|podsumowanie|streszczenie|przegląd|resumen|resumen ejecutivo|resumo|resumo executivo|visão geral|résumé|vue d ensemble|aperçu|zusammenfassung|überblick",
        ),
        hints: WordList::new(""),
    },
    TopicWords {
        topic: Topic::Pinned,
        titles: WordList::new("pinned|pins|置顶|고정|ピン留め|закреплено|przypięte|fijado|fixado|épinglé|angeheftet"),
        hints: WordList::new(""),
    },
    TopicWords {
        topic: Topic::Progress,
        titles: WordList::new(
            "progress|session progress|进度|进展|진행 상황|進捗|進捗状況|прогресс|postęp|postępy|progreso|progresso|avancement|fortschritt",
        ),
        hints: WordList::new(
            "progress summary|progress tracking|completion summary|진행 상태|진행 현황|진행률|ход работ|avance|andamento|progression",
        ),
    },
    TopicWords {
        topic: Topic::State,
        titles: WordList::new(
            "current state|state|current status|status|current implementation state|where we are|当前状态|현재 상태|현재 구현 상태|現在の状態|現在の状況|текущее состояние|текущий статус|статус|aktualny stan|obecny stan|stan|estado actual|estado atual|estado|état actuel|statut|aktueller stand",
        ),
        hints: WordList::new(
            "in progress|in flight|current phase|current focus|current issue|current task|current work|session status|implementation status|left off|where things stand|状态|상태|进行中|当前进度|当前阶段|진행 중|현재 위치|현재 진행|현재 단계|進行中|作業中|ステータス|в работе|в процессе|w trakcie|w toku|en progreso|en curso|situación actual|em andamento|situação atual|status atual|en cours|in arbeit|aktueller status",
        ),
    },
    TopicWords {
        topic: Topic::Next,
        titles: WordList::new(
            "next steps|next step|next|next actions|next action|next immediate steps|immediate next steps|what s next|up next|下一步|后续步骤|다음 단계|다음 작업|次のステップ|次の作業|следующие шаги|следующий шаг|następne kroki|następny krok|kolejne kroki|próximos pasos|próximo paso|siguientes pasos|siguiente paso|próximos passos|próximo passo|prochaines étapes|prochaine étape|nächste schritte|nächster schritt",
        ),
        hints: WordList::new(
            "resume|resuming|to continue|next session|next phase|next task|remaining|remaining work|remaining tasks|outstanding|pending|what s left|follow up|follow ups|handoff|hand off|待办|剩余|后续|接下来|交接|남은 작업|재개|빠른 재개|다음 세션|대기 중|후속|할 일|残作業|残タスク|次回|再開|引き継ぎ|что дальше|осталось|дальнейшие шаги|co dalej|do zrobienia|pozostało|pendiente|pendientes|retomar|pendente|pendências|reste à faire|à faire|reprise|offene aufgaben|ausstehend",
        ),
    },
    TopicWords {
        topic: Topic::Blockers,
        titles: WordList::new(
            "blockers|blocker|current blockers|blocked|阻塞|阻塞项|블로커|차단 요소|ブロッカー|блокеры|blokery|blokady|bloqueos|bloqueios|blocages|hindernisse",
        ),
        hints: WordList::new(
            "known issues|open issues|blocking issues|blocked by|blocked on|waiting on|waiting for|needs a person|已知问题|遗留问题|알려진 이슈|알려진 문제|미해결|既知の問題|課題|известные проблемы|блокер|znane problemy|problemas conocidos|bloqueantes|problemas conhecidos|impedimentos|problèmes connus|points bloquants|bekannte probleme",
        ),
    },
    TopicWords {
        topic: Topic::Questions,
        titles: WordList::new(
            "open questions|questions|待确认|未决问题|미해결 질문|未解決の質問|открытые вопросы|otwarte pytania|pytania otwarte|preguntas abiertas|questões em aberto|questions ouvertes|offene fragen",
        ),
        hints: WordList::new(
            "open question|open items|open decisions|pending decisions|decisions needed|to decide|unknowns|unresolved|待定|待决|开放问题|질문|미결|결정 필요|未決|要確認|вопросы|pytania|preguntas|dudas|perguntas|dúvidas|fragen|offene punkte",
        ),
    },
    TopicWords {
        topic: Topic::Decisions,
        titles: WordList::new(
            "decisions|decision|key decisions|decisions made|key decisions made|important decisions|important decisions made|technical decisions|key technical decisions|architecture decisions|architectural decisions|key architectural decisions|decision log|决策|关键决策|决策记录|결정|결정사항|주요 결정사항|핵심 결정사항|중요 결정사항|決定事項|решения|ключевые решения|принятые решения|decyzje|decyzje techniczne|kluczowe decyzje|decisiones|decisiones clave|decisões|decisões principais|décisions|décisions clés|entscheidungen|wichtige entscheidungen",
        ),
        hints: WordList::new(
            "decided|design choices|trade offs|tradeoffs|decision record|recommendation|recommendations|clarifications|principles|决定|取舍|选型|原则|의사결정|원칙|決定|設計判断|решение|decyzja|ustalenia|decisión|decisão|décision|choix techniques|entscheidung|designentscheidungen|architekturentscheidungen",
        ),
    },
    TopicWords {
        topic: Topic::Avoid,
        titles: WordList::new(
            "avoid|dead ends|what to avoid|failed approaches|避免|피할 것|避けること|избегать|unikać|evitar|à éviter|vermeiden",
        ),
        hints: WordList::new(
            "pitfall|pitfalls|gotcha|gotchas|lessons|learnings|traps|caveats|caveat|warnings|caution|watch out|do not|don ts|didn t work|did not work|failed attempts|anti patterns|important notes|critical notes|注意|踩坑|陷阱|教训|禁止|주의|함정|교훈|금지|트러블슈팅|落とし穴|教訓|подводные камни|грабли|не делать|тупики|уроки|внимание|pułapki|uwaga|ślepe uliczki|czego unikać|trampas|lecciones|advertencias|cuidado|armadilhas|lições|cuidados|pièges|leçons|impasses|fallstricke|stolperfallen|sackgassen|achtung",
        ),
    },
    TopicWords {
        topic: Topic::Constraints,
        titles: WordList::new(
            "constraints|technical constraints|important constraints|key constraints|约束|제약|제약 사항|기술적 제약|制約|制約事項|ограничения|ograniczenia|restricciones|restrições|contraintes|einschränkungen",
        ),
        hints: WordList::new(
            "constraint|out of scope|not in scope|non goals|non goal|limitations|invariants|rules|guardrails|assumptions|compatibility|非目标|不在范围|不做|限制|边界|规则|제한|범위 외|비목표|규칙|対象外|制限|非目標|前提|вне рамок|не цели|правила|допущения|poza zakresem|założenia|zasady|fuera de alcance|limitaciones|reglas|supuestos|fora do escopo|limitações|regras|premissas|hors périmètre|limites|règles|nicht ziele|randbedingungen|rahmenbedingungen|regeln|annahmen",
        ),
    },
    TopicWords {
        topic: Topic::Risks,
        titles: WordList::new("risks|风险|리스크|リスク|риски|ryzyka|riesgos|riscos|risques|risiken"),
        hints: WordList::new(
            "non blockers|not blockers|non blocking|risk|risk assessment|edge cases|dependencies|prerequisites|边界情况|依赖|위험|의존성|依存関係|зависимости|ryzyko|zależności|dependencias|dependências|dépendances|abhängigkeiten",
        ),
    },
    TopicWords {
        topic: Topic::KeyFiles,
        titles: WordList::new(
            "key files|important files|relevant files|related files|critical files|files|关键文件|相关文件|핵심 파일|주요 파일|중요 파일|관련 파일|主要ファイル|関連ファイル|ключевые файлы|kluczowe pliki|powiązane pliki|archivos clave|arquivos principais|fichiers clés|wichtige dateien",
        ),
        hints: WordList::new(
            "files to modify|files to create|files modified|files changed|files created|modified files|file changes|file structure|code locations|entry points|文件|파일|수정 대상|ファイル|файлы|pliki|archivos|arquivos|fichiers|dateien",
        ),
    },
    TopicWords {
        topic: Topic::Approach,
        titles: WordList::new("approach|方案|접근 방식|方針|подход|podejście|enfoque|abordagem|approche|ansatz"),
        hints: WordList::new(
            "solution|architecture|architecture overview|design|patterns|conventions|scope|future state|target state|state management|架构|设计|思路|范围|접근법|아키텍처|설계|방향|목표 상태|범위|設計|アーキテクチャ|архитектура|architektura|rozwiązanie|zakres|arquitectura|solución|alcance|arquitetura|solução|escopo|périmètre|architektur|lösung",
        ),
    },
    TopicWords {
        topic: Topic::Findings,
        titles: WordList::new(
            "findings|root cause|根因|근본 원인|根本原因|причина|przyczyna|causa raíz|causa raiz|cause racine|ursache",
        ),
        hints: WordList::new(
            "finding|discoveries|discovery|insights|diagnosis|observations|notes|problem|原因|发现|结论|备注|원인|발견|메모|調査結果|メモ|выводы|заметки|wnioski|notatki|hallazgos|notas|descobertas|constats|erkenntnisse|notizen",
        ),
    },
    TopicWords {
        topic: Topic::Background,
        titles: WordList::new("background|背景|배경|предыстория|tło|antecedentes|hintergrund"),
        hints: WordList::new(
            "current state analysis|state analysis|what exists|motivation|现状|現状|현황|анализ текущего состояния|análisis del estado actual|análise do estado atual|état des lieux|ist zustand|ausgangslage",
        ),
    },
    TopicWords {
        topic: Topic::Steps,
        titles: WordList::new(
            "steps|phases|tasks|plan|todo|checklist|changes|implementation|implementation plan|implementation steps|implementation phases|步骤|实施步骤|任务|구현 단계|단계|작업|手順|実装手順|шаги|этапы|kroki|fazy|pasos|fases|passos|etapas|étapes|schritte",
        ),
        hints: WordList::new(
            "milestones|work breakdown|roadmap|task list|task breakdown|里程碑|задачи|zadania|tareas|tarefas|tâches|aufgaben",
        ),
    },
    TopicWords {
        topic: Topic::Reference,
        titles: WordList::new(
            "references|参考|참조|参考資料|ссылки|źródła|referencias|referências|références|referenzen",
        ),
        hints: WordList::new(
            "reference|resources|links|related documentation|timeline|estimates|estimate|effort|metrics|success criteria|acceptance criteria|testing strategy|test strategy|rollback plan|legend|status legend|how to use|template|troubleshooting|contact|estimated time|estimated effort|total tasks|priority|size|future enhancements|future considerations|验收标准|工期|참고|링크|성공 지표|수락 기준|완료 기준|일정|完了条件|スケジュール|сроки|критерии|harmonogram|kryteria|cronograma|criterios|critérios|calendrier|critères|zeitplan|akzeptanzkriterien",
        ),
    },
    TopicWords {
        topic: Topic::Endpoints,
        titles: WordList::new(
            "endpoints|api endpoints|endpoint inventory|接口列表|엔드포인트|エンドポイント|эндпоинты|endpointy|endpunkte",
        ),
        hints: WordList::new(""),
    },
    TopicWords {
        topic: Topic::Hypotheses,
        titles: WordList::new(
            "hypotheses|hypothesis|假设|가설|仮説|гипотезы|hipotezy|hipótesis|hipóteses|hypothèses|hypothesen",
        ),
        hints: WordList::new(""),
    },
    TopicWords {
        topic: Topic::ErrorSignature,
        titles: WordList::new(
            "error signature|错误特征|오류 시그니처|エラーシグネチャ|сигнатура ошибки|sygnatura błędu|firma del error|assinatura do erro|signature de l erreur|fehlersignatur",
        ),
        hints: WordList::new(
            "symptom|symptoms|steps to reproduce|症状|증상|симптомы|objawy|síntomas|sintomas|symptômes|symptome",
        ),
    },
    TopicWords {
        topic: Topic::Contributors,
        titles: WordList::new("contributors"),
        hints: WordList::new(""),
    },
    TopicWords {
        topic: Topic::Session,
        titles: WordList::new("session|session log|history|changelog|log"),
        hints: WordList::new(
            "previous session|session summary|session notes|session history|recent changes|work log|会话|세션|이력|セッション|履歴|сессия|сессии|журнал|sesja|sesji|dziennik|sesión|historial|sessão|histórico|séance|historique|sitzung|verlauf",
        ),
    },
];

/// What a sentence's own words say about it, wherever it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum)]
pub enum Cue {
    /// "must", "never": a constraint or a trap.
    Rule,
    /// "decided", "instead of".
    Choice,
    /// "blocked", "awaiting".
    Waiting,
    /// "resolved".
    Settled,
    /// "alternatives": what was weighed and not chosen.
    Rejected,
    /// "this file": the sentence speaks of the notes, not of the work.
    Notes,
}

pub struct CueWords {
    pub cue: Cue,
    pub phrases: WordList,
}

pub const CUES: &[CueWords] = &[
    CueWords {
        cue: Cue::Rule,
        phrases: WordList::new(
            "must|mustn t|the only|never|do not|don t|should not|shouldn t|cannot|can t|always|avoid|beware|careful|gotcha|warning|caveat|important|mandatory|doesn t work|does not work|didn t work|did not work|unchanged|不能|不要|不得|不可|不改|不动|不做|禁止|必须|务必|注意|切勿|금지|반드시|주의|불가|하지 말|안 됨|함정|必ず|必須|してはいけない|しないこと|нельзя|никогда|обязательно|не трогать|не менять|внимание|важно|nie wolno|nigdy|zawsze|musi|uwaga|nie zmieniać|nie modyfikować|nunca|siempre|no debe|no usar|no tocar|cuidado|importante|sempre|não deve|não usar|atenção|jamais|toujours|ne pas|doit|niemals|immer|darf nicht|muss|achtung|wichtig",
        ),
    },
    CueWords {
        cue: Cue::Choice,
        phrases: WordList::new(
            "decision|decided|choice|结论|결론|結論|chose|chosen|selected|recommendation|instead of|rather than|workaround|fallback|fall back|falls back|solution|in favor of|in favour of|root cause|confirmed|决定|决策|选择|选用|采用|而非|而不是|根因|결정|채택|대신|폐기|決定|採用|ではなく|решение|решили|выбрали|вместо|decyzja|wybrano|zamiast|decisión|decidimos|elegido|en lugar de|en vez de|decisão|escolhido|em vez de|décision|décidé|choisi|au lieu de|plutôt que|entscheidung|entschieden|gewählt|statt",
        ),
    },
    CueWords {
        cue: Cue::Waiting,
        phrases: WordList::new(
            "blocker|blocked|blocks|awaiting|waiting on|waiting for|pending|unresolved|not yet|deferred|still fails|still failing|阻塞|等待|尚未|待确认|미해결|대기|보류|미완|未解決|待ち|保留|заблокировано|ожидает|zablokowane|czeka na|bloqueado|pendiente|aguardando|pendente|bloqué|en attente|blockiert|wartet auf",
        ),
    },
    CueWords {
        cue: Cue::Settled,
        phrases: WordList::new(
            "resolved|fixed|answered|solved|已解决|已修复|해결됨|해결 완료|解決済|решено|исправлено|rozwiązane|rozwiazane|resuelto|resueltos|resolvido|resolvidos|résolu|résolus|gelöst|behoben",
        ),
    },
    CueWords {
        cue: Cue::Notes,
        phrases: WordList::new(
            "read this|read this file|this context file|tasks file|plan file|context file|session progress|本文件|이 파일|このファイル|этот файл|ten plik|este archivo|este arquivo|ce fichier|diese datei",
        ),
    },
    CueWords {
        cue: Cue::Rejected,
        phrases: WordList::new(
            "alternatives|alternative|options|considered|rejected|pros|cons|备选|替代方案|대안|代替案|альтернативы|alternatywy|alternativas|alternativen",
        ),
    },
];

/// Whole entries that say that a section is empty.
pub const NOTHING: WordList = WordList::new(
    "none|none yet|none currently|none so far|none identified|none known|none at this time|currently none|nothing|nothing yet|no blockers|no current blockers|no known blockers|n a|tbd|无|暂无|없음|현재 없음|なし|特になし|нет|brak|ninguno|ninguna|nenhum|nenhuma|aucun|aucune|keine",
);

/// Words that add nothing to the topic beside them, as in "Key Technical Decisions Made".
pub const FILLER: WordList = WordList::new(
    "the|a|of|for|to|this|our|my|here|so|far|current|overall|final|latest|key|core|main|major|common|known|important|critical|technical|architecture|architectural|implementation|development|project|feature|task|work|session|quick|instructions|guide|snapshot|update|summary|overview|made|taken|learned|record|list|locations|roles|their|involved|strategy|strategies|mitigation|mitigations|success|required|proposed|external|internal|当前|本次|主要|关键|重要|核心|技术|记录|현재|주요|핵심|중요|사항|기술적|아키텍처|지침|現在の|主な|основные|текущие|важные|технические|проекта|główne|ważne|aktualne|techniczne|projektu|principales|importantes|actuales|técnicas|del|de|proyecto|principais|atuais|do|projeto|clés|techniques|du|projet|wichtige|aktuelle|technische|des|projekts",
);

/// What joins two subjects in one heading.
pub const AND: [&str; 11] = [
    "&", "/", " and ", "与", " 및 ", " и ", " i ", " y ", " e ", " et ", " und ",
];

/// Signs that mark a sentence as a rule, as the words of `Cue::Rule` do.
pub const WARNING_SIGNS: [char; 3] = ['⚠', '🚨', '⛔'];

/// Starts the heading that devdocs puts over replaced text, as in "Earlier state (2026-01-02)".
pub const EARLIER: &str = "earlier ";

/// Numerals that number a heading, as in "一、目标".
pub const CJK_NUMERALS: &str = "一二三四五六七八九十";

/// Words that turn a heading about questions into one about what was decided.
pub const ANSWERS: WordList =
    WordList::new("answers|resolutions|解答|답변|回答|ответы|odpowiedzi|respuestas|respostas|réponses|antworten");
