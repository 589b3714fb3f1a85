//! Statements about repair.

use savecheck_fuzz::oracles::repair::{legacy, slot, tag, tree};
use savecheck_fuzz::oracles::salvage;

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

    fn a_cut_tag_save_takes_just_the_keys_that_it_lacks_from_an_older_one(saves: tag::WithOlder) {
        tag::takes_what_is_lost(&saves);
    }

    fn one_wrong_field_of_a_document_is_mended_and_lost_nodes_are_salvaged_or_refused(known: tree::Known) {
        tree::is_mended_as_specified(&known);
    }

    fn a_salvaged_save_has_its_progress_and_no_value_that_is_not_listed(wrecked: salvage::Wrecked) {
        salvage::salvage(&wrecked);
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

    fn a_damaged_lump_is_restored_salvaged_or_assumed_and_costs_no_other(damaged: slot::Damaged) {
        slot::is_mended_as_specified(&damaged);
    }

    fn a_legacy_file_is_updated_and_loses_only_what_a_cut_has_taken(damaged: legacy::Damaged) {
        legacy::is_mended_as_specified(&damaged);
    }
}
