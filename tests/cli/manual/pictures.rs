//! The README's pictures, drawn from what devdocs prints and writes.

use serde_json::{Value, json};

use super::svg::{GAP, Line, Picture, Place, Style, WIDTH, styled};
use super::{assert_current, read};
use crate::session::Session;
use crate::support::{Sandbox, assert_has};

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

const USERS_RULE: &str = "Keep the header in English: the accountant's macro reads it.";
const DEAD_END: &str = "Semicolons: the spreadsheet reads each row as one cell";
const STATE: &str = "Commas are quoted, but a quote still breaks its row.";
const NEXT_STEP: &str = "Double each quote in src/csv.rs:13";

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

/// Checks the file, and that the README shows it with the same description.
#[track_caller]
fn assert_shown(path: &str, picture: Picture, description: &str) {
    assert_current(path, &picture.finish(description));
    assert_has(&read("README.md"), &[&format!("![{description}]({path})")]);
}

/// Plays a session in which nobody saves, and then a compaction. Returns the hook's reply to that.
fn reply_after_a_compaction(sandbox: &Sandbox) -> Value {
    let session = Session { sandbox, id: "s" };
    session.start("startup");
    session.prompt("continue");
    session.prompt(USERS_RULE);
    let request = session.raw("PreCompact", &json!({"trigger": "auto"}));
    let opening_tag = request[request.find("<devdocs-note").unwrap()..]
        .lines()
        .next()
        .unwrap();
    let summary = format!(
        "<summary>…</summary>\n{opening_tag}\n## Current State\n{STATE}\n## Next Steps\n{NEXT_STEP}\n\
         ## Avoid\n- {DEAD_END}\n## Checklist\n- [x] 1.1\n</devdocs-note>"
    );
    session.raw(
        "SubagentStop",
        &json!({"agent_id": "a", "agent_type": "", "last_assistant_message": summary}),
    );
    serde_json::from_str(&session.raw("SessionStart", &json!({"source": "compact"}))).unwrap()
}

/// No summary is quoted: a made-up one could be made to forget anything.
fn summary_placeholder() -> Vec<Line> {
    let mut lines = styled(Style::Remark, "The summary (an illustration)");
    for length in [28, 25, 17] {
        lines.extend(styled(Style::Placeholder, &"x".repeat(length)));
    }
    lines
}

#[test]
fn the_picture_of_a_compaction_is_what_the_hook_prints() {
    let reply = reply_after_a_compaction(&project_with_the_task());
    let brief = reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
    let from_the_session = [USERS_RULE, DEAD_END, STATE, NEXT_STEP];
    assert_has(brief, &from_the_session);

    let mut picture = Picture::default();
    let session = format!(
        "You:   {USERS_RULE}\n\
         Agent: finishes item 1.1, finds that semicolons do not work, and starts on the quotes.\n\
         The context fills up, and Claude Code compacts it."
    );
    let below = picture.panel(
        FULL_WIDTH,
        "A scripted session, in which nobody saves",
        &styled(Style::Plain, &session),
    );
    let (without, with) = split(below, 260);

    let without = picture.panel(without, "Without devdocs", &summary_placeholder());
    let consequence = "The agent has the summary and\nwhat its client restores,\nlike CLAUDE.md and the plan.\n\n\
        Your rule and the dead end\nlast for as long as each new\nsummary repeats them.\n\n\
        After /clear, or in another\nagent, there is no summary.";
    picture.panel(without, "and no brief", &styled(Style::Remark, consequence));

    let with = picture.panel(with, "With devdocs", &summary_placeholder());
    let mut lines = markdown_lines(brief, |line| from_the_session.iter().any(|fact| line.contains(fact)));
    lines.extend(styled(
        Style::Remark,
        "\nGreen: from your message, and the summariser's (scripted) note.",
    ));
    let with = picture.panel(with, "and this brief (the hook's real output)", &lines);
    let notice = reply["systemMessage"].as_str().unwrap();
    picture.panel(with, "You see (real output)", &styled(Style::Plain, notice));

    assert_shown(
        "docs/images/compaction.svg",
        picture,
        "A compaction. Without devdocs, the agent goes on from a summary. With it, the agent also gets a brief with the \
         goal, the next step, the state, the checklist, a dead end and the user's own words.",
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
        "docs/images/files.svg",
        picture,
        "The three files of a task: the plan as it was approved, the checklist made from its steps, and the context \
         file with the state, the next step and a decision.",
    );
}
