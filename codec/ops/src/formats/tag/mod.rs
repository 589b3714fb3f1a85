//! TAG saves. A path is an entry's key.

mod edit;
mod repair;
mod show;

use std::io::Write;

use savecheck_codec::field::{Field, Role};
use savecheck_codec::tag::{self, Dictionary};
use savecheck_codec::{Contents, Findings};

use crate::account::Account;
use crate::error::Error;
use crate::fields::whole_file;
use crate::handler::{Handler, Means, Mend, Wanted};
use crate::options::{Edit, PathOptions, ShowOptions};
use crate::region::Region;

pub(super) struct TagHandler;

impl Handler for TagHandler {
    fn blank(&self) -> Option<Contents> {
        Some(Contents::new(&tag::FORMAT, Vec::new()))
    }

    fn region_of<'f>(&self, field: &Field<'f>) -> Region<'f> {
        if field.role != Role::Data {
            return Region::of_own_name(field);
        }
        // The path is the key in its escaped form, and so is the name of its group.
        let group = show::group_name(field.path.as_bytes());
        Region::Labelled(String::from_utf8_lossy(group))
    }

    fn wanted(&self, contents: &Contents) -> Option<Wanted> {
        let mut entries = 0;
        whole_file(contents).fields(&mut |field| entries += usize::from(field.role == Role::Data));
        (entries > 1).then_some(Wanted {
kind: "a whole save from Treasure Adventure Game",
reason: "That is the sample that we want most, since we have only one entry from the game.",
})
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
