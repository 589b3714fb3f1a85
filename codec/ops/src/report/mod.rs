//! The findings of `check` as text for people, as JSON and as JUnit.
//!
//! The text has ANSI styles in it. Whoever prints it strips them where they are not wanted.

mod advice;
mod github;
mod hex;
mod human;
mod json;
mod junit;
pub(crate) mod style;
mod verdict;

pub use advice::Prospects;
pub use github::Annotation;
pub(crate) use hex::glyph;
pub use human::explain;
pub(crate) use json::FindingJson;
pub use junit::{JunitCase, write_junit};
pub use style::severity_label;
pub use verdict::{Policy, Report, Status, Tally};
