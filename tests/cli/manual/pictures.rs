//! The manual's pictures, drawn from what devdocs prints and writes.

use std::path::Path;

use serde_json::{Value, json};

use super::svg::{GAP, Line, Picture, Place, Style, WIDTH, styled};
use super::{assert_current, read};
use crate::session::Session;
use crate::support::{Sandbox, assert_has, feed, run};

const PLAN: &str = "\
# CSV export

## Goal

Export a month's entries for the accountant.

## Phase 1: Rows

1. Write the rows in `src/csv.rs`
2. Escape commas and quotes in a field

## Phase 2: Totals

1. Add a total for each client
";

const QUESTION: &str = "Why are people signed out after an hour? Do not rename the cookie.";
const ANSWER: &str = "The cause is that tokens are never refreshed. I added refresh(), but nothing calls it yet.";
const EDITED_FILE: &str = "src/token.ts";
const FAILED_COMMAND: &str = "npm test";
const WORKING_COMMAND: &str = "TZ=UTC npm test";

const FULL_WIDTH: Place = Place {
    left: GAP,
    top: GAP,
    width: WIDTH - 2 * GAP,
};

/// Two columns in place of one.
fn split(place: Place, left_width: usize) -> (Place, Place) {
    let left = Place {
        width: left_width,
        ..place
    };
    let right = Place {
        left: place.left + left_width + GAP,
        width: place.width - left_width - GAP,
        ..place
    };
    (left, right)
}

fn project_with_the_task() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("plan.md", PLAN);
    sandbox.ok(&["init"]);
    sandbox.ok(&["create", "csv", "--plan", "plan.md"]);
    sandbox
}

/// The lines of Markdown, without the blank ones and the comments.
fn markdown_lines(text: &str, is_highlighted: impl Fn(&str) -> bool) -> Vec<Line> {
    let mut lines = Vec::new();
    for line in text
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with("<!--"))
    {
        let style = if is_highlighted(line) {
            Style::Highlighted
        } else if line.starts_with('#') {
            Style::Heading
        } else {
            Style::Plain
        };
        lines.extend(styled(style, line));
    }
    lines
}

/// Checks the file, and that `page` shows it with the same description. `link` is its path from that page.
#[track_caller]
fn assert_shown(page: &str, link: &str, picture: Picture, description: &str) {
    let path = Path::new(page).with_file_name(link);
    assert_current(path.to_str().unwrap(), &picture.finish(description));
    assert_has(&read(page), &[&format!("![{description}]({link})")]);
}

/// What the hook prints for an event at this time of the day on which the manual's examples run.
fn send_at(session: &Session, time: &str, event: &str, fields: &Value) -> String {
    let mut hook = session.sandbox.command(&["hook"]);
    hook.env("DEVDOCS_NOW", format!("2026-12-25T{time}:00Z"));
    feed(hook, session.payload(event, fields).to_string()).ok()
}

/// A project after the session that the README's picture and the guide start with. It has no task, and nobody saved.
pub fn play_the_morning() -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.ok(&["init"]);
    sandbox.write(EDITED_FILE, "export function sign() {}\n");
    sandbox.commit("2026-12-24", "Sign people in");
    sandbox.write(EDITED_FILE, "export function refresh() {}\n");

    let edit = json!({"tool_name": "Edit", "tool_input": {"file_path": sandbox.dir.join(EDITED_FILE)}});
    let error = "Exit code 1\nThe clock must be in UTC";
    let failure = json!({"tool_name": "Bash", "tool_input": {"command": FAILED_COMMAND}, "error": error});
    let success = json!({"tool_name": "Bash", "tool_input": {"command": WORKING_COMMAND}});
    let session = Session {
        sandbox: &sandbox,
        id: "3f2a9c1e",
    };
    for (time, event, fields) in [
        ("09:00", "SessionStart", json!({"source": "startup"})),
        ("09:00", "UserPromptSubmit", json!({"prompt": QUESTION})),
        ("09:04", "PostToolUse", edit),
        ("09:05", "PostToolUseFailure", failure),
        ("09:06", "PostToolUse", success),
        ("09:07", "Stop", json!({"last_assistant_message": ANSWER})),
    ] {
        send_at(&session, time, event, &fields);
    }
    sandbox
}

