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
    /// A task's folder starts with a number, as in `001-name`.
    pub is_numbered: bool,
    /// A task's files may also lie at the top of the project, among all the others.
    pub may_lie_at_top: bool,
    pub plan: Option<&'static str>,
    pub context: &'static str,
    pub tasks: &'static str,
    /// The files that the brief also draws on, each read like a file of that role. Nothing writes to them.
    pub references: &'static [(Role, &'static str)],
    pub conventions: Conventions,
    /// What to do in place of archiving or renaming a task with devdocs.
    pub how_to_move: &'static str,
}

const PLAIN: Conventions = Conventions {
    marks: Marks::Plain,
    has_tags: false,
    goal_titles: &[],
    goal_field: None,
};

pub static LAYOUTS: [Layout; 4] = [
    Layout {
        name: "spec-kit",
        home: "specs",
        archive: None,
        is_numbered: true,
        may_lie_at_top: false,
        plan: Some("spec.md"),
        context: "context.md",
        tasks: "tasks.md",
        references: &[(Role::Plan, "research.md"), (Role::Plan, "plan.md")],
        conventions: Conventions {
            has_tags: true,
            goal_titles: &["input"],
            goal_field: Some("**Input**:"),
            ..PLAIN
        },
        how_to_move: "Spec Kit keeps a finished feature in specs/, and finds it by the name of its branch",
    },
    Layout {
        name: "openspec",
        home: "openspec/changes",
        archive: Some("archive"),
        is_numbered: false,
        may_lie_at_top: false,
        plan: Some("proposal.md"),
        context: "context.md",
        tasks: "tasks.md",
        references: &[(Role::Plan, "design.md")],
        conventions: Conventions {
            goal_titles: &["why"],
            ..PLAIN
        },
        how_to_move: "use OpenSpec: `openspec archive` also merges the change into the specs",
    },
    Layout {
        name: "kiro",
        home: ".kiro/specs",
        archive: None,
        is_numbered: false,
        may_lie_at_top: false,
        plan: Some("requirements.md"),
        context: "context.md",
        tasks: "tasks.md",
        references: &[(Role::Plan, "design.md"), (Role::Plan, "research.md")],
        conventions: Conventions {
            marks: Marks::Kiro,
            goal_titles: crate::vocabulary::plan_words::INTRODUCTION_TITLES,
            ..PLAIN
        },
        how_to_move: "rename or remove the spec in Kiro",
    },
    Layout {
        name: "planning-with-files",
        home: ".planning",
        archive: None,
        is_numbered: false,
        may_lie_at_top: true,
        plan: None,
        context: "findings.md",
        tasks: "task_plan.md",
        references: &[(Role::Context, "progress.md")],
        conventions: Conventions {
            marks: Marks::PhaseStatus,
            ..PLAIN
        },
        how_to_move: "planning-with-files looks for its files by name; move or delete them when the work is over",
    },
];

/// Any Markdown file with boxes. It is only ever named by its path, and its notes go into a file named after it.
pub static ONE_FILE: Layout = Layout {
    name: "one-file",
    home: "",
    archive: None,
    is_numbered: false,
    may_lie_at_top: false,
    plan: None,
    context: "-context.md",
    tasks: "",
    references: &[],
    conventions: PLAIN,
    how_to_move: "move or rename the file yourself",
};

impl Layout {
    pub fn file_name(&self, role: Role) -> Option<&'static str> {
        match role {
            Role::Plan => self.plan,
            Role::Context => Some(self.context),
            Role::Tasks => Some(self.tasks),
        }
    }

    /// Whether the file is one that the layout gives a meaning.
    pub fn has_file(&self, name: &str) -> bool {
        Role::ALL.into_iter().any(|role| self.file_name(role) == Some(name))
            || self.references.iter().any(|(_, reference)| *reference == name)
    }

    /// Whether a folder of this name in `home` may be a task.
    pub fn accepts_folder(&self, name: &str) -> bool {
        const MIN_DIGITS: usize = 3;
        let digits = name.bytes().take_while(u8::is_ascii_digit).count();
        Some(name) != self.archive && (!self.is_numbered || digits >= MIN_DIGITS && name[digits..].starts_with('-'))
    }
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
