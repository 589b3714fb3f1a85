//! Puts a fault into one node or name of a document, and works out which nodes it leaves in doubt.

use std::collections::BTreeSet;
use std::ops::Range;

use arbitrary::Arbitrary;
use savecheck_codec::Severity;

use super::compare::{TreeSave, vli};
use super::ruling::{Mend, Ruling};
use crate::generate::damage::{Damage, Kind, Splice};
use crate::oracles::promises::{LISTED_PER_RULE, rule};
use crate::oracles::repair::judge::{Original, Report};
use crate::reference::reload::{Offsets, read};
use crate::reference::{self, Node};

const SIZE_LEN: usize = 4;
pub(super) const LAST_TYPE: u8 = 6;
/// In each byte of a VLI: another byte follows.
pub(super) const MORE: u8 = 0x80;
/// In the first byte of a VLI: it is negative.
pub(super) const SIGN: u8 = 0x40;

/// How a field of 32 bits is changed.
#[derive(Debug, Clone, Copy, Arbitrary)]
pub(super) enum Wrong {
    Bit(u8),
    Off(i8),
    Zero,
}

/// A VLI that can take a byte more than it needs.
#[derive(Debug, Clone, Copy, Arbitrary)]
pub(super) enum Number {
    NameIndex,
    ChildCount,
    /// Those of more nodes than a rule lists findings.
    ChildCounts,
    NameCount,
    NameLength,
}

/// A save, with one of its nodes and one of its names picked.
pub(super) struct Subject<'a> {
    pub(super) save: &'a TreeSave,
    pub(super) nodes: Vec<&'a Node>,
    pub(super) node: usize,
    pub(super) offsets: Offsets,
    /// `None` if the table is empty.
    pub(super) name: Option<usize>,
}

impl<'a> Subject<'a> {
    pub(super) fn new(save: &'a TreeSave, choice: usize) -> Self {
        let document = &save.document;
        let node = choice % document.offsets.len();
        Self {
            save,
            nodes: document.root.descendants().collect(),
            node,
            offsets: document.offsets[node],
            name: choice.checked_rem(document.names.len()),
        }
    }

    pub(super) fn int_at(&self, at: usize) -> i32 {
        let field = self.save.bytes()[at..].first_chunk();
        i32::from_le_bytes(*field.expect("a field past the end"))
    }

    fn add_to(&self, at: usize, more: i32) -> Splice {
        Splice::overwrite(at, &(self.int_at(at) + more).to_le_bytes())
    }

    pub(super) fn change(&self, at: usize, wrong: Wrong) -> Splice {
        match wrong {
            Wrong::Bit(bit) => Splice::flip(self.save.bytes(), at, bit % 32),
            Wrong::Off(by) => self.add_to(at, by.into()),
            Wrong::Zero => Splice::zeros(at..at + SIZE_LEN),
        }
    }

    /// A wrong size or count of the picked node is mended, unless damage to a value would look the same.
    pub(super) fn wrong_field(&self, splice: Splice, report: Report) -> Ruling {
        let at = report.offset;
        let damaged = Damage::new(Kind::Edit, [splice.clone()]).apply(self.save.bytes());
        let is_first_child = self.node > 0 && !self.nodes[self.node - 1].children.is_empty();
        let value_before = if at == self.offsets.count {
            Some(self.node)
        } else {
            is_first_child.then(|| self.node - 1)
        };
        if value_before.is_some_and(|node| self.has_rival(&damaged, node)) {
            return Ruling::beyond_mending(splice, report);
        }

        let mut assumed = self.nodes_zeroed_up_to(at, &damaged);
        if !self.is_confirmed(self.node) {
            assumed.insert(self.node);
        }
        Ruling::mended(
            vec![splice],
            report,
            Mend {
                assumed,
                gone: None,
            },
        )
    }

