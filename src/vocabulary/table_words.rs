//! The words of the tables that devdocs writes to: an inventory of endpoints, and a log of hypotheses.

/// The names of a column that holds an endpoint's method.
pub const METHOD_COLUMNS: &[&str] = &["method", "verb"];

pub const HTTP_METHODS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

pub const ENDPOINT_STATUSES: &[&str] = &["designed", "implemented", "tested"];

/// The names of a column that numbers the hypotheses.
pub const NUMBER_COLUMNS: &[&str] = &["#", "id", "no"];

/// The names of a column that says how a hypothesis fared.
pub const RESULT_COLUMNS: &[&str] = &["result", "outcome", "verdict"];

/// What stands in a cell that has not been filled in yet.
pub const BLANK_CELLS: &[&str] = &["", "-", "—", "?", "tbd", "untested", "pending"];
