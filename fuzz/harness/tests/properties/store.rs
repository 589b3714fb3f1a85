//! Statements about saves on disk.

use savecheck_fuzz::oracles::store::{self, Medium, Search, Session, Writes};

properties! {
    cases = 256;

    fn a_store_is_a_map_from_numbers_to_slots(session: Session) {
        store::store(&session);
    }

    fn a_write_does_what_the_manual_says_or_leaves_a_whole_save(writes: Writes) {
        store::store_writes(&writes);
    }

    fn saves_are_found_where_the_specification_puts_them(search: Search) {
        store::store_search(&search);
    }
}

// The models are the same as above, so these show that the disk in memory acts as a real one does.
properties! {
    cases = 48;

    fn a_store_on_the_real_file_system_is_the_same_map(session: Session) {
        store::follows_session(&session, Medium::Real);
    }

    fn a_write_to_the_real_file_system_does_the_same(writes: Writes) {
        store::follows_writes(&writes, Medium::Real);
    }
}
