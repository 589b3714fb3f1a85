//! RSAV files.

mod repair;

use std::io::Write;

use savecheck_codec::field::Field;
use savecheck_codec::rsav::{self, SCHEMA, Save};
use savecheck_codec::slot::Slot;
use savecheck_codec::{Contents, Findings, Format, convert};
use savecheck_game::Comparison;

use crate::account::Account;
use crate::error::Error;
use crate::fields::whole_file;
use crate::handler::{Abilities, Compared, Handler, Means, Mend, State};
use crate::options::{Edit, PathOptions, ShowOptions};
use crate::region::Region;
use crate::{ohrrpgce, tree};

pub(super) struct RsavHandler;

impl Handler for RsavHandler {
    fn abilities(&self) -> Abilities {
        Abilities {
            is_tree: true,
            holds_state: true,
            ..Abilities::default()
        }
    }

    fn region_of<'f>(&self, field: &Field<'f>) -> Region<'f> {
        Region::in_document(field)
    }

    fn state(&self, contents: &Contents, _: Option<usize>) -> Result<State, Error> {
        let save = Save::decode_lenient(contents.bytes(None))?;
        Ok(Slot::new(save).into())
    }

    fn build(&self, target: &'static Format, slot: Slot) -> Result<Contents, Error> {
        let save = convert::to_rsav(slot)?;
        Ok(Contents::new(target, save.encode()?))
    }

    fn rebuild(&self, old: &Contents, slot: Slot) -> Result<Contents, Error> {
        Ok(Contents::new(old.format, slot.save.encode()?))
    }

    fn check_against(
        &self,
        contents: &Contents,
        comparison: &Comparison<'_>,
    ) -> Result<Compared, Error> {
        let file = rsav::decode(contents.bytes(None));
        Ok(Compared {
            with_game: comparison.check_decoded_rsav(&file)?,
            own: file.findings,
        })
    }

    fn get(
        &self,
        contents: &Contents,
        path: &str,
        options: PathOptions,
        out: &mut dyn Write,
    ) -> Result<Vec<String>, Error> {
        tree::get(whole_file(contents), &SCHEMA, &path.parse()?, options, out)
    }

    fn edit(
        &self,
        contents: &Contents,
        edits: &[Edit<'_>],
        options: PathOptions,
        hints: &mut Vec<String>,
    ) -> Result<Contents, Error> {
        let mut slot = self.state(contents, None)?.slot;
        ohrrpgce::edit(&mut slot.save, edits, options, hints)?;
        self.rebuild(contents, slot)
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
