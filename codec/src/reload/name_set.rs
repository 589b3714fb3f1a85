//! A set of byte strings that takes little more memory than a file takes to list them.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

/// Different names, numbered from 0 in the order in which they were added.
#[derive(Debug, Clone, Default)]
pub(crate) struct NameSet {
    list: NameList,
    indices: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

/// The names back to back, so that none needs an allocation of its own.
#[derive(Debug, Clone, Default)]
struct NameList {
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl NameList {
    #[inline]
    fn get(&self, index: u32) -> &[u8] {
        let start = match index.checked_sub(1) {
            Some(previous) => self.ends[previous as usize],
            None => 0,
        };
        &self.bytes[start as usize..self.ends[index as usize] as usize]
    }

    fn push(&mut self, name: &[u8]) -> u32 {
        self.bytes.extend_from_slice(name);
        let end = u32::try_from(self.bytes.len()).expect("names take less than 4 GiB");
        self.ends.push(end);
        self.ends.len() as u32 - 1
    }
}

impl NameSet {
    /// A RELOAD name table: the empty name, and then `names` without their repeats.
    pub(super) fn table<'a>(names: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut table = Self::default();
        table.intern(b"");
        for name in names {
            table.intern(name);
        }
        table.list.bytes.shrink_to_fit();
        table.list.ends.shrink_to_fit();
        table
    }

    pub(super) fn len(&self) -> usize {
        self.list.ends.len()
    }

    #[inline]
    pub(super) fn get(&self, index: u32) -> &[u8] {
        self.list.get(index)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len() as u32).map(|index| self.get(index))
    }

    pub(crate) fn contains(&self, name: &[u8]) -> bool {
        self.find(self.hasher.hash_one(name), name).is_some()
    }

    /// Adds a name, and says whether it is new.
    pub(crate) fn insert(&mut self, name: &[u8]) -> bool {
        let next = self.len();
        self.intern(name) as usize == next
    }

    /// The name's number. It is added if it is new.
    pub(super) fn intern(&mut self, name: &[u8]) -> u32 {
        let hash = self.hasher.hash_one(name);
        if let Some(index) = self.find(hash, name) {
            return index;
        }
        let index = self.list.push(name);
        let rehash = |&index: &u32| self.hasher.hash_one(self.list.get(index));
        self.indices.insert_unique(hash, index, rehash);
        index
    }

    fn find(&self, hash: u64, name: &[u8]) -> Option<u32> {
        let is_same = |&index: &u32| self.get(index) == name;
        self.indices.find(hash, is_same).copied()
    }
}

/// The numbers that one table's names have in another, so that a name is looked up once however
/// many nodes have it.
#[derive(Debug)]
pub(crate) struct Renumbering(Vec<Option<u32>>);

impl Renumbering {
    /// For a table of `count` names.
    pub(crate) fn new(count: usize) -> Self {
        Self(vec![None; count])
    }

    /// The number in `table` of the name that had the number `old`. It is added if it is new.
    #[inline]
    pub(super) fn intern(&mut self, old: usize, name: &[u8], table: &mut NameSet) -> u32 {
        match self.0.get_mut(old) {
            Some(new) => *new.get_or_insert_with(|| table.intern(name)),
            // Only a node of a damaged document has a number past its table.
            None => table.intern(name),
        }
    }

    /// The new number, if the name has been given one.
    pub(super) fn get(&self, old: usize) -> Option<u32> {
        self.0[old]
    }
}
