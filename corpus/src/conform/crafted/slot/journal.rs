//! Slots in which a save was interrupted.

use savecheck_fuzz::reference::slot::lumps::{MANIFEST, VERSION};

use super::{Cases, Folder, small, with_global};

const RULE: &str = "slot/interrupted-save";
const PENDING: &str = "If there is a `.pending` folder";
const EXACTLY: &str = "names must match exactly";
const REMOVE: &str = ".pending/.remove";
const LUMP: &str = "globals.bin";

pub(super) fn add(cases: &mut Cases) {
    whole(cases);
    removals(cases);
    damaged(cases);
}

/// The slot with a later save's two files in one of the journal's folders.
fn with_later_save(slot: Folder, journal: &str) -> Folder {
    let later = with_global(6);
    let put = |slot: Folder, name| slot.with(&format!("{journal}/{name}"), later.bytes(name));
    [LUMP, MANIFEST].into_iter().fold(slot, put)
}

fn whole(cases: &mut Cases) {
    let mut group = cases.either("journal", RULE, &["ignores `.staging`", "are the journal"]);
    let staged = with_later_save(small(), ".staging");
    group.add(
        "staging",
        "A whole later save is in `.staging`, and does not count.",
        staged,
    );
    let about = "`.staging` lists a lump for removal, which does not count.";
    group.add(
        "staging-removal",
        about,
        small().with(".staging/.remove", LUMP),
    );

    let mut group = cases.either("journal", RULE, &[PENDING, "From here on, the save counts"]);
    let pending = with_later_save(small(), ".pending");
    group.add(
        "pending",
        "A whole later save is in `.pending`, and counts.",
        pending.clone(),
    );
    let half = pending.clone().renamed(".pending/globals.bin", LUMP);
    group.add(
        "half-moved",
        "The later save's lump has moved, and its manifest has not.",
        half,
    );
    let both = pending.with(".staging/globals.bin", with_global(7).bytes(LUMP));
    group.add("both", "There is a `.staging` beside `.pending`.", both);
    let only = small().renamed("tags.bin", ".pending/tags.bin");
    group.add(
        "only-pending",
        "A required lump is only in `.pending`.",
        only,
    );

    let mut group = cases.either("journal", RULE, &["Only a real folder counts"]);
    group.add(
        "file",
        "`.pending` is a file.",
        small().with(".pending", LUMP),
    );
}

fn removals(cases: &mut Cases) {
    let mut group = cases.either("journal", RULE, &[PENDING, "with an LF between names"]);
    let old = small().with(VERSION, [0; 4]).with("map3_m.bin", [0; 2]);
    let about = "Two lumps are not listed, and `.remove` names them.";
    group.add(
        "removal",
        about,
        old.with(REMOVE, "version.bin\nmap3_m.bin"),
    );
    let about = "`.remove` names a file that is gone already.";
    group.add("removal-done", about, small().with(REMOVE, VERSION));
    let replaced = with_later_save(small(), ".pending").with(REMOVE, LUMP);
    group.add(
        "removed-and-replaced",
        "`.remove` names a lump that `.pending` has too.",
        replaced,
    );

    let mut group = cases.either("journal", RULE, &[EXACTLY]);
    let about = "`.remove` names a lump in another letter case, and so removes nothing.";
    group.add(
        "removal-in-other-case",
        about,
        small().with(REMOVE, "GLOBALS.BIN"),
    );
}

/// The slot is sound but for its journal, so a reader that ignores the journal accepts these.
fn damaged(cases: &mut Cases) {
    let mut group = cases.rejected("journal", "slot/changed-lump", &[PENDING]);
    let changed = small().with(".pending/globals.bin", with_global(6).bytes(LUMP));
    group.add(
        "pending-without-manifest",
        "`.pending` has a changed lump and no manifest.",
        changed,
    );
    let mut group = cases.rejected("journal", "slot/missing-lump", &[PENDING]);
    group.add(
        "removes-a-listed-lump",
        "`.remove` names a listed lump.",
        small().with(REMOVE, LUMP),
    );
    let about = "The second name in `.remove` is that of a listed lump.";
    group.add(
        "removes-second",
        about,
        small().with(REMOVE, "version.bin\ntags.bin"),
    );
    let mut group = cases.rejected("journal", "slot/unlisted-lump", &[PENDING]);
    let about = "`.pending` has a lump that is not listed.";
    group.add(
        "pending-unlisted",
        about,
        small().with(".pending/version.bin", [0; 4]),
    );
    let mut group = cases.rejected("journal", "slot/ambiguous-name", &[EXACTLY]);
    let twin = small().with(".pending/GLOBALS.BIN", small().bytes(LUMP));
    group.add(
        "pending-in-other-case",
        "`.pending` has a lump in another letter case, so there are two.",
        twin,
    );

    let mut group = cases.rejected("journal", "slot/missing-lump", &["ignores `.staging`"]);
    let staged = small().renamed("tags.bin", ".staging/tags.bin");
    group.add(
        "only-staging",
        "A required lump is only in `.staging`.",
        staged,
    );
}
