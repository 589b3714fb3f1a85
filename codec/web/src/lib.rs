//! The page's side of `savecheck-ops`. [`OpenFiles`] holds what was dropped on the page, and
//! [`answer`] gives JSON for each [`Request`] of its script. It knows nothing of any format.
//!
//! Only `bindings.rs` needs a browser, so the rest is tested as any crate is.

mod account;
pub mod bindings;
mod contribute;
mod convert;
mod download;
mod error;
mod look;
mod open;
mod repair;
mod request;
mod text;
mod verdict;

pub use contribute::Contributing;
pub use convert::Converting;
pub use download::Download;
pub use error::Error;
pub use look::Comparing;
pub use open::{MAX_GAME_BYTES, MAX_SAVE_BYTES, OpenFiles};
pub use repair::Repairing;
pub use request::{Reply, Request, answer};