    /// The zeros that run up to a zeroed field may be damage too. These nodes have a name or a
    /// value among them.
    fn nodes_zeroed_up_to(&self, field: usize, damaged: &[u8]) -> BTreeSet<usize> {
        let run = damaged[..=field]
            .iter()
            .rev()
            .take_while(|&&byte| byte == 0);
        let zeros = field + 1 - run.count()..field;
        let is_zeroed = |&node: &usize| {
            let offsets = self.save.document.offsets[node];
            let mut value = offsets.kind + 1..offsets.count;
            value.any(|at| zeros.contains(&at)) || zeros.contains(&(offsets.size + SIZE_LEN))
        };
        (0..self.nodes.len()).filter(is_zeroed).collect()
    }

    /// A value of another width shifts all that follows, even if only one count or size then looks wrong.
    pub(super) fn shifted(&self, splice: Splice) -> Option<Ruling> {
        let damaged = Damage::new(Kind::Edit, [splice.clone()]).apply(self.save.bytes());
        read(&damaged).is_none().then(|| Ruling {
            splices: vec![splice],
            reports: None,
            mend: None,
        })
    }

    /// Whether the file would be flawless with another type for a node, or a bit of its length flipped.
    fn has_rival(&self, damaged: &[u8], node: usize) -> bool {
        let Offsets { kind, count, .. } = self.save.document.offsets[node];
        let mut changes: Vec<_> = (0..=LAST_TYPE).map(|code| (kind, code)).collect();
        if let Some(text) = self.nodes[node].value.as_bytes() {
            let length = &damaged[kind + 1..count - text.len()];
            for (at, byte) in (kind + 1..).zip(length) {
                changes.extend((0..8).map(|bit| (at, byte ^ (1 << bit))));
            }
        }
        changes.into_iter().any(|(at, byte)| {
            let mut rival = damaged.to_vec();
            rival[at] = byte;
            let Some(document) = read(&rival).filter(|document| document.padded.is_empty()) else {
                return false;
            };
            let is_note =
                |fault: &reference::schema::Fault<'_>| rule(fault.rule).severity == Severity::Note;
            !self.save.has_schema() || reference::rsav::faults(&document.root).iter().all(is_note)
        })
    }

    /// Whether a schema vouches for the node's name and type.
    fn is_confirmed(&self, node: usize) -> bool {
        self.save.has_schema()
            && self.save.locate(&self.save.document.root)[node]
                .row
                .is_some()
    }

    fn nodes_named(&self, name: &[u8]) -> BTreeSet<usize> {
        let places = 0..self.nodes.len();
        places
            .filter(|&node| self.nodes[node].name == name)
            .collect()
    }

    /// The nodes that have the table's last name, if there are any.
    fn last_name_in_use(&self) -> Option<BTreeSet<usize>> {
        let nodes = self.nodes_named(self.save.document.names.last()?);
        (!nodes.is_empty()).then_some(nodes)
    }

    /// The nodes are the witness to the true count, by the highest name that they have. But the
    /// first name may be in doubt, since nothing says how many bytes the wrong count takes.
    pub(super) fn wrong_name_count(&self, splice: Splice) -> Option<Ruling> {
        self.last_name_in_use()?;
        let damaged = Damage::new(Kind::Edit, [splice.clone()]).apply(self.save.bytes());
        let field = self.save.name_count();
        let has_other_names = |old_end: usize| {
            let start = &self.save.bytes()[..field.end];
            let rival = [start, damaged.get(old_end..).unwrap_or_default()].concat();
            read(&rival)
                .is_some_and(|read| read.table_end == rival.len() && rival != self.save.bytes())
        };
        if (field.start + 1..=field.end + 2).any(has_other_names) {
            return None;
        }
        Some(Ruling {
            splices: vec![splice],
            reports: None,
            mend: Some(Mend {
                assumed: self.nodes_zeroed_up_to(field.start, &damaged),
                gone: None,
            }),
        })
    }

    pub(super) fn name_count(&self, new: usize) -> Option<Ruling> {
        let field = self.save.name_count();
        let count = self.save.document.names.len();
        let report = Report::new("reload/bad-table", field.start).saying(format!("count {count}"));
        let is_in_place = vli(new).len() == 1 && field.len() == 1;
        Some(Ruling {
            reports: (new < count && is_in_place).then(|| vec![report]),
            ..self.wrong_name_count(Splice::new(field, vli(new)))?
        })
    }

