//! A game, its saves and its update: the case for the checks of a save against its game.

use arbitrary::{Arbitrary, Result, Unstructured};

use crate::generate::edges::{list, one_in};
use crate::generate::game::{Change, SaveFormat, StoredGame, save_for};
use crate::reference::Node;
use crate::reference::game::{Blueprint, SlotExtras};

/// A game, saves that were made with it, and what the author has changed since.
#[derive(Debug)]
pub struct Release {
    pub(super) old_game: StoredGame,
    pub(super) changes: Vec<Change>,
    /// Several share one game, so that what it keeps from one check is tried in the next.
    pub(super) saves: Vec<Trial>,
}

/// One save, and what the user gives to check it.
#[derive(Debug)]
pub(super) struct Trial {
    pub(super) file: SaveFile,
    pub(super) tree: Node,
    /// Whether the file lacks its end, and so cannot be compared.
    pub(super) is_cut: bool,
    pub(super) gives_game: bool,
    pub(super) gives_old_game: bool,
    pub(super) gives_names: bool,
    pub(super) version: Option<u32>,
}

#[derive(Debug)]
pub(super) enum SaveFile {
    Rsav,
    Slot(SlotParts),
    /// Each slot holds the save, and is in use or has been deleted.
    Legacy {
        in_use: &'static [bool],
    },
}

#[derive(Debug)]
pub(super) struct SlotParts {
    pub(super) extras: SlotExtras,
    pub(super) has_fingerprints: bool,
    pub(super) has_upper_case_names: bool,
    pub(super) version: Option<u32>,
}

impl Arbitrary<'_> for Release {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        if one_in(u, 8)? {
            return Self::with_new_walls(u);
        }
        let old_game: StoredGame = u.arbitrary()?;
        let changes = list(u, 4, |u| Change::of(u, &old_game.plan))?;
        let mut saves = vec![Trial::of(u, &old_game.plan)?];
        while saves.len() < 3 && u.arbitrary()? {
            saves.push(Trial::of(u, &old_game.plan)?);
        }
        Ok(Self {
            old_game,
            changes,
            saves,
        })
    }
}

impl Release {
    /// The party stands where the walls change, which chance alone hardly ever brings about.
    fn with_new_walls(u: &mut Unstructured<'_>) -> Result<Self> {
        const TILE_PIXELS: i64 = 20;
        let tile = [u.int_in_range(0..=2)?, u.int_in_range(0..=1)?];
        let mut old_game: StoredGame = u.arbitrary()?;
        let id = old_game.plan.maps.count - 1;
        let map = old_game.plan.maps.filled.entry(id).or_default();
        map.size = map.size.or(Some([16, 15]));
        let offset = map.save_offset;
        let change = Change::of_walls(u, &old_game.plan, id)?;

        let mut trial = Trial::of(u, &old_game.plan)?;
        trial.gives_old_game = true;
        let state = trial.tree.ensure("state");
        state.ensure("current_map").value = id.into();
        let leader = state.ensure("caterpillar/hero");
        for (axis, name) in ["x", "y"].into_iter().enumerate() {
            leader.ensure(name).value = ((tile[axis] - offset[axis]) * TILE_PIXELS).into();
        }
        Ok(Self {
            old_game,
            changes: vec![change],
            saves: vec![trial],
        })
    }
}

impl Trial {
    fn of(u: &mut Unstructured<'_>, game: &Blueprint) -> Result<Self> {
        const VERSIONS: [Option<u32>; 5] = [None, None, Some(0), Some(2), Some(u32::MAX)];
        const LEGACY_FILES: [&[bool]; 4] = [&[true], &[true], &[false, true], &[true, true]];
        // A legacy file is large, and so is slow to check.
        let (format, file) = match u.int_in_range(0..=15)? {
            0..=10 => (SaveFormat::Rsav, SaveFile::Rsav),
            11..=14 => {
                let maps = list(u, 1, |u| Ok(game.maps.count - u.int_in_range(0..=2)?))?;
                let scripts = list(u, 2, |u| u.choose(&[1, 2, 32_767]).copied())?;
                let parts = SlotParts {
                    extras: SlotExtras {
                        maps: maps.into_iter().map(i64::abs).collect(),
                        scripts: scripts.into_iter().collect(),
                    },
                    has_fingerprints: !one_in(u, 5)?,
                    has_upper_case_names: one_in(u, 4)?,
                    version: *u.choose(&VERSIONS)?,
                };
                (SaveFormat::Slot, SaveFile::Slot(parts))
            }
            _ => (
                SaveFormat::Legacy,
                SaveFile::Legacy {
                    in_use: u.choose(&LEGACY_FILES)?,
                },
            ),
        };
        Ok(Self {
            file,
            is_cut: one_in(u, 30)?,
            gives_game: !one_in(u, 30)?,
            gives_old_game: u.arbitrary()?,
            gives_names: u.arbitrary()?,
            version: *u.choose(&VERSIONS)?,
            tree: save_for(u, game, format)?,
        })
    }
}
