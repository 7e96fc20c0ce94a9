//! How each published client is started, trusted and made to act, with a file for each.

mod claude;
mod codex;
mod copilot;
mod gemini;
mod launcher;
mod opencode;

pub use self::claude::Claude;
pub use self::codex::Codex;
pub use self::copilot::Copilot;
pub use self::gemini::Gemini;
pub use self::launcher::{Launcher, Setting};
pub use self::opencode::OpenCode;
