//! `status` in a project so large that it reads only the tasks that have changed.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use crate::support::{Sandbox, assert_has, assert_lacks};

const TASKS: &str = "- [ ] 1.1 Sign tokens\n- [ ] 1.2 Rotate tokens\n";

/// Writes a file as if that had been done long ago.
fn write_old(sandbox: &Sandbox, path: &str, text: &str) {
    let path = format!("dev/active/{path}");
    sandbox.write(&path, text);
    let file = File::options().write(true).open(sandbox.dir.join(path)).unwrap();
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_700_000_000);
    file.set_modified(long_ago).unwrap();
}

fn large_project() -> Sandbox {
    let sandbox = Sandbox::new();
    for number in 0..60 {
        write_old(&sandbox, &format!("job{number}/tasks.md"), TASKS);
        write_old(
            &sandbox,
            &format!("job{number}/context.md"),
            "Last Updated: 2026-02-01\n",
        );
    }
    sandbox
}

fn records(sandbox: &Sandbox) -> Vec<PathBuf> {
    let entries = sandbox.home.join(".local/state/devdocs/summaries").read_dir();
    let paths = entries.into_iter().flatten().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "json"))
        .collect()
}

#[test]
fn a_second_listing_says_the_same_without_reading_and_a_damaged_record_is_passed_over() {
    let sandbox = large_project();
    write_old(
        &sandbox,
        "job1/tasks.md",
        "- [!] Get the key\n- [ ] Tidy up (optional)\n",
    );
    write_old(&sandbox, "job2/tasks.md", "## Phase 1\n- [x] Ship\n## Phase 2\n");
    write_old(&sandbox, "job3/context.md", "- [x] Sign tokens\n");
    write_old(&sandbox, "job4/context.md", "## Blockers\n- No staging key\n");
    write_old(&sandbox, "job5/tasks.md", "- [x] Ship\n");
    let first = sandbox.ok(&["status", "--json"]);
    assert_has(&first, &["set_aside", "Phase 2", "ticked only in", "No staging key"]);
    assert_eq!(sandbox.ok(&["status", "--json"]), first);

    let record = &records(&sandbox)[0];
    let altered = fs::read_to_string(record).unwrap().replace("staging key", "kept key");
    fs::write(record, altered).unwrap();
    assert_has(&sandbox.ok(&["status"]), &["No kept key"]);
    fs::write(record, "{\"1\":").unwrap();
    assert_eq!(sandbox.ok(&["status", "--json"]), first);
}

#[test]
fn a_change_of_the_files_or_of_the_config_shows_at_once() {
    let sandbox = large_project();
    write_old(&sandbox, "job1/context.md", "## Snags\n- The vendor is away\n");
    assert_lacks(&sandbox.ok(&["status"]), &["vendor"]);

    sandbox.ok(&["update", "job2", "--done", "1.1"]);
    write_old(&sandbox, "job3/tasks.md", "- [ ] Another list\n");
    let handoff = "## 2026-02-02\n\n### Needs a person\n\n- [ ] Approve the budget\n";
    write_old(&sandbox, "job4/SESSION_STATE.md", handoff);
    let changed = ["1.2 Rotate tokens", "Another list", "Approve the budget"];
    assert_has(&sandbox.ok(&["status"]), &changed);

    sandbox.write(".devdocs/config.yaml", "sections: {blockers: [Snags]}\n");
    assert_has(&sandbox.ok(&["status"]), &["The vendor is away"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "only Unix has a time of change that cannot be set back")]
fn so_does_one_that_keeps_the_size_and_the_time() {
    let sandbox = large_project();
    sandbox.ok(&["status"]);
    write_old(&sandbox, "job1/tasks.md", &TASKS.replace("Sign", "Mint"));
    assert_has(&sandbox.ok(&["status"]), &["Mint tokens"]);
}

#[test]
fn nothing_is_kept_of_a_small_project() {
    let sandbox = Sandbox::new();
    write_old(&sandbox, "job/tasks.md", TASKS);
    sandbox.ok(&["status"]);
    assert!(records(&sandbox).is_empty());
}

#[test]
fn nor_of_one_that_opts_out() {
    let sandbox = large_project();
    sandbox.write(
        ".devdocs/config.yaml",
        "hooks: {autosave: false, keep_prompts: false}\n",
    );
    sandbox.ok(&["status"]);
    assert!(records(&sandbox).is_empty());
}
