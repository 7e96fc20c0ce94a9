//! `init --private`. The notes go into a folder of the user's, and the hooks into the user's own settings: those are
//! the only ones that every agent reads in every worktree, and that `git clean` leaves alone.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::agents::Selection;
use super::{InitOutcome, InitRequest};
use crate::advice::{Advice, Argument, Call, Operation, advice};
use crate::agent::setup::{Install, InstallAction, InstallSite, Plan, Scope, Setup};
use crate::agent::{AGENTS, DEFAULT_AGENT};
use crate::error::ErrorKind;
use crate::git::Git;
use crate::ops::Context;
use crate::project::state::store::Store;
use crate::project::{Project, private};
use crate::sys::write::unwritable;
use crate::sys::{Changeset, Env, resolve_existing_part};
use crate::text::plural;
use crate::text::visible::PrintablePath;

/// Who relies on one agent's hooks in the user's settings. They go with the last private project, unless the user
/// wanted them anyway.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Dependants {
    private_folders: BTreeSet<PathBuf>,
    is_wanted_everywhere: bool,
}

impl Dependants {
    fn read(env: &Env, setup: &Setup) -> Self {
        Store::of_user(env, "private").read(setup.key)
    }

    fn write(&self, env: &Env, setup: &Setup) -> Result<()> {
        let record = (!self.private_folders.is_empty()).then_some(self);
        Store::of_user(env, "private").set(setup.key, record)
    }

    fn is_only(&self, folder: &Path) -> bool {
        !self.is_wanted_everywhere && self.private_folders.iter().eq([folder])
    }
}

/// Records whether `init --user` wants the hooks, which then stay when the last private project goes. Returns a note
/// for each agent whose hooks were taken from under a private project.
pub fn after_user_request(env: &Env, installs: &[Install], request: &InitRequest) -> Result<Vec<Advice>> {
    let is_adding = request.action == InstallAction::Add;
    let mut notes = Vec::new();
    for Install { setup, .. } in installs {
        // An agent that was only brought up to date was not asked for in every project.
        if is_adding && request.agents.is_empty() && !setup.is_default() {
            continue;
        }
        let mut dependants = Dependants::read(env, setup);
        dependants.is_wanted_everywhere = is_adding;
        dependants.write(env, setup)?;
        if !is_adding && !dependants.private_folders.is_empty() {
            let projects = plural(dependants.private_folders.len(), "private project");
            notes.push(advice![
                format!("{} no longer gets the notes and rules of {projects}. `", setup.name),
                Call::new(Operation::Init).flag("private"),
                "` there brings its hooks back."
            ]);
        }
    }
    Ok(notes)
}

/// The context as it is once the notes are private.
pub fn context_for(context: &Context, request: &InitRequest) -> Result<Context> {
    if request.merge_driver || request.scope == Scope::Local {
        return Err(ErrorKind::BadInput.error(
            "this repository's notes are private, and that would write into it",
            advice![
                "to end that first, run `",
                Call::new(Operation::Init).flag("remove"),
                "`"
            ],
        ));
    }
    let env = context.env.clone();
    let project = if context.project.is_private {
        context.project.clone()
    } else if request.action == InstallAction::Remove {
        return Err(ErrorKind::NotFound.error(
            "this project's notes are not private",
            advice!["nothing was changed; leave out ", Argument::Flag("private")],
        ));
    } else {
        let git = repository(&env.cwd)?;
        Project::private(&env, &git, &private::folder_to_use(&env, &git)?)?.obeying_others(&env)
    };
    let spelling = context.spelling;
    Ok(Context { env, project, spelling })
}

/// They may be the team's, so they are never moved.
pub fn advice_on_earlier_tasks(before: &Project, after: &Project) -> Option<Advice> {
    if !before.has_root || before.root == after.root {
        return None;
    }
    let old = before.display_path(&before.root);
    let new = after.root.printable();
    Some(format!("The tasks in {old} are no longer used. Move any of your own to {new}.").into())
}

fn repository(folder: &Path) -> Result<Git> {
    Git::around(folder).ok_or_else(|| {
        ErrorKind::NotFound.error(
            format!("{} is not in a git repository", folder.printable()),
            advice![
                "leave out ",
                Argument::Flag("private"),
                ": nothing here can be committed"
            ],
        )
    })
}

