//! An account as lines of text, and as JSON.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::{self, Display};

use savecheck_codec::Finding;
use savecheck_codec::text::{plural, printable};
use savecheck_game::Names;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::entries::{Account, Assumption, Loss, Supplied};
use super::fold;
use super::group::{Fate, Group};
use crate::compare::Change;
use crate::datum::Length;
use crate::encode::Shown;
use crate::report::FindingJson;

/// What a save was rewritten for, which decides the words for its account.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// Values were set or removed.
    Edit,
    /// It was put into another format.
    Conversion,
    /// It was repaired.
    Repair,
    /// It was read as far as it goes, and only what is in doubt or gone matters.
    Look,
}

impl Account {
    /// Whether any value was changed, added or removed.
    pub(crate) fn changes_a_value(&self) -> bool {
        let is_value = |loss: &Loss| matches!(loss, Loss::Value(_) | Loss::Part { .. });
        !self.changed.is_empty() || self.gone.listed.iter().any(is_value)
    }

    /// A line for each entry. Warnings and hints are left to the caller.
    pub fn lines(&self, purpose: Purpose, names: &Names) -> impl Display {
        fmt::from_fn(move |f| {
            for group in self.groups(purpose, names) {
                for line in &group.lines {
                    match (purpose, group.fate) {
                        (Purpose::Edit, Fate::Changed) => writeln!(f, "{line}")?,
                        (Purpose::Conversion, fate) => writeln!(f, "  {}: {line}", fate.label())?,
                        (_, fate) => writeln!(f, "{}: {line}", fate.label())?,
                    }
                }
            }
            Ok(())
        })
    }

    /// The entries that matter for a purpose, by what became of them. No group is empty.
    pub fn groups(&self, purpose: Purpose, names: &Names) -> Vec<Group> {
        let mut changed = Cow::Borrowed(&self.changed);
        let mut lost = Fate::Gone;
        if purpose == Purpose::Conversion {
            // What a conversion adds, it was asked to record. What that replaces is news.
            changed
                .to_mut()
                .listed
                .retain(|change| change.old.is_some());
            lost = Fate::LeftBehind;
        }
        let describe_change = |change: &Change<'_>| change.line(names, Length::Cut).to_string();
        let mut groups = vec![
            Group::of(Fate::Changed, &changed, describe_change),
            Group::of(Fate::Mended, &self.mended, describe_mend),
            Group::of(Fate::Assumed, &self.assumed, Assumption::to_string),
            Group::of(lost, &fold::losses(&self.gone), String::clone),
            Group::of(Fate::Taken, &fold::supplied(&self.taken), String::clone),
            Group::of(Fate::Rebuilt, &fold::supplied(&self.rebuilt), String::clone),
        ];
        if purpose == Purpose::Look {
            groups.retain(|group| matches!(group.fate, Fate::Assumed | Fate::Gone));
        }
        groups.retain(|group| !group.lines.is_empty());
        groups
    }
}

impl Display for Supplied {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", printable(&self.path))?;
        match &self.value {
            Some(value) => write!(f, " = {}", value.quoted(Length::Cut)),
            None => Ok(()),
        }
    }
}

fn describe_mend(finding: &Finding) -> String {
    let mut place = format!("byte {}", finding.span.offset);
    if let Some(lump) = &finding.lump {
        place = format!("{}, {place}", printable(lump));
    }
    if !finding.field.is_empty() {
        place = format!("{place}, in `{}`", finding.field);
    }
    format!("{place}: {}", finding.message)
}

impl Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", printable(&self.path))?;
        if let Some(value) = &self.value {
            write!(f, " = {}", value.quoted(Length::Cut))?;
        }
        write!(f, ": {}", self.reason)
    }
}

