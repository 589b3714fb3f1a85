//! A save's tree: making, reading and writing it, and reaching any value by its path.

use super::check::decode;
use super::hero::Hero;
use super::order::put_achievements_last;
use super::table::{CURRENT_VERSION, LAST_INVENTORY_SLOT, SCHEMA};
use crate::error::Error;
use crate::id::HeroId;
use crate::limits::MAX_BITS;
use crate::path::Path;
use crate::reload::{Tree, TreeNode};
use crate::schema::{Presence, Resolved};
use crate::value::{NewValue, Value};

/// The children of `script` that say which script runs when the game is lost, and when it is
/// loaded.
pub(crate) const SCRIPT_TRIGGERS: [&str; 2] = ["gameover_script", "loadgame_script"];

/// The state of an OHRRPGCE game: an RSAV tree, whichever format it was read from.
///
/// A value that the tree lacks reads as 0 or as empty. Where a node is repeated, getters and
/// setters take the one that the engine uses. A setter refuses what the schema forbids, and then
/// changes nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Save {
    /// The nodes, unknown ones included. Nothing checks a change that is made here.
    pub tree: Tree,
}

impl Save {
    /// A game at its start, with no error and no warning: one hero, on map 0, with no gold.
    ///
    /// What is not set afterwards, such as the hero's stats, the engine takes from the game. The
    /// game-over and load-game scripts are an exception: it takes them from the save, which has none
    /// until `script/gameover_script/id` and `script/loadgame_script/id` are set.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] for a negative id.
    pub fn new(leader: HeroId) -> Result<Self, Error> {
        let mut save = Self::with_version();
        let root = save.tree.root().id();
        SCHEMA.root().complete(&mut save.tree, root);
        save.add_entry("maps/map[0]")?;
        for set in ["tags", "onetime"] {
            save.set(&format!("{set}/count"), MAX_BITS as i64)?;
            save.set(&format!("{set}/data"), &[0; MAX_BITS / 8])?;
        }
        for script in SCRIPT_TRIGGERS {
            save.set(&format!("script/{script}/id"), 0)?;
        }
        save.set("inventory/size", LAST_INVENTORY_SLOT)?;
        save.put_hero(0, leader)?;
        Ok(save)
    }

    /// A tree with only the nodes that say who wrote it, and in which version.
    pub(crate) fn with_version() -> Self {
        let mut tree = Tree::new(SCHEMA.root_name);
        let root = tree.root().id();
        tree.append(root, "ver", CURRENT_VERSION);
        tree.append(root, "game_client", b"savecheck");
        Self { tree }
    }

    /// What the engine makes when globals are exported to an empty slot.
    pub fn globals_only() -> Self {
        let mut tree = Tree::new(SCHEMA.root_name);
        let script = tree.append(tree.root().id(), "script", Value::Null);
        tree.append(script, "globals", Value::Null);
        Self { tree }
    }

