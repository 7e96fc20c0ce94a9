//! The flags of `update` that ask for a change, kept in the order that they were typed in.

use std::collections::{HashMap, HashSet};

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command};
use strum::{EnumIter, IntoEnumIterator};

use super::update_places::{self, PlacingFlag, Verb};
use crate::task::{Anchor, Change, Place, Relation, State};
use crate::vocabulary::Topic;

/// In the order that `--help` lists them.
#[derive(Clone, Copy, PartialEq, Eq, Hash, EnumIter)]
enum Flag {
    Done,
    Start,
    Block,
    Because,
    Drop,
    Reopen,
    Edit,
    Add,
    Move,
    After,
    Under,
    Phase,
    State,
    Next,
    Decision,
    Supersede,
    Avoid,
    Blocker,
    Pin,
    KeyFile,
    Hypothesis,
    Result,
    Note,
    RemoveNote,
    From,
    Pause,
    Unpause,
    Reviewed,
}

struct FlagSpec {
    /// The heading that `--help` lists the flag under.
    heading: &'static str,
    long: &'static str,
    value_names: &'static [&'static str],
    help: &'static str,
}

impl Flag {
    fn spec(self) -> FlagSpec {
        let under = |heading| {
            move |long, value_names, help| FlagSpec {
                heading,
                long,
                value_names,
                help,
            }
        };
        let items = under("Items");
        let notes = under("Notes");
        let task = under("The task");
        match self {
            Self::Done => items("done", &["ITEM"][..], "Tick it"),
            Self::Start => items("start", &["ITEM"], "Mark it as being worked on"),
            Self::Block => items("block", &["ITEM"], "Mark it as blocked"),
            Self::Because => items(
                "because",
                &["TEXT"],
                "The reason for --block, shown until the block ends",
            ),
            Self::Drop => items("drop", &["ITEM"], "Mark it as no longer needed"),
            Self::Reopen => items("reopen", &["ITEM"], "Mark it as open again"),
            Self::Edit => items("edit", &["ITEM", "TEXT"], "Reword it; its state and children stay"),
            Self::Add => items("add", &["TEXT"], "Add an item, by default to the next item's phase"),
            Self::Move => items("move", &["ITEM"], "Move it, with its children and notes"),
            Self::After => items("after", &["ITEM"], "For --add or --move: right after this item"),
            Self::Under => items("under", &["ITEM"], "For --add or --move: as this item's last child"),
            Self::Phase => items("phase", &["NAME"], "For --add or --move: the phase, made if it is new"),
            Self::State => notes("state", &["TEXT"], "Replace Current State"),
            Self::Next => notes("next", &["TEXT"], "Replace Next Steps; several make a numbered list"),
            Self::Decision => notes("decision", &["TEXT"], "Add a decision, with its reason"),
            Self::Supersede => notes(
                "supersede",
                &["WORDS"],
                "The decision that it replaces, kept as a dead end",
            ),
            Self::Avoid => notes("avoid", &["TEXT"], "Add a dead end, with why it failed"),
            Self::Blocker => notes("blocker", &["TEXT"], "Add what the work is waiting for"),
            Self::Pin => notes("pin", &["TEXT"], "Add a fact that every brief quotes"),
            Self::KeyFile => notes("key-file", &["TEXT"], "Add a path, with why it matters"),
            Self::Hypothesis => notes("hypothesis", &["TEXT"], "Log a suspected cause, or name one by its id"),
            Self::Result => notes("result", &["TEXT"], "How that hypothesis was tested, and the outcome"),
            Self::Note => notes(
                "note",
                &["SECTION", "TEXT"],
                "Add an entry or a table row to any section",
            ),
            Self::RemoveNote => notes(
                "remove-note",
                &["TEXT"],
                "Remove the note or request that holds this phrase",
            ),
            Self::From => notes("from", &["FILE|-"], "Merge a Markdown note into the files"),
            Self::Pause => task("pause", &[], "Shelve it: it is not offered, and does not go stale"),
            Self::Unpause => task("unpause", &[], "Take it up again"),
            Self::Reviewed => task("reviewed", &[], "Record that the notes are still true today"),
        }
    }

