//! Every link of the manual leads to a file and a heading that exist, and every page can be reached.

use std::path::Path;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{in_checkout, read};

fn pages_in(folder: &str) -> Vec<String> {
    let entries = in_checkout(folder).read_dir().unwrap();
    entries
        .map(|entry| format!("{folder}/{}", entry.unwrap().file_name().display()))
        .filter(|page| page.ends_with(".md"))
        .collect()
}

/// The targets of links and pictures.
fn targets(markdown: &str) -> Vec<String> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES)
        .filter_map(|event| match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url.into_string()),
            _ => None,
        })
        .collect()
}

/// The anchor that GitHub gives each heading.
fn anchors(markdown: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    let mut words = String::new();
    for event in Parser::new(markdown) {
        match event {
            Event::Start(Tag::Heading { .. }) => words.clear(),
            Event::Text(text) | Event::Code(text) => words += &text,
            Event::End(TagEnd::Heading(_)) => {
                words.retain(|c| c.is_alphanumeric() || " -_".contains(c));
                anchors.push(words.to_lowercase().replace(' ', "-"));
            }
            _ => {}
        }
    }
    anchors
}

fn leads_somewhere(page: &Path, target: &str) -> bool {
    let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
    let path = if file.is_empty() {
        page.to_owned()
    } else {
        page.parent().unwrap().join(file)
    };
    if anchor.is_empty() {
        return path.exists();
    }
    std::fs::read_to_string(path).is_ok_and(|text| anchors(&text).iter().any(|known| known == anchor))
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let outside_docs = [
        "README.md",
        "CHANGELOG.md",
        "CONTRIBUTING.md",
        "examples/tally/README.md",
        "packaging/claude-plugin/README.md",
    ];
    let pages = [
        pages_in("docs"),
        pages_in("docs/dev"),
        outside_docs.map(str::to_owned).into(),
    ];
    let mut dead = Vec::new();
    for page in pages.concat() {
        for target in targets(&read(&page)) {
            if !target.starts_with("https://") && !leads_somewhere(&in_checkout(&page), &target) {
                dead.push(format!("{page}: {target}"));
            }
        }
    }
    assert!(dead.is_empty(), "{dead:#?}");
}

#[test]
fn a_missing_file_or_heading_is_noticed() {
    let page = in_checkout("docs/check.md");
    assert!(leads_somewhere(&page, "#rules"));
    assert!(!leads_somewhere(&page, "#no-such-heading"));
    assert!(!leads_somewhere(&page, "limits.md#rules"));
    assert!(!leads_somewhere(&page, "no-such-page.md"));
    assert_eq!(
        anchors("# What `init` changes, and why\n```\n# code\n```"),
        ["what-init-changes-and-why"]
    );
}

#[test]
fn the_readme_links_every_page() {
    let linked = targets(&read("README.md"));
    for page in pages_in("docs") {
        assert!(linked.contains(&page), "the README does not link {page}");
    }
}

#[test]
fn the_page_for_contributors_links_every_page_of_theirs() {
    let linked = targets(&read("CONTRIBUTING.md"));
    for page in pages_in("docs/dev") {
        assert!(linked.contains(&page), "CONTRIBUTING.md does not link {page}");
    }
}
