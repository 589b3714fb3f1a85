//! Checks what is in each lump that is as it was saved.

use hashbrown::HashSet;

use super::{File, Folder};
use crate::field::set_bits;
use crate::reload::{self, Document};
use crate::rsav::{Context, check_tree};
use crate::schema::{self, Scope};
use crate::slot::lumps::{self, Content, Lump};
use crate::slot::objects::{self, ObjectIds};
use crate::slot::{FIXES, MapKey, MapState, interpreter, map, names, rules};
use crate::text::plural;
use crate::{Decoded, Findings};

pub(super) fn check(folder: &Folder<'_>, absent: &[String], findings: &mut Findings) {
    let mut documents = Vec::with_capacity(folder.files.len());
    for file in folder.files.iter().filter(|file| file.intact) {
        match file.lump.filter(|lump| lump.name != lumps::MANIFEST) {
            Some(lump) if lump.schema().is_some() => {
                documents.push((file, lump, reload::decode_checked(file.bytes)))
            }
            Some(lump) => findings.absorb(check_binary(file, lump), Some(file.name)),
            None => {}
        }
    }
    // What one lump says of another counts only if the other is either readable or rightly absent.
    let whole = |name: &str| {
        let decoded = documents.iter().find(|(_, lump, _)| lump.name == name);
        decoded
            .map(|(.., decoded)| &decoded.value)
            .filter(|document| document.is_whole())
    };
    let is_lost = |name: &str| {
        whole(name).is_none()
            && (folder.position(name).is_some() || absent.iter().any(|other| other == name))
    };
    let mut context = Context::of(whole(lumps::EXTRA), whole(lumps::GEN));
    if is_lost(lumps::EXTRA) {
        context.forget_version();
    }
    let ids = whole(lumps::OBJECTS)
        .and_then(Document::root)
        .map(objects::ids);
    let ids = ids.or_else(|| (!is_lost(lumps::OBJECTS)).then(HashSet::new));

    for (
        file,
        lump,
        Decoded {
            value: document,
            findings: mut own,
        },
    ) in documents
    {
        match lump.content {
            Content::Share => check_tree(&document, context, Some(lump.name), &mut own),
            _ => check_document(&document, lump, &ids, &mut own),
        }
        findings.absorb(own, Some(file.name));
    }
}

fn check_document(document: &Document<'_>, lump: &Lump, ids: &ObjectIds, findings: &mut Findings) {
    if lump
        .schema()
        .is_some_and(|schema| schema::check(document, schema, Scope::WHOLE, findings))
        && let Some(root) = document.root().filter(|_| document.is_whole())
    {
        match lump.name {
            lumps::OBJECTS => objects::check(root, ids, findings),
            lumps::INTERPRETER => interpreter::check(root, ids, findings),
            lumps::NAMES => names::check(root, findings),
            _ => map::check(root, findings),
        }
    }
    reload::name_fields(document, lump.schema(), findings);
}

fn check_binary(file: &File<'_>, lump: &Lump) -> Findings {
    let (mut findings, len) = (Findings::default(), file.bytes.len());
    let problem = match lump.name {
        lumps::VERSION if len != 4 => Some(format!("expected 4 bytes, found {len}")),
        lumps::FIX_BITS => {
            let mut unknown = set_bits(file.bytes).filter(|&bit| bit >= FIXES.len());
            if let Some(first) = unknown.next() {
                let count = plural(1 + unknown.count(), "unknown fix bit");
                let message = format_args!("found {count}, from bit {first}");
                findings.add(
                    &rules::FROM_NEWER_WRITER,
                    first / 8..first / 8 + 1,
                    "",
                    message,
                );
            }
            (len == 0).then(|| "expected 1 byte or more, found 0".into())
        }
        _ => MapKey::from_lump_name(file.name)
            .and_then(|key| MapState::decode(key.part, file.bytes).err())
            .map(|error| error.to_string()),
    };
    if let Some(message) = problem {
        findings.add(&rules::BAD_LUMP, 0..len, "", message);
    }
    findings
}
