//! Slot folders. A path is one of the RSAV tree, or starts with the name of another lump.

mod edit;
mod lumps;
mod repair;
mod rescue;

use std::io::Write;

use savecheck_codec::field::Field;
use savecheck_codec::slot::Slot;
use savecheck_codec::{Contents, Findings, Format};
use savecheck_game::Comparison;

use crate::account::Account;
use crate::compare::Section;
use crate::error::Error;
use crate::handler::{Abilities, Compared, Handler, Means, Mend, State};
use crate::ohrrpgce;
use crate::options::{Edit, PathOptions, ShowOptions};
use crate::region::Region;
use lumps::{LumpRole, files_of};

pub(super) struct SlotHandler;

impl Handler for SlotHandler {
    fn abilities(&self) -> Abilities {
        Abilities {
            is_tree: true,
            holds_state: true,
            records_game: true,
            has_manifest: true,
            ..Abilities::default()
        }
    }

    fn region_of<'f>(&self, field: &Field<'f>) -> Region<'f> {
        Region::in_document(field)
    }

    fn own_sections<'a>(&self, contents: &'a Contents) -> Vec<Section<'a>> {
        let parts = contents.parts().into_iter();
        parts.filter_map(lumps::section).collect()
    }

    fn shared_sections<'a>(
        &self,
        contents: &'a Contents,
        _: Option<usize>,
    ) -> Result<Vec<Section<'a>>, Error> {
        let state = ohrrpgce::section(&self.state(contents, None)?.slot.save)?;
        let parts = contents.parts().into_iter();
        let others = parts.filter(|part| LumpRole::of(*part) != LumpRole::Share);
        let others = others.filter_map(lumps::section);
        Ok([state].into_iter().chain(others).collect())
    }

    fn state(&self, contents: &Contents, _: Option<usize>) -> Result<State, Error> {
        Ok(Slot::decode_lenient(files_of(contents))?.into())
    }

    fn build(&self, target: &'static Format, slot: Slot) -> Result<Contents, Error> {
        Ok(Contents::new(target, slot.encode()?))
    }

    fn rebuild(&self, old: &Contents, slot: Slot) -> Result<Contents, Error> {
        edit::rebuild(old, slot)
    }

    fn check_against(
        &self,
        contents: &Contents,
        comparison: &Comparison<'_>,
    ) -> Result<Compared, Error> {
        let own = contents.check();
        let with_game = comparison.check_checked_slot(files_of(contents), &own)?;
        Ok(Compared { own, with_game })
    }

    fn get(
        &self,
        contents: &Contents,
        path: &str,
        options: PathOptions,
        out: &mut dyn Write,
    ) -> Result<Vec<String>, Error> {
        let path = path.parse()?;
        match lumps::LumpPath::of(contents, &path) {
            Some(lump_path) => lump_path.get(contents, options, out),
            None => ohrrpgce::get(self.state(contents, None)?.slot.save, &path, options, out),
        }
    }

    fn edit(
        &self,
        contents: &Contents,
        edits: &[Edit<'_>],
        options: PathOptions,
        hints: &mut Vec<String>,
    ) -> Result<Contents, Error> {
        edit::edit(contents, edits, options, hints)
    }

    fn repair(
        &self,
        contents: &Contents,
        findings: &Findings,
        means: Means<'_>,
        account: &mut Account,
    ) -> Result<Mend, Error> {
        repair::repair(contents, findings, means, account)
    }

    fn show(
        &self,
        contents: &Contents,
        findings: &Findings,
        options: ShowOptions<'_>,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        findings.require_sound()?;
        let state = self.state(contents, None)?;
        Ok(ohrrpgce::show(
            &state.slot,
            contents.format,
            findings,
            options,
            out,
        )?)
    }
}
