//! "Updates": the changes between two versions of a game that can harm a save.

use std::collections::{BTreeMap, BTreeSet};

use super::blueprint::{Blueprint, Kind, Map, Names};
use super::checks::label;

/// One change.
#[derive(Debug, Clone)]
pub struct Change {
    /// The rule's id.
    pub rule: &'static str,
    /// What has changed, or the first of several things.
    pub subject: Option<(Kind, i64)>,
    /// The numbers and names that its message must give, in order.
    pub mentions: Vec<String>,
}

fn change(rule: &'static str, kind: Kind, id: i64, mentions: impl Into<Vec<String>>) -> Change {
    Change {
        rule,
        subject: Some((kind, id)),
        mentions: mentions.into(),
    }
}

/// Two versions of a game.
pub struct Update<'a> {
    old: &'a Blueprint,
    new: &'a Blueprint,
    old_names: Names,
    new_names: Names,
}

fn count(game: &Blueprint, kind: Kind) -> i64 {
    match kind {
        Kind::Map => game.maps.count,
        Kind::Hero => game.heroes.count,
        Kind::Item => game.items.count,
        Kind::Attack => game.attacks.count,
        Kind::Shop => game.shops.count,
        Kind::Vehicle => game.vehicles,
        Kind::Tag => game.options.tags(),
        Kind::Global | Kind::Script | Kind::Stat => i64::MAX,
    }
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace(' ', "")
}

/// The numbers that define a thing and are not 0, by their places.
fn definition(game: &Blueprint, kind: Kind, id: i64) -> Option<BTreeMap<usize, i64>> {
    let numbers: Vec<i64> = match kind {
        Kind::Tag | Kind::Global => return None,
        Kind::Map => {
            let map = game.maps.stored(id);
            map.layer(&map.tiles).into_iter().map(i64::from).collect()
        }
        Kind::Shop => {
            let entries = game.shops.stored(id).by_stock_index().into_values();
            entries.map(|entry| entry.id).collect()
        }
        Kind::Hero => {
            let stats = game.heroes.stored(id).stats;
            (0..12)
                .flat_map(|stat| stats.get(&stat).copied().unwrap_or_default())
                .collect()
        }
        _ => game
            .definitions
            .get(&(kind, id))
            .copied()
            .unwrap_or_default()
            .into(),
    };
    let numbers = numbers.into_iter().enumerate();
    Some(numbers.filter(|&(_, number)| number != 0).collect())
}

/// The first id that has, in `to`, the name that `id` has in `from`, and did not have it there.
fn new_number(from: &Names, to: &Names, kind: Kind, id: i64) -> Option<i64> {
    let name = plain(from.get(&(kind, id))?);
    let has_it = |names: &Names, key| names.get(&key).is_some_and(|other| plain(other) == name);
    let mut keys = to.keys().copied().filter(|key| key.0 == kind);
    Some(keys.find(|&key| has_it(to, key) && !has_it(from, key))?.1)
}

impl<'a> Update<'a> {
    /// From the old version to the new.
    pub fn new(old: &'a Blueprint, new: &'a Blueprint) -> Self {
        Self {
            old,
            new,
            old_names: old.names(),
            new_names: new.names(),
        }
    }

    fn old_label(&self, kind: Kind, id: i64) -> String {
        label(kind, id, self.old_names.get(&(kind, id)))
    }

    fn new_label(&self, kind: Kind, id: i64) -> String {
        label(kind, id, self.new_names.get(&(kind, id)))
    }

