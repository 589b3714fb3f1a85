//! Heroes, tags, and the text and the numbers that are spelt in words.

use savecheck_fuzz::reference::sav::at;

use super::{Cases, Slot, file};
use crate::conform::crafted::{AWKWARD_TEXTS, letters, slug};

const LAYOUT: &str = "counts from the start of a record";
const PARTY_SLOTS: &str = "one for each party slot";
const NUMBER: &str = "A number is text of";
const SKIPPED: &str = "A reader skips any word outside";

pub(super) fn add(cases: &mut Cases) {
    heroes(cases);
    names(cases);
    tags(cases);
    numbers(cases);
    bad_numbers(cases);
}

fn heroes(cases: &mut Cases) {
    let first = at::hero(0);
    let mut group = cases.accepted("party", &[PARTY_SLOTS]);
    for party_slot in [1, 3, 4, 39, 40] {
        let about = format!("A second hero is in party slot {party_slot}.");
        group.add(
            format!("slot-{party_slot}"),
            about,
            Slot::game().hero(party_slot, 9, "Bo"),
        );
    }
    let add_hero = |game: Slot, slot| game.hero(slot, 100 - slot as i64, &format!("Hero {slot}"));
    let full = (0..at::PARTY_SLOTS).fold(Slot::game(), add_hero);
    group.add("full", "Every party slot has a hero.", full);
    let about = "Party slot 0 is empty and holds stale data, and slot 2 has the hero.";
    group.add(
        "first-empty",
        about,
        Slot::game().hero(2, 9, "Bo").word(first.id, 0),
    );
    group.add(
        "twins",
        "Two heroes have the same id.",
        Slot::game().hero(1, 4, "Ada"),
    );
    let stale = Slot::game()
        .hero(1, -1, "Old")
        .text(at::hero(1).exp, "junk");
    group.add(
        "stale-number",
        "An empty party slot has experience that is no number.",
        stale,
    );
    let about = "The word after the last party slot's id is not 0.";
    group.add(
        "after-the-last",
        about,
        Slot::game().word(at::HERO_IDS.end, 5),
    );

    let mut group = cases.accepted("party", &[LAYOUT]);
    for id in [0, 255, 256, 32_766] {
        group.add(
            format!("id-{id}"),
            format!("A hero has the id {id}."),
            Slot::game().hero(0, id, "Ada"),
        );
    }
    for level in [0, 255, 256, 32_767, -1] {
        let game = Slot::game().word(first.level, level);
        group.add(
            format!("level-{}", slug(level)),
            format!("A hero has the level {level}."),
            game,
        );
    }
    let stats = Slot::game()
        .hero(1, 9, "Bo")
        .run(first.current_stats.start, 101..157);
    group.add(
        "stats",
        "Each word of two heroes' stats has a value of its own.",
        stats,
    );

    let mut group = cases.either("party", "sav/negative-id", &["`hero_id` | 0 or more"]);
    let about = "A party slot has a negative id, and so is empty.";
    group.add("negative-id", about, Slot::game().hero(1, -3, "Old"));
    let mut group = cases.either("party", "sav/empty-party", &["at least one hero"]);
    group.add(
        "nobody",
        "No party slot has a hero.",
        Slot::game().word(first.id, 0),
    );
}

fn names(cases: &mut Cases) {
    let name = at::hero(0).name;
    let named = |text: &[u8]| Slot::game().text(name.clone(), text);
    let mut group = cases.accepted("text", &["one character in each word"]);
    group.add("empty", "A hero's name is empty.", named(b""));
    let about = "A name fills its 17 words, and the next hero's follows it.";
    group.add(
        "longest",
        about,
        named(&letters(name.len())).hero(1, 9, "Bo"),
    );
    for (case, what, text) in AWKWARD_TEXTS {
        group.add(case, format!("A name has {what}."), named(text));
    }

    let mut group = cases.accepted("text", &[SKIPPED]);
    group.add(
        "zero-inside",
        "A name goes on after a 0.",
        named(b"A\0\0da"),
    );
    group.add("zero-first", "A name starts with a 0.", named(b"\0Ada"));
    let gold = Slot::game().text(at::GOLD, "\x001\x002\x003");
    group.add(
        "zero-in-number",
        "The gold has a 0 before each digit.",
        gold,
    );

    let mut group = cases.either("text", "sav/bad-character", &[SKIPPED]);
    for word in [256, 0x0141, -1, -0x80, -0x00bf] {
        let about = format!("A name has the word {word} between two letters.");
        group.add(
            format!("word-{}", slug(word)),
            about,
            named(b"A?a").word(name.start + 1, word),
        );
    }
    let about = "The gold has a word above 255 between two digits, whose low byte is a digit.";
    group.add(
        "word-in-number",
        about,
        Slot::game().word(at::GOLD.start + 1, 0x0135),
    );
}

