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
        "This is what the engine saves after it has loaded a file that was cut short.",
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
    SLICE_TYPE = "rsav/slice-type", Warning, Value, Stated, "rsav.md#slices",
        "a slice is of an unknown type",
        "The engine shows an error and makes it an empty container.",
        "correct the type with `savecheck set`";
    SLICE_HANDLE = "rsav/slice-handle", Warning, Value, Stated, "rsav.md#slices",
        "two slices have the same handle",
        "Scripts can reach only one of them.",
        "remove one handle with `savecheck unset`";
    EXTRA_OVERFLOW = "rsav/extra-overflow", Warning, Value, Inferred, "rsav.md#slices",
        "extra data has more values than its length",
        "The values past the length are lost.",
        "correct the length with `savecheck set`";
}
