//! Compares a slot's files with what its manifest lists.

use std::fmt::Display;

use hashbrown::HashMap;

use super::crc::{self, Damage};
use crate::format::Files;
use crate::reload::Document;
use crate::slot::files::{MANIFEST, README, is_clutter, is_journal};
use crate::slot::lump_set::LumpSet;
use crate::slot::lumps::Lump;
use crate::slot::manifest::{self, Entry};
use crate::slot::rules;
use crate::text::{excerpt, plural, printable};
use crate::{Findings, Rule, Span};

/// One file of the slot.
pub(super) struct File<'f> {
    pub(super) name: &'f str,
    pub(super) bytes: &'f [u8],
    pub(super) lump: Option<&'static Lump>,
    listed: bool,
    /// Whether its contents are worth checking. They are not if the file as a whole has a finding,
    /// since any about them would only repeat that one.
    pub(super) intact: bool,
}

/// The files, found by name in any letter case.
pub(super) struct Folder<'f> {
    pub(super) files: Vec<File<'f>>,
    by_folded_name: HashMap<String, usize>,
    /// The kinds of lump that the manifest lists and the folder lacks.
    missing: Vec<&'static str>,
}

/// Adds a finding about one file.
pub(super) fn report(
    findings: &mut Findings,
    file_name: &str,
    rule: &'static Rule,
    span: impl Into<Span>,
    message: impl Display,
) {
    let mut one = Findings::default();
    one.add(rule, span, "", message);
    findings.absorb(one, Some(file_name));
}

impl<'f> Folder<'f> {
    /// Reports lumps whose names differ only in letter case, and keeps the first of them.
    pub(super) fn new(files: &'f Files, findings: &mut Findings) -> Self {
        let mut folder = Self {
            files: Vec::with_capacity(files.len()),
            by_folded_name: HashMap::with_capacity(files.len()),
            missing: Vec::new(),
        };
        // This takes a second reading of the manifest, which few slots need.
        let mut lump_set = None;
        for (name, bytes) in files {
            // A new name gets the index that its file is about to have, where there is no file yet.
            let entry = folder.by_folded_name.entry(name.to_ascii_lowercase());
            let first = *entry.or_insert(folder.files.len());
            let Some(twin) = folder.files.get_mut(first) else {
                folder.files.push(File::new(name, bytes));
                continue;
            };
            twin.intact = false;
            if lump_set.get_or_insert_with(|| LumpSet::of(files)).has(name) {
                let other = printable(twin.name);
                let message = format_args!("expected one such file, found {other} too");
                report(findings, name, &rules::AMBIGUOUS_NAME, 0..0, message);
            }
        }
        folder
    }

    fn position(&self, name: &str) -> Option<usize> {
        // Most names are in lower case already.
        let exact = self.by_folded_name.get(name);
        exact
            .or_else(|| self.by_folded_name.get(&name.to_ascii_lowercase()))
            .copied()
    }

    pub(super) fn get(&self, name: &str) -> Option<&File<'f>> {
        self.position(name).map(|index| &self.files[index])
    }

    /// Whether the save has this lump, as a file or at least in its manifest.
    pub(super) fn is_present_or_listed(&self, lump: &str) -> bool {
        self.position(lump).is_some() || self.missing.contains(&lump)
    }

    /// Reports each way in which the files are not those of a sound manifest.
    pub(super) fn compare(
        &mut self,
        manifest: &Document<'_>,
        manifest_name: &str,
        findings: &mut Findings,
    ) {
        for entry in manifest::entries(manifest) {
            if let Err(message) = self.compare_entry(&entry, findings) {
                let span = entry.node.value_span();
                report(findings, manifest_name, &rules::BAD_MANIFEST, span, message);
            }
        }
        for file in &mut self.files {
            file.report_standing(findings);
        }
    }

    /// Reports a lump that is missing or changed. The error says what is wrong with the entry itself.
    fn compare_entry(&mut self, entry: &Entry<'_>, findings: &mut Findings) -> Result<(), String> {
        let (Some(name), Some(size), Some(crc32)) = (entry.name, entry.size, entry.crc32) else {
            let found = excerpt(entry.node.value().bytes().unwrap_or_default());
            return Err(format!(
                "expected a plain file name with a size and a checksum, found \"{found}\""
            ));
        };
        let Some(index) = self.position(name) else {
            self.report_missing(name, size as usize, findings);
            return Ok(());
        };
        let file = &mut self.files[index];
        if file.listed {
            return Err(format!("expected a new name, found \"{name}\" again"));
        }
        file.listed = true;
        if file.intact
            && let Some(Damage { span, message }) = file.damage(size as usize, crc32)
        {
            file.intact = false;
            report(findings, file.name, &rules::CHANGED_LUMP, span, message);
        }
        Ok(())
    }

    fn report_missing(&mut self, name: &str, size: usize, findings: &mut Findings) {
        let size = plural(size, "byte");
        let message =
            format_args!("expected the {size} that the manifest lists, found no such file");
        report(findings, name, &rules::MISSING_LUMP, 0..0, message);
        if let Some(lump) = Lump::named(name)
            && !self.missing.contains(&lump.name)
        {
            self.missing.push(lump.name);
        }
    }
}

impl<'f> File<'f> {
    fn new(name: &'f str, bytes: &'f [u8]) -> Self {
        Self {
            name,
            bytes,
            lump: Lump::named(name),
            listed: false,
            intact: true,
        }
    }

    /// How the file differs from one of this size and checksum.
    fn damage(&self, size: usize, crc32: u32) -> Option<Damage> {
        let len = self.bytes.len();
        if len != size {
            return Some(Damage {
                span: (size.min(len)..len).into(),
                message: format!("expected {}, found {len}", plural(size, "byte")),
            });
        }
        crc::mismatch(crc32, crc32fast::hash(self.bytes), len, (0..len).into())
    }

    /// Reports a file that is listed but not known, known but not listed, or neither.
    fn report_standing(&mut self, findings: &mut Findings) {
        let (rule, message) = match self.lump {
            Some(lump) if self.listed || [MANIFEST, README].contains(&lump.name) => return,
            Some(_) => (
                &rules::UNLISTED_LUMP,
                "expected it in the manifest, found it only in the folder",
            ),
            None if self.listed => (&rules::FROM_NEWER_WRITER, "found a lump of an unknown kind"),
            None if is_clutter(self.name) => return,
            None if is_journal(self.name) => (
                &rules::INTERRUPTED_SAVE,
                "expected only lumps, found a writer's journal",
            ),
            None => (
                &rules::STRAY_FILE,
                "found a file that the manifest does not list",
            ),
        };
        self.intact = false;
        report(findings, self.name, rule, 0..0, message);
    }
}
