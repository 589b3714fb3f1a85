//! The findings of `check` as text for people, as JSON, as JUnit and as annotations for GitHub.
//!
//! The text has ANSI styles in it. Whoever prints it strips them where they are not wanted.

mod advice;
mod annotations;
mod batch;
mod block;
mod digest;
mod github;
mod hex;
mod human;
mod json;
mod junit;
mod plain;
mod saves;
pub(crate) mod style;
mod verdict;

pub use advice::{Outlook, Prospects};
pub use batch::Batch;
pub use digest::Digest;
pub use github::Annotation;
pub(crate) use hex::glyph;
pub use human::explain;
pub(crate) use json::FindingJson;
pub use junit::{JunitCase, write_junit};
pub use plain::PlainVerdict;
pub use style::{column_heading, severity_label, status_label};
pub use verdict::{Policy, Report, Status, Tally};
