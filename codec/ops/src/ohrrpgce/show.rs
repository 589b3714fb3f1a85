//! Writes a [`Summary`] as text or as JSON.

use std::fmt::{self, Display, Formatter};
use std::io::{self, Write};

use savecheck_codec::rsav::ACTIVE_SLOTS;
use savecheck_codec::slot::Slot;
use savecheck_codec::{Findings, Format};

use super::summary::{Hero, NamedId, Summary};
use crate::encode::{write_json, write_json_line};
use crate::error::Error;
use crate::options::{ShowOptions, Style};
use crate::screen::LINE_WIDTH;

const LABEL_WIDTH: usize = 12;

pub(crate) fn show(
    slot: &Slot,
    format: &'static Format,
    findings: &Findings,
    options: ShowOptions<'_>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut summary = Summary::of(slot, options.names);
    if !findings.is_complete() {
        summary.leave_out_what_is_lost(&slot.save);
    }
    summary.format = Some(format.name);
    match options.style {
        Style::Human => write!(out, "{summary}"),
        Style::Json => write_json_line(out, &summary),
    }
}

/// Shows the saves of one file, each with its slot's number. Only one is in memory at a time.
pub(crate) fn show_numbered(
    states: impl ExactSizeIterator<Item = Result<(usize, Slot), Error>>,
    format: &'static Format,
    options: ShowOptions<'_>,
    out: &mut dyn Write,
) -> Result<(), Error> {
    match options.style {
        Style::Human if states.len() == 0 => writeln!(out, "No slot holds a save.")?,
        Style::Human => {}
        Style::Json => write!(out, "{{\"format\":\"{}\",\"slots\":[", format.name)?,
    }
    for (index, state) in states.enumerate() {
        let (number, slot) = state?;
        let mut summary = Summary::of(&slot, options.names);
        summary.slot = Some(number);
        match options.style {
            Style::Human if index == 0 => write!(out, "{summary}")?,
            Style::Human => write!(out, "\n{summary}")?,
            Style::Json => {
                if index > 0 {
                    write!(out, ",")?;
                }
                write_json(&mut *out, &summary)?;
            }
        }
    }
    if options.style == Style::Json {
        writeln!(out, "]}}")?;
    }
    Ok(())
}

/// A label and a list, wrapped between its items. An empty list prints nothing.
fn row(
    f: &mut Formatter<'_>,
    label: &str,
    items: impl IntoIterator<Item = impl Display>,
) -> fmt::Result {
    // The length of the line so far; `None` before the first item.
    let mut line_len = None;
    for item in items {
        let item_len = display_len(&item);
        let start = match line_len {
            None => {
                write!(f, "{label:LABEL_WIDTH$}")?;
                LABEL_WIDTH
            }
            // The item needs room for a comma after it too.
            Some(len) if len + ", ".len() + item_len >= LINE_WIDTH => {
                write!(f, ",\n{:LABEL_WIDTH$}", "")?;
                LABEL_WIDTH
            }
            Some(len) => {
                f.write_str(", ")?;
                len + ", ".len()
            }
        };
        write!(f, "{item}")?;
        line_len = Some(start + item_len);
    }
    if line_len.is_some() {
        writeln!(f)?;
    }
    Ok(())
}

/// How many bytes a value displays as. A string from a save can be too long to hold a copy of.
fn display_len(value: &impl Display) -> usize {
    struct Counter(usize);
    impl fmt::Write for Counter {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 += text.len();
            Ok(())
        }
    }
    let mut counter = Counter(0);
    // Counting cannot fail.
    let _ = fmt::write(&mut counter, format_args!("{value}"));
    counter.0
}

impl Display for NamedId {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "{} ({name})", self.id),
            None => write!(f, "{}", self.id),
        }
    }
}

impl Display for Hero<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [hp, most_hp] = self.hp;
        let [mp, most_mp] = self.mp;
        write!(
            f,
            "\"{}\", hero {}, level {}",
            self.name.0, self.hero, self.level
        )?;
        write!(f, ", HP {hp}/{most_hp}, MP {mp}/{most_mp}")?;
        write!(f, ", experience {}/{}", self.experience, self.next_level)?;
        if self.locked {
            f.write_str(", locked")?;
        }
        Ok(())
    }
}

impl Summary<'_> {
    fn place(&self) -> Option<String> {
        let map = self.map.as_ref()?;
        Some(match (self.x, self.y, &self.facing) {
            (Some(x), Some(y), Some(facing)) => format!("map {map} at {x}, {y}, facing {facing}"),
            _ => format!("map {map}"),
        })
    }
}

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        row(f, "Slot", self.slot)?;
        row(f, "Version", self.game_version)?;
        if self.globals_only {
            writeln!(f, "No game is saved here, only exported globals.")?;
        } else {
            row(f, "Play time", &self.play_time)?;
            row(f, "Place", self.place())?;
            row(f, "Gold", self.gold)?;
        }
        let riding = self.vehicle.iter().map(|vehicle| match vehicle.id {
            Some(id) => format!("vehicle {id}, NPC {}", vehicle.npc),
            None => format!("NPC {}", vehicle.npc),
        });
        row(f, "Riding", riding)?;
        row(f, "Suspended", &self.suspended)?;
        row(f, "Caps", self.caps.phrases())?;

        for hero in &self.party {
            let group = if hero.slot < ACTIVE_SLOTS as i32 {
                "Party"
            } else {
                "Reserve"
            };
            let equipment = hero.equipment.iter().map(|item| format!("item {item}"));
            let spells = hero.spells.iter().map(|attack| format!("attack {attack}"));
            row(f, &format!("{group} {}", hero.slot), [hero])?;
            let stats = hero.stats.iter().filter(|stat| !stat.is_hp_or_mp());
            row(f, "  Stats", stats)?;
            row(f, "  Equipment", equipment)?;
            row(f, "  Spells", spells)?;
        }

        let items = self.inventory.iter();
        row(
            f,
            "Inventory",
            items.map(|held| format!("{} of item {}", held.count, held.item)),
        )?;
        row(f, "Tags", &self.tags)?;
        row(f, "One-time", &self.onetime_flags)?;
        let globals = self.globals.iter();
        row(
            f,
            "Globals",
            globals.map(|set| format!("{} = {}", set.global, set.value)),
        )?;
        let strings = self.strings.iter().map(|string| {
            fmt::from_fn(move |f| write!(f, "{} = \"{}\"", string.id, string.text.0))
        });
        row(f, "Strings", strings)?;
        row(f, "Also", &self.also)
    }
}
