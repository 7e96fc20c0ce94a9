//! Codex, Gemini CLI, OpenCode and Copilot CLI, each in the same scenario, and a task that moves between two agents.

use super::isolation;
use super::launch::{Claude, Codex, Copilot, Gemini, Launcher, OpenCode, Setting};
use super::model::{Answer, Conversation, Model, SUMMARY};
use crate::journal::keeping::stored;
use crate::support::{Sandbox, assert_has, assert_lacks, at_terminal};

const RULE: &str = "Never round the amounts: they stay in cents";
/// What the two tasks' notes hold from the start. Neither is in a hint.
const DECISION: &str = "EXPORT-DECISION";
const OTHER_DECISION: &str = "SEARCH-DECISION";
/// Enough for the nudge to save, and too few for any client to compact.
const TOKENS_BEFORE_NUDGE: u64 = 130_000;

/// A project with two live tasks, `export` and the later `search`.
struct Project {
    sandbox: Sandbox,
    model: Model,
}

impl Project {
    /// In the isolation, with the clients that `variables` name.
    fn isolated(variables: &[&str]) -> Option<Self> {
        isolation::enter_with(variables)?;
        let sandbox = Sandbox::with_git();
        for (task, decision) in [("export", DECISION), ("search", OTHER_DECISION)] {
            sandbox.ok(&["create", task, "--goal", "Ship it"]);
            sandbox.ok(&["update", task, "--add", "Write it", "--add", "Test it"]);
            sandbox.ok(&["update", task, "--decision", decision]);
        }
        Some(Self {
            sandbox,
            model: Model::start(),
        })
    }

    fn set_up_for<L: Launcher>() -> Option<Self> {
        let project = Self::isolated(&[L::VARIABLE])?;
        project.sandbox.ok(&["init", "--agent", L::NAME]);
        Some(project)
    }

    fn setting(&self) -> Setting<'_> {
        Setting {
            sandbox: &self.sandbox,
            model: &self.model,
        }
    }

    fn new_session<L: Launcher>(&self, prompt: &str, script: Vec<Answer>) -> Conversation {
        L::prompt(self.setting(), &[], prompt, script)
    }

    /// A new session in which the user types [`RULE`], and the agent works on `export` until its context is compacted.
    fn work_until_compacted<L: Launcher>(&self) -> Conversation {
        let script = vec![
            L::shell("devdocs update export --done 1.1 --state SAVED-BY-AGENT"),
            L::create_file(&self.sandbox.dir.join("src/rows.rs")),
            L::shell("echo filler").using(L::FULL_CONTEXT),
            // Copilot compacts beside the turn, and devdocs hears of it at the next tool.
            L::shell("sleep 2"),
            Answer::text("The rows are written."),
        ];
        let Some(resume) = L::RESUME_TO_COMPACT else {
            return self.new_session::<L>(RULE, script);
        };
        // Resuming can bring a brief too, so the state is saved after that.
        let opening = vec![L::shell("devdocs update export --add 'Ship it'")];
        let opening = self.new_session::<L>(RULE, opening);
        let mut sent = L::prompt(self.setting(), resume, "Now write the rows", script);
        sent.turns.splice(..0, opening.turns);
        sent
    }
}

/// The one brief in the last request that has `export` as [`Project::work_until_compacted`] left it. Gemini CLI keeps
/// the unfinished turn through a compaction, and with it an earlier brief that has no state.
#[track_caller]
fn current_brief(sent: &Conversation) -> &str {
    let brief = sent.only_text_with("## State");
    assert_has(brief, &[DECISION, "SAVED-BY-AGENT", RULE, "saved: src/rows.rs"]);
    assert_lacks(sent.turns.last().unwrap(), &[OTHER_DECISION]);
    brief
}

fn keeps_its_task<L: Launcher>(project: &Project) {
    let sent = project.work_until_compacted::<L>();
    assert_eq!(sent.turns[0].matches("Live tasks:").count(), 1, "{}", sent.turns[0]);
    assert_has(&sent.turns[0], &["export", "search"]);
    assert_lacks(&sent.turns[0], &[DECISION, OTHER_DECISION]);

    assert_has(&project.sandbox.role("export", "context"), &["SAVED-BY-AGENT"]);
    assert_has(sent.turns.last().unwrap(), &[SUMMARY]);
    // Only a session that is tied to its task gets the brief without this caveat.
    assert_lacks(current_brief(&sent), &["No task was named"]);

    // Codex stores its summary encrypted.
    assert_eq!(stored(&project.sandbox).contains(SUMMARY), L::NAME != Codex::NAME);

    let next_session = project.new_session::<L>("continue", Vec::new());
    assert_lacks(&next_session.turns[0], &["sleep 2"]);
    assert_eq!(current_brief(&next_session), next_session.only_text_with(DECISION));
}

fn keeps_its_task_after_init<L: Launcher>() {
    if let Some(project) = Project::set_up_for::<L>() {
        keeps_its_task::<L>(&project);
    }
}

#[test]
#[ignore = "needs Codex from npm"]
fn codex_keeps_its_task_through_a_compaction_and_into_a_new_session() {
    keeps_its_task_after_init::<Codex>();
}

#[test]
#[ignore = "needs Gemini CLI from npm"]
fn gemini_keeps_its_task_through_a_compaction_and_into_a_new_session() {
    keeps_its_task_after_init::<Gemini>();
}

#[test]
#[ignore = "needs OpenCode from npm"]
fn opencode_keeps_its_task_through_a_compaction_and_into_a_new_session() {
    keeps_its_task_after_init::<OpenCode>();
}

