//! How a value of one type fares in a node that should hold another.

use super::row::Kind;
use crate::value::Value;

/// How well a value's type suits its node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    Right,
    /// No engine writes it, but the reader ignores it or converts it with nothing lost.
    Odd,
    /// The reader makes something else of it.
    Wrong,
}

/// `converts` says whether the reader takes numbers from text, and each type of number from the
/// other, as the engine does.
pub(super) fn fit(kind: Kind, found: Value<'_>, converts: bool) -> Fit {
    match (kind, found) {
        (Kind::Any, _)
        | (Kind::Container | Kind::Flag, Value::Null)
        | (Kind::Int | Kind::Key, Value::Int(_))
        | (Kind::Float, Value::Float(_))
        | (Kind::Text | Kind::Blob | Kind::Bits | Kind::Bit, Value::Bytes(_)) => Fit::Right,
        (Kind::Container | Kind::Flag, _)
        | (Kind::Float, Value::Int(_))
        | (Kind::Text, Value::Null | Value::Int(_)) => Fit::Odd,
        (Kind::Int | Kind::Key, _) if converts && found.exact_int().is_some() => Fit::Odd,
        (Kind::Float, _) if converts && found.exact_float().is_some() => Fit::Odd,
        (Kind::Text, _) if converts => Fit::Odd,
        _ => Fit::Wrong,
    }
}

/// What a node of this kind should hold, for a message.
pub(super) fn expected(kind: Kind) -> &'static str {
    match kind {
        Kind::Container | Kind::Flag => "no value",
        Kind::Int | Kind::Key => "an integer",
        Kind::Float => "a float",
        Kind::Text => "text",
        Kind::Blob | Kind::Bits | Kind::Bit => "a string of bytes",
        Kind::Any => "any value",
    }
}
