use anyhow::{Context, Result, ensure};
use savecheck_codec::field::{Field, set_bits};
use savecheck_codec::text::{escape, unescape};
use savecheck_codec::{Value, sav, tag};

use super::{Address, absent, split_bit};
use crate::Contents;
use crate::view::{self, Legacy, bare};

/// A value as text: a number, text with `\xNN` escapes, a blob in hex, `true` for a flag, or `1` or
/// `0` for a bit. For a node that only holds others, a line for each of those.
///
/// # Errors
/// If the save has no such value, has several, or cannot be read.
pub fn get(contents: &Contents, address: Address<'_>) -> Result<String> {
    address.require_consistent(contents)?;
    if contents.as_file_of(&tag::FORMAT).is_some() {
        let (key, mut last) = (escape(&unescape(address.path)?).to_string(), None);
        view::visit(contents, Legacy::Native, &mut |field| {
            if field.path == key {
                last = Some(bare(
                    field
                        .string
                        .filter(|_| address.string)
                        .map_or(field.value, Value::Bytes),
                    false,
                ));
            }
        })?;
        return last.with_context(|| absent(address));
    }
    let is_native =
        contents.as_file_of(&sav::FORMAT).is_some() && address.path.starts_with("slot[");
    let mut search = Search::new(address.path);
    let legacy = if is_native {
        Legacy::Native
    } else {
        Legacy::Converted(address.legacy_slot)
    };
    view::visit(contents, legacy, &mut |field| search.look_at(field))?;
    ensure!(
        !search.has_twin,
        "there is more than one `{0}`; ask for `{0}#1` or `{0}#2`",
        search.path
    );
    match search.value {
        _ if !search.below.is_empty() => Ok(search.below.join("\n")),
        Some(value) => Ok(value),
        // A legacy file's zeros are not among its fields.
        None if is_native => match sav::resolve(address.path)
            .or_else(|error| sav::resolve(search.bit.ok_or(error)?.0))?
            .2
            .shape
        {
            sav::layout::Shape::Text(_) | sav::layout::Shape::Number(_) => Ok(String::new()),
            _ => Ok("0".into()),
        },
        None => Err(anyhow::anyhow!(absent(address))),
    }
}

struct Search<'a> {
    /// As fields spell it, without a needless `#1`.
    path: String,
    twin: Option<String>,
    bit: Option<(&'a str, usize)>,
    value: Option<String>,
    is_container: bool,
    has_twin: bool,
    below: Vec<String>,
}

impl<'a> Search<'a> {
    fn new(given: &'a str) -> Self {
        let steps = given.split_terminator('/').map(|step| {
            step.strip_suffix("#1")
                .filter(|name| !name.is_empty())
                .unwrap_or(step)
        });
        let path = steps.collect::<Vec<_>>().join("/");
        let twin = (!given.ends_with("#1")).then(|| format!("{path}#2"));
        Self {
            path,
            twin,
            bit: split_bit(given),
            value: None,
            is_container: false,
            has_twin: false,
            below: Vec::new(),
        }
    }

    fn look_at(&mut self, field: &Field<'_>) {
        let is_holder = view::only_holds_children(field);
        if field.path == self.path {
            (self.value, self.is_container) = (Some(bare(field.value, field.binary)), is_holder);
        } else if let (Some((set, bit)), Value::Bytes(bits), true) =
            (self.bit, field.value, field.binary)
            && field.path == set
        {
            self.value = Some(u8::from(set_bits(bits).any(|on| on == bit)).to_string());
        } else if self.is_container
            && !is_holder
            && field
                .path
                .strip_prefix(&self.path)
                .is_some_and(|rest| rest.starts_with('/'))
        {
            self.below.push(format!(
                "{} = {}",
                field.path,
                bare(field.value, field.binary)
            ));
        }
        self.has_twin |= self.twin.as_deref() == Some(field.path);
    }
}
