//! A hero's stats and the party's caps, for a [`Summary`](super::summary::Summary).

use std::fmt::{self, Display, Formatter};

use savecheck_codec::Entity;
use savecheck_codec::rsav::{Hero, Save, Stat, StatValues};
use savecheck_codec::schema::Resolved;
use savecheck_codec::text::printable;
use savecheck_game::Names;
use serde::Serialize;

use crate::naming::name_or_default;

/// One stat of a hero. It has no numbers if the save leaves it to the hero's definition.
#[derive(Serialize)]
pub(super) struct HeroStat {
    id: i64,
    name: String,
    current: Option<i32>,
    maximum: Option<i32>,
    base: Option<i32>,
}

/// The caps that a save holds. One that it lacks is the game's own.
#[derive(Serialize)]
pub(super) struct Caps {
    level: Option<i32>,
    /// 0 stands for no cap.
    damage: Option<i32>,
    /// Only the stats that have a cap.
    stats: Vec<StatCap>,
}

#[derive(Serialize)]
struct StatCap {
    id: i64,
    name: String,
    cap: i32,
}

fn name_of(id: i64, names: &Names) -> String {
    let name = name_or_default(names, Entity::Stat, id);
    printable(name.unwrap_or_default()).to_string()
}

impl HeroStat {
    pub(super) fn new(hero: Hero<'_>, stat: Stat, names: &Names) -> Self {
        let values = hero.stat(stat);
        let number = |pick: fn(StatValues) -> i32| values.map(pick);
        Self {
            id: stat as i64,
            name: name_of(stat as i64, names),
            current: number(|values| values.current),
            maximum: number(|values| values.maximum),
            base: number(|values| values.base),
        }
    }

    /// Whether the hero's own line has it.
    pub(super) fn is_hp_or_mp(&self) -> bool {
        self.id == Stat::Hp as i64 || self.id == Stat::Mp as i64
    }
}

/// Such as `Atk 12`, `Atk 9/12 (base 10)` or `Atk -`.
impl Display for HeroStat {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (Some(current), Some(maximum), Some(base)) = (self.current, self.maximum, self.base)
        else {
            return write!(f, "{} -", self.name);
        };
        write!(f, "{} {current}", self.name)?;
        if maximum != current {
            write!(f, "/{maximum}")?;
        }
        if base != maximum {
            write!(f, " (base {base})")?;
        }
        Ok(())
    }
}

impl Caps {
    pub(super) fn of(save: &Save, names: &Names) -> Self {
        let root = save.root();
        let stats = root.entries("state/stats/stat").map(|stat| StatCap {
            id: stat.int().into(),
            name: name_of(stat.int().into(), names),
            cap: stat.int_at("cap"),
        });
        Self {
            level: root.at("state/level_cap").map(Resolved::int),
            damage: root.at("state/damage_cap").map(Resolved::int),
            stats: stats.filter(|stat| stat.cap != 0).collect(),
        }
    }

    /// Such as `level 50` and `HP 999`, for each cap that limits something.
    pub(super) fn phrases(&self) -> impl Iterator<Item = String> {
        let level = self.level.map(|cap| format!("level {cap}"));
        let damage = self.damage.filter(|&cap| cap != 0);
        let damage = damage.map(|cap| format!("damage {cap}"));
        let stats = self.stats.iter();
        let stats = stats.map(|stat| format!("{} {}", stat.name, stat.cap));
        level.into_iter().chain(damage).chain(stats)
    }
}