    fn arg(self) -> Arg {
        let spec = self.spec();
        let arg = Arg::new(spec.long)
            .long(spec.long)
            .help(spec.help)
            .help_heading(spec.heading);
        let arg = match self {
            Self::Unpause => arg.conflicts_with(Self::Pause.spec().long),
            Self::Supersede => arg.requires(Self::Decision.spec().long),
            Self::Because => arg.requires(Self::Block.spec().long),
            _ => arg,
        };
        if spec.value_names.is_empty() {
            return arg.action(ArgAction::SetTrue).overrides_with(spec.long);
        }
        arg.action(ArgAction::Append)
            .num_args(spec.value_names.len())
            .value_names(spec.value_names)
            .allow_hyphen_values(true)
    }
}

pub enum ChangeSource {
    Flag(Change),
    /// A `FILE|-` whose note holds changes. It is read later, since parsing arguments reads no file.
    Note(String),
}

/// What the flags ask for, in order.
pub struct ChangeFlags(pub Vec<ChangeSource>);

impl clap::Args for ChangeFlags {
    fn augment_args(command: Command) -> Command {
        command.args(Flag::iter().map(Flag::arg))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for ChangeFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let typed = typed_flags(matches);
        if texts_of(&typed, Flag::Result).iter().any(|text| text.trim().is_empty()) {
            return Err(clap::Error::raw(
                ErrorKind::InvalidValue,
                "the text for --result is empty\n",
            ));
        }
        let usage_error = |message| clap::Error::raw(ErrorKind::ArgumentConflict, format!("{message}\n"));
        let mut paired = update_places::changes(&placing_flags(&typed)).map_err(usage_error)?;
        paired.extend(blocks_with_reasons(&typed).map_err(usage_error)?);
        Ok(Self(change_sources(&typed, paired)))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

/// One use of a flag on the command line.
struct TypedFlag<'a> {
    flag: Flag,
    position: usize,
    values: Vec<&'a str>,
}

impl<'a> TypedFlag<'a> {
    /// The last value, which for most flags is the only one.
    fn text(&self) -> &'a str {
        self.values.last().copied().unwrap_or_default()
    }
}

/// Clap gathers values by flag. This puts them back in the order that they were typed in.
fn typed_flags(matches: &ArgMatches) -> Vec<TypedFlag<'_>> {
    let mut typed = Vec::new();
    for flag in Flag::iter() {
        let spec = flag.spec();
        let positions = matches.indices_of(spec.long).into_iter().flatten();
        if !spec.value_names.is_empty() {
            // Each value has a position, and a use of the flag is where its first value is.
            let positions = positions.step_by(spec.value_names.len());
            let uses = matches.get_occurrences::<String>(spec.long).into_iter().flatten();
            for (position, values) in positions.zip(uses) {
                let values = values.map(String::as_str).collect();
                typed.push(TypedFlag { flag, position, values });
            }
        } else if matches.get_flag(spec.long) {
            for position in positions {
                let values = Vec::new();
                typed.push(TypedFlag { flag, position, values });
            }
        }
    }
    typed.sort_by_key(|one| one.position);
    typed
}

fn texts_of<'a>(typed: &[TypedFlag<'a>], flag: Flag) -> Vec<&'a str> {
    let uses = typed.iter().filter(|one| one.flag == flag);
    uses.map(TypedFlag::text).collect()
}

