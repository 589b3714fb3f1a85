//! One row of a schema, and the words that tables are written in.

use std::ops::RangeInclusive;

use crate::id::Reference;
use crate::reload::kind;
use crate::rule::Rule;

/// The value that a node holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// None: it only holds children.
    Container,
    /// None: its presence means true.
    Flag,
    /// An integer of 32 bits.
    Int,
    /// An integer that tells it from its siblings of the same name.
    Key,
    /// A float.
    Float,
    /// 8-bit text.
    Text,
    /// Bytes that are no text.
    Blob,
    /// Bytes whose bits are each a value.
    Bits,
    /// One of those bits. No row has this kind, but a path such as `tags/data[42]` does.
    Bit,
    /// Any value, or none.
    Any,
}

/// When a node is there, given that its parent is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    /// Always, and the save is ruined without it.
    Essential,
    /// Always; a reader does without it, at some loss.
    Always,
    /// The engine always writes it, and takes it from the hero's definition if it is absent.
    Defaulted,
    /// Only at times.
    Optional,
    /// Only old engines wrote it.
    Obsolete,
}

impl Presence {
    pub(super) fn is_expected(self) -> bool {
        matches!(self, Self::Essential | Self::Always | Self::Defaulted)
    }
}

/// All that is known of one path.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Row {
    /// From below the root, without keys.
    pub path: &'static str,
    /// Where the last part of the path starts.
    name_at: usize,
    /// The value it holds.
    pub kind: Kind,
    /// When it is there.
    pub presence: Presence,
    /// The first version in which `presence` holds; before that it may be absent.
    pub since: i64,
    /// The first version in which an engine wrote it.
    pub added: i64,
    /// For a row that need not be there: the last version whose engines wrote it all the same, or -1.
    pub always_until: i64,
    /// For an obsolete row: the last version in which an engine wrote it, or -1 if none ever did.
    pub until: i64,
    /// The integers that are allowed.
    pub range: RangeInclusive<i64>,
    /// The integers that are not suspect.
    pub usual: RangeInclusive<i64>,
    /// Whether it repeats without a key.
    pub list: bool,
    /// Whether children that the table does not name are normal.
    pub open: bool,
    /// Whether the engine makes no use of its value, so that a wrong one is only a warning.
    pub unused: bool,
    /// The values of its parent's `type` for which it is read; empty if it is read for all.
    pub types: &'static [&'static str],
    /// The rule that takes the place of the general one, for a value that is unusual or for a node
    /// that is obsolete.
    pub(super) own_rule: Option<&'static Rule>,
    /// Whether it stands for every child of its parent, whatever the name.
    pub(super) has_any_name: bool,
    /// The path whose children it has, for a tree of any depth.
    pub(super) like: Option<&'static str>,
    /// What it means, and when it is written if not always.
    pub meaning: &'static str,
    /// What its value stands for in the game.
    pub reference: Option<Reference>,
    /// Whether the engine reads its children in order, so that of two the last counts.
    pub(super) is_walked: bool,
    /// Whether the engine looks it up by name, although it walks its parent.
    pub(super) is_looked_up: bool,
    /// Whether its value must equal its parent's key.
    pub(super) repeats_key: bool,
    /// Whether neighbours at this path often have the same bytes, which saves checking each.
    pub(super) often_alike: bool,
    /// The lump of a slot that holds it; `None` for its parent's.
    pub(super) lump: Option<&'static str>,
}

/// The engine holds every integer in 32 bits.
const I32: RangeInclusive<i64> = i32::MIN as i64..=i32::MAX as i64;

impl Row {
    /// The last part of the path.
    pub fn name(&self) -> &'static str {
        &self.path[self.name_at..]
    }

    /// The path without its last part.
    pub(super) fn parent_path(&self) -> &'static str {
        &self.path[..self.name_at.saturating_sub(1)]
    }

    /// Whether a parent may have several.
    pub fn repeats(&self) -> bool {
        self.list || self.kind == Kind::Key
    }

    /// Whether its very presence breaks a rule, so that no sound save has it.
    pub fn is_unwanted(&self) -> bool {
        self.presence == Presence::Obsolete && self.own_rule.is_some()
    }

    /// The type codes, as bits, that need no second look at this path.
    pub(super) fn plain_kinds(&self) -> u8 {
        // An obsolete node always gets a note, and row 0 also stands for every unknown node.
        if self.presence == Presence::Obsolete || self.path.is_empty() {
            return 0;
        }
        match self.kind {
            Kind::Container | Kind::Flag => 1 << kind::NULL,
            Kind::Int | Kind::Key => (1 << kind::I8) | (1 << kind::I16) | (1 << kind::I32),
            Kind::Float => 1 << kind::FLOAT,
            Kind::Text | Kind::Blob | Kind::Bits | Kind::Bit => 1 << kind::BYTES,
            Kind::Any => !(1 << kind::DAMAGED),
        }
    }

    /// The numbers that need no second look in a node of a plain type.
    pub(super) fn plain_numbers(&self) -> RangeInclusive<i64> {
        match self.kind {
            Kind::Int | Kind::Key => self.usual.clone(),
            _ => i64::MIN..=i64::MAX,
        }
    }
}

/// The words that tables are written in.
pub(crate) mod build {
    use super::{I32, Kind, Presence, Row};
    use crate::id::{Entity, Reference};
    use crate::rule::Rule;

    pub(crate) const MIN: i64 = i32::MIN as i64;
    pub(crate) const MAX: i64 = i32::MAX as i64;

