//! Says in few words which saves of a batch have something.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::style::shown;

/// So many saves in a row are given as the first and the last.
const SHORTEST_RANGE: usize = 6;

/// One save of a batch.
#[derive(Debug, Clone)]
pub(super) struct Save {
    /// How many saves came before it.
    pub(super) number: usize,
    pub(super) path: Rc<Path>,
}

/// Some saves of a batch, in the order in which they were checked.
#[derive(Debug, Default)]
pub(super) struct Saves(Vec<Save>);

impl Saves {
    /// Adds the save that is being folded in, unless that has been done.
    pub(super) fn add(&mut self, save: &Save) {
        if self.0.last().is_none_or(|last| last.number != save.number) {
            self.0.push(save.clone());
        }
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// The path, if there is just one save.
    pub(super) fn only(&self) -> Option<&Path> {
        match &self.0[..] {
            [only] => Some(&only.path),
            _ => None,
        }
    }

    /// Such as `saves/{0.rsav, 3.rsav to 9.rsav}`.
    pub(super) fn names(&self) -> String {
        let folder = self.common_folder();
        let name = |save: &Save| shown(save.path.strip_prefix(&folder).unwrap_or(&save.path));
        // A range is of use only where a reader can tell what lies within it.
        let is_next = |a: &Save, b: &Save| a.number + 1 == b.number && a.path < b.path;
        let mut names = Vec::new();
        for run in self.0.chunk_by(is_next) {
            match run {
                [first, .., last] if run.len() >= SHORTEST_RANGE => {
                    names.push(format!("{} to {}", name(first), name(last)));
                }
                _ => names.extend(run.iter().map(name)),
            }
        }
        let names = names.join(", ");
        if folder.as_os_str().is_empty() {
            return names;
        }
        shown(&folder.join(format!("{{{names}}}")))
    }

    /// The deepest folder that has them all; empty if their paths name none.
    fn common_folder(&self) -> PathBuf {
        let mut parents = self.0.iter().map(|save| save.path.parent());
        let mut folder = parents
            .next()
            .flatten()
            .map_or_else(PathBuf::new, Path::to_owned);
        for parent in parents {
            while !parent.is_some_and(|parent| parent.starts_with(&folder)) {
                if !folder.pop() {
                    return PathBuf::new();
                }
            }
        }
        folder
    }
}
