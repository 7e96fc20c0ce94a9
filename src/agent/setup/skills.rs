//! The skills that `init` installs. Each ends in a stamp of its content, which tells it from one that the user wrote or edited.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::plan::{GeneratedFile, Plan};
use super::stamp::StampComment;

/// The folder, in a project and in the home folder, whose `skills` several agents read.
pub const SHARED_FOLDER: &str = ".agents";

/// Where an agent reads skills from, which also decides their wording.
#[derive(Clone, Copy)]
pub enum SkillsFolder {
    /// The agent's own folder, in Claude Code's form.
    Own,
    /// [`SHARED_FOLDER`], in prose.
    Shared,
}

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

const STAMP: StampComment = StampComment {
    open: "<!-- ",
    close: " -->",
};

/// The starts of the lines that mean something only to Claude Code. Only its plan mode hands devdocs a plan.
const CLAUDE_ONLY_LINES: [&str; 3] = ["argument-hint:", "allowed-tools:", "For a plan from plan mode:"];

/// Words for Claude Code, each with what other agents get in their place.
const REWORDINGS: [(&str, &str); 6] = [
    ("!`devdocs ", "Run `devdocs "),
    (" 2>&1 || true`", "` first. \"Above\" means what it prints."),
    (
        "The user's words, if any: $ARGUMENTS",
        "The user's words, if any, are the rest of their request.",
    ),
    ("NAME --last-plan` in place", "NAME --plan -` in place"),
    ("run one of these", "run the command below"),
    ("For any other plan, with phases", "Write the plan with phases"),
];

impl Skill {
    /// The skill for Claude Code, which runs its commands and fills in its arguments.
    fn text(&self) -> String {
        STAMP.add_to(self.source)
    }

    /// The skill for an agent that only reads it.
    fn prose_text(&self) -> String {
        let is_for_all = |line: &&str| {
            !CLAUDE_ONLY_LINES
                .iter()
                .any(|start| line.trim_start().starts_with(start))
        };
        let lines: Vec<&str> = self.source.lines().filter(is_for_all).collect();
        let mut prose = lines.join("\n").replace("\n\n\n", "\n\n") + "\n";
        for (for_claude, for_others) in REWORDINGS {
            prose = prose.replace(for_claude, for_others);
        }
        STAMP.add_to(&prose)
    }

    /// `folder` is the one that holds `skills`.
    pub fn path_in(&self, folder: &Path) -> PathBuf {
        folder.join("skills").join(self.name).join("SKILL.md")
    }

    /// The user's command of the same name, which the skill would hide.
    fn command_path_in(&self, folder: &Path) -> PathBuf {
        folder.join("commands").join(format!("{}.md", self.name))
    }

    /// What lets the agent use the skill unasked.
    pub fn permission(&self) -> String {
        format!("Skill({})", self.name)
    }

    /// Whether the skill's name is taken by a skill or a command that devdocs never wrote.
    pub fn is_users_own(&self, folder: &Path, plan: &Plan) -> Result<bool> {
        Ok(match plan.read(&self.path_in(folder))? {
            Some(doc) => !STAMP.is_in(doc.text()),
            None => self.command_path_in(folder).exists(),
        })
    }

    pub fn plan(&self, kind: SkillsFolder, folder: &Path, plan: &mut Plan) -> Result<()> {
        let path = self.path_in(folder);
        let text = match kind {
            SkillsFolder::Own => {
                let users_command = self.command_path_in(folder);
                if !plan.is_removing() && users_command.exists() && plan.read(&path)?.is_none() {
                    let command = plan.display_path(&users_command);
                    let note = format!("Left /{} alone: {command} is your own.", self.name);
                    plan.notes.push(note.into());
                    return Ok(());
                }
                self.text()
            }
            SkillsFolder::Shared => {
                // Where Claude Code's folder of skills is a link to this one, the two would rewrite each other's text.
                let is_claudes = matches!(plan.read(&path)?, Some(doc) if doc.text() == self.text());
                if is_claudes && !plan.is_removing() {
                    return Ok(());
                }
                self.prose_text()
            }
        };
        plan.change_generated_file(GeneratedFile {
            path,
            text,
            is_untouched: |text| STAMP.is_untouched(text),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rewording_still_finds_its_words() {
        let for_claude = REWORDINGS.map(|(for_claude, _)| for_claude);
        for words in for_claude.iter().chain(&CLAUDE_ONLY_LINES) {
            assert!(ALL.iter().any(|skill| skill.source.contains(words)), "{words}");
        }
    }

    #[test]
    fn the_prose_relies_on_nothing_that_only_claude_code_does() {
        for skill in &ALL {
            let prose = skill.prose_text();
            assert!(prose.contains("Run `devdocs "), "{prose}");
            for claude_only in ["!`", "$ARGUMENTS", "allowed-tools", "--last-plan"] {
                assert!(!prose.contains(claude_only), "{prose}");
            }
        }
    }
}
