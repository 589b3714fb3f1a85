//! Runs one of the plain readers under the protocol of `conformance.md`.
//!
//! A panic needs no handling here: Rust exits with 101, which the protocol takes for a crash.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::ExitCode;

use savecheck_readers::{Error, Format};

const EXIT_REJECTED: u8 = 1;
const EXIT_NO_VERDICT: u8 = 2;

const USAGE: &str = "\
usage: plain-reader FORMAT PATH [--fault NAME]
       plain-reader [FORMAT] --list-faults
FORMAT is tag, reload, slot or sav";

fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    run(&arguments).unwrap_or_else(|| {
        eprintln!("{USAGE}");
        ExitCode::from(EXIT_NO_VERDICT)
    })
}

/// Does what the arguments ask, or gives `None` if they make no sense.
fn run(arguments: &[OsString]) -> Option<ExitCode> {
    let code = match arguments {
        [flag] if flag == "--list-faults" => list_faults(&Format::ALL),
        [format, flag] if flag == "--list-faults" => list_faults(&[find_format(format)?]),
        [format, path] => decode(find_format(format)?, Path::new(path), None),
        [format, path, flag, fault] if flag == "--fault" => {
            decode(find_format(format)?, Path::new(path), Some(fault.to_str()?))
        }
        _ => return None,
    };
    Some(code)
}

fn find_format(name: &OsStr) -> Option<Format> {
    Format::from_name(name.to_str()?)
}

fn list_faults(formats: &[Format]) -> ExitCode {
    for format in formats {
        for fault in format.faults() {
            println!("{}\t{}\t{}", format.name(), fault.name, fault.description);
        }
    }
    ExitCode::SUCCESS
}

fn decode(format: Format, path: &Path, fault: Option<&str>) -> ExitCode {
    match format.read(path, fault) {
        Ok(values) => {
            println!("{values}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            match error {
                Error::Rejected(_) => ExitCode::from(EXIT_REJECTED),
                Error::Unreadable(_) | Error::UnknownFault(_) => ExitCode::from(EXIT_NO_VERDICT),
            }
        }
    }
}
