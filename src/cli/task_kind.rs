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
        let help = match self {
            Self::Feature => "A plan, a context file and a checklist",
            Self::Api => "Adds an endpoint inventory and schema decisions",
            Self::Ui => "Adds a visual check under each item, and design decisions",
            Self::Bug => "An investigation log in place of the plan, and an error signature",
        };
        Some(PossibleValue::new(self.word()).help(help))
    }
}
