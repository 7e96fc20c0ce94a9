//! The CHANGE flags of `update`, kept in the order that they were typed in.

use std::collections::HashSet;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::task::{Change, NewItem, State};
use crate::vocabulary::Topic;

/// Each flag with its values and its help, under the heading that `--help` shows.
type Group = (
    &'static str,
    &'static [(&'static str, &'static [&'static str], &'static str)],
);

const GROUPS: [Group; 3] = [
    (
        "Items",
        &[
            (
                "done",
                &["ITEM"],
                "Tick it. ITEM is an id, ids with commas, phase:NAME, or a phrase that one item has",
            ),
            ("start", &["ITEM"], "Mark it as being worked on"),
            ("block", &["ITEM"], "Mark it as blocked"),
            ("drop", &["ITEM"], "Mark it as no longer needed"),
            ("reopen", &["ITEM"], "Mark it as open again"),
            (
                "add",
                &["TEXT"],
                "Add an item, by default to the phase of the next item",
            ),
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
            (
                "result",
                &["TEXT"],
                "How that hypothesis was tested, and what came of it",
            ),
            (
                "note",
                &["SECTION", "TEXT"],
                "Add an entry or a table row to any section, made if it is new",
            ),
            ("remove-note", &["TEXT"], "Remove the one note that holds this phrase"),
            (
                "from",
                &["FILE|-"],
                "Merge a Markdown note: its headings name sections, its checkboxes set or add items",
            ),
        ],
    ),
    (
        "The task",
        &[
            (
                "pause",
                &[],
                "Shelve it: it is not offered as work, and does not go stale",
            ),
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
                count => flag
                    .action(ArgAction::Append)
                    .num_args(count)
                    .value_names(values)
                    .allow_hyphen_values(true),
            }
        };
        let flags = GROUPS
            .iter()
            .flat_map(|(heading, flags)| flags.iter().map(move |one| flag(*heading, one)));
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
            let positions = matches
                .indices_of(name)
                .into_iter()
                .flatten()
                .step_by(values.len().max(1));
            if values.is_empty() {
                typed.extend(
                    positions
                        .filter(|_| matches.get_flag(name))
                        .map(|position| (position, *name, Vec::new())),
                );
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
        if typed
            .iter()
            .any(|(name, values)| *name == "result" && values[0].trim().is_empty())
        {
            return Err(clap::Error::raw(
                ErrorKind::InvalidValue,
                "the text for --result is empty\n",
            ));
        }
        Ok(Self(requests(&typed)))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|requests| *self = requests)
    }
}

fn requests(typed: &[(&str, Vec<&str>)]) -> Vec<Request> {
    let all = |flag: &'static str| {
        typed
            .iter()
            .filter(move |(name, _)| *name == flag)
            .map(|(_, values)| values[0])
    };
    let mut seen = HashSet::new();
    let mut results = results_by_hypothesis(typed).into_iter();
    let mut requests = Vec::new();
    for (name, values) in typed {
        let is_first = seen.insert(*name);
        let text = values.last().copied().unwrap_or_default();
        let set = |state| Change::SetState {
            item: text.to_owned(),
            state,
        };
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
            "add" if is_first => Change::Add(new_items(typed)),
            "state" if is_first => Change::Replace {
                topic: Topic::State,
                text: all("state").collect::<Vec<_>>().join("\n\n"),
            },
            "next" if is_first => Change::Replace {
                topic: Topic::Next,
                text: numbered(&all("next").collect::<Vec<_>>()),
            },
            "decision" => note(Topic::Decisions),
            "avoid" => note(Topic::Avoid),
            "blocker" => note(Topic::Blockers),
            "pin" => note(Topic::Pinned),
            "key-file" => note(Topic::KeyFiles),
            "note" => Change::note(values[0], text),
            "remove-note" => Change::RemoveNote(text.to_owned()),
            "hypothesis" => Change::Hypothesis {
                text: Some(text.to_owned()),
                findings: results.next().unwrap_or_default(),
            },
            "result" if is_first && all("hypothesis").next().is_none() => Change::Hypothesis {
                text: None,
                findings: results.next().unwrap_or_default(),
            },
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
    let first = typed.iter().find(|(name, _)| ["add", "phase"].contains(name));
    let phases_lead = first.is_some_and(|(name, _)| *name == "phase");
    let mut items: Vec<NewItem> = Vec::new();
    let mut phase = None;
    // The items from this one on were typed after the latest `--phase`.
    let mut since_phase = 0;
    for (name, values) in typed {
        if *name == "add" {
            items.push(NewItem::new(values[0], phase));
        } else if *name == "phase" {
            phase = Some(values[0]);
            if !phases_lead {
                for item in &mut items[since_phase..] {
                    item.phase = Some(values[0].to_owned());
                }
            }
            since_phase = items.len();
        }
    }
    items
}

/// The findings for each `--hypothesis` in turn. A `--result` belongs to the one before it, else to the first.
fn results_by_hypothesis(typed: &[(&str, Vec<&str>)]) -> Vec<Vec<String>> {
    let mut results = Vec::new();
    let mut current = Vec::new();
    let mut has_hypothesis = false;
    for (name, values) in typed {
        if *name == "result" {
            current.push(format!("Result: {}", values[0]));
        } else if *name == "hypothesis" {
            if has_hypothesis {
                results.push(std::mem::take(&mut current));
            }
            has_hypothesis = true;
        }
    }
    results.push(current);
    results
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
