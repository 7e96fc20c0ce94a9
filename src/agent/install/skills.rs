//! The skills that `init` installs. Each ends in a stamp of its content, which tells it from one that the user wrote or edited.

use super::content_stamp;

pub struct Skill {
    pub name: &'static str,
    source: &'static str,
}

pub const ALL: [Skill; 5] = [
    Skill {
        name: "create-dev-docs",
        source: include_str!("../../../templates/skills/create-dev-docs.md"),
    },
    Skill {
        name: "update-dev-docs",
        source: include_str!("../../../templates/skills/update-dev-docs.md"),
    },
    Skill {
        name: "continue-dev-docs",
        source: include_str!("../../../templates/skills/continue-dev-docs.md"),
    },
    Skill {
        name: "dev-docs-status",
        source: include_str!("../../../templates/skills/dev-docs-status.md"),
    },
    Skill {
        name: "handoff",
        source: include_str!("../../../templates/skills/handoff.md"),
    },
];

const STAMP_PREFIX: &str = "<!-- devdocs init wrote this file, and leaves it alone once it is edited: ";

impl Skill {
    pub fn text(&self) -> String {
        format!("{}\n{STAMP_PREFIX}{} -->\n", self.source, content_stamp(self.source))
    }
}

/// Whether `text` is a skill as some version of devdocs wrote it.
pub fn is_untouched(text: &str) -> bool {
    text.rsplit_once(STAMP_PREFIX)
        .is_some_and(|(source, rest)| rest.trim_end() == format!("{} -->", content_stamp(source)))
}