fn tags(cases: &mut Cases) {
    let with_bits = |bits: &[usize]| {
        let mut game = Slot::game();
        for &bit in bits {
            game.words().put_bit(at::TAGS, bit, true);
        }
        game
    };
    let mut group = cases.accepted("tags", &[LAYOUT, "index.md: In a bit set"]);
    for tag in [2, 7, 8, 15, 16, 255, 256, 991, 992, 999] {
        group.add(slug(tag), format!("Tag {tag} is on."), with_bits(&[tag]));
    }
    group.add(
        "0-and-1",
        "Bits 0 and 1 are set, which are no tags.",
        with_bits(&[0, 1]),
    );
    let about = "Only one-time flags are on, which follow the tags.";
    group.add(
        "one-time-flags",
        about,
        with_bits(&[1000, 1001, 1002, 1023, 1024, 2031]),
    );
    group.add(
        "all",
        "Every bit is set.",
        with_bits(&Vec::from_iter(0..at::TAG_BITS)),
    );
}

fn numbers(cases: &mut Cases) {
    let mut group = cases.accepted("gold", &[NUMBER, "White space is a space"]);
    for gold in [0, -1, 32_768, 65_536, 16_777_217, i32::MAX, i32::MIN] {
        let game = Slot::game().text(at::GOLD, gold.to_string());
        group.add(slug(gold), format!("The gold is {gold}."), game);
    }
    let widest = format!("{:>25}", 987);
    #[rustfmt::skip]
    let spellings = [
        ("space", " 120"), ("spaces-and-minus", "  -120"), ("tab", "\t120"), ("leading-zeros", "0010"),
        ("line-ends", "\r\n\x0c120"), ("minus-zero", "-0"), ("many-zeros", "000000000000000000000012"),
    ];
    for (name, text) in spellings {
        let about = format!("The gold is spelt \"{}\".", text.escape_default());
        group.add(name, about, Slot::game().text(at::GOLD, text));
    }
    let filled = Slot::game().text(at::GOLD, widest);
    let filled = filled
        .word(at::GOLD.start - 1, b'1'.into())
        .word(at::GOLD.end, b'1'.into());
    group.add(
        "widest",
        "The gold fills its 25 words, and the words beside it are digits.",
        filled,
    );

    let hero = at::hero(0);
    let mut group = cases.accepted("experience", &[NUMBER]);
    let ends = Slot::game()
        .text(hero.exp, "-2147483648")
        .text(hero.exp_next, " 2147483647");
    group.add(
        "ends",
        "A hero's two numbers of experience are the ends of 32 bits.",
        ends,
    );
}

fn bad_numbers(cases: &mut Cases) {
    #[rustfmt::skip]
    const SPELLINGS: [(&str, &str); 17] = [
        ("empty", ""), ("only-space", " "), ("only-minus", "-"), ("plus", "+5"), ("letters", "abc"),
        ("letter-after", "12a"), ("space-after", "12 "), ("space-inside", "1 2"),
        ("space-after-minus", "- 5"), ("two-minuses", "--5"), ("fraction", "1.5"), ("exponent", "1e3"),
        ("underscore", "1_000"), ("above-32-bits", "2147483648"), ("below-32-bits", "-2147483649"),
        ("wraps-at-32-bits", "4294967301"), ("wraps-at-64-bits", "18446744073709551621"),
    ];
    // A sound game comes first, so that the file as a whole is known for a legacy save.
    let second = |game| file([Slot::game(), game]);
    let mut group = cases.rejected("gold", "sav/bad-number", &[NUMBER]);
    for (name, text) in SPELLINGS {
        let about = format!("The gold of the second game is spelt \"{text}\".");
        group.add(name, about, second(Slot::game().text(at::GOLD, text)));
    }
    for (name, byte) in [("vertical-tab", 0x0b), ("no-break-space", 0xa0)] {
        let about = format!("The gold of the second game starts with the character {byte}.");
        group.add(
            name,
            about,
            second(Slot::game().text(at::GOLD, [byte, b'5'])),
        );
    }
    group.add(
        "first-game",
        "The gold of the only game is `12a`.",
        Slot::game().text(at::GOLD, "12a"),
    );
    let about = "The gold has a letter after a 0, which does not end it.";
    group.add(
        "letter-after-zero",
        about,
        Slot::game().text(at::GOLD, "12\0a"),
    );

    let mut group = cases.rejected("experience", "sav/bad-number", &[NUMBER, PARTY_SLOTS]);
    for party_slot in [0, 4, 40] {
        let hero = at::hero(party_slot);
        for (field, words) in [("exp", hero.exp), ("exp_next", hero.exp_next)] {
            let game = Slot::game().hero(party_slot, 9, "Bo").text(words, "1x");
            let about = format!("The `{field}` of the hero in party slot {party_slot} is `1x`.");
            group.add(format!("{field}-of-{party_slot}"), about, game);
        }
    }
    let hero = at::hero(0);
    group.add(
        "empty",
        "A hero's `exp` is empty.",
        Slot::game().text(hero.exp.clone(), ""),
    );
    let about = "A hero's `exp` does not fit in 32 bits.";
    group.add(
        "above-32-bits",
        about,
        Slot::game().text(hero.exp.clone(), "2147483648"),
    );
    let about = "The last of the 26 words of a hero's `exp` is a letter.";
    group.add(
        "last-word",
        about,
        Slot::game().word(hero.exp.end - 1, b'x'.into()),
    );
}
