//! What to do next, as data. Only a front end knows how a call is spelled: a shell command for `cli/`, a
//! tool call for `mcp/`.

/// The operations that advice can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Create,
    Update,
    Status,
    Continue,
    Check,
    Archive,
    Undo,
    Handoff,
    Adr,
    Rule,
    Search,
    Said,
    Sessions,
    Init,
    Doctor,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// To be passed as it is. The front end quotes it.
    Text(String),
    /// Words that the reader will want to change, such as a step's text.
    Example(&'static str),
    /// A name for what the reader must fill in, such as `FILE`.
    Placeholder(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// A task, or whatever else the operation takes without a name.
    Positional(Value),
    /// A name by itself: an option that takes no value, or one that is only mentioned.
    Flag(&'static str),
    Named(&'static str, Value),
}

/// An operation with its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub operation: Operation,
    pub arguments: Vec<Argument>,
}

impl Call {
    pub fn new(operation: Operation) -> Self {
        Self {
            operation,
            arguments: Vec::new(),
        }
    }

    /// The operation on one task. `task` is its name or path, unquoted.
    pub fn on_task(operation: Operation, task: &str) -> Self {
        Self::new(operation).positional(Value::Text(task.to_owned()))
    }

    pub fn positional(self, value: Value) -> Self {
        self.with(Argument::Positional(value))
    }

    pub fn flag(self, name: &'static str) -> Self {
        self.with(Argument::Flag(name))
    }

    pub fn named(self, name: &'static str, value: Value) -> Self {
        self.with(Argument::Named(name, value))
    }

    pub fn with(mut self, argument: Argument) -> Self {
        self.arguments.push(argument);
        self
    }
}

/// How a front end writes calls for its reader.
pub trait Spelling: Sync {
    fn call(&self, call: &Call) -> String;
    fn argument(&self, argument: &Argument) -> String;
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Segment {
    Words(String),
    Call(Call),
    Argument(Argument),
}

/// A sentence that may name calls and arguments. Build one with `advice![]`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Advice(Vec<Segment>);

impl Advice {
    pub fn then(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    pub fn spell(&self, spelling: &dyn Spelling) -> String {
        let spell_segment = |segment: &Segment| match segment {
            Segment::Words(words) => words.clone(),
            Segment::Call(call) => spelling.call(call),
            Segment::Argument(argument) => spelling.argument(argument),
        };
        self.0.iter().map(spell_segment).collect()
    }
}

impl From<String> for Advice {
    fn from(words: String) -> Self {
        Self(vec![Segment::Words(words)])
    }
}

impl From<&str> for Advice {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

impl From<Call> for Advice {
    fn from(call: Call) -> Self {
        Self(vec![Segment::Call(call)])
    }
}

impl From<Argument> for Advice {
    fn from(argument: Argument) -> Self {
        Self(vec![Segment::Argument(argument)])
    }
}

/// Joins words, calls and arguments: `advice!["list them with `", Call::new(Operation::Status), "`"]`.
macro_rules! advice {
    ($($segment:expr),+ $(,)?) => { $crate::advice::Advice::default()$(.then($segment))+ };
}
pub(crate) use advice;