    /// All of them, in no order.
    pub fn changes(&self) -> Vec<Change> {
        let mut all = self.removals();
        let named = self
            .old_names
            .keys()
            .filter(|key| ![Kind::Script, Kind::Stat].contains(&key.0));
        all.extend(named.filter_map(|&(kind, id)| self.renumbering(kind, id)));
        let kept = |kind| {
            let in_both = 0..count(self.old, kind).min(count(self.new, kind));
            in_both.filter(move |&id| self.renumbering(kind, id).is_none())
        };
        for map in kept(Kind::Map) {
            all.extend(self.bounds(map));
            all.extend(self.rides(map));
        }
        all.extend(kept(Kind::Hero).filter_map(|hero| self.spells(hero)));
        for shop in kept(Kind::Shop) {
            let indices = self.old.shops.stored(shop).by_stock_index().into_keys();
            all.extend(indices.filter_map(|index| self.stock(shop, index)));
        }
        let hooks = self.old.options.hook_scripts.into_iter().enumerate();
        for (hook, chosen) in hooks.filter(|_| !self.new.options.ignores_saved_scripts) {
            for saved in &self.old.scripts.set_for(hook) | &BTreeSet::from([chosen]) {
                all.extend(self.script_removal(saved).or(self.script(hook, saved)));
            }
        }
        all.extend(self.options());
        all
    }

    fn removals(&self) -> Vec<Change> {
        let mut all = Vec::new();
        for (kind, rule) in [
            (Kind::Map, "game/missing-map"),
            (Kind::Hero, "game/missing-hero"),
            (Kind::Item, "game/missing-item"),
            (Kind::Attack, "game/missing-attack"),
            (Kind::Shop, "game/missing-shop"),
            (Kind::Vehicle, "game/missing-vehicle"),
        ] {
            let mut gone: Vec<_> = (count(self.new, kind)..count(self.old, kind)).collect();
            gone.retain(|&id| match kind {
                _ if self.old_names.contains_key(&(kind, id)) => true,
                Kind::Item | Kind::Attack => false,
                Kind::Hero => {
                    let hero = self.old.heroes.stored(id);
                    !hero.spells.is_empty() || !hero.stats.is_empty()
                }
                _ => true,
            });
            let ends = BTreeSet::from_iter([gone.first(), gone.last()].into_iter().flatten());
            let labels: Vec<_> = ends.iter().map(|&&id| self.old_label(kind, id)).collect();
            all.extend(gone.first().map(|&id| change(rule, kind, id, labels)));
        }
        all
    }

    /// The change, if a number that both versions have stands for something else now.
    pub fn renumbering(&self, kind: Kind, id: i64) -> Option<Change> {
        let before = plain(self.old_names.get(&(kind, id))?);
        let now = self.new_names.get(&(kind, id)).map(|name| plain(name));
        let has_source =
            |game: &Blueprint| game.scripts.code.is_empty() || !game.scripts.globals.is_empty();
        let can_matter = match kind {
            Kind::Global => has_source(self.old) && has_source(self.new),
            Kind::Shop => {
                let mut entries = self.old.shops.stored(id).by_stock_index().into_values();
                entries.any(|entry| entry.starting_stock >= 0)
            }
            _ => true,
        };
        if !can_matter
            || id >= count(self.old, kind).min(count(self.new, kind))
            || now.as_ref() == Some(&before)
        {
            return None;
        }
        let mut mentions = vec![self.old_label(kind, id)];
        let was = definition(self.old, kind, id);
        let is = definition(self.new, kind, id);
        let moved_to = new_number(&self.old_names, &self.new_names, kind, id);
        let moved_to = moved_to.filter(|&to| was != is || was == definition(self.new, kind, to));
        mentions.extend(moved_to.map(|to| format!("{kind} {to}")));
        mentions.push(
            now.as_ref()
                .map_or("no name".into(), |_| self.new_label(kind, id)),
        );

        let has_like_name = now.is_some_and(|now| {
            now.contains(&before)
                || before.contains(&now)
                || strsim::sorensen_dice(&before, &now) >= 0.5
        });
        let has_like_definition = was.zip(is).is_some_and(|(was, is)| {
            let places: BTreeSet<_> = was.keys().chain(is.keys()).collect();
            let same = places
                .iter()
                .filter(|place| was.get(place) == is.get(place));
            2 * same.count() >= places.len()
        });
        let has_another_come = new_number(&self.new_names, &self.old_names, kind, id).is_some();
        let is_other = has_another_come || !has_like_name && !has_like_definition;
        (moved_to.is_some() || is_other).then(|| change("game/id-reused", kind, id, mentions))
    }

