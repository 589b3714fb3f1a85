//! Statements about repair.

use savecheck_fuzz::oracles::repair::{legacy, slot, tag, tree};

properties! {
    cases = 256;

    fn each_entry_of_a_damaged_tag_save_is_kept_assumed_or_unparsed_as_specified(known: tag::Known) {
        tag::is_mended_as_specified(&known);
    }

    fn a_tag_save_keeps_each_entry_that_damage_has_left_alone(harmed: tag::Harmed) {
        tag::keeps_what_is_untouched(&harmed);
    }

    fn two_edits_side_by_side_give_no_entry_a_third_value(edits: tag::Neighbours) {
        tag::invents_no_value(&edits);
    }

    fn one_wrong_field_of_a_document_is_mended_and_lost_nodes_are_refused(known: tree::Known) {
        tree::is_mended_as_specified(&known);
    }

    fn a_document_keeps_each_node_that_damage_has_left_alone(harmed: tree::Harmed) {
        tree::keeps_what_is_untouched(&harmed);
    }
}

properties! {
    cases = 64;

    fn lost_names_come_back_where_the_schema_leaves_one_answer(lost: tree::LostNames) {
        tree::gets_its_names_back(&lost);
    }

    fn a_slot_needs_a_new_manifest_for_any_lump_that_has_changed(damaged: slot::Damaged) {
        slot::is_mended_as_specified(&damaged);
    }

    fn a_legacy_file_is_updated_and_loses_only_what_follows_its_whole_slots(damaged: legacy::Damaged) {
        legacy::is_mended_as_specified(&damaged);
    }
}