    pub(super) fn gap(&self, len: usize) -> Ruling {
        let table = self.save.document.table;
        let offset = self.add_to(self.save.table_offset().start, len as i32);
        let splices = vec![offset, Splice::insert(table, vec![0; len])];
        let mend = Mend {
            gone: Some(table..table + len),
            ..Mend::default()
        };
        Ruling::mended(splices, Report::new("reload/unused-bytes", table), mend)
    }

    pub(super) fn appended(&self, byte: u8, len: usize) -> Ruling {
        let end = self.save.bytes().len();
        // The bytes may belong to the last name, but no name ends in a control character.
        let mut assumed = self
            .last_name_in_use()
            .filter(|_| byte >= b' ')
            .unwrap_or_default();
        if self.save.has_schema() {
            let located = self.save.locate(&self.save.document.root);
            assumed.retain(|&node| located[node].row.is_none());
        }
        let mend = Mend {
            assumed,
            gone: Some(end..end + len),
        };
        let splices = vec![Splice::insert(end, vec![byte; len])];
        Ruling::mended(splices, Report::new("reload/unused-bytes", end), mend)
    }

    /// The padding may be a changed byte, so the nodes that it bears on are assumed.
    pub(super) fn padded(&self, number: Number) -> Option<Ruling> {
        let Offsets {
            size,
            kind,
            count,
            children,
        } = self.offsets;
        let (field, assumed) = match number {
            Number::NameIndex => (size + SIZE_LEN..kind, [self.node].into()),
            Number::ChildCount => (count..children, [self.node].into()),
            Number::ChildCounts => {
                let counts = self.save.document.offsets.iter().take(2 * LISTED_PER_RULE);
                let ends: Vec<_> = counts.map(|offsets| offsets.children).collect();
                let assumed = (0..ends.len()).collect();
                let mend = Some(Mend {
                    assumed,
                    gone: None,
                });
                return Some(Ruling {
                    splices: self.padding(&ends),
                    reports: None,
                    mend,
                });
            }
            Number::NameCount => (self.save.name_count(), BTreeSet::new()),
            Number::NameLength => {
                let span = self.save.name_span(self.name?);
                let name = &self.save.document.names[self.name?];
                (span.start..span.end - name.len(), self.nodes_named(name))
            }
        };
        let report = Report::new("reload/padded-number", field.start);
        Some(Ruling::mended(
            self.padding(&[field.end]),
            report,
            Mend {
                assumed,
                gone: None,
            },
        ))
    }

    /// Gives each VLI that has one of these ends another byte, and keeps every size and offset right.
    fn padding(&self, ends: &[usize]) -> Vec<Splice> {
        let pad = |&end: &usize| Splice::new(end - 1..end, [self.save.bytes()[end - 1] | MORE, 0]);
        let mut splices: Vec<_> = ends.iter().map(pad).collect();
        let mut grow = |field: usize, extent: Range<usize>| {
            let added = ends
                .iter()
                .filter(|&end| extent.contains(&(end - 1)))
                .count();
            splices.push(self.add_to(field, added as i32));
        };
        for &Offsets { size, .. } in &self.save.document.offsets {
            grow(size, size..size + SIZE_LEN + self.int_at(size) as usize);
        }
        grow(self.save.table_offset().start, 0..self.save.document.table);
        splices
    }

    pub(super) fn repeated_name(&self) -> Option<Ruling> {
        let names = &self.save.document.names;
        let name = &names[self.name?];
        let old_count = self.save.name_count();
        let new_count = vli(names.len() + 1);
        let end = self.save.bytes().len();
        let length = vli(name.len());
        // The finding starts at the last byte of the length.
        let at = end + new_count.len() - old_count.len() + length.len() - 1;
        let copy = Splice::insert(end, [length, name.clone()].concat());
        let mend = Mend {
            assumed: self.nodes_named(name),
            gone: None,
        };
        let splices = vec![Splice::new(old_count, new_count), copy];
        Some(Ruling::mended(
            splices,
            Report::new("reload/duplicate-name", at),
            mend,
        ))
    }
}
