//! What a write may leave when it fails, is killed or loses power at one of its steps.

use savecheck_fuzz_disk::{Disk, Fault};

use super::call::Caller;
use super::plan::{Cause, Interruption};
use crate::oracles::store::model::{Defaults, Entry, Prediction, Writer, chain, temporary_for};
use crate::oracles::store::sandbox::Sandbox;

/// A write that would work if it were left alone.
pub(super) struct Interrupted<'a> {
    pub(super) sandbox: &'a Sandbox,
    pub(super) defaults: Defaults,
    pub(super) writer: &'a Writer<'a>,
    pub(super) prediction: &'a Prediction,
    pub(super) before: &'a Entry,
    /// What it would leave.
    pub(super) after: &'a Entry,
}

/// What it has left.
pub(super) struct Left {
    pub(super) tree: Entry,
    pub(super) has_new_save: bool,
}

impl Interrupted<'_> {
    /// The save is the new one with its backup, or the old one with every earlier backup. It is the
    /// new one for good if the write has said so.
    pub(super) fn run(&self, disk: &Disk, caller: &Caller<'_>, how: Interruption) -> Left {
        let steps = disk.rehearse(|| drop(caller.write()));
        let step = steps - how.steps_left % (steps + 1);
        let fault = match how.cause {
            Cause::Fault(fault) => fault,
            Cause::PowerCut(_) => Fault::Kill,
        };
        let result = disk.with_fault(fault, step, || caller.write());
        match how.cause {
            Cause::PowerCut(seed) => disk.cut_power(seed),
            Cause::Fault(_) if result.is_ok() => disk.cut_power(None),
            Cause::Fault(_) => {}
        }

        let tree = self.sandbox.snapshot();
        let what = format!("after {:?} at step {step} of {steps}", how.cause);
        self.assert_private(&tree, &what);
        let found = self.essence(&tree);
        let Some(not_new) = self.essence(self.after).difference(&found) else {
            return Left {
                tree,
                has_new_save: true,
            };
        };
        assert!(
            result.is_err(),
            "{what}, the write worked, but at .{not_new}"
        );
        if fault == Fault::Kill {
            self.assert_old(
                &found,
                &format!("{what}, unlike the new save at .{not_new}, and"),
            );
        } else {
            self.assert_undone(&tree, &what);
        }
        Left {
            tree,
            has_new_save: false,
        }
    }

    /// A tree without what the next write would tidy up, or take for nothing.
    fn essence(&self, tree: &Entry) -> Entry {
        let mut tree = tree.clone();
        self.writer.tidy(&mut tree);
        for folder in chain(&self.writer.target) {
            tree.remove_if_empty(folder);
        }
        tree
    }

    /// The earlier backup may have moved aside already, and the new one may have taken its place.
    fn assert_old(&self, found: &Entry, what: &str) {
        let mut expected = self.essence(self.before);
        let backup = self.writer.backup_path();
        if let Some(aside) = &self.prediction.earlier_backup
            && found.get(aside).is_some()
        {
            let earlier = expected.take(&backup).unwrap();
            expected.put(aside, earlier, self.defaults);
        }
        if self.prediction.backup.is_some()
            && expected.get(&backup).is_none()
            && found.get(&backup).is_some()
        {
            let new = self.after.get(&backup).unwrap().clone();
            expected.put(&backup, new, self.defaults);
        }
        expected.expect_same(what, found);
    }

    /// A write that lives to report its failure leaves no trace. It may have begun to tidy up after
    /// an earlier one.
    fn assert_undone(&self, found: &Entry, what: &str) {
        let mut tidy = self.before.clone();
        self.writer.tidy(&mut tidy);
        if tidy.difference(self.before).is_none() {
            self.before.expect_same(what, found);
        } else {
            self.essence(self.before)
                .expect_same(what, &self.essence(found));
        }
    }

    /// No copy is at any moment open to someone whom the save is closed to.
    fn assert_private(&self, found: &Entry, what: &str) {
        const GROUP_AND_OTHERS: u32 = 0o077;
        let target = &self.writer.target;
        let Some(save) = self.before.get(target) else {
            return;
        };
        let copies = [
            temporary_for(target),
            temporary_for(&self.writer.backup_path()),
            format!("{target}/.staging"),
        ];
        for path in copies.iter().filter(|path| self.before.get(path).is_none()) {
            let mode = found.get(path).map_or(0, |copy| copy.rights.mode);
            let opened = mode & !save.rights.mode & GROUP_AND_OTHERS;
            assert!(opened == 0, "{what}, {path} has mode {mode:o}");
        }
    }
}
