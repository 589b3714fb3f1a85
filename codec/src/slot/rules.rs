//! The rules of a slot directory.

crate::define_rules! {
    NO_MANIFEST = "slot/no-manifest", Error, Unreadable, Ours, "slot.md#the-manifest",
        "the slot has no manifest",
        "Without it, nothing shows whether the lumps are complete, undamaged and from one save.",
        "restore a backup; if you trust the lumps, `savecheck repair --new-manifest` makes one", repair;
    BAD_MANIFEST = "slot/bad-manifest", Error, Unreadable, Ours, "slot.md#the-manifest",
        "the manifest is damaged",
        "It does not match its own checksum, or lists something that cannot be a lump, so it cannot \
         vouch for the others.",
        "restore a backup; if you trust the lumps, `savecheck repair --new-manifest` makes a new one", repair;
    NEWER_VERSION = "slot/newer-version", Error, Unreadable, Ours, "slot.md#the-manifest",
        "the slot is of a newer format version",
        "The version rises only for a change that older readers would misread.",
        "update savecheck";
    MISSING_LUMP = "slot/missing-lump", Error, Unreadable, Ours, "slot.md#lumps",
        "a lump is missing",
        "What it held is gone.",
        "restore the file from a backup of the same save";
    CHANGED_LUMP = "slot/changed-lump", Error, Unreadable, Ours, "slot.md#the-manifest",
        "a lump is not the one that was saved",
        "Its size or checksum differs from the manifest's. It was damaged, edited, or copied from \
         another save.",
        "restore a backup; after an edit by hand, use `savecheck repair --new-manifest`", repair;
    UNLISTED_LUMP = "slot/unlisted-lump", Error, Unreadable, Ours, "slot.md#the-manifest",
        "a lump is not in the manifest",
        "It was not part of this save, and a reader that loads it would mix two saves.",
        "move it away; to make it part of the save, use `savecheck repair --new-manifest`", repair;
    AMBIGUOUS_NAME = "slot/ambiguous-name", Error, Unreadable, Ours, "slot.md#files",
        "two files have the same lump's name",
        "Names match in any letter case, so a reader cannot tell which is meant.",
        "move one of them away";
    TOO_MANY_FILES = "slot/too-many-files", Error, Unreadable, Ours, "limits.md#limits",
        "the slot has more files than savecheck reads",
        "A real slot has a few dozen.",
        "check that this is the folder you meant";
    BAD_LUMP = "slot/bad-lump", Error, Unreadable, Ours, "slot.md#lumps",
        "a lump does not have the layout of its kind",
        "Its length or its dimensions are impossible, so a reader would run past its end.",
        "fix the program that wrote the slot";
    BAD_SCRIPT_VALUE = "slot/bad-script-value", Error, Value, Ours, "slot.md#script-objects",
        "a script value is not exactly one thing",
        "An object is a string, an array or a record, and a value is a number or a reference. A \
         script that uses this one would fail.",
        "fix the program that wrote the slot";
    DANGLING_REFERENCE = "slot/dangling-reference", Error, Value, Ours, "slot.md#script-objects",
        "a reference leads to no object",
        "A script that follows it would fail.",
        "fix the program that wrote the slot";
    FRAME_WITHOUT_SCRIPT = "slot/frame-without-script", Error, Value, Ours, "slot.md#running-scripts",
        "a running script has a position but no script",
        "There is nothing to resume.",
        "fix the program that wrote the slot";
    DUPLICATE_GLOBAL_NAME = "slot/duplicate-global-name", Warning, Value, Ours, "slot.md#names-of-globals",
        "two globals have the same name",
        "Letter case and spaces do not count. Another game that asks for the name gets the first.",
        "write the names again from the game's script";
    NO_README = "slot/no-readme", Warning, Layout, Stated, "slot.md#lumps",
        "the slot has no README.TXT",
        "Nothing is lost, but someone who finds the folder is not told what it is.",
        "`savecheck repair` restores it, as does the next save", repair;
    INTERRUPTED_SAVE = "slot/interrupted-save", Warning, Layout, Ours, "slot.md#saving",
        "a save to this slot was interrupted",
        "Nothing is lost: the slot reads as the whole old save or the whole new one. A reader that \
         does not follow the journal may find it damaged.",
        "the next save tidies up, and `savecheck repair` writes a tidy copy", repair;
    FROM_NEWER_WRITER = "slot/from-newer-writer", Note, Value, Ours, "slot.md#compatibility",
        "the slot has a lump or a fix bit that savecheck does not know",
        "It is kept through load and save.",
        "nothing";
    STRAY_FILE = "slot/stray-file", Note, Layout, Stated, "slot.md#files",
        "a file is no part of the save",
        "savecheck never deletes it, but another writer may.",
        "keep your own files elsewhere";
}
