//! Game saves as bytes, as values, and the rules that they must obey.
//!
//! | Module | Format |
//! |---|---|
//! | [`tag`] | Treasure Adventure Game's `game_save_N.dat` |
//! | [`reload`] | OHRRPGCE's binary tree container |
//! | [`rsav`] | OHRRPGCE's save, a RELOAD document |
//! | [`sav`] | OHRRPGCE's legacy fixed-offset save |
//! | [`slot`] | OHRRPGCE's proposed folder of lumps |
//! | [`convert`] | from each of OHRRPGCE's to the others |
//!
//! Some words are used throughout:
//!
//! - The *engine* is OHRRPGCE's, which writes and loads the saves.
//! - *Twins* are siblings with the same name and key, of which a game uses only one.
//! - A *slot*, with no other word, is a folder that holds one saved game, and a *lump* is one of its
//!   files. A *share* is the part of the RSAV tree that one lump holds. A *legacy slot* is one saved
//!   game in a `.sav` file, and a *party slot* or an *inventory slot* is a place in a game's state.
//!
//! No input makes a decoder panic, and time and memory are linear in its size. The crate touches
//! no file and prints nothing.
//!
//! ```
//! // The value was edited from 99 to 100, and the length left at 4.
//! let bytes = b"4 hp\0\01003 z\0Z\07";
//! let (format, findings) = savecheck_codec::check(bytes, "game_save_1.dat");
//! assert_eq!(format.map(|format| format.name), Some("tag"));
//! let finding = findings.first_error().unwrap();
//! assert_eq!((finding.rule.id, finding.span.offset), ("tag/stale-length", 0));
//! assert_eq!(finding.message, "expected length 5, found 4");
//! ```

pub mod bits;
mod contents;
pub mod convert;
mod detect;
mod error;
pub mod field;
mod file;
mod finding;
mod format;
mod id;
pub mod limits;
mod output;
mod path;
mod rule;
pub mod schema;
mod segment;
pub mod text;
pub mod transfer;
mod value;

pub use contents::{Contents, Data, Part};
pub use detect::{check, detect, rules};
pub use error::Error;
pub use file::{misnamed, too_large};
pub use finding::{Decoded, Finding, Findings, Span};
pub use format::{Files, Format, Likeness};
pub use id::{
    AttackId, Entity, GlobalId, HeroId, ItemId, MapId, OnetimeId, Reference, ShopId, StringId,
    TagId, VehicleId,
};
pub use path::{Path, Step};
pub use rule::{Basis, Class, Rule, Severity};
pub use segment::{Segment, SegmentKind};
pub use value::{NewValue, Value};

pub mod reload;
pub mod rsav;
pub mod sav;
pub mod slot;
pub mod tag;

/// Every format. Of two that are equally likely for a file, the first is taken.
pub static FORMATS: &[&Format] = &[
    &rsav::FORMAT,
    &reload::FORMAT,
    &tag::FORMAT,
    &sav::FORMAT,
    &slot::FORMAT,
];
