//! The faults of the slot reader.

crate::fault::declare_faults! {
    PendingIgnored, "pending-ignored",
        "Does not look in the folder `.pending`.";
    RemoveListIgnored, "remove-list-ignored",
        "Uses the files in `.pending`, but keeps those that its `.remove` lists.";
    CaseSensitiveFiles, "case-sensitive-files",
        "Finds a lump only if its file's name is in lower case.";
    AmbiguousNameAccepted, "ambiguous-name-accepted",
        "Picks one of two files whose names differ only in letter case.";
    ManifestChecksumUnchecked, "manifest-checksum-unchecked",
        "Does not check the manifest's own checksum.";
    VersionUnchecked, "version-unchecked",
        "Accepts a manifest of a later version.";
    ListedTwice, "listed-twice",
        "Accepts a manifest that lists a lump twice.";
    DeviceNameAccepted, "device-name-accepted",
        "Accepts a lump that is named like one of Windows's devices.";
    LumpSizeUnchecked, "lump-size-unchecked",
        "Does not compare a lump's size with the manifest's.";
    LumpCrcUnchecked, "lump-crc-unchecked",
        "Does not compare a lump's CRC-32 with the manifest's.";
    UnlistedLumpIgnored, "unlisted-lump-ignored",
        "Ignores a lump that the manifest does not list.";
    RequiredLumpUnchecked, "required-lump-unchecked",
        "Does not miss a required lump if the manifest lacks it too.";
    StrayRejected, "stray-rejected",
        "Rejects a slot that has a stray file.";
    UnknownLumpRejected, "unknown-lump-rejected",
        "Rejects a listed lump that is not in the lump table.";
    MapNumberLeadingZero, "map-number-leading-zero",
        "Takes a stray such as `map01_t.bin` for a lump.";
    OtherDocumentsUnread, "other-documents-unread",
        "Does not parse the RELOAD lumps that are not shares.";
    RootNameUnchecked, "root-name-unchecked",
        "Does not check the name of a lump's root.";
    TileCountUnchecked, "tile-count-unchecked",
        "Does not check that a map's tiles fill whole layers.";
    SlicesSkipped, "slices-skipped",
        "Leaves `slices.bin` out of the merge.";
    MisplacedNodeAccepted, "misplaced-node-accepted",
        "Accepts a node that the table gives to another lump.";
    ValueFromFirstCopy, "value-from-first-copy",
        "Takes a shared node's value from its first copy, and not from its home.";
    ChildrenUnsorted, "children-unsorted",
        "Leaves the children of a shared node in the order of their lumps.";
    OrderIgnored, "order-ignored",
        "Ignores the manifest's `layout/order`.";
    FirstOrderWins, "first-order-wins",
        "Takes the first of several orders for one node, and not the last.";
    AchievementsNotMoved, "achievements-not-moved",
        "Leaves `achievements` before a section that would be lost.";
}
