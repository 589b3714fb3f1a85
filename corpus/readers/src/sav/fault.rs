//! The faults of the legacy SAV reader.

crate::fault::declare_faults! {
    StopsAtEmptySlot, "stops-at-empty-slot",
        "Reads no slot after the first empty one.";
    ShortEmptySlotRejected, "short-empty-slot-rejected",
        "Rejects a file that ends inside an empty slot.";
    CutSlotPadded, "cut-slot-padded",
        "Accepts a game that is cut short, and takes zeros for the rest.";
    UnknownVersionAsEmpty, "unknown-version-as-empty",
        "Takes a slot of an unknown version for an empty one.";
    OldMemoryKept, "old-memory-kept",
        "Reads the end of a slot of version 2, which holds only old memory.";
    TextEndsAtZero, "text-ends-at-zero",
        "Ends text at its first word that is 0.";
    WideCharacterCut, "wide-character-cut",
        "Takes the low byte of a word that is no character, and does not skip it.";
    BadNumberAsZero, "bad-number-as-zero",
        "Reads gold or experience that is no number as 0.";
    NegativeNumberRejected, "negative-number-rejected",
        "Does not allow a minus sign in gold or experience.";
    ExperienceUnchecked, "experience-unchecked",
        "Does not check that a hero's experience is a number.";
    HeroIdBias, "hero-id-bias",
        "Leaves in a hero's id the 1 that the file adds.";
    LastPartySlotSkipped, "last-party-slot-skipped",
        "Reads 40 party slots, and not 41.";
    MapUnchecked, "map-unchecked",
        "Accepts a negative map.";
    FollowersUnchecked, "followers-unchecked",
        "Checks the direction of the leader, but not those of the followers.";
    CameraCheckedInEveryMode, "camera-checked-in-every-mode",
        "Demands a first camera argument of 0 to 3 in every mode.";
    VehicleNpcOffByOne, "vehicle-npc-off-by-one",
        "Accepts a vehicle whose NPC is 300.";
    MarkerUnchecked, "marker-unchecked",
        "Takes any inventory marker that does not start with 0 for the 16-bit one.";
    OldestMarkerMissed, "oldest-marker-missed",
        "Looks for the items in the 16-bit tables under the marker 1, 1, 1.";
    SignedItemByte, "signed-item-byte",
        "Reads the item of an 8-bit inventory slot as signed.";
    MiddleSlotsLost, "middle-slots-lost",
        "Does not take slots 100 to 197 from `inv8` when `inv16_b` is all zeros.";
    LowHalfSignExtended, "low-half-sign-extended",
        "Does not mask the low half of a global before it adds the high half.";
    OldGlobalsUnsigned, "old-globals-unsigned",
        "Reads a global of 16 bits as unsigned.";
    ExtendedGlobalsOffByOne, "extended-globals-off-by-one",
        "Numbers the globals of `globals_ext` from 1024, and not from 1025.";
    TagsFromZero, "tags-from-zero",
        "Lists tags 0 and 1.";
    LastTagDropped, "last-tag-dropped",
        "Stops before tag 999.";
}
