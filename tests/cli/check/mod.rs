//! `devdocs check`: its options, its output and `--fix`. The rules are in `rules`, and git in `history`.

mod changes;
mod fix;
mod history;
mod rules;

use serde_json::Value;

use crate::support::{Sandbox, assert_has, assert_lacks, run};

pub const PLAN: &str = "# Plan\n";
pub const OLD_CONTEXT: &str = "# Context\n\nLast Updated: 2020-02-03\n";
pub const OPEN: &str = "## Work\n\n- [x] 1.1 Mix\n- [ ] 1.2 Bake\n";

/// The findings of one rule.
#[track_caller]
pub fn findings(sandbox: &Sandbox, rule: &str, args: &[&str]) -> Vec<Value> {
    let report = sandbox.json(&[&["check"], args].concat());
    let all = report["findings"].as_array().unwrap_or_else(|| panic!("{report}"));
    all.iter().filter(|finding| finding["rule"] == rule).cloned().collect()
}

/// The message of the rule's only finding.
#[track_caller]
pub fn message(sandbox: &Sandbox, rule: &str, args: &[&str]) -> String {
    let found = findings(sandbox, rule, args);
    assert_eq!(found.len(), 1, "{found:#?}");
    found[0]["message"].as_str().unwrap().to_owned()
}

#[track_caller]
pub fn assert_quiet(sandbox: &Sandbox, rule: &str, args: &[&str]) {
    assert_eq!(findings(sandbox, rule, args), [Value::Null; 0]);
}

#[track_caller]
pub fn paste(sandbox: &Sandbox, command: &str) {
    run(sandbox.program("sh").args(["-c", command])).ok();
}

/// Pastes each command of the rule's only finding, each into a new project, and sees the finding go.
#[track_caller]
pub fn assert_commands_resolve(project: impl Fn() -> Sandbox, rule: &str, args: &[&str]) {
    let found = findings(&project(), rule, args);
    assert_eq!(found.len(), 1, "{found:#?}");
    let quoted = found[0]["help"].as_str().unwrap().split('`').skip(1).step_by(2);
    let commands: Vec<&str> = quoted.filter(|text| text.starts_with("devdocs ")).collect();
    assert_eq!(found[0]["command"], commands[0]);
    for command in commands {
        let sandbox = project();
        paste(&sandbox, command);
        assert_quiet(&sandbox, rule, args);
    }
}

/// A repository with one task, committed on `date`. Its name needs quoting in a shell.
pub fn committed(date: &str, texts: [&str; 3]) -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.task("Jo's loaf", texts);
    sandbox.commit(date, "Start");
    sandbox
}

#[test]
fn a_task_fresh_from_create_passes() {
    for sandbox in [Sandbox::new(), Sandbox::with_git()] {
        sandbox.ok(&["create", "bread"]);
        assert_has(&sandbox.ok(&["check", "--strict"]), &["no problems"]);
        sandbox.ok(&["update", "--add", "Mix"]);
        let before = sandbox.files();
        assert_has(&sandbox.ok(&["check", "--strict"]), &["Checked 1 task: no problems."]);
        assert!(sandbox.files() == before);
    }
}

#[test]
fn nothing_to_check_is_an_error_and_not_a_pass() {
    let sandbox = Sandbox::with_git();
    assert_has(&sandbox.refused(&["check"]), &["no docs root"]);
    sandbox.task("bread", [PLAN, OLD_CONTEXT, OPEN]);
    assert_has(&sandbox.refused(&["check", "braed"]), &["did you mean bread?"]);
}

fn untidy() -> Sandbox {
    let sandbox = Sandbox::with_git();
    sandbox.task("rye", [PLAN, OLD_CONTEXT, OPEN]);
    sandbox.task("spelt", [PLAN, OLD_CONTEXT, "- [x] Mix\n"]);
    sandbox.commit("2020-02-03", "Start");
    sandbox.task("wheat", [PLAN, "## Progress\n- [x] Bake\n", OPEN]);
    sandbox
}

