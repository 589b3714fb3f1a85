//! `show`, against the reference's reading of the save.

use std::collections::BTreeMap;

use arbitrary::{Arbitrary, Unstructured};
use savecheck_codec::rsav::{self, Save};
use savecheck_codec::slot::{self, GlobalNames, Slot};
use savecheck_codec::{Contents, GlobalId, tag};
use savecheck_ops::{Style, show};
use serde_json::{Value as Json, json};

use super::names::{self, NAMES};
use crate::expect::same_items;
use crate::generate::SoundSave;
use crate::generate::edges::one_in;
use crate::oracles::promises::assert_inert;
use crate::reference::paths::escape;
use crate::reference::state::{Hero, STAT_NAMES, State, View};
use crate::reference::{self, Node};

/// What a slot calls its first globals. A name that the user gives wins.
const STORED_NAMES: [&str; 6] = ["zero", "one", "two", "three", "four", "five"];

/// The flags of `script/suspend`, in the order of their bits.
const SUSPENDABLE: &str = "npcs player obstruction herowalls npcwalls caterpillar randomenemies \
    boxadvance overlay ambientmusic";

/// A save, in an RSAV file or in a slot.
#[derive(Debug, Arbitrary)]
pub struct Shown {
    slot: Option<SlotParts>,
    #[arbitrary(with = |u: &mut Unstructured<'_>| one_in(u, 8))]
    holds_only_globals: bool,
    save: SoundSave,
}

#[derive(Debug, Arbitrary)]
struct SlotParts {
    game_version: Option<u32>,
    has_unknown_lump: bool,
}

impl Shown {
    fn root(&self) -> Node {
        let mut root = self.save.0.clone();
        if self.holds_only_globals {
            root.children.retain(|section| section.is("script"));
        }
        root
    }

    fn contents(&self, root: &Node) -> Contents {
        let bytes = reference::reload::encode(root);
        let Some(parts) = &self.slot else {
            return Contents::new(&rsav::FORMAT, bytes);
        };
        let mut slot = Slot::new(Save::decode(&bytes).unwrap());
        slot.game_version = parts.game_version;
        slot.global_names = Some(GlobalNames::new((0..).map(GlobalId).zip(STORED_NAMES)));
        if parts.has_unknown_lump {
            slot.unknown_lumps.insert("weather.bin".into(), vec![1]);
        }
        Contents::new(&slot::FORMAT, slot.encode().unwrap())
    }

    fn global(&self, id: i32) -> Json {
        let mut global = named("global", id);
        if let Some(&stored) = STORED_NAMES.get(id as usize)
            && self.slot.is_some()
            && global.get("name").is_none()
        {
            global["name"] = stored.into();
        }
        global
    }
}

fn output(contents: &Contents, style: Style) -> String {
    let options = show::Options {
        style,
        names: &NAMES,
        legacy_slot: None,
    };
    let mut output = Vec::new();
    show::show(contents, options, &mut output).unwrap();
    assert_inert(&output).to_owned()
}

/// `show` gives the save's state, with the names of its ids, and its text says what its JSON does.
pub fn shows_the_state(case: &Shown) {
    let root = case.root();
    let contents = case.contents(&root);
    let expected = summary(case, &root);
    let found: Json = serde_json::from_str(&output(&contents, Style::Json)).unwrap();
    same_items(
        "the keys",
        expected.as_object().unwrap(),
        found.as_object().unwrap(),
    );

    let text = output(&contents, Style::Human);
    let unwrapped = text.replace(",\n            ", ", ");
    same_items(
        "the lines",
        lines(&expected),
        unwrapped.lines().map(String::from),
    );
}

fn named(kind: &str, id: i32) -> Json {
    match names::shown(kind, id.into()) {
        Some(name) => json!({ "id": id, "name": name }),
        None => json!({ "id": id }),
    }
}

fn with(mut object: Json, key: &str, value: i32) -> Json {
    object[key] = value.into();
    object
}

