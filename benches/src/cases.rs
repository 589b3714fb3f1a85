//! The work that is measured, with its goals in yardsticks.

use std::hint::black_box;
use std::io::sink;

use savecheck_codec::rsav::Save;
use savecheck_codec::slot::Slot;
use savecheck_codec::{Contents, Data, Findings, convert, reload, sav, tag};
use savecheck_game::{Comparison, Game, Names, Update};
use savecheck_ops::{Screen, Style, check, diff, dump, edit, json, repair, show, state};
use savecheck_store::Store;

use crate::generate::{self, NEW_GAME, OLD_GAME, OWN_GAME};

/// Measures work on so many bytes, by doing it as often as it needs to.
pub type Meter<'m> = &'m mut dyn FnMut(usize, &mut dyn FnMut());

pub(crate) struct Case {
    pub(crate) name: &'static str,
    pub(crate) goal: Option<f64>,
    /// Prepares the work, and hands it to the meter.
    pub(crate) run: fn(&Contents, Meter<'_>),
}

const fn case(name: &'static str, goal: Option<f64>, run: fn(&Contents, Meter<'_>)) -> Case {
    Case { name, goal, run }
}

fn measure<T>(meter: Meter<'_>, save: &Contents, mut work: impl FnMut() -> T) {
    let size = save.parts().iter().map(|part| part.bytes.len()).sum();
    meter(size, &mut || drop(black_box(work())));
}

fn bytes_of(file: &Contents) -> &[u8] {
    file.parts()[0].bytes
}

fn check_alone(save: &Contents, meter: Meter<'_>) {
    measure(meter, save, || black_box(save).check());
}

pub(crate) const TAG: &[Case] = &[
    case("decode", Some(3.0), |save, meter| {
        let bytes = bytes_of(save);
        measure(meter, save, || tag::decode(black_box(bytes)));
    }),
    case("check", Some(2.0), check_alone),
    case("encode", Some(3.0), |save, meter| {
        let document = tag::decode(bytes_of(save)).value;
        measure(meter, save, || document.encode().unwrap());
    }),
];

pub(crate) const RSAV: &[Case] = &[
    case("decode", Some(2.7), |save, meter| {
        let bytes = bytes_of(save);
        measure(meter, save, || reload::decode(black_box(bytes)));
    }),
    case("check", Some(1.35), check_alone),
    case("encode", Some(2.0), |save, meter| {
        let document = reload::decode(bytes_of(save)).value;
        measure(meter, save, || document.encode().unwrap());
    }),
];

pub(crate) const RSAV_TREE: &[Case] = &[
    case("decode to a tree", None, |save, meter| {
        measure(meter, save, || Save::decode(bytes_of(save)).unwrap());
    }),
    case("encode a tree", None, |save, meter| {
        let tree = Save::decode(bytes_of(save)).unwrap();
        measure(meter, save, || tree.encode().unwrap());
    }),
    case("to slot", None, |save, meter| {
        measure(meter, save, || {
            let tree = Save::decode(bytes_of(save)).unwrap();
            Slot::new(tree).encode().unwrap()
        });
    }),
];

pub(crate) const SALVAGE: &[Case] = &[
    case("salvage a cut", None, |save, meter| {
        salvage(save, generate::cut(bytes_of(save)), meter);
    }),
    case("salvage a sector", None, |save, meter| {
        salvage(save, generate::zeroed_sector(bytes_of(save)), meter);
    }),
];

fn salvage(save: &Contents, damaged: Vec<u8>, meter: Meter<'_>) {
    let damaged = Contents::new(save.format, damaged);
    assert!(damaged.check().first_error().is_some(), "no damage is seen");
    measure(meter, save, || {
        repair::repair(&damaged, repair::Options::default()).unwrap()
    });
}

pub(crate) const LEGACY: &[Case] = &[case("check", Some(20.0), check_alone)];