#[test]
fn findings_read_like_a_compilers() {
    let ran = untidy().run(&["check"]);
    assert_eq!(ran.code, 1);
    insta::assert_snapshot!(ran.out);
}

#[test]
fn named_tasks_alone_are_checked_and_archived_ones_never() {
    let sandbox = untidy();
    assert_has(
        &sandbox.ok(&["check", "spelt", "spelt"]),
        &["Checked 1 task: 1 warning."],
    );
    assert_eq!(sandbox.run(&["check", "spelt", "--strict"]).code, 1);
    sandbox.ok(&["archive", "rye", "--force"]);
    assert_has(&sandbox.ok(&["check", "rye"]), &["rye is archived", "Checked 0 tasks"]);
}

#[test]
fn a_backlog_goes_from_red_to_green_with_the_printed_commands() {
    let sandbox = untidy();
    for number in 0..40 {
        sandbox.task(&format!("old {number}"), [PLAN, OLD_CONTEXT, OPEN]);
    }
    sandbox.task("-dash", [PLAN, OLD_CONTEXT, OPEN]);
    sandbox.write("dev/active/loose-tasks.md", OPEN);
    sandbox.write("dev/active/rye/crust/tasks.md", OPEN);
    sandbox.commit("2020-03-01", "More");
    sandbox.task(
        "wheat",
        [PLAN, "## Progress\n\n- [x] Bake\n", &format!("{OPEN}- [ ] 1.3 Cool\n")],
    );
    let out = sandbox.run(&["check"]).out;
    let commands: Vec<&str> = out.lines().filter(|line| line.starts_with("  devdocs ")).collect();
    assert_eq!(commands.len(), 2, "{out}");
    commands.iter().for_each(|command| paste(&sandbox, command));
    assert_eq!(sandbox.ok(&["check", "--strict"]), "Checked 1 task: no problems.\n");
}

#[test]
fn printed_commands_carry_the_options_that_found_the_project() {
    let project = || {
        let sandbox = Sandbox::with_git();
        sandbox.write("app/my notes/active/rye/tasks.md", OPEN);
        sandbox.commit("2020-02-03", "Start");
        sandbox
    };
    assert_commands_resolve(project, "stale-item", &["--root", "app/my notes"]);
    let (sandbox, args) = (project(), ["-C", "app", "--root", "my notes"]);
    paste(
        &sandbox,
        findings(&sandbox, "stale-item", &args)[0]["command"].as_str().unwrap(),
    );
    assert_quiet(&sandbox, "stale-item", &args);
}

#[test]
fn the_configuration_sets_limits_and_severities() {
    let sandbox = untidy();
    let config = "check:\n  max_age_days: 9000\n  rules: {finished-task: error, unmerged-tick: off}\n";
    sandbox.write(".devdocs/config.yaml", config);
    let out = sandbox.run(&["check"]).out;
    assert_has(&out, &["error[finished-task]"]);
    assert_lacks(&out, &["stale-item", "unmerged-tick"]);
    assert_has(&message(&sandbox, "stale-item", &["--max-age-days", "100"]), &["rye"]);
    sandbox.write(
        ".devdocs/config.yaml",
        "check:\n  rules:\n    incomplete: off\n    plan-ahed: off\n",
    );
    assert_has(
        &sandbox.refused(&["check"]),
        &["config.yaml:4", "did you mean `plan-ahead`?"],
    );
    sandbox.write(".devdocs/config.yaml", "check:\n  rules:\n    plan-ahead: warn\n");
    assert_has(
        &sandbox.refused(&["check"]),
        &["config.yaml:3", "did you mean `warning`?"],
    );
}

