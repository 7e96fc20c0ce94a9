//! The source keeps to its layers: an import goes only down, and no two modules import each other.

mod imports;

use std::collections::{BTreeMap, BTreeSet};

use self::imports::{Import, ModulePath, Source};

/// From the bottom up, as in docs/dev/architecture.md. Modules on one level do not import each other.
const LAYERS: [&[&str]; 16] = [
    &["advice"],
    &["error"],
    &["text"],
    &["markdown"],
    &["vocabulary"],
    &["task"],
    &["journal"],
    &[
        "edit", "merge", "brief", "recap", "check", "search", "report", "capture", "adr", "handoff", "rules",
    ],
    &["lesson"],
    &["sys"],
    &["git"],
    &["project"],
    &["agent"],
    &["ops"],
    &["session", "wording"],
    &["cli", "mcp"],
];

/// Only a front end parses arguments or paints.
const FRONT_END_CRATES: [&str; 3] = ["clap", "clap_complete", "anstyle"];

fn level(module: &ModulePath) -> usize {
    let top = module[0].as_str();
    LAYERS
        .iter()
        .position(|layer| layer.contains(&top))
        .unwrap_or_else(|| panic!("{top} is in no layer"))
}

fn upward_or_sideways(source: &Source) -> Vec<String> {
    let mut faults = Vec::new();
    for Import { from, to } in source.imports() {
        if from[0] != to[0] && level(&to) >= level(&from) {
            faults.push(format!("{} imports {}", from.join("::"), to.join("::")));
        }
    }
    faults
}

/// The modules that import themselves through their siblings. A module and its parent may use each other.
fn in_circles(source: &Source) -> Vec<String> {
    let mut siblings_used: BTreeMap<ModulePath, BTreeSet<ModulePath>> = BTreeMap::new();
    for Import { from, to } in source.imports() {
        if let Some(fork) = from.iter().zip(&to).position(|(a, b)| a != b) {
            siblings_used
                .entry(from[..=fork].to_vec())
                .or_default()
                .insert(to[..=fork].to_vec());
        }
    }
    let reaches_itself = |start: &&ModulePath| {
        let mut reached = BTreeSet::new();
        let mut to_visit = vec![*start];
        while let Some(module) = to_visit.pop() {
            to_visit.extend(
                siblings_used
                    .get(module)
                    .into_iter()
                    .flatten()
                    .filter(|used| reached.insert(*used)),
            );
        }
        reached.contains(start)
    };
    siblings_used
        .keys()
        .filter(reaches_itself)
        .map(|module| module.join("::"))
        .collect()
}

#[test]
fn no_import_goes_up_or_sideways() {
    assert_eq!(upward_or_sideways(&Source::of_this_crate()), [""; 0]);
}

#[test]
fn no_two_modules_import_each_other() {
    assert_eq!(in_circles(&Source::of_this_crate()), [""; 0]);
}

#[test]
fn only_the_front_end_parses_arguments_or_paints() {
    let source = Source::of_this_crate();
    let users: BTreeSet<&str> = FRONT_END_CRATES
        .iter()
        .flat_map(|name| source.layers_using(name))
        .collect();
    assert_eq!(users, BTreeSet::from(["cli"]));
}

#[test]
fn only_the_mcp_server_uses_its_protocol_or_a_runtime() {
    let source = Source::of_this_crate();
    for name in ["rmcp", "tokio"] {
        assert_eq!(BTreeSet::from_iter(source.layers_using(name)), BTreeSet::from(["mcp"]));
    }
}

#[test]
fn a_wrong_import_is_found_however_it_is_written() {
    let source = Source::of([
        ("task/mod.rs", "mod a;\nmod b;\npub use b::Thing;"),
        (
            "task/a.rs",
            "use super::{Thing, Other as Renamed};\nuse crate::{text, edit::{self, Editor}};",
        ),
        ("task/b.rs", "// use crate::cli;\nfn f() { super::a::g() }"),
        (
            "edit/mod.rs",
            "fn f() { crate::merge::g() }\n#[cfg(test)]\nmod tests {\n use crate::cli; }",
        ),
        ("merge/mod.rs", ""),
        ("text/mod.rs", ""),
        ("cli/mod.rs", ""),
    ]);
    assert_eq!(
        upward_or_sideways(&source),
        ["edit imports merge", "task::a imports edit"]
    );
    assert_eq!(in_circles(&source), ["task::a", "task::b"]);
}
