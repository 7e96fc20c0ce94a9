//! The Claude Code plugin's files are what `init` writes. `UPDATE_DOCS=1 cargo test plugin` rewrites them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_has, assert_lacks};

const PLUGIN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/claude-plugin");
/// The one file in the plugin that is written by hand.
const README: &str = "README.md";
/// The stamp says that `init` wrote the file, which is not so in a plugin.
const SKILL_STAMP: &str = "\n<!-- devdocs init wrote";
/// One plugin serves every system, so it has the command that both `sh` and PowerShell read.
const HOOK_COMMAND: &str = "devdocs hook --plugin; exit 0";

fn pretty(value: &Value) -> String {
    format!("{value:#}\n")
}

/// The plugin's files by their paths in it.
fn files_from_init() -> BTreeMap<PathBuf, String> {
    let sandbox = Sandbox::with_git();
    sandbox.ok(&["init"]);
    let mut files = BTreeMap::new();

    let settings = sandbox.read(".claude/settings.json");
    let mut settings: Value = serde_json::from_str(&settings).unwrap();
    for entries in settings["hooks"].as_object_mut().unwrap().values_mut() {
        entries[0]["hooks"][0]["command"] = HOOK_COMMAND.into();
    }
    let hooks = pretty(&json!({"hooks": settings["hooks"]}));
    files.insert("hooks/hooks.json".into(), hooks);

    for skill in sandbox.dir.join(".claude/skills").read_dir().unwrap() {
        let path = format!("skills/{}/SKILL.md", skill.unwrap().file_name().display());
        let stamped = sandbox.read(&format!(".claude/{path}"));
        files.insert(path.into(), stamped.split_once(SKILL_STAMP).unwrap().0.to_owned());
    }

    let manifest = json!({
        "name": "devdocs",
        "version": env!("CARGO_PKG_VERSION"),
        "description": env!("CARGO_PKG_DESCRIPTION"),
        "author": {"name": "devdocs"},
        "license": env!("CARGO_PKG_LICENSE"),
    });
    files.insert(".claude-plugin/plugin.json".into(), pretty(&manifest));
    files.insert("LICENSE".into(), include_str!("../../LICENSE").to_owned());
    files
}

#[test]
fn the_plugin_holds_the_hooks_and_skills_that_init_writes() {
    let plugin = Path::new(PLUGIN);
    let expected = files_from_init();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        for (path, text) in &expected {
            fs::create_dir_all(plugin.join(path).parent().unwrap()).unwrap();
            fs::write(plugin.join(path), text).unwrap();
        }
    }
    let mut committed = BTreeMap::new();
    for entry in walkdir::WalkDir::new(plugin).into_iter().flatten() {
        let path = entry.path().strip_prefix(plugin).unwrap();
        if entry.file_type().is_file() && path != README {
            committed.insert(path.to_owned(), fs::read_to_string(entry.path()).unwrap());
        }
    }
    assert!(
        committed.keys().eq(expected.keys()),
        "the plugin should hold {:?}",
        expected.keys()
    );
    assert!(committed == expected, "run `UPDATE_DOCS=1 cargo test plugin`");
}

#[test]
fn doctor_accepts_the_plugin_in_place_of_init_while_it_is_enabled() {
    let sandbox = Sandbox::with_git();
    let enable = |path, is_on| sandbox.write(path, pretty(&json!({"enabledPlugins": {"devdocs@devdocs": is_on}})));
    enable("../../.claude/settings.json", true);
    assert_has(&sandbox.ok(&["doctor"]), &["the plugin"]);
    enable(".claude/settings.local.json", false);
    assert_has(&sandbox.run(&["doctor"]).out, &["the hooks are missing"]);
    enable(".claude/settings.local.json", true);
    sandbox.ok(&["init"]);
    assert_lacks(&sandbox.ok(&["doctor"]), &["doubled"]);
    sandbox.ok(&["init", "--remove"]);
    sandbox.write(".claude/settings.json", r#"{"disableAllHooks": true}"#);
    assert_has(&sandbox.run(&["doctor"]).out, &["the hooks are disabled"]);
}
