//! The words with which a bug's notes name its cause, and say how a hypothesis fared. All are keys.

/// A heading or a label over the cause.
pub const CAUSE: &str = "cause|root cause|the cause|root cause analysis|根因|根本原因|근본 원인|причина|przyczyna|causa|causa raíz|causa raiz|cause racine|ursache";
/// A label before an outcome.
pub const RESULT: &str = "result|outcome|verdict|status";
/// How the outcome of a hypothesis that held starts.
pub const CONFIRMED: &str = "confirmed|yes|root cause|the cause|this is the cause|this was it|that was it";
/// How the outcome of one that did not hold starts.
pub const RULED_OUT: &str = "ruled out|rejected|refuted|disproved|disproven|not the cause";
