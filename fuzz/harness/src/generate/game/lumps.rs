//! A game's lumps, by the offsets in the specification. A pair is a word's number and its value.

use std::collections::BTreeMap;
use std::ops::Range;

use super::blueprint::longest;
use super::documents;
use super::editor::{Editor, HeroNodes};
use crate::reference::game::pictures::KINDS;
use crate::reference::game::{
    Blueprint, Hero, Kind, Map, Name, Npc, Shop, put_word, without_trailing_zeros,
};

/// Each lump's data, by its name in lower case.
pub type Lumps = BTreeMap<String, Vec<u8>>;

/// A kind of record that has grown: its word in `binsize.bin`, and its old and its new size.
struct Growth(usize, usize, usize);

const SHOP_ENTRY: Growth = Growth(1, 64, 84);
const MAP: Growth = Growth(4, 40, 764);
const NPC: Growth = Growth(9, 30, 38);
const HERO: Growth = Growth(10, 636, 858);
const ITEM: Growth = Growth(12, 200, 480);
const TRIGGER: Growth = Growth(14, 40, 70);

struct Writer<'a> {
    game: &'a Blueprint,
    editor: &'a Editor,
    lumps: Lumps,
    binsize: [u8; 30],
}

pub(super) fn write(game: &Blueprint, editor: &Editor) -> Lumps {
    let mut writer = Writer {
        game,
        editor,
        lumps: documents::write(game, editor),
        binsize: [0; _],
    };
    writer.general();
    writer.maps();
    writer.heroes();
    writer.named_records();
    writer.shops();
    writer.scripts();
    writer.other_lumps();
    writer.add_if_any("binsize.bin", editor.join([writer.binsize.to_vec()]));
    if let Some(rest) = editor.archinym {
        let text = editor.spell(editor.prefix) + rest;
        writer.lumps.insert("archinym.lmp".into(), text.into());
        if editor.is_untidy {
            writer.lumps.insert("another.gen".into(), Vec::new());
        }
    }
    writer.lumps
}

/// The words that define a thing, which no editor may fill with junk.
fn defining_words(game: &Blueprint, kind: Kind, id: i64, words: Range<usize>) -> Vec<(usize, i64)> {
    let values = game
        .definitions
        .get(&(kind, id))
        .copied()
        .unwrap_or_default();
    let set = [words.start, words.start + 1, words.end - 1]
        .into_iter()
        .zip(values);
    words.map(|word| (word, 0)).chain(set).collect()
}

/// A record that starts with a name in bytes.
fn named_record(game: &Blueprint, kind: Kind, id: i64, size: usize) -> Vec<u8> {
    let name = game
        .other_names
        .get(&(kind, id))
        .cloned()
        .unwrap_or_default()
        .0;
    let mut record = [vec![name.len() as u8], name].concat();
    record.resize(size, 0);
    record
}