#[test]
fn annotations_are_escaped_and_start_from_the_top_of_the_repository() {
    let sandbox = Sandbox::with_git();
    sandbox.write("web/dev/active/50%, rye/tasks.md", OPEN);
    sandbox.write("web/dev/active/1st/tasks.md", "- [x] Mix\n");
    sandbox.commit("2020-02-03", "Start");
    let ran = run(sandbox
        .command(&["check", "--format", "github"])
        .current_dir(sandbox.dir.join("web")));
    assert_eq!(ran.code, 1);
    let error = "\n::error file=web/dev/active/50%25%2C rye/tasks.md,line=4,title=stale-item::\
        web/dev/active/50%25, rye/tasks.md:4: [stale-item] 50%25, rye has 1 unfinished";
    assert_has(&ran.out, &["::warning file=", error, "%0Ato shelve it"]);
    assert_eq!(ran.out.lines().count(), 5, "{}", ran.out);
}

#[test]
fn fix_merges_and_renames_settles_and_can_be_undone() {
    let sandbox = Sandbox::with_git();
    let code: String = (0..40)
        .map(|number| format!("let step_{number} = {number};\n"))
        .collect();
    let context = "## Progress\r\n- [x] Mix\r\n- [ ] Dough\r\n- [ ] Tidy `src/a.rs`\r\n\r\n## Key Files\r\n\
        - src/a.rs:3 and [../../../src/a.rs](../../../src/a.rs)\r\n- a.rs <!-- devdocs: allow dead-reference -->";
    let tasks = "## Dough\n- [ ] Mix\n## Oven\n- [ ] Tidy `src/a.rs`\n- [x] Read src/a.rs\n";
    sandbox.write("src/a.rs", &code);
    sandbox.task("rye", ["Change src/a.rs\n", context, tasks]);
    sandbox.commit("2026-03-01", "Start");
    sandbox.git(&["mv", "src/a.rs", "src/b.rs"]);
    sandbox.write("src/b.rs", code + "// more\n");
    sandbox.commit("2026-03-02", "Rename and edit");
    sandbox.git(&["mv", "src/b.rs", "c.rs"]);
    let before = sandbox.files();

    let out = sandbox.ok(&["check", "--fix", "--strict"]);
    assert_has(&out, &["fixed rye: renamed src/a.rs to c.rs", "no problems"]);
    let expected = context.replace("src/a.rs", "c.rs").replace("[ ] Dough", "[x] Dough");
    assert_eq!(sandbox.role("rye", "context"), expected);
    assert_eq!(
        sandbox.role("rye", "tasks"),
        tasks.replace("[ ] Mix", "[x] Mix").replace("`src/a.rs`", "`c.rs`")
    );
    assert_eq!(sandbox.role("rye", "plan"), "Change src/a.rs\n");

    let fixed = sandbox.files();
    assert_lacks(&sandbox.ok(&["check", "--fix"]), &["fixed"]);
    assert!(sandbox.files() == fixed);
    sandbox.ok(&["undo", "rye"]);
    assert!(sandbox.files() == before);
}

#[test]
fn a_fix_that_cannot_be_written_fails_the_run_and_spares_the_others() {
    let sandbox = Sandbox::with_git();
    for name in ["rye", "wheat"] {
        sandbox.task(name, [PLAN, "- [ ] Mix\n", OPEN]);
    }
    let path = sandbox.dir.join("dev/active/rye/rye-context.md");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(path, permissions).unwrap();
    let ran = sandbox.run(&["check", "--fix"]);
    assert_eq!(ran.code, 1);
    assert_has(
        &ran.out,
        &["could not fix rye", "read-only", "fixed wheat", "1 warning"],
    );
}

#[test]
fn the_help_keeps_its_lines_whole_in_80_columns() {
    let help = Sandbox::new().ok(&["check", "--help"]);
    let (_, written_by_hand) = help.split_once("Rules:").unwrap();
    assert!(written_by_hand.lines().all(|line| line.len() <= 80), "{help}");
}
