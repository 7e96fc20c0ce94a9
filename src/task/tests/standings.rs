use crate::task::Task;

fn task(tasks: &str) -> Task {
    Task::of(["", "", tasks])
}

fn next(tasks: &str) -> String {
    task(tasks)
        .next_item()
        .map(|item| item.text.clone())
        .unwrap_or_default()
}

/// A phase for each word, and an item for each of its marks, with `.` for an open one. The texts are "p2 i1" and so on.
fn phases(shape: &str) -> String {
    let mut text = String::new();
    for (phase, marks) in (1..).zip(shape.split(' ')) {
        text += &format!("## Phase {phase}\n");
        for (item, mark) in (1..).zip(marks.replace('.', " ").chars()) {
            text += &format!("- [{mark}] p{phase} i{item}\n");
        }
    }
    text
}

#[test]
fn the_next_item_follows_the_work_and_not_a_stray_tick() {
    for (shape, expected) in [
        ("xx. xxx ..", "p3 i1"),
        ("xx. x...", "p2 i2"),
        (".. xxx xx.", "p3 i3"),
        ("x.xx.", "p1 i5"),
        ("xx. xx~ .", "p2 i3"),
        ("x.x.", "p1 i2"),
        ("x.. x..", "p1 i2"),
        ("... ... ..x .", "p1 i1"),
        ("xx. .... x..", "p1 i3"),
        ("xx. xxx", "p1 i3"),
        ("xx. xx. xxx", "p1 i3"),
    ] {
        assert_eq!(next(&phases(shape)), expected, "{shape}");
    }
}

#[test]
fn leftovers_stay_open_and_are_next_when_nothing_else_is() {
    let passed = task(&phases("xx. xx. xx."));
    assert_eq!(passed.standings().leftover_count(), 2);
    assert_eq!(passed.checklist.counts().open, 3);
    for tasks in [
        "- [x] Dig\n  - [ ] Rake\n",
        "## Beds (done)\n### ✅ North\n- [ ] Rake\n",
        "## Beds\n**Status:** Complete\n\n- [ ] Rake\n",
        "## ~~Beds~~\n- [ ] Rake\n",
        "- [ ] Rake\n  - [x] North\n  - [-] South\n",
        "## Definition of Done\n- [ ] Rake\n",
        "- [ ] Rake (opcjonalnie)\n",
    ] {
        assert!(next(tasks).starts_with("Rake"), "{tasks}");
        assert_eq!(next(&format!("{tasks}## Seeds\n- [ ] Sow\n")), "Sow", "{tasks}");
    }
}

#[test]
fn an_overview_gives_way_to_its_phases() {
    let overview = "## At a glance\n- [ ] Phase 1 finished\n- [ ] Phase 2 finished\n";
    let tasks = format!("{overview}{}", phases("xx .."));
    assert_eq!(next(&tasks), "p2 i1");
    assert_eq!(task(&tasks).standings().leftover_count(), 1);
}

#[test]
fn an_item_waits_for_what_it_depends_on() {
    for remark in [" (depends on T1)", "（依赖T1）", "\n  - **Depends on:** T9, T1"] {
        let rest = format!(" T1: Buy seed\n- [ ] T2: Sow{remark}\n- [ ] T3: Paint the shed\n");
        assert_eq!(next(&format!("- [!]{rest}")), "Paint the shed", "{remark}");
        assert!(next(&format!("- [x]{rest}")).starts_with("Sow"), "{remark}");
    }
    assert_eq!(next("- [!] T1: Buy\n- [ ] T2: Sow (depends on T1)\n"), "");
    assert!(next("- [ ] T1: Buy (depends on T2)\n- [ ] T2: Sow (depends on T1)\n").starts_with("Buy"));
}

#[test]
fn boxes_that_are_not_work_leave_the_counts() {
    let work = "## Beds\n- [x] Dig [P]\n";
    for other in [
        "## How to use this list\n- [ ] Tick as you go\n",
        "## Täglich\n- [ ] Water\n",
        "## Notes\n- [P] can be done at the same time\n",
    ] {
        let task = task(&format!("{work}{other}"));
        assert_eq!((task.checklist.items.len(), task.checklist.counts().total), (2, 1));
        assert!(task.is_finished(), "{other}");
    }
    for other in [
        "## Daily digest mail",
        "## Phase 2\n### Daily checklist",
        "## How to use the API",
    ] {
        assert_eq!(next(&format!("{work}{other}\n- [ ] Write\n")), "Write", "{other}");
    }
    assert_eq!(next("## Daily routine\n- [ ] Water\n"), "Water");
}

#[test]
fn only_a_real_phase_with_no_items_keeps_a_task_unfinished() {
    for (first, second, is_finished) in [
        ("Phase 1: Beds", "Phase 2: Paths", false),
        ("Stage A", "Stage B", false),
        ("第一阶段", "第二阶段", false),
        ("1. Beds", "2. Paths", false),
        ("1. Beds", "2. Notes", true),
        ("Phase 1", "Notes", true),
        ("Phase 1", "Phase 1 review", true),
        ("Phase 1", "Phase 2 (dropped)", true),
        ("Phase 1", "Phase 2 ✅", true),
    ] {
        let task = task(&format!("## {first}\n- [x] Dig\n## {second}\nSome words.\n"));
        assert_eq!(task.is_finished(), is_finished, "{second}");
    }
    assert!(task("## Phase 0\nRead up.\n## Phase 1\n- [x] Dig\n").is_finished());
}

#[test]
fn a_strike_after_an_emoji_drops_the_item() {
    assert_eq!(task("- [ ] 🌱 ~~Sow~~ too late\n").checklist.counts().dropped, 1);
}

#[test]
fn the_box_of_a_dropped_phase_is_not_ticked() {
    let task = Task::of(["", "- [ ] Phase 1\n- [ ] Phase 2\n", &phases("x- --")]);
    let ticks: Vec<bool> = task.checklist.context_boxes.iter().map(|each| each.done).collect();
    assert_eq!(ticks, [true, false]);
}
