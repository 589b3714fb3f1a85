//! The steps of checking a slot, in their order.

use super::folder::{Folder, report};
use super::{content, manifest};
use crate::format::Files;
use crate::limits::{MAX_SAVE_BYTES, MAX_SLOT_FILES};
use crate::slot::files::{MANIFEST, README};
use crate::slot::lumps::LUMPS;
use crate::slot::rules;
use crate::{Findings, file};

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
    check_manifest(&mut folder, &mut findings);
    // The lumps of a newer version may rightly break any rule of this one.
    if findings.total(&rules::NEWER_VERSION) > 0 {
        findings.sort();
        return findings;
    }
    check_required(&folder, &mut findings);
    content::check(&folder, &mut findings);
    findings.sort();
    findings
}

/// Checks the manifest, and the files against it if it is sound.
fn check_manifest(folder: &mut Folder<'_>, findings: &mut Findings) {
    let Some(file) = folder.get(MANIFEST) else {
        let message = "expected a manifest, found none";
        report(findings, MANIFEST, &rules::NO_MANIFEST, 0..0, message);
        return;
    };
    let name = file.name;
    let decoded = manifest::read(file.bytes);
    let is_sound = decoded.findings.first_error().is_none();
    findings.absorb(decoded.findings, Some(name));
    if is_sound {
        folder.compare(&decoded.value, name, findings);
    } else {
        findings.skip_checks();
    }
}

/// Reports the required lumps whose absence the manifest has not shown already.
fn check_required(folder: &Folder<'_>, findings: &mut Findings) {
    for lump in LUMPS {
        if !lump.required || lump.name == MANIFEST || folder.is_present_or_listed(lump.name) {
            continue;
        }
        let rule = if lump.name == README {
            &rules::NO_README
        } else {
            &rules::MISSING_LUMP
        };
        let message = "expected it in every slot, found no such file";
        report(findings, lump.name, rule, 0..0, message);
    }
}
