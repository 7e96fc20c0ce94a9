//! The words by which the parts of a decision record are known. Each is in the form that `text::key` gives.

/// The labels of the field that dates a record.
pub const DATE_LABELS: [&str; 8] = ["date", "日期", "날짜", "日付", "дата", "data", "fecha", "datum"];

/// What may stand before the number in a record's title.
pub const NUMBER_PREFIXES: [&str; 5] = ["", "[", "adr", "adr #", "decision"];

/// How the status of a replaced record starts. Older versions of adr-tools spell it with a c.
pub const SUPERSEDED: [&str; 2] = ["superseded", "superceded"];
