//! The library's reading of a save, in a form that can be compared with the original.

use std::ops::Range;

use savecheck_codec::field::Role;
use savecheck_codec::{Findings, Part, Rule, Severity, Value, tag, text};
use savecheck_difference::clip;

use crate::damage::Entry;

pub(crate) struct DataField {
    pub(crate) entry: Entry,
    pub(crate) span: Range<usize>,
    pub(crate) doubt: Option<String>,
    pub(crate) twin: usize,
}

/// What the library makes of some bytes.
pub(crate) struct Reading {
    pub(crate) data: Vec<DataField>,
    pub(crate) unparsed: Vec<(Range<usize>, Option<String>)>,
    pub(crate) findings: Findings,
}

impl Reading {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        let mut data = Vec::new();
        let mut unparsed = Vec::new();
        let mut covered = 0;
        Part::new(&tag::FORMAT, bytes).fields(&mut |field| {
            assert_eq!(field.span.offset, covered);
            covered += field.span.len;
            let span = field.span.range();
            let doubt = field.doubt.map(str::to_owned);
            if field.role == Role::Unparsed {
                unparsed.push((span, doubt));
            } else if field.role == Role::Data {
                let entry = Entry {
                    key: text::unescape(field.path).unwrap(),
                    string: field.string.unwrap().to_vec(),
                    integer: match field.value {
                        Value::Bytes(digits) => digits.to_vec(),
                        other => other.to_string().into_bytes(),
                    },
                };
                data.push(DataField {
                    entry,
                    span,
                    doubt,
                    twin: field.twin,
                });
            }
        });
        assert_eq!(covered, bytes.len());
        Self {
            data,
            unparsed,
            findings: tag::check(bytes),
        }
    }

    pub(crate) fn errors(&self) -> usize {
        let counts = self.findings.counts();
        let errors = counts.filter(|(rule, _)| rule.severity == Severity::Error);
        errors.map(|(_, count)| count).sum()
    }

    pub(crate) fn breaks(&self, rule: &Rule) -> bool {
        self.findings.total(rule) > 0
    }

    pub(crate) fn field(&self, key: &str) -> Option<&DataField> {
        let has_key = |field: &&DataField| field.entry.key == key.as_bytes();
        self.data.iter().find(has_key)
    }

    /// The doubt of the only unparsed span.
    pub(crate) fn loss(&self) -> &str {
        assert_eq!(
            self.unparsed.len(),
            1,
            "{}",
            clip(&format!("{:?}", self.unparsed))
        );
        self.unparsed[0].1.as_deref().unwrap()
    }
}
