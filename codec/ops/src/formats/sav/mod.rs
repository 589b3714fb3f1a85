//! Legacy files, which hold several saves.

mod cut;
mod edit;
mod pick;
mod repair;

use std::io::Write;

use savecheck_codec::field::{Field, Role};
use savecheck_codec::sav::{self, LegacySlot};
use savecheck_codec::slot::Slot;
use savecheck_codec::{Class, Contents, Findings, convert};
use savecheck_game::Comparison;

use crate::account::Account;
use crate::compare::Section;
use crate::error::Error;
use crate::handler::{Abilities, Compared, Handler, Means, Mend, NumberedSave, State, Wanted};
use crate::ohrrpgce;
use crate::options::{Edit, PathOptions, ShowOptions};
use crate::region::Region;

pub(super) struct LegacyHandler;

impl Handler for LegacyHandler {
    fn abilities(&self) -> Abilities {
        Abilities {
            is_tree: true,
            holds_state: true,
            has_slots: true,
            ..Abilities::default()
        }
    }

    fn region_of<'f>(&self, field: &Field<'f>) -> Region<'f> {
        if field.role == Role::Unparsed {
            return Region::of_own_name(field);
        }
        let slot = field.span.offset / sav::SLOT_BYTES;
        Region::Labelled(format!("slot {slot}").into())
    }

    fn wanted(&self, contents: &Contents) -> Option<Wanted> {
        let mut slots = pick::occupied(contents.bytes(None));
        slots
            .any(LegacySlot::is_of_early_release)
            .then_some(Wanted {
                kind: "an OHRRPGCE save from 2001 to 2005",
                reason: "The layout of those years is known only from the engine's source.",
            })
    }

    /// Every word has a fixed place, so damage to one slot is no obstacle to reading another.
    fn require_readable(&self, findings: &Findings) -> Result<(), Error> {
        let mut classes = findings.counts().map(|(rule, _)| rule.class);
        if classes.any(Class::hides_a_part) {
            findings.require_readable()?;
        }
        Ok(())
    }

    fn own_sections<'a>(&self, contents: &'a Contents) -> Vec<Section<'a>> {
        let section = |slot: LegacySlot<'a>| {
            let name = format!("slot[{}]", slot.index);
            let mut section = Section::new(name, slot.bytes, move |_, visit| slot.fields(visit));
            section.omits_zeros = true;
            section
        };
        sav::slots(contents.bytes(None)).map(section).collect()
    }

    fn shared_sections<'a>(
        &self,
        contents: &'a Contents,
        legacy_slot: Option<usize>,
    ) -> Result<Vec<Section<'a>>, Error> {
        let state = self.state(contents, legacy_slot)?;
        Ok(vec![ohrrpgce::section(&state.slot.save)?])
    }

    fn state(&self, contents: &Contents, legacy_slot: Option<usize>) -> Result<State, Error> {
        let slot = pick::pick(contents.bytes(None), legacy_slot)?;
        let converted = pick::read(slot)?;
        Ok(State {
            slot: Slot::new(converted.save),
            left_behind: converted.left_behind,
        })
    }

    fn globals_amid_junk(&self, contents: &Contents, legacy_slot: usize) -> Option<Slot> {
        let slot = pick::junk_slot(contents.bytes(None), legacy_slot)?;
        Some(Slot::new(convert::globals_from_legacy(slot).save))
    }

    fn check_against(
        &self,
        contents: &Contents,
        comparison: &Comparison<'_>,
    ) -> Result<Compared, Error> {
        Ok(Compared {
            own: contents.check(),
            with_game: comparison.check_sav(contents.bytes(None))?,
        })
    }

    fn get(
        &self,
        contents: &Contents,
        path: &str,
        options: PathOptions,
        out: &mut dyn Write,
    ) -> Result<Vec<String>, Error> {
        let path = path.parse()?;
        if edit::is_own_path(&path, options)? {
            edit::get_word(contents.bytes(None), &path, options, out)?;
            return Ok(Vec::new());
        }
        let slot = pick::pick(contents.bytes(None), options.legacy_slot)?;
        ohrrpgce::get(pick::read_lenient(slot)?.save, &path, options, out)
    }

    fn edit(
        &self,
        contents: &Contents,
        edits: &[Edit<'_>],
        options: PathOptions,
        hints: &mut Vec<String>,
    ) -> Result<Contents, Error> {
        let bytes = edit::edit(contents.bytes(None), edits, options, hints)?;
        Ok(Contents::new(contents.format, bytes))
    }

    fn repair(
        &self,
        contents: &Contents,
        findings: &Findings,
        means: Means<'_>,
        account: &mut Account,
    ) -> Result<Mend, Error> {
        repair::repair(contents, findings, means.other, account)
    }

    fn may_have_lost(&self, account: &Account, section: &str) -> bool {
        cut::may_have_lost(account, section)
    }

    fn show(
        &self,
        contents: &Contents,
        _: &Findings,
        options: ShowOptions<'_>,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let bytes = contents.bytes(None);
        let slots = match options.legacy_slot {
            Some(_) => vec![pick::pick(bytes, options.legacy_slot)?],
            None => pick::occupied(bytes).collect(),
        };
        // A damaged slot is found before anything is written.
        for &slot in &slots {
            sav::check_slot(slot).require_sound()?;
        }
        let states = slots.into_iter().map(|slot| {
            let converted = pick::read(slot)?;
            Ok((slot.index, Slot::new(converted.save)))
        });
        ohrrpgce::show_numbered(states, contents.format, options, out)
    }

    fn numbered_saves(&self, contents: &Contents) -> Vec<NumberedSave> {
        pick::numbered_saves(contents.bytes(None))
    }
}
