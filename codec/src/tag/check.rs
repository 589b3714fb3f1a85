//! The rules about values, on top of the parser's about layout.

use super::cell::{Cell, text_at};
use super::keys::{Keys, Seen};
use super::parse::parse;
use super::piece::Piece;
use super::{integer, rules};
use crate::Findings;
use crate::text::excerpt;

/// Applies every rule.
pub fn check(bytes: &[u8]) -> Findings {
    let mut keys = Keys::new(bytes);
    let mut findings = parse(
        bytes,
        #[inline(always)]
        |piece, findings| {
            let Piece::Entry(cell, _) = piece else {
                return;
            };
            match keys.insert(cell.key_range()) {
                Seen::New => {}
                Seen::Same(first) => report_duplicate(bytes, cell, first, findings),
                Seen::OtherCase(first) => report_key_case(bytes, cell, first, findings),
            }
            if cell.value == integer::LONG {
                check_width(bytes, cell, findings);
            }
        },
    );
    if bytes.is_empty() {
        let message = "expected an entry, found an empty file";
        findings.add(&rules::EMPTY, 0..0, "", message);
    }
    findings.sort();
    findings
}

#[cold]
fn report_duplicate(bytes: &[u8], cell: Cell, first: usize, findings: &mut Findings) {
    let key = excerpt(&bytes[cell.key_range()]);
    let message = format_args!("expected a new key, found the one at byte {first} again");
    findings.add(&rules::DUPLICATE_KEY, cell.key_range(), key, message);
}

#[cold]
fn report_key_case(bytes: &[u8], cell: Cell, first: usize, findings: &mut Findings) {
    let key = excerpt(&bytes[cell.key_range()]);
    let other = excerpt(text_at(bytes, first));
    let message = format_args!(
        "expected a new key, found \"{other}\" of byte {first} again in another letter case"
    );
    findings.add(&rules::KEY_CASE, cell.key_range(), key, message);
}

fn check_width(bytes: &[u8], cell: Cell, findings: &mut Findings) {
    let spelling = &bytes[cell.integer_range()];
    if integer::read_i64(spelling).is_some_and(|value| i32::try_from(value).is_ok()) {
        return;
    }
    let key = excerpt(&bytes[cell.key_range()]);
    let found = excerpt(spelling);
    let message = format_args!("expected 32 bits at most, found {found}");
    findings.add(&rules::WIDE_INTEGER, cell.integer_range(), key, message);
}
