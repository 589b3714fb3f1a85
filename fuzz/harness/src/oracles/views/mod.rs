//! The read-only views of a save: `show`, the dumps, and the reports of `check`.

mod annotations;
mod batch;
mod dump;
mod names;
mod report;
mod show;
mod values;

use arbitrary::Arbitrary;

pub use batch::{Saves, folds_and_loses_nothing};
pub use dump::dump;
pub use report::{Run, reports_agree_with_the_findings};
pub use show::{Shown, shows_the_state, shows_the_tag_groups};
pub use values::{lists_the_entries, lists_the_nodes};

use crate::generate::{AnyTag, AnyTree, OddSave};
use crate::reference::table::RSAV;
use crate::target::{of_bytes, of_cases};
use crate::{Target, seeds};

pub(super) static TARGETS: &[Target] = &[
    of_bytes!(dump, seeds::saves, Some("save"), 4096),
    of_cases!(views),
];

/// What `views` tries.
#[derive(Debug, Arbitrary)]
#[expect(missing_docs, reason = "each is the input of one oracle")]
pub enum ViewCase {
    Tag(AnyTag),
    Reload(AnyTree),
    Rsav(OddSave),
    State(Shown),
    Report(Run),
    Batch(Saves),
}

/// Each view of a generated save shows the values that it was generated with.
pub fn views(case: &ViewCase) {
    match case {
        ViewCase::Tag(AnyTag(save)) => {
            shows_the_tag_groups(save);
            lists_the_entries(save);
        }
        ViewCase::Reload(tree) => lists_the_nodes(&tree.root, None),
        ViewCase::Rsav(save) => lists_the_nodes(&save.0, Some(&RSAV)),
        ViewCase::State(shown) => shows_the_state(shown),
        ViewCase::Report(run) => reports_agree_with_the_findings(run),
        ViewCase::Batch(saves) => folds_and_loses_nothing(saves),
    }
}
