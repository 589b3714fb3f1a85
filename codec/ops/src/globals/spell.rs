//! A global's value as JSON. In a slot it can be a string, an array or a record.

use std::collections::BTreeMap;
use std::io::{self, Write};

use hashbrown::HashSet;
use savecheck_codec::GlobalId;
use savecheck_codec::slot::{ObjectIndex, ObjectView, ScriptValue, Slot};
use savecheck_codec::text::escape;

use crate::encode::{Float, Int, Shown, write_json};

/// Many JSON tools refuse deeper nesting.
const DEEPEST: usize = 32;

/// A string up to this long is spelt out wherever it comes up.
const SHORT_STRING: usize = 64;

/// Spells each object out once in a listing, and gives it as `{"ref":ID}` after that. Objects can
/// form cycles, and any number of globals can share one.
pub(super) struct Speller<'s> {
    ints: BTreeMap<GlobalId, i32>,
    objects: Option<ObjectIndex<'s>>,
    /// The id of the object that each bound global holds.
    bindings: BTreeMap<GlobalId, i64>,
    spelt_out: HashSet<i64>,
}

impl<'s> Speller<'s> {
    pub(super) fn of(slot: &'s Slot) -> Self {
        let objects = slot.objects.as_ref();
        Self {
            ints: slot.save.globals(),
            objects: objects.map(|all| all.index()),
            bindings: objects.map(|all| all.globals()).unwrap_or_default(),
            spelt_out: HashSet::new(),
        }
    }

    /// The globals that hold anything but 0.
    pub(super) fn non_zero_globals(&self) -> impl Iterator<Item = GlobalId> {
        self.ints.keys().chain(self.bindings.keys()).copied()
    }

    /// The id of the object that a global holds, if it holds one.
    pub(super) fn object_in(&self, global: GlobalId) -> Option<i64> {
        self.bindings.get(&global).copied()
    }

    /// The text that a global holds, if it holds a string.
    pub(super) fn string_in(&self, global: GlobalId) -> Option<&[u8]> {
        match self.objects.as_ref()?.get(self.object_in(global)?)? {
            ObjectView::String(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn write_global(&mut self, global: GlobalId, out: &mut dyn Write) -> io::Result<()> {
        let int = self.ints.get(&global).copied().unwrap_or(0);
        let value = match self.object_in(global) {
            Some(object) => ScriptValue::Reference(object),
            None => ScriptValue::Int(int.into()),
        };
        let mut writer = Writer {
            objects: self.objects.as_ref(),
            spelt_out: &mut self.spelt_out,
            out,
        };
        writer.value(value, 0)
    }
}

struct Writer<'w> {
    objects: Option<&'w ObjectIndex<'w>>,
    spelt_out: &'w mut HashSet<i64>,
    out: &'w mut dyn Write,
}

impl Writer<'_> {
    /// It recurses no deeper than [`DEEPEST`].
    fn value(&mut self, value: ScriptValue, depth: usize) -> io::Result<()> {
        let id = match value {
            ScriptValue::Int(int) => return write_json(&mut self.out, &Int(int)),
            ScriptValue::Float(float) => return write_json(&mut self.out, &Float(float)),
            ScriptValue::Reference(id) => id,
        };
        match self.objects.and_then(|objects| objects.get(id)) {
            Some(ObjectView::String(text)) if text.len() <= SHORT_STRING => {
                self.object(ObjectView::String(text), depth)
            }
            Some(object) if depth <= DEEPEST && self.spelt_out.insert(id) => {
                self.object(object, depth)
            }
            _ => write!(self.out, "{{\"ref\":{id}}}"),
        }
    }

    fn object(&mut self, object: ObjectView<'_>, depth: usize) -> io::Result<()> {
        let separator = |index| if index == 0 { "" } else { "," };
        match object {
            ObjectView::String(text) => write_json(&mut self.out, &Shown(escape(text))),
            ObjectView::Array(values) => {
                write!(self.out, "[")?;
                for (index, value) in values.enumerate() {
                    write!(self.out, "{}", separator(index))?;
                    self.value(value, depth + 1)?;
                }
                write!(self.out, "]")
            }
            ObjectView::Record(fields) => {
                write!(self.out, "{{")?;
                for (index, (name, value)) in fields.enumerate() {
                    write!(self.out, "{}", separator(index))?;
                    write_json(&mut self.out, &Shown(escape(name)))?;
                    write!(self.out, ":")?;
                    self.value(value, depth + 1)?;
                }
                write!(self.out, "}}")
            }
        }
    }
}
