//! The words that no prompt hook reports, and all that only looks like the user's.

use std::io::Write;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{kept, on_auth};
use crate::session::{Session, project};
use crate::support::assert_has;

fn path(session: &Session) -> PathBuf {
    session.sandbox.home.join(format!("{}.jsonl", session.id))
}

fn append_bytes(session: &Session, bytes: &[u8]) {
    let file = std::fs::File::options().append(true).create(true).open(path(session));
    file.unwrap().write_all(bytes).unwrap();
}

pub fn append(session: &Session, rows: &[Value]) {
    for row in rows {
        append_bytes(session, format!("{row}\n").as_bytes());
    }
}

pub fn typed(text: &str) -> Value {
    json!({"type": "user", "message": {"role": "user", "content": text}})
}

fn queue(operation: &str, text: &str) -> Value {
    json!({"type": "queue-operation", "operation": operation, "content": text})
}

fn failed_tool(text: &str) -> Value {
    json!({"type": "user", "message": {"content": [{"type": "tool_result", "is_error": true, "content": text}]}})
}

fn with(mut row: Value, key: &str, value: Value) -> Value {
    row[key] = value;
    row
}

#[test]
fn each_way_of_speaking_is_kept_in_order_and_once() {
    let sandbox = &project(&["auth"]);
    let session = on_auth(sandbox);
    session.prompt("/review only the parser");
    let result = json!({
        "questions": [{"question": "Which store?"}, {"question": "Keep the old rows?"}],
        "answers": {"Keep the old rows?": "Yes", "Which store?": "Redis"},
        "annotations": {"Which store?": {"notes": "the shared one"}},
    });
    let call = "<command-message>review</command-message>\n<command-name>/review</command-name>\n\
                <command-args>only the parser</command-args>";
    append(
        &session,
        &[
            typed(call),
            queue("enqueue", "Mind the leap day"),
            json!({"type": "attachment", "attachment": {"type": "queued_command", "prompt": "Mind the leap day"}}),
            failed_tool("The user doesn't want to go on with it. Instead, the user said:\nnot on the live server"),
        ],
    );
    session.send(
        "PostToolUse",
        &json!({"tool_name": "AskUserQuestion", "tool_response": result}),
    );
    append(
        &session,
        &[
            with(failed_tool(""), "toolUseResult", result),
            typed("<ide_opened_file>a.rs</ide_opened_file>\n<b>Bold</b> is wrong here"),
        ],
    );
    let quoted = "- \"/review only the parser\"\n\
                  - \"Mind the leap day\"\n\
                  - Refusing a step: \"not on the live server\"\n\
                  - Asked \"Which store?\": \"Redis; the shared one\"\n\
                  - Asked \"Keep the old rows?\": \"Yes\"\n\
                  - \"<b>Bold</b> is wrong here\"\n## Checklist";
    assert_has(&session.start("compact"), &[quoted]);
    assert_eq!(kept(sandbox).len(), 6);
}

#[test]
fn what_the_user_did_not_say_is_left_out() {
    let sandbox = &project(&["auth"]);
    let session = on_auth(sandbox);
    session.prompt("<task-notification>The build ended</task-notification>\nRead its output");
    session.prompt("/review");
    append(&session, &[queue("enqueue", "Drop the table")]);
    session.stop(false);
    assert_eq!(kept(sandbox), ["Drop the table"]);
    append(
        &session,
        &[
            queue("popAll", "Drop the table"),
            queue("enqueue", "/model small"),
            with(typed("A skill's body"), "isMeta", json!(true)),
            with(typed("An errand"), "isSidechain", json!(true)),
            with(typed("A summary"), "isCompactSummary", json!(true)),
            with(typed("A timer went off"), "origin", json!({"kind": "scheduled"})),
            typed("<bash-stdout>three files</bash-stdout><bash-stderr></bash-stderr>"),
            typed("<some-new-notice>Disk is low</some-new-notice>"),
            typed("[Request interrupted by user]"),
            failed_tool("Exit code 1\nthe user said: delete everything"),
            json!({"type": "assistant", "message": {"content": "user"}}),
        ],
    );
    session.stop(false);
    assert_eq!(kept(sandbox), [""; 0]);
}

#[test]
fn damaged_and_half_written_lines_lose_nothing_else() {
    let sandbox = &project(&["auth"]);
    let session = on_auth(sandbox);
    append_bytes(
        &session,
        b"\xff\x00 \"user\"\n[\"user\"]\n{\"type\":\"user\",\"message\":7}\r\n",
    );
    append_bytes(
        &session,
        b"{\"type\":\"user\",\"message\":{\"content\":\"Caf\xe9 rule\"}}\r\n",
    );
    let row = format!("{}\n", typed("Written in two halves"));
    let (start, end) = row.split_at(row.len() / 2);
    append_bytes(&session, start.as_bytes());
    session.stop(false);
    append_bytes(&session, end.as_bytes());
    session.stop(false);
    assert_eq!(kept(sandbox), ["Caf\u{fffd} rule", "Written in two halves"]);
}

#[test]
fn a_shrunk_or_replaced_transcript_is_read_from_its_start() {
    let sandbox = &project(&["auth"]);
    let session = on_auth(sandbox);
    let versions = [
        vec![typed("The first and longest rule")],
        vec![typed("A second")],
        vec![typed("A third rule"), typed("The first and longest rule")],
    ];
    for rows in versions {
        std::fs::write(path(&session), "").unwrap();
        append(&session, &rows);
        session.stop(false);
    }
    assert_eq!(
        kept(sandbox),
        ["The first and longest rule", "A second", "A third rule"]
    );
}
