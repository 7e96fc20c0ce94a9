//! What `doctor` looks at in every agent: whether the hooks are all there, once, up to date and switched on.

use super::hook_command::BARE_HOOK_COMMAND;
use super::settings_file::SettingsFile;
use super::{AuditItem, Hooks, Install, InstallSite, Scope, Setup, plugin_script, trial};
use crate::advice::{Advice, advice};
use crate::agent::{HOOKS_VARIABLE, hooks_are_switched_off};

/// The whole audit of an agent in which each scope's hooks must be complete by themselves.
pub fn audit_each_scope(setup: &Setup, site: &InstallSite) -> Vec<AuditItem> {
    let mut items = match setup.hooks {
        Hooks::Settings(_) => audit_settings(setup, site),
        Hooks::Plugin(_) => setup
            .installs(site)
            .filter_map(|install| audit_plugin(&install))
            .collect(),
    };
    items.extend(disabled_by_environment());
    items.push(trial::run(setup));
    items
}

fn audit_settings(setup: &Setup, site: &InstallSite) -> Vec<AuditItem> {
    let mut items = Vec::new();
    let files = setup.read_settings(site, &mut items);
    for file in files.iter().filter(|file| file.settings.has_hooks()) {
        let faults = audit_events(setup, &[file]);
        if faults.is_empty() {
            items.push(hooks_found(&[file]));
        }
        items.extend(faults);
        items.extend(audit_commands(setup, file));
    }
    if items.is_empty() {
        items.push(no_hooks_found(setup));
    }
    items.extend((setup.audit_settings)(site, &files));
    items
}

/// The events for which these files together run the hook not at all, or twice.
pub fn audit_events(setup: &Setup, files: &[&SettingsFile]) -> Vec<AuditItem> {
    let Some(first) = files.first() else {
        return Vec::new();
    };
    let format = first.settings.format();
    let mut missing = Vec::new();
    let mut doubled = Vec::new();
    for event in format.events {
        let handlers = files.iter().flat_map(|file| file.settings.handlers(event));
        let mut commands: Vec<String> = handlers.map(|handler| handler.command).collect();
        if format.merges_scopes {
            commands.sort();
            commands.dedup();
        }
        match commands.len() {
            0 if event.is_late_addition && files.iter().any(|file| file.settings.is_installed()) => {}
            0 => missing.push(event.name),
            1 => {}
            _ => doubled.push(event.name),
        }
    }

    let paths = display_paths(files);
    let mut items = Vec::new();
    if !missing.is_empty() {
        let mut message = format!("the hook is missing for {}", missing.join(", "));
        if !format.merges_scopes {
            message += &format!(", in {paths}");
        }
        items.push(AuditItem::problem("hooks", message, run_init(setup, first.scope)));
    }
    if !doubled.is_empty() {
        let message = format!("the hook is doubled for {}, in {paths}", doubled.join(", "));
        let remedy = if format.merges_scopes {
            format!("keep one `{BARE_HOOK_COMMAND}` command for each event")
        } else {
            "keep one for each event".to_owned()
        };
        items.push(AuditItem::problem("hooks", message, remedy));
    }
    items
}

/// How the commands that `init` wrote in a file suit this version and this machine.
pub fn audit_commands(setup: &Setup, file: &SettingsFile) -> Option<AuditItem> {
    let init = setup.init_call(file.scope);
    let path = &file.display_path;
    let for_sh = format!("the command in {path} is for sh");
    match (file.settings.has_old_command(), file.settings.needs_sh()) {
        (true, true) if cfg!(windows) => Some(AuditItem::problem(
            "hooks",
            format!("{for_sh}, and here the hooks run in PowerShell"),
            advice!["run `", init, "`, which writes one for both"],
        )),
        (true, _) => Some(AuditItem::out_of_date(path, init)),
        _ if file.settings.lacks_additions() => Some(AuditItem::out_of_date(path, init)),
        (false, true) if file.scope == Scope::Project => Some(AuditItem::fine(
            "hooks",
            advice![
                for_sh,
                "; a teammate whose hooks run in PowerShell runs `",
                init,
                "` there"
            ],
        )),
        (false, _) => None,
    }
}

/// `None` for a scope without the plugin.
fn audit_plugin(install: &Install) -> Option<AuditItem> {
    let Install { setup, site, scope, .. } = *install;
    let display_path = site.display_path(scope, &install.hook_path);
    let doc = match site.read(scope, &install.hook_path) {
        Ok(doc) => doc?,
        Err(error) => return Some(AuditItem::of_error("settings", &error)),
    };
    Some(if install.is_outdated() {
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

pub fn hooks_found(files: &[&SettingsFile]) -> AuditItem {
    AuditItem::fine("hooks", format!("the hooks are in {}", display_paths(files)))
}

pub fn no_hooks_found(setup: &Setup) -> AuditItem {
    let remedy = run_init(setup, Scope::Project);
    AuditItem::problem("hooks", "the hooks are missing from every settings file", remedy)
}

pub fn disabled_by_environment() -> Option<AuditItem> {
    hooks_are_switched_off().then(|| AuditItem::hooks_disabled_by(&format!("{HOOKS_VARIABLE}=off in the environment")))
}

pub fn display_paths(files: &[&SettingsFile]) -> String {
    let paths: Vec<&str> = files.iter().map(|file| file.display_path.as_str()).collect();
    paths.join(" and ")
}

fn run_init(setup: &Setup, scope: Scope) -> Advice {
    advice!["run `", setup.init_call(scope), "`"]
}
