//! Checks that the files are the ones that were saved. `content` then checks what is in them.

mod content;

use std::fmt::Display;

use hashbrown::HashMap;

use super::lumps::{self, LUMPS, Lump};
use super::{FORMAT_VERSION, Files, manifest, rules};
use crate::limits::{MAX_SAVE_BYTES, MAX_SLOT_FILES};
use crate::reload::{self, Document};
use crate::schema::{self, Scope};
use crate::text::{excerpt, plural, printable};
use crate::{Decoded, Findings, Rule, Span, Value, file};

/// Files that systems leave in any folder, and the lock that writers take.
const CLUTTER: [&str; 4] = [".DS_Store", "Thumbs.db", "desktop.ini", ".lock"];

/// One file of the slot.
struct File<'f> {
    name: &'f str,
    bytes: &'f [u8],
    lump: Option<&'static Lump>,
    listed: bool,
    /// Whether a finding about its contents would be more than an echo.
    intact: bool,
}

/// Applies every rule. The bytes of a stray file are not looked at.
pub fn check(files: &Files) -> Findings {
    let mut findings = Findings::default();
    if files.len() > MAX_SLOT_FILES {
        let message = format_args!("expected at most {MAX_SLOT_FILES} files, found more");
        findings.add(&rules::TOO_MANY_FILES, 0..0, "", message);
        return findings;
    }
    if files.values().map(Vec::len).sum::<usize>() > MAX_SAVE_BYTES {
        return file::too_large();
    }
    let mut folder = Folder::new(files, &mut findings);
    let manifest = folder
        .position(lumps::MANIFEST)
        .map(|index| &folder.files[index]);
    let mut absent = Vec::new();
    match manifest.map(|manifest| (manifest.name, read_manifest(manifest.bytes))) {
        None => {
            let message = "expected a manifest, found none";
            report(
                &mut findings,
                lumps::MANIFEST,
                &rules::NO_MANIFEST,
                0..0,
                message,
            );
        }
        Some((
            name,
            Decoded {
                value,
                findings: own,
            },
        )) => {
            let (sound, newer) = (
                own.first_error().is_none(),
                own.total(&rules::NEWER_VERSION) > 0,
            );
            findings.absorb(own, Some(name));
            if newer {
                return findings;
            } else if sound {
                absent = folder.compare(&value, name, &mut findings);
            }
        }
    }
    for lump in LUMPS
        .iter()
        .filter(|lump| lump.required && lump.name != lumps::MANIFEST)
    {
        if folder.position(lump.name).is_none() && !absent.iter().any(|name| name == lump.name) {
            let rule = if lump.name == lumps::README {
                &rules::NO_README
            } else {
                &rules::MISSING_LUMP
            };
            report(
                &mut findings,
                lump.name,
                rule,
                0..0,
                "expected it in every slot, found no such file",
            );
        }
    }
    content::check(&folder, &absent, &mut findings);
    findings.sort();
    findings
}

fn report(
    findings: &mut Findings,
    lump: &str,
    rule: &'static Rule,
    span: impl Into<Span>,
    message: impl Display,
) {
    let mut one = Findings::default();
    one.add(rule, span, "", message);
    findings.absorb(one, Some(lump));
}

/// Decodes the manifest. Damage to it is one finding, however it shows.
fn read_manifest(bytes: &[u8]) -> Decoded<Document<'_>> {
    let Decoded {
        value: document,
        mut findings,
    } = reload::decode_checked(bytes);
    let damage = match (findings.first_error(), manifest::checksum_range(&document)) {
        (Some(error), _) => Some((error.span, error.message.clone())),
        (None, None) => Some((
            Span::default(),
            "expected a checksum of 4 bytes, found none".into(),
        )),
        (None, Some(own)) => {
            let stored = bytes[own.start..]
                .first_chunk()
                .map_or(0, |&crc| u32::from_le_bytes(crc));
            mismatch(
                stored,
                manifest::checksum_of(bytes, own.clone()),
                bytes.len(),
                own.into(),
            )
        }
    };
    if let Some((span, message)) = damage {
        findings = Findings::default();
        findings.add(&rules::BAD_MANIFEST, span, "", message);
    } else if let Some(version) = document.root().and_then(|root| root.child("version"))
        && let Value::Int(found) = version.value()
        && found > FORMAT_VERSION
    {
        let message = format_args!("expected version {FORMAT_VERSION}, found {found}");
        findings.add(&rules::NEWER_VERSION, version.value_span(), "", message);
    } else {
        schema::check(&document, &manifest::SCHEMA, Scope::WHOLE, &mut findings);
    }
    reload::name_fields(&document, Some(&manifest::SCHEMA), &mut findings);
    Decoded {
        value: document,
        findings,
    }
}

