//! The docs root, and each other one that it hides from the working folder.

use crate::advice::{Argument, Call, Operation, Value, advice};
use crate::agent::setup::AuditItem;
use crate::git::Git;
use crate::project::Project;
use crate::sys::Env;

pub fn audit(env: &Env, project: &Project) -> Vec<AuditItem> {
    if !project.has_root {
        let create = Call::new(Operation::Create).positional(Value::Placeholder("NAME"));
        return vec![AuditItem::fine(
            "root",
            advice!["there is no docs root yet; `", create, "` makes one"],
        )];
    }
    let outermost = match Git::around(&env.cwd) {
        Some(git) if project.dir.starts_with(&git.top) => git.top,
        _ => project.dir.clone(),
    };
    let folders = project
        .dir
        .ancestors()
        .take_while(|folder| folder.starts_with(&outermost));
    let own = project.display_path(&project.root);
    let mut items = Vec::new();
    for root in folders.flat_map(crate::project::layout::usual_roots) {
        if root != project.root && !project.is_private {
            let other = project.display_path(&root);
            items.push(AuditItem::problem(
                "root",
                format!("the docs root {own} shadows {other}, whose tasks are not seen from here"),
                advice![
                    format!("move them into {own}, or reach them with "),
                    Argument::Flag("root")
                ],
            ));
        }
    }
    if items.is_empty() {
        items.push(AuditItem::fine("root", format!("the docs root is {own}")));
    }
    items
}
