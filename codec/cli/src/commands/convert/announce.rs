//! What `convert` says about each result.

use std::io::Write;

use anyhow::Result;
use savecheck_game::Names;
use savecheck_ops::account::Purpose;
use savecheck_ops::{Account, Style};

use crate::input::is_standard_stream;
use crate::output::Output;
use crate::terminal::{Out, shown};

/// Says that a result is written, and what it lacks.
pub(super) fn announce(output: Output<'_>, account: &Account, out: &mut Out) -> Result<()> {
    let mut commentary = output.commentary(Style::Human, out);
    if !is_standard_stream(output.path) {
        writeln!(commentary, "Wrote {}.", shown(output.path))?;
    }
    let names = Names::default();
    write!(commentary, "{}", account.lines(Purpose::Conversion, &names))?;
    Ok(())
}