pub(crate) const LEGACY_CONVERSIONS: &[Case] = &[
    case("to rsav", None, |save, meter| {
        measure(meter, save, || first_slot(save).encode().unwrap());
    }),
    case("to slot", None, |save, meter| {
        measure(meter, save, || {
            Slot::new(first_slot(save)).encode().unwrap()
        });
    }),
];

fn first_slot(legacy: &Contents) -> Save {
    let slot = sav::slots(bytes_of(legacy)).next().unwrap();
    convert::from_legacy(slot).unwrap().save
}

pub(crate) const SLOT: &[Case] = &[case("check", Some(1.0), check_alone)];

pub(crate) const SLOT_STORE: &[Case] = &[
    case("decode", None, |save, meter| {
        let Data::Folder(files) = &save.data else {
            unreachable!("a slot is a folder");
        };
        measure(meter, save, || Slot::decode(files).unwrap());
    }),
    case("encode", None, |save, meter| {
        let slot = state::read(save, None).unwrap();
        measure(meter, save, || slot.encode().unwrap());
    }),
    case("store save and load", None, |save, meter| {
        let slot = state::read(save, None).unwrap();
        let scratch = tempfile::tempdir().unwrap();
        let store = Store::at(scratch.path());
        measure(meter, save, || {
            store.save(0, &slot).unwrap();
            store.load(0).unwrap()
        });
    }),
];

pub(crate) const AGAINST_A_GAME: &[Case] = &[
    case("check with its game", Some(0.8), |save, meter| {
        let findings = check_with(OWN_GAME, save, meter);
        assert!(findings.first_error().is_none(), "the save does not fit");
    }),
    case("check with another game", None, |save, meter| {
        check_with(OLD_GAME, save, meter);
    }),
];

fn check_with(game: &[u8], save: &Contents, meter: Meter<'_>) -> Findings {
    let game = Game::from_bytes(game.to_vec()).unwrap();
    let comparison = Comparison {
        game: Some(&game),
        ..Comparison::default()
    };
    let work = || check::check(save, &comparison).unwrap();
    measure(meter, save, work);
    work()
}

pub(crate) const ANY_SAVE: &[Case] = &[
    case("show", None, |save, meter| {
        let options = show::Options {
            style: Style::Human,
            names: &Names::default(),
            legacy_slot: None,
        };
        measure(meter, save, || {
            show::show(save, options, &mut Vec::new()).unwrap()
        });
    }),
    case("dump", Some(0.2), |save, meter| {
        let names = Names::default();
        measure(meter, save, || {
            dump::text(save, &names, Screen::default(), &mut Vec::new()).unwrap()
        });
    }),
    case("dump as html", None, |save, meter| {
        let names = Names::default();
        measure(meter, save, || {
            dump::html(save, "", &names, &mut sink()).unwrap()
        });
    }),
    case("diff", Some(0.1), |save, meter| {
        // Equal bytes are not compared value by value, so the other save differs.
        let other = edited(save);
        measure(meter, save, || diff::changes(save, &other, None).unwrap());
    }),
    case("to json", Some(0.2), |save, meter| {
        measure(meter, save, || json::export(save, &mut Vec::new()).unwrap());
    }),
    case("from json", Some(0.1), |save, meter| {
        let mut text = Vec::new();
        json::export(save, &mut text).unwrap();
        measure(meter, save, || json::import(&text).unwrap());
    }),
];

/// The save with one value changed.
fn edited(save: &Contents) -> Contents {
    let path = if state::is_held_by(save.format) {
        "state/gold"
    } else {
        "another key"
    };
    let edits = [edit::Edit {
        path,
        value: Some("12345"),
    }];
    let edited = edit::apply(save, &edits, edit::Options::default());
    edited.unwrap().contents
}

/// A game keeps what it has read, so both are opened each time.
pub(crate) fn compare_games(meter: Meter<'_>) {
    meter(OLD_GAME.len() + NEW_GAME.len(), &mut || {
        let old = &Game::from_bytes(OLD_GAME.to_vec()).unwrap();
        let new = &Game::from_bytes(NEW_GAME.to_vec()).unwrap();
        black_box(Update { old, new }.changes().unwrap());
    });
}
