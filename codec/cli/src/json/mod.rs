//! A save as JSON that can be read, edited and turned back into the same bytes.
//!
//! It is a flat list of the save's fields, so that no depth of nesting troubles a JSON tool.

mod export;
mod import;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

pub use export::export;
pub use import::import;

/// The version of the exported form.
pub const VERSION: i64 = 1;

/// One field. It has `path` or `encoding`, and at most one of `int`, `float`, `text` and `hex`.
#[derive(Default, Serialize, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a field: an object with `path` or `encoding`"
)]
struct Record<'a> {
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    path: Option<Cow<'a, str>>,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    encoding: Option<Cow<'a, str>>,
    /// Set where `path` is only the last step of a very long one.
    #[serde(skip_serializing_if = "Option::is_none")]
    depth: Option<usize>,
    /// Digits in a string past 2^53, which many JSON tools would round.
    #[serde(skip_serializing_if = "Option::is_none")]
    int: Option<serde_json::Value>,
    /// The bits, as `"0x…"`, for NaN, infinity and -0.
    #[serde(skip_serializing_if = "Option::is_none")]
    float: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hex: Option<String>,
    /// A TAG entry's string.
    #[serde(skip_serializing_if = "Option::is_none")]
    string: Option<Cow<'a, str>>,
}

const LARGEST_EXACT_INT: u64 = 1 << 53;