/// One request, in a project whose notes are private or are about to be.
pub struct PrivateSetup<'a> {
    site: &'a InstallSite<'a>,
    git: Git,
    action: InstallAction,
    /// The agents that gain or lose the folder.
    agents: Vec<Install<'a>>,
    /// The hooks and skills that are added or taken out.
    pub selection: Selection<'a>,
    stays_private: bool,
}

impl<'a> PrivateSetup<'a> {
    pub fn new(site: &'a InstallSite, request: &InitRequest) -> Result<Self> {
        let folder = &site.project.notes_home;
        let dependants = |setup| Dependants::read(site.env, setup);
        let mut in_use: Vec<&Setup> = AGENTS.iter().map(|agent| agent.setup()).collect();
        in_use.retain(|setup| dependants(setup).private_folders.contains(folder));
        let mut setups: Vec<&Setup> = request.agents.iter().map(|agent| agent.setup()).collect();
        if setups.is_empty() {
            setups.clone_from(&in_use);
        }
        if setups.is_empty() {
            setups.push(DEFAULT_AGENT.setup());
        }
        let is_adding = request.action == InstallAction::Add;
        let mut keys: Vec<&str> = Vec::new();
        let mut agents = Vec::new();
        for &setup in &setups {
            agents.push(Install::new(setup, site, Scope::User)?);
            if is_adding || dependants(setup).is_only(folder) {
                keys.push(setup.key);
            }
        }
        in_use.retain(|used| setups.iter().all(|setup| setup.key != used.key));
        Ok(Self {
            site,
            git: repository(&site.project.dir)?,
            action: request.action,
            agents,
            selection: Selection::of(site, Scope::User, &keys)?,
            stays_private: is_adding || !in_use.is_empty(),
        })
    }

    pub fn change_files(&self, dry_run: bool) -> Result<InitOutcome> {
        let had_hooks: Vec<bool> = self.agents.iter().map(Install::has_devdocs).collect();
        let mut outcome = super::apply(self.site, &self.agents, dry_run, || self.plan())?;
        outcome.notes.push(self.where_notes_are());
        if dry_run {
            return Ok(outcome);
        }
        let project = self.site.project;
        if self.action == InstallAction::Add {
            // A sandbox lets an agent into a folder only if that exists.
            fs::create_dir_all(project.active()).map_err(|error| unwritable(&project.root.printable(), &error))?;
        }
        for (install, had_hooks) in self.agents.iter().zip(had_hooks) {
            let mut dependants = Dependants::read(self.site.env, install.setup);
            if self.action == InstallAction::Add {
                dependants.is_wanted_everywhere |= had_hooks && dependants.private_folders.is_empty();
                dependants.private_folders.insert(project.notes_home.clone());
            } else {
                dependants.private_folders.remove(&project.notes_home);
            }
            dependants.write(self.site.env, install.setup)?;
        }
        Ok(outcome)
    }

    fn plan(&self) -> Result<(Changeset, Plan<'a>)> {
        let folder = &self.site.project.notes_home;
        let mut plan = self.selection.plan(self.site, Scope::User, self.action)?;
        self.require_outside("the private notes", folder)?;
        for install in &self.agents {
            if let Some(access) = &install.setup.folder_access {
                access.plan(install, folder, &mut plan)?;
            }
        }
        let mut changeset = std::mem::take(&mut plan.changeset);
        if self.action == InstallAction::Add {
            for file in &changeset.files {
                self.require_outside("your own settings for the agent", &file.path)?;
            }
        }
        private::plan_switch(&self.git, folder, self.stays_private, &mut changeset)?;
        Ok((changeset, plan))
    }

    fn require_outside(&self, what: &str, path: &Path) -> Result<()> {
        let real = |path: &Path| resolve_existing_part(path).unwrap_or_else(|| path.to_owned());
        if !real(path).starts_with(real(&self.git.top)) {
            return Ok(());
        }
        Err(ErrorKind::Forbidden.error(
            format!("{what} would change this repository, at {}", path.printable()),
            "nothing was changed; move that folder out of the repository, and run the command again",
        ))
    }

    fn where_notes_are(&self) -> Advice {
        let folder = self.site.project.notes_home.printable();
        if !self.stays_private {
            let again = Call::new(Operation::Init).flag("private");
            return advice![
                format!("The private notes stay in {folder}. `"),
                again,
                "` brings them back."
            ];
        }
        format!(
            "The notes, rules and config are private, in {folder}.\n  Every branch and worktree shares them, and git \
             has no copy.\n  The hooks are in your own settings, so they also run in other projects that have tasks."
        )
        .into()
    }
}
