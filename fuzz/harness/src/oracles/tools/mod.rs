//! The operations that read, change, compare and convert values, each against a plain model.

mod account;
mod any_save;
mod conversion;
mod differences;
mod edits;
mod exported;
mod globals;
mod imported;
mod legacy;
mod message;
mod model;
mod names;
mod narrowing;
mod samples;
mod setter;

use arbitrary::Arbitrary;

pub use any_save::{edit_bytes, json};
pub use conversion::{Conversion, keeps_every_field};
pub use differences::{Pair, lists_the_differences};
pub use edits::{Session, follows_edits};
pub use exported::exports_its_values;
pub use globals::{Export, Import, exports_globals, imports_globals};
pub use imported::{Retouch, imports_or_names_the_line};
pub use legacy::{LegacyPair, compares_word_by_word};
pub use narrowing::{Narrowing, refuses_an_undefined_path};
pub use samples::Sample;

use crate::Target;
use crate::target::{of_bytes, of_cases};

pub(super) static TARGETS: &[Target] = &[
    of_cases!(edit),
    of_cases!(exchange),
    of_bytes!(edit_bytes, crate::seeds::saves, Some("save"), 8000),
    of_bytes!(json, any_save::json_seeds, Some("json"), 8000),
];

/// What `edit` tries.
#[derive(Debug, Arbitrary)]
#[expect(missing_docs, reason = "each is the input of one oracle")]
pub enum EditCase {
    Edits(Session),
    Differences(Pair),
    Narrowing(Narrowing),
}

/// `get`, `set`, `unset` and `diff` do what the manual says.
pub fn edit(case: &EditCase) {
    match case {
        EditCase::Edits(session) => follows_edits(session),
        EditCase::Differences(pair) => lists_the_differences(pair),
        EditCase::Narrowing(narrowing) => refuses_an_undefined_path(narrowing),
    }
}

/// What `exchange` tries.
#[derive(Debug, Arbitrary)]
#[expect(missing_docs, reason = "each is the input of one oracle")]
pub enum ExchangeCase {
    GlobalsIn(Import),
    GlobalsOut(Export),
    Conversion(Conversion),
    JsonOut(Sample),
    JsonIn(Retouch),
    Legacy(LegacyPair),
}

/// `globals` and `convert` do what the manual says.
pub fn exchange(case: &ExchangeCase) {
    match case {
        ExchangeCase::GlobalsIn(import) => imports_globals(import),
        ExchangeCase::GlobalsOut(export) => exports_globals(export),
        ExchangeCase::Conversion(conversion) => keeps_every_field(conversion),
        ExchangeCase::JsonOut(sample) => exports_its_values(sample),
        ExchangeCase::Legacy(pair) => compares_word_by_word(pair),
        ExchangeCase::JsonIn(retouch) => imports_or_names_the_line(retouch),
    }
}
