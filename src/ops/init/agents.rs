//! Which agents an `init` acts on, and which installs it must leave working.

use anyhow::Result;

use super::InitRequest;
use crate::advice::{Advice, Value, advice};
use crate::agent::setup::{Install, InstallAction, InstallSite, Plan, Scope, instruction_plan};
use crate::agent::{AGENTS, DEFAULT_AGENT};

pub struct Selection<'a> {
    /// What the request adds or takes out.
    pub chosen: Vec<Install<'a>>,
    /// Every other install there is, in any scope.
    pub staying: Vec<Install<'a>>,
}

impl<'a> Selection<'a> {
    pub fn new(site: &'a InstallSite, request: &InitRequest) -> Result<Self> {
        let existing = existing_installs(site);
        let in_scope = existing.iter().filter(|install| install.scope == request.scope);
        let keys = chosen_keys(request, in_scope.map(|install| install.setup.key).collect());
        Self::of(site, request.scope, &keys)
    }

    /// The agents with these keys, in one scope.
    pub fn of(site: &'a InstallSite, scope: Scope, keys: &[&str]) -> Result<Self> {
        let mut existing = existing_installs(site);
        let mut chosen = Vec::new();
        for agent in AGENTS.iter().filter(|agent| keys.contains(&agent.key())) {
            chosen.push(Install::new(agent.setup(), site, scope)?);
        }
        existing.retain(|install| install.scope != scope || !keys.contains(&install.setup.key));
        Ok(Self {
            chosen,
            staying: existing,
        })
    }

    pub fn plan<'s>(&self, site: &'s InstallSite, scope: Scope, action: InstallAction) -> Result<Plan<'s>> {
        let mut plan = Plan::new(site, scope, action);
        if plan.is_removing() {
            for file in self.staying.iter().flat_map(Install::skill_files) {
                plan.settle(&file);
            }
        }
        for install in &self.chosen {
            install.plan(&mut plan)?;
            for folder in install.folders()? {
                plan.tidy(&folder);
            }
        }
        if site.project.is_private {
            return Ok(plan);
        }
        if plan.is_removing() {
            instruction_plan::remove(&self.chosen, &self.staying, &mut plan)?;
        } else {
            instruction_plan::add(&self.chosen, &mut plan)?;
        }
        Ok(plan)
    }

    /// Whether the request takes the last agent out of the project's own files.
    pub fn empties_project(&self, request: &InitRequest) -> bool {
        request.action == InstallAction::Remove
            && request.scope == Scope::Project
            && self.staying.iter().all(|install| install.scope != Scope::Project)
    }

    /// Names each install that a removal leaves.
    pub fn advice_on_staying(&self) -> Vec<Advice> {
        let mut notes = Vec::new();
        for Install { setup, scope, .. } in &self.staying {
            let key = Value::Text(setup.key.to_owned());
            let removal = scope.init_call().named("agent", key).flag("remove");
            let remains = format!("devdocs is still set up for {}. `", setup.name);
            notes.push(advice![remains, removal, "` takes that out."]);
        }
        notes
    }

    /// Names each agent that the project seems to use, and that has no devdocs.
    pub fn advice_on_other_agents(&self, site: &InstallSite, scope: Scope) -> Vec<Advice> {
        // Only the default agent has a local scope.
        let scope = if scope == Scope::Local { Scope::User } else { scope };
        let mut notes = Vec::new();
        for agent in AGENTS {
            let setup = agent.setup();
            let is_chosen = self.chosen.iter().any(|install| install.setup.key == agent.key());
            if !is_chosen && setup.is_used_here(site) && !setup.is_set_up(site) {
                let seen = format!("This project has {}'s files too. `", agent.name());
                notes.push(advice![seen, setup.init_call(scope), "` sets it up."]);
            }
        }
        notes
    }
}

fn existing_installs<'a>(site: &'a InstallSite) -> Vec<Install<'a>> {
    let possible = AGENTS.iter().flat_map(|agent| agent.setup().installs(site));
    possible.filter(Install::is_installed).collect()
}

/// `installed` are the keys of the agents that the request's scope has.
fn chosen_keys(request: &InitRequest, mut installed: Vec<&'static str>) -> Vec<&'static str> {
    if !request.agents.is_empty() {
        return request.agents.iter().map(|agent| agent.key()).collect();
    }
    // Whoever approves commands or adds the merge driver in a project of other agents does not want one more.
    let is_for_an_extra = request.merge_driver || request.ask_approval.is_some();
    // A removal needs the default agent too, since its skills may be left over without its hooks.
    if !is_for_an_extra || installed.is_empty() || request.action == InstallAction::Remove {
        installed.push(DEFAULT_AGENT.key());
    }
    installed
}
