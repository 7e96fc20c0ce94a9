//! The CHANGE flags of `update`, kept in the order that they were typed in.

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::task::{Change, NewItem, State, Topic};

/// Each flag with its values and its help, under the heading that `--help` shows.
type Group = (&'static str, &'static [(&'static str, &'static [&'static str], &'static str)]);

const GROUPS: [Group; 3] = [
    (
        "Items",
        &[
            ("done", &["ITEM"], "Tick it. ITEM is an id, ids with commas, phase:NAME, or words that one item has"),
            ("start", &["ITEM"], "Mark it as being worked on"),
            ("block", &["ITEM"], "Mark it as blocked"),
            ("drop", &["ITEM"], "Mark it as no longer needed"),
            ("reopen", &["ITEM"], "Mark it as open again"),
            ("add", &["TEXT"], "Add an item, by default to the phase of the next item"),
            ("phase", &["NAME"], "The phase for --add, made if it is new"),
        ],
    ),
    (
        "Notes",
        &[
            ("state", &["TEXT"], "Replace Current State"),
            ("next", &["TEXT"], "Replace Next Steps; several make a numbered list"),
            ("decision", &["TEXT"], "Add a decision, with its reason"),
            ("avoid", &["TEXT"], "Add a dead end, with why it failed"),
            ("blocker", &["TEXT"], "Add what the work is waiting for"),
            ("pin", &["TEXT"], "Add a fact that every brief starts with"),
            ("key-file", &["TEXT"], "Add a path, with why it matters"),
            ("hypothesis", &["TEXT"], "Log a suspected cause, or name one by its id"),
            ("result", &["TEXT"], "How that hypothesis was tested, and what came of it"),
            ("note", &["SECTION", "TEXT"], "Add an entry or a table row to any section, made if it is new"),
            ("remove-note", &["TEXT"], "Remove the one note that holds these words"),
            ("from", &["FILE|-"], "Merge a Markdown note: its headings name sections, its checkboxes set or add items"),
        ],
    ),
    (
        "The task",
        &[
            ("pause", &[], "Shelve it: it is not offered as work, and does not go stale"),
            ("unpause", &[], "Take it up again"),
            ("reviewed", &[], "Record that the notes are still true today"),
        ],
    ),
];

/// A change, or the place of those that a note holds.
pub enum Request {
    Change(Change),
    From(String),
}

pub struct Requests(pub Vec<Request>);

impl clap::Args for Requests {
    fn augment_args(command: Command) -> Command {
        let flag = |heading, &(name, values, help): &(&'static str, &'static [&'static str], &'static str)| {
            let flag = Arg::new(name).long(name).help(help).help_heading(heading);
            match values.len() {
                0 => flag.action(ArgAction::SetTrue).overrides_with(name),
                count => flag.action(ArgAction::Append).num_args(count).value_names(values).allow_hyphen_values(true),
            }
        };
        let flags = GROUPS.iter().flat_map(|(heading, flags)| flags.iter().map(move |one| flag(*heading, one)));
        command
            .args(flags)
            .mut_arg("unpause", |flag| flag.conflicts_with("pause"))
            .mut_arg("phase", |flag| flag.requires("add"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Requests {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut typed: Vec<(usize, &str, Vec<&str>)> = Vec::new();
        for (name, values, _) in GROUPS.iter().flat_map(|(_, flags)| *flags) {
            let positions = matches.indices_of(name).into_iter().flatten().step_by(values.len().max(1));
            if values.is_empty() {
                typed
                    .extend(positions.filter(|_| matches.get_flag(name)).map(|position| (position, *name, Vec::new())));
            } else {
                let occurrences = matches.get_occurrences::<String>(name).into_iter().flatten();
                typed.extend(
                    positions
                        .zip(occurrences)
                        .map(|(position, values)| (position, *name, values.map(String::as_str).collect())),
                );
            }
        }
        typed.sort();
        let typed: Vec<_> = typed.into_iter().map(|(_, name, values)| (name, values)).collect();
        if typed.iter().any(|(name, values)| *name == "result" && values[0].trim().is_empty()) {
            return Err(clap::Error::raw(ErrorKind::InvalidValue, "the text for --result is empty\n"));
        }
        Ok(Self(requests(&typed)))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|requests| *self = requests)
    }
}

fn requests(typed: &[(&str, Vec<&str>)]) -> Vec<Request> {
    let all = |flag: &'static str| typed.iter().filter(move |(name, _)| *name == flag).map(|(_, values)| values[0]);
    let is_first = |index: usize| typed.iter().position(|(name, _)| *name == typed[index].0) == Some(index);
    let mut requests = Vec::new();
    for (index, (name, values)) in typed.iter().enumerate() {
        let text = values.last().copied().unwrap_or_default();
        let set = |state| Change::SetState { item: text.to_owned(), state };
        let note = |topic: Topic| Change::note(topic.heading(), text);
        let change = match *name {
            "from" => {
                requests.push(Request::From(text.to_owned()));
                continue;
            }
            "done" => set(State::Done),
            "start" => set(State::Doing),
            "block" => set(State::Blocked),
            "drop" => set(State::Dropped),
            "reopen" => set(State::Open),
            "add" if is_first(index) => Change::Add(new_items(typed)),
            "state" if is_first(index) => {
                Change::Replace { topic: Topic::State, text: all("state").collect::<Vec<_>>().join("\n\n") }
            }
            "next" if is_first(index) => {
                Change::Replace { topic: Topic::Next, text: numbered(&all("next").collect::<Vec<_>>()) }
            }
            "decision" => note(Topic::Decisions),
            "avoid" => note(Topic::Avoid),
            "blocker" => note(Topic::Blockers),
            "pin" => note(Topic::Pinned),
            "key-file" => note(Topic::KeyFiles),
            "note" => Change::note(values[0], text),
            "remove-note" => Change::RemoveNote(text.to_owned()),
            "hypothesis" => {
                Change::Hypothesis { text: Some(text.to_owned()), findings: results_of(typed, Some(index)) }
            }
            "result" if is_first(index) && all("hypothesis").next().is_none() => {
                Change::Hypothesis { text: None, findings: results_of(typed, None) }
            }
            "pause" => Change::Pause(true),
            "unpause" => Change::Pause(false),
            "reviewed" => Change::Reviewed,
            _ => continue,
        };
        requests.push(Request::Change(change));
    }
    requests
}

/// Each `--add` with its `--phase`: the one before it if the phases are typed first, else the one after it.
fn new_items(typed: &[(&str, Vec<&str>)]) -> Vec<NewItem> {
    let relevant: Vec<_> = typed.iter().filter(|(name, _)| ["add", "phase"].contains(name)).collect();
    let phases_lead = relevant.first().is_some_and(|(name, _)| *name == "phase");
    let item = |index: usize| {
        let before = relevant[..index].iter().rfind(|(name, _)| *name == "phase");
        let after = relevant[index..].iter().find(|(name, _)| *name == "phase");
        let phase = if phases_lead { before } else { after.or(before) };
        NewItem::new(relevant[index].1[0], phase.map(|(_, values)| values[0]))
    };
    (0..relevant.len()).filter(|&index| relevant[index].0 == "add").map(item).collect()
}

/// A `--result` belongs to the `--hypothesis` before it, else to the first one.
fn results_of(typed: &[(&str, Vec<&str>)], hypothesis: Option<usize>) -> Vec<String> {
    let is_hypothesis = |(name, _): &(&str, Vec<&str>)| *name == "hypothesis";
    let owner =
        |index: usize| typed[..index].iter().rposition(is_hypothesis).or_else(|| typed.iter().position(is_hypothesis));
    let own = (0..typed.len()).filter(|&index| typed[index].0 == "result" && owner(index) == hypothesis);
    own.map(|index| format!("Result: {}", typed[index].1[0])).collect()
}

fn numbered(steps: &[&str]) -> String {
    match steps {
        [only] => (*only).to_owned(),
        _ => steps
            .iter()
            .zip(1..)
            .map(|(step, number)| format!("{number}. {}", step.replace('\n', "\n   ")))
            .collect::<Vec<_>>()
            .join("\n"),
    }
}
