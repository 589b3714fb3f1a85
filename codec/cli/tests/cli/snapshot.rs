//! Snapshots of the program's output, which fail with the first line that differs.

use insta::{Comparator, DefaultComparator, Snapshot};
use savecheck_difference::Compare;

/// As `insta::assert_snapshot!`. insta's own diff is turned off in `.config/insta.yaml`.
macro_rules! assert_snapshot {
    ($output:expr) => {{
        let mut settings = insta::Settings::clone_current();
        settings.set_comparator(Box::new($crate::snapshot::Explaining));
        let _guard = settings.bind_to_scope();
        insta::assert_snapshot!($output);
    }};
}
pub(crate) use assert_snapshot;

pub(crate) struct Explaining;

impl Comparator for Explaining {
    fn matches(&self, stored: &Snapshot, new: &Snapshot) -> bool {
        if DefaultComparator.matches(stored, new) {
            return true;
        }
        let [stored, new] = [stored, new].map(|snapshot| snapshot.as_text().unwrap().to_string());
        let difference = new.difference(&stored).unwrap_or_default();
        println!("The output differs from its snapshot at {difference}");
        println!("If that is right, run `cargo insta review` or `cargo xtask bless`.");
        false
    }

    fn dyn_clone(&self) -> Box<dyn Comparator> {
        Box::new(Self)
    }
}
