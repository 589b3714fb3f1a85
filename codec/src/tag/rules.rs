//! The rules of a TAG save.

crate::define_rules! {
    TRUNCATED_ENTRY = "tag/truncated-entry", Error, Unreadable, Observed, "tag.md#damage",
        "the file ends inside an entry",
        "The save was cut short, or its last value was edited by hand; the bytes can be the same \
         either way. Chowdren's reader crashes on most such files and misreads the rest.",
        "restore a backup, or keep the whole entries with `savecheck repair`", repair;
    STALE_LENGTH = "tag/stale-length", Error, Layout, Observed, "tag.md#damage",
        "an entry's length does not match its contents",
        "Only the length says where an entry's integer ends. After an edit by hand that leaves it \
         stale, a reader takes a wrong value and loses its place in all that follows.",
        "`savecheck repair` corrects the length, or drops the entry if its value is in doubt; \
         `savecheck set` edits a value safely", repair;
    LENGTH_SPELLING = "tag/length-spelling", Error, Layout, Inferred, "tag.md#layout",
        "a length has a leading zero",
        "No known writer pads a length. The zero can be the only trace of a value before it that \
         lost its last digit.",
        "`savecheck repair` rewrites the length", repair;
    BAD_INTEGER = "tag/bad-integer", Error, Unreadable, Observed, "tag.md#layout",
        "an entry's integer is not a plain decimal number",
        "Writers spell an integer as digits in their shortest form, after an optional minus sign. \
         Readers disagree on what anything else is worth.",
        "`savecheck repair` drops the entry; `savecheck set` then adds it again", repair;
    DAMAGED_ENTRY = "tag/damaged-entry", Error, Unreadable, Stated, "tag.md#damage",
        "these bytes are not an entry",
        "An entry is a length, a space, a key, a NUL, a string, a NUL and an integer. A reader that \
         meets anything else crashes or loses the rest of the save.",
        "restore a backup, or keep the sound entries with `savecheck repair`", repair;
    TRAILING_BYTES = "tag/trailing-bytes", Error, Layout, Observed, "tag.md#damage",
        "a line end or padding follows the last entry",
        "Text editors add a final line end, and some transfers pad a file. Chowdren's reader takes \
         it for another entry and crashes.",
        "`savecheck repair` removes it", repair;
    BYTE_ORDER_MARK = "tag/byte-order-mark", Error, Layout, Inferred, "tag.md#damage",
        "a byte-order mark comes before the first entry",
        "A text editor saved the file as UTF-8. A reader takes the mark for part of the first length.",
        "`savecheck repair` removes it; check any accented keys afterwards", repair;
    DUPLICATE_KEY = "tag/duplicate-key", Warning, Value, Observed, "tag.md#layout",
        "two entries have the same key",
        "No known writer repeats a key. Chowdren's reader keeps the last entry, so the earlier \
         value is lost.",
        "`savecheck unset` removes both entries; `savecheck set` then adds the one you want";
    KEY_CASE = "tag/key-case", Warning, Value, Inferred, "tag.md#keys",
        "two keys differ only in letter case",
        "The game seems to keep its keys in lower case, so it would take the two for one key or \
         never look at one of them. An entry added by hand with the wrong case has this effect.",
        "remove the entry that you do not want with `savecheck unset`";
    EMPTY = "tag/empty", Warning, Value, Ours, "tag.md#damage",
        "the file has no bytes",
        "An empty file is a save with no entries, but it is also what a crash during saving leaves. \
         It holds no progress.",
        "restore a backup, or delete the file if it was never a save";
    WIDE_INTEGER = "tag/wide-integer", Warning, Value, Inferred, "tag.md#layout",
        "an integer does not fit in 32 bits",
        "Chowdren holds an integer in 32 signed bits, and the game's own range is not known. The \
         value will probably change when it is loaded.",
        "use `savecheck set` to give it a value from -2147483648 to 2147483647";
}
