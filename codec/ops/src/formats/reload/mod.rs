//! RELOAD documents that have no schema.

use std::io::Write;

use savecheck_codec::field::Field;
use savecheck_codec::schema::ANY;
use savecheck_codec::text::{escape, plural};
use savecheck_codec::{Contents, Findings, reload};

use crate::account::Account;
use crate::encode::write_json_line;
use crate::error::Error;
use crate::fields::whole_file;
use crate::handler::{Abilities, Handler, Means, Mend};
use crate::options::{Edit, PathOptions, ShowOptions, Style};
use crate::region::Region;
use crate::tree;

pub(super) struct ReloadHandler;

#[derive(serde::Serialize)]
struct Summary {
    format: &'static str,
    root: String,
    nodes: usize,
}

impl Handler for ReloadHandler {
    fn abilities(&self) -> Abilities {
        Abilities {
            is_tree: true,
            ..Abilities::default()
        }
    }

    fn region_of<'f>(&self, field: &Field<'f>) -> Region<'f> {
        Region::in_document(field)
    }

    fn get(
        &self,
        contents: &Contents,
        path: &str,
        options: PathOptions,
        out: &mut dyn Write,
    ) -> Result<Vec<String>, Error> {
        tree::get(whole_file(contents), &ANY, &path.parse()?, options, out)
    }

    fn edit(
        &self,
        contents: &Contents,
        edits: &[Edit<'_>],
        options: PathOptions,
        hints: &mut Vec<String>,
    ) -> Result<Contents, Error> {
        let bytes = tree::edit_file(contents.bytes(None), &ANY, edits, options, hints)?;
        Ok(Contents::new(contents.format, bytes))
    }

    fn repair(
        &self,
        contents: &Contents,
        findings: &Findings,
        _: Means<'_>,
        account: &mut Account,
    ) -> Result<Mend, Error> {
        let mut of_framing = Account::default();
        let refusal = match tree::repair(contents, findings, &mut of_framing) {
            Ok(mend) => {
                *account = of_framing;
                return Ok(mend);
            }
            Err(refusal) => refusal,
        };
        // With no schema, nothing confirms a byte that was put in or changed.
        let undone = reload::undo(contents.bytes(None));
        let undone = undone.filter(|undone| undone.is_a_transfer);
        let (Some(undone), Some(cause)) = (undone, findings.first_error()) else {
            return Err(refusal);
        };
        account.mend(cause, cause.span.range(), &cause.message);
        let mended = Contents::new(contents.format, undone.bytes);
        tree::assume_mixed_line_ends(&mended, &undone.own_crlfs, account);
        Ok(Mend::exact(mended))
    }

    fn show(
        &self,
        contents: &Contents,
        _: &Findings,
        options: ShowOptions<'_>,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let document = reload::decode(contents.bytes(None)).value;
        let root = document.root().and_then(|root| root.name());
        let summary = Summary {
            format: contents.format.name,
            root: escape(root.unwrap_or_default()).to_string(),
            nodes: document.nodes().len(),
        };
        match options.style {
            Style::Json => write_json_line(out, &summary)?,
            Style::Human => writeln!(
                out,
                "A RELOAD document with the root `{}` and {}.",
                summary.root,
                plural(summary.nodes, "node")
            )?,
        }
        Ok(())
    }
}
