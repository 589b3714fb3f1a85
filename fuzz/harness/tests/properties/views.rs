//! Statements about `show`, the dumps and the reports of `check`.

use savecheck_fuzz::generate::{AnyTag, AnyTree, OddSave};
use savecheck_fuzz::oracles::views::{self, Run, Saves, Shown};
use savecheck_fuzz::reference::table::RSAV;

properties! {
    cases = 128;

    fn show_gives_the_state_that_the_engine_would_load(case: Shown) {
        views::shows_the_state(&case);
    }

    fn show_gives_each_tag_entry_once_in_its_group(save: AnyTag) {
        views::shows_the_tag_groups(&save.0);
    }

    fn a_dump_lists_each_tag_entry(save: AnyTag) {
        views::lists_the_entries(&save.0);
    }

    fn a_dump_lists_each_node_of_a_document(tree: AnyTree) {
        views::lists_the_nodes(&tree.root, None);
    }

    fn a_dump_lists_each_node_of_a_save_with_its_names(save: OddSave) {
        views::lists_the_nodes(&save.0, Some(&RSAV));
    }

    fn a_dump_has_each_byte_once_and_each_finding_at_its_field(save: OddSave) {
        views::dump(&save.bytes());
    }

    fn every_report_says_what_the_policy_makes_of_the_findings(run: Run) {
        views::reports_agree_with_the_findings(&run);
    }

    fn a_batch_gives_each_finding_once_with_the_saves_that_have_it(saves: Saves) {
        views::folds_and_loses_nothing(&saves);
    }
}
