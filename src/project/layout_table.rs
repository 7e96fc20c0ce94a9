//! The layouts of other workflows, as data: where tasks lie, which file has which role, and what the marks mean.

use crate::task::{Conventions, Marks, Role};

#[derive(Debug, PartialEq, Eq)]
pub struct Layout {
    /// As `layouts:` in the config spells it.
    pub name: &'static str,
    /// The folder of the project that has a folder for each task.
    pub home: &'static str,
    /// The folder in `home` that holds the archived tasks.
    pub archive: Option<&'static str>,
    /// How many folders deep in `home` a task may lie: in a group of tasks, or in another task as a part of it.
    pub levels: usize,
    /// A folder of each task that is the tool's own, and holds no parts.
    pub own_subfolder: Option<&'static str>,
    /// A task's folder starts with a number, as in `001-name` or `APP-001-name`.
    pub is_numbered: bool,
    /// A task's files may also lie at the top of the project, among all the others.
    pub may_lie_at_top: bool,
    /// The names that the plan may have, the usual one first.
    pub plans: &'static [&'static str],
    pub context: &'static str,
    pub tasks: &'static str,
    /// The files that the brief also draws on, each read like a file of that role. Nothing writes to them.
    pub references: &'static [(Role, &'static str)],
    pub conventions: Conventions,
    /// Where the tool finds its current task, in the order in which it looks.
    pub current: &'static [Pointer],
    /// Files beside the tasks file with its checksum, by which the tool tells that it is as the user approved it.
    pub attestations: &'static [&'static str],
    /// What to do in place of archiving or renaming a task with devdocs.
    pub how_to_move: &'static str,
}

/// Something that names a workflow's current task. A `file` is a path from the project's folder.
#[derive(Debug, PartialEq, Eq)]
pub enum Pointer {
    /// A JSON object, whose `key` gives the path of the task's folder.
    PathInJson { file: &'static str, key: &'static str },
    /// A file with the name of the task's folder.
    NameIn { file: &'static str },
    /// The branch, which starts with the same number as the task.
    BranchNumber,
}

const PLAIN: Conventions = Conventions {
    marks: Marks::Plain,
    has_tags: false,
    goal_titles: &[],
    goal_field: None,
};

const USUAL: Layout = Layout {
    name: "",
    home: "",
    archive: None,
    levels: 1,
    own_subfolder: None,
    is_numbered: false,
    may_lie_at_top: false,
    plans: &[],
    context: "context.md",
    tasks: "tasks.md",
    references: &[],
    conventions: PLAIN,
    current: &[],
    attestations: &[],
    how_to_move: "",
};

pub static LAYOUTS: [Layout; 4] = [
    Layout {
        name: "spec-kit",
        home: "specs",
        levels: 2,
        is_numbered: true,
        plans: &["spec.md"],
        references: &[(Role::Plan, "research.md"), (Role::Plan, "plan.md")],
        conventions: Conventions {
            has_tags: true,
            goal_titles: &["input"],
            goal_field: Some("**Input**:"),
            ..PLAIN
        },
        current: &[
            Pointer::PathInJson {
                file: ".specify/feature.json",
                key: "feature_directory",
            },
            Pointer::BranchNumber,
        ],
        how_to_move: "Spec Kit keeps a finished feature in specs/, and finds it by the name of its branch",
        ..USUAL
    },
    Layout {
        name: "openspec",
        home: "openspec/changes",
        archive: Some("archive"),
        levels: 3,
        own_subfolder: Some("specs"),
        plans: &["proposal.md"],
        references: &[(Role::Plan, "design.md")],
        conventions: Conventions {
            goal_titles: &["why"],
            ..PLAIN
        },
        how_to_move: "use OpenSpec: `openspec archive` also merges the change into the specs",
        ..USUAL
    },
    Layout {
        name: "kiro",
        home: ".kiro/specs",
        plans: &["requirements.md", "bugfix.md"],
        references: &[(Role::Plan, "design.md"), (Role::Plan, "research.md")],
        conventions: Conventions {
            marks: Marks::Kiro,
            goal_titles: crate::vocabulary::plan_words::INTRODUCTION_TITLES,
            ..PLAIN
        },
        how_to_move: "rename or remove the spec in Kiro",
        ..USUAL
    },
    Layout {
        name: "planning-with-files",
        home: ".planning",
        may_lie_at_top: true,
        context: "findings.md",
        tasks: "task_plan.md",
        references: &[(Role::Context, "progress.md")],
        conventions: Conventions {
            marks: Marks::PhaseStatus,
            ..PLAIN
        },
        current: &[Pointer::NameIn {
            file: ".planning/.active_plan",
        }],
        attestations: &[".attestation", ".plan-attestation"],
        how_to_move: "planning-with-files looks for its files by name; move or delete them when the work is over",
        ..USUAL
    },
];

/// Any Markdown file with boxes. It is only ever named by its path, and its notes go into a file named after it.
pub static ONE_FILE: Layout = Layout {
    name: "one-file",
    context: "-context.md",
    tasks: "",
    how_to_move: "move or rename the file yourself",
    ..USUAL
};

impl Layout {
    pub fn file_name(&self, role: Role) -> Option<&'static str> {
        match role {
            Role::Plan => self.plans.first().copied(),
            Role::Context => Some(self.context),
            Role::Tasks => Some(self.tasks),
        }
    }

    /// Whether the file is one that the layout gives a meaning.
    pub fn has_file(&self, name: &str) -> bool {
        [self.context, self.tasks].contains(&name)
            || self.plans.contains(&name)
            || self.references.iter().any(|(_, reference)| *reference == name)
    }

    /// Whether a folder of this name may be a task.
    pub fn accepts_folder(&self, name: &str) -> bool {
        !self.is_numbered || feature_number(name).is_some()
    }
}

/// What a feature's folder and its branches start with: `004`, `APP-004`, or a time such as `20260301-093000`.
pub fn feature_number(name: &str) -> Option<&str> {
    const MIN_DIGITS: usize = 3;
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let (before_last_word, _) = name.rsplit_once('-')?;
    let words: Vec<&str> = before_last_word.split('-').collect();
    let has_prefix = words[0].starts_with(|c: char| c.is_ascii_alphabetic());
    let start = usize::from(has_prefix);
    let first = words
        .get(start)
        .filter(|word| word.len() >= MIN_DIGITS && is_number(word))?;
    // A longer number may be the start of a date.
    let numbers = if first.len() > MIN_DIGITS {
        words[start..].iter().take_while(|word| is_number(word)).count()
    } else {
        1
    };
    Some(&name[..words[..start + numbers].join("-").len()])
}

/// A layout that the config names.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct NamedLayout(pub &'static Layout);

impl TryFrom<String> for NamedLayout {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let layout = LAYOUTS.iter().find(|layout| layout.name == name);
        layout.map(Self).ok_or_else(|| {
            let known: Vec<&str> = LAYOUTS.iter().map(|layout| layout.name).collect();
            format!("{name:?} is not a layout; the layouts are {}", known.join(", "))
        })
    }
}
