//! The rules of the RELOAD container.

crate::define_rules! {
    BAD_HEADER = "reload/bad-header", Error, Unreadable, Stated, "reload.md#header",
        "the header is not that of a RELOAD document",
        "The engine demands the magic RELD and a header length of 13, and stops with a fatal error \
         on anything else.",
        "restore a backup";
    UNKNOWN_VERSION = "reload/unknown-version", Error, Unreadable, Stated, "reload.md#header",
        "the RELOAD format version is not 1",
        "Every engine so far writes and reads version 1 only. This file is damaged, or comes from a \
         newer format.",
        "restore a backup; if a newer engine wrote it, update savecheck";
    TRUNCATED = "reload/truncated", Error, Unreadable, Observed, "reload.md#damage",
        "the file is cut short",
        "The names of the nodes come last. The engine loads a file that is cut among them without \
         complaint, ignores the nodes that lost their names, and the next save has no party and no \
         items. A cut earlier in the file makes it crash or refuse.",
        "do not load it in the game; `savecheck repair` keeps all that is whole, and points out any \
         sound copy beside it", repair;
    NODE_SIZE = "reload/node-size", Error, Layout, Stated, "reload.md#nodes",
        "a node's size does not match its contents",
        "The engine refuses to load such a save, and its menus, which trust the size, show wrong data.",
        "`savecheck repair` corrects a size when the rest of the node is sound", repair;
    BAD_TYPE = "reload/bad-type", Error, Unreadable, Stated, "reload.md#nodes",
        "a node has an unknown type code",
        "The type says how long the value is, so the node cannot be read. The engine refuses the file.",
        "restore a backup";
    STRING_LENGTH = "reload/string-length", Error, Unreadable, Observed, "reload.md#nodes",
        "a string's length is negative or runs past its node",
        "The engine allocates what the length says without looking, and crashes.",
        "restore a backup";
    CHILD_COUNT = "reload/child-count", Error, Layout, Observed, "reload.md#nodes",
        "a node's count of children is wrong",
        "The engine refuses the file, or cuts the count to 32 bits and drops children in silence.",
        "`savecheck repair` corrects a count when the children are sound", repair;
    NAME_INDEX = "reload/name-index", Error, Unreadable, Observed, "reload.md#name-table",
        "a node's name is not in the name table",
        "The engine gives the node an empty or a wrong name and goes on, so its data is lost.",
        "restore a backup";
    TABLE_OFFSET = "reload/table-offset", Error, Layout, Observed, "reload.md#header",
        "the header points away from the name table",
        "The engine finds no names, or wrong ones, and loads a game with nothing in it.",
        "`savecheck repair` corrects the offset when the table is sound", repair;
    BAD_TABLE = "reload/bad-table", Error, Unreadable, Observed, "reload.md#name-table",
        "the name table is malformed",
        "A count, a length or a name in the table is impossible. The engine crashes, or ignores the \
         nodes whose names it misreads.",
        "restore a backup";
    BYTE_INSERTED = "reload/byte-inserted", Error, Unreadable, Ours, "reload.md#one-cause",
        "a byte has been inserted",
        "Everything after it is out of place. The engine refuses the file, or misreads its names and \
         loads a game with parts missing.",
        "`savecheck repair` takes it out of a save", repair;
    BYTE_LOST = "reload/byte-lost", Error, Unreadable, Ours, "reload.md#one-cause",
        "a byte has been lost",
        "Everything after it is out of place. The engine refuses the file, or misreads its names and \
         loads a game with parts missing.",
        "`savecheck repair` puts it back, or drops the value that it was a part of", repair;
    BYTE_CHANGED = "reload/byte-changed", Error, Unreadable, Ours, "reload.md#one-cause",
        "a byte has changed, and what follows it is misread",
        "The byte said how long something is. The engine refuses the file, or misreads its names and \
         loads a game with parts missing.",
        "`savecheck repair` puts it right, or drops the value that is in doubt", repair;
    TOO_DEEP = "reload/too-deep", Error, Unreadable, Ours, "limits.md#limits",
        "nodes are nested deeper than savecheck reads",
        "Real saves are a few hundred levels deep at most. The engine recurses without limit and \
         crashes on a deep enough file.",
        "restore a backup";
    UNUSED_BYTES = "reload/unused-bytes", Warning, Layout, Observed, "reload.md#damage",
        "there are bytes that belong to no node and no name",
        "The engine skips a gap before the name table and anything after it. Nothing is lost, but no \
         engine writes such bytes.",
        "`savecheck repair` removes them", repair;
    PADDED_NUMBER = "reload/padded-number", Warning, Layout, Stated, "reload.md#nodes",
        "a number takes more bytes than it needs",
        "The engine reads it correctly, but always writes the shortest form. Another program wrote \
         this, or a byte has changed.",
        "`savecheck repair` rewrites it in the shortest form", repair;
    DUPLICATE_NAME = "reload/duplicate-name", Warning, Layout, Stated, "reload.md#name-table",
        "a name is in the name table twice",
        "The engine often looks nodes up by the index of a name's first copy, so nodes that use the \
         second can be invisible to it.",
        "`savecheck repair` merges the copies", repair;
}