/// Says how two checksums differ, and where if one flipped bit explains it; else at `fallback`.
fn mismatch(expected: u32, found: u32, len: usize, fallback: Span) -> Option<(Span, String)> {
    const POLYNOMIAL: u32 = 0xedb8_8320;
    /// Past this many bytes, chance alone would explain too many mismatches.
    const LONGEST_SEARCH: usize = 1 << 20;
    if expected == found {
        return None;
    }
    let message = format!("expected the checksum {expected:08x}, found {found:08x}");
    // A CRC is linear: flipping a bit changes it by a value that depends only on the bit's place.
    let step = |change: &u32| Some(change >> 1 ^ if change & 1 != 0 { POLYNOMIAL } else { 0 });
    let bits = if len <= LONGEST_SEARCH { 8 * len } else { 0 };
    let from_end = std::iter::successors(Some(POLYNOMIAL), step)
        .take(bits)
        .position(|change| change == expected ^ found);
    Some(match from_end.map(|from_end| bits - 1 - from_end) {
        Some(bit) => (
            Span {
                offset: bit / 8,
                len: 1,
            },
            format!("{message}; bit {} of this byte has flipped", bit % 8),
        ),
        None => (fallback, message),
    })
}

/// The files, found by name in any letter case.
struct Folder<'f> {
    files: Vec<File<'f>>,
    by_folded_name: HashMap<String, usize>,
}

impl<'f> Folder<'f> {
    fn new(files: &'f Files, findings: &mut Findings) -> Self {
        let mut folder = Self {
            files: Vec::with_capacity(files.len()),
            by_folded_name: HashMap::with_capacity(files.len()),
        };
        let mut lump_set = None;
        for (name, bytes) in files {
            let first = *folder
                .by_folded_name
                .entry(name.to_ascii_lowercase())
                .or_insert(folder.files.len());
            if let Some(twin) = folder.files.get_mut(first) {
                twin.intact = false;
                if lump_set
                    .get_or_insert_with(|| lumps::LumpSet::of(files))
                    .has(name)
                {
                    let message =
                        format!("expected one such file, found {} too", printable(twin.name));
                    report(findings, name, &rules::AMBIGUOUS_NAME, 0..0, message);
                }
            } else {
                folder.files.push(File {
                    name,
                    bytes,
                    lump: Lump::named(name),
                    listed: false,
                    intact: true,
                });
            }
        }
        folder
    }

    fn position(&self, name: &str) -> Option<usize> {
        let exact = self.by_folded_name.get(name);
        exact
            .or_else(|| self.by_folded_name.get(&name.to_ascii_lowercase()))
            .copied()
    }

    /// Compares the files with the manifest's list, and returns the names of those that are absent.
    fn compare(
        &mut self,
        manifest: &Document<'_>,
        own_name: &str,
        findings: &mut Findings,
    ) -> Vec<String> {
        let mut absent = Vec::new();
        for entry in manifest::entries(manifest) {
            let (Some(name), Some(size), Some(crc32)) = (entry.name, entry.size, entry.crc32)
            else {
                let found = excerpt(entry.node.value().bytes().unwrap_or_default());
                let message = format_args!(
                    "expected a plain file name with a size and a checksum, found \"{found}\""
                );
                report(
                    findings,
                    own_name,
                    &rules::BAD_MANIFEST,
                    entry.node.value_span(),
                    message,
                );
                continue;
            };
            let Some(file) = self.position(name).map(|index| &mut self.files[index]) else {
                let message = format_args!(
                    "expected the {} that the manifest lists, found no such file",
                    plural(size as usize, "byte")
                );
                report(findings, name, &rules::MISSING_LUMP, 0..0, message);
                absent.push(name.to_ascii_lowercase());
                continue;
            };
            if std::mem::replace(&mut file.listed, true) {
                let message = format_args!("expected a new name, found \"{name}\" again");
                report(
                    findings,
                    own_name,
                    &rules::BAD_MANIFEST,
                    entry.node.value_span(),
                    message,
                );
            } else if let Some((span, message)) = file
                .difference(size as usize, crc32)
                .filter(|_| file.intact)
            {
                file.intact = false;
                report(findings, file.name, &rules::CHANGED_LUMP, span, message);
            }
        }
        self.files
            .iter_mut()
            .for_each(|file| file.report_standing(findings));
        absent
    }
}

impl File<'_> {
    fn difference(&self, size: usize, crc32: u32) -> Option<(Span, String)> {
        let len = self.bytes.len();
        match len == size {
            true => mismatch(crc32, crc32fast::hash(self.bytes), len, (0..len).into()),
            false => Some((
                (size.min(len)..len).into(),
                format!("expected {}, found {len}", plural(size, "byte")),
            )),
        }
    }

    /// Reports a file that is listed but not known, known but not listed, or neither.
    fn report_standing(&mut self, findings: &mut Findings) {
        let (rule, message) = match (self.lump.map(|lump| lump.name), self.listed) {
            (Some(lumps::MANIFEST | lumps::README), _) | (Some(_), true) => return,
            (None, false)
                if self.name.starts_with("._")
                    || CLUTTER
                        .iter()
                        .any(|name| name.eq_ignore_ascii_case(self.name)) =>
            {
                return;
            }
            (None, false) if [lumps::STAGING, lumps::PENDING].contains(&self.name) => (
                &rules::INTERRUPTED_SAVE,
                "expected only lumps, found a writer's journal",
            ),
            (Some(_), false) => (
                &rules::UNLISTED_LUMP,
                "expected it in the manifest, found it only in the folder",
            ),
            (None, true) => (&rules::FROM_NEWER_WRITER, "found a lump of an unknown kind"),
            (None, false) => (
                &rules::STRAY_FILE,
                "found a file that the manifest does not list",
            ),
        };
        self.intact = false;
        report(findings, self.name, rule, 0..0, message);
    }
}
