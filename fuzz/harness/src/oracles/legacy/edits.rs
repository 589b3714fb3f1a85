//! `set`, `unset` and `get` on a legacy file.

use std::collections::{BTreeMap, BTreeSet};

use arbitrary::{Arbitrary, Result as Choice, Unstructured};
use savecheck_codec::{Contents, sav};
use savecheck_ops::edit::{self, Edit};
use savecheck_ops::{Account, Datum, Error, Rewritten};

use super::own_paths::{WordEdit, get};
use super::refusal::{self, Refusal, picked_slot, same_verdict};
use super::state_paths::{StateEdit, Wish};
use crate::expect::{same_bytes, same_items, same_tree};
use crate::generate::AnyLegacyFile;
use crate::generate::edges::{list, one_in};
use crate::oracles::promises::LISTED_PER_RULE;
use crate::reference::Value;
use crate::reference::sav::{self as reference, Content, Fault};

/// A file, and the arguments of one command.
#[derive(Debug)]
pub struct Edits {
    by_own_paths: Vec<WordEdit>,
    by_state_paths: Vec<StateEdit>,
    options: edit::Options,
    file: AnyLegacyFile,
}

impl Arbitrary<'_> for Edits {
    fn arbitrary(u: &mut Unstructured<'_>) -> Choice<Self> {
        let file: AnyLegacyFile = u.arbitrary()?;
        let party = file.party();
        let mut by_own_paths = Vec::new();
        let mut by_state_paths = Vec::new();
        let mut add_edit = |u: &mut Unstructured<'_>| {
            if u.arbitrary()? {
                by_own_paths.push(WordEdit::any(u, &file)?);
            } else {
                by_state_paths.push(StateEdit::any(u, &party)?);
            }
            Ok(())
        };
        add_edit(u)?;
        list(u, 1, add_edit)?;
        let options = edit::Options {
            legacy_slot: picked_slot(u, &file)?,
            string: one_in(u, 16)? && by_state_paths.is_empty(),
        };
        Ok(Self {
            by_own_paths,
            by_state_paths,
            options,
            file,
        })
    }
}

/// An edit changes the words that its path stands for and no others, and its account lists them.
/// It is refused if the file has no room for it, or if it would add an error or hide a cut.
pub fn follows_edits(case: &Edits) {
    let old = case.file.bytes();
    let contents = Contents::new(&sav::FORMAT, old.clone());
    let opened = refusal::open(&old).map(drop);
    if let Some(edit) = case.by_own_paths.first() {
        edit.assert_library_follows(&old);
        let expected = opened.clone().and(edit.read(&old, case.options));
        let found = get(&contents, &edit.path, case.options);
        if let Some((expected, found)) = same_verdict(&edit.path, expected, found) {
            assert_eq!(expected, found, "{}", edit.path);
        }
    }

    let mut new = old.clone();
    let mut own = case.by_own_paths.iter();
    let written = opened.and_then(|()| own.try_for_each(|edit| edit.write(&mut new, case.options)));
    let wish = written.and_then(|()| case.wish(&new));
    let found = case.apply(&contents, &wish);
    match wish {
        Err(refusal) => _ = same_verdict("the edits", Err::<(), _>(refusal), found),
        Ok(None) => assert_result(&old, &new, found),
        Ok(Some(wish)) => assert_wish(&old, &wish, found),
    }
}

impl Edits {
    /// What the edits by state paths ask of a file in which the others have been made.
    fn wish(&self, file: &[u8]) -> Result<Option<Wish>, Refusal> {
        if self.by_state_paths.is_empty() {
            return Ok(None);
        }
        let slots = reference::slots(reference::without_footer(file));
        let slot = refusal::pick(&slots, self.options.legacy_slot)?;
        Wish::of(&self.by_state_paths, file, slot).map(Some)
    }

    fn apply(&self, contents: &Contents, wish: &Result<Option<Wish>, Refusal>) -> Outcome {
        let own = self.by_own_paths.iter();
        let mut typed: Vec<_> = own.map(|edit| (edit.path.clone(), edit.typed())).collect();
        match wish {
            Ok(Some(wish)) => typed.extend_from_slice(&wish.typed),
            // With no tree to take paths from, any will do.
            Err(_) if !self.by_state_paths.is_empty() => typed.push(("state/gold".into(), None)),
            _ => {}
        }
        let edits = typed.iter().map(|(path, value)| Edit {
            path,
            value: value.as_deref(),
        });
        edit::apply(contents, &edits.collect::<Vec<_>>(), self.options)
    }
}

type Outcome = Result<Rewritten, Error>;

