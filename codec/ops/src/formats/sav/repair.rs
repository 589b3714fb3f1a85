//! Undoes a transfer as text, completes a slot that is cut short, drops a footer, and rewrites what today's engine would misread.

use savecheck_codec::sav::{self, LegacyFile, SLOT_BYTES, SlotKind};
use savecheck_codec::{Contents, Findings};

use super::cut;
use crate::account::{Account, Loss};
use crate::error::Error;
use crate::handler::Mend;

/// A legacy file is a run of 16-bit words.
const WORD_BYTES: usize = 2;

pub(super) fn repair(
    contents: &Contents,
    findings: &Findings,
    other: Option<&Contents>,
    account: &mut Account,
) -> Result<Mend, Error> {
    // What is put right here is in the account already, and is not to be compared again.
    let mut as_read = restore(contents, findings, other, account);
    let restored = as_read.clone();
    let findings = &restored
        .as_ref()
        .map_or_else(|| findings.clone(), Contents::check);
    let bytes = restored.as_ref().unwrap_or(contents).bytes(None);
    let whole = if let Some(footer) = sav::footer_start(bytes) {
        let doubt = "they follow the last whole slot, and are no saved game";
        account.lose_bytes(bytes, footer..bytes.len(), doubt);
        // Or else the comparison would take the footer for a slot, and list that as lost.
        as_read = Some(Contents::new(contents.format, bytes[..footer].to_vec()));
        &bytes[..footer]
    } else {
        without_cut_slot(bytes, findings, account)?
    };

    let mut file = LegacyFile::decode(whole);
    for slot in sav::slots(whole) {
        if file.modernise(slot)? {
            let reason = "its items from inventory slot 100 on are taken from its 8-bit table, \
                          which holds only the low 8 bits of each id and count";
            account.assume(&format!("slot[{}]", slot.index), reason);
        }
        // In a file of zeros, there are no values to look at.
        if slot.is_stub() && !is_zeroed(whole) {
            account.hints.push(format!(
                "the file ends early in slot {}, where no engine stops writing, so it was cut or \
                 bytes were added; `savecheck show` tells whether the values still make sense",
                slot.index
            ));
        }
    }
    // The old markers, which may now be gone, were what showed the sign of exported globals.
    if file.encode() != whole {
        for slot in sav::slots(whole) {
            file.modernise_export(slot)?;
        }
    }
    let mended = Contents::new(contents.format, file.encode());
    Ok(Mend::compared_with(as_read, mended))
}

/// The file with a transfer undone, or with its last slot whole again.
fn restore(
    contents: &Contents,
    findings: &Findings,
    other: Option<&Contents>,
    account: &mut Account,
) -> Option<Contents> {
    let bytes = contents.bytes(None);
    let cause = findings.first_error()?;
    if let Some(original) = sav::undo(bytes) {
        account.mend(cause, cause.span.range(), &cause.message);
        return Some(Contents::new(contents.format, original.bytes));
    }
    let last = sav::slots(bytes).last().filter(|slot| slot.is_cut())?;
    let completed = cut::complete(last, other, account)?;
    let before = &bytes[..last.index * SLOT_BYTES];
    Some(Contents::new(
        contents.format,
        [before, &completed].concat(),
    ))
}

/// Drops a last slot of which too little is left to complete.
fn without_cut_slot<'b>(
    bytes: &'b [u8],
    findings: &Findings,
    account: &mut Account,
) -> Result<&'b [u8], Error> {
    let at_the_end = findings
        .iter()
        .find(|finding| finding.span.range().end == bytes.len());
    let cut_slot = sav::slots(bytes).last().filter(|slot| slot.is_cut());
    let whole = cut_slot.map_or(bytes, |cut| &bytes[..cut.index * SLOT_BYTES]);
    if let Some(cause) = at_the_end {
        if !whole.len().is_multiple_of(WORD_BYTES) {
            let reason = if is_zeroed(bytes) {
                "nothing of a save is left in the file"
            } else {
                "nothing shows where a byte was added or lost, and any value after it is shifted"
            };
            return Err(Error::needs_backup(cause, reason));
        }
        let has_a_game = sav::slots(whole).any(|slot| slot.kind() == SlotKind::Game);
        if cut_slot.is_some() && !has_a_game {
            let reason = "no save in the file is whole";
            return Err(Error::needs_backup(cause, reason));
        }
    }
    if cut_slot.is_some() {
        account.gone.push(|| Loss::Rest(bytes.len()));
    }
    Ok(whole)
}

fn is_zeroed(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}
