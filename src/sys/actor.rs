//! Who is running devdocs.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Actor {
    /// A caller that no agent recognises as itself.
    Person,
    /// A coding agent. Not every agent tells its commands which session they belong to.
    Agent { session: Option<String> },
}

impl Actor {
    /// The id of the agent's session, under which its records are kept.
    pub fn session(&self) -> Option<&str> {
        match self {
            Self::Person => None,
            Self::Agent { session } => session.as_deref(),
        }
    }
}
