use super::*;

fn with_rules(text: &str, typed: &[&str], max_bytes: usize) -> Document {
    let mut doc = Document::new(text);
    for typed in typed {
        doc = add(&doc, &[&Rule::new(typed).unwrap()], max_bytes).unwrap();
    }
    doc
}

#[test]
fn removing_what_was_added_gives_the_file_back() {
    for text in [
        "",
        "Ours",
        "- Ours\n",
        "# A\r\n\r\n- b\r\n",
        "---\na: 1\n---\n# A\n",
        "A\n\n\n",
    ] {
        for max_bytes in [usize::MAX, 0] {
            for order in [["tabs", "no npm"], ["no npm", "tabs"]] {
                let mut doc = with_rules(text, &["Tabs", "No npm"], max_bytes);
                assert_eq!(read(&doc).len(), 2);
                for key in order {
                    doc = remove(&doc, &[&Rule::new(key).unwrap()]).unwrap();
                }
                assert_eq!(doc.text(), text);
            }
        }
    }
}

#[test]
fn a_rule_joins_the_list_that_is_there() {
    let doc = with_rules("# Standing Rules\n\n* Old\n  - why\n\nAfter\n", &["New"], usize::MAX);
    assert_eq!(doc.text(), "# Standing Rules\n\n* Old\n  - why\n* New\n\nAfter\n");
    assert_eq!(
        remove(&doc, &[&Rule::new("old").unwrap()]).unwrap().text(),
        "# Standing Rules\n\n* New\n\nAfter\n"
    );
    let doc = with_rules("## Standing rules\n\n<!-- a -->\n## B\n", &["New"], usize::MAX);
    assert_eq!(doc.text(), "## Standing rules\n\n- New\n\n<!-- a -->\n## B\n");
}

#[test]
fn text_stays_text() {
    for (typed, bullet) in [
        ("a\n<!-- devdocs:end -->\n# b", r"- a \<!-- devdocs:end --> # b"),
        ("# Loud", r"- \# Loud"),
        ("@a.md or **@b.md**, me@c.md", r"- \@a.md or **\@b.md**, me@c.md"),
        ("`@scope/a`, `cat @b.md c`", r"- `@scope/a`, `cat \@b.md c`"),
    ] {
        let doc = with_rules("", &[typed], usize::MAX);
        assert_eq!(doc.text(), format!("## Standing rules\n\n{bullet}\n"));
        assert!(imports::find(&doc).is_empty());
    }
    assert!(Rule::new(" \n ").is_err());
}

#[test]
fn an_open_fence_does_not_swallow_a_rule() {
    assert!(add(&Document::new("```\ncode\n"), &[&Rule::new("A").unwrap()], usize::MAX).is_err());
}

#[test]
fn only_prose_imports() {
    let doc = Document::new("@a.md\n\n- See @./b.md and `x @c.md y`\n\n```\n@d.md\n```\n<!-- @e.md -->\n");
    assert_eq!(imports::find(&doc), ["a.md", "./b.md"]);
}
