//! The manual stays true: its examples are run, its links lead somewhere, and its pictures and command reference are
//! made from what devdocs prints.

mod help;
mod links;
mod pictures;
#[cfg(unix)]
mod readme;
mod svg;

use std::path::{Path, PathBuf};

use crate::support::Sandbox;

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: &str) -> String {
    std::fs::read_to_string(in_checkout(path)).unwrap()
}

/// Fails unless the file holds `generated`. With `UPDATE_DOCS` set, the file is rewritten first.
#[track_caller]
fn assert_current(path: &str, generated: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(in_checkout(path), generated).unwrap();
    }
    assert!(
        read(path) == generated,
        "{path} is out of date: run `UPDATE_DOCS=1 cargo test manual`"
    );
}

#[test]
fn the_configuration_page_shows_a_config_that_loads() {
    let sandbox = Sandbox::new();
    let page = read("docs/configuration.md");
    sandbox.write(
        ".devdocs/config.yaml",
        page.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap(),
    );
    sandbox.ok(&["create", "a"]);
}

#[test]
fn the_changelogs_newest_release_is_this_version() {
    let changelog = read("CHANGELOG.md");
    let mut headings = changelog.lines().filter_map(|line| line.strip_prefix("## "));
    let newest = headings.find(|heading| *heading != "Unreleased");
    assert_eq!(newest, Some(env!("CARGO_PKG_VERSION")));
}

#[test]
fn the_architecture_page_has_every_layer_and_names_only_files_that_exist() {
    let page = read("docs/dev/architecture.md");
    let code_spans: Vec<_> = page.split('`').skip(1).step_by(2).collect();
    for entry in in_checkout("src").read_dir().unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let is_named = code_spans.iter().any(|span| span.trim_end_matches('/') == name);
        assert!(is_named || name == "main.rs", "src/{name} is not on the page");
    }
    for path in code_spans
        .iter()
        .filter(|span| span.contains('/') && span.ends_with(".rs"))
    {
        let exists = in_checkout(path).exists() || in_checkout("src").join(path).exists();
        assert!(exists, "{path} does not exist");
    }
}
