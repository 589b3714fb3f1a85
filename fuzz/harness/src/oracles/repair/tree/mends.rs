//! What must be mended in a RELOAD document or an RSAV save, and what must be refused: `repair` in
//! `docs/commands.md`, and the advice of each rule. For a cut name table, see `lost_names.rs`.

use arbitrary::Arbitrary;
use savecheck_ops::repair::Options;

use super::Sound;
use super::compare::vli;
use super::misfit::Misfit;
use super::ruling::{Mend, Ruling, check, finds_nothing_left};
use super::subject::{LAST_TYPE, MORE, Number, SIGN, Subject, Wrong};
use crate::generate::damage::{Damage, Kind, Splice, Transfer};
use crate::oracles::repair::attempt::attempt;
use crate::oracles::repair::judge::{Original, Report, enforce};
use crate::reference::reload::Offsets;

/// So many zeros at the end of a file are a lost tail.
pub(super) const ZEROS_AT_THE_END: usize = 4;

/// A file, and damage to it for which the manual has a rule.
#[derive(Debug, Arbitrary)]
pub struct Known {
    fault: Fault,
    /// The node or the name that the fault is about, if it is about one.
    subject: u16,
    misfit: Misfit,
    save: Sound,
}

#[derive(Debug, Clone, Copy, Arbitrary)]
enum Fault {
    // These are mended.
    Size(Wrong),
    ChildCount(u8),
    NoChildren,
    TableOffset(Wrong),
    NameCount(u8),
    NameCountBit(u8),
    Gap(u8),
    Appended { byte: u8, count: u8 },
    Padded(Number),
    RepeatedName,
    // These are beyond a mend, apart from a byte-order mark.
    Retyped(u8),
    StringLengthBit(u8),
    SizeAndAppended,
    PaddedNameAndAppended,
    TypeCode(u8),
    NegativeStringLength,
    NameTooLong,
    HeaderBit(u8),
    AsText(Transfer),
    CutInNodes(u16),
    ZeroedFromNodes(u16),
}

/// One fault gets one finding. Where it has cost nothing, the original comes back.
pub fn is_mended_as_specified(known: &Known) {
    let misfit = known.misfit.of(&known.save);
    // A transfer is undone whatever the schema says.
    let fits = misfit.is_none() || matches!(known.fault, Fault::AsText(_));
    let save = misfit.unwrap_or_else(|| known.save.read());
    let subject = Subject::new(&save, known.subject.into());
    let Some(mut ruling) = subject.ruling(known.fault) else {
        return;
    };
    if !fits {
        // Unreadable nodes and a misfit are more than one fault, for which one byte may be blamed.
        ruling.reports = ruling.reports.filter(|_| ruling.mend.is_some());
        ruling.mend = None;
    }
    let damage = Damage::new(Kind::Edit, ruling.splices.clone());
    // Lost names are worked out from the way in which engines write, so a misfit may get none back.
    let loses_every_name = matches!(
        known.fault,
        Fault::CutInNodes(_) | Fault::ZeroedFromNodes(_)
    );
    if !fits && loses_every_name {
        let attempt = attempt(&save.damaged(&damage), Options::default());
        if finds_nothing_left(&enforce(&damage, attempt)) {
            return;
        }
    }
    // A size that takes in the next section hides it from salvage, which then refuses.
    if !fits && matches!(known.fault, Fault::Size(_)) {
        let attempt = enforce(&damage, attempt(&save.damaged(&damage), Options::default()));
        let refusal = attempt.refusal();
        if refusal.is_ok_and(|reason| reason.contains("schema/missing-section")) {
            return;
        }
    }
    if damage.apply(save.bytes()) != save.bytes() {
        enforce(&damage, check(&save, &damage, &ruling));
    }
}

