//! The usable part of a configuration that has a mistake in it, or a key from a later release.

use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
use yaml_serde::Value;

use super::{Config, limits};
use crate::check::Rule;
use crate::vocabulary::Topic;

/// After this many settings have been taken out, only `root` is kept.
const MAX_REMOVALS: usize = 64;

/// Every setting that this release understands.
pub fn known_settings(text: &str) -> Config {
    let has_settings = |text: &str| {
        if limits::exceeded(text).is_none() {
            without_mistakes(text)
        } else {
            None
        }
    };
    // With `root` alone the tasks are still found, however broken the rest of the file is.
    let root_line = text.lines().find(|line| line.starts_with("root:"));
    has_settings(text)
        .or_else(|| has_settings(root_line?))
        .unwrap_or_default()
}

fn without_mistakes(text: &str) -> Option<Config> {
    let mut settings: Value = yaml_serde::from_str(text).ok()?;
    // An error in a key that is an enum's variant has no path of its own, and would cost the whole table.
    keep_known_keys::<Topic>(settings.get_mut("sections"));
    keep_known_keys::<Rule>(settings.get_mut("check").and_then(|check| check.get_mut("rules")));
    for _ in 0..MAX_REMOVALS {
        match serde_path_to_error::deserialize(&settings) {
            Ok(config) => return Some(config),
            Err(error) => remove(&mut settings, &error.path().iter().collect::<Vec<_>>())?,
        }
    }
    None
}

fn keep_known_keys<Key: DeserializeOwned>(table: Option<&mut Value>) {
    if let Some(Value::Mapping(table)) = table {
        table.retain(|key, _| Key::deserialize(key).is_ok());
    }
}

/// Takes out the value at `path` or, where the path cannot be followed to its end, the deepest value on it.
fn remove(value: &mut Value, path: &[&Segment]) -> Option<()> {
    let (first, rest) = path.split_first()?;
    match (first, value) {
        (Segment::Map { key }, Value::Mapping(map)) => {
            if remove(map.get_mut(key.as_str())?, rest).is_none() {
                map.remove(key.as_str());
            }
        }
        (Segment::Seq { index }, Value::Sequence(list)) => {
            if remove(list.get_mut(*index)?, rest).is_none() {
                list.remove(*index);
            }
        }
        _ => return None,
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_settings_that_are_wrong_are_dropped() {
        let config = known_settings(
            "later: {a: 1}\nroot: notes\nbudget: 3\nteam: true\n\
             hooks: {later: true, save_after_tokens: 9}\n\
             check: {rules: {later-rule: error, plan-ahead: off}}\n\
             sections: {later_topic: [x], decisions: [rulings]}\n\
             reminders: [{prompt: [a]}, {say: Kept, later: 1}]\n",
        );
        assert_eq!(config.root, Some("notes".into()));
        assert_eq!(config.budget, Config::default().budget);
        assert!(config.team);
        assert_eq!(config.hooks.save_after_tokens, 9);
        assert_eq!(config.check.rules.len(), 1);
        assert!(config.sections.topic("Rulings").is_some());
        assert_eq!(
            config
                .reminders
                .iter()
                .map(|reminder| reminder.say.as_str())
                .collect::<Vec<_>>(),
            ["Kept"]
        );
    }

    #[test]
    fn the_root_outlives_broken_syntax_and_a_limit() {
        for rest in [
            "hooks:\n\tteam: [",
            "<<<<<<< HEAD\nteam: true\n=======",
            &"[".repeat(3000),
        ] {
            assert_eq!(
                known_settings(&format!("root: notes\n{rest}\n")).root,
                Some("notes".into()),
                "{rest}"
            );
        }
    }
}
