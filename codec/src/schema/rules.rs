//! The rules that a schema table sets, in an RSAV file and in a slot's lumps alike.

crate::define_rules! {
    WRONG_ROOT = "schema/wrong-root", Error, Value, Stated, "rsav.md#reading",
        "this RELOAD document is not the one expected here",
        "The root's name says what a document is. The engine only logs a wrong one, but an RSAV file \
         that breaks this rule also has none of a save's essential sections, so there is no game \
         in it to load. A save that has only been misnamed breaks `rsav/root-name` instead.",
        "check that the file was not renamed or overwritten";
    WRONG_TYPE = "schema/wrong-type", Error, Value, Stated, "rsav.md#reading",
        "a node holds the wrong type of value",
        "The engine converts the value without a word. It rounds a float, and mostly reads anything \
         else as 0 or as nothing.",
        "give it a value of the right type with `savecheck set`";
    ODD_TYPE = "schema/odd-type", Warning, Value, Stated, "rsav.md#reading",
        "a node holds a type of value that no engine writes there",
        "The engine ignores the value or converts it without loss, as it does a whole float or text \
         of digits in place of an integer. A trip through XML does this.",
        "give it a value of the right type with `savecheck set`";
    OUT_OF_RANGE = "schema/out-of-range", Error, Value, Stated, "rsav.md#reading",
        "a number is outside its range",
        "The engine skips an entry whose key is out of range, cuts any integer to 32 bits, and uses \
         other values unchecked. It then shows an error, reads outside its tables, or crashes, as \
         it does for a negative item or battle picture.",
        "correct it with `savecheck set`, or remove the entry with `savecheck unset`";
    UNUSUAL_VALUE = "schema/unusual-value", Warning, Value, Inferred, "rsav.md#reading",
        "a number is one that play does not produce",
        "The engine loads the save, and may then change the number, or show an error when it comes \
         to use it. Mostly a script, an editor or a changed byte has put it there.",
        "if it is not meant, correct it with `savecheck set`";
    UNUSED_VALUE = "schema/unused-value", Warning, Value, Observed, "rsav.md#reading",
        "a value that the engine does not use is of the wrong type or out of range",
        "The game plays as it would with the right value, but no engine wrote this one, so the \
         save has been edited or damaged.",
        "correct it with `savecheck set`, or remove it with `savecheck unset`";
    MISSING_SECTION = "schema/missing-section", Error, Value, Observed, "rsav.md#reading",
        "a node that the save cannot do without is missing",
        "The engine loads the save without it, and its next save makes the loss final.",
        "do not load it in the game; restore a backup";
    MISSING_NODE = "schema/missing-node", Warning, Value, Stated, "rsav.md#reading",
        "a node that is always written is missing",
        "The engine puts 0 or the game's default in its place.",
        "add it with `savecheck set`";
    HERO_DEFAULT = "schema/hero-default", Note, Value, Observed, "rsav.md#absent-is-not-zero",
        "a hero's value is left to the game",
        "The engine takes it from the hero's definition. A save converted from a legacy file leaves \
         out what only the game knows.",
        "nothing";
    REPEATED_NODE = "schema/repeated-node", Warning, Value, Stated, "rsav.md#reading",
        "a node or a key occurs twice",
        "The engine uses one of them, mostly the last, and the other is lost.",
        "remove the one you do not want with `savecheck unset`";
    UNKNOWN_NODE = "schema/unknown-node", Warning, Value, Stated, "rsav.md#reading",
        "a node is not in the specification",
        "The engine ignores it, and drops it at the next save. savecheck keeps it.",
        "if an engine wrote it, please contribute the save as a sample";
    OBSOLETE_NODE = "schema/obsolete-node", Note, Value, Stated, "rsav.md#versions",
        "a node is one that only old engines write",
        "Today's engine has no use for it, and drops it at the next save.",
        "nothing";
    MISPLACED_NODE = "schema/misplaced-node", Error, Layout, Ours, "slot.md#splitting-the-tree",
        "a node is in the wrong lump",
        "Each node has one lump. A reader that looks for it there will miss it.",
        "fix the program that wrote the slot";
}