fn summary(case: &Shown, root: &Node) -> Json {
    let state = State::of(root);
    let [days, hours, minutes, seconds] = state.play_time;
    let days = (days != 0).then(|| format!("{days}d "));
    let facing = ["up", "right", "down", "left"][state.facing as usize];
    let party = state.heroes.iter().map(|(&slot, one)| hero(slot, one));
    let inventory = state.inventory.iter().map(|(&slot, &[item, count])| {
        with(with(named("item", item), "slot", slot), "count", count)
    });
    let globals = state.globals.iter();
    let globals = globals.map(|(&id, &value)| with(case.global(id), "value", value));
    let strings = state.strings.iter();
    let strings = strings.map(|(id, text)| json!({ "id": id, "text": escape(text, b"") }));
    json!({
        "format": if case.slot.is_some() { "slot" } else { "rsav" },
        "globals_only": state.version.is_none(),
        "game_version": case.slot.as_ref().and_then(|slot| slot.game_version),
        "play_time": format!("{}{hours}:{minutes:02}:{seconds:02}", days.unwrap_or_default()),
        "map": named("map", state.map),
        "x": state.x,
        "y": state.y,
        "facing": facing,
        "gold": state.gold,
        "vehicle": state.vehicle.map(|one| json!({ "id": one.id, "npc": one.npc })),
        "suspended": suspended(root),
        "caps": caps(root),
        "party": party.collect::<Json>(),
        "inventory": inventory.collect::<Json>(),
        "tags": state.tags.iter().map(|&id| named("tag", id)).collect::<Json>(),
        "onetime_flags": state.onetime_flags,
        "globals": globals.collect::<Json>(),
        "strings": strings.collect::<Json>(),
        "also": other_parts(case, root, state.map),
    })
}

fn suspended(root: &Node) -> Json {
    let is_on = |flag: &&str| {
        View::of(root)
            .at(&format!("script/suspend/{flag}"))
            .is_some()
    };
    SUSPENDABLE.split(' ').filter(is_on).collect()
}

fn caps(root: &Node) -> Json {
    let save = View::of(root);
    let mut stats = Vec::new();
    for (id, stat) in save.entries("state/stats/stat") {
        if stat.int("cap") != 0 {
            stats
                .push(json!({ "id": id, "name": STAT_NAMES[id as usize], "cap": stat.int("cap") }));
        }
    }
    json!({
        "level": save.optional_int("state/level_cap"),
        "damage": save.optional_int("state/damage_cap"),
        "stats": stats,
    })
}

fn hero(slot: i32, hero: &Hero) -> Json {
    let current_and_maximum = |stat| hero.stats.get(&stat).map_or([0, 0], |&[a, b, _]| [a, b]);
    let stats = (0..).zip(STAT_NAMES).map(|(id, name)| {
        let [current, maximum, base] = [0, 1, 2].map(|at| hero.stats.get(&id).map(|stat| stat[at]));
        json!({ "id": id, "name": name, "current": current, "maximum": maximum, "base": base })
    });
    let equipment = hero.equipment.values().map(|&id| named("item", id));
    let spells = hero.spells.values().map(|&id| named("atk", id));
    json!({
        "slot": slot,
        "name": escape(&hero.name, b""),
        "hero": named("hero", hero.id),
        "level": hero.level,
        "experience": hero.experience,
        "next_level": hero.experience_needed,
        "hp": current_and_maximum(0),
        "mp": current_and_maximum(1),
        "stats": stats.collect::<Json>(),
        "locked": hero.is_locked,
        "equipment": equipment.collect::<Json>(),
        "spells": spells.collect::<Json>(),
    })
}

