//! The words in a file's name, and those around it that say that it is made, still to come, or gone on purpose.

use crate::text::WordList;

const EXTENSIONS: WordList = WordList::new(
    "astro|bat|c|cc|cfg|cjs|clj|cmake|conf|cpp|cs|csproj|css|csv|dart|ex|exs|go|gradle|graphql|h|hpp|hs|html|ini|java|js|json|jsx|kt|kts|less|lock|lua|md|mdx|mjs|php|prisma|proto|ps1|py|rb|rs|sass|scala|scss|sh|sql|svelte|swift|tf|toml|ts|tsx|txt|vue|xml|yaml|yml|zig",
);
const PRODUCT_NAMES: WordList =
    WordList::verbatim("node.js|next.js|vue.js|react.js|nuxt.js|three.js|chart.js|d3.js|express.js");

/// Whether the extension makes a bare name a file, where `user.name` or `v1.2` is not one.
pub fn is_known_extension(extension: &str) -> bool {
    EXTENSIONS.is(extension)
}

/// Whether the name is that of a product which only looks like a file.
pub fn is_product_name(name: &str) -> bool {
    PRODUCT_NAMES.is_in_any_case(name)
}

// The words that a role file's name ends in. The first of each list is the one that devdocs writes.
pub const PLAN: WordList = WordList::new("plan|investigation|计划|計劃|계획|計画|план|plano");
pub const CONTEXT: WordList =
    WordList::new("context|上下文|컨텍스트|맥락|コンテキスト|контекст|kontekst|contexto|contexte|kontext");
pub const TASKS: WordList = WordList::new(
    "tasks|task|checklist|todo|todos|任务|任務|清单|작업|태스크|체크리스트|タスク|задачи|zadania|tareas|tarefas|tâches|taches|aufgaben",
);

/// Verbs that come before the path that they make.
pub const MAKES_NEXT_PATH: WordList = WordList::new(
    "create|created|creates|recreate|restore|add|added|write|wrote|scaffold|scaffolded|new|创建|新建|新增|создать|\
    создан|utwórz|utworzyć|stwórz|crear|criar|créer|erstelle",
);
/// What may stand between such a verb and its path.
pub const BEFORE_PATH_FILLERS: WordList = WordList::new(
    "a|an|the|new|empty|file|module|script|component|test|tests|unit|page|migration|at|文件|파일|файл|plik|archivo|\
    arquivo|fichier|datei",
);
/// Verbs that come after the path that they make.
pub const MAKES_PREVIOUS_PATH: WordList =
    WordList::new("created|new file|생성|작성|신규|신설|作成|を作成|新規作成|新建|erstellen|anlegen");
/// What may stand between a path and such a verb, with its space: the Korean for "file".
pub const AFTER_PATH_FILLER: &str = "파일 ";

/// Tells what a program does, and not what the item does.
pub const DESCRIBES_MAKING: &str = "creates";
/// Starts a further step within one clause.
pub const NEXT_STEP: WordList = WordList::new("and|then");
/// What may follow a path that is itself the thing made. Any other word may be, as in "add `CHANGELOG.md` entry".
pub const AFTER_MADE_PATH: WordList = WordList::new(
    "with|without|for|from|that|which|and|at|in|under|to|as|per|based|via|by|using|covering|containing|exporting|\
    extending|implementing|inheriting|wrapping|file|created|new",
);
/// These may follow too, after a verb that only ever makes: "create `a.sh` script", but "add `package.json` script".
pub const KINDS_OF_FILE: WordList =
    WordList::new("script|module|component|page|class|enum|hook|service|migration|helper|utility");
pub const ONLY_MAKES: WordList = WordList::new("create|created|recreate|scaffold|scaffolded");
/// Says that a file may be in another place, or only an example or a try-out, or that it was not made after all.
pub const NOT_HERE: WordList = WordList::new(
    "repo|repository|repos|upstream|fork|on the server|on the host|e g|for example|such as|or similar|or|if|temp|\
    dummy|scratch|throwaway|manual test|manual testing|manual verification|smoke test|skipped|cancelled|canceled|\
    inlined|folded into|consolidated into|仓库|저장소|リポジトリ",
);
/// The names in a path that is only an example.
pub const EXAMPLE_NAMES: WordList = WordList::new("foo|bar|baz|your|my|example|sample|dummy|tmp|temp");

/// These verbs make nothing where one of `DESTINATIONS` follows the path, as in "add `a.rs` to the ignore list".
pub const ADDS: WordList = WordList::new("add|added");
pub const DESTINATIONS: WordList = WordList::new("to|into|in|as");
/// Stands before the path that something goes to.
pub const TOWARDS: WordList = WordList::new("to|into");

/// Marks a file that is still to be made.
pub const TO_COME: WordList = WordList::new(
    "new|to create|to be created|planned|will be created|may need to create|nowy|новый|nuevo|novo|nouveau|neu|신규|\
    新建|新增|新規",
);
/// Speaks of deleting, moving or doing without.
pub const REMOVAL: WordList = WordList::new(
    "delete|deleted|remove|removed|gone|moved|move|rename|renamed|formerly|previously|was|replaced|replaces|\
    superseded|instead|merged into|no longer|not needed|n a|temporary|삭제|제거|이동|대신|删除|移除|重命名|削除|\
    удалён|удален|usunięty|eliminado|removido|supprimé|gelöscht",
);

/// Marks a file as on its way out, in a heading or at the start of a remark.
pub const OUTDATED: WordList = WordList::new(
    "obsolete|dead code|deprecated|legacy|unused|retired|retire|old|removal|removals|deletion|deletions|dropped|\
    archived|to replace|to split|split into|extracted to|folded into|inlined|consolidated into|폐기|레거시|废弃|弃用|\
    廃止|устарел|przestarzałe|obsoleto|obsolète|veraltet",
);
/// Stands before the path of a file that another one came from, as in "ported from `a.rs`".
pub const ORIGINS: WordList = WordList::new("from|replacing|supersedes|ex");
/// Verbs that come before the path that they remove.
pub const REMOVES_NEXT_PATH: WordList = WordList::new(
    "delete|deleted|remove|removed|drop|dropped|retire|retired|replace|replaced|split|删除|移除|удалить|usuń|usunąć|\
    eliminar|remover|supprimer|lösche",
);
/// What may stand between such a verb and its path.
pub const BEFORE_REMOVED_PATH: WordList =
    WordList::new("the|old|unused|obsolete|legacy|dead|file|files|module|script|and");
/// Verbs that come after the path that they remove.
pub const REMOVES_PREVIOUS_PATH: WordList =
    WordList::new("deleted|removed|삭제|제거|파일 삭제|删除|削除|を削除|löschen");

/// A heading with one of these lists what was changed at some time.
pub const CHANGED: WordList = WordList::new("modified|created|changed|updated|touched|added|수정된|생성된|修改|改动");

/// What stands in a path for a part that was not known yet, such as a migration's number. Case matters.
pub const PATH_PLACEHOLDERS: [&str; 8] = ["XX", "xxx", "NNN", "YYYY", "TIMESTAMP", "timestamp_", "...", "$"];