    /// Reads an RSAV file and applies every rule.
    ///
    /// # Errors
    /// [`Error::Damaged`] if it has an error.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        let document = decode(bytes).into_result()?;
        let tree = Tree::from(&document);
        Ok(Self { tree })
    }

    /// As [`decode`](Self::decode), but a wrong value is no obstacle, so that it can be mended.
    ///
    /// # Errors
    /// [`Error::Damaged`] if part of the file cannot be read.
    pub fn decode_lenient(bytes: &[u8]) -> Result<Self, Error> {
        let decoded = decode(bytes);
        decoded.findings.require_readable()?;
        let tree = Tree::from(&decoded.value);
        Ok(Self { tree })
    }

    /// Builds the RSAV file.
    ///
    /// # Errors
    /// As [`Tree::encode`].
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        self.tree.encode()
    }

    /// The format version; `None` if the save holds only exported globals.
    pub fn version(&self) -> Option<i32> {
        self.view().version()
    }

    /// The root, from which any node is found as the engine finds it.
    pub fn root(&self) -> Resolved<TreeNode<'_>> {
        SCHEMA.resolve(self.tree.root())
    }

    /// The value at a path such as `party/slot[3]/lev` or `tags/data[42]`; `None` if it is absent.
    ///
    /// # Errors
    /// [`Error::BadPath`], or [`Error::OutOfRange`] for a bit that no save has.
    pub fn get(&self, path: &str) -> Result<Option<Value<'_>>, Error> {
        self.root().get(&path.parse()?)
    }

    /// Sets the value at a path such as `party/slot[3]/lev`, adding nodes if need be.
    ///
    /// Giving an empty party slot an `id` clears what an earlier hero left there. If a section would
    /// be lost because it comes after `achievements`, that is moved to the end.
    ///
    /// # Errors
    /// As [`Schema::set`](crate::schema::Schema::set).
    pub fn set<'v>(&mut self, path: &str, value: impl Into<NewValue<'v>>) -> Result<(), Error> {
        let path: Path = path.parse()?;
        let empty_slot = self.empty_slot_of_id(&path)?;
        SCHEMA.set(&mut self.tree, &path, value.into())?;
        if let Some(slot) = empty_slot {
            self.clear_stale_hero(&slot)?;
        }
        put_achievements_last(&mut self.tree);
        Ok(())
    }

    /// Removes the node at a path with all that is in it, or clears a bit. Says whether it was there.
    /// A bit always is, even one that was clear already.
    ///
    /// # Errors
    /// [`Error::Essential`] if a saved game needs the node, and those of
    /// [`Schema::remove`](crate::schema::Schema::remove).
    pub fn remove(&mut self, path: &str) -> Result<bool, Error> {
        let path: Path = path.parse()?;
        if self.is_essential(&path) {
            return Err(Error::Essential(path.to_string()));
        }
        SCHEMA.remove(&mut self.tree, &path)
    }

    /// Whether the save would be ruined without the node at a path.
    fn is_essential(&self, path: &Path) -> bool {
        // A save with no version holds only globals, and needs none of the sections.
        if self.version().is_none() {
            return false;
        }
        let Ok(Some(found)) = self.root().find(path) else {
            return false;
        };
        let (Some(place), Some(parent)) = (found.place, found.node.parent()) else {
            return false;
        };
        // Of a repeated node one can go, since another takes over.
        let row = place.row();
        row.presence == Presence::Essential && parent.children_named(row.name()).count() == 1
    }

    /// Adds the node at a path, unless it is there, with each child that the engine always writes.
    pub(super) fn add_entry(&mut self, path: &str) -> Result<(), Error> {
        let path: Path = path.parse()?;
        let node = SCHEMA.reach(&mut self.tree, &path)?;
        if let Some(place) = SCHEMA.place_of(&path) {
            place.complete(&mut self.tree, node);
        }
        Ok(())
    }

    /// Puts a hero into an empty party slot.
    pub(super) fn put_hero(&mut self, slot: i32, hero: HeroId) -> Result<(), Error> {
        let path = format!("party/slot[{slot}]/id");
        // -1 is how a file can spell an empty slot, and no hero.
        if hero.0 < 0 {
            return Err(Error::OutOfRange {
                path,
                range: 0..=i32::MAX.into(),
                found: hero.into(),
            });
        }
        self.set(&path, hero.0)
    }

    /// If a path is that of the `id` of a party slot with no hero, the path of that slot.
    fn empty_slot_of_id(&self, path: &Path) -> Result<Option<Path>, Error> {
        let place = SCHEMA.place_of(path);
        if place.is_none_or(|place| place.row().path != "party/slot/id") {
            return Ok(None);
        }
        let mut slot = path.clone();
        slot.steps.pop();
        let is_occupied = self.root().find(&slot)?.and_then(Hero::in_slot).is_some();
        Ok((!is_occupied).then_some(slot))
    }

    /// The engine builds a hero from the game and then lays the save over it. An empty slot's
    /// fields would thus make a hero with no name and no HP.
    fn clear_stale_hero(&mut self, slot: &Path) -> Result<(), Error> {
        let found = self.root().find(slot)?.and_then(Hero::in_slot);
        let Some(Resolved {
            node,
            place: Some(place),
        }) = found.map(Hero::node)
        else {
            return Ok(());
        };
        let slot = node.id();
        let is_unknown = |child: TreeNode<'_>| place.child(child.name()).is_none();
        self.tree
            .retain_children(slot, |child| child.is("id") || is_unknown(child));
        place.complete(&mut self.tree, slot);
        Ok(())
    }
}
