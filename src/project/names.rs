//! Names of tasks and of their files.

use std::ffi::OsStr;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::task::Role;
use crate::text::is_unspaced;

const MAX_BYTES: usize = 60;

/// The endings of a role file's name. The first is the usual one, and outranks the others.
const ENDINGS: [(Role, &str); 3] = [
    (Role::Plan, "plan|investigation|计划|計劃|계획|計画|план|plano"),
    (
        Role::Context,
        "context|上下文|컨텍스트|맥락|コンテキスト|контекст|kontekst|contexto|contexte|kontext",
    ),
    (
        Role::Tasks,
        "tasks|task|checklist|todo|todos|任务|任務|清单|작업|태스크|체크리스트|タスク|задачи|zadania|tareas|tarefas|tâches|taches|aufgaben",
    ),
];

/// Words as a folder name that is safe on Linux, macOS and Windows. Empty if they hold no letter or digit.
pub fn normalise(words: &str) -> String {
    let mut name = String::new();
    for c in words.nfc().flat_map(char::to_lowercase) {
        let joined = !name.is_empty() && !name.ends_with(['-', '.', '_']);
        if c.is_alphanumeric() || joined && (is_combining_mark(c) && c != '\u{fe0f}' || c == '.' || c == '_') {
            name.push(c);
        } else if joined && c != '\'' && c != '’' {
            name.push('-');
        }
    }
    name.truncate(name.floor_char_boundary(MAX_BYTES));
    let name = name.trim_end_matches(['-', '.', '_']);
    let stem = name.split('.').next().unwrap_or_default();
    let numbered = stem.len() == 4 && stem.ends_with(|c: char| c.is_ascii_digit());
    if ["con", "prn", "aux", "nul"].contains(&stem) || numbered && (stem.starts_with("com") || stem.starts_with("lpt"))
    {
        return normalise(&format!("{stem}-task{}", &name[stem.len()..]));
    }
    name.to_owned()
}

/// Whether a folder with this name holds tasks: `active`, or an archive folder.
pub fn is_bucket(name: impl AsRef<OsStr>) -> bool {
    std::iter::once("active")
        .chain(super::ARCHIVES)
        .any(|bucket| name.as_ref() == bucket)
}

pub fn is_markdown(path: impl AsRef<Path>) -> bool {
    let extension = path.as_ref().extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("md") || extension.eq_ignore_ascii_case("markdown")
}

/// A file name read as a role file's.
#[derive(Clone, Copy, Debug)]
pub struct RoleName<'a> {
    pub role: Role,
    /// What precedes the role's word, without the separator.
    pub prefix: &'a str,
    /// It ends in `plan`, `context` or `tasks`, not in a synonym.
    pub usual: bool,
}

pub fn role_of(file_name: &str) -> Option<RoleName<'_>> {
    let (stem, _) = file_name.rsplit_once('.')?;
    if file_name.starts_with('.') || !is_markdown(file_name) {
        return None;
    }
    let last_word = &stem[stem
        .trim_end_matches(|c: char| c.is_alphabetic() || is_combining_mark(c))
        .len()..];
    let lower: String = if last_word.is_ascii() {
        last_word.to_ascii_lowercase()
    } else {
        last_word.to_lowercase().nfc().collect()
    };
    ENDINGS.iter().find_map(|(role, endings)| {
        let (rank, ending) = endings
            .split('|')
            .enumerate()
            .find(|(_, ending)| lower.ends_with(ending))?;
        let length = if ending == lower { last_word.len() } else { ending.len() };
        let (before, word) = stem.split_at_checked(stem.len().checked_sub(length)?)?;
        let camel_case = word.starts_with(char::is_uppercase) && before.ends_with(char::is_lowercase);
        let apart = ending == lower || camel_case || word.starts_with(is_unspaced) || before.ends_with(is_unspaced);
        apart.then(|| RoleName {
            role: *role,
            prefix: before.trim_end_matches(['-', '_', '.', ' ']),
            usual: rank == 0,
        })
    })
}
