//! The faults of the RELOAD reader.

crate::fault::declare_faults! {
    MagicUnchecked, "magic-unchecked",
        "Does not check that the file starts with `RELD`.";
    VersionUnchecked, "version-unchecked",
        "Does not check the format version.";
    HeaderLengthUnchecked, "header-length-unchecked",
        "Does not check that the header's length is 13.";
    TableOffsetIgnored, "table-offset-ignored",
        "Looks for the name table right after the root, wherever the header puts it.";
    VliSecondByteShift, "vli-second-byte-shift",
        "Puts the second byte of a VLI at bit 7, as LEB128 does, and not at bit 6.";
    VliThirdByteShift, "vli-third-byte-shift",
        "Moves on by 6 bits for every byte of a VLI, and so misreads one of three bytes.";
    VliSignIgnored, "vli-sign-ignored",
        "Ignores the sign bit of a VLI.";
    VliLengthUnchecked, "vli-length-unchecked",
        "Accepts a VLI of more than 10 bytes.";
    SizeUnchecked, "size-unchecked",
        "Does not compare a node's size with its contents.";
    UnknownTypeAsNone, "unknown-type-as-none",
        "Takes a node of an unknown type for one with no value.";
    UnsignedByte, "unsigned-byte",
        "Reads an integer of 1 byte as unsigned.";
    UnsignedShort, "unsigned-short",
        "Reads an integer of 2 bytes as unsigned.";
    LongCutTo32Bits, "long-cut-to-32-bits",
        "Keeps only the low 32 bits of an integer of 8 bytes.";
    FloatAsSingle, "float-as-single",
        "Keeps a float in 32 bits.";
    StringEndsAtZero, "string-ends-at-zero",
        "Ends a string at its first zero byte.";
    StringAsUtf8, "string-as-utf8",
        "Decodes strings as UTF-8, and replaces what is not.";
    ValueHidesChildren, "value-hides-children",
        "Takes a node with a value for a leaf, and drops its children.";
    DepthOffByOne, "depth-off-by-one",
        "Rejects a tree that has exactly as many levels as the limit allows.";
    NameIndexInByte, "name-index-in-byte",
        "Keeps a name index in one byte, so that it wraps at 256.";
    NameIndexUnchecked, "name-index-unchecked",
        "Gives the empty name to a node whose index is past the table's end.";
    EmptyNameRejected, "empty-name-rejected",
        "Rejects the name index 0.";
    CutNameAccepted, "cut-name-accepted",
        "Takes the bytes that are left when a name runs past the end of the file.";
    ZeroInName, "zero-in-name",
        "Accepts a name that holds a zero byte.";
    NameCaseFolded, "name-case-folded",
        "Takes names that differ only in letter case for one name.";
}
