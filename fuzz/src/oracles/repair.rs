//! What `repair` promises of any save.

use savecheck_codec::{Class, Contents, Severity};
use savecheck_ops::{Account, repair};

use super::values::{self, Readable, Stored};
use super::{assert_well_formed, is_sound};
use crate::seeds::contents;

/// Repair gives a save with no error or refuses. It leaves a sound one unchanged, loses no value
/// without saying so, and has nothing to do a second time.
pub fn repair(data: &[u8]) {
    let Some(contents) = contents(data) else {
        return;
    };
    let findings = contents.check();
    let options = repair::Options {
        new_manifest: contents.format.is_folder() && data.len().is_multiple_of(2),
    };
    let Ok(repaired) = repair::repair(&contents, options) else {
        // Odd framing may be only a warning, and still leave no one way to read the save.
        let is_oddly_framed = findings.iter().any(|finding| {
            finding.rule.class != Class::Value && finding.rule.severity == Severity::Warning
        });
        return assert!(!is_sound(&findings) || is_oddly_framed, "{findings:#?}");
    };
    let after = repaired.contents.check();
    assert!(is_sound(&after));
    assert_well_formed(&after, |_| usize::MAX);

    let account = &repaired.account;
    if findings.worst() <= Some(Severity::Note) {
        assert_eq!(repaired.contents.parts(), contents.parts());
    } else if repaired.contents.parts() != contents.parts() {
        assert!(!is_silent(account), "the bytes changed: {findings:#?}");
    }
    if account.gone.is_empty() && account.assumed.is_empty() {
        assert_values_stay(&contents, &repaired.contents, account);
    }

    let again = repair::repair(&repaired.contents, options).unwrap();
    assert_eq!(again.contents, repaired.contents);
    assert!(is_silent(&again.account), "{:#?}", again.account);
}

fn is_silent(account: &Account) -> bool {
    account.changed.is_empty()
        && account.assumed.is_empty()
        && account.gone.is_empty()
        && account.mended.is_empty()
}

/// Each value of the old save is in the new one, unless the account has a change for it.
fn assert_values_stay(old: &Contents, new: &Contents, account: &Account) {
    let mut old = values::of(old);
    let mut new = values::of(new);
    // A path shows a lost name as `?`. Repair gives it back, so only the values can be compared.
    if old.iter().any(|value| value.path.contains('?')) {
        old.iter_mut().chain(&mut new).for_each(forget_place);
    }
    let missing = values::missing(&old, &new);
    let listed = account.changed.listed.iter();
    let replaced = listed.filter(|change| change.old.is_some()).count();
    assert!(
        missing.len() <= replaced + account.changed.omitted,
        "{missing:#?} are lost: {account:#?}"
    );
}

fn forget_place(value: &mut Readable) {
    value.path.clear();
    // Only its name says that an integer is a key.
    if let Stored::Key(key) = value.stored {
        value.stored = Stored::Int(key);
    }
}
