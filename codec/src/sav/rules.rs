//! The rules of a legacy save.

crate::define_rules! {
    OTHER_GAME = "sav/other-game", Error, Foreign, Ours, "detection.md#other-files",
        "this `.sav` file is not an OHRRPGCE save",
        "Many games and emulators use this extension. No slot here is laid out as OHRRPGCE's are.",
        "check that this is the file you meant";
    TRUNCATED_SLOT = "sav/truncated-slot", Error, Layout, Stated, "sav.md#slots",
        "the file ends inside a used slot",
        "The engine loads the slot and takes zeros for all that is missing: items, globals, spells.",
        "restore a backup";
    ODD_LENGTH = "sav/odd-length", Warning, Layout, Inferred, "sav.md#slots",
        "the file ends inside a word",
        "The engine writes only whole words, so a byte was added or lost. The engine loads the file, \
         and misreads every value after that byte.",
        "restore a backup; `savecheck show` tells whether the values still make sense";
    FOOTER = "sav/footer", Warning, Layout, Inferred, "sav.md#slots",
        "bytes follow the last slot",
        "They are too few for a slot and do not start as one, so another program added them, as a \
         text editor adds a line end. The engine loads the slots before them.",
        "`savecheck repair` removes them", repair;
    ZEROED = "sav/zeroed", Warning, Layout, Inferred, "sav.md#slots",
        "zeros stand where a saved game began",
        "A crash or a power cut during saving can leave a file whose data never reached the disk. \
         The engine's menus show the slot as empty, and the player may save over what is left.",
        "restore a backup";
    UNKNOWN_VERSION = "sav/unknown-version", Error, Value, Stated, "sav.md#slots",
        "a slot has an unknown version",
        "The engine's menus show the slot as empty, and loading it fails.",
        "restore a backup; if only this word is damaged, `savecheck set` can make it 3";
    BAD_NUMBER = "sav/bad-number", Error, Value, Stated, "sav.md#text-and-numbers",
        "gold or experience is not a number",
        "These are stored as decimal text. The engine reads anything else as 0.",
        "correct it with `savecheck set`";
    BAD_CHARACTER = "sav/bad-character", Warning, Value, Stated, "sav.md#text-and-numbers",
        "text holds a word that is no character",
        "The engine skips such words, so a name or a number comes out shorter.",
        "correct it with `savecheck set`";
    OUT_OF_RANGE = "sav/out-of-range", Error, Value, Stated, "sav.md#values",
        "a number is outside its range",
        "The engine uses it unchecked. It crashes or reads out of bounds on such an item, battle \
         picture or vehicle's NPC, and shows errors for such a map or direction.",
        "correct it with `savecheck set`";
    CAMERA_HERO = "sav/camera-hero", Error, Value, Observed, "sav.md#values",
        "the camera follows a hero who is not in the line",
        "Today's engine reads out of bounds, and may crash. The releases that wrote legacy saves \
         stored 5, 10 or 15 for the heroes behind the leader, where today's expects 1, 2 or 3; \
         `savecheck repair` mends those three.",
        "with `savecheck set`, make it 0 for the leader, or 1 to 3";
    NEGATIVE_ID = "sav/negative-id", Warning, Value, Observed, "sav.md#values",
        "the id of a hero, a picture or a piece of equipment is negative",
        "The engine drops such a hero or armour, and cannot draw such a picture. For such a weapon \
         it shows errors in battle or in the equipment menu.",
        "correct it with `savecheck set`";
    UNUSUAL_VALUE = "sav/unusual-value", Warning, Value, Observed, "sav.md#values",
        "a direction, a camera mode or an item's count has no meaning",
        "The engine plays on. The hero's sprite does not turn, the camera stands still, or the \
         item is lost or gets a negative count.",
        "correct it with `savecheck set`";
    VEHICLE_STUCK = "sav/vehicle-stuck", Warning, Value, Observed, "sav.md#values",
        "the party rides a vehicle that has no speed",
        "The engine takes the speed from the save, so the party cannot move.",
        "with `savecheck set`, give `vehicle/speed` a value such as 4, or make `vehicle/active` 0";
    BAD_MARKER = "sav/bad-marker", Error, Value, Stated, "sav.md#the-inventory-marker",
        "the inventory marker is neither 0 nor 1",
        "The engine reads neither table, and the party has no items.",
        "with `savecheck set`, make it 1 for a save from voxhumana (2008) or later, and 0 for an \
         older one";
    INVENTORY_LOST = "sav/inventory-lost", Warning, Value, Observed, "sav.md#the-inventory-marker",
        "today's engine would lose items from this save",
        "Releases up to hasta-la-qb (2006) kept the items in a table that today's engine mistakes \
         for unused. Voxhumana and werewaffle (2008) did so for slots 100 to 197.",
        "`savecheck convert` and `savecheck repair` keep the items", repair;
    ITEM_BEYOND_SIZE = "sav/item-beyond-size", Warning, Value, Stated, "sav.md#the-inventory-marker",
        "an item is in a slot past the end of the inventory",
        "The engine leaves the item out of its next save.",
        "raise `inventory_size` with `savecheck set`";
    GLOBAL_SIGN_LOST = "sav/global-sign-lost", Warning, Value, Stated, "sav.md#globals",
        "today's engine would misread a negative global",
        "In releases up to hasta-la-qb (2006), globals had 16 bits. Today's engine takes them as \
         unsigned, so -1 becomes 65535.",
        "`savecheck convert` and `savecheck repair` keep the sign", repair;
    VERSION_2 = "sav/version-2", Warning, Value, Observed, "sav.md#slots",
        "a slot is of version 2",
        "The engine's menus never offer it, and if made to load it, the engine takes leftover memory \
         at its end for globals and items.",
        "`savecheck convert` takes only what is real";
    EMPTY_PARTY = "sav/empty-party", Warning, Value, Inferred, "sav.md#slots",
        "there is no hero in the party",
        "No game can be saved without one, so part of the slot has been wiped.",
        "restore a backup";
    LEFTOVERS = "sav/leftovers", Note, Value, Observed, "sav.md#slots",
        "an empty slot holds leftovers",
        "Deleting a save zeroes only its first word, DOS left old disk contents in skipped slots, \
         and releases up to hasta-la-qb (2006) wrote junk around exported globals. A script that \
         imports globals from the slot would read whatever is there.",
        "nothing; `savecheck globals import` with `--slot` prints what a script would read";
    NO_ACTIVE_HERO = "sav/no-active-hero", Warning, Value, Stated, "sav.md#states-that-stop-the-player",
        "every hero is in the reserve",
        "Loading moves no hero out of the reserve, so the player has none to see or to fight with. \
         A script that swaps heroes by position can leave the party so.",
        "swap a hero in from the load-game script, or restore an older save";
    PARTY_DEAD = "sav/party-dead", Note, Value, Stated, "sav.md#states-that-stop-the-player",
        "every active hero is dead",
        "The save loads, and the party can walk. The game ends at the next battle, or when a harm \
         tile, an item or a spell makes the engine look for a living hero.",
        "heal a hero in the load-game script, or raise the hero's `cur[0]` with `savecheck set`";
    CONTROL_SUSPENDED = "sav/control-suspended", Note, Value, Stated, "sav.md#states-that-stop-the-player",
        "the player's control is suspended",
        "The script that suspended it is not saved. After loading, the player cannot walk or open \
         the menu until another script resumes the control.",
        "nothing, if the load-game script resumes it; otherwise take 2 from `suspend` with \
         `savecheck set`";
    OFF_GRID = "sav/off-grid", Note, Value, Stated, "sav.md#states-that-stop-the-player",
        "the leader stands between tiles",
        "The rest of a step is not saved, and each new step is a whole tile, so the leader stays off \
         the grid. The engine's test for walls is wrong there. A game that moves its heroes by \
         script may mean this.",
        "nothing, if the game means it; otherwise make `x` and `y` multiples of 20 with `savecheck set`";
}
