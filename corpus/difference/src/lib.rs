//! For tests: says in a few lines where two saves, folders or texts differ.
//!
//! `assert_eq!` prints both of its sides whole, and `assert!(a == b)` prints neither.
//! [`assert_same!`] names the file and the field, with what was expected and what was found.
//!
//! ```
//! use savecheck_difference::Compare;
//! let found = b"4 hp\0\098".as_slice();
//! let difference = found.difference(b"4 hp\0\099").unwrap();
//! assert!(difference.starts_with("hp: expected 99, found 98"));
//! ```

pub mod listing;
mod saves;
mod spell;
mod text;

pub use text::{clip, debug_difference};

/// A value that is too large to print whole.
pub trait Compare {
    /// Where this first differs from what was expected; `None` exactly if the two are equal.
    fn difference(&self, expected: &Self) -> Option<String>;
}

/// Asserts that what was found equals what was expected, and otherwise says where it differs.
///
/// A format string and its arguments may follow, to name the file or the case. Without them, the
/// first expression stands for it.
#[macro_export]
macro_rules! assert_same {
    ($found:expr, $expected:expr $(,)?) => {
        $crate::assert_same!($found, $expected, "{}", stringify!($found))
    };
    ($found:expr, $expected:expr, $($case:tt)+) => {{
        use $crate::Compare as _;
        if let Some(difference) = $found.difference(&$expected) {
            panic!("{} is not as expected:\n{difference}", format_args!($($case)+));
        }
    }};
}

/// As [`assert_same!`], for any two values that have `PartialEq` and `Debug`.
#[macro_export]
macro_rules! assert_same_debug {
    ($found:expr, $expected:expr $(,)?) => {
        $crate::assert_same_debug!($found, $expected, "{}", stringify!($found))
    };
    ($found:expr, $expected:expr, $($case:tt)+) => {
        if let Some(difference) = $crate::debug_difference(&$found, &$expected) {
            panic!("{} is not as expected:\n{difference}", format_args!($($case)+));
        }
    };
}
