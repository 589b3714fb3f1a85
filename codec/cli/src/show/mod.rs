//! A save as a player knows it.

mod game;
mod text;

use std::collections::BTreeMap;

use anyhow::Result;
use savecheck_codec::text::escape;
use savecheck_codec::{Value, reload, sav, tag};
use savecheck_game::Names;
use serde::Serialize;

use crate::Contents;
use crate::contents::occupied_slots;
use game::State;

/// What a save holds. It prints as text, and serialises as JSON.
#[derive(Debug, Serialize)]
pub struct Summary {
    format: &'static str,
    #[serde(flatten)]
    body: Body,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
enum Body {
    Tag { entries: usize, groups: Vec<Group> },
    Game(Box<State>),
    Legacy { slots: Vec<State> },
    Document { root: String, nodes: usize },
}

/// TAG entries whose keys are the same but for their trailing digits.
#[derive(Debug, Serialize)]
struct Group {
    name: String,
    kind: &'static str,
    count: usize,
    entries: Vec<Entry>,
}

#[derive(Debug, Serialize)]
struct Entry {
    key: String,
    string: String,
    /// Digits in a string past 64 bits.
    int: serde_json::Value,
}

/// Sums up a save. Of a legacy file: every slot that holds something, or only `legacy_slot`.
///
/// # Errors
/// If the save has an error.
pub fn summary(contents: &Contents, names: &Names, legacy_slot: Option<usize>) -> Result<Summary> {
    let body = if let Some(bytes) = contents.as_file_of(&tag::FORMAT) {
        let document = tag::decode(bytes).into_result()?;
        Body::Tag {
            entries: document.entries().len(),
            groups: groups(&document),
        }
    } else if let Some(bytes) = contents.as_file_of(&reload::FORMAT) {
        let document = reload::decode(bytes).into_result()?;
        let root = document
            .root()
            .and_then(|root| root.name())
            .unwrap_or_default();
        Body::Document {
            root: escape(root).to_string(),
            nodes: document.nodes().len(),
        }
    } else if let Some(bytes) = contents.as_file_of(&sav::FORMAT) {
        contents.require_readable()?;
        let slots = match legacy_slot {
            Some(number) => vec![crate::contents::pick_legacy_slot(bytes, Some(number))?],
            None => occupied_slots(bytes).collect(),
        };
        let state = |slot: sav::LegacySlot<'_>| {
            let converted = savecheck_codec::convert::from_legacy(slot)?;
            Ok(State::of(
                &savecheck_codec::slot::Slot::new(converted.save),
                names,
                Some(slot.index()),
            ))
        };
        Body::Legacy {
            slots: slots.into_iter().map(state).collect::<Result<_>>()?,
        }
    } else {
        Body::Game(Box::new(State::of(&contents.state(None)?, names, None)))
    };
    Ok(Summary {
        format: contents.format_name(),
        body,
    })
}

fn groups(document: &tag::Document<'_>) -> Vec<Group> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for entry in document.entries() {
        let digits = entry
            .key
            .iter()
            .rev()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        groups
            .entry(entry.key[..entry.key.len() - digits].trim_ascii_end())
            .or_default()
            .push(Entry {
                key: escape(entry.key).to_string(),
                string: crate::view::bare(Value::Bytes(entry.string), false),
                int: entry
                    .integer
                    .to_i64()
                    .map_or_else(|| entry.integer.to_string().into(), Into::into),
            });
    }
    let group = |(name, entries): (&[u8], Vec<_>)| {
        // Only a chest's key is known from the game. The others are the wiki's words for its pickups.
        let is_pickup = ["chest", "dig up coin", "collectable", "coin"]
            .iter()
            .any(|known| name.starts_with(known.as_bytes()));
        Group {
            name: escape(name).to_string(),
            kind: if is_pickup { "pickup" } else { "other" },
            count: entries.len(),
            entries,
        }
    };
    groups.into_iter().map(group).collect()
}
