//! The manual stays true: the README's examples are run, and the command reference is what `--help` prints.

use std::path::{Path, PathBuf};

use crate::support::{Sandbox, run};

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: &str) -> String {
    std::fs::read_to_string(in_checkout(path)).unwrap()
}

/// Runs each `console` block in turn, in one folder that starts with a copy of `examples/`. A line that starts with
/// `$ ` is a command, which a here-document or a backslash continues, and the other lines are what it prints.
#[cfg(unix)]
#[test]
fn the_readmes_examples_print_what_it_says() {
    let sandbox = Sandbox::new();
    run(sandbox.program("cp").arg("-R").arg(in_checkout("examples")).arg(".")).ok();
    let readme = read("README.md");
    assert!(readme.lines().count() < 200);
    let blocks: Vec<_> = readme
        .split("```console")
        .skip(1)
        .filter_map(|rest| rest.split("```\n").next())
        .collect();
    assert!(!blocks.is_empty());
    for example in blocks.iter().flat_map(|block| block.split("\n$ ").skip(1)) {
        let mut lines = example.lines();
        let mut command = lines.next().unwrap().replace("cargo run -q --", "devdocs");
        while command.ends_with('\\') || command.contains("<<'EOF'") && !command.ends_with("\nEOF") {
            command = format!("{command}\n{}", lines.next().unwrap());
        }
        let ran = run(sandbox
            .program("sh")
            .args(["-c", &command])
            .env("DEVDOCS_NOW", "2026-12-25"));
        let printed = (ran.out + &ran.err).replace(sandbox.dir.to_str().unwrap(), "~/app");
        assert_eq!(
            printed.trim_end(),
            lines.collect::<Vec<_>>().join("\n").trim_end(),
            "{command}"
        );
    }
}

#[test]
fn the_command_reference_is_what_help_prints() {
    let sandbox = Sandbox::new();
    let help = |args: &[&str]| run(sandbox.command(args).arg("-h").env("COLUMNS", "110")).ok();
    let overview = help(&[]);
    let listed = overview
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let mut page = format!(
        "# Commands\n\nThis page is what `devdocs COMMAND -h` prints. `UPDATE_DOCS=1 cargo test manual` rewrites it.\n\n```text\n{overview}```\n"
    );
    for name in listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
    {
        let text = help(&[name]);
        assert!(text.contains("Example"), "{name} has no example");
        let own: Vec<_> = text
            .trim_end()
            .split("\n\n")
            .filter(|part| !part.starts_with("Global options:"))
            .collect();
        page += &format!("\n## {name}\n\n```text\n{}\n```\n", own.join("\n\n"));
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(in_checkout("docs/commands.md"), &page).unwrap();
    }
    assert!(
        read("docs/commands.md") == page,
        "run `UPDATE_DOCS=1 cargo test manual`"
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
fn the_readme_links_every_page_and_every_link_leads_somewhere() {
    let pages = in_checkout("docs")
        .read_dir()
        .unwrap()
        .map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    for page in pages.chain(["README.md".to_owned()]) {
        assert!(
            page == "README.md" || read("README.md").contains(&format!("]({page})")),
            "{page} is not linked"
        );
        let prose: String = read(&page).split("```").step_by(2).collect();
        for target in prose
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
        {
            assert!(
                target.starts_with("http") || in_checkout(&page).with_file_name("").join(target).exists(),
                "{page}: {target}"
            );
        }
    }
}
