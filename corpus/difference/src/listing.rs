//! A save as a flat list of paths and values, with nothing cut.

use std::collections::HashMap;
use std::fmt::Write;

use savecheck_codec::field::{Field, FieldKind, Role};
use savecheck_codec::limits::MAX_SAVE_BYTES;
use savecheck_codec::slot::MANIFEST;
use savecheck_codec::text::{escape, plural};
use savecheck_codec::{Contents, Part, Value};

use crate::Compare;
use crate::spell::{SHORT_BLOB, escape_also, hex, quote_escaped, value_of};
use crate::text::{window, windows};

/// A longer path gets an alias such as `@1`, or a deep save's listing would grow with its square.
const LONGEST_PARENT: usize = 100;

/// The characters that have a meaning in a listing's paths, and none in a save's.
const RESERVED: &str = "=@(";
/// As [`RESERVED`], for a name that the codec has not escaped as a step of a path.
const RESERVED_IN_RAW_NAME: &str = "=@([#";

const SHOWN_DIFFERENCES: usize = 4;

/// One value of a save.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    /// The field's path. What is no part of the saved state, such as `(header)`, is in parentheses.
    pub path: String,
    /// The value. A comma and a space occur in it only between quotes.
    pub value: String,
}

/// Every value of a save, damaged or not.
///
/// A node that only holds others is there in their paths. Each set bit of a bit set, and each byte
/// of a long blob, is an entry of its own.
pub fn of(contents: &Contents) -> Vec<Entry> {
    let mut lister = Lister::default();
    for part in contents.parts() {
        lister.add_part(part);
    }
    lister.entries
}

#[derive(Default)]
struct Lister {
    entries: Vec<Entry>,
    /// The file, and then each field that encloses the next one.
    parents: Vec<Parent>,
    aliases: usize,
    /// The size of each kind of filler in the file, such as a legacy save's runs of zeros.
    fillers: Vec<(String, usize)>,
}

struct Parent {
    path: String,
    /// How often each step has occurred below it.
    steps: HashMap<String, usize>,
}

impl Parent {
    fn new(path: String) -> Self {
        let steps = HashMap::new();
        Self { path, steps }
    }

    /// The path of the next child. A step that has occurred before is numbered.
    fn child(&mut self, step: String) -> String {
        let mut path = join(&self.path, &step);
        let count = self.steps.entry(step).or_default();
        *count += 1;
        if *count > 1 {
            let _ = write!(path, "#{count}");
        }
        path
    }
}

impl Lister {
    fn add_part(&mut self, part: Part<'_>) {
        let name = escape(part.name.unwrap_or_default().as_bytes()).to_string();
        let file = escape_also(&name, RESERVED_IN_RAW_NAME);
        if part.bytes.len() > MAX_SAVE_BYTES {
            let size = plural(part.bytes.len(), "byte");
            return self.push(join(&file, "(too large)"), size.to_string());
        }
        self.parents = vec![Parent::new(file.clone())];
        part.fields(&mut |field| self.add_field(field));
        for (step, len) in std::mem::take(&mut self.fillers) {
            self.push(join(&file, &step), plural(len, "byte").to_string());
        }
    }

    fn add_field(&mut self, field: &Field<'_>) {
        let step = step_of(field);
        if field.role == Role::Derived && field.value == Value::Null {
            return self.add_filler(step, field.span.len);
        }
        // Unparsed bytes have depth 0 even between two nodes, so they must close no parent.
        let path = if field.role == Role::Data {
            self.parents.truncate(field.depth + 1);
            let parent = self.parents.last_mut().expect("the file is a parent");
            parent.child(step)
        } else {
            self.parents[0].child(step)
        };
        if !is_implied(field) {
            self.add_value(&path, field);
        }
        if field.has_children {
            self.open(path);
        }
    }

    fn add_filler(&mut self, step: String, len: usize) {
        match self.fillers.iter_mut().find(|(known, _)| *known == step) {
            Some((_, total)) => *total += len,
            None => self.fillers.push((step, len)),
        }
    }