impl Writer<'_> {
    fn add(&mut self, extension: &str, data: Vec<u8>) {
        self.lumps
            .insert(format!("{}.{extension}", self.editor.prefix), data);
    }

    fn add_if_any(&mut self, name: &str, data: Vec<u8>) {
        if !without_trailing_zeros(&data).is_empty() {
            self.lumps.insert(name.into(), data);
        }
    }

    /// The size of a kind of record, which is stated unless it is the old one.
    fn size(&mut self, Growth(word, old, new): Growth, needs_room: bool) -> usize {
        if !needs_room && !self.editor.is_new {
            return old;
        }
        put_word(&mut self.binsize, word, new as i64);
        new
    }

    /// Whether `.dt6` stops at its last named attack, so that only `.gen` counts the rest.
    fn has_few_attack_records(&self) -> bool {
        self.editor.is_terse && self.editor.is_new
    }

    fn general(&mut self) {
        const LEAST_BYTES: usize = 2 * 98;
        let Self { game, editor, .. } = *self;
        let options = &game.options;
        let has_hero_nodes = editor.hero_nodes != HeroNodes::None;
        let words = [
            (
                34,
                if self.has_few_attack_records() {
                    game.attacks.count - 1
                } else {
                    0
                },
            ),
            (
                35,
                if has_hero_nodes {
                    game.heroes.count - 1
                } else {
                    editor.filler()
                },
            ),
            (42, options.hook_scripts[0]),
            (57, options.hook_scripts[1]),
            (63, options.caps[0]),
            (87, options.caps[1]),
            (89, options.stated_elements.unwrap_or(editor.filler())),
            (95, game.pictures.format),
            (97, game.shops.count - 1),
            (
                177,
                editor.bits(&[(4, options.ignores_saved_scripts)]).into(),
            ),
            (178, editor.bits(&[(1, options.has_many_tags)]).into()),
            (191, options.stated_max_level.unwrap_or(editor.filler())),
        ];
        let mut record = editor.join([editor.record(1000, words)]);
        record.resize(record.len().max(LEAST_BYTES), 0);
        self.add("gen", editor.with_header(&record));

        let bits_16_to_23 = editor.bits(&[
            (1 << 4, options.stated_elements.is_some()),
            (1 << 6, options.stated_max_level.is_some()),
        ]);
        let others = editor.bits(&[]);
        self.add_if_any("fixbits.bin", vec![others, others, bits_16_to_23]);
    }

    fn maps(&mut self) {
        let Self { game, editor, .. } = *self;
        let filled = || game.maps.filled.values();
        let map_size = self.size(MAP, filled().any(|map| map.save_offset != [0, 0]));
        let mut npcs = filled().flat_map(|map| &map.npcs).chain(&game.global_npcs);
        let npc_size = self.size(NPC, npcs.any(|npc| npc.newest_word != 0));
        let mut records = Vec::new();
        let mut names = Vec::new();
        for id in 0..game.maps.stored_count() {
            let map = game.maps.stored(id);
            let [x, y] = map.save_offset;
            records.push(editor.record(map_size, [(5, map.edge_mode), (20, x), (21, y)]));
            let length = editor.stated_length(map.name.0.len(), longest::MAP).max(0);
            let mut name = [&[length as u8], &map.name.0[..]].concat();
            name.resize(80, editor.filler() as u8);
            names.push(name);
            for (letter, data) in self.map_lumps(id, &map, npc_size) {
                if id < 100 {
                    self.add(&format!("{letter}{id:02}"), data);
                } else {
                    self.lumps.insert(format!("{id}.{letter}"), data);
                }
            }
        }
        self.add("map", editor.join(records));
        let doors = (0..game.maps.count).map(|id| {
            let mut arrays = vec![0; 600];
            // The last door of the hundred first, and each has a twin that does not exist.
            for (door, [x, y]) in (0..50).rev().zip(game.maps.stored(id).doors) {
                for (word, value) in [(1, x), (101, y + 1), (201, 1), (0, x + 1), (100, y + 1)] {
                    put_word(&mut arrays, 2 * door + word, value);
                }
            }
            arrays
        });
        self.add("dox", editor.join(doors));
        self.add("mn", editor.join(names));
        let shared = editor.with_header(&self.definitions(&game.global_npcs, npc_size));
        self.add_if_any("globalnpcs1.n", shared);
    }

    /// By their letters.
    fn map_lumps(&self, id: i64, map: &Map, npc_size: usize) -> BTreeMap<char, Vec<u8>> {
        const SIGNS_OF_A_MAP: [char; 6] = ['t', 'p', 'e', 'l', 'n', 'd'];
        const INSTANCE_BYTES_WITHOUT_POOLS: usize = 3000;
        let editor = self.editor;
        let mut lumps = BTreeMap::new();
        if self.game.maps.has(id) {
            let mut instances = map.instance_bytes();
            if !editor.is_new && !map.instances.values().any(|instance| instance.is_global) {
                instances.truncate(INSTANCE_BYTES_WITHOUT_POOLS);
            }
            let tiles = map.tile_bytes();
            let all = [
                ('t', tiles),
                ('p', map.wall_bytes()),
                ('l', instances),
                ('n', self.definitions(&map.npcs, npc_size)),
            ];
            for (letter, data) in all.iter().filter(|(_, data)| !data.is_empty()) {
                lumps.insert(*letter, editor.with_header(data));
            }
        }
        // The first deleted map leaves a gap, after which lumps do not count. Nor do zones.
        if lumps.is_empty() && id != self.game.maps.count {
            let letter =
                SIGNS_OF_A_MAP[(id as usize + editor.blank_map_letter) % SIGNS_OF_A_MAP.len()];
            lumps.insert(letter, editor.with_header(&[]));
        }
        if !map.zones.is_empty() {
            lumps.insert('z', documents::zones(&map.zones));
        }
        lumps
    }

    fn definitions(&self, npcs: &[Npc], size: usize) -> Vec<u8> {
        self.editor
            .join(npcs.iter().map(|npc| npc.bytes()[..size].to_vec()))
    }

    fn heroes(&mut self) {
        let Self { game, editor, .. } = *self;
        let count = match editor.hero_nodes {
            HeroNodes::None => game.heroes.count,
            HeroNodes::Odd => game.heroes.stored_count(),
            HeroNodes::All => return,
        };
        let size = self.size(HERO, false);
        let record = |id| {
            let mut hero = game.heroes.stored(id);
            if editor.hero_nodes == HeroNodes::Odd && id % 2 == 1 {
                hero = Hero {
                    name: Name("Stale".into()),
                    ..game.heroes.stored(id - 1)
                };
            }
            let mut record = editor.record(size, editor.wide(&hero.name, 0, 1, longest::HERO));
            record[2 * 23..2 * 47].fill(0);
            for (stat, [at_zero, at_max]) in hero.stats {
                put_word(&mut record, 23 + 2 * stat as usize, at_zero);
                put_word(&mut record, 24 + 2 * stat as usize, at_max);
            }
            let spells = &mut record[2 * 47..][..4 * 24 * 4];
            spells.fill(0);
            for ([list, place], spell) in hero.spells {
                let word = 2 * (24 * list + place) as usize;
                put_word(spells, word, spell.attack + 1);
                put_word(spells, word + 1, spell.level.map_or(0, |level| level + 1));
            }
            record
        };
        self.add("dt0", editor.join((0..count).map(record)));
    }

    fn named_records(&mut self) {
        let Self { game, editor, .. } = *self;
        let size = self.size(ITEM, false);
        // A game without the lump has one item.
        if !editor.is_terse
            || game.items.count > 1
            || game.definitions.contains_key(&(Kind::Item, 0))
            || !game.items.stored(0).0.is_empty()
        {
            let item = |id| {
                let is_stale = editor.has_item_nodes() && editor.is_untidy;
                let name = if is_stale {
                    Name("Stale".into())
                } else {
                    game.items.stored(id)
                };
                let name = editor.wide(&name, 0, 1, longest::ITEM);
                editor.record(
                    size,
                    name.into_iter()
                        .chain(defining_words(game, Kind::Item, id, 46..100)),
                )
            };
            self.add("itm", editor.join((0..game.items.count).map(item)));
        }

        let mut count = game.attacks.count;
        while self.has_few_attack_records()
            && count > 0
            && game.attacks.stored(count - 1).0.is_empty()
            && !game.definitions.contains_key(&(Kind::Attack, count - 1))
        {
            count -= 1;
        }
        let attack = |id| {
            let name = editor.wide(&game.attacks.stored(id), 24, 26, longest::ATTACK);
            editor.record(
                80,
                name.into_iter()
                    .chain(defining_words(game, Kind::Attack, id, 0..24)),
            )
        };
        self.add("dt6", editor.join((0..count).map(attack)));

        let mut tags = Vec::new();
        for (&id, name) in &game.tag_names {
            tags.extend_from_slice(&vec![0; 42 * id as usize - tags.len()]);
            tags.extend(editor.record(42, editor.wide(name, 0, 1, longest::TAG)));
        }
        self.add("tmn", tags);
    }

    fn shops(&mut self) {
        let Self { game, editor, .. } = *self;
        let mut entries = game
            .shops
            .filled
            .values()
            .flat_map(|shop| shop.entries.values());
        let size = self.size(SHOP_ENTRY, entries.any(|entry| entry.stock_index.is_some()));
        let mut records = Vec::new();
        // It ends at the last entry that is not blank, though shops may list more.
        let mut stuff = Vec::new();
        for id in 0..game.shops.stored_count() {
            let shop = game.shops.stored(id);
            let name = editor.wide(&shop.name, 0, 1, longest::SHOP);
            records.push(editor.record(40, name.into_iter().chain([(16, shop.stated_last)])));
            for (position, entry) in shop.entries {
                let words = [
                    (17, entry.kind),
                    (18, entry.id),
                    (19, entry.starting_stock),
                    (37, entry.stock_index.map_or(0, |index| index + 1)),
                ];
                let start = (Shop::POSITIONS * id + position) as usize * size;
                stuff.extend_from_slice(&vec![0; start - stuff.len()]);
                stuff.extend(editor.record(size, words));
            }
        }
        self.add("sho", editor.join(records));
        self.add("stf", stuff);
    }

    fn scripts(&mut self) {
        let Self { game, editor, .. } = *self;
        let scripts = &game.scripts;
        let trigger_size = self.size(TRIGGER, false);
        let listing = |size: usize, id, name: &Name| {
            let length = editor.stated_length(name.0.len(), size - 4);
            let mut record = editor.record(size, [(0, id), (1, length)]);
            record[4..][..name.0.len()].copy_from_slice(&name.0);
            record
        };
        let triggers = scripts
            .triggers
            .iter()
            .map(|one| listing(trigger_size, one.id, &one.name));
        self.lumps
            .insert("lookup1.bin".into(), editor.join(triggers));
        let names = scripts
            .names
            .iter()
            .map(|(&id, name)| listing(40, id, name));
        self.add_if_any("plotscr.lst", editor.join(names));

        let mut compiled = Lumps::new();
        for (id, code) in &scripts.code {
            let extension = if editor.is_new { "hsz" } else { "hsx" };
            compiled.insert(format!("{id}.{extension}"), code.0.clone());
        }
        for (id, name) in &scripts.globals {
            let source = compiled.entry("source.txt".into()).or_default();
            source.extend(format!("global variable ({id}, {name})\n").bytes());
        }
        if editor.is_untidy {
            compiled.extend(["hs", "2.txt", "x.hsz"].map(|name| (name.into(), Vec::new())));
        }
        if !compiled.is_empty() {
            self.add("hsp", editor.pack(&compiled));
        }
    }

    /// Vehicles, the names of stats, and the lumps of which only the size matters.
    fn other_lumps(&mut self) {
        const VEHICLES_WITHOUT_A_LUMP: i64 = 3;
        let Self { game, editor, .. } = *self;
        let vehicle = |id| {
            let mut record = named_record(game, Kind::Vehicle, id, 80);
            for (word, value) in defining_words(game, Kind::Vehicle, id, 8..22) {
                put_word(&mut record, word, value);
            }
            record
        };
        let vehicles = editor.join((0..game.vehicles).map(vehicle));
        let is_blank = without_trailing_zeros(&vehicles).is_empty();
        if editor.is_new || game.vehicles != VEHICLES_WITHOUT_A_LUMP || !is_blank {
            self.add("veh", vehicles);
        }
        let mut strings = vec![Vec::from(*b"\x0anot a stat"); 32];
        for (stat, index) in (0..).zip([0, 1, 2, 3, 5, 6, 29, 30, 8, 7, 31, 4]) {
            strings[index] = named_record(game, Kind::Stat, stat, 11);
        }
        self.add("stt", editor.join(strings));
        if let Some(count) = game.pictures.stored_palettes {
            // Its header is as long as a palette.
            self.add("pal", editor.blank_records(count + 1, 16));
        }
        for (kind, &count) in &game.pictures.old_counts {
            let old = KINDS[kind].old.as_ref().expect("a kind with an old lump");
            self.add(
                old.extension,
                editor.blank_records(count, old.picture_bytes),
            );
        }
    }
}
