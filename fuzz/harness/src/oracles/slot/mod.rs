//! The slot directory: its rules, its reader and writer, and the lumps that are not shares.

mod calls;
mod damage;
mod edits;
mod findings;
mod getters;
mod limits;
mod map_files;
mod tools;
mod verdict;

use std::collections::BTreeSet;

use arbitrary::Arbitrary;
use savecheck_codec::field::Role;
use savecheck_codec::rsav::Save;
use savecheck_codec::{Contents, slot};

pub use calls::{Calls, follows_calls};
pub use damage::{Damaged, reports_the_damage};
pub use edits::{Edited, follows_edits};
pub use limits::{NearLimit, stops_at_the_limit};
pub use map_files::{FileName, TemporaryFile, converts_a_temporary_file, knows_a_name};
pub use tools::{TwoSlots, compares_and_gets};

use super::promises::{assert_conforms, reassemble};
use crate::expect::{same_bytes, same_items, same_tree};
use crate::generate::slot::{HarmedSlot, OddSlot, SoundSlot};
use crate::reference::reload;
use crate::reference::slot::lumps::{self, MANIFEST, README};
use crate::reference::slot::{Files, Slot, find, manifest, shares};
use crate::target::{of_bytes, of_cases};
use crate::{Target, case_from, plain, seeds};

pub(super) static TARGETS: &[Target] = &[
    of_bytes!(slot_bytes, packed_slots, Some("save"), 6000),
    of_cases!(slot_values),
];

/// The corpus's slots, and generated ones, which have more of the optional lumps.
fn packed_slots() -> Vec<Vec<u8>> {
    let mut packed = seeds::slots();
    for choices in seeds::choices() {
        let sound = case_from::<SoundSlot>(&choices).0;
        let odd = case_from::<OddSlot>(&choices).0;
        packed.extend([sound, odd].map(|slot| seeds::pack(&slot.write(), true)));
    }
    packed
}

fn contents_of(files: &Files) -> Contents {
    Contents::new(&slot::FORMAT, files.clone())
}

/// Two folders have the same files. What the README says is left open.
#[track_caller]
fn same_files(what: &str, expected: &Files, found: &Files) {
    same_items(&format!("{what}, the names"), expected.keys(), found.keys());
    // The manifest differs whenever a lump does, so it comes last.
    let mut names = Vec::from_iter(expected.keys().filter(|name| *name != README));
    names.sort_by_key(|name| name.eq_ignore_ascii_case(MANIFEST));
    for name in names {
        let sides = [&expected[name], &found[name]];
        if sides[0] != sides[1] {
            let what = format!("{what}, {name}");
            if let [Some(expected), Some(found)] = sides.map(|bytes| reload::decode(bytes)) {
                same_tree(&what, &expected, &found);
            }
            same_bytes(&what, sides[0], sides[1]);
        }
    }
}

/// Any files as a slot, half of the time with the checksums made right, so that what is behind
/// them is reached.
pub fn slot_bytes(data: &[u8]) {
    let (mut files, is_resealed) = seeds::unpack(data);
    if is_resealed {
        files = resealed(&files);
    }
    is_judged_and_read_by_the_book(&files);
    gives_each_lump_as_fields(&files);
}

/// The folder with a new manifest, which must be the one that the reference makes.
fn resealed(files: &Files) -> Files {
    let mut found = contents_of(files);
    found.seal().unwrap();
    let savecheck_codec::Data::Folder(found) = found.data else {
        panic!("a slot has become a file");
    };
    if verdict::has_a_plain_list(files) {
        let mut expected = files.clone();
        manifest::reseal(&mut expected);
        same_files("the resealed slot", &expected, &found);
    }
    found
}

/// Any folder gets the findings that the specification gives it. If it can be read, it has the
/// values that the reference reads, and is written as the reference writes them.
fn is_judged_and_read_by_the_book(files: &Files) -> Option<slot::Slot> {
    let findings = findings::check(files);
    let found = findings::decode(files, &findings)?;
    let written = found.encode().unwrap();
    let mut expected = Slot::read(files);
    if shares::put_achievements_last(&mut expected.save) {
        // This is not the tree of any file that was split, so no name table is due.
        expected.names = Slot::read(&written).names;
    }
    getters::has_the_values(&expected, &found);

    // A recorded name can be too long for a name table, and then there is no RSAV file.
    let rsav = expected.rsav();
    match found.save.encode() {
        Ok(found) => same_bytes("the RSAV file", &rsav, &found),
        Err(error) => assert!(reload::read(&rsav).is_none(), "{error}"),
    }
    same_files("the rewritten slot", &expected.write(), &written);
    Some(found)
}

