//! Statements about the operations that read, change, compare and convert values.

use savecheck_fuzz::oracles::tools::{
    self, Conversion, Export, Import, LegacyPair, Narrowing, Pair, Retouch, Sample, Session,
};

properties! {
    cases = 96;

    fn an_edit_is_refused_or_changes_what_it_says_and_get_gives_the_result(session: Session) {
        tools::follows_edits(&session);
    }

    fn diff_lists_exactly_the_values_that_differ(pair: Pair) {
        tools::lists_the_differences(&pair);
    }

    fn diff_refuses_a_path_that_no_save_could_have(narrowing: Narrowing) {
        tools::refuses_an_undefined_path(&narrowing);
    }

    fn what_a_legacy_file_lacks_reads_as_zero(pair: LegacyPair) {
        tools::compares_word_by_word(&pair);
    }

    fn globals_import_prints_the_globals_that_are_asked_for(import: Import) {
        tools::imports_globals(&import);
    }

    fn globals_export_writes_its_globals_and_leaves_the_rest_alone(export: Export) {
        tools::exports_globals(&export);
    }

    fn a_conversion_keeps_every_field_or_says_that_it_is_left_behind(conversion: Conversion) {
        tools::keeps_every_field(&conversion);
    }

    fn exported_json_holds_every_value_and_gives_the_same_bytes_back(sample: Sample) {
        tools::exports_its_values(&sample);
    }

    fn edited_json_gives_the_save_that_it_describes_or_the_line_of_its_mistake(retouch: Retouch) {
        tools::imports_or_names_the_line(&retouch);
    }
}
