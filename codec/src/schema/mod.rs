//! Schemas for RELOAD trees. A schema is a table of [`Row`]s that says what may be at each path.
//!
//! The one table drives the checker, the resolver that finds a node by its path, and edits.
//!
//! ```
//! use savecheck_codec::rsav::SCHEMA;
//! let direction = SCHEMA.place("state/caterpillar/hero/d").unwrap().row();
//! assert_eq!(direction.range, -1..=3);
//! assert_eq!(direction.usual, 0..=3);
//! ```

mod check;
mod edit;
mod examine;
mod guide;
mod parent;
mod resolve;
mod row;
mod row_set;
pub(crate) mod rules;
mod skim;
mod table;
mod types;
mod variant;

pub(crate) use check::{Checked, check, decode};
pub(crate) use edit::FIRST_LOADED_BIT;
pub(crate) use examine::{Scope, report_range};
pub(crate) use guide::name_fields;
pub use resolve::Resolved;
pub(crate) use row::build;
pub use row::{Kind, Presence, Row};
pub use table::{ANY, Place, Schema};
