//! The words by which the parts of a decision record are known. Each is in the form that `text::key` gives.

/// The labels of the field that dates a record.
pub const DATE_LABELS: [&str; 8] = ["date", "日期", "날짜", "日付", "дата", "data", "fecha", "datum"];

/// What may stand before the number in a record's title.
pub const NUMBER_PREFIXES: [&str; 5] = ["", "[", "adr", "adr #", "decision"];

/// How the status of a replaced record starts. Older versions of adr-tools spell it with a c.
pub const SUPERSEDED: [&str; 2] = ["superseded", "superceded"];

/// The labels of what was decided, and of the other parts of one decision.
pub const CHOICE_LABELS: &str =
    "decision|choice|chosen|chosen approach|selected|answer|决定|决策|결정|선택|決定|решение";
pub const DETAIL_LABELS: &str = "why|rationale|reason|reasons|reasoning|because|context|problem|question|date|status|impact|implications|consequences|implementation|tradeoff|tradeoffs|trade off|trade offs|pros|cons|benefits|alternative|alternatives|alternative rejected|alternatives rejected|alternative considered|alternatives considered|options considered|rejected|理由|原因|이유|근거|대안|причина";
