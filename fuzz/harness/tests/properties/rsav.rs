//! Statements about RSAV saves.

use savecheck_fuzz::generate::{OddSave, SoundSave};
use savecheck_fuzz::oracles::rsav::{self, Calls};

properties! {
    cases = 256;

    fn a_save_that_obeys_the_specification_conforms_and_gives_the_same_file(save: SoundSave) {
        rsav::conforms_and_round_trips(&save);
    }

    fn any_tree_gets_the_findings_and_values_that_the_specification_gives(save: OddSave) {
        rsav::rsav_bytes(&save.bytes());
    }

    fn a_setter_changes_what_it_says_or_refuses_and_changes_nothing(calls: Calls) {
        rsav::follows_setters(&calls);
    }
}
