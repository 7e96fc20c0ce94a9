//! What the words around a path say about it: that it is made, still to come, or gone on purpose.

use crate::markdown::{Block, Document};
use crate::task::paths::Mention;
use crate::text::{self, is_listed};
use crate::vocabulary;

/// Verbs that come before the path that they make, and those that come after it.
const MAKES_NEXT: &str = "create|created|creates|recreate|restore|add|added|write|wrote|scaffold|scaffolded|new|创建|新建|新增|создать|создан|utwórz|utworzyć|stwórz|crear|criar|créer|erstelle";
const MAKES_LAST: &str = "created|new file|생성|작성|신규|신설|作成|を作成|新規作成|新建|erstellen|anlegen";
/// What may stand between such a verb and its path.
const FILLERS: &str = "a|an|the|new|empty|file|module|script|component|test|tests|unit|page|migration|at|文件|파일|файл|plik|archivo|arquivo|fichier|datei";
const TO_COME: &str = "new|to create|to be created|planned|will be created|신규|新建|新增|新規";
const REMOVAL: &str = "delete|deleted|remove|removed|gone|moved|move|rename|renamed|formerly|previously|was|replaced|replaces|superseded|instead|merged into|no longer|not needed|n a|temporary|삭제|제거|이동|대신|删除|移除|重命名|削除|удалён|удален|usunięty|eliminado|removido|supprimé|gelöscht";

/// The keys of the block's text before and after the path. Only so much is read, since a line may hold many paths.
fn around(doc: &Document, block: &Block, mention: &Mention) -> (String, String) {
    const REACH: usize = 160;
    let (text, path) = (doc.text(), &mention.range);
    let from = text
        .floor_char_boundary(path.start.saturating_sub(REACH))
        .max(block.text.start);
    let to = text.floor_char_boundary(path.end + REACH).min(block.text.end);
    // Other paths are not words: `src/remove/new.rs` says nothing.
    let words = |text: &str| {
        let is_path = |word: &str| word.len() > 4 && word.trim_end_matches('.').contains(['/', '.']);
        let words: Vec<&str> = text
            .split_whitespace()
            .map(|word| if is_path(word) { "path" } else { word })
            .collect();
        text::key(&words.join(" "))
            .trim_matches(|c: char| !c.is_alphanumeric())
            .to_owned()
    };
    (words(&text[from..path.start]), words(&text[path.end..to]))
}

fn holds_any(key: &str, list: &str) -> bool {
    list.split('|').any(|phrase| text::has_phrase(key, phrase))
}

/// Whether the path is the thing that the text makes, as in "Create `a.rs`" and not in "Create a test in `a.rs`".
pub fn is_made(doc: &Document, block: &Block, mention: &Mention) -> bool {
    let (before, after) = around(doc, block, mention);
    let verb = before
        .rsplit(' ')
        .find(|word| !is_listed(FILLERS, word) || is_listed(MAKES_NEXT, word))
        .unwrap_or_default();
    let after = after.strip_prefix("파일 ").unwrap_or(&after);
    // "Add `a.rs` to the ignore list" makes nothing.
    let is_listed_somewhere =
        verb.starts_with("add") && ["to", "into", "in", "as"].contains(&after.split(' ').next().unwrap_or_default());
    is_listed(MAKES_NEXT, verb) && !is_listed_somewhere
        || MAKES_LAST.split('|').any(|verb| {
            after
                .strip_prefix(verb)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        })
}

/// Whether a key file's entry or heading marks it as one that is still to be made.
pub fn is_to_come(doc: &Document, block: &Block, mention: &Mention) -> bool {
    let (before, after) = around(doc, block, mention);
    let is_remark = |clause: &str| is_listed(TO_COME, &text::key(clause));
    let rest = &doc.text()[mention.range.end
        ..doc
            .text()
            .floor_char_boundary(mention.range.end + 160)
            .min(block.text.end)];
    is_listed(TO_COME, &before)
        || is_listed(TO_COME, &after)
        || vocabulary::clauses(rest).any(is_remark)
        || holds_any(&heading(doc, block), TO_COME)
}

/// Whether the text, or its heading, speaks of deleting, moving or doing without.
pub fn tells_of_removal(doc: &Document, block: &Block, mention: &Mention) -> bool {
    let (before, after) = around(doc, block, mention);
    let (ahead, behind) = (&doc.text()[..mention.range.start], &doc.text()[mention.range.end..]);
    let is_struck = ahead.trim_end_matches('`').ends_with("~~");
    let points_on = ["→", "->", "=>"]
        .iter()
        .any(|arrow| behind.trim_start_matches(['`', ' ']).starts_with(arrow))
        && after.starts_with("path");
    is_struck
        || points_on
        || [before, after, heading(doc, block)]
            .iter()
            .any(|key| holds_any(key, REMOVAL))
}

fn heading(doc: &Document, block: &Block) -> String {
    let title = if doc.is_title(block.section) {
        ""
    } else {
        &doc.sections()[block.section].title
    };
    text::key(&title[..title.floor_char_boundary(160)])
}