/// `paired` has the changes that several flags make together, each by the position of its first flag.
fn change_sources(typed: &[TypedFlag], mut paired: HashMap<usize, Change>) -> Vec<ChangeSource> {
    let has_hypothesis = typed.iter().any(|one| one.flag == Flag::Hypothesis);
    let mut findings = findings_by_hypothesis(typed).into_iter();
    let mut seen = HashSet::new();
    let mut sources = Vec::new();
    for one in typed {
        let is_repeat = !seen.insert(one.flag);
        let text = one.text();
        let set_state = |state| Change::SetState {
            item: text.to_owned(),
            state,
        };
        let note_under = |topic: Topic| Change::note(topic.heading(), text);
        let change = match one.flag {
            Flag::Done => set_state(State::Done),
            Flag::Start => set_state(State::Doing),
            Flag::Block => paired
                .remove(&one.position)
                .unwrap_or_else(|| set_state(State::Blocked)),
            Flag::Drop => set_state(State::Dropped),
            Flag::Reopen => set_state(State::Open),
            Flag::Edit => Change::Reword {
                item: one.values[0].to_owned(),
                text: text.to_owned(),
            },
            Flag::Add | Flag::Move => match paired.remove(&one.position) {
                Some(change) => change,
                None => continue,
            },
            // Each of these is part of the change for another flag.
            Flag::After | Flag::Under | Flag::Phase | Flag::Because => continue,

            // All uses of one of these flags make one change, at the place of the first.
            Flag::State | Flag::Next | Flag::Result if is_repeat => continue,
            Flag::State => Change::Replace {
                topic: Topic::State,
                text: texts_of(typed, Flag::State).join("\n\n"),
            },
            Flag::Next => Change::Replace {
                topic: Topic::Next,
                text: numbered_list(&texts_of(typed, Flag::Next)),
            },

            Flag::Decision => note_under(Topic::Decisions),
            Flag::Supersede => Change::Supersede {
                words: text.to_owned(),
                new_decisions: texts_of(typed, Flag::Decision).into_iter().map(str::to_owned).collect(),
            },
            Flag::Avoid => note_under(Topic::Avoid),
            Flag::Blocker => note_under(Topic::Blockers),
            Flag::Pin => note_under(Topic::Pinned),
            Flag::KeyFile => note_under(Topic::KeyFiles),
            Flag::Note => Change::note(one.values[0], text),
            Flag::RemoveNote => Change::RemoveNote(text.to_owned()),
            Flag::From => {
                sources.push(ChangeSource::Note(text.to_owned()));
                continue;
            }

            Flag::Hypothesis => Change::Hypothesis {
                text: Some(text.to_owned()),
                findings: findings.next().unwrap_or_default(),
            },
            // A result is part of the change for its `--hypothesis`, where there is one.
            Flag::Result if has_hypothesis => continue,
            Flag::Result => Change::Hypothesis {
                text: None,
                findings: findings.next().unwrap_or_default(),
            },

            Flag::Pause => Change::Pause(true),
            Flag::Unpause => Change::Pause(false),
            Flag::Reviewed => Change::Reviewed,
        };
        sources.push(ChangeSource::Flag(change));
    }
    sources
}

fn placing_flags<'a>(typed: &[TypedFlag<'a>]) -> Vec<PlacingFlag<'a>> {
    let mut flags = Vec::new();
    for one in typed {
        let text = one.text();
        let position = one.position;
        let beside = |relation| {
            let item = text.to_owned();
            PlacingFlag::Place(Place::Beside(Anchor { relation, item }))
        };
        let item = |verb| PlacingFlag::Item { verb, text, position };
        flags.push(match one.flag {
            Flag::Add => item(Verb::Add),
            Flag::Move => item(Verb::Move),
            Flag::After => beside(Relation::After),
            Flag::Under => beside(Relation::Under),
            Flag::Phase => PlacingFlag::Place(Place::Phase(text.to_owned())),
            _ => continue,
        });
    }
    flags
}

/// A `--because` explains each `--block` since the last one, or up to the next one if a reason is typed first.
fn blocks_with_reasons(typed: &[TypedFlag]) -> Result<HashMap<usize, Change>, &'static str> {
    let is_relevant = |one: &&TypedFlag| matches!(one.flag, Flag::Block | Flag::Because);
    let mut flags: Vec<&TypedFlag> = typed.iter().filter(is_relevant).collect();
    if flags.first().is_some_and(|first| first.flag == Flag::Because) {
        flags.reverse();
    }
    let mut changes = HashMap::new();
    for run in flags.split_inclusive(|one| one.flag == Flag::Because) {
        let Some((because, blocks)) = run.split_last() else {
            continue;
        };
        if because.flag != Flag::Because {
            continue;
        }
        if blocks.is_empty() {
            return Err("each --because needs a --block of its own");
        }
        for block in blocks {
            let item = block.text().to_owned();
            let reason = because.text().to_owned();
            changes.insert(block.position, Change::Block { item, reason });
        }
    }
    Ok(changes)
}

/// The findings for each `--hypothesis` in turn. A `--result` belongs to the one before it, else to the first.
fn findings_by_hypothesis(typed: &[TypedFlag]) -> Vec<Vec<String>> {
    let mut findings = Vec::new();
    let mut current = Vec::new();
    let mut has_hypothesis = false;
    for one in typed {
        if one.flag == Flag::Result {
            current.push(format!("Result: {}", one.text()));
        } else if one.flag == Flag::Hypothesis {
            if has_hypothesis {
                findings.push(std::mem::take(&mut current));
            }
            has_hypothesis = true;
        }
    }
    findings.push(current);
    findings
}

/// One step as it is, or several as a numbered list.
fn numbered_list(steps: &[&str]) -> String {
    if let [only] = steps {
        return (*only).to_owned();
    }
    let mut lines = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        lines.push(format!("{}. {}", index + 1, step.replace('\n', "\n   ")));
    }
    lines.join("\n")
}
