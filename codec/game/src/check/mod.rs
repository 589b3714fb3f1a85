//! A save against its game. The checks run on the one tree, and `locate` then finds the bytes.

mod changes;
mod locate;
mod references;

use std::fmt::{self, Display};

use savecheck_codec::reload::TreeNode;
use savecheck_codec::rsav::{SCHEMA, Save};
use savecheck_codec::slot::{Files, Slot};
use savecheck_codec::{Findings, Rule, convert, sav};

use crate::{Error, Game, Names, rules};

/// What saves are compared with. One serves any number of saves, on any number of threads.
///
/// A save that has an error of its own gets no finding here.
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
        let Ok(save) = Save::decode(bytes) else {
            return Ok(Findings::default());
        };
        let mut findings = self.check_state(&Slot::new(save))?;
        locate::in_rsav(&mut findings, bytes);
        self.report_no_version(&mut findings, "an RSAV file, which cannot hold one");
        Ok(findings)
    }

    /// Checks each slot of a legacy file.
    ///
    /// # Errors
    /// If a game turns out to be damaged or unreadable.
    pub fn check_sav(&self, bytes: &[u8]) -> Result<Findings, Error> {
        let mut all = Findings::default();
        for slot in sav::slots(bytes) {
            if let Ok(converted) = convert::from_legacy(slot) {
                let mut findings = self.check_state(&Slot::new(converted.save.clone()))?;
                locate::in_legacy(&mut findings, slot, &converted);
                all.absorb(findings, None);
            }
        }
        self.report_no_version(&mut all, "a legacy file, which cannot hold one");
        Ok(all)
    }

    /// Checks a slot.
    ///
    /// # Errors
    /// If a game turns out to be damaged or unreadable.
    pub fn check_slot(&self, files: &Files) -> Result<Findings, Error> {
        let Ok(slot) = Slot::decode(files) else {
            return Ok(Findings::default());
        };
        let mut findings = self.check_state(&slot)?;
        match (slot.game_version, self.version) {
            (Some(saved), Some(current)) if saved != current => {
                let mut one = Findings::default();
                one.add(
                    &rules::VERSION_DIFFERS,
                    0..4,
                    "",
                    format_args!("expected version {current}, found {saved}"),
                );
                findings.absorb(one, Some("version.bin"));
            }
            (None, _) => self.report_no_version(&mut findings, "a slot without version.bin"),
            _ => {}
        }
        locate::in_slot(&mut findings, files);
        Ok(findings)
    }

    fn report_no_version(&self, findings: &mut Findings, what: &str) {
        if let Some(version) = self.version {
            findings.add(
                &rules::NO_VERSION,
                0..0,
                "",
                format_args!("expected version {version}, found {what}"),
            );
        }
    }

    fn check_state(&self, slot: &Slot) -> Result<Findings, Error> {
        let mut check = match self.game.filter(|_| slot.save.version().is_some()) {
            Some(game) => Check {
                with: *self,
                game,
                slot,
                findings: Findings::default(),
            },
            None => return Ok(Findings::default()),
        };
        check.references()?;
        check.changes()?;
        Ok(check.findings)
    }
}

/// One save's check, under way.
struct Check<'a> {
    with: Comparison<'a>,
    game: &'a Game,
    slot: &'a Slot,
    findings: Findings,
}

impl<'a> Check<'a> {
    fn report(&mut self, rule: &'static Rule, node: TreeNode<'_>, message: impl Display) {
        self.findings.add(
            rule,
            0..0,
            fmt::from_fn(|f| f.write_str(&SCHEMA.path_of(node))),
            message,
        );
    }

    fn node(&self, path: &str) -> Option<TreeNode<'a>> {
        path.split('/')
            .try_fold(self.slot.save.tree.root(), TreeNode::child)
    }

    /// A thing by the name that it has now, or failing that by one that it had.
    fn label(&self, thing: savecheck_codec::field::Entity, id: i64) -> impl Display + use<'a> {
        let sources = [
            Some(self.game.names()),
            self.with.old_game.map(Game::names),
            self.with.names,
        ];
        let names = sources
            .into_iter()
            .flatten()
            .find(|names| names.get(thing, id).is_some());
        names.unwrap_or(self.game.names()).label(thing, id)
    }
}
