//! Faults of a file as a whole, which no format's decoder needs to look for.

use crate::Findings;
use crate::limits::MAX_SAVE_BYTES;
use crate::text::{plural, printable};

/// Rules about a file as a whole.
pub(crate) mod rules {
    crate::define_rules! {
        TOO_LARGE = "file/too-large", Error, Foreign, Ours, "limits.md#limits",
            "the save is larger than any that savecheck reads",
            "Real saves take kilobytes. One past the limit is refused unread, so that no input can \
             exhaust memory.",
            "check that this is the file you meant";
        NOT_A_SAVE = "file/not-a-save", Error, Foreign, Ours, "detection.md#other-files",
            "this is not a save of a known format",
            "The content is that of another kind of file, or of none that savecheck knows. No game \
             will load it.",
            "check that this is the file you meant; if it is a save with a damaged start, name its \
             format with `--as`";
        MISNAMED = "file/misnamed", Warning, Value, Ours, "detection.md#other-files",
            "the save's name has an extension too many",
            "Mail programs and editors add one, and Windows hides it. The game looks for the exact \
             name, so to the player the save is gone.",
            "take the last extension off the name";
        ZERO_FILLED = "file/zero-filled", Error, Unreadable, Observed, "detection.md#other-files",
            "the save holds zeros in place of its data",
            "A crash or power cut during saving can leave a file of the right size whose data never \
             reached the disk. What the zeros replaced is gone.",
            "restore a backup, or look for a `.tmp` file beside it";
        TEXT_EDITOR = "file/text-editor", Error, Unreadable, Observed, "detection.md#other-files",
            "the save was rewritten as text",
            "Saves are binary. A text editor or a text-mode transfer changes NULs, line ends or the \
             encoding, and the game then refuses or misreads the file.",
            "restore a backup, and make changes with `savecheck set`";
    }
}

/// The findings for a save that is past [`MAX_SAVE_BYTES`], for callers that refuse it unread.
pub fn too_large() -> Findings {
    let mut findings = Findings::default();
    let message = format_args!("expected at most {MAX_SAVE_BYTES} bytes, found more");
    findings.add(&rules::TOO_LARGE, 0..0, "", message);
    findings
}

/// The findings for a save whose name has an extension too many, such as `1.rsav.txt`.
pub fn misnamed(name: &str) -> Findings {
    let proper = printable(name.rsplit_once('.').map_or(name, |(stem, _)| stem));
    let message = format_args!("expected the name {proper}, found {}", printable(name));
    let mut findings = Findings::default();
    findings.add(&rules::MISNAMED, 0..0, "", message);
    findings
}

pub(crate) const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";

const GAME: &str = "an OHRRPGCE game, which is given with `--game` or `--old-game`";
pub(crate) const JSON: &str = "JSON text; `convert --to native` turns an export back into its save";

/// A file that starts with so many zeros is taken to be zero-filled.
const TELLING_ZEROS: usize = 8;

/// How many of its first bytes the finding about an unknown file points at.
const SHOWN_BYTES: usize = 8;

/// How other kinds of file start, and what to call them.
const SIGNATURES: &[(&[u8], &str)] = &[
    (b"PK\x03\x04", "a zip archive, which must be unpacked first"),
    (
        b"\x1f\x8b\x08",
        "a gzip archive, which must be unpacked first",
    ),
    (
        b"7z\xbc\xaf",
        "a 7-Zip archive, which must be unpacked first",
    ),
    (b"Rar!", "a RAR archive, which must be unpacked first"),
    (b"ARCHINYM.LMP\0", GAME),
    (b"BROWSE.TXT\0", GAME),
    (b"archinym.lmp\0", GAME),
    (b"browse.txt\0", GAME),
    (b"\x89PNG", "a PNG image"),
    (b"GVAS", "an Unreal Engine save"),
    (b"SQLite format", "an SQLite database"),
    (b"<?xml", "an XML document"),
    (b"<!DOCTYPE", "a web page"),
    (b"<html", "a web page"),
    (b"{\n", JSON),
    (b"{\r", JSON),
    (b"{\"", JSON),
    (b"version https://git-lfs", "a Git LFS pointer"),
];

/// The one finding for bytes that plainly are something other than a save.
pub(crate) fn foreign(bytes: &[u8]) -> Option<Findings> {
    let mut findings = Findings::default();
    if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
        findings.add(
            &rules::TEXT_EDITOR,
            0..2,
            "",
            "expected a save, found UTF-16 text",
        );
    } else {
        let (signature, what) = SIGNATURES
            .iter()
            .find(|(start, _)| bytes.starts_with(start))?;
        let message = format_args!("expected a save, found {what}");
        findings.add(&rules::NOT_A_SAVE, 0..signature.len(), "", message);
    }
    Some(findings)
}

/// The one finding for bytes that start with zeros, which only a legacy save may.
pub(crate) fn zero_filled(bytes: &[u8]) -> Option<Findings> {
    let zeros = bytes.iter().take_while(|&&byte| byte == 0).count();
    // A shorter file counts if it is all zeros.
    if zeros == 0 || zeros < bytes.len().min(TELLING_ZEROS) {
        return None;
    }
    let mut findings = Findings::default();
    let message = format_args!("expected a save, found {}", plural(zeros, "zero byte"));
    findings.add(&rules::ZERO_FILLED, 0..zeros, "", message);
    Some(findings)
}

/// The one finding for bytes that a TAG or RELOAD decoder should not start on.
#[inline]
pub(crate) fn refusal(bytes: &[u8]) -> Option<Findings> {
    if bytes.len() > MAX_SAVE_BYTES {
        return Some(too_large());
    }
    zero_filled(bytes).or_else(|| foreign(bytes))
}

/// The finding for bytes that no format claims.
pub(crate) fn unrecognised(bytes: &[u8]) -> Findings {
    refusal(bytes).unwrap_or_else(|| {
        let mut findings = Findings::default();
        let found = if bytes.is_empty() {
            "an empty file"
        } else {
            "unknown content"
        };
        let message = format_args!("expected a save, found {found}");
        let start_of_file = 0..bytes.len().min(SHOWN_BYTES);
        findings.add(&rules::NOT_A_SAVE, start_of_file, "", message);
        findings
    })
}
