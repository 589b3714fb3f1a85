//! Plain readers of four save formats, with faults that can be switched on.
//!
//! A *fault* is one ordinary mistake that an implementer could make. With no fault on, a reader
//! follows the specification. A conformance suite should pass it then, and fail it with any fault.
//!
//! Each format's module has a `Fault` enum and a `read` function. [`Format`] offers the same by
//! name:
//!
//! ```no_run
//! use savecheck_readers::Format;
//!
//! let path = std::path::Path::new("game_save_1.dat");
//! let right = Format::Tag.read(path, None)?;
//! for fault in Format::Tag.faults() {
//!     let outcome = Format::Tag.read(path, Some(fault.name));
//!     if outcome.ok().as_ref() != Some(&right) {
//!         println!("this file shows {}", fault.name);
//!     }
//! }
//! # Ok::<(), savecheck_readers::Error>(())
//! ```

mod error;
mod fault;
mod file;
mod format;
mod limits;
mod text;

pub mod reload;
pub mod sav;
pub mod slot;
pub mod tag;

pub use error::{Error, Result};
pub use fault::FaultInfo;
pub use format::Format;
