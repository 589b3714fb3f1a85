//! Reads and writes, held to the model of a tree of files.

mod call;
mod interruption;
mod meddling;
mod plan;
mod sample;

use std::path::Path;

use savecheck_fuzz_disk::{Access, Action, Lock, User, path};

use self::call::{Caller, Report};
use self::interruption::Interrupted;
pub use self::plan::Writes;
use self::plan::{As, Step, Trouble, Write};
pub(super) use self::sample::Sample;
use super::model::{Defaults, Entry, Failure, New, Purpose, Refusal, Writer, same_result, split};
use super::reading::{is_read_to_recognise, reads_as_modelled};
use super::sandbox::{Medium, PLAYER, Sandbox};

/// Each read and write gives what the model gives, and leaves the files that it leaves.
pub fn follows_writes(writes: &Writes, medium: Medium) {
    let user = if writes.is_root { User::ROOT } else { PLAYER };
    let mut sandbox = Sandbox::new(medium, user);
    if writes.has_relative_paths {
        sandbox.use_relative_paths();
    }
    let run = Run {
        defaults: sandbox.defaults(),
        sandbox,
    };
    // What the disk holds, unless it has been meddled with since it was last looked at.
    let mut known = None;
    for step in &writes.steps {
        let mut look = || known.take().unwrap_or_else(|| run.sandbox.snapshot());
        known = match step {
            Step::Meddle(path, meddling) => {
                if !run.is_in_unfinished_slot(path) {
                    let _ = meddling.apply(&run.sandbox, run.defaults.user(), path);
                }
                None
            }
            Step::Read(path, format) => {
                let tree = look();
                reads_as_modelled(&run.sandbox, &tree, path, format.map(As::format));
                Some(tree)
            }
            Step::Write(write) => Some(run.write(look(), write)),
        };
    }
}

struct Run {
    sandbox: Sandbox,
    defaults: Defaults,
}

impl Run {
    /// Nothing is promised for a slot whose lumps are changed under its journal, so no case does it.
    /// Cases try only the writes that must be refused.
    fn is_in_unfinished_slot(&self, path: &str) -> bool {
        path::is_dir(&self.sandbox.root.join(split(path).0).join(".pending"))
    }

    /// Takes what the disk holds before the write, and gives what it holds after it.
    fn write(&self, before: Entry, write: &Write) -> Entry {
        let caller = Caller::new(&self.sandbox, &before, write);
        let writer = match Writer::new(&before, write.path, &caller.purpose, self.defaults) {
            Ok(writer) => writer,
            Err(refusal) => {
                same_result(write.path, Err(refusal), caller.write());
                before.expect_same("after a refusal", &self.sandbox.snapshot());
                return before;
            }
        };
        if self.is_in_unfinished_slot(&writer.target) {
            if before.is_claimed(&writer.target) {
                self.expect_refusal(&before, &caller);
            }
            return before;
        }
        if let Purpose::Output(output) = &caller.purpose {
            let expected = writer.permit(&before, output, caller.new.is_folder());
            same_result("permit", expected, caller.permit(output));
        }

        let mut after = before.clone();
        let predicted = writer.write(&mut after, &caller.new);
        if let Some(Trouble::Interruption(interruption)) = write.trouble
            && let (Ok(prediction), Some(disk)) = (&predicted, &self.sandbox.disk)
        {
            let interrupted = Interrupted {
                sandbox: &self.sandbox,
                defaults: self.defaults,
                writer: &writer,
                prediction,
                before: &before,
                after: &after,
            };
            let left = interrupted.run(disk, &caller, interruption);
            reads_as_modelled(&self.sandbox, &left.tree, write.path, None);
            if !interruption.is_retried {
                return left.tree;
            }
            return self.retry(&left.tree, write, left.has_new_save);
        }

        let found = self.watched_write(&caller, &writer.target, write.trouble);
        let backup = predicted.as_ref().ok().and_then(|done| done.backup.clone());
        let expected = predicted.map(|prediction| caller.expected_report(&prediction));
        same_result(&format!("the write to {}", write.path), expected, found);

        let found = self.sandbox.snapshot();
        after.expect_same(&format!("after the write to {}", write.path), &found);
        // Only a backup's folder has a time that is promised.
        if let Some(backup) = backup
            && let Some(time) = after.get(&backup).unwrap().modified
        {
            let found = found.get(&backup).unwrap().modified;
            assert_eq!(found, Some(time), "the time of {backup}");
        }
        found
    }

    /// The same write again works, unless the first has already made what it refuses to replace.
    fn retry(&self, left: &Entry, write: &Write, has_new_save: bool) -> Entry {
        let caller = Caller::new(&self.sandbox, left, write);
        let writer = Writer::new(left, write.path, &caller.purpose, self.defaults).unwrap();
        // A lump that the first write has removed stands for its slot no more.
        if left.is_claimed(&writer.target) {
            self.expect_refusal(left, &caller);
            return left.clone();
        }
        let mut after = left.clone();
        let predicted = writer.write(&mut after, &caller.new);
        match &predicted {
            // An input that was missing may be a folder that the first write has made.
            Ok(_) | Err(Refusal::IsInput) => {}
            Err(refusal) => assert!(has_new_save, "a retry is refused: {refusal:?}"),
        }
        let expected = predicted.map(|prediction| caller.expected_report(&prediction));
        same_result("the retry", expected, caller.write());
        let found = self.sandbox.snapshot();
        after.expect_same("after the retry", &found);
        found
    }

    /// A write to a name that a pending save claims changes nothing.
    fn expect_refusal(&self, before: &Entry, caller: &Caller<'_>) {
        let result = caller.write();
        // To delete what is not there needs no write.
        let is_deletion = matches!(caller.new, New::NoSlot);
        assert!(result.is_err() || is_deletion, "a claimed name: {result:?}");
        before.expect_same("after a write to a claimed name", &self.sandbox.snapshot());
    }

    fn watched_write(
        &self,
        caller: &Caller<'_>,
        target: &str,
        trouble: Option<Trouble>,
    ) -> Result<Report, Failure> {
        let Some(disk) = &self.sandbox.disk else {
            return caller.write();
        };
        let (result, accesses) = disk.watch(|| match trouble {
            Some(Trouble::Rival(lock)) => disk.with_rival(lock, || caller.write()),
            _ => caller.write(),
        });
        let target = self.sandbox.root.join(target);
        for access in &accesses {
            assert_locked(access, &target);
        }
        result
    }
}

/// A write holds the lock of the folder that its save is in, and of a slot's own. It needs none to
/// make those folders, to remove them when they are empty, or to see which save a lump stands for.
fn assert_locked(access: &Access, target: &Path) {
    let is_on_the_way = access.action == Action::ChangeFolder && target.starts_with(&access.path);
    if is_on_the_way || is_read_to_recognise(access) {
        return;
    }
    for folder in [target.parent().unwrap(), target] {
        if access.path.starts_with(folder) && access.path != folder {
            assert_eq!(
                access.lock_on(folder),
                Some(Lock::Exclusive),
                "the lock on {folder:?} at the {:?} of {:?}",
                access.action,
                access.path
            );
        }
    }
}
