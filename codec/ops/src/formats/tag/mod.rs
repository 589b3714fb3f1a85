//! TAG saves. A path is an entry's key.

mod edit;
mod repair;
mod show;

use std::io::Write;

use savecheck_codec::tag::{self, Dictionary};
use savecheck_codec::{Contents, Findings};

use crate::account::Account;
use crate::error::Error;
use crate::handler::{Handler, Means, Mend};
use crate::options::{Edit, PathOptions, ShowOptions};

pub(super) struct TagHandler;

impl Handler for TagHandler {
    fn blank(&self) -> Option<Contents> {
        Some(Contents::new(&tag::FORMAT, Vec::new()))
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
        repair::repair(contents, findings, means.other, account)
    }

    fn show(
        &self,
        contents: &Contents,
        _: &Findings,
        options: ShowOptions<'_>,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let dictionary = Dictionary::decode(contents.bytes(None))?;
        Ok(show::show(&dictionary, options.style, out)?)
    }
}
