//! The findings that the specification gives a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use savecheck_codec::Severity;

use crate::oracles::promises::{Expected, rule};
use crate::oracles::reload::layout_warnings;
use crate::reference::Node;
use crate::reference::paths::locate;
use crate::reference::reload::{self, Document};
use crate::reference::schema::Fault;
use crate::reference::slot::lumps::{
    self, EXTRA, FIX_BITS, GEN, INTERPRETER, LUMPS, Lump, MANIFEST, OBJECTS, README, VERSION,
};
use crate::reference::slot::maps::{self, MapName};
use crate::reference::slot::rules::{self, Context};
use crate::reference::slot::{Files, find, fixes, int, key, manifest, spelling};
use crate::reference::table::{self, RSAV, Table};

/// The findings of a folder, by the name of their file.
#[derive(Debug, Default)]
pub(super) struct Verdict {
    pub(super) expected: BTreeMap<String, Vec<Expected>>,
    /// The files whose findings the specification leaves open, since it does not say how far a
    /// reader gets in a damaged document.
    pub(super) open: BTreeSet<String>,
    /// The shares that have a node of another lump. Only that rule is held to.
    pub(super) mixed_up: BTreeSet<String>,
    /// Whether there must be an error, be it among the findings that are left open.
    pub(super) has_error: bool,
}

/// Zeros over the end of a name table read as empty names. The reference takes that as it stands,
/// where savecheck may take four zeros for the mark of a crash.
fn is_in_doubt(bytes: &[u8]) -> bool {
    bytes.ends_with(&[0; 4]) && reload::read(bytes).is_some()
}

/// A document, if every reader agrees that it is sound.
pub(super) fn read_plainly(bytes: &[u8]) -> Option<Document> {
    reload::read(bytes).filter(|_| !is_in_doubt(bytes))
}

/// Whether it is beyond doubt which lumps the folder's manifest lists.
pub(super) fn has_a_plain_list(files: &Files) -> bool {
    let mut manifests = files.iter();
    let mut next = || manifests.find(|(name, _)| name.eq_ignore_ascii_case(MANIFEST));
    next().is_none_or(|(_, bytes)| read_plainly(bytes).is_some()) && next().is_none()
}

impl Verdict {
    /// `None` if it is in doubt whether one of the documents is sound.
    pub(super) fn of(files: &Files) -> Option<Self> {
        let mut documents = files
            .iter()
            .filter(|(name, _)| lumps::table_of(name).is_some());
        if documents.any(|(_, bytes)| is_in_doubt(bytes)) {
            return None;
        }
        let mut judge = Judge {
            files,
            verdict: Self::default(),
            intact: BTreeSet::new(),
            missing: BTreeSet::new(),
        };
        judge.twins();
        if judge.manifest() == Version::Known {
            judge.required();
            judge.contents();
        }
        Some(judge.verdict)
    }

    fn add(&mut self, file: &str, expected: Expected) {
        self.has_error |= rule(expected.rule).severity == Severity::Error;
        self.expected.entry(file.into()).or_default().push(expected);
    }
}

#[derive(PartialEq)]
enum Version {
    Known,
    /// The lumps may rightly break any rule.
    Newer,
}

struct Judge<'f> {
    files: &'f Files,
    verdict: Verdict,
    /// The files that have no finding as a whole, so that their contents are looked at.
    intact: BTreeSet<&'f str>,
    /// The names, in lower case, that are listed and not there.
    missing: BTreeSet<String>,
}

impl<'f> Judge<'f> {
    fn report(&mut self, file: &str, rule: &'static str, bytes: Range<usize>) {
        self.verdict.add(file, Expected::within(rule, bytes));
    }

