//! Which module uses which, read from the text of the source. Test code is left out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// From the top of the crate, such as `["task", "ids"]`.
pub type ModulePath = Vec<String>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    pub from: ModulePath,
    pub to: ModulePath,
}

/// Each module with every path that its code names, as it is written.
pub struct Source(BTreeMap<ModulePath, Vec<Vec<String>>>);

impl Source {
    pub fn of_this_crate() -> Self {
        let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let mut files = Vec::new();
        for entry in walkdir::WalkDir::new(&src)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file())
        {
            let name = entry
                .path()
                .strip_prefix(&src)
                .unwrap()
                .to_string_lossy()
                .replace('\\', "/");
            files.push((name, std::fs::read_to_string(entry.path()).unwrap()));
        }
        Self::of(files.iter().map(|(name, text)| (name.as_str(), text.as_str())))
    }

    /// `files` are names from `src/`, each with its text.
    pub fn of<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut modules = BTreeMap::new();
        for (name, text) in files {
            let Some(name) = name.strip_suffix(".rs") else { continue };
            let module: ModulePath = name
                .split('/')
                .filter(|part| *part != "mod")
                .map(str::to_owned)
                .collect();
            let is_test = module
                .iter()
                .any(|part| part == "tests" || part.ends_with("properties"));
            if name != "main" && !is_test {
                modules.insert(module, named_paths(text));
            }
        }
        Self(modules)
    }

    pub fn imports(&self) -> BTreeSet<Import> {
        let mut imports = BTreeSet::new();
        for (from, paths) in &self.0 {
            for path in paths {
                if let Some(to) = self.defining_module(from, path) {
                    imports.insert(Import { from: from.clone(), to });
                }
            }
        }
        imports
    }

    /// The top-level modules that name another crate.
    pub fn layers_using(&self, name: &str) -> Vec<&str> {
        let users = self
            .0
            .iter()
            .filter(|(_, paths)| paths.iter().any(|path| path[0] == name));
        users.map(|(module, _)| module[0].as_str()).collect()
    }

    /// Where the thing that `path` names in the module `from` is defined, if that is in this crate.
    fn defining_module(&self, from: &ModulePath, path: &[String]) -> Option<ModulePath> {
        let whole = self.whole_path(from, path)?;
        let length = (1..=whole.len()).rfind(|&length| self.0.contains_key(&whole[..length]))?;
        let module = whole[..length].to_vec();
        let Some(item) = whole.get(length) else {
            return Some(module);
        };
        // A parent often hands on what one of its children defines.
        for named in self.0[&module].iter().filter(|named| named.last() == Some(item)) {
            if self
                .whole_path(&module, named)
                .is_some_and(|path| path.len() > length + 1 && path.starts_with(&module))
            {
                return self.defining_module(&module, named);
            }
        }
        Some(module)
    }

    fn whole_path(&self, from: &ModulePath, path: &[String]) -> Option<ModulePath> {
        let steps_up = path.iter().take_while(|part| *part == "super").count();
        match path[0].as_str() {
            "crate" => Some(path[1..].to_vec()),
            "self" => Some([from, &path[1..]].concat()),
            "super" => Some([&from[..from.len().checked_sub(steps_up)?], &path[steps_up..]].concat()),
            _ => self
                .0
                .contains_key(&[from, &path[..1]].concat())
                .then(|| [from, path].concat()),
        }
    }
}

/// Every `a::b` in the code, with `a::{b, c}` written out.
fn named_paths(text: &str) -> Vec<Vec<String>> {
    let text = text.replace('\r', "");
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
    let code: Vec<&str> = code
        .lines()
        .map(|line| line.split("//").next().unwrap_or_default())
        .collect();
    let code = code.join("\n");
    let mut paths = Vec::new();
    // What stands before each open brace: a path's start such as `a::`, or nothing.
    let mut prefixes = vec![String::new()];
    let mut word = String::new();
    for character in code.chars().chain([' ']) {
        if character.is_alphanumeric() || character == '_' || character == ':' {
            word.push(character);
            continue;
        }
        let whole = format!("{}{word}", prefixes.last().map_or("", String::as_str));
        if character == '{' {
            prefixes.push(if word.ends_with("::") {
                whole.clone()
            } else {
                String::new()
            });
        }
        if !word.is_empty() && !word.ends_with("::") && whole.contains("::") {
            paths.push(whole.split("::").map(str::to_owned).collect());
        }
        if character == '}' {
            prefixes.pop();
        }
        word.clear();
    }
    paths
}
