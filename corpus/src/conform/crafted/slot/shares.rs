//! What a share is, and which nodes each may hold.

use savecheck_fuzz::generate::least_node;
use savecheck_fuzz::reference::Value;
use savecheck_fuzz::reference::reload::encode;
use savecheck_fuzz::reference::slot::lumps::{self, EXTRA, GEN};
use savecheck_fuzz::reference::table::RSAV;

use super::files::stem;
use super::{Cases, Folder, game, optional_lumps, small};
use crate::conform::crafted::tree::{add_slice, parent, set, small_save};
use crate::conform::respell::{Part, Sound};

const DOCUMENT: &str = "whose root is named `rsav`";
const OTHER_DOCUMENTS: &str = "The other RELOAD lumps each have a table";
const OWN_LUMP: &str = "appears in any other lump than its own";
const NEEDLESS_COPY: &str = "It is also an error if a lump has a copy";

pub(super) fn add(cases: &mut Cases) {
    documents(cases);
    every_lump(cases);
    misplaced(cases);
    copies(cases);
}

fn documents(cases: &mut Cases) {
    let optional = optional_lumps().into_iter();
    let documents = optional.filter(|(name, _)| lumps::table_of(name).is_some());
    let required = ["globals.bin", "tags.bin"].map(|name| (name, small().bytes(name)));
    for (name, bytes) in required.into_iter().chain(documents) {
        let is_share = lumps::kind(name).is_some_and(|lump| lump.is_share());
        let quotes = [if is_share { DOCUMENT } else { OTHER_DOCUMENTS }];
        let sound = Sound::new(bytes);

        let mut root = sound.document.root.clone();
        root.name.make_ascii_uppercase();
        let about = format!("The root of `{name}` has its name in upper case.");
        let mut group = cases.rejected("document", "schema/wrong-root", &quotes);
        group.add(
            format!("root-of-{}", stem(name)),
            about,
            small().with_listed(name, encode(&root)),
        );

        let about = format!("The root of `{name}` has a wrong size, and the manifest is true.");
        let slot = small().with_listed(name, sound.with_size_changed(0, 1));
        let mut group = cases.rejected("document", "reload/node-size", &quotes);
        group.add(format!("size-in-{}", stem(name)), about, slot);
    }

    let mut group = cases.rejected(
        "document",
        "reload/truncated",
        &[DOCUMENT, "consists of that root alone"],
    );
    group.add(
        "no-bytes",
        "A share with nothing to hold has no bytes.",
        small().with_listed("tags.bin", ""),
    );
    let mut cut = small().bytes("globals.bin");
    cut.pop();
    group.add(
        "cut",
        "A share lacks its last byte, and the manifest is true.",
        small().with_listed("globals.bin", cut),
    );

    let sound = Sound::new(small().bytes("globals.bin"));
    let mut group = cases.either("document", "reload/padded-number", &[DOCUMENT]);
    let padded = sound.with_padding(Part::NameIndex(1), 2);
    group.add(
        "padded",
        "A share has a padded VLI.",
        small().with_listed("globals.bin", padded),
    );
}

fn every_lump(cases: &mut Cases) {
    let mut save = small_save();
    #[rustfmt::skip]
    let values = [
        ("state/damage_cap", 999), ("state/level_cap", 50), ("script/strings/string/x", 8),
        ("maps/map/npcs/npc/x", 20), ("inventory/slots/slot/num", 3), ("shops/shop/slots/slot/stock", 2),
        ("maps/map/npcs/npc/pool", 1), ("maps/map/npcs/npc/z", 6), ("vehicle/id", 1),
        ("achievements/achievement/value", 4),
    ];
    for (path, value) in values {
        set(&mut save, path, value);
    }
    set(&mut save, "game_client", "crafted");
    set(&mut save, "party/slot/name", &b"Zo\xeb\0"[..]);
    set(&mut save, "party/slot/exp_mult", 0.2);
    add_slice(&mut save, "Text").add("s", "Hello");
    let quotes = [
        "assigns each node to a lump",
        "The exceptions are the five shared nodes",
        "holds a part of the save's RSAV tree",
        "Any other lump that holds a descendant",
        "maps/map/npcs/npc",
        "That includes its `pool`",
        "rsav.md: Lump | This is the file",
    ];
    let mut group = cases.accepted("shares", &quotes);
    group.add(
        "every-share",
        "Every share has a node, and every section is there.",
        Folder::of(save),
    );
}

/// Each node stays in its own lump too, so that nothing is missing.
fn misplaced(cases: &mut Cases) {
    #[rustfmt::skip]
    let places = [
        ("ver", "state.bin"), ("party", "tags.bin"), ("party", EXTRA), ("tags", "onetime.bin"),
        ("shops", "slices.bin"), ("slices", EXTRA), ("achievements", "heroes.bin"),
        ("state/gold", "gen.bin"), ("state/gold", EXTRA), ("state/playtime", "state.bin"),
        ("state/camera/x", "gen.bin"), ("state/camera/mode", "state.bin"), ("state/camera/arg4", EXTRA),
        ("script/globals", "gen.bin"), ("script/backdrop", "globals.bin"), ("script/strings", "globals.bin"),
        ("script/suspend", "plotstrings.bin"), ("inventory/size", "inventory.bin"), ("inventory/slots", "gen.bin"),
    ];
    let mut group = cases.rejected("misplaced", "schema/misplaced-node", &[OWN_LUMP]);
    for (path, lump) in places {
        let slot = game().with_share(lump, |root| {
            *root.ensure(path) = least_node(&RSAV, RSAV.row(path))
        });
        let name = format!("{}-in-{}", path.replace('/', "-"), stem(lump));
        group.add(name, format!("`{lump}` has a `{path}`."), slot);
    }
}

fn copies(cases: &mut Cases) {
    #[rustfmt::skip]
    let places = [
        ("state", "tags.bin"), ("state", "globals.bin"), ("script", "state.bin"), ("inventory", "state.bin"),
        ("inventory", "plotstrings.bin"),
    ];
    let mut group = cases.rejected("misplaced", "schema/misplaced-node", &[NEEDLESS_COPY]);
    for (path, lump) in places {
        let slot = game().with_share(lump, |root| _ = root.add(path, Value::Null));
        group.add(
            format!("empty-{path}-in-{}", stem(lump)),
            format!("`{lump}` has an empty `{path}`."),
            slot,
        );
    }

    let quotes = [OWN_LUMP, "Each of the others goes to the home"];
    let mut group = cases.rejected("misplaced", "schema/misplaced-node", &quotes);
    for path in ["state", "script", "inventory"] {
        let slot = game().with_share(GEN, |root| _ = root.add(path, Value::Null));
        let about = format!("`gen.bin` has a second `{path}`, and is not its home.");
        group.add(format!("second-{path}-in-gen"), about, slot);
    }

    let mut group = cases.accepted("shares", &[NEEDLESS_COPY]);
    let in_extra = game().with_share(EXTRA, |root| {
        let state = parent("state", [parent("camera", [])]);
        root.children
            .extend([state, parent("script", []), parent("inventory", [])]);
    });
    group.add(
        "copies-in-extra",
        "`extra.bin` has an empty copy of each shared node.",
        in_extra,
    );
    let slot = game().with_share("plotstrings.bin", |root| _ = root.ensure("script"));
    let about = "`plotstrings.bin` has an empty `script`, below which the table gives it a node.";
    group.add("empty-copy", about, slot);
}
