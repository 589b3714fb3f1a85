//! A game that the corpus's saves fit, for tests and benchmarks to vary. The corpus holds its bytes.

use std::collections::BTreeMap;

use savecheck_codec::Value;
use savecheck_codec::reload::Tree;

use crate::reference::game::container::pack;
use crate::reference::game::put_word;

/// A game to be built. Ids are places in the lists.
#[derive(Debug, Clone)]
pub struct GamePlan {
    /// Each map's name, and the one tile that it is made of.
    pub maps: Vec<(String, u8)>,
    /// Each hero's name, and the attacks of the first spell list.
    pub heroes: Vec<(String, Vec<i16>)>,
    /// The items' names.
    pub items: Vec<String>,
    /// How many attacks there are.
    pub attacks: usize,
    /// Each shop's entries: an item, its starting stock, and its stock index.
    pub shops: Vec<Vec<[i16; 3]>>,
    /// Each trigger's script name, and its compiled code unless the script is gone.
    pub triggers: Vec<(String, Option<Vec<u8>>)>,
    /// The embedded source of the scripts.
    pub source: Vec<u8>,
    /// On map 0: an NPC instance, the vehicle that it is, and the tag that must be on for it to appear.
    pub vehicle: (usize, i16, i16),
    /// Whether there are 16,000 tags.
    pub many_tags: bool,
    /// Whether it is saved as a newer editor would: wider records, heroes in RELOAD, other headers.
    pub modern: bool,
}

impl Default for GamePlan {
    /// A game that the corpus's engine-written saves fit.
    fn default() -> Self {
        let heroes = ["Ada", "Bram", "Cleo", "Dov", "Edda", "Finn", "Gus", "Hana"];
        Self {
            maps: vec![("Home".into(), 1), ("Cave".into(), 2)],
            heroes: heroes.map(|name| (name.into(), vec![3, 4])).into(),
            items: (0..300).map(|id| format!("Item{id}")).collect(),
            attacks: 100,
            shops: (0..3)
                .map(|shop| {
                    vec![
                        [10, 5 + shop, 0],
                        [11, -1, 1],
                        [12, 0, 2],
                        [13, 1, 3],
                        [14, 300, 4],
                    ]
                })
                .collect(),
            triggers: ["newgame", "onload", "ondeath"]
                .map(|name| (name.into(), Some(name.into())))
                .into(),
            source: b"global variable (7, boss count)".into(),
            vehicle: (299, 1, 0),
            many_tags: true,
            modern: true,
        }
    }
}

/// A record of `len` bytes with some words set.
fn record(len: usize, words: impl IntoIterator<Item = (usize, i16)>) -> Vec<u8> {
    let mut bytes = vec![0; len];
    for (index, word) in words {
        put_word(&mut bytes, index, word.into());
    }
    bytes
}

fn wide(text: &str, length: usize, first: usize) -> Vec<(usize, i16)> {
    (first..)
        .zip(text.bytes().map(i16::from))
        .chain([(length, text.len() as i16)])
        .collect()
}

/// Lumps as one container.
pub fn container(lumps: &BTreeMap<String, Vec<u8>>) -> Vec<u8> {
    pack(lumps.iter().map(|(name, data)| (name.to_uppercase(), data)))
}

impl GamePlan {
    /// The `.rpg` file.
    pub fn build(&self) -> Vec<u8> {
        container(&self.lumps())
    }

