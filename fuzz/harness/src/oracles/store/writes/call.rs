//! Makes a planned write through the store.

use std::path::{Path, PathBuf};

use savecheck_codec::{Contents, Data, slot};
use savecheck_fuzz_disk::{fs, path};
use savecheck_store::{Destination, Edited, Error, Inputs, edit, folder};

use super::plan::{Call, Change, Ending, Write};
use crate::oracles::store::model::{Entry, Failure, New, Output, Prediction, Purpose};
use crate::oracles::store::reading::{Outline, outline};
use crate::oracles::store::sandbox::Sandbox;

/// What a caller learns from a write that works.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Report {
    /// Only an edit gives one.
    edited: Option<Edited>,
    /// The save that was given to the closure, if there was either.
    shown: Option<Outline>,
}

/// A write that is ready to be made, any number of times.
pub(super) struct Caller<'a> {
    sandbox: &'a Sandbox,
    path: PathBuf,
    pub(super) purpose: Purpose,
    pub(super) new: New,
    inputs: Inputs,
}

impl<'a> Caller<'a> {
    pub(super) fn new(sandbox: &'a Sandbox, tree: &Entry, write: &Write) -> Self {
        let mut purpose = write.call.purpose();
        let mut inputs = Inputs::default();
        if let Purpose::Output(output) = &mut purpose {
            for input in &output.inputs {
                inputs.add(&sandbox.path(input));
            }
            // Only in memory can standard input be redirected, and only from a file.
            let is_file = |path: &&str| tree.reach(path).is_some_and(Entry::is_file);
            output.stdin = output
                .stdin
                .filter(is_file)
                .filter(|_| sandbox.disk.is_some());
            if let (Some(stdin), Some(disk)) = (output.stdin, &sandbox.disk) {
                disk.set_stdin(Some(&sandbox.path(stdin)));
                inputs.add_stdin();
            }
        }
        Self {
            sandbox,
            path: sandbox.path(write.path),
            purpose,
            new: new_for(&write.call),
            inputs,
        }
    }

    pub(super) fn permit(&self, output: &Output) -> Result<(), Error> {
        self.destination(output).permit(self.new.is_folder())
    }

    pub(super) fn write(&self) -> Result<Report, Failure> {
        let mut shown = None;
        let mut change = |old: Option<&Contents>| {
            shown = old.map(outline);
            match &self.new {
                New::Save(save) => Ok(save.clone()),
                New::Same => old.cloned().ok_or(Failure::Declined),
                _ => Err(Failure::Declined),
            }
        };
        let mut edited = None;
        match (&self.purpose, &self.new) {
            (Purpose::Edit(format), _) => edited = Some(edit(&self.path, *format, change)?),
            (Purpose::Output(output), New::Save(save)) => self.destination(output).write(save)?,
            (Purpose::Output(output), stream) => self
                .destination(output)
                .stream(|out| fill(out, stream, &self.path))?,
            (Purpose::Engine, New::NoSlot) => folder::delete(&self.path)?,
            (Purpose::Engine, _) => folder::update(&self.path, |old| {
                let old = old.map(|files| Contents::new(&slot::FORMAT, files.clone()));
                match change(old.as_ref())?.data {
                    Data::Folder(files) => Ok::<_, Failure>(files),
                    Data::File(_) => unreachable!("an engine writes only slots"),
                }
            })?,
        }
        Ok(Report { edited, shown })
    }

    pub(super) fn expected_report(&self, prediction: &Prediction) -> Report {
        let shown = prediction.old.as_ref().map(outline);
        let edited = match &prediction.backup {
            Some(backup) => Edited::Changed {
                backup: self.sandbox.path(backup),
            },
            None if prediction.has_written => Edited::Started,
            None => Edited::Unchanged,
        };
        match (&self.purpose, &self.new) {
            (Purpose::Output(_), _) | (_, New::NoSlot) => Report::default(),
            (Purpose::Engine, _) => Report {
                edited: None,
                shown,
            },
            (Purpose::Edit(_), _) => Report {
                edited: Some(edited),
                shown,
            },
        }
    }

    fn destination(&self, output: &Output) -> Destination<'_> {
        Destination {
            path: &self.path,
            existing: output.existing,
            inputs: &self.inputs,
        }
    }
}

fn new_for(call: &Call) -> New {
    match call {
        Call::Edit(_, change) | Call::Update(change) => match change {
            Change::To(sample) => New::Save(sample.contents()),
            Change::Same => New::Same,
            Change::Declined => New::Declined,
        },
        Call::Output(_, sample) => New::Save(sample.contents()),
        Call::Stream(_, length, ending) => {
            let bytes = (b'a'..=b'z').cycle().take(*length).collect();
            match ending {
                Ending::Whole => New::Stream(bytes),
                Ending::Broken => New::BrokenStream(bytes),
                Ending::Overtaken => New::OvertakenStream(bytes),
            }
        }
        Call::Delete => New::NoSlot,
    }
}

fn fill(out: &mut dyn std::io::Write, stream: &New, target: &Path) -> Result<(), Failure> {
    let (New::Stream(bytes) | New::BrokenStream(bytes) | New::OvertakenStream(bytes)) = stream
    else {
        unreachable!("an output is a save or a stream");
    };
    out.write_all(bytes).or(Err(Failure::Declined))?;
    match stream {
        New::BrokenStream(_) => return Err(Failure::Declined),
        New::OvertakenStream(_) if !path::exists(target) => fs::write(target, b"").unwrap(),
        _ => {}
    }
    Ok(())
}
