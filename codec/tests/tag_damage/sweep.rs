//! Each sound sample is damaged in the ordinary ways, and its fields are compared with the original
//! as a plain decoder reads it. A seeded sample of the cases runs unless `SAVECHECK_EXHAUSTIVE` is
//! set. `--nocapture` shows the counts.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use savecheck_codec::text;
use savecheck_difference::clip;

use crate::damage::{
    Cases, Damaged, Kind, Original, damage_bytes, edit_by_hand, overlap, save_as_text,
};
use crate::reading::Reading;
use crate::{corpus, rule};

#[derive(Debug, Default)]
struct Counts {
    cases: usize,
    failed: usize,
    /// Edits by hand that came out as they were meant.
    recovered: usize,
    /// Entries that the damage left alone, but that are unparsed.
    neighbours_lost: usize,
}

/// Holds the reading of a damaged save to its promises, and says which one it breaks.
fn judge(
    save: &Original,
    kind: Kind,
    damaged: &Damaged,
    counts: &mut Counts,
) -> Result<(), String> {
    let reading = Reading::of(&damaged.bytes);
    let is_sound = reading.errors() == 0;
    let is_zeroed = matches!(kind, Kind::ZeroTail | Kind::ZeroRun);

    let mut is_read = vec![false; save.entries.len()];
    for field in &reading.data {
        let shared = |&index: &usize| overlap(&damaged.spans[index], &field.span);
        let index = (0..save.entries.len()).max_by_key(shared).unwrap();
        if std::mem::replace(&mut is_read[index], true) {
            return Err(format!("entry {index} is read as two"));
        }
        if field.entry == save.entries[index] {
            continue;
        }
        if !damaged.touched[index] {
            return Err(format!("entry {index} changed, though untouched"));
        }
        // A change that leaves a sound save is one that no reader can see.
        if field.doubt.is_none() && !is_sound {
            return Err(format!("entry {index} changed with no doubt"));
        }
        counts.recovered += usize::from(damaged.edited.as_ref() == Some(&field.entry));
    }

    for index in (0..save.entries.len()).filter(|&index| !is_read[index]) {
        let span = &damaged.spans[index];
        let mut unparsed = reading.unparsed.iter();
        let is_listed = unparsed.any(|(lost, _)| overlap(lost, span) > 0);
        // A cut between two entries leaves a sound save.
        let is_cut_off =
            span.is_empty() && (is_sound || reading.breaks(rule("tag/truncated-entry")));
        if !is_listed && !is_cut_off {
            return Err(format!("entry {index} is lost in silence"));
        }
        if !damaged.touched[index] {
            counts.neighbours_lost += 1;
            if is_zeroed {
                return Err(format!("entry {index} is lost to zeros outside it"));
            }
        }
    }

    if reading.errors() > 1 {
        return Err(format!("one cause gives {} errors", reading.errors()));
    }
    if (is_zeroed || kind == Kind::Cut) && reading.breaks(rule("tag/stale-length")) {
        return Err("a false stale length".into());
    }
    if is_zeroed && !is_sound && !reading.breaks(rule("file/zero-filled")) {
        return Err("the zeros are not named".into());
    }
    if reading.unparsed.iter().any(|(_, doubt)| doubt.is_none()) {
        return Err("an unparsed span has no doubt".into());
    }
    Ok(())
}

/// The valid samples, and the one with every byte value, whose keys earn it a warning.
fn sound_samples() -> Vec<PathBuf> {
    let valid = fs::read_dir(corpus("valid/tag")).unwrap();
    let mut paths: Vec<_> = valid.map(|file| file.unwrap().path()).collect();
    assert!(!paths.is_empty(), "valid/tag has no sample");
    paths.sort();
    paths.push(corpus("invalid/tag/bytes.dat"));
    paths
}

#[test]
fn ordinary_damage_never_changes_or_loses_a_value_in_silence() {
    let is_exhaustive = std::env::var_os("SAVECHECK_EXHAUSTIVE").is_some();
    let mut seed = 1_u64;
    let mut one_in_eight = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        seed >> 61 == 0
    };
    let mut totals = BTreeMap::<Kind, Counts>::new();
    let mut failures = Vec::new();
    for path in sound_samples() {
        let save = Original::decode(fs::read(&path).unwrap());
        let name = path.file_name().unwrap().display();
        let is_small = save.bytes.len() < 100;
        let case: Cases<'_> = &mut |kind, at, make| {
            if !(is_exhaustive || is_small || kind == Kind::TextEditor || one_in_eight()) {
                return;
            }
            let damaged = make();
            let counts = totals.entry(kind).or_default();
            counts.cases += 1;
            if let Err(reason) = judge(&save, kind, &damaged, counts) {
                counts.failed += 1;
                if counts.failed <= 5 {
                    let near = text::excerpt(&damaged.bytes[at.saturating_sub(20)..]);
                    failures.push(format!("{name}, {kind:?} at {at}: {reason}: {near}"));
                }
            }
        };
        damage_bytes(&save, case);
        edit_by_hand(&save, case);
        save_as_text(&save, case);
    }
    assert!(failures.is_empty(), "{}", clip(&failures.join("\n")));
    for (kind, counts) in &totals {
        println!("{kind:?}: {counts:?}");
    }
    let edits = &totals[&Kind::IntegerEdit];
    assert!(edits.recovered * 4 > edits.cases * 3, "{edits:?}");
}
