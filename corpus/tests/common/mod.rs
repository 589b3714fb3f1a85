//! Reading the project's samples.
#![allow(dead_code, reason = "each test program uses some of these")]

pub(crate) mod workshop;

pub(crate) mod lumps;

use std::fs;
use std::path::{Path, PathBuf};

use savecheck_codec::rsav::{self, Save};
use savecheck_codec::{Contents, Finding, Findings};
use savecheck_difference::clip;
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

/// The names in a folder, of which there must be one.
pub(crate) fn list(relative: &str) -> Vec<String> {
    let names = fs::read_dir(path(relative))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.collect();
    names.sort();
    assert!(!names.is_empty(), "{relative} is empty");
    names
}

/// Those of the names in a folder that are wanted, of which there must be one.
pub(crate) fn list_where(relative: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let mut names = list(relative);
    names.retain(|name| is_wanted(name));
    assert!(!names.is_empty(), "{relative} has none of the wanted files");
    names
}

/// The first few findings, for a message.
pub(crate) fn brief<'f>(findings: impl IntoIterator<Item = &'f Finding>) -> String {
    let lines: Vec<_> = findings.into_iter().map(Finding::to_string).collect();
    clip(&lines.join("\n"))
}
