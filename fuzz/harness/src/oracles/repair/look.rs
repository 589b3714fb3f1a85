//! `get`, `globals import` and `show` on a damaged save, against the same on its original.

use savecheck_codec::Contents;
use savecheck_game::Names;
use savecheck_ops::account::Purpose;
use savecheck_ops::partial::Partial;
use savecheck_ops::{Error, Style, edit, globals, show};
use serde_json::Value as Json;

use super::judge::{Check, same};
use super::telling::check_lines;

/// The keys of `show` that have one value, which is null if it is lost.
const SINGLE_VALUES: [&str; 6] = ["play_time", "map", "x", "y", "facing", "gold"];
/// Those that have a list, which lacks what is lost.
const LISTS: [&str; 5] = ["tags", "onetime_flags", "globals", "inventory", "strings"];

/// What is left of a save, beside the save as it was.
pub(in crate::oracles) struct Look<'a> {
    original: &'a Contents,
    pub(in crate::oracles) partial: Partial,
    legacy_slot: Option<usize>,
}

impl<'a> Look<'a> {
    /// `None` if nothing can be read, or if the account itself doubts what can.
    pub(in crate::oracles) fn at(
        original: &'a Contents,
        damaged: &Contents,
        legacy_slot: Option<usize>,
    ) -> Result<Option<Self>, String> {
        let partial = match Partial::of(damaged) {
            Ok(partial) => partial,
            Err(Error::CannotRepair { .. }) => return Ok(None),
            Err(other) => return Err(format!("a refusal that names no damage: {other}")),
        };
        check_lines(&partial.account, Purpose::Look)?;
        let look = Self {
            original,
            partial,
            legacy_slot,
        };
        Ok(look.partial.account.assumed.is_empty().then_some(look))
    }

    /// `get` gives the original's value, or says that it may be lost. It may not if `is_whole`.
    pub(in crate::oracles) fn check_get(&self, path: &str, is_whole: bool) -> Check {
        let options = edit::Options {
            string: false,
            legacy_slot: self.legacy_slot,
        };
        let expected = printed(|out| edit::get(self.original, path, options, out));
        let found = printed(|out| self.partial.get(path, options, out));
        compare(path, expected, found, is_whole)
    }

    /// The same, of `globals import`.
    pub(in crate::oracles) fn check_global(&self, id: i32, is_whole: bool) -> Check {
        let import = globals::Import {
            wanted: &[id.to_string()],
            range: None,
            names: &Names::default(),
            legacy_slot: self.legacy_slot,
            style: Style::Human,
        };
        let expected = printed(|out| globals::import(self.original, &import, out));
        let found = printed(|out| self.partial.import_globals(&import, out));
        compare(&format!("global {id}"), expected, found, is_whole)
    }

    /// `show` makes nothing up. It has each single value that `is_whole`, and lacks each other.
    pub(in crate::oracles) fn check_show(&self, is_whole: impl Fn(&str) -> bool) -> Check {
        let names = Names::default();
        let options = |style| show::Options {
            style,
            names: &names,
            legacy_slot: self.legacy_slot,
        };
        let parse = |text: String| serde_json::from_str::<Json>(&text).expect("no JSON");
        let old = printed(|out| show::show(self.original, options(Style::Json), out));
        let old = parse(old.map_err(|error| format!("`show` of the original: {error}"))?);
        let shown = |style| {
            let text = printed(|out| self.partial.show(options(style), out));
            text.map_err(|error| format!("`show` of what is left: {error}"))
        };
        let new = parse(shown(Style::Json)?);
        if old["globals_only"] == true {
            return Ok(());
        }
        for key in SINGLE_VALUES {
            let expected = if is_whole(key) {
                &old[key]
            } else {
                &Json::Null
            };
            same(key, [expected], [&new[key]])?;
        }
        for key in LISTS {
            let [old, new] = [&old, &new].map(|save| save[key].as_array().expect(key));
            if let Some(entry) = new.iter().find(|entry| !old.contains(entry)) {
                return Err(format!("`show` has made up {entry} in {key}"));
            }
        }
        let text = shown(Style::Human)?;
        for (label, key) in [("Gold", "gold"), ("Play time", "play_time")] {
            let has_it = text.lines().any(|line| line.starts_with(label));
            let is_known = !new[key].is_null() && new["globals_only"] == false;
            same(
                &format!("whether the text has {label}"),
                [is_known],
                [has_it],
            )?;
        }
        Ok(())
    }
}

fn printed<T>(write: impl FnOnce(&mut Vec<u8>) -> Result<T, Error>) -> Result<String, Error> {
    let mut output = Vec::new();
    write(&mut output)?;
    Ok(String::from_utf8_lossy(&output).into())
}

fn compare(
    what: &str,
    expected: Result<String, Error>,
    found: Result<String, Error>,
    is_whole: bool,
) -> Check {
    match (expected, found) {
        (Ok(expected), Ok(found)) => same(what, [expected], [found]),
        (Ok(_), Err(Error::MayBeLost(_))) if !is_whole => Ok(()),
        (Err(_), Err(_)) => Ok(()),
        (expected, found) => Err(format!("{what}: expected {expected:?}, found {found:?}")),
    }
}
