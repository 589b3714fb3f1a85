//! Runs every command on saves of awkward shapes, under caps that the system enforces.
//!
//! Memory is capped at 12 times the input plus 32 MB. Output and processor time are capped in
//! proportion to the input too. [`settings`] says what a plain `cargo test` runs; the full test is
//!
//! ```sh
//! SAVECHECK_SCALE_MB=100 cargo test --release -p savecheck --test scale
//! ```

#![cfg(unix)]

mod capped;
mod cases;
mod documents;
mod saves;
mod settings;
mod shapes;
mod workspace;

use savecheck_codec::limits::MAX_REORDERED_NODES;

use capped::{Caps, Outcome};
use cases::Case;
use settings::Settings;
use shapes::Shape;
use workspace::Workspace;

/// Makes a test of each shape. Its place in the list picks its share of a short run.
macro_rules! tests {
    ($($name:ident: $shape:expr,)*) => {
        const NAMES: &[&str] = &[$(stringify!($name)),*];
        $(
            #[test]
            fn $name() {
                run_shape(stringify!($name), $shape);
            }
        )*
    };
}

tests! {
    tag_tiny_keys: Shape::tag(saves::tiny_keys),
    tag_long_key: Shape::tag(saves::long_key),
    tag_long_string: Shape::tag(saves::long_string),
    tag_duplicates: Shape::tag(saves::duplicate_keys),
    tag_damaged: Shape::damaged_tag(saves::damaged_entries),

    reload_deep: Shape::reload(documents::DEEP),
    reload_deep_and_wide: Shape::reload(documents::DEEP_AND_WIDE),
    reload_tiny_nodes: Shape::reload(documents::TINY_NODES),
    reload_many_names: Shape::reload(documents::MANY_NAMES),
    reload_long_string: Shape::reload(documents::LONG_STRING),

    rsav_deep: Shape::rsav(documents::DEEP).unmendable(),
    rsav_deep_and_wide: Shape::rsav(documents::DEEP_AND_WIDE).unmendable(),
    rsav_tiny_nodes: Shape::rsav(documents::TINY_NODES).unmendable(),
    rsav_many_names: Shape::rsav(documents::MANY_NAMES).unmendable(),
    rsav_long_string: Shape::rsav(documents::LONG_STRING).unmendable(),
    rsav_duplicates: Shape::rsav(documents::DUPLICATES).unmendable(),
    rsav_bit_set: Shape::rsav(documents::BIT_SET),
    rsav_slices: Shape::rsav(documents::SLICES),
    rsav_long_hero_name: Shape::rsav(documents::LONG_HERO_NAME),
    rsav_long_list: Shape::rsav(documents::LONG_LIST),
    rsav_many_keys: Shape::rsav(documents::MANY_KEYS).unmendable(),
    rsav_out_of_order: Shape::rsav(documents::OUT_OF_ORDER)
        .unmendable()
        .too_much_for_a_slot(MAX_REORDERED_NODES),

    slot_deep: Shape::slot(documents::DEEP),
    slot_deep_and_wide: Shape::slot(documents::DEEP_AND_WIDE),
    slot_tiny_nodes: Shape::slot(documents::TINY_NODES),
    slot_many_names: Shape::slot(documents::MANY_NAMES),
    slot_long_string: Shape::slot(documents::LONG_STRING),
    slot_duplicates: Shape::slot(documents::DUPLICATES),
    slot_bit_set: Shape::slot(documents::BIT_SET),
    slot_slices: Shape::slot(documents::SLICES),
    slot_many_objects: Shape::lumps(saves::many_objects, "scriptobjs.bin"),
    slot_shared_array: Shape::lumps(saves::shared_array, "scriptobjs.bin"),
    slot_long_global_name: Shape::lumps(saves::long_global_name, "names.bin"),
    slot_map_state: Shape::lumps(saves::map_state, "map0_z.bin"),

    legacy_many_slots: Shape::legacy(saves::many_slots),
    legacy_full_slots: Shape::legacy(saves::full_slots),
}

#[test]
fn large_games_and_scripts() {
    let settings = Settings::from_environment();
    // The shape only says which format `small` has.
    let shape = Shape::rsav(documents::LONG_STRING);
    run_cases("games", &shape, &cases::of_games(), &settings);
}

fn run_shape(name: &str, shape: Shape) {
    let settings = Settings::from_environment();
    let mut turn = NAMES.iter().position(|other| *other == name).unwrap();
    let mut cases = cases::of(&shape);
    cases.retain(|case| {
        turn += 1;
        settings.picks(turn, &case.line)
    });
    run_cases(name, &shape, &cases, &settings);
}

fn run_cases(name: &str, shape: &Shape, cases: &[Case], settings: &Settings) {
    // Only a run that the user has narrowed may leave a shape with no case.
    assert!(
        !cases.is_empty() || settings.is_narrowed,
        "{name} has no case"
    );
    let workspace = Workspace::new(shape, settings);
    let mut failures = Vec::new();
    for case in cases {
        let input = workspace.prepare(&case.line);
        let caps = Caps::for_input(input, settings);
        let outcome = capped::run(&case.line, workspace.path(), caps, settings);
        if let Some(usage) = &outcome.usage {
            let output = outcome.output;
            println!("usage\t{name}\t{}\t{input}\t{output}\t{usage}", case.line);
        }
        if let Err(reason) = judge(case, &outcome, caps) {
            failures.push(format!("{name}: `{}`: {reason}", case.line));
        }
        workspace.remove_results();
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn judge(case: &Case, outcome: &Outcome, caps: Caps) -> Result<(), String> {
    let complaint = &outcome.complaint;
    if outcome.output > caps.output {
        return Err(format!("wrote more than {} bytes", caps.output));
    }
    if outcome.status.code() != Some(case.code) {
        let status = outcome.status;
        let code = case.code;
        return Err(format!("expected {code}, found {status}: {complaint:?}"));
    }
    match case.limit {
        Some(limit) if !complaint.contains(&limit.to_string()) => {
            Err(format!("refused without stating {limit}: {complaint:?}"))
        }
        _ => Ok(()),
    }
}

/// If the system ignored the cap, every other test would pass whatever the program took.
#[test]
#[cfg(target_os = "linux")]
fn the_cap_on_memory_is_enforced() {
    let mut settings = Settings::from_environment();
    settings.size = 8 * settings::MB;
    let shape = Shape::tag(saves::long_string);
    let workspace = Workspace::new(&shape, &settings);
    let line = "get save hp";
    let input = workspace.prepare(line);
    let mut caps = Caps::for_input(input, &settings);
    let succeeds = |caps| {
        let outcome = capped::run(line, workspace.path(), caps, &settings);
        outcome.status.success()
    };
    assert!(succeeds(caps));
    caps.memory = input / 2;
    assert!(!succeeds(caps));
}