    const fn row(kind: Kind, presence: Presence, path: &'static str, meaning: &'static str) -> Row {
        let mut name_at = path.len();
        while name_at > 0 && path.as_bytes()[name_at - 1] != b'/' {
            name_at -= 1;
        }
        Row {
            path,
            name_at,
            kind,
            presence,
            since: 0,
            added: 0,
            always_until: -1,
            until: i64::MAX,
            range: I32,
            usual: I32,
            list: false,
            open: false,
            unused: false,
            types: &[],
            own_rule: None,
            has_any_name: false,
            like: None,
            meaning,
            repeats_key: false,
            often_alike: false,
            lump: None,
            reference: None,
            is_walked: false,
            is_looked_up: false,
        }
    }

    pub(crate) const fn node(path: &'static str, meaning: &'static str) -> Row {
        row(Kind::Container, Presence::Always, path, meaning)
    }

    pub(crate) const fn flag(path: &'static str, meaning: &'static str) -> Row {
        row(Kind::Flag, Presence::Optional, path, meaning)
    }

    pub(crate) const fn int(path: &'static str, meaning: &'static str) -> Row {
        row(Kind::Int, Presence::Always, path, meaning)
    }

    /// A keyed node, with keys from 0 to `last`.
    pub(crate) const fn key(path: &'static str, last: i64, meaning: &'static str) -> Row {
        row(Kind::Key, Presence::Optional, path, meaning).range(0, last)
    }

    pub(crate) const fn float(path: &'static str, meaning: &'static str) -> Row {
        row(Kind::Float, Presence::Always, path, meaning)
    }

    pub(crate) const fn text(path: &'static str, meaning: &'static str) -> Row {
        row(Kind::Text, Presence::Always, path, meaning)
    }

    pub(crate) const fn blob(path: &'static str, meaning: &'static str) -> Row {
        row(Kind::Blob, Presence::Always, path, meaning)
    }

    pub(crate) const fn bits(path: &'static str, meaning: &'static str) -> Row {
        row(Kind::Bits, Presence::Always, path, meaning)
    }

    pub(crate) const fn any(path: &'static str, meaning: &'static str) -> Row {
        row(Kind::Any, Presence::Always, path, meaning)
    }

    impl Row {
        pub(crate) const fn essential(self) -> Self {
            Self {
                presence: Presence::Essential,
                ..self
            }
        }

        pub(crate) const fn defaulted(self) -> Self {
            Self {
                presence: Presence::Defaulted,
                ..self
            }
        }

        pub(crate) const fn optional(self) -> Self {
            Self {
                presence: Presence::Optional,
                ..self
            }
        }

        pub(crate) const fn until(self, version: i64) -> Self {
            Self {
                presence: Presence::Obsolete,
                until: version,
                ..self
            }
        }

        pub(crate) const fn since(self, version: i64) -> Self {
            Self {
                since: version,
                ..self
            }
        }

        pub(crate) const fn added(self, version: i64) -> Self {
            Self {
                added: version,
                ..self
            }
        }

        pub(crate) const fn always_until(self, version: i64) -> Self {
            Self {
                always_until: version,
                ..self
            }
        }

        pub(crate) const fn range(self, lowest: i64, highest: i64) -> Self {
            Self {
                range: lowest..=highest,
                usual: lowest..=highest,
                ..self
            }
        }

        pub(crate) const fn usual(self, lowest: i64, highest: i64) -> Self {
            Self {
                usual: lowest..=highest,
                ..self
            }
        }

        pub(crate) const fn list(self) -> Self {
            Self {
                list: true,
                ..self.optional()
            }
        }

        pub(crate) const fn open(self) -> Self {
            Self { open: true, ..self }
        }

        pub(crate) const fn unused(self) -> Self {
            Self {
                unused: true,
                ..self
            }
        }

        /// An optional property that only these types of parent have.
        pub(crate) const fn of(self, types: &'static [&'static str]) -> Self {
            Self {
                types,
                ..self.optional()
            }
        }

        pub(crate) const fn or_breaks(self, rule: &'static Rule) -> Self {
            Self {
                own_rule: Some(rule),
                ..self
            }
        }

        /// It must be its parent's only kind of child.
        pub(crate) const fn any_name(self) -> Self {
            Self {
                has_any_name: true,
                ..self
            }
        }

        pub(crate) const fn like(self, path: &'static str) -> Self {
            Self {
                like: Some(path),
                ..self
            }
        }

        /// The engine reads its children in order, so that of two with one name the last counts.
        /// Under any other node it looks a child up by name, and finds the first.
        pub(crate) const fn walked(self) -> Self {
            Self {
                is_walked: true,
                ..self
            }
        }

        /// The engine looks it up by name although its parent is [walked](Self::walked).
        pub(crate) const fn looked_up(self) -> Self {
            Self {
                is_looked_up: true,
                ..self
            }
        }

        /// Its value must equal its parent's key.
        pub(crate) const fn repeats_key(self) -> Self {
            Self {
                repeats_key: true,
                ..self
            }
        }

        /// Its descendants are often byte for byte those of the sibling before, and depend on no key.
        pub(crate) const fn often_alike(self) -> Self {
            Self {
                often_alike: true,
                ..self
            }
        }

        /// Its descendants are in the same lump unless they name another.
        pub(crate) const fn lump(self, name: &'static str) -> Self {
            Self {
                lump: Some(name),
                ..self
            }
        }

        /// Its value is an id plus `bias`.
        pub(crate) const fn names(self, entity: Entity, bias: i64) -> Self {
            Self {
                reference: Some(Reference { entity, bias }),
                ..self
            }
        }
    }
}
