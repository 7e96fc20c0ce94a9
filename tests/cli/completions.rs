#![cfg(unix)]

use crate::support::{Sandbox, assert_has, run};

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    for path in [
        "dev/active/auth",
        "dev/active/audit log",
        "dev/archive/august",
        "other/dev/active/aurora",
    ] {
        sandbox.write(&format!("{path}/tasks.md"), "");
    }
    sandbox
}

/// What `complete` offers for each command line.
fn assert_completes(complete: impl Fn(&str) -> Vec<String>) {
    assert_eq!(complete("devdocs continue au"), ["audit log", "auth"]);
    assert_eq!(complete("devdocs check auth --strict aud"), ["audit log"]);
    assert_eq!(complete("devdocs archive --restore au"), ["august"]);
    assert_eq!(complete("devdocs -C other status au"), ["aurora"]);
    assert_eq!(complete("devdocs update auth --dry"), ["--dry-run"]);
    assert_eq!(complete("devdocs conti"), ["continue"]);
    assert!(!complete("devdocs update --state au").contains(&"auth".to_owned()));
}

fn words(out: &str) -> Vec<String> {
    let mut words: Vec<_> = out
        .lines()
        .filter_map(|line| line.split('\t').next())
        .map(|word| word.replace('\\', ""))
        .collect();
    words.retain(|word| !word.is_empty());
    words.sort();
    words
}

#[test]
fn task_names_complete_in_bash() {
    let sandbox = project();
    let script = r#"eval "$(devdocs completions bash)"
        COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _devdocs_with_tasks devdocs "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
        printf '%s\n' "${COMPREPLY[@]}""#;
    assert_completes(|line| words(&run(sandbox.program("bash").args(["-c", script, "bash", line])).ok()));
}

#[test]
#[ignore = "needs fish"]
fn task_names_complete_in_fish() {
    let sandbox = project();
    let script = "devdocs completions fish | source; complete -C $argv[1]";
    assert_completes(|line| words(&run(sandbox.program("fish").args(["--no-config", "-c", script, line])).ok()));
}

#[test]
#[ignore = "needs zsh"]
fn task_names_complete_in_zsh() {
    let sandbox = project();
    // Completion needs a line editor, so a second zsh runs on a terminal of its own. Tab, then a key that saves the line.
    let script = r#"zmodload zsh/zpty; zpty inner zsh -f
        zpty -w inner 'autoload compinit; compinit -u; eval "$(devdocs completions zsh)"'
        zpty -w inner 'save() { print -r -- $BUFFER > ~/line; exit }; zle -N save; bindkey "^T" save; print READ""Y'
        zpty -r inner seen '*READY*'; zpty -w -n inner "$1"$'\t\C-t'; zpty -r inner >/dev/null; cat ~/line"#;
    for (typed, completed) in [
        ("continue aut", "continue auth"),
        ("status aud", "status audit\\ log"),
        ("update auth --dry", "update auth --dry-run"),
        ("conti", "continue"),
    ] {
        let line =
            run(sandbox
                .program("timeout")
                .args(["60", "zsh", "-f", "-c", script, "zsh", &format!("devdocs {typed}")]))
            .ok();
        assert_eq!(line.trim(), format!("devdocs {completed}"));
    }
}

#[test]
fn powershell_gets_the_commands_and_flags() {
    assert_has(
        &project().ok(&["completions", "powershell"]),
        &["Register-ArgumentCompleter", "'continue'", "--dry-run"],
    );
}
