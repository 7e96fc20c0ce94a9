//! What a rule is given, and what it gives back.

use std::cell::OnceCell;

use jiff::civil::Date;

use super::key_files::{self, KeyFile};
use super::{Backlog, History, Settings};
use crate::markdown::Document;
use crate::task::{Item, Rename, Role, Task};
use crate::text::shell_word;
use crate::vocabulary::dates;

/// A task under examination.
pub struct Subject<'a> {
    pub(super) task: &'a Task,
    pub(super) history: &'a dyn History,
    pub(super) settings: &'a Settings<'a>,
    key_files: OnceCell<Vec<KeyFile<'a>>>,
    unfinished: OnceCell<Vec<&'a Item>>,
}

impl<'a> Subject<'a> {
    pub fn new(task: &'a Task, history: &'a dyn History, settings: &'a Settings<'a>) -> Self {
        Self {
            task,
            history,
            settings,
            key_files: OnceCell::new(),
            unfinished: OnceCell::new(),
        }
    }

    pub(super) fn key_files(&self) -> &[KeyFile<'a>] {
        self.key_files.get_or_init(|| {
            let context = self.task.file(Role::Context);
            context
                .map(|file| key_files::find(&file.doc, self.settings.vocabulary, self.history))
                .unwrap_or_default()
        })
    }

    pub fn key_paths(&self) -> Vec<&'a str> {
        self.key_files().iter().map(|key| key.mention.path).collect()
    }

    /// The file that the items are in, if there are any.
    pub(super) fn list(&self) -> Option<&'a Document> {
        self.task
            .list_file()
            .filter(|_| !self.task.checklist.items.is_empty())
            .map(|file| &file.doc)
    }

    /// The items that are neither closed nor set aside.
    pub(super) fn unfinished(&self) -> &[&'a Item] {
        self.unfinished.get_or_init(|| {
            let (checklist, Some(doc)) = (&self.task.checklist, self.list()) else {
                return Vec::new();
            };
            checklist
                .items
                .iter()
                .filter(|item| !item.state.is_closed() && !checklist.is_set_aside(doc, item))
                .collect()
        })
    }

    pub(super) fn days_since(&self, date: Date) -> i64 {
        self.settings.today.duration_since(date).as_hours() / 24
    }

    /// The command `devdocs VERB TASK OPTIONS`.
    pub(super) fn command(&self, verb: &str, options: &str) -> String {
        self.settings
            .command(format!("{verb} {} {options}", crate::text::shell_word(&self.task.argument)).trim_end())
    }

    /// The command that sets the items' state with a flag such as `--done`.
    pub(super) fn set_state(&self, flag: &str, items: &[&Item]) -> String {
        let ids: Vec<&str> = items.iter().map(|item| item.id.as_str()).collect();
        self.command("update", &format!("{flag} {}", shell_word(&ids.join(","))))
    }

    /// The command that records that the notes still hold. `--reviewed` has nothing to change in notes that already
    /// bear today's date, so for those it adds a line that names the `occasion`.
    pub(super) fn confirm(&self, occasion: &str) -> String {
        let written = self
            .task
            .file(Role::Context)
            .and_then(|file| dates::last_updated(&file.doc));
        if written == Some(self.settings.today) {
            self.command(
                "update",
                &format!("--note Reviews {}", shell_word(&format!("Still true {occasion}"))),
            )
        } else {
            self.command("update", "--reviewed")
        }
    }

    /// A problem on an item's line.
    pub(super) fn at_item(&self, item: &Item, message: String) -> Problem {
        Problem::new(
            self.task.checklist.role,
            self.list().map_or(0, |doc| item.offset(doc)),
            message,
        )
    }

    /// A problem of the whole task, on the first line of the file that says most about its progress.
    pub(super) fn at_top(&self, message: String) -> Problem {
        let mut roles = [self.task.checklist.role, Role::Context, Role::Plan].into_iter();
        Problem::new(
            roles
                .find(|&role| self.task.file(role).is_some())
                .unwrap_or(Role::Tasks),
            0,
            message,
        )
    }
}

/// A finding as its rule sees it, before severities and `allow` comments apply.
pub struct Problem {
    pub role: Role,
    pub offset: usize,
    /// Another place in the file where an `allow` comment silences it, such as the heading above a group.
    pub cause: Option<usize>,
    pub message: String,
    pub help: String,
    pub command: Option<String>,
    pub remedy: Remedy,
}

/// What can be done about a problem without looking at it.
pub enum Remedy {
    /// Nothing: someone has to decide.
    Judgement,
    Merge,
    Rename(Rename),
    Archive(Backlog),
}

impl Problem {
    pub fn new(role: Role, offset: usize, message: String) -> Self {
        Self {
            role,
            offset,
            cause: None,
            message,
            help: String::new(),
            command: None,
            remedy: Remedy::Judgement,
        }
    }

    /// Adds a line of advice that ends in a command.
    pub fn run(self, purpose: &str, command: String) -> Self {
        let mut problem = self.advise(&format!("{purpose}: `{command}`"));
        problem.command.get_or_insert(command);
        problem
    }

    /// Adds a line of advice.
    pub fn advise(mut self, advice: &str) -> Self {
        self.help = if self.help.is_empty() {
            advice.to_owned()
        } else {
            format!("{}\n{advice}", self.help)
        };
        self
    }

    pub fn remedy(self, remedy: Remedy) -> Self {
        Self { remedy, ..self }
    }
}
