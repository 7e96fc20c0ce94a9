use super::{changed, set};
use crate::task::{State, Task};

#[test]
fn a_reopened_item_is_next_and_leaves_no_trace_once_it_is_done() {
    let tasks = "## Beds\n- [x] Dig\n- [x] Rake\n- [x] Sow\n## Paths\n- [x] Lay\n- [ ] Sweep\n";
    let before = Task::of(["", "# Notes\n", tasks]);
    let (reopened, _) = changed(before, &[set("Rake", State::Open)]).unwrap();
    assert_eq!(reopened.next_item().unwrap().text, "Rake");
    let (done, _) = changed(reopened, &[set("Rake", State::Done)]).unwrap();
    assert!(done.still_to_do().is_empty());
}

#[test]
fn a_started_item_is_next_wherever_it_stands() {
    let tasks = "## Beds (done)\n- [ ] Rake\n## Paths\n- [ ] Edge (deferred)\n- [x] Lay\n- [ ] Sweep\n";
    for item in ["Rake", "Edge"] {
        let (started, _) = changed(Task::of(["", "", tasks]), &[set(item, State::Doing)]).unwrap();
        assert!(started.next_item().unwrap().text.starts_with(item));
    }
}
