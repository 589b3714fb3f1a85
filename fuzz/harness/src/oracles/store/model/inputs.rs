//! Whether a write would change what its command has read.

use savecheck_codec::slot::Lump;

use super::slots::lump_set;
use super::{Entry, Output, chain, split};

impl Output {
    pub(super) fn would_change_an_input(&self, tree: &Entry, path: &str) -> bool {
        let inodes = self.input_inodes(tree);
        let is_input = |entry: &Entry| inodes.contains(&entry.inode);
        let Ok(target) = tree.resolve(path) else {
            return false;
        };
        let mut way_there = chain(&target).filter_map(|path| tree.get(path));
        let is_in_an_input = way_there.any(is_input);
        match tree.get(&target) {
            // A folder in an input is no part of it until it has a lump.
            Some(folder) if folder.is_folder() => {
                let view = folder.view();
                let names = lump_set(&view);
                let mut lumps = view.iter().filter(|(name, _)| names.has(name));
                is_input(folder) || lumps.any(|(_, lump)| is_in_an_input || is_input(lump))
            }
            Some(_) => is_in_an_input,
            None => {
                let (folder, name) = split(path);
                let is_in_input_slot = tree.get(folder).is_some_and(is_input);
                Lump::named(name).is_some() && is_in_input_slot && tree.has_slot_at(folder)
            }
        }
    }

    /// Those of the inputs, and of the files in them, which may have other names.
    fn input_inodes(&self, tree: &Entry) -> Vec<u64> {
        let mut inputs = Vec::new();
        inputs.extend(self.stdin.and_then(|path| tree.reach(path)));
        for path in &self.inputs {
            let path = tree.slot_of(path).unwrap_or(path);
            let Some(input) = tree.reach(path) else {
                continue;
            };
            inputs.push(input);
            let folder = tree.resolve(path).unwrap();
            for name in input.entries().into_iter().flat_map(|all| all.keys()) {
                let inside = tree.reach(&format!("{folder}/{name}"));
                inputs.extend(inside.filter(|entry| entry.is_file()));
            }
        }
        inputs.iter().map(|input| input.inode).collect()
    }
}
