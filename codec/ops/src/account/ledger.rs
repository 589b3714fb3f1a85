//! Works an account out from the old save and the new one.

use std::ops::{Range, RangeInclusive};

use savecheck_codec::field::{Field, FieldKind, Role};
use savecheck_codec::text::excerpt;
use savecheck_codec::{Class, Contents, Finding, Findings, Part, Severity, Value};

use super::entries::{Account, Assumption, Loss, Supplied};
use crate::compare::{Change, Comparer, Section, count_values, pair_up};
use crate::datum::Datum;
use crate::paths::PathPrinter;

/// Where something comes from that is not in the old save.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Rebuilt,
    OtherSave,
}

impl Account {
    /// Enters every value of two saves: as kept, as changed, or as gone.
    pub(crate) fn compare(&mut self, old: &[Section<'_>], new: &[Section<'_>]) {
        let mut kept = 0;
        let mut lost_parts = Vec::new();
        let mut enter = |change: Change<'_>| match change.new {
            Some(_) => self.changed.push(|| change.into_owned()),
            None => self.gone.push(|| Loss::Value(change.into_owned())),
        };
        let mut comparer = Comparer::new(&mut enter);
        for pair in pair_up(old, new) {
            match (pair.old, pair.new) {
                (Some(old), None) => lost_parts.push(old),
                (Some(old), Some(_)) if pair.is_identical() => kept += count_values(old),
                _ => kept += comparer.compare(&pair),
            }
        }
        self.kept += kept;
        for part in lost_parts {
            if count_values(part) > 0 {
                self.lose_part(&part.name, part.holds);
            }
        }
    }

    /// Enters all that tells two saves of one file apart, and what the old one does not vouch for.
    pub(crate) fn compare_saves(&mut self, old: &Contents, new: &Contents) {
        let sections =
            |save| Vec::from_iter(Contents::parts(save).into_iter().map(Section::of_part));
        self.compare(&sections(old), &sections(new));
        self.enter_doubts(old, Some(new));
    }

    pub(crate) fn lose_part(&mut self, name: &str, holds: &'static str) {
        self.lose_part_at(|| name.to_owned(), holds);
    }

    /// As [`lose_part`](Self::lose_part), for a path that is worth making only if it is listed.
    pub(crate) fn lose_part_at(&mut self, path: impl FnOnce() -> String, holds: &'static str) {
        self.gone.push(|| Loss::Part {
            name: path(),
            holds,
        });
    }

    /// Enters whatever the save had at a path, or under some keys of it, as gone.
    pub(crate) fn lose_possibly(
        &mut self,
        path: impl FnOnce() -> String,
        keys: Option<RangeInclusive<i64>>,
    ) {
        self.gone.push(|| Loss::Possible { path: path(), keys });
    }

    /// Enters a node that was read, and cannot be kept. `under` gives its parent's path.
    pub(crate) fn lose_node(
        &mut self,
        bytes: Range<usize>,
        value: Value<'_>,
        reason: &str,
        under: impl FnOnce() -> String,
    ) {
        self.gone.push(|| Loss::Node {
            under: under(),
            span: bytes.into(),
            value: (value != Value::Null).then(|| datum(value)),
            reason: reason.to_owned(),
        });
    }

    /// Enters something that the new save has, and the old one did not give.
    pub(crate) fn supply(
        &mut self,
        source: Source,
        path: impl FnOnce() -> String,
        value: Option<Value<'_>>,
    ) {
        let list = match source {
            Source::Rebuilt => &mut self.rebuilt,
            Source::OtherSave => &mut self.taken,
        };
        list.push(|| Supplied {
            path: path(),
            value: value.map(datum),
        });
    }

    /// Enters some bytes of a save's one file as gone.
    pub(crate) fn lose_bytes(&mut self, file: &[u8], lost: Range<usize>, doubt: &str) {
        self.gone.push(|| Loss::Bytes {
            lump: None,
            span: lost.clone().into(),
            excerpt: excerpt(&file[lost]).to_string(),
            doubt: Some(doubt.to_owned()),
        });
    }

    /// Enters a mend of damage that the checker, which knew less, reported as `cause`.
    pub(crate) fn mend(&mut self, cause: &Finding, bytes: Range<usize>, message: impl ToString) {
        self.mended.push(|| {
            let mut mended = cause.clone();
            mended.span = bytes.into();
            mended.field.clear();
            mended.message = message.to_string();
            mended
        });
    }

    /// Enters what the old save's parser could not vouch for: the bytes that it did not take, and
    /// the values that it took on an assumption. A file that `new` has unchanged loses nothing.
    pub(crate) fn enter_doubts(&mut self, old: &Contents, new: Option<&Contents>) {
        let mut paths = PathPrinter::default();
        for part in old.parts() {
            if new.is_some_and(|new| new.bytes(part.name) == part.bytes) {
                continue;
            }
            part.fields(&mut |field| match (field.role, field.doubt) {
                (Role::Unparsed, _) => self.gone.push(|| lost_bytes(part, field)),
                (Role::Data, Some(doubt)) => self.assume_value(&mut paths, part.name, field, doubt),
                _ => {}
            });
        }
    }

    /// Enters the files beside the old save's own, which no new save gets.
    pub(crate) fn enter_strays(&mut self, old: &Contents) {
        for name in old.strays() {
            self.gone.push(|| Loss::Stray(name.to_owned()));
        }
    }

    /// Enters the faults of layout and wrong values that have gone, unless their bytes are listed as gone too.
    pub(crate) fn enter_mended(&mut self, before: &Findings, after: &Findings) {
        let is_mended = |rule: &savecheck_codec::Rule| {
            let is_bad_layout = rule.class == Class::Layout && rule.severity > Severity::Note;
            let is_bad_value = rule.class == Class::Value && rule.severity == Severity::Error;
            (is_bad_layout || is_bad_value) && after.total(rule) == 0
        };
        // Only an earlier entry can be a repeat: several findings may have one rule and one place.
        let earlier = self.mended.listed.len();
        for finding in before.iter().filter(|finding| is_mended(finding.rule)) {
            let is_the_same = |mended: &Finding| {
                mended.rule == finding.rule
                    && mended.lump == finding.lump
                    && mended.span == finding.span
            };
            let is_lost = self.gone.listed.iter().any(|loss| covers(loss, finding));
            if !is_lost && !self.mended.listed[..earlier].iter().any(is_the_same) {
                self.mended.push(|| finding.clone());
            }
        }
        for (rule, count) in before.omitted() {
            if is_mended(rule) {
                self.mended.omitted += count;
            }
        }
    }

    pub(crate) fn enter_warnings(&mut self, after: &Findings) {
        let is_warning = |finding: &&Finding| finding.rule.severity == Severity::Warning;
        self.warnings = after.iter().filter(is_warning).cloned().collect();
    }

    pub(crate) fn assume_value(
        &mut self,
        paths: &mut PathPrinter,
        lump: Option<&str>,
        field: &Field<'_>,
        reason: &str,
    ) {
        self.assumed.push(|| Assumption {
            path: paths.path(lump, field).into_owned(),
            value: Some(Datum::of(field).into_owned()),
            reason: reason.to_owned(),
        });
    }

    pub(crate) fn assume(&mut self, path: &str, reason: impl ToString) {
        self.assume_at(|| path.to_owned(), reason);
    }

    /// As [`assume`](Self::assume), for a path that is worth making only if it is listed.
    pub(crate) fn assume_at(&mut self, path: impl FnOnce() -> String, reason: impl ToString) {
        self.assumed.push(|| Assumption {
            path: path(),
            value: None,
            reason: reason.to_string(),
        });
    }
}

fn datum(value: Value<'_>) -> Datum<'static> {
    Datum::new(value, FieldKind::Plain).into_owned()
}

fn lost_bytes(part: Part<'_>, field: &Field<'_>) -> Loss {
    Loss::Bytes {
        lump: part.name.map(str::to_owned),
        span: field.span,
        excerpt: excerpt(&part.bytes[field.span.range()]).to_string(),
        doubt: field.doubt.map(str::to_owned),
    }
}

/// Whether a finding's bytes are among those of a loss.
fn covers(loss: &Loss, finding: &Finding) -> bool {
    match loss {
        Loss::Bytes { lump, span, .. } => {
            *lump == finding.lump && span.range().contains(&finding.span.offset)
        }
        Loss::Part { name, .. } => *name == finding.field,
        _ => false,
    }
}
