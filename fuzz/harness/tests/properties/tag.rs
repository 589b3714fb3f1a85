//! Statements about TAG saves.

use savecheck_fuzz::generate::AnyTag;
use savecheck_fuzz::oracles::tag::{self, Edits, Planted};

properties! {
    cases = 256;

    fn a_file_gives_its_entries_and_they_give_the_same_file(save: AnyTag) {
        tag::round_trips(&save.0);
    }

    fn each_repeated_key_and_each_wide_integer_gets_a_warning(save: AnyTag) {
        tag::gets_its_warnings(&save.0);
    }

    fn an_edit_changes_the_last_entry_with_its_key_and_no_other(edits: Edits) {
        tag::follows_edits(&edits);
    }

    fn one_fault_gets_one_finding_at_its_byte(planted: Planted) {
        tag::reports_the_fault(&planted);
    }
}
