//! Globals by id and by name, and the objects that a slot binds to them.

use std::collections::{BTreeMap, BTreeSet};

use super::shown::Datum;
use super::{Outcome, Refusal, require, typed};
use crate::reference::{Node, Value};

/// The last id of a global.
pub const LAST_GLOBAL: i64 = 50_000;

/// Names of globals. No two have one id, or one name as scripts compare names.
pub type GlobalNames = Vec<(i64, String)>;

/// A name without letter case and white space.
pub fn fold(name: &str) -> String {
    name.to_lowercase().split_whitespace().collect()
}

/// A given name replaces the one of its id, and takes over from any other id that has it.
pub fn add_names(own: &mut GlobalNames, given: &GlobalNames) {
    own.retain(|(id, name)| {
        let is_renamed = given.iter().any(|(other, _)| other == id);
        is_renamed || given.iter().all(|(_, other)| fold(other) != fold(name))
    });
    for (id, name) in given.iter().cloned().collect::<BTreeMap<_, _>>() {
        match own.iter_mut().find(|(other, _)| *other == id) {
            Some((_, old)) => *old = name,
            None => own.push((id, name)),
        }
    }
}

/// The global that a user means by an id or a name.
pub fn id_of(text: &str, names: &GlobalNames) -> Outcome<i64> {
    if let Ok(id) = typed::number(text.trim()) {
        require((0..=LAST_GLOBAL).contains(&id))?;
        return Ok(id);
    }
    let named = names.iter().find(|(_, name)| fold(name) == fold(text));
    named.map(|&(id, _)| id).ok_or(Refusal::Usage)
}

/// The id of the object that each bound global holds, given the root of `scriptobjs.bin`.
pub fn bindings(objects: &Node) -> BTreeMap<i64, i64> {
    let binding = |global: &Node| Some((global.value.as_int()?, reference_in(global)?));
    objects.named("global").filter_map(binding).collect()
}

fn reference_in(node: &Node) -> Option<i64> {
    node.first("ref")?.value.as_int()
}

/// Spells objects as JSON, each once in a listing.
#[derive(Debug)]
pub struct Speller<'a> {
    objects: &'a Node,
    spelt: BTreeSet<i64>,
}

impl<'a> Speller<'a> {
    /// Starts a listing of the objects of a sound `scriptobjs.bin`.
    pub fn new(objects: &'a Node) -> Self {
        let spelt = BTreeSet::new();
        Self { objects, spelt }
    }

    fn body(&self, id: i64) -> &'a Node {
        let mut objects = self.objects.named("object");
        &objects
            .rfind(|one| one.value == id.into())
            .unwrap()
            .children[0]
    }

    /// An object's text, if it is a string.
    pub fn string(&self, id: i64) -> Option<Datum> {
        Some(Datum::Text(self.body(id).value.as_bytes()?.to_vec()))
    }

    /// An object that is inside so many others.
    pub fn object(&mut self, id: i64, depth: usize) -> String {
        const DEEPEST: usize = 32;
        const SHORT_STRING: usize = 64;
        let body = self.body(id);
        let text = body.value.as_bytes();
        let is_short = text.is_some_and(|text| text.len() <= SHORT_STRING);
        if !is_short && (depth > DEEPEST || !self.spelt.insert(id)) {
            return format!("{{\"ref\":{id}}}");
        }
        if let Some(text) = text {
            return json_string(text);
        }
        let mut members = Vec::new();
        for member in &body.children {
            members.push(match member.value.as_bytes() {
                Some(name) => json_string(name) + ":" + &self.value(&member.children[0], depth),
                None => self.value(member, depth),
            });
        }
        if body.is("array") {
            format!("[{}]", members.join(","))
        } else {
            format!("{{{}}}", members.join(","))
        }
    }

    fn value(&mut self, node: &Node, depth: usize) -> String {
        match node.value {
            Value::Int(int) => Datum::Int(int).json().to_string(),
            Value::Float(bits) => Datum::Float(bits).json().to_string(),
            _ => self.object(reference_in(node).unwrap(), depth + 1),
        }
    }
}

/// JSON has no `<`, so that it is safe in a page.
fn json_string(text: &[u8]) -> String {
    let json = Datum::Text(text.to_vec()).json().to_string();
    json.replace('<', "\\u003c")
}
