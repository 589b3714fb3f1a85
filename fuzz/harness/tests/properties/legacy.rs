//! Statements about legacy files.

use savecheck_fuzz::generate::{AnyLegacyFile, LegacyPlan};
use savecheck_fuzz::oracles::legacy::{self, Edits, Onward, Reading, SlotOfFile};
use savecheck_fuzz::seeds;

properties! {
    cases = 128;

    fn a_file_gets_exactly_the_findings_of_its_words(file: AnyLegacyFile) {
        legacy::gets_its_findings(&file.bytes());
    }

    fn each_byte_is_in_one_field_with_its_path_and_its_value(file: AnyLegacyFile) {
        legacy::has_its_fields(&file.bytes());
    }

    fn todays_engine_loads_a_modernised_slot_as_it_was_saved(file: AnyLegacyFile) {
        legacy::is_loaded_rightly_once_modernised(&file.bytes());
    }

    fn a_game_of_any_era_converts_to_the_state_that_was_saved(plan: LegacyPlan) {
        legacy::keeps_its_plan(&plan);
    }

    fn each_word_goes_to_its_node_or_is_named_as_left_behind(slot: SlotOfFile) {
        legacy::converts_every_field(&slot);
    }

    fn a_slot_becomes_the_same_rsav_file_with_or_without_a_slot_directory(onward: Onward) {
        legacy::converts_onward(&onward);
    }

    fn an_operation_reads_the_slot_that_is_named_or_the_only_one(reading: Reading) {
        legacy::reads_the_slot_that_is_meant(&reading);
    }

    fn an_edit_changes_the_words_of_its_path_and_no_others(edits: Edits) {
        legacy::follows_edits(&edits);
    }
}

/// The samples are too large to be seeds, and many of them were written by real engines.
#[test]
fn the_samples_have_the_findings_and_the_fields_of_their_words() {
    for file in seeds::files("sav") {
        legacy::gets_its_findings(&file);
        legacy::has_its_fields(&file);
        legacy::is_loaded_rightly_once_modernised(&file);
    }
}
