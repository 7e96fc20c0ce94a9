use super::{Changes, Diagnosis, notes};
use crate::task::Task;
use crate::vocabulary::Vocabulary;

fn between(then: [&str; 3], now: [&str; 3]) -> Changes {
    Changes::between(Some(&Task::of(then)), &Task::of(now), &Vocabulary::default())
}

fn of_lists(then: &str, now: &str) -> Changes {
    between(["", "", then], ["", "", now])
}

fn reworded(changes: &Changes) -> Vec<(usize, usize)> {
    changes.reworded.iter().map(|pair| (pair.earlier, pair.later)).collect()
}

#[test]
fn each_change_of_state_has_its_list() {
    let changes = of_lists(
        "- [ ] A\n- [ ] B\n- [x] C\n- [ ] D\n- [!] E\n- [ ] F\n- [ ] Gone\n- [x] G\n",
        "- [x] A\n- [~] B\n- [ ] C\n- [!] D\n- [ ] E\n- [-] F\n- [x] G\n- [ ] New\n- [x] Quick\n",
    );
    let expected = Changes {
        done: vec![0, 8],
        started: vec![1],
        reopened: vec![2],
        blocked: vec![3],
        unblocked: vec![4],
        dropped: vec![5],
        added: vec![7],
        removed: vec![6],
        ..Changes::default()
    };
    assert_eq!(changes, expected);
}

#[test]
fn moving_and_renumbering_change_nothing() {
    let then = "## One\n- [x] 1.1 Sign\n- [ ] 1.2 Rotate\n## Two\n- [ ] 2.1 Guard\n";
    let now = "## One\n- [ ] 1.1 Rotate\n## Second\n- [ ] 2.1 Guard\n- [x] 2.2 **Sign**\n";
    assert!(of_lists(then, now).is_empty());
}

#[test]
fn items_with_the_same_words_are_told_apart_by_their_phases() {
    let changes = of_lists("## B\n- [x] Test\n", "## A\n- [ ] Test\n## B\n- [x] Test\n");
    assert_eq!((changes.added, changes.done), (vec![0], vec![]));
}

#[test]
fn an_id_a_place_or_added_words_show_a_rewording() {
    for (then, now) in [
        ("- [x] 1.1 Sign\n- [ ] 1.2 B\n", "- [x] 1.1 Issue tokens\n- [ ] 1.2 B\n"),
        ("- [x] Sign\n- [ ] B\n", "- [x] Issue tokens\n- [ ] B\n"),
        ("- [x] Sign\n", "- [x] Sign (with Ed25519)\n- [ ] B\n"),
    ] {
        let changes = of_lists(then, now);
        assert_eq!(reworded(&changes), [(0, 0)], "{now}");
        assert!(changes.done.is_empty() && changes.removed.is_empty(), "{now}");
    }
}

#[test]
fn likeness_pairs_nothing() {
    let changes = of_lists(
        "- [ ] Test the user API\n- [ ] B\n",
        "- [ ] B\n- [ ] Test the users API\n",
    );
    assert_eq!((changes.removed, changes.added), (vec![0], vec![1]));
}

#[test]
fn only_new_notes_count_whatever_their_form() {
    let plan = "# P\n## Decisions\n- Use Redis\n";
    let now = "# C\n## Decisions\n- **Keep** UTC\n### Queue\n- Choice: SQS\n- Why: managed\n\
               ## Key Decisions\n| What | Why |\n|---|---|\n| No ORM | speed |\n\
               ## Avoid\n- Polling\n  - too slow\n- Superseded on 2026-03-01, though still written elsewhere: Use Redis\n";
    let changes = between(["", "# C\n## Decisions\n- Keep UTC\n", ""], [plan, now, ""]);
    assert_eq!(changes.decisions, ["Queue; Choice: SQS; Why: managed", "No ORM; speed"]);
    assert_eq!(changes.superseded, ["Use Redis"]);
    assert_eq!(changes.dead_ends, ["Polling; too slow"]);
}

#[test]
fn a_cause_is_only_what_the_notes_call_one() {
    let cause = |plan: &str| Diagnosis::of(&Task::of([plan, "", ""]), &Vocabulary::default()).cause;
    let log = "# B\n## Hypotheses\n- H1: CORS\n  - Result: Confirmed\n- H2: Cache\n  - Result: Not confirmed\n";
    assert_eq!(cause(log).unwrap(), "H1: CORS; Result: Confirmed");
    assert_eq!(cause(&format!("{log}## Root cause\nA typo.\n")).unwrap(), "A typo.");
    assert_eq!(cause("# B\n**Cause:** a race\n").unwrap(), "a race");
    assert_eq!(
        cause("# B\n## Hypotheses\n- H1: CORS\n  - Result: Confirmed\n  - Result: Ruled out\n"),
        None
    );
}

#[test]
fn a_goal_comes_before_a_summary() {
    let task = Task::of(["# P\n## Summary\nAll of it.\n", "# C\n## Goal\nSign in.\n", ""]);
    assert_eq!(notes::goal(&task, &Vocabulary::default()).unwrap(), "Sign in.");
}

#[test]
fn answers_and_nested_decisions_count_and_a_phase_does_not() {
    let plan = "# P\n## Phase 3: Decision\n- Choose a host\n## Open question resolutions\n- Tiers? Five\n\
                ## Risks\n### Design Decisions\n- Use UTC\n";
    assert_eq!(
        between(["", "", ""], [plan, "", ""]).decisions,
        ["Tiers? Five", "Use UTC"]
    );
}