    fn add_value(&mut self, path: &str, field: &Field<'_>) {
        // The root of a document has the empty path.
        let shown = if path.is_empty() { "/" } else { path };
        self.push(shown.to_owned(), value_of(field));
        let bytes = field.value.bytes().unwrap_or_default();
        match field.kind {
            FieldKind::Bits => {
                let is_set = |bit: &usize| bytes[bit / 8] & (1 << (bit % 8)) != 0;
                for bit in (0..8 * bytes.len()).filter(is_set) {
                    self.push(format!("{path}[{bit}]"), "set".to_owned());
                }
            }
            FieldKind::Blob if bytes.len() > SHORT_BLOB => {
                for (index, byte) in bytes.iter().enumerate() {
                    self.push(format!("{path}[{index}]"), hex(&[*byte]));
                }
            }
            _ => {}
        }
    }

    fn open(&mut self, mut path: String) {
        if path.len() > LONGEST_PARENT {
            self.aliases += 1;
            let alias = format!("@{}", self.aliases);
            self.push(alias.clone(), quote_escaped(&path));
            path = alias;
        }
        self.parents.push(Parent::new(path));
    }

    fn push(&mut self, path: String, value: String) {
        self.entries.push(Entry { path, value });
    }
}

fn join(parent: &str, step: &str) -> String {
    if parent.is_empty() || step.is_empty() {
        format!("{parent}{step}")
    } else {
        format!("{parent}/{step}")
    }
}

fn step_of(field: &Field<'_>) -> String {
    if field.role != Role::Data {
        format!("({})", field.step)
    } else if field.string.is_some() {
        // A TAG key is any text.
        escape_also(field.step, RESERVED_IN_RAW_NAME)
    } else {
        escape_also(field.step, RESERVED)
    }
}

/// Whether the paths of a field's children say all that there is to say of it.
fn is_implied(field: &Field<'_>) -> bool {
    let is_in_path = match field.value {
        Value::Null => true,
        Value::Int(key) => field.step.contains(&format!("[{key}]")),
        _ => false,
    };
    is_in_path && field.has_children && field.doubt.is_none()
}

/// A line for each of the first few paths whose values differ. The order of entries does not count.
impl Compare for [Entry] {
    fn difference(&self, expected: &Self) -> Option<String> {
        let found_values = values_by_path(self);
        let expected_values = values_by_path(expected);
        let is_new = |entry: &&Entry| !expected_values.contains_key(&*entry.path);
        let entries = expected.iter().chain(self.iter().filter(is_new));
        let mut paths: Vec<_> = entries.map(|entry| &*entry.path).collect();
        paths.retain(|path| found_values.get(path) != expected_values.get(path));
        if paths.is_empty() {
            return None;
        }
        // A changed name table or checksum is most often the effect of a changed value.
        paths.sort_by_key(|path| path.contains('(') || path.starts_with(MANIFEST));

        let mut lines = Vec::new();
        for path in paths.iter().take(SHOWN_DIFFERENCES) {
            let [expected, found] = [&expected_values, &found_values].map(|values| {
                let values = values.get(path);
                values.map_or("nothing".to_owned(), |values| values.join(" and "))
            });
            let [expected, found] = windows(&expected, &found);
            let path = window(path, 0);
            lines.push(format!("{path}: expected {expected}, found {found}"));
        }
        let hidden = paths.len() - lines.len();
        if hidden > 0 {
            lines.push(format!("… and {}", plural(hidden, "more field")));
        }
        Some(lines.join("\n"))
    }
}

fn values_by_path(entries: &[Entry]) -> HashMap<&str, Vec<&str>> {
    let mut values: HashMap<_, Vec<_>> = HashMap::new();
    for entry in entries {
        values.entry(&*entry.path).or_default().push(&*entry.value);
    }
    values
}
