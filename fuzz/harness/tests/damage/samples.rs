//! Runs the cases of one sample of the corpus.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use savecheck_codec::{Files, Format};
use savecheck_fuzz::generate::damage::{Damage, Kind};
use savecheck_fuzz::oracles::repair::legacy::{LegacySave, SLOT_BYTES, holds_a_game};
use savecheck_fuzz::oracles::repair::slot::{MANIFEST, README, SlotRepairs};
use savecheck_fuzz::oracles::repair::tag::TagSave;
use savecheck_fuzz::oracles::repair::tree::TreeSave;
use savecheck_fuzz::oracles::repair::{Original, judge};

use crate::cases::{self, Place, Sampler};
use crate::tally::Tally;

fn corpus(path: &str) -> PathBuf {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR"));
    manifest.join("../../corpus").join(path)
}

fn read(path: &str) -> Vec<u8> {
    fs::read(corpus(path)).expect(path)
}

/// Makes a panic one more complaint, so that its case is named.
fn catching<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| "a panic")?
}

pub(crate) fn damage_tag(path: &str, sample_size: usize, tally: &mut Tally) {
    let save = TagSave::new(read(path));
    let places = vec![Place::Other; save.bytes().len()];
    damage_file(path, &save, &places, sample_size, tally);
}

pub(crate) fn damage_tree(
    path: &str,
    format: &'static Format,
    sample_size: usize,
    tally: &mut Tally,
) {
    let save = TreeSave::new(format, read(path));
    let mut places = vec![Place::Other; save.bytes().len()];
    places[save.table_offset()].fill(Place::TableOffset);
    places[save.document.table..].fill(Place::NameTable);
    places[save.name_count()].fill(Place::NameCount);
    for node in &save.document.offsets {
        places[node.size..][..size_of::<i32>()].fill(Place::Size);
        places[node.count..node.children].fill(Place::ChildCount);
    }
    damage_file(path, &save, &places, sample_size, tally);
}

pub(crate) fn damage_legacy(path: &str, sample_size: usize, tally: &mut Tally) {
    let save = LegacySave::new(read(path));
    let mut places = Vec::new();
    for (index, slot) in save.bytes().chunks(SLOT_BYTES).enumerate() {
        let is_later_game = index > 0 && holds_a_game(slot);
        let place = if is_later_game {
            Place::LaterGame
        } else {
            Place::Other
        };
        places.resize(places.len() + slot.len(), place);
    }
    damage_file(path, &save, &places, sample_size, tally);
}

/// Unless all cases run, `sample_size` bytes of each place are damaged.
fn damage_file(
    path: &str,
    save: &dyn Original,
    places: &[Place],
    sample_size: usize,
    tally: &mut Tally,
) {
    let bytes = save.bytes();
    let mut run = |place, damage: Damage| {
        if damage.apply(bytes) != bytes {
            tally.record(path, place, &damage, catching(|| judge(save, &damage)));
        }
    };
    let mut sampler = Sampler::new(sample_size, bytes.len());
    cases::damage_bytes(bytes, places, &mut sampler, &mut run);
    let edits = sampler.pick(save.edits_by_hand());
    for damage in edits.into_iter().chain(cases::damage_whole(bytes)) {
        run(Place::Other, damage);
    }
}

/// Damages a slot's files one at a time, and repairs it without a new manifest and with one.
pub(crate) fn damage_slot(path: &str, plain: &mut Tally, resealed: &mut Tally) {
    let mut original = Files::new();
    for entry in fs::read_dir(corpus(path)).expect(path) {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        // Repair leaves strays behind, and so could never give this slot back whole.
        if name != "notes.txt" {
            original.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    for (name, bytes) in &original {
        let sample = format!("{path}/{name}");
        let mut run = |place, damage: Damage| {
            let mut files = original.clone();
            if damage.kind == Kind::Removal {
                files.remove(name);
            } else {
                files.insert(name.clone(), damage.apply(bytes));
            }
            if files == original {
                return;
            }
            match catching(|| SlotRepairs::new(&original, files)) {
                Ok(repairs) => {
                    plain.record(&sample, place, &damage, repairs.judge_plain());
                    resealed.record(&sample, place, &damage, repairs.judge_resealed());
                }
                Err(complaint) => plain.record(&sample, place, &damage, Err(complaint)),
            }
        };
        let (place, sample_size) = match name.as_str() {
            MANIFEST => (Place::Manifest, 8),
            README => (Place::Readme, 1),
            _ => (Place::Other, 1),
        };
        let mut sampler = Sampler::new(sample_size, bytes.len());
        cases::damage_bytes(bytes, &vec![place; bytes.len()], &mut sampler, &mut run);
        for damage in sampler.pick(cases::damage_whole(bytes)) {
            run(place, damage);
        }
        run(place, Damage::new(Kind::Removal, []));
    }
}