fn other_parts(case: &Shown, root: &Node, map: i32) -> Vec<String> {
    fn slices_in(slice: &Node) -> usize {
        let list = slice.first("children").into_iter();
        let children = list.flat_map(|list| &list.children);
        children.map(|child| 1 + slices_in(child)).sum()
    }
    let save = View::of(root);
    let shops = save.entries("shops/shop").into_values();
    let stock = shops.map(|shop| shop.entries("slots/slot").len()).sum();
    let map = save.entries("maps/map").remove(&map);
    let npcs = map.map_or(0, |map| map.entries("npcs/npc").len());
    let slices = root.first("slices/sprite_layer").map_or(0, slices_in);
    let unknown = case.slot.iter().filter(|slot| slot.has_unknown_lump);
    let counts = [
        (stock, "stock count"),
        (npcs, "NPC"),
        (slices, "slice"),
        (unknown.count(), "unknown lump"),
    ];
    let phrase = |(count, noun)| match count {
        0 => None,
        1 => Some(format!("1 {noun}")),
        _ => Some(format!("{count} {noun}s")),
    };
    counts.into_iter().filter_map(phrase).collect()
}

/// Lines of text, each a label and a list. An empty list has no line.
#[derive(Default)]
struct Rows(Vec<String>);

impl Rows {
    /// `values` is an array, one value, or null for none.
    fn add(&mut self, label: &str, values: &Json, spell: impl Fn(&Json) -> String) {
        let items: Vec<_> = match values {
            Json::Array(items) => items.iter().map(spell).collect(),
            Json::Null => Vec::new(),
            one => vec![spell(one)],
        };
        if !items.is_empty() {
            self.0.push(format!("{label:12}{}", items.join(", ")));
        }
    }
}

fn bare(value: &Json) -> String {
    value.as_str().map_or(value.to_string(), String::from)
}

fn id(named: &Json) -> String {
    match named["name"].as_str() {
        Some(name) => format!("{} ({name})", named["id"]),
        None => named["id"].to_string(),
    }
}

/// The text that says what a summary does, before long lines are wrapped.
fn lines(save: &Json) -> Vec<String> {
    let mut rows = Rows::default();
    rows.add("Version", &save["game_version"], bare);
    if save["globals_only"] == true {
        let sentence = "No game is saved here, only exported globals.";
        rows.0.push(sentence.into());
    } else {
        rows.add("Play time", &save["play_time"], bare);
        rows.add("Place", &save["map"], |map| {
            let [x, y, facing] = ["x", "y", "facing"].map(|key| bare(&save[key]));
            format!("map {} at {x}, {y}, facing {facing}", id(map))
        });
        rows.add("Gold", &save["gold"], bare);
    }
    rows.add("Riding", &save["vehicle"], |vehicle| {
        format!("vehicle {}, NPC {}", vehicle["id"], vehicle["npc"])
    });
    rows.add("Suspended", &save["suspended"], bare);
    rows.add("Caps", &cap_phrases(&save["caps"]), bare);
    for hero in save["party"].as_array().unwrap() {
        let is_active = hero["slot"].as_i64() < Some(4);
        let group = if is_active { "Party" } else { "Reserve" };
        rows.add(&format!("{group} {}", hero["slot"]), hero, hero_line);
        let item = |item: &Json| format!("item {}", id(item));
        let attack = |attack: &Json| format!("attack {}", id(attack));
        let after_hp_and_mp = &hero["stats"].as_array().unwrap()[2..];
        rows.add("  Stats", &after_hp_and_mp.into(), stat_phrase);
        rows.add("  Equipment", &hero["equipment"], item);
        rows.add("  Spells", &hero["spells"], attack);
    }
    rows.add("Inventory", &save["inventory"], |held| {
        format!("{} of item {}", held["count"], id(held))
    });
    rows.add("Tags", &save["tags"], id);
    rows.add("One-time", &save["onetime_flags"], bare);
    rows.add("Globals", &save["globals"], |global| {
        format!("{} = {}", id(global), global["value"])
    });
    rows.add("Strings", &save["strings"], |string| {
        format!("{} = \"{}\"", string["id"], bare(&string["text"]))
    });
    rows.add("Also", &save["also"], bare);
    rows.0
}