fn assert_wish(old: &[u8], wish: &Wish, found: Outcome) {
    let wanted = wish.tree();
    if wish.is_forbidden {
        same_verdict(&wish.typed, Err::<(), _>(Refusal::NotInTheTree), found);
    } else if wish.tree_in(&wish.file).as_ref() == Some(&wanted) {
        assert_result(old, &wish.file, found);
    } else if let Ok(rewritten) = found {
        // Other words than the plain ones may do, if they give the tree.
        let tree = wish.tree_in(rewritten.contents.bytes(None));
        same_tree("the edited slot", &wanted, &tree.unwrap_or_default());
    } else {
        // Text with a NUL is of the wrong type for a legacy file.
        let refusal = found.map_err(Refusal::from).err();
        let has_no_room = matches!(refusal, Some(Refusal::NoRoom | Refusal::WrongType));
        assert!(has_no_room, "{:?}: found {refusal:?}", wish.typed);
    }
}

/// The model has turned `old` into `new`.
fn assert_result(old: &[u8], new: &[u8], found: Outcome) {
    let before = reference::file_faults(old);
    let after = reference::file_faults(new);
    let caused = caused_faults(&before, &after);
    let verdict = if caused.iter().any(|fault| fault.is_error()) {
        Err(Refusal::WouldBreak)
    } else if total(&after, "sav/truncated-slot") < total(&before, "sav/truncated-slot") {
        Err(Refusal::WouldHideDamage)
    } else {
        Ok(())
    };
    // Past a rule's cap, which findings count as new depends on which are listed.
    let is_capped = |faults: &[Fault]| faults.len() > LISTED_PER_RULE;
    let is_certain =
        !is_capped(&before) && !is_capped(&after) && !reference::may_have_a_signature(new);
    let rewritten = if is_certain {
        same_verdict("the edits", verdict, found).map(|((), rewritten)| rewritten)
    } else {
        found.ok()
    };
    let Some(Rewritten {
        contents, account, ..
    }) = rewritten
    else {
        return;
    };

    let changes = changes(old, new);
    assert_lists(&account, changes.clone());
    // A file does not grow for zeros alone.
    if changes.is_empty() {
        return same_bytes("the unchanged file", old, contents.bytes(None));
    }
    same_bytes("the edited file", new, contents.bytes(None));
    if is_certain {
        let expected = caused.iter().filter(|fault| fault.is_warning());
        let expected: BTreeSet<_> = expected.map(|it| (it.rule, &it.field)).collect();
        let warnings = account.warnings.iter().map(|it| (it.rule.id, &it.field));
        assert_eq!(expected, warnings.collect(), "the new warnings");
    }
}

fn total(faults: &[Fault], rule: &str) -> usize {
    faults.iter().filter(|fault| fault.rule == rule).count()
}

/// The faults that are new, apart from those of a rule that has fewer than before.
fn caused_faults<'a>(before: &[Fault], after: &'a [Fault]) -> Vec<&'a Fault> {
    let is_caused = |fault: &&Fault| {
        let is_same = |old: &Fault| {
            old.rule == fault.rule && old.field == fault.field && old.says == fault.says
        };
        !before.iter().any(is_same) && total(after, fault.rule) >= total(before, fault.rule)
    };
    after.iter().filter(is_caused).collect()
}

/// For each path whose value differs, the old value and the new one. 0 and empty are `None`.
type Changes = BTreeMap<String, [Option<Value>; 2]>;

fn changes(old: &[u8], new: &[u8]) -> Changes {
    let mut changes = Changes::new();
    for (side, file) in [old, new].into_iter().enumerate() {
        let mut enter = |path, value| changes.entry(path).or_default()[side] = Some(value);
        for field in reference::fields(file) {
            match (field.content, field.value) {
                (Content::Length | Content::Zeros, _) => {}
                (Content::Bits, Value::Bytes(set)) => {
                    let bits = (0..8 * set.len()).filter(|bit| set[bit / 8] >> (bit % 8) & 1 == 1);
                    bits.for_each(|bit| enter(format!("{}[{bit}]", field.path), Value::Int(1)));
                }
                (_, value) => enter(field.path, value),
            }
        }
    }
    changes.retain(|_, [old, new]| old != new);
    changes
}

/// An account lists the first changes, and counts the rest.
fn assert_lists(account: &Account, mut changes: Changes) {
    let listed = listed_changes(account);
    let omitted = account.changed.omitted;
    if omitted > 0 {
        assert_eq!(changes.len(), listed.len() + omitted, "how many changes");
        changes.retain(|path, _| listed.contains_key(path));
    }
    same_items("the changes", changes, listed);
}

fn listed_changes(account: &Account) -> Changes {
    assert!(account.gone.is_empty(), "{:?}", account.gone);
    let value = |datum: &Option<Datum<'_>>| match datum.as_ref()? {
        Datum::Int(0) | Datum::Bit(false) => None,
        Datum::Int(int) => Some(Value::Int(*int)),
        Datum::Bit(true) => Some(Value::Int(1)),
        Datum::Text(bytes) | Datum::Blob(bytes) if reference::is_zero(bytes) => None,
        Datum::Text(bytes) | Datum::Blob(bytes) => Some(Value::Bytes(bytes.to_vec())),
        other => panic!("no legacy file holds {other:?}"),
    };
    let listed = account.changed.listed.iter();
    let entries = listed.map(|it| (it.path.to_string(), [value(&it.old), value(&it.new)]));
    entries.collect()
}
