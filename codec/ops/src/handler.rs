//! What the operations ask of a format.

use std::io::Write;

use savecheck_codec::field::Field;
use savecheck_codec::slot::Slot;
use savecheck_codec::{Contents, Findings, Format};
use savecheck_game::Comparison;

use crate::account::Account;
use crate::compare::Section;
use crate::error::Error;
use crate::flat;
use crate::options::{Edit, PathOptions, ShowOptions};
use crate::region::Region;

/// What a format's saves are like.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Abilities {
    /// Its values can be seen as a RELOAD tree, and compared with any other such tree.
    pub(crate) is_tree: bool,
    /// It holds the state of an OHRRPGCE game.
    pub(crate) holds_state: bool,
    /// One file holds several numbered saves.
    pub(crate) has_slots: bool,
    /// It records its game: the version, the fingerprints, the names of globals and map state.
    pub(crate) records_game: bool,
    /// A manifest vouches for its files, and a repair can write a new one.
    pub(crate) has_manifest: bool,
}

/// The state of one OHRRPGCE game.
pub(crate) struct State {
    pub(crate) slot: Slot,
    /// The parts of the save that the state does not hold.
    pub(crate) left_behind: Vec<&'static str>,
}

impl From<Slot> for State {
    fn from(slot: Slot) -> Self {
        Self {
            slot,
            left_behind: Vec::new(),
        }
    }
}

/// One of the saves of a legacy file.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct NumberedSave {
    /// Its slot, from 0.
    pub slot: usize,
    /// Whether the slot is marked empty, and holds a deleted save or junk. It is read only as globals.
    pub is_leftovers: bool,
    /// What is wrong with it.
    pub findings: Findings,
}

/// A kind of save that savecheck's corpus lacks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Wanted {
    /// Such as "a whole save from Treasure Adventure Game".
    pub kind: &'static str,
    /// Why it is wanted, in sentences.
    pub reason: &'static str,
}

/// What a repair may draw on, beside the damaged save.
#[derive(Clone, Copy)]
pub(crate) struct Means<'a> {
    /// Whether a slot's lumps are to be trusted as they are.
    pub(crate) new_manifest: bool,
    /// A sound save of the same game, from which to take what is gone.
    pub(crate) other: Option<&'a Contents>,
    /// The state of that save, if the damaged one holds just one.
    pub(crate) other_state: Option<&'a Slot>,
    /// Whether to make up what a save cannot do without. A save that is only looked at needs none.
    pub(crate) rebuilds: bool,
}

/// A repaired save, before it is checked and compared with the damaged one.
pub(crate) struct Mend {
    pub(crate) contents: Contents,
    pub(crate) basis: Basis,
}

/// What a repaired save is compared with, to work its account out.
pub(crate) enum Basis {
    /// The damaged save.
    Input,
    /// This in its place, since the damage garbles the fields of that.
    AsRead(Contents),
    /// Nothing, since the damaged save has no paths to compare by. The account is complete.
    None,
}

impl Mend {
    pub(crate) fn compared_with(as_read: Option<Contents>, contents: Contents) -> Self {
        let basis = as_read.map_or(Basis::Input, Basis::AsRead);
        Self { contents, basis }
    }

    /// For a save that is given back as it was before the damage.
    pub(crate) fn exact(contents: Contents) -> Self {
        Self::compared_with(Some(contents.clone()), contents)
    }

    /// For a save whose every value the handler has accounted for.
    pub(crate) fn accounted(contents: Contents) -> Self {
        let basis = Basis::None;
        Self { contents, basis }
    }
}

impl From<Contents> for Mend {
    fn from(contents: Contents) -> Self {
        Self::compared_with(None, contents)
    }
}

/// What is found in a save beside its game. One reading of the save serves both checks.
pub(crate) struct Compared {
    pub(crate) own: Findings,
    pub(crate) with_game: Findings,
}

/// A format's part in the operations.
///
/// Each method has a default that works from the format's fields and its assembler, so a format
/// whose fields are a flat list needs no handler of its own. Unless a method says otherwise, it is
/// given only a save that [`require_readable`](Self::require_readable) has accepted.
pub(crate) trait Handler: Sync {
    fn abilities(&self) -> Abilities {
        Abilities::default()
    }

