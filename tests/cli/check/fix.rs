//! `check --fix` rewrites a path only where the rename is sure.

use crate::check::{OPEN, PLAN, assert_quiet, findings};
use crate::support::{Sandbox, assert_has};

fn code(name: &str, lines: usize) -> String {
    (0..lines)
        .map(|number| format!("let {name}_{number} = weigh({number});\n"))
        .collect::<Vec<_>>()
        .concat()
}

/// A project whose files were `before`, and are `after` in the index. Its task has `key_files`.
fn staged(key_files: &str, before: &[(&str, &str)], after: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.task("rye", [PLAN, &format!("## Key Files\n\n{key_files}\n"), OPEN]);
    for (path, text) in before {
        sandbox.write(path, text);
    }
    sandbox.commit("2026-03-08", "Before");
    for (path, _) in before {
        sandbox.git(&["rm", "-q", path]);
    }
    for (path, text) in after {
        sandbox.write(path, text);
    }
    sandbox.git(&["add", "-A"]);
    sandbox
}

/// Asserts what two runs of `--fix` make of `key_files`, with the change staged and with it committed.
#[track_caller]
fn assert_fixed(key_files: &str, before: &[(&str, &str)], after: &[(&str, &str)], expected: &str) {
    for is_committed in [false, true] {
        let sandbox = staged(key_files, before, after);
        if is_committed {
            sandbox.commit("2026-03-09", "After");
        }
        sandbox.ok(&["check", "--fix"]);
        let left = findings(&sandbox, "dead-reference", &["--fix"]);
        assert_eq!(sandbox.role("rye", "context"), format!("## Key Files\n\n{expected}\n"));
        assert_eq!(left.len(), usize::from(key_files == expected), "{left:?}");
        assert!(left.iter().all(|finding| finding["fixable"] == false));
    }
}

#[test]
fn a_path_with_spaces_that_exists_is_left_alone() {
    let text = code("oven", 5);
    let entries = "- `Stone Oven.md`\n- see guide/Jo's Stone Oven.md:3\n- [it](<guide/Jo's Stone Oven.md>)";
    let after = [("guide/Jo's Stone Oven.md", text.as_str()), ("Stone Oven.md", "Other")];
    assert_quiet(&staged(entries, &[("Oven.md", &text)], &after), "dead-reference", &[]);
}

#[test]
fn a_path_with_spaces_is_renamed_whole() {
    let text = code("oven", 5);
    let spaced = [("my guide/Stone Oven.md", text.as_str())];
    let plain = [("guide/oven.md", text.as_str())];
    assert_fixed("- `my guide/Stone Oven.md:2`", &spaced, &plain, "- `guide/oven.md:2`");
    assert_fixed(
        "- read my guide/Stone Oven.md first",
        &spaced,
        &plain,
        "- read guide/oven.md first",
    );
    assert_fixed("- `guide/oven.md:2`", &plain, &spaced, "- `my guide/Stone Oven.md:2`");
    for entry in ["- [how](guide/oven.md)", "- `less guide/oven.md`"] {
        assert_fixed(entry, &plain, &spaced, entry);
    }
}

#[test]
fn a_path_with_spaces_is_renamed_in_both_twins() {
    let text = code("oven", 5);
    let sandbox = staged("", &[("Stone Oven.md", &text)], &[("hearth.md", &text)]);
    let item = "- [ ] Proofread `Stone Oven.md`\n";
    sandbox.task("rye", ["", item, item]);
    sandbox.ok(&["check", "--fix"]);
    for role in ["context", "tasks"] {
        assert_has(&sandbox.role("rye", role), &["Proofread `hearth.md`"]);
    }
}

#[test]
fn a_file_that_was_split_is_reported_without_a_fix() {
    let large = code("dough", 40);
    let small = code("crust", 2);
    let whole = format!("{large}{small}");
    let entry = "- `src/bake.rs`: the crust";
    assert_fixed(
        entry,
        &[("src/bake.rs", &whole)],
        &[("src/dough.rs", &large), ("src/crust.rs", &small)],
        entry,
    );
    let grown = format!("fn main() {{}}\n{small}");
    let before = [("src/bake.rs", whole.as_str()), ("src/main.rs", "fn main() {}\n")];
    assert_fixed(
        entry,
        &before,
        &[("src/dough.rs", &large), ("src/main.rs", &grown)],
        entry,
    );
}

#[test]
fn a_file_that_was_edited_as_it_moved_is_followed() {
    let before = code("dough", 40) + &code("crust", 8);
    let after = code("dough", 40) + &code("crumb", 8);
    let files = [
        ("src/loaf.rs", after.as_str()),
        ("src/other.rs", "fn unrelated_to_baking() {}\n"),
    ];
    assert_fixed(
        "- `src/bake.rs`",
        &[("src/bake.rs", &before)],
        &files,
        "- `src/loaf.rs`",
    );
}

#[test]
fn equal_content_alone_does_not_choose_among_files() {
    let text = code("oven", 5);
    let entry = "- `src/oven.rs`";
    assert_fixed(
        entry,
        &[("src/oven.rs", &text)],
        &[("src/gas.rs", &text), ("src/wood.rs", &text)],
        entry,
    );
    assert_fixed(entry, &[("src/oven.rs", "")], &[("logs/.keep", "")], entry);
    assert_fixed(
        entry,
        &[("src/oven.rs", &text)],
        &[("lib/oven.rs", &text), ("lib/wood.rs", &text)],
        "- `lib/oven.rs`",
    );
}
