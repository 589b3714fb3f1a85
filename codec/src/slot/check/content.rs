//! Checks what is in each lump that is as it was saved.

use hashbrown::HashSet;

use super::folder::{File, Folder};
use crate::bits::set_bits;
use crate::reload::{self, Document};
use crate::rsav::{Context, check_share};
use crate::schema::{self, Schema, Scope};
use crate::slot::files::{FIX_BITS, MANIFEST, VERSION};
use crate::slot::fix::FIXES;
use crate::slot::lumps::{self, Content, Lump};
use crate::slot::map_key::MapKey;
use crate::slot::objects::{self, ObjectIds};
use crate::slot::{interpreter, map_documents, map_state, names, rules};
use crate::text::plural;
use crate::{Decoded, Findings};

/// The lumps that the checks of others depend on.
const CONSULTED: [&str; 3] = [lumps::EXTRA, lumps::GEN, lumps::OBJECTS];

/// Those of the [`CONSULTED`] lumps that are intact, decoded ahead of their turn.
struct Consulted<'f>(Vec<(&'static str, Decoded<Document<'f>>)>);

pub(super) fn check(folder: &Folder<'_>, findings: &mut Findings) {
    let intact = folder.files.iter().filter(|file| file.intact);
    let lumps = intact.filter_map(|file| Some((file, file.lump?)));
    for (file, lump) in lumps.clone() {
        if lump.schema().is_none() {
            findings.absorb(check_binary(file, lump), Some(file.name));
        }
    }

    let (context, ids) = {
        let consulted = Consulted::decode(folder);
        (consulted.context(folder), consulted.object_ids(folder))
    };
    // The lumps are decoded one at a time, since a name table can take many times its bytes.
    for (file, lump) in lumps.filter(|(_, lump)| lump.name != MANIFEST) {
        let own = match lump.content {
            Content::Share => check_share(file.bytes, context, lump.name),
            Content::Document(schema) => check_document(file.bytes, lump, schema, &ids),
            Content::Text | Content::Binary => continue,
        };
        findings.absorb(own, Some(file.name));
    }
}

impl<'f> Consulted<'f> {
    fn decode(folder: &Folder<'f>) -> Self {
        let decode = |name| {
            let file = folder.get(name).filter(|file| file.intact)?;
            Some((name, reload::decode_checked(file.bytes)))
        };
        Self(CONSULTED.into_iter().filter_map(decode).collect())
    }

    fn whole(&self, lump: &str) -> Option<&Document<'f>> {
        let (_, decoded) = self.0.iter().find(|(name, _)| *name == lump)?;
        decoded.value.is_whole().then_some(&decoded.value)
    }

    /// What one lump says of another counts only if the other is readable or rightly absent.
    fn is_lost(&self, lump: &str, folder: &Folder<'_>) -> bool {
        self.whole(lump).is_none() && folder.is_present_or_listed(lump)
    }

    fn context(&self, folder: &Folder<'_>) -> Context {
        let mut context = Context::of(self.whole(lumps::EXTRA), self.whole(lumps::GEN));
        if self.is_lost(lumps::EXTRA, folder) {
            context.forget_version();
        }
        context
    }

    fn object_ids(&self, folder: &Folder<'_>) -> ObjectIds {
        if self.is_lost(lumps::OBJECTS, folder) {
            return None;
        }
        let root = self.whole(lumps::OBJECTS).and_then(Document::root);
        Some(root.map_or_else(HashSet::new, objects::ids))
    }
}

/// Checks a lump that has a schema of its own.
fn check_document(bytes: &[u8], lump: &Lump, schema: &'static Schema, ids: &ObjectIds) -> Findings {
    let mut checked = schema::decode(bytes, schema, |_, _| Scope::WHOLE);
    let document = &checked.decoded.value;
    let findings = &mut checked.decoded.findings;
    if checked.has_right_root
        && document.is_whole()
        && let Some(root) = document.root()
    {
        match lump.name {
            lumps::OBJECTS => objects::check(root, ids, findings),
            lumps::INTERPRETER => interpreter::check(root, ids, findings),
            lumps::NAMES => names::check(root, findings),
            _ => map_documents::check(root, findings),
        }
    }
    schema::name_fields(document, Some(schema), findings);
    checked.decoded.findings
}

fn check_binary(file: &File<'_>, lump: &Lump) -> Findings {
    const VERSION_LEN: usize = size_of::<u32>();
    let mut findings = Findings::default();
    let len = file.bytes.len();
    match lump.name {
        VERSION if len != VERSION_LEN => {
            let message = format_args!("expected {VERSION_LEN} bytes, found {len}");
            findings.add(&rules::BAD_LUMP, 0..len, "", message);
        }
        FIX_BITS if len == 0 => {
            let message = "expected 1 byte or more, found 0";
            findings.add(&rules::BAD_LUMP, 0..len, "", message);
        }
        FIX_BITS => note_unknown_fixes(file.bytes, &mut findings),
        _ => {
            if let Some(key) = MapKey::from_lump_name(file.name)
                && let Err(error) = map_state::check_length(key.part, file.bytes)
            {
                findings.add(&rules::BAD_LUMP, 0..len, "", error);
            }
        }
    }
    findings
}

fn note_unknown_fixes(bits: &[u8], findings: &mut Findings) {
    let mut unknown = set_bits(bits).filter(|&bit| bit >= FIXES.len());
    if let Some(first) = unknown.next() {
        let byte = first / 8;
        let count = plural(1 + unknown.count(), "unknown fix bit");
        let message = format_args!("found {count}, from bit {first}");
        findings.add(&rules::FROM_NEWER_WRITER, byte..byte + 1, "", message);
    }
}
