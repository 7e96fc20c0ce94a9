//! The folders that Codex's sandbox lets a command write in, beside the project. The user's `config.toml` lists them.

use anyhow::{Result, anyhow};
use serde::Deserialize;
use toml::Spanned;

use crate::agent::setup::InstallAction;
use crate::agent::setup::folder_access::FolderAccess;

pub const WRITABLE_ROOTS: FolderAccess = FolderAccess {
    file: "config.toml",
    setting: "sandbox_workspace_write.writable_roots",
    change: |_, text, folder, action| change(text, folder, action),
};

const HEADER: &str = "[sandbox_workspace_write]";

#[derive(Deserialize)]
struct Config {
    sandbox_workspace_write: Option<Spanned<Sandbox>>,
}

#[derive(Deserialize)]
struct Sandbox {
    writable_roots: Option<Spanned<Vec<Spanned<String>>>>,
}

fn change(text: &str, folder: &str, action: InstallAction) -> Result<String> {
    let table = parse(text)?.sandbox_workspace_write;
    let roots = table.as_ref().and_then(|table| table.get_ref().writable_roots.as_ref());
    let listed = roots.and_then(|roots| roots.get_ref().iter().find(|root| root.get_ref() == folder));
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let new_table = |list: &str| format!("{newline}{HEADER}{newline}writable_roots = [{list}]{newline}");
    // A JSON string is a TOML string too.
    let quoted = serde_json::to_string(folder)?;
    let mut new = text.to_owned();
    match (action, listed) {
        (InstallAction::Add, Some(_)) | (InstallAction::Remove, None) => {}
        (InstallAction::Add, None) => match (&table, roots) {
            (_, Some(roots)) if roots.get_ref().is_empty() => new.insert_str(roots.span().start + 1, &quoted),
            (_, Some(roots)) => new.insert_str(roots.span().start + 1, &format!("{quoted}, ")),
            (Some(table), None) => {
                let start = table.span().start;
                let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |end| start + end);
                new.insert_str(line_end, &format!("{newline}writable_roots = [{quoted}]"));
            }
            (None, None) => new += &new_table(&quoted),
        },
        (InstallAction::Remove, Some(listed)) => {
            let before = &text[..listed.span().start];
            let after = &text[listed.span().end..];
            new = match after.trim_start().strip_prefix(',') {
                Some(rest) => format!("{before}{}", rest.strip_prefix(' ').unwrap_or(rest)),
                None => format!("{}{after}", before.strip_suffix(", ").unwrap_or(before)),
            };
            // A header must stay above any other key of its table.
            if let Some((before, after)) = new.split_once(&new_table(""))
                && (after.trim().is_empty() || after.trim_start().starts_with('['))
            {
                let gap = if after.starts_with('[') && !before.is_empty() && !before.ends_with('\n') {
                    newline
                } else {
                    ""
                };
                new = format!("{before}{gap}{after}");
            }
        }
    }
    // A table that is written inline or with dotted keys has no header to put a new list under.
    let table = parse(&new).ok().and_then(|config| config.sandbox_workspace_write);
    if action == InstallAction::Add && table.is_none_or(|table| table.get_ref().writable_roots.is_none()) {
        return Err(anyhow!("add it as an empty list, and run the command again"));
    }
    Ok(new)
}

/// The parser's own message quotes the line, which may hold a token.
fn parse(text: &str) -> Result<Config> {
    toml::from_str(text).map_err(|error| anyhow!("it is not a valid config: {}", error.message()))
}

#[cfg(test)]
mod tests {
    use super::InstallAction::{Add, Remove};
    use super::change;

    #[test]
    fn two_folders_go_in_and_out_and_leave_the_same_bytes() {
        for found in [
            "",
            "model = \"x\"",
            "\u{feff}# mine\r\n[features]\r\nhooks = true\r\n",
            "[sandbox_workspace_write]\nwritable_roots = [\n  '/cache', # mine\n]\n",
            "sandbox_workspace_write = { writable_roots = [] }\n",
        ] {
            let one = change(found, "/a", Add).unwrap();
            let both = change(&one, "C:\\b", Add).unwrap();
            assert!(both.contains(r#"["C:\\b", "/a""#), "{both}");
            assert_eq!(change(&both, "/a", Add).unwrap(), both);
            let other = change(&both, "/a", Remove).unwrap();
            assert_eq!(change(&other, "C:\\b", Remove).unwrap(), found);
        }
    }

    #[test]
    fn a_new_list_goes_under_its_header_or_is_refused() {
        let found = "a = 1\n[sandbox_workspace_write] # mine\nnetwork_access = true\n";
        assert_eq!(
            change(found, "/a", Add).unwrap(),
            "a = 1\n[sandbox_workspace_write] # mine\nwritable_roots = [\"/a\"]\nnetwork_access = true\n"
        );
        assert!(change("sandbox_workspace_write = { network_access = true }\n", "/a", Add).is_err());
    }
}