/// A slot's parts are its lumps, and the fields of each give its bytes back.
fn gives_each_lump_as_fields(files: &Files) {
    let contents = contents_of(files);
    for part in contents.parts() {
        let name = part.name.unwrap();
        let reassembled = reassemble(&slot::FORMAT, part);
        if lumps::table_of(name).is_some() {
            if let Some(document) = verdict::read_plainly(part.bytes) {
                let rewritten = reload::encode_with_names(&document.root, &document.names);
                same_bytes(name, &rewritten, &reassembled.expect(name));
            }
            continue;
        }
        same_bytes(name, part.bytes, &reassembled.expect(name));
        let expected = lumps::value_of(name, part.bytes);
        let mut found = Vec::new();
        part.fields(&mut |field| found.push((field.role, plain::value(field.value))));
        same_items(name, [(Role::Data, expected)], found);
    }
    if verdict::has_a_plain_list(files) {
        tells_lumps_from_strays(files, &contents);
    }
}

fn tells_lumps_from_strays(files: &Files, contents: &Contents) {
    let root = find(files, MANIFEST).and_then(reload::decode);
    let listed = root.as_ref().map_or(BTreeSet::new(), manifest::listed);
    let is_lump =
        |name: &&str| lumps::kind(name).is_some() || listed.contains(&name.to_ascii_lowercase());
    let (members, mut strays): (Vec<_>, Vec<_>) =
        files.keys().map(String::as_str).partition(is_lump);
    let parts = contents.parts().into_iter();
    same_items("the lumps", members, parts.filter_map(|part| part.name));
    strays.retain(|name| !lumps::is_clutter(name) && !lumps::is_journal(name));
    same_items("the strays", strays, contents.strays());
}

/// An RSAV file becomes the slot that the reference writes, and that slot becomes the same file.
fn goes_from_rsav_to_a_slot_and_back(plan: &Slot) {
    let rsav = plan.rsav();
    let mut bare = Slot::new(plan.save.clone());
    bare.names.clone_from(&plan.names);
    let save = Save::decode_lenient(&rsav).unwrap();
    let made = slot::Slot::new(save);
    let files = made.encode().unwrap();
    same_files("the new slot", &bare.write(), &files);
    assert_eq!(files[README], slot::README_TEXT.as_bytes());
    getters::has_the_fix_bits(&files[lumps::FIX_BITS], &made);

    let read = slot::Slot::decode_lenient(&files).unwrap();
    // A slot has no place for another name of the root, and loses no section to their order.
    let is_held_exactly = bare.save.is("rsav") && !shares::put_achievements_last(&mut bare.save);
    if is_held_exactly {
        same_bytes("the RSAV file", &rsav, &read.save.encode().unwrap());
        assert!(read == made, "a slot is unequal to what it was made from");
    }
}

/// A slot that obeys the specification gets no error and no warning, and comes back the same.
pub fn conforms_and_round_trips(SoundSlot(plan): &SoundSlot) {
    let files = plan.write();
    assert_conforms(&slot::check(&files));
    let read = is_judged_and_read_by_the_book(&files).expect("a sound slot was refused");
    same_files("the rewritten slot", &files, &read.encode().unwrap());
    goes_from_rsav_to_a_slot_and_back(plan);
    gives_each_lump_as_fields(&files);
}

/// Faults behind right checksums are found, and those of the state are the ones that its RSAV file
/// has.
pub fn has_the_faults_of_its_values(OddSlot(plan): &OddSlot) {
    let files = plan.write();
    is_judged_and_read_by_the_book(&files);
    findings::state_has_the_findings_of_its_tree(&plan.save, &files);
    goes_from_rsav_to_a_slot_and_back(plan);
}

/// Whatever has happened to a folder, it is judged, read and resealed as the specification says.
pub fn is_judged_after_any_harm(case: &HarmedSlot) {
    let files = case.files();
    is_judged_and_read_by_the_book(&files);
    resealed(&files);
    if verdict::has_a_plain_list(&files) {
        tells_lumps_from_strays(&files, &contents_of(&files));
    }
}

/// What `slot_values` tries.
#[derive(Debug, Arbitrary)]
#[expect(missing_docs, reason = "each is the input of one oracle")]
pub enum SlotCase {
    Odd(OddSlot),
    Harmed(HarmedSlot),
    Called(Calls),
    Sound(SoundSlot),
    Damaged(Damaged),
    Edited(Edited),
    Compared(Box<TwoSlots>),
    /// These take little time, so they share a case.
    Small(FileName, TemporaryFile, NearLimit),
}

/// A generated slot gets exactly its findings and values, and takes changes as a plain model does.
pub fn slot_values(case: &SlotCase) {
    match case {
        SlotCase::Odd(slot) => has_the_faults_of_its_values(slot),
        SlotCase::Harmed(slot) => is_judged_after_any_harm(slot),
        SlotCase::Called(calls) => follows_calls(calls),
        SlotCase::Sound(slot) => conforms_and_round_trips(slot),
        SlotCase::Damaged(slot) => reports_the_damage(slot),
        SlotCase::Edited(edits) => follows_edits(edits),
        SlotCase::Compared(slots) => compares_and_gets(slots),
        SlotCase::Small(name, file, limit) => {
            knows_a_name(name);
            converts_a_temporary_file(file);
            stops_at_the_limit(limit);
        }
    }
}
