//! Every listed fault can be asked for by its name.

use std::collections::BTreeSet;
use std::path::Path;

use savecheck_readers::{Error, Format};

const MISSING_SAVE: &str = "no-such-save";

#[test]
fn names_are_unique_and_in_kebab_case() {
    for format in Format::ALL {
        let mut seen = BTreeSet::new();
        for fault in format.faults() {
            let is_kebab_case = fault
                .name
                .bytes()
                .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
            assert!(is_kebab_case, "{} is not in kebab case", fault.name);
            assert!(seen.insert(fault.name), "{} is listed twice", fault.name);
        }
    }
}

#[test]
fn only_listed_names_are_known() {
    let path = Path::new(MISSING_SAVE);
    for format in Format::ALL {
        for fault in format.faults() {
            let outcome = format.read(path, Some(fault.name));
            assert!(matches!(outcome, Err(Error::Unreadable(_))));
        }
        let outcome = format.read(path, Some("no-such-fault"));
        assert!(matches!(outcome, Err(Error::UnknownFault(_))));
    }
}
