//! A tree whose nodes know the word of a legacy slot that each came from.

use std::fmt::Write;

use crate::reference::table::{Kind, RSAV, Row};
use crate::reference::{Node, Value};

/// A node of a converted slot.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sourced {
    /// Its name.
    pub name: &'static str,
    /// Its value.
    pub value: Value,
    /// The first word of what its value was worked out from.
    pub word: Option<usize>,
    /// The nodes in it.
    pub children: Vec<Sourced>,
}

impl Sourced {
    /// A node that no one word stands for.
    pub fn new(name: &'static str, value: impl Into<Value>) -> Self {
        Self {
            name,
            value: value.into(),
            word: None,
            children: Vec::new(),
        }
    }

    /// A flag, or a node that only holds others.
    pub fn holder(name: &'static str, children: impl IntoIterator<Item = Self>) -> Self {
        Self {
            children: children.into_iter().collect(),
            ..Self::new(name, Value::Null)
        }
    }

    /// A node with a key, that holds others.
    pub fn keyed(name: &'static str, key: usize, children: impl IntoIterator<Item = Self>) -> Self {
        Self {
            value: Value::Int(key as i64),
            ..Self::holder(name, children)
        }
    }

    /// The tree without its words.
    pub fn to_node(&self) -> Node {
        Node {
            children: self.children.iter().map(Self::to_node).collect(),
            ..Node::new(self.name, self.value.clone())
        }
    }

    /// The first node at a path of names.
    ///
    /// # Panics
    /// If there is none.
    pub fn at_mut(&mut self, path: &str) -> &mut Self {
        path.split('/').fold(self, |parent, name| {
            let mut children = parent.children.iter_mut();
            children.find(|child| child.name == name).expect(path)
        })
    }

    /// The node that these places among children lead to.
    pub fn descend(&self, route: &[usize]) -> &Self {
        let places = route.iter();
        places.fold(self, |parent, &place| &parent.children[place])
    }

    /// As [`descend`](Self::descend), to be changed.
    pub fn descend_mut(&mut self, route: &[usize]) -> &mut Self {
        let places = route.iter();
        places.fold(self, |parent, &place| &mut parent.children[place])
    }

    /// The route to the first of the nodes whose word is nearest to this one; `None` if no node has
    /// a word.
    pub fn nearest(&self, word: usize) -> Option<Vec<usize>> {
        let (_, mut route) = self.search(word, usize::MAX)?;
        route.reverse();
        Some(route)
    }

    /// The distance of the nearest node that is nearer than `limit`, and its route backwards.
    fn search(&self, word: usize, mut limit: usize) -> Option<(usize, Vec<usize>)> {
        let mut nearest = None;
        if let Some(distance) = self.word.map(|own| own.abs_diff(word))
            && distance < limit
        {
            limit = distance;
            nearest = Some((distance, Vec::new()));
        }
        for (place, child) in self.children.iter().enumerate() {
            if let Some((distance, mut route)) = child.search(word, limit) {
                limit = distance;
                route.push(place);
                nearest = Some((distance, route));
            }
        }
        nearest
    }

    /// The path of the node that a route from the root leads to, and its row of the RSAV table.
    pub fn path(&self, route: &[usize]) -> (String, &'static Row) {
        let mut path = String::new();
        let mut row = RSAV.root();
        let mut node = self;
        for &place in route {
            node = &node.children[place];
            row = RSAV.child(row, node.name.as_bytes()).expect(node.name);
            if !path.is_empty() {
                path.push('/');
            }
            path += node.name;
            if row.kind == Kind::Key {
                write!(path, "[{:?}]", node.value).unwrap();
            }
        }
        (path, row)
    }
}
