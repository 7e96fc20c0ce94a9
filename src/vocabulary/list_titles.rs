//! Headings over boxes that are not steps of the work. Each is spelled as `text::key` gives it, and `|` separates them.
//!
//! Only a whole clause counts: "Daily checklist" is a routine, and "Daily digest mail" is not.

use std::sync::LazyLock;

use super::clauses::clauses;
use crate::text::{self, is_listed};

const HOW_TO: &str = "how to use|how to use this|how this works|how to update|how to read|使用说明|如何使用|사용법|사용 방법|使い方|как пользоваться|как использовать|jak używać|jak korzystać|cómo usar|como usar|mode d emploi|comment utiliser|so wird sie benutzt|bedienhinweise";
/// What may follow a `HOW_TO` phrase: the checklist itself.
const THIS_LIST: &str = "this|these|the|file|document|list|checklist|task|tasks|tracker|本清单|此清单|本文件|이|체크리스트|этот|этим|список|списком|чеклист|чеклистом|z|tej|listy|esta|este|lista|archivo|arquivo|cette|ce|liste|fichier";
const ROUTINE: &str = "routine|routines|daily|daily checklist|daily routine|daily workflow|daily standup|weekly checklist|weekly routine|every day|each day|every morning|each morning|every session|each session|session checklist|before each commit|before every commit|after each task|after every task|recurring tasks|每日检查|每日清单|每日例行|例行事项|일일 체크리스트|매일 할 일|루틴|毎日のチェックリスト|日次チェックリスト|ルーティン|ежедневно|ежедневный чеклист|каждый день|codziennie|codzienna lista|rutyna|rutina|rutina diaria|lista diaria|rotina|rotina diária|checklist diário|routine quotidienne|chaque jour|täglich|tägliche checkliste|tägliche routine";
const CRITERIA: &str = "definition of done|dod|done when|acceptance criteria|success criteria|completion criteria|exit criteria|success metrics|完成定义|完成标准|验收标准|成功标准|완료 기준|완료 조건|완료 정의|수락 기준|성공 기준|完了の定義|完了条件|受け入れ基準|受け入れ条件|критерии готовности|критерии приемки|критерии приёмки|критерии успеха|definicja ukończenia|kryteria akceptacji|kryteria sukcesu|definición de hecho|definición de terminado|criterios de aceptación|criterios de éxito|definição de pronto|critérios de aceitação|critérios de aceite|critérios de sucesso|définition de terminé|critères d acceptation|critères de réussite|akzeptanzkriterien|abnahmekriterien|erfolgskriterien";
/// How the explanation of a tag starts, as in "[P] marks what can run in parallel".
const EXPLAINS: &str = "marks|means|indicates|denotes|表示|의미|意味|означает|oznacza|significa|indica|signifie|indique|bedeutet|kennzeichnet";

/// A longer heading is none of these.
const MAX_TITLE_BYTES: usize = 120;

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
        if is_listed(ROUTINE, &key) {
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
    static PHRASES: LazyLock<Vec<&str>> = LazyLock::new(|| HOW_TO.split('|').collect());
    let mut endings = PHRASES.iter().filter_map(|phrase| key.strip_prefix(phrase));
    endings.any(|ending| ending.split_whitespace().all(|word| is_listed(THIS_LIST, word)))
}

/// One word may come first, as in "Overall success criteria".
fn names_criteria(key: &str) -> bool {
    is_listed(CRITERIA, key) || key.split_once(' ').is_some_and(|(_, rest)| is_listed(CRITERIA, rest))
}

/// Whether the text after a tag says what the tag means.
pub fn explains_tag(text: &str) -> bool {
    const LEADING_WORDS: usize = 2;
    let mut words = text.split(' ').take(LEADING_WORDS);
    words.any(|word| word == "=" || is_listed(EXPLAINS, word))
}
