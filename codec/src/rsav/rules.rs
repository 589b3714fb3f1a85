//! The rules of an RSAV save that its schema table cannot state.

crate::define_rules! {
    NEWER_VERSION = "rsav/newer-version", Warning, Value, Stated, "rsav.md#versions",
        "the save is of a newer format version",
        "An engine that knows only version 7 warns and goes on. savecheck checks it as version 7.",
        "update savecheck, and please contribute the save as a sample";
    NO_VERSION = "rsav/no-version", Warning, Value, Stated, "rsav.md#globals-only-saves",
        "the save has no version, so the game shows its slot as empty",
        "Only a save that holds nothing but exported globals lacks `ver`. The player cannot load this \
         one from the menu, and may save over it.",
        "add it with `savecheck set SAVE ver 7`";
    EMPTY_PARTY = "rsav/empty-party", Warning, Value, Observed, "rsav.md#rules-across-nodes",
        "there is no hero in the party",
        "The game loads with no message, and the player has no hero to see or to fight with. This \
         is what the engine saves after it has loaded a file that was cut short.",
        "restore an older save";
    BITS_LOST = "rsav/bits-lost", Warning, Value, Stated, "rsav.md#bit-sets",
        "a bit set does not match its count",
        "Bits that the data lacks load as off, and bits past the count are not loaded at all.",
        "correct the count with `savecheck set`";
    ITEM_BEYOND_SIZE = "rsav/item-beyond-size", Warning, Value, Stated, "rsav.md#rules-across-nodes",
        "an item is in a slot past the end of the inventory",
        "The engine skips the slot, and the item is gone at the next save.",
        "raise `inventory/size` with `savecheck set`";
    SCRIPT_ID = "rsav/script-id", Warning, Value, Stated, "rsav.md#versions",
        "a script trigger has no `id`",
        "Until June 2010 the node held the id as its own value. Today's engine reads only the child, \
         so the script will not run.",
        "add the `id` with `savecheck set`";
    VEHICLE_UNKNOWN = "rsav/vehicle-unknown", Warning, Value, Observed, "rsav.md#rules-across-nodes",
        "the party is riding, but the save does not say what",
        "The engine ignores a vehicle that has no id. The party is left on foot where the vehicle \
         was, perhaps at sea, with the riding tag still on.",
        "add `vehicle/id` with `savecheck set`";
    VEHICLE_STUCK = "rsav/vehicle-stuck", Error, Value, Observed, "rsav.md#rules-across-nodes",
        "the party is riding vehicle -1",
        "The engine loads the save, and the party cannot move.",
        "give `vehicle/id` its right value with `savecheck set`";
    SLICE_TYPE = "rsav/slice-type", Warning, Value, Observed, "rsav.md#slices",
        "a slice has no type, or an unknown type or class",
        "The player sees an error on loading. The slice becomes a container, which keeps its place \
         and its children but draws nothing itself.",
        "correct the type with `savecheck set`, or remove the class with `savecheck unset`";
    SLICE_HANDLE = "rsav/slice-handle", Warning, Value, Stated, "rsav.md#slices",
        "a slice's handle is invalid, or is another slice's too",
        "The slice is left with no handle, so scripts cannot reach it. The player sees an error on \
         loading, unless the only fault is that the handle's low 21 bits are 0.",
        "correct the handle with `savecheck set`, or remove it with `savecheck unset`";
    SLICE_TOO_LARGE = "rsav/slice-too-large", Error, Value, Observed, "rsav.md#slices",
        "an ellipse or a scaled sprite is too large to draw",
        "The engine makes an image of the slice's whole size, and crashes when it cannot.",
        "correct `w` or `h` with `savecheck set`";
    EXTRA_OVERFLOW = "rsav/extra-overflow", Error, Value, Observed, "rsav.md#slices",
        "extra data has more values than its length",
        "The engine writes the other values past the end of the array, over whatever is there. It \
         mostly crashes, while loading or as late as the next save.",
        "raise the length with `savecheck set`";
    SECTION_ORDER = "rsav/section-order", Error, Value, Observed, "rsav.md#the-order-of-sections",
        "a section comes after `achievements`",
        "The engine reads nothing after `achievements`, and says nothing. The game goes on without \
         the party, the tags or whatever else was there, and its next save makes the loss final.",
        "do not load it in the game; change any value with `savecheck set`, which puts \
         `achievements` last";
    ROOT_NAME = "rsav/root-name", Warning, Value, Observed, "rsav.md#reading",
        "the save's root is not named `rsav`",
        "The engine logs it and loads the save intact. Other programs may not know it for a save.",
        "load it in the game and save again";
    ABSENT_HERO = "rsav/absent-hero", Error, Value, Observed, "rsav.md#rules-across-nodes",
        "an active party slot has the hero id -1",
        "The engine adds a hero for any `id` that is there. This one is only half made, and the \
         engine crashes on the map.",
        "to leave the slot empty, remove its `id` with `savecheck unset`";
    CAMERA_TARGET = "rsav/camera-target", Error, Value, Observed, "rsav.md#rules-across-nodes",
        "the camera follows a hero who is not one of the four in the line",
        "The engine reads outside its table of walking heroes, and mostly crashes on the map.",
        "follow the leader with `savecheck set SAVE state/camera/arg1 0`";
    SCRIPT_NAME = "rsav/script-name", Warning, Value, Observed, "rsav.md#rules-across-nodes",
        "a script trigger has a `name`",
        "The engine cannot find a script by name, and then ignores the `id` too. The script does \
         not run, and the next save has the id 0.",
        "remove the `name` with `savecheck unset`";
    MAY_HANG = "rsav/may-hang", Warning, Value, Observed, "rsav.md#numbers-that-hang-the-game",
        "a number is so large that the game may hang",
        "The engine works through a level, a time or a slice's size one step at a time, and does \
         not answer the player until it is done.",
        "correct it with `savecheck set`";
    NO_ACTIVE_HERO = "rsav/no-active-hero", Warning, Value, Stated, "rsav.md#states-that-stop-the-player",
        "every hero is in the reserve",
        "Loading moves no hero out of the reserve, so the player has none to see or to fight with. \
         A script that swaps heroes by position can leave the party so.",
        "swap a hero in from the load-game script, or restore an older save";
    PARTY_DEAD = "rsav/party-dead", Note, Value, Stated, "rsav.md#states-that-stop-the-player",
        "every active hero is dead",
        "The save loads, and the party can walk. The game ends at the next battle, or when a harm \
         tile, an item or a spell makes the engine look for a living hero.",
        "heal a hero in the load-game script, or raise `party/slot[N]/stats/stat[0]/cur` with \
         `savecheck set`";
    CONTROL_SUSPENDED = "rsav/control-suspended", Note, Value, Stated, "rsav.md#states-that-stop-the-player",
        "the player's control is suspended",
        "The script that suspended it is not saved. After loading, the player cannot walk or open \
         the menu until another script resumes the control.",
        "nothing, if the load-game script resumes it; otherwise run \
         `savecheck unset SAVE script/suspend/player`";
    OFF_GRID = "rsav/off-grid", Note, Value, Stated, "rsav.md#states-that-stop-the-player",
        "the leader stands between tiles",
        "The rest of a step is not saved, and each new step is a whole tile, so the leader stays off \
         the grid. The engine's test for walls is wrong there. A game that moves its heroes by \
         script may mean this.",
        "nothing, if the game means it; otherwise make `x` and `y` multiples of 20 with `savecheck set`";
}