    fn bounds(&self, id: i64) -> Option<Change> {
        let [old, new] = [self.old, self.new].map(|game| game.maps.stored(id));
        old.size.and(new.size)?;
        let is_inside = [0, 1].into_iter().all(|axis| {
            let end = |map: &Map| map.loaded_size()[axis] - map.save_offset[axis];
            old.save_offset[axis] <= new.save_offset[axis] && end(&old) <= end(&new)
        });
        let found_at = |[right, down]: [i64; 2]| {
            let is_on = |map: &Map, [x, y]: [i64; 2]| {
                (0..map.loaded_size()[0]).contains(&x) && (0..map.loaded_size()[1]).contains(&y)
            };
            let is_found = |&(&[x, y], tile): &(&[i64; 2], &u8)| {
                let there = [x + right, y + down];
                is_on(&old, [x, y]) && is_on(&new, there) && new.tiles.get(&there) == Some(tile)
            };
            old.tiles.iter().filter(is_found).count()
        };
        let shift = [0, 1].map(|axis| new.save_offset[axis] - old.save_offset[axis]);
        let is_harmful = !is_inside || found_at(shift) < found_at([0, 0]);
        is_harmful.then(|| {
            change(
                "game/off-map",
                Kind::Map,
                id,
                [self.new_label(Kind::Map, id)],
            )
        })
    }

    fn rides(&self, map: i64) -> Vec<Change> {
        let vehicle = |game: &Blueprint, number| {
            let map = game.maps.stored(map);
            let instance = map.instances.get(&number)?;
            let pool = if instance.is_global {
                &game.global_npcs
            } else {
                &map.npcs
            };
            pool.get(instance.definition)?.vehicle
        };
        let mut all = Vec::new();
        for number in self.old.maps.stored(map).instances.into_keys() {
            let Some(before) = vehicle(self.old, number).filter(|&id| id < self.new.vehicles)
            else {
                continue;
            };
            let mut mentions = vec![
                format!("NPC {number}"),
                self.old_label(Kind::Vehicle, before),
            ];
            let rule = match vehicle(self.new, number) {
                None => "game/missing-vehicle",
                Some(now) if now == before => continue,
                Some(now) => {
                    mentions.push(self.new_label(Kind::Vehicle, now));
                    "game/vehicle-changed"
                }
            };
            all.push(change(rule, Kind::Map, map, mentions));
        }
        all
    }

    /// The places of a hero's spell lists that have lost their attack, each with that attack.
    pub fn stale_spells(&self, hero: i64) -> Vec<([i64; 2], i64)> {
        let [old, new] = [self.old, self.new].map(|game| game.heroes.stored(hero).spells);
        let mut stale: Vec<_> = old.iter().map(|(&at, spell)| (at, spell.attack)).collect();
        stale.retain(|(at, attack)| new.get(at).map(|spell| spell.attack) != Some(*attack));
        stale
    }

    /// The change to a hero's spell lists.
    pub fn spells(&self, hero: i64) -> Option<Change> {
        self.stale_spells(hero).first()?;
        let [old, new] = [self.old, self.new].map(|game| {
            let spells = game.heroes.stored(hero).spells.into_values();
            BTreeSet::from_iter(spells.map(|spell| spell.attack))
        });
        let mut mentions = vec![self.new_label(Kind::Hero, hero)];
        mentions.extend(
            old.difference(&new)
                .map(|&id| self.old_label(Kind::Attack, id)),
        );
        mentions.extend(
            new.difference(&old)
                .map(|&id| self.new_label(Kind::Attack, id)),
        );
        mentions.extend(old.is_subset(&new).then(|| "another order".into()));
        Some(change("game/spells-changed", Kind::Hero, hero, mentions))
    }

