//! The values of `create --kind`, with their help.

use clap::ValueEnum;
use clap::builder::PossibleValue;
use strum::VariantArray;

use crate::task::TaskKind;

impl ValueEnum for TaskKind {
    fn value_variants<'a>() -> &'a [Self] {
        Self::VARIANTS
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.word()))
    }
}

/// The list of kinds in `create --help`.
pub fn help() -> String {
    let mut help = "Kinds:\n".to_owned();
    for kind in TaskKind::VARIANTS {
        let description = match kind {
            TaskKind::Feature => "A plan, a context file and a checklist",
            TaskKind::Api => "Adds a table of endpoints, and schema decisions",
            TaskKind::Ui => "Adds a visual check under each item, and design decisions",
            TaskKind::Bug => "An investigation log in place of the plan, and an error signature",
        };
        help += &format!("  {:<9}{description}\n", kind.word());
    }
    help
}
