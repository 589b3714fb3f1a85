//! Statements about games, their saves and their scripts.

use savecheck_fuzz::generate::game::StoredGame;
use savecheck_fuzz::oracles::game::{self, NamesCase, Reading, Release};

properties! {
    cases = 128;

    fn a_game_reads_as_its_plan_whichever_editor_stored_it(reading: Reading) {
        game::reads_as_planned(&reading);
    }

    fn a_save_gets_exactly_the_findings_that_its_game_and_an_update_call_for(release: Release) {
        game::game_checks(&release);
    }

    fn a_script_gives_the_names_that_it_declares_or_the_line_of_its_mistake(case: NamesCase) {
        game::names_values(&case);
    }

    fn a_game_has_not_changed_from_itself(stored: StoredGame) {
        game::game(&stored.file());
    }

    fn any_text_gives_the_same_names_in_every_encoding(text: String) {
        game::names(text.as_bytes());
    }
}

#[test]
fn each_limit_admits_what_is_at_it_and_refuses_one_more() {
    game::Limit::ALL
        .into_iter()
        .for_each(game::holds_at_its_limit);
}
