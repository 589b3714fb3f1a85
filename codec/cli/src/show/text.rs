//! A summary as text.

use std::fmt::{self, Display, Formatter};

use savecheck_codec::text::plural;

use super::game::{Named, State};
use super::{Body, Group, Summary};

const WIDTH: usize = 100;
const LABEL: usize = 12;

impl Display for Summary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.body {
            Body::Tag { entries, groups } => {
                row(f, "Entries", [entries])?;
                groups.iter().try_for_each(|group| group.fmt(f))
            }
            Body::Game(state) => state.fmt(f),
            Body::Legacy { slots } if slots.is_empty() => writeln!(f, "No slot holds a save."),
            Body::Legacy { slots } => slots.iter().enumerate().try_for_each(|(index, state)| {
                write!(f, "{}{state}", if index > 0 { "\n" } else { "" })
            }),
            Body::Document { root, nodes } => writeln!(
                f,
                "A RELOAD document with the root `{root}` and {}.",
                plural(*nodes, "node")
            ),
        }
    }
}

/// A label and a list, wrapped between its items. An empty list prints nothing.
fn row(
    f: &mut Formatter<'_>,
    label: &str,
    items: impl IntoIterator<Item = impl Display>,
) -> fmt::Result {
    let mut column = 0;
    for item in items.into_iter().map(|item| item.to_string()) {
        match column {
            0 => write!(f, "{label:LABEL$}")?,
            _ if column + item.len() + 3 > WIDTH => {
                write!(f, ",\n{:LABEL$}", "")?;
                column = 0;
            }
            _ => f.write_str(", ")?,
        }
        f.write_str(&item)?;
        column = column.max(LABEL - 2) + item.len() + 2;
    }
    if column > 0 { writeln!(f) } else { Ok(()) }
}

impl Display for Group {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "\n\"{}\" ({}): {}", self.name, self.kind, self.count)?;
        self.entries.iter().try_for_each(|entry| {
            let int = entry
                .int
                .as_str()
                .map_or_else(|| entry.int.to_string(), str::to_owned);
            // The game's habit is a string that is the key with capitals, which says nothing new.
            match entry.string.is_empty() || entry.string.eq_ignore_ascii_case(&entry.key) {
                true => writeln!(f, "  {} = {int}", entry.key),
                false => writeln!(f, "  {} = {int}, \"{}\"", entry.key, entry.string),
            }
        })
    }
}

impl Display for Named {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.id)?;
        self.name.iter().try_for_each(|name| write!(f, " ({name})"))
    }
}

impl Display for State {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        row(f, "Slot", self.slot)?;
        row(f, "Version", self.game_version)?;
        if self.globals_only {
            writeln!(f, "No game is saved here, only exported globals.")?;
        } else {
            row(f, "Play time", [&self.play_time])?;
            row(
                f,
                "Place",
                [format!(
                    "map {} at {}, {}, facing {}",
                    self.map, self.x, self.y, self.facing
                )],
            )?;
            row(f, "Gold", [self.gold])?;
        }
        let riding = self.vehicle.iter().map(|vehicle| match vehicle.id {
            Some(id) => format!("vehicle {id}, NPC {}", vehicle.npc),
            None => format!("NPC {}", vehicle.npc),
        });
        row(f, "Riding", riding)?;
        for hero in &self.party {
            let ([hp, most_hp], [mp, most_mp]) = (hero.hp, hero.mp);
            let line = format!(
                "\"{}\", hero {}, level {}, HP {hp}/{most_hp}, MP {mp}/{most_mp}, experience {}/{}{}",
                hero.name,
                hero.hero,
                hero.level,
                hero.experience,
                hero.next_level,
                if hero.locked { ", locked" } else { "" },
            );
            row(
                f,
                &format!(
                    "{} {}",
                    if hero.slot < 4 { "Party" } else { "Reserve" },
                    hero.slot
                ),
                [line],
            )?;
            row(
                f,
                "  Equipment",
                hero.equipment.iter().map(|item| format!("item {item}")),
            )?;
            row(
                f,
                "  Spells",
                hero.spells.iter().map(|attack| format!("attack {attack}")),
            )?;
        }
        row(
            f,
            "Inventory",
            self.inventory
                .iter()
                .map(|item| format!("{} of item {}", item.count, item.item)),
        )?;
        row(f, "Tags", &self.tags)?;
        row(f, "One-time", &self.onetime_flags)?;
        row(
            f,
            "Globals",
            self.globals
                .iter()
                .map(|global| format!("{} = {}", global.global, global.value)),
        )?;
        row(
            f,
            "Strings",
            self.strings
                .iter()
                .map(|string| format!("{} = \"{}\"", string.id, string.text)),
        )?;
        row(f, "Also", &self.also)
    }
}