#[test]
fn the_picture_of_a_recap_is_what_the_hook_prints() {
    let sandbox = play_the_morning();
    let session = Session {
        sandbox: &sandbox,
        id: "next",
    };
    send_at(&session, "11:30", "SessionStart", &json!({"source": "startup"}));
    let reply = send_at(&session, "11:30", "UserPromptSubmit", &json!({"prompt": "Carry on"}));
    let reply: Value = serde_json::from_str(&reply).unwrap();
    let recap = reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
    let carried = [QUESTION, ANSWER, EDITED_FILE, WORKING_COMMAND];
    assert_has(recap, &carried);

    let mut picture = Picture::default();
    let mut morning = styled(Style::Plain, &format!("You:   {QUESTION}"));
    let work =
        format!("       The agent edits {EDITED_FILE}. `{FAILED_COMMAND}` fails, and `{WORKING_COMMAND}` passes.");
    morning.extend(styled(Style::Remark, &work));
    morning.extend(styled(Style::Plain, &format!("Agent: {ANSWER}")));
    let below = picture.panel(
        FULL_WIDTH,
        "09:00  A session with no task, in which nobody saves (scripted)",
        &morning,
    );
    let below = picture.panel(below, "11:30  A new session", &styled(Style::Plain, "You:   Carry on"));
    let lines = markdown_lines(recap, |line| carried.iter().any(|fact| line.contains(fact)));
    picture.panel(
        below,
        "What the agent gets with that message (the hook's real output)",
        &lines,
    );

    assert_shown(
        "README.md",
        "docs/images/recap.svg",
        picture,
        "A session ends with its work half done. The next one starts with the words Carry on, and the agent gets a \
         recap with the user's rule, the finding, the edited file and the command that worked.",
    );
}

#[test]
fn the_picture_of_the_three_files_is_what_the_commands_write() {
    let sandbox = project_with_the_task();
    let files = || ["plan", "context", "tasks"].map(|role| sandbox.role("csv", role));
    let before = files().concat();
    let flags = [
        ("--done", "phase:Rows"),
        ("--start", "2.1"),
        ("--state", "Every row opens in the spreadsheet."),
        ("--next", "Group the entries by client"),
        ("--decision", "No csv crate: two columns do not need one"),
    ];
    let mut arguments = vec!["update"];
    let mut typed = "$ devdocs create csv --plan plan.md\n$ devdocs update".to_owned();
    for (flag, value) in flags {
        arguments.extend([flag, value]);
        if flag == "--next" {
            typed += " \\\n   ";
        }
        let quote = if value.contains(' ') { "\"" } else { "" };
        typed += &format!(" {flag} {quote}{value}{quote}");
    }
    sandbox.ok(&arguments);
    let [plan, context, tasks] =
        files().map(|text| markdown_lines(&text, |line| !before.lines().any(|old| old == line)));

    let mut picture = Picture::default();
    let mut commands = styled(Style::Plain, &typed);
    commands.extend(styled(
        Style::Remark,
        "Green: what the update wrote. Blank lines and comments are left out.",
    ));
    let below = picture.panel(FULL_WIDTH, "Two commands, and the files in dev/active/csv/", &commands);
    let (left, right) = split(below, (below.width - GAP) / 2);
    let left = picture.panel(left, "csv-plan.md: what was agreed", &plan);
    picture.panel(left, "csv-tasks.md: what is done", &tasks);
    picture.panel(right, "csv-context.md: what was learned", &context);

    assert_shown(
        "docs/guide.md",
        "images/files.svg",
        picture,
        "The three files of a task: the plan as it was approved, the checklist made from its steps, and the context \
         file with the state, the next step and a decision.",
    );
}

