//! What `doctor` looks at for a [`CommonSetup`]: whether the hooks are all there, once, switched on and working.

use super::{COMMON_SCOPES, CommonSetup, Hooks, Setup};
use crate::advice::{Advice, advice};
use crate::agent::audit::{AuditItem, HookTrial, audit_commands, read_settings};
use crate::agent::install::hook_command::HookCommand;
use crate::agent::install::hook_settings::HookSettings;
use crate::agent::install::settings_file::SettingsFile;
use crate::agent::install::{InstallSite, Scope, plugin_script};
use crate::agent::{HOOKS_VARIABLE, hooks_are_switched_off};
use crate::sys::shell::ShellProgram;

pub fn run(setup: &CommonSetup, site: &InstallSite) -> Vec<AuditItem> {
    let mut items = match setup.hooks {
        Hooks::Settings(_) => audit_settings(setup, site),
        Hooks::Plugin(_) => COMMON_SCOPES
            .into_iter()
            .filter_map(|scope| audit_plugin(setup, site, scope))
            .collect(),
    };
    if hooks_are_switched_off() {
        items.push(AuditItem::hooks_disabled_by(&format!(
            "{HOOKS_VARIABLE}=off in the environment"
        )));
    }
    items.push(trial(setup).run());
    items
}

/// On Windows the plugin runs the hook in cmd, even where there is an `sh`.
fn trial(setup: &CommonSetup) -> HookTrial {
    let hook = HookCommand::for_agent(setup.key, Scope::Project);
    let (shell, command) = match setup.hooks {
        Hooks::Settings(format) => format.on_this_machine(&hook),
        Hooks::Plugin(_) if cfg!(windows) => (ShellProgram::Cmd, format!("{} || exit 0", hook.words)),
        Hooks::Plugin(_) => (ShellProgram::Posix("sh".into()), hook.for_sh()),
    };
    HookTrial {
        agent_name: setup.name,
        shell,
        command,
        payload: setup.trial_payload,
    }
}

/// Whether `init` would change the hooks that a scope has.
pub fn is_outdated(setup: &CommonSetup, site: &InstallSite, scope: Scope) -> bool {
    let Hooks::Plugin(source) = setup.hooks else {
        let place = setup.settings_place(site, scope);
        return place.is_some_and(|place| place.is(site, HookSettings::is_outdated));
    };
    let installed = setup.hook_path(site, scope).and_then(|path| site.read(scope, &path));
    matches!(installed, Ok(Some(doc)) if plugin_script::is_outdated(doc.text(), source))
}

fn run_init(setup: &CommonSetup, scope: Scope) -> Advice {
    advice!["run `", setup.init_call(scope), "`"]
}

fn audit_settings(setup: &CommonSetup, site: &InstallSite) -> Vec<AuditItem> {
    let mut items = Vec::new();
    let files = read_settings(site, &setup.settings_places(site), &mut items);
    for file in files.iter().filter(|file| file.settings.has_hooks()) {
        items.extend(audit_events(setup, file));
    }
    if items.is_empty() {
        let remedy = run_init(setup, Scope::Project);
        items.push(AuditItem::problem(
            "hooks",
            "the hooks are missing from every settings file",
            remedy,
        ));
    }
    items.extend((setup.audit_settings)(site, &files));
    items
}

fn audit_events(setup: &CommonSetup, file: &SettingsFile) -> Vec<AuditItem> {
    let mut missing = Vec::new();
    let mut doubled = Vec::new();
    for event in file.settings.events() {
        match file.settings.handlers(event).len() {
            0 => missing.push(event.name),
            1 => {}
            _ => doubled.push(event.name),
        }
    }
    let path = &file.display_path;
    let mut items = Vec::new();
    if !missing.is_empty() {
        let message = format!("the hook is missing for {}, in {path}", missing.join(", "));
        items.push(AuditItem::problem("hooks", message, run_init(setup, file.scope)));
    }
    if !doubled.is_empty() {
        let message = format!("the hook is doubled for {}, in {path}", doubled.join(", "));
        items.push(AuditItem::problem("hooks", message, "keep one for each event"));
    }
    if items.is_empty() {
        items.push(AuditItem::fine("hooks", format!("the hooks are in {path}")));
    }
    items.extend(audit_commands(file, setup.init_call(file.scope)));
    items
}

/// `None` for a scope without the plugin.
fn audit_plugin(setup: &CommonSetup, site: &InstallSite, scope: Scope) -> Option<AuditItem> {
    let path = setup.hook_path(site, scope).ok()?;
    let display_path = site.display_path(scope, &path);
    let doc = match site.read(scope, &path) {
        Ok(doc) => doc?,
        Err(error) => return Some(AuditItem::of_error("settings", &error)),
    };
    Some(if is_outdated(setup, site, scope) {
        AuditItem::out_of_date(&display_path, setup.init_call(scope))
    } else if plugin_script::is_untouched(doc.text()) {
        AuditItem::fine("hooks", format!("the plugin is in {display_path}"))
    } else {
        AuditItem::suggestion(
            "hooks",
            format!("{display_path} was edited, so it is neither checked nor brought up to date"),
            advice!["for devdocs's own, delete it and ", run_init(setup, scope)],
        )
    })
}