fn cap_phrases(caps: &Json) -> Json {
    let mut phrases = Vec::new();
    if !caps["level"].is_null() {
        phrases.push(format!("level {}", caps["level"]));
    }
    if !caps["damage"].is_null() && caps["damage"] != 0 {
        phrases.push(format!("damage {}", caps["damage"]));
    }
    for stat in caps["stats"].as_array().unwrap() {
        phrases.push(format!("{} {}", bare(&stat["name"]), stat["cap"]));
    }
    phrases.into()
}

fn stat_phrase(stat: &Json) -> String {
    let name = bare(&stat["name"]);
    let [current, maximum, base] = ["current", "maximum", "base"].map(|key| &stat[key]);
    match (maximum == current, base == maximum) {
        _ if current.is_null() => format!("{name} -"),
        (true, true) => format!("{name} {current}"),
        (true, false) => format!("{name} {current} (base {base})"),
        (false, true) => format!("{name} {current}/{maximum}"),
        (false, false) => format!("{name} {current}/{maximum} (base {base})"),
    }
}

fn hero_line(hero: &Json) -> String {
    let mut parts = vec![
        format!("\"{}\"", bare(&hero["name"])),
        format!("hero {}", id(&hero["hero"])),
        format!("level {}", hero["level"]),
        format!("HP {}/{}", hero["hp"][0], hero["hp"][1]),
        format!("MP {}/{}", hero["mp"][0], hero["mp"][1]),
        format!("experience {}/{}", hero["experience"], hero["next_level"]),
    ];
    if hero["locked"] == true {
        parts.push("locked".into());
    }
    parts.join(", ")
}

/// `show` gives each entry of a TAG save once, in the group of its key without the trailing digits.
/// Its text has the pickups last.
pub fn shows_the_tag_groups(save: &reference::tag::Save) {
    const PICKUPS: [&str; 4] = ["chest", "dig up coin", "collectable", "coin"];
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for entry in &save.entries {
        let mut name = entry.key.clone();
        while name.pop_if(|byte| byte.is_ascii_digit()).is_some() {}
        let name = name.trim_ascii_end().to_vec();
        groups.entry(name).or_default().push(entry);
    }

    let mut text = vec![format!("Entries     {}", save.entries.len())];
    let mut pickups = Vec::new();
    let mut objects = Vec::new();
    for (name, entries) in groups {
        let name = escape(&name, b"");
        let is_pickup = PICKUPS.iter().any(|start| name.starts_with(start));
        let kind = if is_pickup { "pickup" } else { "other" };
        let count = entries.len();
        let lines = if is_pickup { &mut pickups } else { &mut text };
        lines.extend([String::new(), format!("\"{name}\" ({kind}): {count}")]);
        lines.extend(entries.iter().copied().map(entry_line));
        let entries: Json = entries.into_iter().map(entry_object).collect();
        objects.push(json!({ "name": name, "kind": kind, "count": count, "entries": entries }));
    }
    text.extend(pickups);

    let contents = Contents::new(&tag::FORMAT, save.encode());
    let found = output(&contents, Style::Human);
    same_items("the lines", text, found.lines().map(String::from));
    let found: Json = serde_json::from_str(&output(&contents, Style::Json)).unwrap();
    assert_eq!(found["entries"], save.entries.len());
    same_items("the groups", &objects, found["groups"].as_array().unwrap());
}

fn entry_line(entry: &reference::tag::Entry) -> String {
    let line = format!("  {} = {}", escape(&entry.key, b""), entry.integer);
    if entry.string.is_empty() || entry.string.eq_ignore_ascii_case(&entry.key) {
        return line;
    }
    format!("{line}, \"{}\"", escape(&entry.string, b""))
}

fn entry_object(entry: &reference::tag::Entry) -> Json {
    // Past 2^53, a number is given as its digits.
    let int = match entry.integer.parse::<i64>() {
        Ok(int) if int.unsigned_abs() <= 1 << 53 => json!(int),
        _ => json!(entry.integer),
    };
    json!({ "key": escape(&entry.key, b""), "string": escape(&entry.string, b""), "int": int })
}