/// Two projects and a worktree, after a morning's work.
fn play_several_projects() -> Sandbox {
    let mut sandbox = Sandbox::new();
    let open_project = |sandbox: &mut Sandbox, name: &str| {
        sandbox.dir = sandbox.home.join(name);
        sandbox.write("README.md", "");
        sandbox.git(&["init", "-q", "-b", "main"]);
        sandbox.ok(&["init"]);
    };
    let add_task = |sandbox: &Sandbox, name: &str, tasks: &str| {
        sandbox.task(name, ["", "Last Updated: 2026-12-21\n", tasks]);
    };
    let work = |sandbox: &Sandbox, time: &str, prompt: &str, task: Option<&str>| {
        let session = Session { sandbox, id: time };
        send_at(&session, time, "UserPromptSubmit", &json!({"prompt": prompt}));
        if let Some(name) = task {
            let file = sandbox.dir.join(format!("dev/active/{name}/{name}-tasks.md"));
            let edit = json!({"tool_name": "Edit", "tool_input": {"file_path": file}});
            send_at(&session, time, "PostToolUse", &edit);
        }
    };

    open_project(&mut sandbox, "tally");
    add_task(
        &sandbox,
        "csv",
        "- [x] 1.1 Write the rows\n- [x] 1.2 Escape commas\n- [ ] 2.1 Add a total for each client\n",
    );
    work(&sandbox, "11:05", "Carry on with the export", Some("csv"));
    work(&sandbox, "08:10", "Why is the build slow on CI?", None);

    open_project(&mut sandbox, "shop");
    add_task(
        &sandbox,
        "auth",
        "- [x] 1.1 Sign tokens\n- [ ] 1.2 Guard the admin pages\n- [ ] 1.3 Rotate refresh tokens\n",
    );
    add_task(
        &sandbox,
        "search",
        "- [x] 1.1 Index the titles\n- [ ] 1.2 Rank by sales\n",
    );
    add_task(&sandbox, "coupons", "- [x] 1.1 Take a code at the till\n");
    sandbox.commit("2026-12-21", "Plan the week");
    sandbox.git(&["worktree", "add", "-q", "-b", "tokens", "../shop-tokens"]);
    sandbox.dir = sandbox.home.join("shop-tokens");
    let blocked = sandbox.role("auth", "tasks").replace(
        "[ ] 1.2 Guard the admin pages",
        "[!] 1.2 Guard the admin pages: who counts as an admin?",
    );
    add_task(&sandbox, "auth", &blocked);
    work(&sandbox, "09:20", "Carry on with sign-in", Some("auth"));
    sandbox
}

#[test]
fn the_picture_of_all_projects_is_what_status_prints() {
    let sandbox = play_several_projects();
    let mut status = sandbox.command(&["status", "--everywhere"]);
    status.env("DEVDOCS_NOW", "2026-12-25T11:30:00Z").env("COLUMNS", "100");
    let text = run(&mut status).ok();
    assert_has(&text, &["Blocked in ../shop-tokens", "(no task)", "1 finished"]);
    let mut lines = Vec::new();
    for line in text.lines() {
        let style = match line.as_bytes() {
            [b'~', ..] => Style::Heading,
            [b'!', ..] | [b' ', b' ', b' ', ..] => Style::Highlighted,
            _ => Style::Plain,
        };
        lines.push(Line {
            style,
            text: line.to_owned(),
        });
    }
    let mut picture = Picture::default();
    picture.panel(FULL_WIDTH, "$ devdocs status --everywhere", &lines);
    assert_shown(
        "README.md",
        "docs/images/everywhere.svg",
        picture,
        "The tasks of two projects, led by one that is blocked in another worktree.",
    );
}