    /// Refuses a save whose values cannot be read as they were saved.
    fn require_readable(&self, findings: &Findings) -> Result<(), Error> {
        Ok(findings.require_readable()?)
    }

    /// A save with nothing in it, if an edit may start one.
    fn blank(&self) -> Option<Contents> {
        None
    }

    /// The part of the dump's map that a field is in. The save may be damaged.
    fn region_of<'f>(&self, field: &Field<'f>) -> Region<'f> {
        Region::of_own_name(field)
    }

    /// The kind of save that the corpus lacks, if this may be one. The save may be damaged.
    fn wanted(&self, _contents: &Contents) -> Option<Wanted> {
        None
    }

    /// The save's values under its own paths. The save may be damaged.
    fn own_sections<'a>(&self, contents: &'a Contents) -> Vec<Section<'a>> {
        contents.parts().into_iter().map(Section::of_part).collect()
    }

    /// The save's values under the paths that it shares with other formats.
    fn shared_sections<'a>(
        &self,
        contents: &'a Contents,
        _legacy_slot: Option<usize>,
    ) -> Result<Vec<Section<'a>>, Error> {
        Ok(self.own_sections(contents))
    }

    /// For a file of several saves: each slot that is not all zeros.
    fn numbered_saves(&self, _contents: &Contents) -> Vec<NumberedSave> {
        Vec::new()
    }

    /// For a file of several saves: the globals of a slot that holds no game and more than globals.
    fn globals_amid_junk(&self, _contents: &Contents, _legacy_slot: usize) -> Option<Slot> {
        None
    }

    /// The state, even if some of its values break rules.
    fn state(&self, contents: &Contents, _legacy_slot: Option<usize>) -> Result<State, Error> {
        Err(Error::NoState(contents.format.name))
    }

    /// A save of this format, `target`, that holds a state from any other.
    fn build(&self, target: &'static Format, _slot: Slot) -> Result<Contents, Error> {
        Err(Error::NotWritable(target.name))
    }

    /// The save again, with its [`state`](Self::state) as it has been changed.
    fn rebuild(&self, old: &Contents, _slot: Slot) -> Result<Contents, Error> {
        Err(Error::NotWritable(old.format.name))
    }

    /// The save's own rules, and those between it and its game. The save may be damaged.
    fn check_against(
        &self,
        contents: &Contents,
        _comparison: &Comparison<'_>,
    ) -> Result<Compared, Error> {
        Ok(Compared {
            own: contents.check(),
            with_game: Findings::default(),
        })
    }

    /// Writes the value at a path, and returns hints.
    fn get(
        &self,
        contents: &Contents,
        path: &str,
        options: PathOptions,
        out: &mut dyn Write,
    ) -> Result<Vec<String>, Error> {
        flat::get(contents, path, options, out)?;
        Ok(Vec::new())
    }

    /// Makes the edits. The caller checks the result.
    fn edit(
        &self,
        contents: &Contents,
        edits: &[Edit<'_>],
        options: PathOptions,
        _hints: &mut Vec<String>,
    ) -> Result<Contents, Error> {
        flat::edit(contents, edits, options)
    }

    /// Mends a save that has these findings. It enters into `account` only what comparing the two
    /// saves cannot show. The caller checks the result.
    fn repair(
        &self,
        contents: &Contents,
        findings: &Findings,
        _means: Means<'_>,
        account: &mut Account,
    ) -> Result<Mend, Error> {
        flat::repair(contents, findings, account).map(Mend::from)
    }

    /// Whether damage that has this account may have cost a value in a section of the state.
    fn may_have_lost(&self, account: &Account, section: &str) -> bool {
        let mut losses = account.gone.listed.iter();
        account.gone.omitted > 0 || losses.any(|loss| loss.may_be_in(section))
    }

    /// Writes the save as a player knows it. If `findings` are not complete, parts of it are lost.
    fn show(
        &self,
        contents: &Contents,
        findings: &Findings,
        options: ShowOptions<'_>,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        findings.require_sound()?;
        flat::show(contents, options.style, out)
    }
}
