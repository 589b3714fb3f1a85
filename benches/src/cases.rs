//! The work that is timed on each input, with its goal.

use std::hint::black_box;
use std::io::sink;

use savecheck_codec::rsav::Save;
use savecheck_codec::slot::Slot;
use savecheck_codec::{Contents, Data, convert, reload, sav, tag};
use savecheck_fuzz::generate::GamePlan;
use savecheck_fuzz::reference;
use savecheck_game::{Comparison, Game, Names};
use savecheck_ops::{Screen, Style, check, diff, dump, edit, json, repair, show, state};
use savecheck_store::Store;

use crate::Input;

/// The name of the case that the others are measured in: byte-at-a-time 64-bit FNV-1a.
pub const YARDSTICK: &str = "yardstick";

/// One piece of work.
pub struct Case<'a> {
    /// Its name in reports.
    pub name: &'static str,
    /// The speed that it should reach, in yardsticks.
    pub goal: Option<f64>,
    /// Does it once.
    pub run: Box<dyn FnMut() + 'a>,
}

#[derive(Default)]
struct Cases<'a>(Vec<Case<'a>>);

impl<'a> Cases<'a> {
    fn add<T>(&mut self, name: &'static str, goal: Option<f64>, mut work: impl FnMut() -> T + 'a) {
        self.0.push(Case {
            name,
            goal,
            run: Box::new(move || drop(black_box(work()))),
        });
    }
}

fn fnv1a(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

/// Everything to time on one input, the yardstick first.
pub fn cases(input: &Input) -> Vec<Case<'_>> {
    let mut cases = Cases::default();
    let contents = &input.contents;
    let all = input.bytes();
    let copy = all.clone();
    cases.add(YARDSTICK, None, move || fnv1a(black_box(&all)));
    let bytes = contents.parts()[0].bytes;
    match contents.format.name {
        "tag" => {
            let document = tag::decode(bytes).value;
            cases.add("decode", Some(3.0), || tag::decode(black_box(bytes)));
            cases.add("check", Some(1.0), || contents.check());
            cases.add("encode", Some(3.0), move || document.encode().unwrap());
        }
        "rsav" => {
            let document = reload::decode(bytes).value;
            cases.add("decode", Some(2.7), || reload::decode(black_box(bytes)));
            cases.add("check", Some(1.35), || contents.check());
            cases.add("encode", Some(2.0), move || document.encode().unwrap());
        }
        "sav" => cases.add("check", Some(5.0), || contents.check()),
        _ => cases.add("check", Some(1.0), || contents.check()),
    }
    if input.in_full {
        cases.add("plain copy", None, move || copy.clone());
        of_the_format(&mut cases, contents, bytes);
        of_any_save(&mut cases, contents);
    }
    cases.0
}

fn of_the_format<'a>(cases: &mut Cases<'a>, contents: &'a Contents, bytes: &'a [u8]) {
    if contents.format.name == "tag" {
        return cases.add("reference decoder", None, || {
            reference::tag::decode(bytes).unwrap()
        });
    }
    let slot = state::read(contents, None).unwrap();
    let game = Game::from_bytes(GamePlan::default().build()).unwrap();
    cases.add("check with a game", None, move || {
        let comparison = Comparison {
            game: Some(&game),
            ..Comparison::default()
        };
        check::check(contents, &comparison).unwrap()
    });
    match &contents.data {
        Data::Folder(files) => {
            let scratch = tempfile::tempdir().unwrap();
            let same = slot.clone();
            let store = Store::at(scratch.path());
            store.save(0, &slot).unwrap();
            cases.add("decode", None, || Slot::decode(files).unwrap());
            cases.add("encode", None, move || same.encode().unwrap());
            cases.add("to rsav", None, || {
                convert::to_rsav(Slot::decode(files).unwrap())
                    .unwrap()
                    .encode()
                    .unwrap()
            });
            cases.add("store load", None, move || store.load(0).unwrap());
            cases.add("store save and delete", None, move || {
                let store = Store::at(scratch.path());
                store.save(1, &slot).and_then(|_| store.delete(1)).unwrap();
            });
        }
        Data::File(_) if *contents.format == sav::FORMAT => {
            let converted = || {
                convert::from_legacy(sav::slots(bytes).next().unwrap())
                    .unwrap()
                    .save
            };
            let file = sav::LegacyFile::decode(bytes);
            cases.add("decode", None, || sav::LegacyFile::decode(bytes));
            cases.add("encode", None, move || file.encode());
            cases.add("to rsav", None, move || converted().encode().unwrap());
            cases.add("to slot", None, move || {
                Slot::new(converted()).encode().unwrap()
            });
        }
        Data::File(_) => {
            cases.add("reference decoder", None, || {
                reference::reload::decode(bytes).unwrap()
            });
            cases.add("decode to a tree", None, || Save::decode(bytes).unwrap());
            cases.add("encode a tree", None, move || slot.save.encode().unwrap());
            cases.add("to slot", None, || {
                Slot::new(Save::decode(bytes).unwrap()).encode().unwrap()
            });
        }
    }
}

fn of_any_save<'a>(cases: &mut Cases<'a>, contents: &'a Contents) {
    let mut text = Vec::new();
    json::export(contents, &mut text).unwrap();
    // The last byte of a RELOAD file is part of a name, and a line end is what editors add.
    let mut damaged = contents.clone();
    match (&mut damaged.data, contents.format.name) {
        (Data::File(bytes), "rsav") => _ = bytes.pop(),
        (Data::File(bytes), "tag") => bytes.push(b'\n'),
        _ => {}
    }
    cases.add("show", None, || {
        let options = show::Options {
            style: Style::Human,
            names: &Names::default(),
            legacy_slot: None,
        };
        show::show(contents, options, &mut Vec::new()).unwrap()
    });
    cases.add("dump", None, || {
        dump::text(
            contents,
            &Names::default(),
            Screen::default(),
            &mut Vec::new(),
        )
        .unwrap()
    });
    cases.add("dump as html", None, || {
        dump::html(contents, "", &Names::default(), &mut sink()).unwrap()
    });
    // Equal bytes are not compared value by value, so the other save differs.
    let edited = edited(contents);
    cases.add("diff", None, move || {
        diff::changes(contents, &edited, None).unwrap()
    });
    cases.add("to json", None, || {
        json::export(contents, &mut Vec::new()).unwrap()
    });
    cases.add("from json", None, move || json::import(&text).unwrap());
    cases.add("repair", None, move || {
        repair::repair(&damaged, repair::Options::default()).unwrap()
    });
}

/// The save with one value changed.
fn edited(contents: &Contents) -> Contents {
    let path = if state::is_held_by(contents.format) {
        "state/gold"
    } else {
        "another key"
    };
    let edits = [edit::Edit {
        path,
        value: Some("12345"),
    }];
    let edited = edit::apply(contents, &edits, edit::Options::default());
    edited.unwrap().contents
}