#[test]
#[ignore = "needs Copilot CLI from npm"]
fn copilot_keeps_its_task_through_a_compaction_and_into_a_new_session() {
    keeps_its_task_after_init::<Copilot>();
}

/// With the user's own install and none in the project: the hint, a reminder, the nudge to save and `verify`.
fn is_reminded_nudged_and_held<L: Launcher>() {
    let Some(project) = Project::isolated(&[L::VARIABLE]) else {
        return;
    };
    let sandbox = &project.sandbox;
    let config = "reminders: [{prompt: [rows], say: ROW-RULES}]\nverify: [{run: 'echo TYPE-$((6 * 7)); exit 1'}]";
    sandbox.write(".devdocs/config.yaml", config);
    let mut init = sandbox.command(&["init", "--agent", L::NAME, "--user", "--allow-commands"]);
    at_terminal(&mut init, "y\n").ok();

    let script = vec![
        L::shell("devdocs continue export"),
        L::create_file(&sandbox.dir.join("src/rows.rs")).using(TOKENS_BEFORE_NUDGE),
        // Copilot writes its log, and so its usage, with a delay.
        L::shell("sleep 3").using(TOKENS_BEFORE_NUDGE),
        Answer::text("The rows are written."),
    ];
    let sent = project.new_session::<L>("Write the rows", script);
    assert_has(&sent.turns[0], &["Live tasks:", "ROW-RULES"]);
    let last = sent.turns.last().unwrap();
    assert_has(last, &["1 file changed since the notes of export were saved"]);
    let expected = usize::from(L::CAN_EXTEND_HEADLESS_TURN);
    assert_eq!(last.matches("TYPE-42").count(), expected, "{last}");
}

#[test]
#[ignore = "needs Codex from npm"]
fn codex_is_reminded_nudged_and_held_by_verify() {
    is_reminded_nudged_and_held::<Codex>();
}

#[test]
#[ignore = "needs Gemini CLI from npm"]
fn gemini_is_reminded_nudged_and_held_by_verify() {
    is_reminded_nudged_and_held::<Gemini>();
}

#[test]
#[ignore = "needs OpenCode from npm"]
fn opencode_is_reminded_and_nudged() {
    is_reminded_nudged_and_held::<OpenCode>();
}

#[test]
#[ignore = "needs Copilot CLI from npm"]
fn copilot_is_reminded_nudged_and_held_by_verify() {
    is_reminded_nudged_and_held::<Copilot>();
}

#[test]
#[ignore = "needs Copilot CLI from npm"]
fn copilot_is_told_everything_once_though_it_also_runs_the_hooks_of_claude_code() {
    let Some(project) = Project::set_up_for::<Copilot>() else {
        return;
    };
    project.sandbox.ok(&["init"]);
    assert!(project.sandbox.exists(".claude/settings.json"));
    keeps_its_task::<Copilot>(&project);
}

#[test]
#[ignore = "needs OpenCode from npm"]
fn opencode_saves_the_note_that_its_summary_ends_with() {
    let Some(project) = Project::set_up_for::<OpenCode>() else {
        return;
    };
    project
        .model
        .write_note("## Current State\nNOTED-STATE\n## Avoid\n- NOTED-TRAP\n## Checklist\n- [x] 1.1");
    let script = vec![
        OpenCode::shell("devdocs continue export"),
        OpenCode::shell("echo filler").using(OpenCode::FULL_CONTEXT),
    ];
    let sent = project.new_session::<OpenCode>("Write the export", script);
    assert_has(&sent.summaries[0], &["the devdocs task is export"]);
    assert_has(sent.turns.last().unwrap(), &[SUMMARY, "export: 1 of 2 done"]);
    let noted = ["NOTED-STATE", "NOTED-TRAP"];
    assert_has(&project.sandbox.role("export", "context"), &noted);
    assert_lacks(&project.sandbox.role("search", "context"), &noted);
}

#[test]
#[ignore = "needs Claude Code and Codex from npm"]
fn a_task_begun_in_claude_code_goes_on_in_codex() {
    let Some(project) = Project::isolated(&[Claude::VARIABLE, Codex::VARIABLE]) else {
        return;
    };
    project.sandbox.ok(&["init", "--agent", "claude", "--agent", "codex"]);
    let script = vec![
        Claude::shell("devdocs update export --decision 'DECIDED-IN-CLAUDE: stream the rows'"),
        Claude::create_file(&project.sandbox.dir.join("src/rows.rs")),
        Answer::text("LAST-REPLY: the totals are next"),
    ];
    project.new_session::<Claude>(RULE, script);

    let sent = project.new_session::<Codex>("continue", Vec::new());
    let brief = sent.only_text_with("DECIDED-IN-CLAUDE");
    assert_has(brief, &[RULE, "LAST-REPLY", "saved: src/rows.rs"]);
    assert_lacks(&sent.turns[0], &[OTHER_DECISION]);
}

#[test]
#[ignore = "needs OpenCode from npm"]
fn opencode_keeps_a_command_as_it_was_typed() {
    let Some(project) = Project::set_up_for::<OpenCode>() else {
        return;
    };
    project
        .sandbox
        .write(".opencode/commands/audit.md", "THE-TEMPLATE for $ARGUMENTS\n");
    let sent = OpenCode::prompt(project.setting(), &["--command", "audit"], "rows", Vec::new());
    assert_has(&sent.turns[0], &["THE-TEMPLATE for rows"]);
    assert_has(&stored(&project.sandbox), &["/audit rows"]);
    assert_lacks(&stored(&project.sandbox), &["THE-TEMPLATE"]);
}
