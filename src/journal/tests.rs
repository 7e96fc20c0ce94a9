use super::commands::OpenFailures;
use super::*;
use crate::task::said::Message;

fn entry(deed: Deed) -> Entry {
    Entry::new(1, "codex", Place::default(), deed)
}

fn said(text: &str) -> Entry {
    entry(Deed::message(&Message::typed(text)).unwrap())
}

fn replied(text: &str) -> Entry {
    entry(Deed::reply(text).unwrap())
}

fn journal(entries: impl IntoIterator<Item = Entry>) -> Journal {
    let mut journal = Journal::new("s");
    journal.entries.extend(entries);
    journal
}

fn mark(identity: &str, branch: &str, traits: &[u64]) -> TaskMark {
    TaskMark {
        identity: identity.to_owned(),
        place: Place {
            branch: Some(branch.to_owned()),
            worktree: None,
        },
        traits: traits.to_vec(),
    }
}

fn texts_for(journal: &Journal, task: &TaskMark) -> Vec<String> {
    journal
        .entries_for(task)
        .map(|entry| entry.deed.text().to_owned())
        .collect()
}

#[test]
fn a_line_that_was_cut_short_costs_no_other() {
    let mut bytes = journal([said("one\ntwo"), said("lost")]).to_bytes().unwrap();
    bytes.truncate(bytes.len() - 9);
    bytes.extend(as_lines(&[said("three")]).unwrap());
    assert_eq!(Journal::parse(&bytes), Some(journal([said("one\ntwo"), said("three")])));
}

#[test]
fn thinning_keeps_old_messages_and_the_latest_of_the_rest() {
    let replies = (0..100).map(|number| replied(&format!("{number} {}", "word ".repeat(400))));
    let mut long = journal([said("No tabs")].into_iter().chain(replies));
    long.thin();
    assert_eq!(long.entries[0], said("No tabs"));
    assert!(long.entries.last().unwrap().deed.text().starts_with("99 "));
    assert!(long.to_bytes().unwrap().len() < 2 * MAX_OTHER_BYTES);
}

#[test]
fn taking_a_task_up_adopts_the_turn_and_creating_one_adopts_all() {
    let talk = journal([
        said("A poem"),
        replied("Roses"),
        said("Now the oven"),
        replied("Gas?"),
        said("yes"),
    ]);
    let oven = mark("oven", "main", &[]);
    for (adoption, count) in [(Adoption::ThisTurn, 3), (Adoption::AllWithoutTask, 5)] {
        let mut talk = talk.clone();
        talk.take_up(oven.clone(), adoption);
        assert_eq!(texts_for(&talk, &oven).len(), count);
    }
}

#[test]
fn the_message_that_leads_to_the_next_task_counts_for_both() {
    let oven = mark("oven", "main", &[]);
    let timer = mark("timer", "main", &[]);
    let mut talk = journal([said("Finish, then the timer"), entry(Deed::commit("1a", "Heat"))]);
    talk.take_up(oven.clone(), Adoption::ThisTurn);
    talk.take_up(timer.clone(), Adoption::AllWithoutTask);
    assert_eq!(texts_for(&talk, &oven), ["Finish, then the timer", "Heat"]);
    assert_eq!(texts_for(&talk, &timer), ["Finish, then the timer"]);
}

#[test]
fn elsewhere_a_task_of_the_same_name_must_have_something_in_common() {
    let mut talk = journal([said("No gas")]);
    talk.take_up(mark("fix", "oven", &[1, 2]), Adoption::ThisTurn);
    for (present, count) in [
        (mark("fix", "oven", &[9]), 1),
        (mark("fix", "main", &[2, 3]), 1),
        (mark("fix", "timer", &[9]), 0),
    ] {
        assert_eq!(texts_for(&talk, &present).len(), count);
    }
}

#[test]
fn only_the_command_that_worked_in_the_place_of_a_failed_one_is_kept() {
    let mut open = OpenFailures::default();
    let runs = [
        ("ls src", None),
        ("npm test -- cart", Some("no such script")),
        ("git status", None),
        ("pnpm test -- cart", None),
        ("pnpm test -- cart", None),
    ];
    let kept = journal(
        runs.iter()
            .filter_map(|(command, error)| open.note(command, *error))
            .map(entry),
    );
    assert_eq!(kept.entries.len(), 2);
    let [failure] = &kept.failures()[..] else { panic!() };
    assert_eq!(failure.failed.deed.text(), "npm test -- cart");
    assert_eq!(failure.worked.unwrap().deed.text(), "pnpm test -- cart");
}
