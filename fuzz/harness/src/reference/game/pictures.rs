//! A game's pictures and palettes, and the specification's table of their kinds.

use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The `sprtype` of a hero's battle picture.
pub const HERO: i64 = 0;
/// Those of the three sizes of enemy.
pub const SIZED_ENEMIES: [i64; 3] = [1, 2, 3];
/// That of a walkabout picture.
pub const WALKABOUT: i64 = 4;
/// That of a box border.
pub const BOX_BORDER: i64 = 7;
/// That of a portrait.
pub const PORTRAIT: i64 = 8;
/// That of a backdrop.
pub const BACKDROP: i64 = 9;

/// One kind of picture.
#[derive(Debug)]
pub struct PictureKind {
    /// A word that a message calls it by.
    pub word: &'static str,
    /// The RELOAD lump that holds it.
    pub document: &'static str,
    /// Where older games have it.
    pub old: Option<OldLump>,
}

/// A lump of pictures of one size.
#[derive(Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct OldLump {
    pub extension: &'static str,
    pub picture_bytes: usize,
    pub frames: i64,
}

/// By `sprtype`, as the table in `games.md` has them.
pub static KINDS: LazyLock<BTreeMap<i64, PictureKind>> = LazyLock::new(|| {
    let page = include_str!("../../../../../spec/book/games.md");
    let rows = page.lines().filter(|line| line.contains(".rgfx` |"));
    rows.flat_map(parse_row).collect()
});

/// A cell has a value for each kind of its row, or one for them all.
fn parse_row(line: &'static str) -> Vec<(i64, PictureKind)> {
    let cells: Vec<_> = line.split('|').map(str::trim).collect();
    let [_, numbers, name, document, extensions, sizes, frames, _] = cells[..] else {
        panic!("unknown columns in {line}");
    };
    let nth = |cell: &'static str, place| cell.split(", ").nth(place).expect(line);
    let kind = |place| PictureKind {
        word: name
            .split([' ', ','])
            .filter(|word| !matches!(*word, "" | "and"))
            .nth(place)
            .expect(line),
        document: document.trim_matches('`'),
        old: (extensions != "none").then(|| OldLump {
            extension: nth(extensions, place).trim_matches(['`', '.']),
            picture_bytes: nth(sizes, place).replace(',', "").parse().expect(line),
            frames: frames.parse().expect(line),
        }),
    };
    let numbers = numbers.split(", ").enumerate();
    numbers
        .map(|(place, number)| (number.parse().expect(line), kind(place)))
        .collect()
}

/// What a game has of them.
#[derive(Debug, Clone, Default)]
pub struct Pictures {
    /// By `sprtype`, how many pictures each old lump has.
    pub old_counts: BTreeMap<i64, i64>,
    /// For each document, how many frames each of its pictures has.
    pub documents: BTreeMap<&'static str, BTreeMap<i64, i64>>,
    /// For a size of enemy and an id, the picture's id in the document.
    pub enemy_ids: BTreeMap<[i64; 2], i64>,
    /// How many palettes `.pal` has, if it is there.
    pub stored_palettes: Option<i64>,
    /// The game's format, on which the layout of `.pal` depends.
    pub format: i64,
}

impl Pictures {
    /// How many frames each picture of a kind has; `None` if the game has no lump for the kind.
    pub fn frames(&self, sprite_type: i64) -> Option<BTreeMap<i64, i64>> {
        let kind = KINDS.get(&sprite_type)?;
        let Some(document) = self.documents.get(kind.document) else {
            let count = *self.old_counts.get(&sprite_type)?;
            let frames = kind.old.as_ref()?.frames;
            return Some((0..count).map(|id| (id, frames)).collect());
        };
        if !SIZED_ENEMIES.contains(&sprite_type) {
            return Some(document.clone());
        }
        let mut frames = BTreeMap::new();
        for (&[size, old_id], id) in &self.enemy_ids {
            if size == sprite_type && document.contains_key(id) {
                frames.insert(old_id, document[id]);
            }
        }
        Some(frames)
    }

    /// How many palettes there are, if that can be known.
    pub fn palettes(&self) -> Option<i64> {
        const FIRST_COUNTABLE_FORMAT: i64 = 5;
        self.stored_palettes
            .filter(|_| self.format >= FIRST_COUNTABLE_FORMAT)
    }
}
