//! A save against its game. The checks run on the RSAV tree in any form.

mod changes;
mod context;
mod dropped;
mod levels;
mod locate;
mod origin;
mod pictures;
mod position;
mod references;
mod reuse;
mod saved_scripts;
mod slice;
mod stock;
mod vehicle;

use savecheck_codec::reload::{Document, Node, NodeView, TreeNode};
use savecheck_codec::rsav::{self, SaveView};
use savecheck_codec::slot::{self, Slot};
use savecheck_codec::{Decoded, Files, Findings, Span, convert, sav};

use self::context::Check;
use crate::error::Error;
use crate::game::Game;
use crate::names::Names;
use crate::rules;

/// What saves are compared with. One serves any number of saves, on any number of threads.
///
/// A wrong value in a save does not stop the comparison. A part that cannot be read does, and the
/// findings then say that they are not [complete](Findings::is_complete).
#[derive(Debug, Clone, Copy, Default)]
pub struct Comparison<'a> {
    /// The game as it is now.
    pub game: Option<&'a Game>,
    /// The game that the saves were made with. A slot's own fingerprints can stand in for it.
    pub old_game: Option<&'a Game>,
    /// The author's version number of the game as it is now.
    pub version: Option<u32>,
    /// Names for things that neither game has.
    pub names: Option<&'a Names>,
}

impl Comparison<'_> {
    /// Checks an RSAV file.
    ///
    /// # Errors
    /// If a game turns out to be damaged or unreadable.
    pub fn check_rsav(&self, bytes: &[u8]) -> Result<Findings, Error> {
        self.check_decoded_rsav(&rsav::decode(bytes))
    }

    /// As [`check_rsav`](Self::check_rsav), for what [`rsav::decode`] has made of the file.
    ///
    /// # Errors
    /// If a game turns out to be damaged or unreadable.
    pub fn check_decoded_rsav(&self, file: &Decoded<Document<'_>>) -> Result<Findings, Error> {
        let is_readable = file.findings.require_readable().is_ok();
        let Some(root) = file.value.root().filter(|_| is_readable) else {
            return Ok(not_compared());
        };
        let mut findings = self.check_state(SaveView::new(root), None, Node::span)?;
        self.report_no_version(&mut findings, "an RSAV file, which cannot hold one");
        Ok(findings)
    }

    /// Checks each slot of a legacy file.
    ///
    /// # Errors
    /// If a game turns out to be damaged or unreadable.
    pub fn check_sav(&self, bytes: &[u8]) -> Result<Findings, Error> {
        let mut all = Findings::default();
        for slot in sav::slots(bytes).filter(|slot| slot.kind() == sav::SlotKind::Game) {
            let Ok(converted) = convert::from_legacy_lenient(slot) else {
                all.skip_checks();
                continue;
            };
            let mut findings = self.check_state(converted.save.view(), None, unlocated)?;
            locate::in_legacy(&mut findings, slot, &converted);
            all.absorb(findings, None);
        }
        self.report_no_version(&mut all, "a legacy file, which cannot hold one");
        Ok(all)
    }

    /// Checks a slot.
    ///
    /// # Errors
    /// If a game turns out to be damaged or unreadable.
    pub fn check_slot(&self, files: &Files) -> Result<Findings, Error> {
        self.check_checked_slot(files, &slot::check(files))
    }

    /// As [`check_slot`](Self::check_slot), given what [`slot::check`] has found in the files.
    ///
    /// # Errors
    /// If a game turns out to be damaged or unreadable.
    pub fn check_checked_slot(&self, files: &Files, own: &Findings) -> Result<Findings, Error> {
        let Ok(slot) = Slot::decode_checked(files, own) else {
            return Ok(not_compared());
        };
        let mut findings = self.check_state(slot.save.view(), Some(&slot), unlocated)?;
        match (slot.game_version, self.version) {
            (Some(saved), Some(current)) if saved != current => {
                let message = format_args!("expected version {current}, found {saved}");
                let mut in_lump = Findings::default();
                in_lump.add(&rules::VERSION_DIFFERS, 0..size_of::<u32>(), "", message);
                findings.absorb(in_lump, Some(slot::VERSION));
            }
            (None, _) => self.report_no_version(&mut findings, "a slot without version.bin"),
            _ => {}
        }
        locate::in_slot(&mut findings, files);
        Ok(findings)
    }

    fn report_no_version(&self, findings: &mut Findings, what: &str) {
        if let Some(version) = self.version {
            let message = format_args!("expected version {version}, found {what}");
            findings.add(&rules::NO_VERSION, 0..0, "", message);
        }
    }

    fn check_state<'a, N: NodeView<'a>>(
        &'a self,
        save: SaveView<'a, N>,
        slot: Option<&'a Slot>,
        span_of: fn(N) -> Span,
    ) -> Result<Findings, Error> {
        // A save with no version holds only globals, and refers to nothing.
        let (Some(game), Some(_)) = (self.game, save.version()) else {
            return Ok(Findings::default());
        };
        let mut check = Check {
            game,
            old_game: self.old_game,
            names: self.names,
            save,
            party: save.party().collect(),
            slot,
            span_of,
            findings: Findings::default(),
        };
        check.references()?;
        check.position()?;
        check.pictures()?;
        check.dropped()?;
        check.levels();
        check.frozen_caps();
        check.overriding_scripts()?;
        check.changes()?;
        check.reused_ids()?;
        Ok(check.findings)
    }
}

/// A tree does not know where its nodes were read from.
fn unlocated(_: TreeNode<'_>) -> Span {
    Span::default()
}

fn not_compared() -> Findings {
    let mut findings = Findings::default();
    findings.skip_checks();
    findings
}