impl Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(change) => change.line(&Names::default(), Length::Cut).fmt(f),
            Self::Part { name, holds: "" } => printable(name).fmt(f),
            Self::Part { name, holds } => write!(f, "{} ({holds})", printable(name)),
            Self::Bytes {
                lump,
                span,
                excerpt,
                doubt,
            } => {
                write!(f, "{} from byte {}", plural(span.len, "byte"), span.offset)?;
                if let Some(lump) = lump {
                    write!(f, " of {}", printable(lump))?;
                }
                write!(f, ", \"{excerpt}\"")?;
                match doubt {
                    Some(doubt) => write!(f, ": {doubt}"),
                    None => Ok(()),
                }
            }
            Self::Possible { path, keys: None } => write!(f, "`{path}`, if the save had it"),
            Self::Possible {
                path,
                keys: Some(keys),
            } => match (keys.start(), keys.end()) {
                (first, last) if first == last => {
                    write!(f, "`{path}[{first}]`, if the save had it")
                }
                (first, last) => write!(f, "any `{path}` from {first} to {last}"),
            },
            Self::Node {
                under,
                span,
                value,
                reason,
            } => {
                write!(f, "the node at byte {}", span.offset)?;
                if !under.is_empty() {
                    write!(f, ", in `{under}`")?;
                }
                if let Some(value) = value {
                    write!(f, ", with the value {}", value.quoted(Length::Cut))?;
                }
                write!(f, ": {reason}")
            }
            Self::Stray(name) => write!(f, "{}, which is no lump", printable(name)),
            Self::Rest(offset) => write!(f, "whatever the save held beyond byte {offset}"),
        }
    }
}

impl Serialize for Loss {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut map = to.serialize_map(None)?;
        match self {
            Self::Value(change) => {
                map.serialize_entry("kind", "value")?;
                map.serialize_entry("path", &change.path)?;
                map.serialize_entry("value", &change.old)?;
            }
            Self::Part { name, .. } => {
                map.serialize_entry("kind", "part")?;
                map.serialize_entry("path", name)?;
            }
            Self::Bytes { lump, span, .. } => {
                map.serialize_entry("kind", "bytes")?;
                if let Some(lump) = lump {
                    map.serialize_entry("lump", lump)?;
                }
                map.serialize_entry("offset", &span.offset)?;
                map.serialize_entry("len", &span.len)?;
            }
            Self::Possible { path, keys } => {
                map.serialize_entry("kind", "possible")?;
                map.serialize_entry("path", path)?;
                if let Some(keys) = keys {
                    map.serialize_entry("keys", &[keys.start(), keys.end()])?;
                }
            }
            Self::Node {
                under, span, value, ..
            } => {
                map.serialize_entry("kind", "node")?;
                map.serialize_entry("under", under)?;
                map.serialize_entry("offset", &span.offset)?;
                map.serialize_entry("len", &span.len)?;
                map.serialize_entry("value", value)?;
            }
            Self::Stray(name) => {
                map.serialize_entry("kind", "stray")?;
                map.serialize_entry("path", name)?;
            }
            Self::Rest(offset) => {
                map.serialize_entry("kind", "rest")?;
                map.serialize_entry("offset", offset)?;
            }
        }
        map.serialize_entry("message", &Shown(self))?;
        map.end()
    }
}

impl Serialize for Account {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        fn as_json(findings: &[Finding]) -> Vec<FindingJson<'_>> {
            let as_json = |finding| FindingJson::new(finding, finding.rule.severity);
            findings.iter().map(as_json).collect()
        }
        let mut omitted = BTreeMap::from([
            ("changed", self.changed.omitted),
            ("mended", self.mended.omitted),
            ("assumed", self.assumed.omitted),
            ("gone", self.gone.omitted),
            ("rebuilt", self.rebuilt.omitted),
            ("taken", self.taken.omitted),
        ]);
        omitted.retain(|_, count| *count > 0);

        let mut map = to.serialize_map(None)?;
        map.serialize_entry("kept", &self.kept)?;
        map.serialize_entry("changed", &self.changed.listed)?;
        map.serialize_entry("mended", &as_json(&self.mended.listed))?;
        map.serialize_entry("assumed", &self.assumed.listed)?;
        map.serialize_entry("gone", &self.gone.listed)?;
        map.serialize_entry("rebuilt", &self.rebuilt.listed)?;
        map.serialize_entry("taken", &self.taken.listed)?;
        map.serialize_entry("warnings", &as_json(&self.warnings))?;
        map.serialize_entry("hints", &self.hints)?;
        if !omitted.is_empty() {
            map.serialize_entry("omitted", &omitted)?;
        }
        map.end()
    }
}
