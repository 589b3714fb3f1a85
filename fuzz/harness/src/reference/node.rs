//! A RELOAD tree as plain nested values.

use std::fmt::{self, Debug};

/// A node's value. A float is kept as its bits, so that a NaN equals itself.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Value {
    #[default]
    Null,
    Int(i64),
    Float(u64),
    Bytes(Vec<u8>),
}

impl Value {
    /// The integer that the engine reads with nothing lost: an integer, or a whole float or a string
    /// of digits that fits in 32 bits.
    pub fn as_int(&self) -> Option<i64> {
        match self {
            Self::Null => None,
            Self::Int(int) => Some(*int),
            Self::Float(bits) => {
                let float = f64::from_bits(*bits);
                let fits = (-2_147_483_648.0..=2_147_483_647.0).contains(&float);
                (fits && float.fract() == 0.0).then_some(float as i64)
            }
            Self::Bytes(bytes) => {
                let int: i32 = str::from_utf8(bytes).ok()?.parse().ok()?;
                Some(int.into())
            }
        }
    }

    /// The float that the engine reads: a float, an integer, or a string that is a decimal number.
    pub fn as_float(&self) -> Option<f64> {
        match self {
            Self::Null => None,
            Self::Int(int) => Some(*int as f64),
            Self::Float(bits) => Some(f64::from_bits(*bits)),
            Self::Bytes(bytes) => {
                let float: f64 = str::from_utf8(bytes).ok()?.parse().ok()?;
                float.is_finite().then_some(float)
            }
        }
    }

    /// The string, if it is one.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }
}

impl From<i64> for Value {
    fn from(int: i64) -> Self {
        Self::Int(int)
    }
}

impl From<f64> for Value {
    fn from(float: f64) -> Self {
        Self::Float(float.to_bits())
    }
}

impl From<&[u8]> for Value {
    fn from(bytes: &[u8]) -> Self {
        Self::Bytes(bytes.to_vec())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 48;
        match self {
            Self::Null => f.write_str("nothing"),
            Self::Int(int) => write!(f, "{int}"),
            Self::Float(bits) if f64::from_bits(*bits).is_nan() => write!(f, "NaN({bits:#x})"),
            Self::Float(bits) => write!(f, "{:?}", f64::from_bits(*bits)),
            Self::Bytes(bytes) if bytes.len() > SHOWN => {
                let start = bytes[..SHOWN].escape_ascii();
                write!(f, "\"{start}…\" ({} bytes)", bytes.len())
            }
            Self::Bytes(bytes) => write!(f, "\"{}\"", bytes.escape_ascii()),
        }
    }
}

/// A node with all that is below it.
#[derive(Clone, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Node {
    pub name: Vec<u8>,
    pub value: Value,
    pub children: Vec<Node>,
}

impl Node {
    /// A node with no children.
    pub fn new(name: impl AsRef<[u8]>, value: impl Into<Value>) -> Self {
        Self {
            name: name.as_ref().to_vec(),
            value: value.into(),
            children: Vec::new(),
        }
    }

    /// Whether it has this name.
    pub fn is(&self, name: &str) -> bool {
        self.name == name.as_bytes()
    }

    /// Appends a child, and returns it.
    pub fn add(&mut self, name: impl AsRef<[u8]>, value: impl Into<Value>) -> &mut Node {
        self.children.push_mut(Self::new(name, value))
    }

    /// The children with this name.
    pub fn named(&self, name: &str) -> impl DoubleEndedIterator<Item = &Node> {
        self.children.iter().filter(move |child| child.is(name))
    }

    /// The node at a path of names, such as `state/gold`, by way of the first child with each.
    pub fn first(&self, path: &str) -> Option<&Node> {
        let mut names = path.split('/');
        names.try_fold(self, |parent, name| parent.named(name).next())
    }

    /// As [`first`](Self::first), to be changed.
    pub fn first_mut(&mut self, path: &str) -> Option<&mut Node> {
        let mut names = path.split('/');
        names.try_fold(self, |parent, name| {
            parent.children.iter_mut().find(|child| child.is(name))
        })
    }

    /// As [`first_mut`](Self::first_mut), appending the nodes that are not there.
    pub fn ensure(&mut self, path: &str) -> &mut Node {
        path.split('/').fold(self, |parent, name| {
            match parent.children.iter().position(|child| child.is(name)) {
                Some(index) => &mut parent.children[index],
                None => parent.add(name, Value::Null),
            }
        })
    }

    /// Removes every child with this name.
    pub fn remove(&mut self, name: &str) {
        self.children.retain(|child| !child.is(name));
    }

    /// The node and all below it, parents first.
    pub fn descendants(&self) -> impl Iterator<Item = &Node> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let node = waiting.pop()?;
            waiting.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// The node that these places among children lead to.
    pub fn descend_mut(&mut self, route: &[usize]) -> &mut Node {
        let places = route.iter();
        places.fold(self, |parent, &place| &mut parent.children[place])
    }

    /// Writes the node on one line, with its children in braces.
    fn write_inline(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_own(f)?;
        for (place, child) in self.children.iter().enumerate() {
            f.write_str(if place == 0 { " { " } else { ", " })?;
            child.write_inline(f)?;
        }
        if !self.children.is_empty() {
            f.write_str(" }")?;
        }
        Ok(())
    }

    fn write_own(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.name.is_empty() {
            f.write_str("\"\"")?;
        }
        write!(f, "{}", self.name.escape_ascii())?;
        if self.value != Value::Null {
            write!(f, " = {:?}", self.value)?;
        }
        Ok(())
    }
}

/// With `{:#?}`, each child has a line, so that a small save fits on a screen.
impl Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !f.alternate() {
            return self.write_inline(f);
        }
        self.write_own(f)?;
        for child in &self.children {
            f.write_str("\n    ")?;
            child.write_inline(f)?;
        }
        Ok(())
    }
}
