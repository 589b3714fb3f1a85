//! Damaged TAG saves.

mod compare;
mod mends;
mod older;
mod reading;
mod ruling;
mod stale;

use std::collections::BTreeSet;

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_ops::repair::Options;

pub use compare::TagSave;
pub use mends::{Known, is_mended_as_specified};
pub use older::{WithOlder, takes_what_is_lost};
pub(super) use reading::check_account;

use super::attempt::{Attempt, attempt};
use super::judge::{Original, Outcome, enforce, judge};
use crate::generate::damage::{Damage, Harm, Kind};
use crate::generate::{GameTag, edges};
use crate::reference::tag::{Entry, Save};
use reading::Reading;

/// A save such as the game writes, with some entries that are harder to recover.
#[derive(Debug)]
struct AwkwardTag(Save);

impl Arbitrary<'_> for AwkwardTag {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let GameTag(mut save) = u.arbitrary()?;
        for entry in &mut save.entries {
            if edges::one_in(u, 6)? {
                make_awkward(u, entry)?;
            }
        }
        let mut keys = BTreeSet::new();
        save.entries.retain(|entry| keys.insert(entry.key.clone()));
        Ok(Self(save))
    }
}

fn make_awkward(u: &mut Unstructured<'_>, entry: &mut Entry) -> Result<()> {
    match u.int_in_range(0..=8)? {
        0 => entry.string = b"Free text".to_vec(),
        1 => entry.string = b"Two\nlines".to_vec(),
        2 => entry
            .key
            .extend(*u.choose(&[&b"\n"[..], b"\r\n", b"\xa3"])?),
        3 => {
            entry.string.clear();
            entry.key.splice(..0, *b"20 ");
        }
        // The end of the key passes for a length and a shorter key.
        4 => {
            entry.string.clear();
            let start = format!("room {} ", stale::length_of(entry));
            entry.key.splice(..0, start.into_bytes());
        }
        // A length of one digit is the end of many longer ones.
        5 | 6 => {
            entry.key.truncate(1);
            entry.string.truncate(1);
            entry.integer = u.int_in_range(0..=20)?.to_string();
        }
        // It still has an integer if its length loses a first digit of 1.
        7 => {
            entry.key.truncate(1);
            entry.string.clear();
            entry.integer = "12345678901".into();
        }
        // The code page is not known, so these may be one letter in two cases.
        _ => {
            entry.key.push(0xe9);
            entry.string = entry.key.to_ascii_uppercase();
            entry.string[entry.key.len() - 1] = 0xc9;
        }
    }
    Ok(())
}

/// A save, and any harm to it.
#[derive(Debug, Arbitrary)]
pub struct Harmed {
    harm: Harm,
    save: AwkwardTag,
}

/// A save, and new integers that are typed into two entries side by side.
#[derive(Debug, Arbitrary)]
pub struct Neighbours {
    first: u8,
    integers: [Integer; 2],
    save: GameTag,
}

#[derive(Debug)]
struct Integer(i64);

impl Arbitrary<'_> for Integer {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        edges::int(u, edges::I32).map(Self)
    }
}

/// No entry is kept, as if beyond doubt, with a value that nobody gave it. Nothing can show that
/// where other edits would have left the same bytes.
pub fn invents_no_value(case: &Neighbours) {
    let mut meant = case.save.0.clone();
    let save = TagSave::new(meant.encode());
    let first = usize::from(case.first) % meant.entries.len();
    let mut damage = Damage::new(Kind::Edit, []);
    for (index, Integer(integer)) in (first..meant.entries.len()).zip(&case.integers) {
        meant.entries[index].integer = integer.to_string();
        damage = damage.and(save.edit(index, &meant.entries[index]));
    }
    let damaged = save.damaged(&damage);
    let bytes = damaged.bytes(None);
    let second = meant.entries.get(first + 1);
    let start = save.span(first).start;
    if second.is_none_or(|second| stale::passes_for_one_edit(bytes, start, second))
        || first > 0 && stale::starts_inside_length(bytes, start)
    {
        return;
    }
    let Attempt::Repaired(repaired) = enforce(&damage, attempt(&damaged, Options::default()))
    else {
        return;
    };
    let readings = check_account(bytes, repaired.contents.bytes(None), &repaired.account);
    for reading in enforce(&damage, readings) {
        if let Reading::Kept(entry) = reading
            && repaired.contents != damaged
        {
            assert!(
                meant.entries.contains(&entry),
                "after {damage}: {entry:?} is kept"
            );
        }
    }
}

/// Each entry that the harm has left alone is kept, and the account has each of the others.
pub fn keeps_what_is_untouched(Harmed { harm, save }: &Harmed) {
    let save = TagSave::new(save.0.encode());
    let damage = harm.damage(save.bytes());
    if may_pass_for_a_transfer(&save, &damage) || may_pass_for_an_edit(&save, &damage) {
        enforce(&damage, attempt(&save.damaged(&damage), Options::default()));
        return;
    }
    let outcome = enforce(&damage, judge(&save, &damage));
    if let Harm::Transfer(transfer) = harm {
        let is_whole = outcome == Outcome::Whole;
        assert!(
            is_whole || !transfer.can_be_undone(),
            "after {transfer:?}: {outcome:?}"
        );
    }
}

/// Whether the damage can leave the very bytes of another save after a transfer. It can where an
/// entry holds a CRLF, by adding a byte to that entry or by lowering its length. It can also by
/// adding the byte that makes a file's one letter beyond ASCII into UTF-8.
fn may_pass_for_a_transfer(save: &TagSave, damage: &Damage) -> bool {
    let is_utf8 = |bytes: &[u8]| str::from_utf8(bytes).is_ok();
    if damage.kind == Kind::Insertion
        && !is_utf8(save.bytes())
        && is_utf8(&damage.apply(save.bytes()))
    {
        return true;
    }
    let has_a_changed_length = |index| {
        let entry = save.span(index);
        let length = entry.start..save.key_at(index);
        damage.touches(&length) && save.bytes()[entry].contains(&b'\n')
    };
    let is_of_such_a_kind = match damage.kind {
        Kind::Insertion => true,
        Kind::Flip | Kind::Deletion => (0..save.entries.len()).any(has_a_changed_length),
        _ => false,
    };
    is_of_such_a_kind && ruling::may_be_converted(save.bytes())
}

/// Whether a length has lost its space before a key that starts with a length. The old length then
/// reads as digits that were typed after the integer before it.
fn may_pass_for_an_edit(save: &TagSave, damage: &Damage) -> bool {
    let has_lost_its_space = |index: usize| {
        let key = &save.entries[index].key;
        let digits = key.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let space = save.key_at(index) - 1;
        digits > 0 && key.get(digits) == Some(&b' ') && damage.touches(&(space..space + 1))
    };
    damage.kind == Kind::Deletion && (0..save.entries.len()).any(has_lost_its_space)
}
