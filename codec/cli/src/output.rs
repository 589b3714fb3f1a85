//! Writes a command's result to a path, where `-` is standard output.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use savecheck_codec::Contents;
use savecheck_ops::Style;
use savecheck_store::{Destination, Existing, Inputs};

use crate::input::is_standard_stream;
use crate::terminal::{Out, standard_error};

/// Where a result goes.
#[derive(Clone, Copy)]
pub(crate) struct Output<'a> {
    pub(crate) path: &'a Path,
    pub(crate) force: bool,
    pub(crate) inputs: &'a Inputs,
}

impl<'a> Output<'a> {
    /// `None` for standard output.
    fn on_disk(self) -> Option<Destination<'a>> {
        let existing = if self.force {
            Existing::Replace
        } else {
            Existing::Keep
        };
        let destination = Destination {
            path: self.path,
            existing,
            inputs: self.inputs,
        };
        (!is_standard_stream(self.path)).then_some(destination)
    }

    /// Refuses what a write would refuse, and writes nothing.
    pub(crate) fn permit(self, is_folder: bool) -> Result<()> {
        match self.on_disk() {
            Some(destination) => destination.permit(is_folder)?,
            None => ensure!(
                !is_folder,
                "a slot is a folder, and cannot go to standard output"
            ),
        }
        Ok(())
    }

    pub(crate) fn write(self, contents: &Contents, out: &mut Out) -> Result<()> {
        match self.on_disk() {
            Some(destination) => destination.write(contents)?,
            None => {
                self.permit(contents.format.is_folder())?;
                out.write_all(contents.bytes(None))?;
            }
        }
        Ok(())
    }

    /// Writes a file that is no save, as `fill` makes it.
    pub(crate) fn stream(
        self,
        out: &mut Out,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        match self.on_disk() {
            Some(destination) => destination.stream(fill),
            None => fill(out),
        }
    }

    /// Where words about the result go: to standard error, if the result has standard output.
    pub(crate) fn commentary<'o>(self, style: Style, out: &'o mut Out) -> Box<dyn Write + 'o> {
        if is_standard_stream(self.path) {
            Box::new(standard_error(style))
        } else {
            Box::new(out.in_style(style))
        }
    }
}
