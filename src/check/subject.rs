//! What a rule is given: a task, its history, and helpers to place a problem and to build its advice.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use enum_map::EnumMap;
use jiff::civil::Date;

use super::CheckSettings;
use super::allow::Allowances;
use super::history::{Answer, History};
use super::key_files::{self, KeyFile};
use super::problem::Problem;
use crate::advice::{Call, Operation, Value};
use crate::markdown::Document;
use crate::task::{Item, Role, Task, paths};
use crate::vocabulary::dates;

pub(super) const HOURS_PER_DAY: i64 = 24;

/// A task under examination.
pub struct Subject<'a> {
    pub(super) task: &'a Task,
    pub(super) history: &'a dyn History,
    pub(super) settings: &'a CheckSettings<'a>,
    /// Whether any of the task's files holds a merge conflict.
    pub(super) has_conflict: bool,
    /// Whether the run is about a change that did no work on this task's notes.
    pub(super) is_bystander: bool,
    /// What is wrong with the `allow` comments.
    pub(super) allow_mistakes: Vec<String>,
    allowances: EnumMap<Role, Allowances>,
    key_files: OnceCell<Vec<KeyFile<'a>>>,
    /// The paths that the notes give only the end of, by the folders that they leave out.
    paths_by_start: OnceCell<HashMap<String, HashSet<&'a str>>>,
}

impl<'a> Subject<'a> {
    pub fn new(task: &'a Task, history: &'a dyn History, settings: &'a CheckSettings<'a>) -> Self {
        let has_conflict = task.files().any(|(_, file)| file.doc.conflict().is_some());
        let mut allow_mistakes = Vec::new();
        let mut allowances: EnumMap<Role, Allowances> = EnumMap::default();
        for (role, file) in task.files() {
            allowances[role] = Allowances::read(file, &mut allow_mistakes);
        }
        Self {
            is_bystander: history.is_bystander(),
            allow_mistakes,
            allowances,
            task,
            history,
            settings,
            has_conflict,
            key_files: OnceCell::new(),
            paths_by_start: OnceCell::new(),
        }
    }

    pub(super) fn key_files(&self) -> &[KeyFile<'a>] {
        self.key_files.get_or_init(|| match self.context_doc() {
            Some(doc) => key_files::find(doc, self.settings.vocabulary, self.history),
            None => Vec::new(),
        })
    }

    /// Whether the run has any business with the task. With a bystander it has, if a path that the task names changed.
    pub fn is_concerned(&self) -> bool {
        if !self.is_bystander {
            return true;
        }
        let mut named = self.key_paths();
        if let Some(doc) = self.items_doc() {
            for item in self.task.checklist.items.iter().filter(|item| item.is_unfinished()) {
                let mentions = paths::mentions_in(doc, &doc.blocks()[item.source.block].text);
                named.extend(mentions.iter().map(|mention| mention.path));
            }
        }
        named.iter().any(|path| self.history.is_in_range(path))
    }

    /// Whether a fault of this path is the run's business. In a bystander, only what the change did to it is.
    pub(super) fn answers_for(&self, path: &str) -> bool {
        !self.is_bystander || self.history.is_in_range(path)
    }

    /// Whether the file that a path leads to is the one that is meant. Where the path is only its end, it may as well be
    /// another package's or another project's, unless the notes name the rest, or leave it out of another path too.
    pub(super) fn surely_means_one_file(&self, path: &str) -> bool {
        let Some(folders) = self.history.omitted_folders(path) else {
            return true;
        };
        let paths_by_start = self.paths_by_start.get_or_init(|| self.group_paths_by_start());
        paths_by_start.get(&folders).is_some_and(|paths| paths.len() > 1)
            || self.task.files().any(|(_, file)| file.doc.text().contains(&folders))
    }

    fn group_paths_by_start(&self) -> HashMap<String, HashSet<&'a str>> {
        let mut groups: HashMap<String, HashSet<&str>> = HashMap::new();
        let mentions = self.task.files().flat_map(|(_, file)| paths::mentions(file.doc.text()));
        for mention in mentions.filter(|mention| self.history.exists(mention.path) == Answer::Yes) {
            if let Some(folders) = self.history.omitted_folders(mention.path) {
                groups.entry(folders).or_default().insert(mention.path);
            }
        }
        groups
    }

    /// Whether a comment silences the rule, given by its name, at this place.
    pub(super) fn is_allowed(&self, rule: &'static str, role: Role, offset: usize) -> bool {
        let file = self.task.file(role);
        file.is_some_and(|file| self.allowances[role].covers(rule, file.doc.line_number(offset)))
    }

    pub(super) fn key_paths(&self) -> Vec<&'a str> {
        self.key_files().iter().map(|key_file| key_file.mention.path).collect()
    }

    pub(super) fn context_doc(&self) -> Option<&'a Document> {
        Some(&self.task.file(Role::Context)?.doc)
    }

    /// The document that the items are in, if there are any.
    pub(super) fn items_doc(&self) -> Option<&'a Document> {
        if self.task.checklist.items.is_empty() {
            return None;
        }
        Some(&self.task.list_file()?.doc)
    }

    pub(super) fn days_since(&self, date: Date) -> i64 {
        self.settings.today.duration_since(date).as_hours() / HOURS_PER_DAY
    }

    /// A problem on an item's line.
    pub(super) fn at_item(&self, item: &Item, message: String) -> Problem {
        let offset = self.items_doc().map_or(0, |doc| item.offset(doc));
        Problem::new(self.task.checklist.role, offset, message)
    }

    /// A problem of the whole task, on the first line of the file that says most about its progress.
    pub(super) fn at_top(&self, message: String) -> Problem {
        let preferred = [self.task.checklist.role, Role::Context, Role::Plan];
        let role = preferred.into_iter().find(|&role| self.task.file(role).is_some());
        Problem::new(role.unwrap_or(Role::Tasks), 0, message)
    }

    /// The operation on this task.
    pub(super) fn call(&self, operation: Operation) -> Call {
        Call::on_task(operation, &self.task.argument)
    }

    /// The update that sets the items' state, through an argument such as `done`.
    pub(super) fn set_state(&self, argument: &'static str, items: &[&Item]) -> Call {
        let ids: Vec<&str> = items.iter().map(|item| item.id.as_str()).collect();
        self.call(Operation::Update).named(argument, Value::Text(ids.join(",")))
    }

    /// The update that records that the notes still hold. A review has nothing to change in notes that already bear
    /// today's date, so for those the update adds a line that names the `occasion`.
    pub(super) fn confirm_notes(&self, occasion: &str) -> Call {
        let update = self.call(Operation::Update);
        if self.context_doc().and_then(dates::last_updated) != Some(self.settings.today) {
            return update.flag("reviewed");
        }
        update
            .named("note", Value::Text("Reviews".to_owned()))
            .positional(Value::Text(format!("Still true {occasion}")))
    }
}