    fn report_nodes(
        &mut self,
        file: &str,
        document: &Document,
        table: &Table,
        faults: &[Fault<'_>],
    ) {
        let mut expected = layout_warnings(&self.files[file], document);
        if !faults.is_empty() {
            let located = locate(&document.root, Some(table));
            expected.extend(Expected::of_faults(faults, &located, &document.offsets));
        }
        for one in expected {
            self.verdict.add(file, one);
        }
    }

    /// The files, without any whose name differs only in letter case from an earlier one.
    fn first_spellings(&self) -> impl Iterator<Item = &'f str> + use<'f> {
        let mut seen = BTreeSet::new();
        let names = self.files.keys().map(String::as_str);
        names.filter(move |name| seen.insert(name.to_ascii_lowercase()))
    }

    fn twins(&mut self) {
        let first: BTreeSet<_> = self.first_spellings().collect();
        self.intact.clone_from(&first);
        for name in self.files.keys().filter(|name| !first.contains(&name[..])) {
            self.intact.remove(spelling(self.files, name).unwrap());
            let is_listed = || {
                let root = find(self.files, MANIFEST).and_then(reload::decode);
                root.is_some_and(|root| {
                    manifest::listed(&root).contains(&name.to_ascii_lowercase())
                })
            };
            if lumps::kind(name).is_none() && !has_a_plain_list(self.files) {
                self.verdict.open.insert(name.clone());
            } else if lumps::kind(name).is_some() || is_listed() {
                self.report(name, "slot/ambiguous-name", 0..0);
            }
        }
    }

    fn manifest(&mut self) -> Version {
        let Some(name) = spelling(self.files, MANIFEST) else {
            self.report(MANIFEST, "slot/no-manifest", 0..0);
            return Version::Known;
        };
        let bytes = &self.files[name];
        let document = reload::read(bytes);
        let Some(document) = document.filter(|it| manifest::has_right_checksum(bytes, it)) else {
            self.report(name, "slot/bad-manifest", 0..bytes.len());
            return Version::Known;
        };
        let root = &document.root;
        if let Some(version) = root.first("version").filter(|version| key(version) > 1) {
            let faults = [Fault::at("slot/newer-version", version)];
            self.report_nodes(name, &document, &table::MANIFEST, &faults);
            return Version::Newer;
        }
        let faults = if root.is(table::MANIFEST.root_name) {
            rules::table_faults(root, &table::MANIFEST)
        } else {
            vec![Fault::at("schema/wrong-root", root)]
        };
        let is_error = |fault: &Fault<'_>| rule(fault.rule).severity == Severity::Error;
        if !faults.iter().any(is_error) {
            let listed = self.entries(name, &document);
            self.standings(&listed);
        }
        self.report_nodes(name, &document, &table::MANIFEST, &faults);
        Version::Known
    }

    /// Compares the files with their entries. Returns those that are listed.
    fn entries(&mut self, manifest_name: &str, document: &Document) -> BTreeSet<&'f str> {
        let mut listed = BTreeSet::new();
        for entry in manifest::entries(&document.root) {
            let size = key(entry.first("size").unwrap()) as usize;
            let crc32 = entry.first("crc32").unwrap().value.as_bytes().unwrap();
            let Some(name) = manifest::entry_name(entry).filter(|_| crc32.len() == 4) else {
                self.report_entry(manifest_name, document, entry);
                continue;
            };
            let Some(file) = spelling(self.files, name) else {
                self.report(name, "slot/missing-lump", 0..0);
                self.missing.insert(name.to_ascii_lowercase());
                continue;
            };
            let bytes = &self.files[file];
            let len = bytes.len();
            let is_changed = len != size || manifest::crc32(bytes) != crc32;
            if !listed.insert(file) {
                self.report_entry(manifest_name, document, entry);
            } else if is_changed && self.intact.remove(file) {
                let start = if len == size { 0 } else { size.min(len) };
                self.report(file, "slot/changed-lump", start..len);
            }
        }
        listed
    }

    fn report_entry(&mut self, manifest_name: &str, document: &Document, entry: &Node) {
        let at = manifest::offsets_of(document, entry);
        self.report(manifest_name, "slot/bad-manifest", at.kind..at.count);
    }

    fn standings(&mut self, listed: &BTreeSet<&str>) {
        for name in self.first_spellings() {
            let rule = match (lumps::kind(name), listed.contains(name)) {
                (Some(_), true) => continue,
                (Some(lump), false) if [MANIFEST, README].contains(&lump.name) => continue,
                (Some(_), false) => "slot/unlisted-lump",
                (None, true) => "slot/from-newer-writer",
                (None, false) if lumps::is_clutter(name) => continue,
                (None, false) if lumps::is_journal(name) => "slot/interrupted-save",
                (None, false) => "slot/stray-file",
            };
            self.report(name, rule, 0..0);
            self.intact.remove(name);
        }
    }

