//! Reading the project's samples.
#![allow(dead_code, reason = "each test program uses some of these")]

use std::fs;
use std::path::{Path, PathBuf};

use savecheck_codec::rsav::{self, Save};
use savecheck_codec::{Contents, Findings};
use savecheck_game::Comparison;
use savecheck_ops::state;

pub(crate) fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

pub(crate) fn bytes(relative: &str) -> Vec<u8> {
    fs::read(path(relative)).expect(relative)
}

pub(crate) fn read(relative: &str) -> Contents {
    savecheck_store::read(&path(relative), None).expect(relative)
}

pub(crate) fn save(relative: &str) -> Save {
    state::read(&read(relative), None).expect(relative).save
}

pub(crate) fn as_rsav(save: &Save) -> Contents {
    Contents::new(&rsav::FORMAT, save.encode().unwrap())
}

/// The findings that a save has only beside its game.
pub(crate) fn check_against(contents: &Contents, comparison: &Comparison<'_>) -> Findings {
    let all = savecheck_ops::check::check(contents, comparison).unwrap();
    let mut findings = Findings::default();
    for finding in &all {
        if savecheck_game::rules().any(|rule| rule == finding.rule) {
            findings.add(finding.rule, finding.span, &finding.field, &finding.message);
        }
    }
    findings
}

/// One entry of a shop's saved stock.
pub(crate) struct Stock {
    pub(crate) shop: i32,
    pub(crate) count: i32,
}

pub(crate) fn stock(save: &Save) -> Vec<Stock> {
    let mut stock = Vec::new();
    for shop in save.root().entries("shops/shop") {
        for entry in shop.entries("slots/slot") {
            stock.push(Stock {
                shop: shop.int(),
                count: entry.int_at("stock"),
            });
        }
    }
    stock
}

/// The names in a folder.
pub(crate) fn list(relative: &str) -> Vec<String> {
    let names = fs::read_dir(path(relative))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.collect();
    names.sort();
    assert!(!names.is_empty(), "{relative}");
    names
}

/// Asserts that our conversion of a legacy slot equals the engine's on every node that both hold,
/// but for the differences that `is_explained` accepts. Returns how many nodes were compared.
pub(crate) fn assert_agrees_with_engine(
    ours: &Save,
    engine: &Save,
    is_explained: impl Fn(&str) -> bool,
) -> usize {
    let [ours, engine] = [ours, engine].map(as_rsav);
    let changes = savecheck_ops::diff::changes(&ours, &engine, None).unwrap();
    for change in changes
        .iter()
        .filter(|change| change.old.is_some() && change.new.is_some())
    {
        // The writer's name; our count is the legacy file's 1000; the engine never loads bits 0 and 1.
        let always = [
            "game_client",
            "tags/count",
            "tags/data[0]",
            "tags/data[1]",
            "onetime/data[0]",
            "onetime/data[1]",
        ];
        assert!(
            always.contains(&&*change.path) || is_explained(&change.path),
            "{change}"
        );
    }
    let nodes = savecheck_codec::reload::decode(ours.bytes(None))
        .value
        .nodes()
        .len();
    nodes - changes.iter().filter(|change| change.new.is_none()).count()
}
