//! The write path: many writers, killed writers, encodings and limits.

use std::process::Stdio;

use crate::support::{Sandbox, assert_has};

fn many_items(count: usize) -> String {
    (1..=count).map(|number| format!("- [ ] 1.{number} Item\n")).collect()
}

#[test]
fn thirty_two_ticks_and_thirty_two_notes_at_once_all_land() {
    let sandbox = Sandbox::new();
    sandbox.task("a", ["", "", &many_items(32)]);
    let spawn = |flag: &str, value: String| {
        sandbox
            .command(&["update", "a", flag, &value])
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    let writers: Vec<_> = (1..=32)
        .flat_map(|n| {
            [
                spawn("--done", format!("1.{n}")),
                spawn("--decision", format!("Choice {n}!")),
            ]
        })
        .collect();
    // Deleting local state must not void the lock.
    let _ = std::fs::remove_dir_all(sandbox.dir.join(".devdocs"));
    for mut writer in writers {
        assert!(writer.wait().unwrap().success());
    }
    assert_eq!(sandbox.role("a", "tasks"), many_items(32).replace("[ ]", "[x]"));
    assert_eq!(sandbox.role("a", "context").matches("Choice").count(), 32);
}

#[test]
fn a_killed_writer_leaves_each_file_whole_and_repeating_completes_it() {
    let (tasks, context) = (many_items(300), "## Decisions\n- Old\n");
    let call = ["update", "a", "--done", "1.1", "--decision", "New"];
    let done = [tasks.replacen("[ ]", "[x]", 1), format!("{context}- New\n")];
    let sandbox = Sandbox::new();
    sandbox.task("a", ["", context, &tasks]);
    let started = std::time::Instant::now();
    sandbox.ok(&call);
    let whole_run = started.elapsed();
    for step in 0..30 {
        sandbox.task("a", ["", context, &tasks]);
        let mut writer = sandbox.command(&call).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole_run * step / 25);
        writer.kill().unwrap();
        writer.wait().unwrap();
        assert!([&tasks, &done[0]].contains(&&sandbox.role("a", "tasks")));
        assert!([context, &done[1]].contains(&sandbox.role("a", "context").as_str()));
        sandbox.ok(&call);
        assert_eq!([sandbox.role("a", "tasks"), sandbox.role("a", "context")], done);
        assert_eq!(sandbox.files().len(), 2);
    }
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
}

#[test]
fn every_encoding_and_line_ending_reads_alike_and_is_written_back_as_it_was() {
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
        |text| text.chars().map(|c| c as u8).collect(),
    ];
    let (before, after) = (
        "## Café\n- [ ] Crème\n- [ ] Thé\n",
        "## Café\n- [x] Crème\n- [ ] Thé\n- [ ] Goûter\n",
    );
    let mut readings = Vec::new();
    for encode in encodings {
        for (first, others) in [("\n", "\n"), ("\r\n", "\r\n"), ("\r", "\r"), ("\n", "\r\n")] {
            let bytes = |text: &str| encode(&text.replace('\n', others).replacen(others, first, 1));
            let sandbox = Sandbox::new();
            sandbox.write("dev/active/a/tasks.md", bytes(before));
            readings.push(sandbox.json(&["status", "a"]));
            sandbox.ok(&["update", "--done", "cre\u{300}me", "--add", "Goûter"]);
            assert_eq!(sandbox.files()[0].1, bytes(after));
        }
    }
    assert!(readings.iter().all(|reading| *reading == readings[0]));
}

#[test]
fn text_that_the_encoding_cannot_hold_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("dev/active/a/tasks.md", b"- [ ] \x93Caf\xe9\x94 \x80\x9f\n");
    assert_has(&sandbox.ok(&["status", "a"]), &["“Café” €Ÿ"]);
    assert_has(
        &sandbox.refused(&["update", "--add", "검색"]),
        &["tasks.md", "Windows-1252", "'검'"],
    );
}

#[test]
fn one_stray_byte_does_not_garble_a_utf8_file() {
    let sandbox = Sandbox::new();
    let bytes = |mark: &str| [format!("- ✅ 색인\n- {mark} 검색 ").as_bytes(), b"\xff\n"].concat();
    sandbox.write("dev/active/a/tasks.md", bytes("⬜"));
    sandbox.ok(&["update", "--done", "검색"]);
    assert_eq!(sandbox.files()[0].1, bytes("✅"));
}

#[test]
fn a_file_that_is_too_large_or_not_text_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.task("a", ["", "", "- [ ] One\n"]);
    for (content, cause) in [
        (vec![b'a'; (16 << 20) + 1], "16 MiB"),
        (vec![0; 64], "binary"),
        (vec![0xff, 0xfe, b'a'], "UTF-16"),
    ] {
        sandbox.write("dev/active/a/a-context.md", content);
        assert_has(
            &sandbox.refused(&["update", "a", "--done", "one"]),
            &["dev/active/a/a-context.md", cause],
        );
    }
}

#[cfg(unix)]
#[test]
fn a_files_mode_and_symlink_are_kept_and_a_read_only_one_is_refused() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::new();
    sandbox.task("a", ["", "notes\n", ""]);
    sandbox.write("TODO.md", "- [ ] One\n- [ ] Two\n");
    let (target, link) = (sandbox.dir.join("TODO.md"), sandbox.dir.join("dev/active/a/a-tasks.md"));
    symlink(&target, &link).unwrap();
    std::fs::set_permissions(&target, PermissionsExt::from_mode(0o640)).unwrap();
    sandbox.ok(&["update", "--done", "one"]);
    assert!(link.is_symlink() && sandbox.read("TODO.md").contains("[x] One"));
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    std::fs::set_permissions(&target, PermissionsExt::from_mode(0o444)).unwrap();
    assert_has(
        &sandbox.refused(&["update", "--state", "x", "--done", "two"]),
        &["a-tasks.md: it is read-only"],
    );
}
