//! The commands that read, change and compare values, as the manual describes them.

pub mod changes;
pub mod fields;
pub mod globals;
pub mod shown;
pub mod tag;
pub mod topics;
pub mod tree;
pub mod typed;

/// One `set` or `unset`, as it is typed.
#[derive(Debug, Clone)]
pub struct Command {
    /// The edits, which are made as one change.
    pub edits: Vec<Edit>,
    /// Whether it has `--string`.
    pub is_string: bool,
}

/// A path, and the text of its new value or `None` to remove it.
#[derive(Debug, Clone)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Edit {
    pub path: String,
    pub text: Option<String>,
}

/// Why a command does nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Refusal {
    /// The save has nothing at the path, and these may have been meant.
    Absent(Vec<String>),
    /// The format has no such path, and these may have been meant.
    Unknown(Vec<String>),
    /// The result would have a new error.
    WouldBreak,
    /// The save has an error that is in the command's way.
    Damaged,
    /// A path, a value or an option is wrong.
    Usage,
}

/// What a command gives, unless it is refused.
pub type Outcome<T> = Result<T, Refusal>;

/// Refuses a command whose arguments do not meet a condition.
pub fn require(condition: bool) -> Outcome<()> {
    condition.then_some(()).ok_or(Refusal::Usage)
}

/// What `get` prints.
#[derive(Debug, Clone, Default)]
pub struct Answer {
    /// Its lines.
    pub lines: Vec<String>,
    /// For each hint, words that it must have.
    pub hints: Vec<String>,
}