impl Subject<'_> {
    /// `None` if this save has no place for the fault.
    fn ruling(&self, fault: Fault) -> Option<Ruling> {
        let bytes = self.save.bytes();
        let end = bytes.len();
        let table = self.save.document.table;
        let Offsets {
            size, kind, count, ..
        } = self.offsets;
        Some(match fault {
            Fault::Size(wrong) => {
                let words = format!("expected size {}", self.int_at(size));
                let report = Report::new("reload/node-size", size).saying(words);
                self.wrong_field(self.change(size, wrong), report)
            }
            Fault::ChildCount(new) => {
                let splice = Splice::overwrite(count, &[new & !MORE | bytes[count] & MORE]);
                // The last count can pass for that of the names, after a byte that is lost.
                if count + 1 == table && reads_as_names(new & !MORE, &bytes[table..]) {
                    return None;
                }
                let words = format!(
                    "expected the count {}",
                    self.nodes[self.node].children.len()
                );
                self.wrong_field(
                    splice,
                    Report::new("reload/child-count", count).saying(words),
                )
            }
            Fault::NoChildren => self.ruling(Fault::ChildCount(0))?,
            Fault::TableOffset(wrong) => {
                let at = self.save.table_offset().start;
                let report =
                    Report::new("reload/table-offset", at).saying(format!("offset {table}"));
                Ruling::mended(vec![self.change(at, wrong)], report, Mend::default())
            }
            Fault::NameCount(new) => self.name_count(new.into())?,
            Fault::NameCountBit(bit) => {
                let bits = 8 * self.save.name_count().len() as u8;
                self.wrong_name_count(Splice::flip(bytes, table, bit % bits))?
            }
            Fault::Gap(len) => self.gap(1 + usize::from(len)),
            Fault::Appended { byte, count } => {
                const BYTES: &[u8] = b"\0\n\x1f x\xff";
                self.appended(
                    BYTES[usize::from(byte) % BYTES.len()],
                    1 + usize::from(count),
                )
            }
            Fault::Padded(number) => self.padded(number)?,
            Fault::RepeatedName => self.repeated_name()?,
            Fault::Retyped(code) => {
                self.shifted(Splice::overwrite(kind, &[code % (LAST_TYPE + 1)]))?
            }
            Fault::StringLengthBit(bit) => {
                self.nodes[self.node].value.as_bytes()?;
                self.shifted(Splice::flip(bytes, kind + 1, bit % 8))?
            }
            Fault::SizeAndAppended => Ruling {
                splices: vec![Splice::flip(bytes, size, 0), Splice::insert(end, "\n")],
                reports: Some(vec![
                    Report::new("reload/node-size", size),
                    Report::new("reload/unused-bytes", end),
                ]),
                mend: None,
            },
            // Bytes that are added inside the table look the same, and shift the names.
            Fault::PaddedNameAndAppended => {
                let mut splices = self.padded(Number::NameLength)?.splices;
                splices.push(Splice::insert(end, "\n"));
                Ruling {
                    splices,
                    reports: None,
                    mend: None,
                }
            }
            Fault::TypeCode(code) => {
                let splice = Splice::overwrite(kind, &[code.max(LAST_TYPE + 1)]);
                Ruling::beyond_mending(splice, Report::new("reload/bad-type", kind))
            }
            Fault::NegativeStringLength => {
                self.nodes[self.node].value.as_bytes()?;
                let splice = Splice::overwrite(kind + 1, &[bytes[kind + 1] | SIGN]);
                Ruling::beyond_mending(splice, Report::new("reload/string-length", kind + 1))
            }
            Fault::NameTooLong => {
                let span = self.save.name_span(self.name?);
                let text = &self.save.document.names[self.name?];
                let length = vli(256);
                // The new length would then be the old one with a byte inserted.
                if length.ends_with(&vli(text.len())) {
                    return None;
                }
                let splice = Splice::new(span.start..span.end - text.len(), length);
                Ruling::beyond_mending(splice, Report::new("reload/bad-table", span.start))
            }
            Fault::HeaderBit(bit) => {
                let bit = bit % (8 * self.save.table_offset().start as u8);
                let report = match bit / 8 {
                    0..4 => Report::new("reload/bad-header", 0),
                    4 => Report::new("reload/unknown-version", 4),
                    // The second byte of the length has become a space.
                    6 if bit % 8 == 5 => Report::new("file/text-editor", 5),
                    _ => Report::new("reload/bad-header", 5),
                };
                Ruling::beyond_mending(Splice::flip(bytes, 0, bit), report)
            }
            Fault::AsText(transfer) => {
                // The header's length is a carriage return and three NULs.
                let at = match transfer {
                    Transfer::ByteOrderMark => 0,
                    Transfer::CrToLf | Transfer::NulToSpace => 5,
                    _ => return None,
                };
                Ruling {
                    splices: transfer.splices(bytes),
                    reports: Some(vec![Report::new("file/text-editor", at)]),
                    mend: transfer.can_be_undone().then(Mend::default),
                }
            }
            Fault::CutInNodes(at) => {
                let at = usize::from(at) % table;
                Ruling::beyond_mending(
                    Splice::new(at..end, []),
                    Report::new("reload/truncated", at),
                )
            }
            Fault::ZeroedFromNodes(at) => {
                let root = self.save.table_offset().end;
                let at = root + usize::from(at) % (table - root);
                let written = bytes[..at].iter().rposition(|&byte| byte != 0)? + 1;
                // Zeros in place of the table pass for an empty one, if no node before them has a name.
                let mut nodes = self.nodes.iter().zip(&self.save.document.offsets);
                let has_a_name =
                    nodes.any(|(node, offsets)| offsets.kind <= at && !node.name.is_empty());
                if end - at < ZEROS_AT_THE_END || !has_a_name {
                    return None;
                }
                Ruling::beyond_mending(
                    Splice::zeros(at..end),
                    Report::new("file/zero-filled", written),
                )
            }
        })
    }
}

/// Whether these bytes are just so many short names.
fn reads_as_names(count: u8, bytes: &[u8]) -> bool {
    let after_name = |at: usize, _| Some(at + 1 + usize::from(*bytes.get(at)?));
    (0..count).try_fold(0, after_name) == Some(bytes.len())
}