    /// The change to the entry of a shop that has a stock index.
    pub fn stock(&self, id: i64, index: i64) -> Option<Change> {
        let old = self.old.shops.get(id)?;
        let new = self.new.shops.get(id)?;
        let before = old.by_stock_index().remove(&index)?;
        let now = new.by_stock_index().remove(&index);
        let is_limited =
            before.starting_stock >= 0 || now.is_some_and(|now| now.starting_stock >= 0);
        let is_same = now.is_some_and(|now| {
            now.goods() == before.goods() && now.starting_stock == before.starting_stock
        });
        let is_dropped = new.last() < index && index <= old.last();
        let mut mentions = vec![self.new_label(Kind::Shop, id)];
        let offer = now.filter(|_| !is_same).map(|now| now.goods());
        mentions.extend(offer.map(|(kind, id)| self.new_label(kind, id)));
        mentions.push(self.old_label(before.goods().0, before.id));
        let is_harmful = is_limited && (!is_same || is_dropped);
        is_harmful.then(|| change("game/shop-changed", Kind::Shop, id, mentions))
    }

    fn script_removal(&self, saved: i64) -> Option<Change> {
        self.old.scripts.code_of(saved)?;
        let mentions = [self.old_label(Kind::Script, saved)];
        let is_gone = self.new.scripts.code_of(saved).is_none();
        is_gone.then(|| change("game/missing-script", Kind::Script, saved, mentions))
    }

    /// The change for a saved number that is none or a script that exists. Hook 0 is the game-over script.
    pub fn script(&self, hook: usize, saved: i64) -> Option<Change> {
        let [old, new] = [self.old, self.new].map(|game| &game.scripts);
        if saved > 0 {
            new.code_of(saved)?;
        }
        let mut mentions = vec![["game-over", "load-game"][hook].to_owned()];
        mentions.extend((saved > 0).then(|| self.old_label(Kind::Script, saved)));
        let names = old.resolve(saved).1.zip(new.resolve(saved).1);
        if names.is_some_and(|(before, now)| before != now)
            && old.code_of(saved) != new.code_of(saved)
        {
            mentions.push(self.new_label(Kind::Script, saved));
            return Some(change("game/id-reused", Kind::Script, saved, mentions));
        }
        let chosen = self.new.options.hook_scripts[hook];
        mentions.push(match chosen {
            0 => "none".into(),
            _ => self.new_label(Kind::Script, chosen),
        });
        let is_other = new.resolve(saved).0 != new.resolve(chosen).0;
        let overrides = saved == self.old.options.hook_scripts[hook] && is_other;
        overrides.then(|| change("game/script-overridden", Kind::Script, saved, mentions))
    }

    /// Whether both versions name their folder of saves, and differently.
    pub fn has_other_save_name(&self) -> bool {
        let names = self
            .old
            .options
            .save_folder()
            .zip(self.new.options.save_folder());
        names.is_some_and(|(before, now)| before != now)
    }

    fn options(&self) -> Vec<Change> {
        let [old, new] = [self.old, self.new].map(|game| &game.options);
        let mut rules = vec![
            ("game/save-name-changed", self.has_other_save_name()),
            (
                "game/strings-dropped",
                old.keeps_strings && !new.keeps_strings,
            ),
            ("game/slices-dropped", old.keeps_slices && !new.keeps_slices),
            ("game/tag-beyond-limit", new.tags() < old.tags()),
            ("game/missing-element", new.elements() < old.elements()),
        ];
        for id in BTreeSet::from_iter(&self.old.achievements) {
            rules.push((
                "game/missing-achievement",
                !self.new.achievements.contains(id),
            ));
        }
        rules.retain(|&(_, applies)| applies);
        let of_rule = |(rule, _)| Change {
            rule,
            subject: None,
            mentions: Vec::new(),
        };
        rules.into_iter().map(of_rule).collect()
    }
}
