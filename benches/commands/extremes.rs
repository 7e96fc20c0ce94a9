//! Files at the limits, each at a quarter of its size and whole, under a cap on memory and processor time.

use std::time::Instant;

use crate::generate;
use crate::measure::{Bench, binary};

const CAPS: &str = "ulimit -v 1048576; ulimit -t 30; exec \"$@\"";

/// Each makes a text from the number of quarters of its full size.
type Shape = (&'static str, fn(usize) -> String);

const SHAPES: [Shape; 4] = [
    ("a 15 MiB file", |quarters| {
        let mut text = String::new();
        (0..).find(|&number| {
            text += &generate::task(number)[1..].concat().replace("\n# ", "\n## ");
            text.len() > quarters * (15 << 18)
        });
        text
    }),
    ("100,000 items with one text", |quarters| {
        "- [ ] Do it again\n".repeat(quarters * 25_000)
    }),
    // The file's size grows with the square of its depth.
    ("2,000 levels of nesting", |quarters| {
        (0..1000 * quarters.isqrt())
            .map(|depth| format!("{}- [ ] Level {depth}\n", "  ".repeat(depth)))
            .collect()
    }),
    ("a 1 MB line", |quarters| {
        format!("- [ ] {}\n", "a *b* `c` [d](e <f ".repeat(quarters * 13_200))
    }),
];

pub fn report() {
    const COMMANDS: [&[&str]; 6] = [
        &["status", "big"],
        &["continue", "big"],
        &["check", "big"],
        &["search", "again"],
        &["update", "big", "--add", "One more", "--decision", "Keep going"],
        &["update", "big", "--done", "One more"],
    ];
    println!(
        "\nAs both the checklist and the context file, within 1 GiB and 30 s. Milliseconds, and the growth from a quarter of the size:\n"
    );
    println!("| Input | status | continue | check | search | add | tick |\n|---|--:|--:|--:|--:|--:|--:|");
    for (name, shape) in SHAPES {
        let [quarter, whole] = [1, 4].map(|quarters| {
            let (bench, text) = (Bench::new(), shape(quarters));
            for role in ["context", "tasks"] {
                generate::write(&bench.dir.join(format!("dev/active/big/big-{role}.md")), &text);
            }
            COMMANDS.map(|args| {
                let started = Instant::now();
                let ran = bench
                    .command("sh", &["-c", CAPS, "sh", &binary()])
                    .args(args)
                    .output()
                    .unwrap();
                // 1 is a finding, or a search that found nothing.
                assert!(
                    matches!(ran.status.code(), Some(0 | 1)),
                    "{name}: {args:?}: {} {}",
                    ran.status,
                    String::from_utf8_lossy(&ran.stderr)
                );
                started.elapsed().as_secs_f64() * 1000.0
            })
        });
        let cells: Vec<_> = whole
            .iter()
            .zip(quarter)
            .map(|(whole, quarter)| format!("{whole:.0} ({:.1}x)", whole / quarter))
            .collect();
        println!("| {name} | {} |", cells.join(" | "));
    }
}
