//! The markers of an ordered list after a merge.

use super::lines;
use super::merged_node::MergedNode;
use super::tree::Node;

/// Numbers each ordered list through, if both sides do. A list of nothing but `1.` stays so.
pub fn renumber(merged: &mut [MergedNode], ours: &[Node], theirs: &[Node]) {
    let numbers: Vec<Option<u64>> = merged.iter().map(|node| node.fields().list_number()).collect();
    if numbers.iter().all(Option::is_none) {
        return;
    }
    let mut may_skip = false;
    for [above, below] in ours.array_windows().chain(theirs.array_windows()) {
        if let Some(above) = list_number(above)
            && let Some(below) = list_number(below)
        {
            if below <= above {
                return;
            }
            may_skip |= below > above + 1;
        }
    }
    let our_start = ours.iter().find_map(list_number);
    let their_start = theirs.iter().find_map(list_number);
    let mut agreed_start = if our_start == their_start { our_start } else { None };
    let mut previous = None;
    for (node, number) in merged.iter_mut().zip(numbers) {
        let Some(mut number) = number else {
            previous = None;
            continue;
        };
        if let Some(due) = agreed_start.take().or(previous.map(|previous| previous + 1))
            && (number < due || number > due && !may_skip)
        {
            set_number(node, due);
            number = due;
        }
        previous = Some(number);
    }
}

fn list_number(node: &Node) -> Option<u64> {
    node.fields().list_number()
}

fn set_number(node: &mut MergedNode, number: u64) {
    let old_digits = node.fields().number;
    let digits = number.to_string();
    node.text.to_mut().replace_range(old_digits.clone(), &digits);
    // From `9.` to `10.` the marker grows, and what is nested must move along to stay nested.
    if digits.len() > old_digits.len() {
        indent(node, 1, &" ".repeat(digits.len() - old_digits.len()));
    }
}

/// Adds `spaces` to the indented lines of a node from `first_line` on, and to those of its children.
fn indent(node: &mut MergedNode, first_line: usize, spaces: &str) {
    let mut text = String::new();
    for (index, line) in lines::split(&node.text).into_iter().enumerate() {
        if index >= first_line && line.starts_with(' ') && !line.trim().is_empty() {
            text.push_str(spaces);
        }
        text.push_str(line);
    }
    node.text = text.into();
    for child in &mut node.children {
        indent(child, 0, spaces);
    }
}
