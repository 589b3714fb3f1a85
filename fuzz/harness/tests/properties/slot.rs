//! Statements about slots.

use savecheck_fuzz::generate::slot::{HarmedSlot, OddSlot, SoundSlot};
use savecheck_fuzz::oracles::slot::{
    self, Calls, Damaged, Edited, FileName, NearLimit, TemporaryFile, TwoSlots,
};

properties! {
    cases = 64;

    fn a_slot_that_obeys_the_specification_conforms_and_gives_the_same_files(plan: SoundSlot) {
        slot::conforms_and_round_trips(&plan);
    }

    fn behind_right_checksums_a_slot_has_the_faults_of_its_values(plan: OddSlot) {
        slot::has_the_faults_of_its_values(&plan);
    }

    fn any_folder_gets_the_findings_and_values_that_the_specification_gives(case: HarmedSlot) {
        slot::is_judged_after_any_harm(&case);
    }

    fn damage_to_one_file_is_one_error_at_its_bytes(case: Damaged) {
        slot::reports_the_damage(&case);
    }

    fn an_upgrade_or_any_other_method_changes_what_it_says_and_nothing_else(calls: Calls) {
        slot::follows_calls(&calls);
    }

    fn an_edit_leaves_the_other_lumps_alone_and_the_manifest_right(case: Edited) {
        slot::follows_edits(&case);
    }

    fn get_and_diff_give_what_the_lumps_beside_the_state_hold(slots: TwoSlots) {
        slot::compares_and_gets(&slots);
    }

    fn a_name_is_a_lumps_only_if_it_is_spelt_as_the_table_has_it(name: FileName) {
        slot::knows_a_name(&name);
    }

    fn a_temporary_file_becomes_a_lump_and_comes_back_or_is_refused(file: TemporaryFile) {
        slot::converts_a_temporary_file(&file);
    }
}

#[test]
fn a_slot_at_a_limit_is_taken_and_one_past_it_is_refused() {
    for case in NearLimit::ALL {
        slot::stops_at_the_limit(&case);
    }
}
