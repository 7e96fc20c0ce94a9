//! Text as people save it: encodings, joiners, HTML, conflicts, odd names and files at the limits.

use crate::support::{Sandbox, assert_has, assert_lacks};

const TASKS: &str = "dev/active/a/tasks.md";

fn with_tasks(content: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(TASKS, content);
    sandbox
}

#[test]
fn short_western_files_are_read_and_written_back() {
    let items = [
        "naïve",
        "Così è",
        "£5",
        "Größe „groß“",
        "año ½",
        "ação",
        "Þórður",
        "blåbærsyltetøy",
        "a — b…",
        "Où ça",
    ];
    for item in items {
        let bytes = |mark| {
            encoding_rs::WINDOWS_1252
                .encode(&format!("- [{mark}] 1.1 {item}\n"))
                .0
                .into_owned()
        };
        let sandbox = with_tasks(bytes(' '));
        assert_eq!(sandbox.json(&["status", "a"])["tasks"][0]["items"][0]["text"], item);
        sandbox.ok(&["update", "a", "--done", "1.1"]);
        assert_eq!(std::fs::read(sandbox.dir.join(TASKS)).unwrap(), bytes('x'));
    }
}

#[test]
fn other_encodings_are_refused_by_name() {
    for (encoding, item) in [
        (encoding_rs::GBK, "更新数据库的索引并检查结果"),
        (encoding_rs::WINDOWS_1251, "Проверить настройки сервера"),
        (encoding_rs::SHIFT_JIS, "設定ファイルを確認する"),
        (encoding_rs::EUC_KR, "설정 파일을 확인합니다"),
        (encoding_rs::WINDOWS_1250, "Sprawdzić połączenie z bazą i usunąć błędy"),
    ] {
        let sandbox = with_tasks(encoding.encode(&format!("- [ ] {item}\n")).0);
        assert_has(
            &sandbox.refused(&["update", "a", "--add", "More"]),
            &["tasks.md", encoding.name(), "UTF-8"],
        );
    }
}

#[test]
fn joiners_are_kept_and_change_no_id() {
    let item = "کتاب\u{200c}ها 👩\u{200d}🔬";
    let sandbox = with_tasks(format!("- [ ] {item}\n- [ ] sp\u{200d}\u{200c}lit\n"));
    assert_has(&sandbox.ok(&["continue", "a"]), &[item, "split"]);
    let id = |sandbox: &Sandbox| sandbox.json(&["status", "a"])["tasks"][0]["items"][0]["id"].clone();
    assert_eq!(id(&sandbox), id(&with_tasks("- [ ] کتابها 👩🔬\n")));
}

#[test]
fn html_ends_where_commonmark_says() {
    let total =
        |html| with_tasks(format!("{html}\n- [ ] After\n")).json(&["status"])["tasks"][0]["counts"]["total"].clone();
    for ended in [
        "<!--\n~~~ -->",
        "<!--\n### Gone -->",
        "<SCRIPT>\nlet a;\n</Style>",
        "<![CDATA[\n\n# a ]]>",
        "<!DOCTYPE\nhtml>",
        "<?php\n# done ?>",
        "<bo@example.org>",
        "<snake_case>",
        "<名前>",
    ] {
        assert_eq!(total(ended), 1, "{ended}");
    }
    for open in ["<![CDATA[\n", "<my-tag data_x=\"é\">", "<div", "<!--\n- ->"] {
        assert_eq!(total(open), 0, "{open}");
    }
}

#[test]
fn the_sides_of_a_conflict_stay_apart() {
    for size in [7, 8, 32] {
        let [open, base, middle, close] = ["<", "|", "=", ">"].map(|sign| sign.repeat(size));
        let conflict = |ours, theirs| format!("{open} HEAD\n{ours}\n{base} old\n{middle}\n{theirs}\n{close} topic\n");
        let sandbox = with_tasks(conflict("- [ ] Paint", "- [ ] Sand"));
        sandbox.write(
            "dev/active/a/context.md",
            format!("## Current State\nAgreed\n{}", conflict("Red", "Blue")),
        );
        let brief = sandbox.ok(&["continue", "a"]);
        assert_has(
            &brief,
            &[
                "holds a merge conflict",
                "Ours: Red\n",
                "Theirs: Blue\n",
                "Agreed\n",
                "Sand (in a conflict)",
            ],
        );
        assert_lacks(&brief, &["<<<", "==="]);
        assert_has(
            &sandbox.refused(&["update", "a", "--state", "Green"]),
            &["merge conflict"],
        );
    }
}

#[cfg(unix)]
#[test]
fn a_name_cannot_start_a_line_or_steer_the_terminal() {
    let name = "x\nFORGED\u{85}\u{2067}";
    let sandbox = Sandbox::with_git();
    sandbox.write(
        &format!("dev/active/{name}/{name}-tasks.md"),
        "- [ ] 1.1 Walrus\n- [x] 1.2 Seal\n  - [ ] 1.3 Pup\n",
    );
    sandbox.write(&format!("dev/active/{name}/{name}.md"), "Walrus\n");
    sandbox.write(&format!("dev/active/{name}.txt"), "");
    let event = r#"{"hook_event_name": "SessionStart", "source": "compact", "session_id": "s"}"#;
    let mut outputs = vec![
        crate::support::feed(sandbox.command(&["hook"]), event)
            .ok()
            .replace("\\n", "\n"),
    ];
    let commands: [&[&str]; 11] = [
        &["status"],
        &["status", name],
        &["search", "walrus"],
        &["continue", name],
        &["check"],
        &["check", "--format", "github"],
        &["update", name, "--done", "1.1", "--dry-run"],
        &["update", name, "--done", "1.1"],
        &["undo", name],
        &["handoff", name],
        &["archive", name, "--force"],
    ];
    for command in commands {
        let ran = sandbox.run(command);
        assert!(ran.code < 2, "{command:?}: {ran:?}");
        outputs.push(ran.out + &ran.err);
    }
    outputs.push(sandbox.refused(&["status", "./no\nFORGED"]));
    for output in outputs {
        assert_has(&output, &["FORGED"]);
        assert_lacks(&output, &["\nFORGED", "\u{85}", "\u{2067}"]);
    }
    assert_has(
        &sandbox.read(&format!("dev/archive/{name}/{name}-tasks.md")),
        &["[ ] 1.1"],
    );
}

#[test]
fn too_much_structure_is_refused() {
    let wide_table = format!("{}\n{}\n{}", "|a".repeat(2000), "|-".repeat(2000), "b\n".repeat(2000));
    for (text, limit) in [
        ("\n".repeat(1_000_001), "1,000,000 lines"),
        ("#\n".repeat(200_001), "200,000 headings"),
        (("- > ".repeat(15) + "a\n").repeat(70_000), "2,000,000 list markers"),
        (wide_table, "table cells"),
    ] {
        assert_has(&with_tasks(text).refused(&["status", "a"]), &["tasks.md", limit]);
    }
}