    /// The lumps, as an `.rpgdir` has them.
    pub fn lumps(&self) -> BTreeMap<String, Vec<u8>> {
        let (item_size, npc_size) = if self.modern { (220, 38) } else { (200, 30) };
        let header = [if self.modern { 0 } else { 0xfd }; 7];
        let last = |count: usize| count as i16 - 1;
        let general = [
            (35, last(self.heroes.len())),
            (97, last(self.shops.len())),
            (178, self.many_tags.into()),
        ];
        let entry = |&[item, stock, index]: &[i16; 3]| {
            record(84, [(18, item), (19, stock), (37, index + 1)])
        };
        let shop_entries = |shop: &Vec<_>| {
            shop.iter()
                .flat_map(entry)
                .chain([0].repeat(84 * (50 - shop.len())))
                .collect::<Vec<_>>()
        };
        let shop = |shop: &Vec<_>| {
            record(
                40,
                wide("Shop", 0, 1)
                    .into_iter()
                    .chain([(16, last(shop.len()))]),
            )
        };
        let mut lumps = BTreeMap::from([
            ("archinym.lmp".to_owned(), b"Demo\r\n".to_vec()),
            (
                "binsize.bin".into(),
                record(26, [(1, 84), (9, npc_size as i16), (12, item_size as i16)]),
            ),
            (
                "demo.gen".into(),
                [&header[..], &record(1000, general)].concat(),
            ),
            (
                "demo.itm".into(),
                self.items
                    .iter()
                    .flat_map(|name| record(item_size, wide(name, 0, 1)))
                    .collect(),
            ),
            (
                "demo.dt6".into(),
                (0..self.attacks)
                    .flat_map(|id| record(80, wide(&format!("Atk{id}"), 24, 26)))
                    .collect(),
            ),
            (
                "demo.sho".into(),
                self.shops.iter().flat_map(shop).collect(),
            ),
            (
                "demo.stf".into(),
                self.shops.iter().flat_map(shop_entries).collect(),
            ),
            (
                "demo.tmn".into(),
                [vec![0; 5 * 42], record(42, wide("Met king", 0, 1))].concat(),
            ),
        ]);
        for (id, (name, tile)) in self.maps.iter().enumerate() {
            let padded = [name.len() as u8]
                .into_iter()
                .chain(name.bytes())
                .chain(std::iter::repeat(0));
            lumps
                .entry("demo.mn".into())
                .or_default()
                .extend(padded.take(80));
            let lump = if id < 100 {
                format!("demo.t{id:02}")
            } else {
                format!("{id}.t")
            };
            lumps.insert(lump, [&header[..], &[1, 0, 1, 0, *tile]].concat());
        }
        let (instance, vehicle, tag) = self.vehicle;
        let instances = record(if self.modern { 3600 } else { 3000 }, [(600 + instance, 2)]);
        lumps.insert("demo.l00".into(), [&header[..], &instances].concat());
        let definitions = [
            vec![0; npc_size],
            record(npc_size, [(9, tag), (14, vehicle + 1)]),
        ]
        .concat();
        lumps.insert("demo.n00".into(), [&header[..], &definitions].concat());
        lumps.extend([self.hero_lump()]);
        lumps.extend(self.script_lumps());
        lumps
    }

    fn hero_lump(&self) -> (String, Vec<u8>) {
        if !self.modern {
            let hero = |(name, attacks): &(String, Vec<i16>)| {
                let spells = (47..)
                    .step_by(2)
                    .zip(attacks)
                    .flat_map(|(word, attack)| [(word, attack + 1), (word + 1, 1)]);
                record(636, wide(name, 0, 1).into_iter().chain(spells))
            };
            return (
                "demo.dt0".into(),
                self.heroes.iter().flat_map(hero).collect(),
            );
        }
        let mut tree = Tree::new("heroes");
        for (id, (name, attacks)) in (0..).zip(&self.heroes) {
            let hero = tree.append(tree.root().id(), "hero", Value::Int(id));
            tree.append(hero, "name", name.as_bytes());
            let path = [
                ("spell_lists", Value::Null),
                ("list", Value::Int(0)),
                ("spells", Value::Null),
            ];
            let spells = path.into_iter().fold(hero, |parent, (name, value)| {
                tree.append(parent, name, value)
            });
            for (place, &attack) in (0..).zip(attacks) {
                let spell = tree.append(spells, "spell", Value::Int(place));
                tree.append(spell, "attack", i64::from(attack));
                tree.append(spell, "learnlev", 0);
            }
        }
        ("heroes.reld".into(), tree.encode().expect("a small tree"))
    }

    /// Script ids count down from 32766.
    fn script_lumps(&self) -> [(String, Vec<u8>); 2] {
        let source = container(&[("main.hss".into(), self.source.clone())].into());
        let mut compiled = BTreeMap::from([("source.lumped".to_owned(), source)]);
        let mut lookup = Vec::new();
        for (id, (name, code)) in (0..=32_766).rev().zip(&self.triggers) {
            compiled.extend(code.clone().map(|code| (format!("{id}.hsz"), code)));
            let mut entry = record(
                40,
                [
                    (0, if code.is_some() { id } else { 0 }),
                    (1, name.len() as i16),
                ],
            );
            entry[4..4 + name.len()].copy_from_slice(name.as_bytes());
            lookup.extend(entry);
        }
        [
            ("demo.hsp".into(), container(&compiled)),
            ("lookup1.bin".into(), lookup),
        ]
    }
}
