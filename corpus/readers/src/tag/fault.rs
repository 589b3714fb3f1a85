//! The faults of the TAG reader.

crate::fault::declare_faults! {
    PrefixUnknown, "prefix-unknown",
        "Does not know the prefix `ASSBF1.0`, and so rejects a file that has it.";
    PrefixRequired, "prefix-required",
        "Rejects a file that does not start with `ASSBF1.0`.";
    PrefixVersionUnchecked, "prefix-version-unchecked",
        "Skips 8 bytes of any file that starts with `ASSBF`.";
    ByteOrderMarkSkipped, "byte-order-mark-skipped",
        "Skips a UTF-8 byte-order mark.";
    FinalLineEndIgnored, "final-line-end-ignored",
        "Accepts white space after the last entry.";
    LengthLeadingZero, "length-leading-zero",
        "Accepts a length with a leading zero.";
    LengthInByte, "length-in-byte",
        "Keeps a length in one byte, so that it wraps at 256.";
    ShortLastEntry, "short-last-entry",
        "Takes the bytes that are left when a length runs past the end of the file.";
    BadEntryEndsFile, "bad-entry-ends-file",
        "Stops at the first entry that it cannot read, and accepts those before it.";
    ExtraZeroIgnored, "extra-zero-ignored",
        "Uses the first three parts of an entry that has more.";
    EmptyKeyRejected, "empty-key-rejected",
        "Rejects an empty key.";
    EmptyIntegerIsZero, "empty-integer-is-zero",
        "Reads an empty integer as 0.";
    IntegerPlusSign, "integer-plus-sign",
        "Accepts a plus sign before an integer.";
    IntegerLeadingZero, "integer-leading-zero",
        "Accepts an integer with a leading zero.";
    MinusZero, "minus-zero",
        "Accepts the integer `-0`.";
    MinusSignDropped, "minus-sign-dropped",
        "Skips the minus sign of an integer, and forgets to apply it.";
    IntegerWraps, "integer-wraps",
        "Keeps an integer in 32 bits, so that a larger one wraps.";
    IntegerAsDouble, "integer-as-double",
        "Keeps an integer in a double, which rounds one of more than 53 bits.";
    TextAsUtf8, "text-as-utf8",
        "Decodes keys and strings as UTF-8, and replaces what is not.";
    KeyLowerCased, "key-lower-cased",
        "Turns keys to lower case.";
    StringTrimmed, "string-trimmed",
        "Trims white space from both ends of a string.";
    EntriesSorted, "entries-sorted",
        "Lists the entries in the order of their keys.";
    RepeatedKeyReplaces, "repeated-key-replaces",
        "Lets an entry replace an earlier one with its key, where both must be listed.";
}