    /// Whether the save has a lump, as a file or at least in its manifest.
    fn has(&self, lump: &str) -> bool {
        spelling(self.files, lump).is_some() || self.missing.contains(lump)
    }

    fn required(&mut self) {
        for lump in LUMPS.iter().filter(|lump| lump.is_required) {
            match lump.name {
                name if name == MANIFEST || self.has(name) => {}
                README => self.report(README, "slot/no-readme", 0..0),
                name => self.report(name, "slot/missing-lump", 0..0),
            }
        }
    }

    fn contents(&mut self) {
        let context = self.context();
        for name in self.intact.clone() {
            let Some(lump) = lumps::kind(name).filter(|lump| lump.name != MANIFEST) else {
                continue;
            };
            match lump.table() {
                Some(table) => self.document(name, lump, table, &context),
                None => self.binary(name, lump),
            }
        }
    }

    fn context(&mut self) -> Context {
        let is_share = |lump: &Lump| lump.is_share();
        let extra = self.consult(EXTRA, is_share);
        let general = self.consult(GEN, is_share);
        let objects = self.consult(OBJECTS, |lump| lump.name == INTERPRETER);
        let size = general.and_then(|root| rules::int_at(&root, "inventory/size"));
        Context {
            version: extra.as_ref().and_then(|root| rules::int_at(root, "ver")),
            is_version_lost: extra.is_none() && self.has(EXTRA),
            inventory_size: size.unwrap_or(0),
            objects: match objects {
                Some(root) => Some(root.named("object").filter_map(int).collect()),
                None if self.has(OBJECTS) => None,
                None => Some(BTreeSet::new()),
            },
        }
    }

    /// The tree of an intact lump on which the rules of others depend.
    fn consult(&mut self, lump: &str, depends: impl Fn(&Lump) -> bool) -> Option<Node> {
        /// Of a file that is shorter than this header, no reader makes anything.
        const HEADER_LEN: usize = 13;
        let name = spelling(self.files, lump).filter(|name| self.intact.contains(name))?;
        let bytes = &self.files[name];
        let root = reload::decode(bytes);
        if root.is_none() && bytes.len() >= HEADER_LEN {
            let dependents = self.intact.iter();
            let dependents = dependents.filter(|name| lumps::kind(name).is_some_and(&depends));
            self.verdict
                .open
                .extend(dependents.map(|&name| name.into()));
        }
        root
    }

    fn document(&mut self, name: &str, lump: &Lump, table: &Table, context: &Context) {
        let Some(document) = reload::read(&self.files[name]) else {
            self.verdict.open.insert(name.into());
            self.verdict.has_error = true;
            return;
        };
        let root = &document.root;
        let faults = if !root.is(table.root_name) {
            vec![Fault::at("schema/wrong-root", root)]
        } else if !lump.is_share() {
            rules::document_faults(root, table, context)
        } else if let misplaced = rules::misplaced(root, RSAV.root(), lump.name)
            && !misplaced.is_empty()
        {
            self.verdict.mixed_up.insert(name.into());
            misplaced
        } else {
            rules::share_faults(root, lump.name, context)
        };
        self.report_nodes(name, &document, table, &faults);
    }

    fn binary(&mut self, name: &str, lump: &Lump) {
        let bytes = &self.files[name];
        let is_well_formed = match (lump.name, MapName::of_lump(name)) {
            (VERSION, _) => bytes.len() == 4,
            (FIX_BITS, _) => !bytes.is_empty(),
            (_, Some(map)) => maps::is_well_formed(map.part, bytes),
            _ => true,
        };
        if !is_well_formed {
            self.report(name, "slot/bad-lump", 0..bytes.len());
        }
        if lump.name == FIX_BITS
            && let Some(bit) = fixes::first_unknown(bytes)
        {
            self.report(name, "slot/from-newer-writer", bit / 8..bit / 8 + 1);
        }
    }
}
