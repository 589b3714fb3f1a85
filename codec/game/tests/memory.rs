//! A game or a script of any shape takes at most 8 times its size plus 16 MB, or is refused.
//!
//! `SAVECHECK_SHAPE_MB` sets the size of the inputs, and `--nocapture` shows what each one took.

mod common;

use std::time::Instant;
use std::{env, fs};

use common::{HEADER, embedded, game, general, lump};
use savecheck_codec::limits as codec_limits;
use savecheck_codec::reload::{NodeId, Tree};
use savecheck_codec::rsav::Save;
use savecheck_codec::{HeroId, Value};
use savecheck_game::limits::{
    MAX_DECLARATIONS, MAX_DECLARED_BYTES, MAX_HEROES, MAX_INCLUDES, MAX_ITEMS, MAX_LUMPS,
    MAX_NAME_BYTES, MAX_SHOPS,
};
use savecheck_game::{Comparison, Error, Game, Names};

use Outcome::{Read, Refused};

const MB: usize = 1_000_000;

/// In Windows-1252 this is one byte, and in UTF-8 three.
const EURO: u8 = 0x80;

/// Words of `binsize.bin`.
const SHOP_ENTRY_SIZE: usize = 1;
const MAP_SIZE: usize = 4;
const NPC_SIZE: usize = 9;
const HERO_SIZE: usize = 10;
const ITEM_SIZE: usize = 12;

/// A `.dt0` record up to the end of its spell lists.
const HERO_BYTES: usize = 478;

#[derive(Clone, Copy)]
enum Outcome {
    Read,
    /// With a message that holds this text.
    Refused(&'static str),
}

fn size() -> usize {
    let megabytes = env::var("SAVECHECK_SHAPE_MB").map_or(2, |text| text.parse().unwrap());
    megabytes * MB
}

#[track_caller]
fn assert_within_budget(
    shape: &str,
    input: usize,
    expected: Outcome,
    work: impl FnOnce() -> Result<(), Error>,
) {
    let mut result = Ok(());
    let start = Instant::now();
    let peak = allocation_counter::measure(|| result = work()).bytes_max as usize;
    let time = start.elapsed();
    println!("{shape}: input {input}, peak {peak}, {time:.2?}");
    assert!(
        peak <= 8 * input + 16 * MB,
        "{shape}: {peak} bytes for {input}"
    );
    match expected {
        Read => result.expect(shape),
        Refused(why) => {
            let message = result.expect_err(shape).to_string();
            assert!(message.contains(why), "{shape}: {message}");
        }
    }
}

/// The game's own bytes count towards the peak.
#[track_caller]
fn assert_game(shape: &str, lumps: &[Vec<u8>], expected: Outcome) {
    let bytes = game(lumps);
    assert_within_budget(shape, bytes.len(), expected, || {
        Game::from_bytes(bytes.clone())?.fingerprints().map(drop)
    });
}

#[track_caller]
fn assert_script_file(shape: &str, text: &[u8], expected: Outcome) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("main.hss");
    fs::write(&path, text).unwrap();
    assert_within_budget(shape, text.len(), expected, || Names::open(&path).map(drop));
}

/// As a file, and embedded in a game.
#[track_caller]
fn assert_script(shape: &str, text: &[u8], expected: Outcome) {
    assert_script_file(shape, text, expected);
    assert_game(&format!("{shape}, embedded"), &[embedded(text)], expected);
}

/// `unit` as many times as fill an input.
fn filled(unit: &[u8]) -> Vec<u8> {
    unit.repeat(size() / unit.len())
}

fn numbered(count: usize, part: impl Fn(usize) -> Vec<u8>) -> Vec<u8> {
    (0..count).flat_map(part).collect()
}

fn tiny_lumps(count: usize) -> Vec<u8> {
    numbered(count, |index| lump(&format!("{index:x}"), b""))
}

/// `binsize.bin`, from each word's place and the size that it states.
fn record_sizes(stated: &[(usize, i16)]) -> Vec<u8> {
    let mut sizes = [[0; 2]; 16];
    for &(word, size) in stated {
        sizes[word] = size.to_le_bytes();
    }
    lump("binsize.bin", sizes.as_flattened())
}

/// Shops that each list 50 entries.
fn full_shops(count: usize) -> Vec<u8> {
    lump("g.sho", &[49, 0].repeat(20 * count))
}

/// A document in which `add` is called `count` times below the end of `path`.
fn document(path: &[&str], count: usize, add: impl Fn(&mut Tree, NodeId, i64)) -> Vec<u8> {
    let mut tree = Tree::new("root");
    let mut parent = tree.root().id();
    for name in path {
        parent = tree.append(parent, name, Value::Null);
    }
    for index in 0..count {
        add(&mut tree, parent, index as i64);
    }
    tree.encode().unwrap()
}

fn block(keyword: &str, pairs: &[u8]) -> Vec<u8> {
    [keyword.as_bytes(), b"(", pairs, b")\n"].concat()
}

/// `count` declarations whose names are padded with `padding` characters that grow in UTF-8.
fn declarations(count: usize, prefix: &str, padding: usize) -> Vec<u8> {
    numbered(count, |id| {
        let start = format!("{id},{prefix}{id:x}_");
        [start.as_bytes(), &vec![EURO; padding], b","].concat()
    })
}

#[test]
fn tiny_lumps_at_each_level() {
    let flood = tiny_lumps(size() / 10);
    let in_scripts = lump("g.hsp", &flood);
    let in_source = lump("g.hsp", &lump("source.lumped", &flood));
    assert_game("tiny lumps", &[flood], Refused("100000 lumps"));
    assert_game("tiny lumps in .hsp", &[in_scripts], Refused("100000 lumps"));
    assert_game("tiny sources", &[in_source], Refused("100000 lumps"));
    assert_game(
        "one lump repeated",
        &[filled(&lump("a", b""))],
        Refused("100000 lumps"),
    );
}

#[test]
fn three_full_containers() {
    let full = tiny_lumps(MAX_LUMPS - 10);
    let scripts = [lump("source.lumped", &full), full.clone()].concat();
    assert_game("full containers", &[full, lump("g.hsp", &scripts)], Read);
}

#[test]
fn a_folder_of_tiny_lumps() {
    let folder = tempfile::tempdir().unwrap();
    let mut input = 0;
    let mut write = |name: &str, data: &[u8]| {
        input += name.len() + data.len();
        fs::write(folder.path().join(name), data).unwrap();
    };
    write("g.gen", &[0; 1007]);
    write("g.dt0", b"");
    write("g.dt6", b"");
    write("g.t00", b"");
    write("g.hsp", &tiny_lumps(MAX_LUMPS));
    for index in 0..(size() / 1000).min(MAX_LUMPS - 5) {
        write(&format!("{index:X}"), b"");
    }
    assert_within_budget("folder", input, Read, || {
        Game::open(folder.path())?.fingerprints().map(drop)
    });
}

#[test]
fn many_maps_and_scripts() {
    let count = MAX_LUMPS - 10;
    let maps = numbered(count, |id| match id {
        0..100 => lump(&format!("g.t{id:02}"), b""),
        _ => lump(&format!("{id}.t"), b""),
    });
    let scripts = numbered(count, |id| lump(&format!("{id}.hsz"), b""));
    assert_game("maps and scripts", &[maps, lump("g.hsp", &scripts)], Read);
}

#[test]
fn tiny_records() {
    let ones = filled(&[1, 0]);
    for size in [1, 2, 4] {
        let heroes = [record_sizes(&[(HERO_SIZE, size)]), lump("g.dt0", &ones)];
        assert_game("tiny heroes", &heroes, Refused("2048 heroes"));
        let items = [record_sizes(&[(ITEM_SIZE, size)]), lump("g.itm", &ones)];
        assert_game("tiny items", &items, Refused("32768 items"));
    }
    let others = [
        record_sizes(&[(SHOP_ENTRY_SIZE, 1), (MAP_SIZE, 1), (NPC_SIZE, 1)]),
        full_shops(1),
        lump("g.stf", &ones[..size() / 3]),
        lump("g.map", &ones[..size() / 3]),
        lump("g.n00", &[&HEADER, &ones[..size() / 3]].concat()),
    ];
    assert_game("tiny shop entries, maps and NPCs", &others, Read);
}

#[test]
fn many_shops() {
    let lumps = [general(1, 32_768), full_shops(32_768)];
    assert_game("shops", &lumps, Refused("2048 shops"));
}

#[test]
fn many_names_and_triggers() {
    // Each of these control bytes is shown as four characters.
    let records = filled(&[[1, 0, 36, 0].as_slice(), &[1; 36]].concat());
    assert_game("triggers", &[lump("lookup1.bin", &records)], Read);
    assert_game("script names", &[lump("plotscr.lst", &records)], Read);
    for name in ["g.dt6", "g.tmn", "g.mn"] {
        assert_game(name, &[lump(name, &filled(&[0xe9, 0]))], Read);
    }
}

#[test]
fn a_long_prefix() {
    let lumps = [lump("archinym.lmp", &filled(&[0xff]))];
    assert_game("prefix", &lumps, Refused(".gen lump"));
}

#[test]
fn long_names_in_documents() {
    let text = filled(&[0xff]);
    let named = |path, name| {
        document(&[path], 1, |tree, parent, _| {
            tree.append(parent, name, text.as_slice());
        })
    };
    let hero = lump("heroes.reld", &named("hero", "name"));
    assert_game("hero's name", &[hero], Refused("1024 bytes"));
    let options = lump("general.reld", &named("saved_games", "savename"));
    assert_game("name of the saves", &[options], Refused("1024 bytes"));
}

#[test]
fn documents_of_tiny_nodes() {
    let bytes = document(&["rows", "y"], size() / 7, |tree, parent, _| {
        tree.append(parent, "zone", Value::Null);
    });
    for name in ["heroes.reld", "general.reld", "g.z00"] {
        assert_game(name, &[lump(name, &bytes)], Read);
    }
    let mut zero_tail = bytes;
    zero_tail.last_chunk_mut::<8>().unwrap().fill(0);
    assert_game(
        "zero tail",
        &[lump("g.z00", &zero_tail)],
        Refused("damaged"),
    );
}

#[test]
fn a_deep_document_with_many_faults() {
    let long_name = "\x01".repeat(codec_limits::MAX_NAME_BYTES);
    let path = vec![long_name.as_str(); codec_limits::MAX_DEPTH - 2];
    let mut bytes = document(&path, 100, |tree, parent, _| {
        tree.append(parent, "leaf", 0x55);
    });
    // A leaf's type comes before its value, and 9 is no type.
    for at in 1..bytes.len() - 1 {
        if bytes[at - 1..=at + 1] == [1, 0x55, 0] {
            bytes[at - 1] = 9;
        }
    }
    assert_game("deep faults", &[lump("g.z00", &bytes)], Refused("damaged"));
}

#[test]
fn many_heroes_and_spells() {
    let heroes = document(&[], size() / 10, |tree, parent, id| {
        tree.append(parent, "hero", id);
    });
    let lumps = [general(MAX_HEROES, 1), lump("heroes.reld", &heroes)];
    assert_game("hero nodes", &lumps, Read);

    let path = ["hero", "spell_lists", "list", "spells"];
    let spells = document(&path, size() / 18, |tree, parent, place| {
        let spell = tree.append(parent, "spell", place);
        tree.append(spell, "attack", 1);
    });
    assert_game("spells", &[lump("heroes.reld", &spells)], Read);
}

/// These lumps are read only for a save that needs them.
#[test]
fn many_pictures_achievements_and_maps() {
    let mut save = Save::new(HeroId(0)).unwrap();
    save.set("party/slot[0]/walkabout/pic", 1).unwrap();
    save.set("achievements/achievement[1]/value", 1).unwrap();
    let save = save.encode().unwrap();

    let numbered_nodes = |path: &[&str], name: &'static str| {
        document(path, size() / 10, |tree, parent, id| {
            tree.append(parent, name, id);
        })
    };
    let pictures = numbered_nodes(&["spritesets"], "spriteset");
    let achievements = numbered_nodes(&[], "achievement");
    let maps = numbered(MAX_LUMPS - 20, |map| match map {
        0..100 => lump(&format!("g.t{map:02}"), b""),
        _ => lump(&format!("{map}.t"), b""),
    });
    let records = [record_sizes(&[(MAP_SIZE, 1)]), lump("g.map", &filled(b"a"))];
    for (shape, lumps) in [
        ("pictures", lump("walkabouts.rgfx", &pictures)),
        ("achievements", lump("achievements.reld", &achievements)),
        ("map bounds", [maps, records.concat()].concat()),
    ] {
        let bytes = game(&[lumps]);
        assert_within_budget(shape, bytes.len(), Read, || {
            let game = Game::from_bytes(bytes.clone())?;
            let comparison = Comparison {
                game: Some(&game),
                ..Comparison::default()
            };
            comparison.check_rsav(&save).map(drop)
        });
    }
}

#[test]
fn scripts_of_tiny_tokens() {
    assert_script("letters", &filled(b"a,"), Read);
    assert_script("brackets", &filled(b"("), Read);
    assert_script("lines", &filled(b"a\r"), Read);
    assert_script("strings", &filled(b"\""), Read);
}

#[test]
fn scripts_that_grow_in_utf_8() {
    let token = filled(&[EURO]);
    assert_script("one token", &token, Read);
    let malformed = ["\u{feff}".as_bytes(), &token].concat();
    assert_script("malformed UTF-8", &malformed, Read);
    let name = block("define constant", &[b"1,tag:", &token[..]].concat());
    assert_script("one name", &name, Refused("1024 bytes"));
}

#[test]
fn floods_of_declarations() {
    for keyword in ["define constant", "global variable"] {
        let text = block(keyword, &filled(b"1,a,"));
        assert_script(keyword, &text, Refused("100000 constants and globals"));
    }
    let padding = MAX_NAME_BYTES / 3 - 10;
    let long = block(
        "define constant",
        &declarations(size() / padding, "tag:", padding),
    );
    assert_script("long names", &long, Refused("4194304 bytes"));
}

#[test]
fn as_many_constants_as_are_allowed() {
    let most_padding = (MAX_DECLARED_BYTES / MAX_DECLARATIONS - 15) / 3;
    for padding in [0, most_padding] {
        let pairs = declarations(MAX_DECLARATIONS, "tag:", padding);
        assert_script("most constants", &block("define constant", &pairs), Read);
    }
}

#[test]
fn floods_of_includes() {
    let text = filled(b"include,a.hsi\n");
    assert_script_file("includes", &text, Refused("10000 includes"));
    let most = b"include,a.hsi\n".repeat(MAX_INCLUDES);
    assert_script_file("most includes", &most, Read);
    let long = [b"include,", &filled(b"./")[..]].concat();
    assert_script_file("long include", &long, Refused("1024 bytes"));
    assert_within_budget("includes, parsed", text.len(), Read, || {
        Names::parse(&text).map(drop)
    });
}

/// The 16 MB are for all the caps together, not for each.
#[test]
fn everything_at_its_cap() {
    let sizes = record_sizes(&[(ITEM_SIZE, 4), (HERO_SIZE, HERO_BYTES as i16)]);
    let distinct = declarations(MAX_DECLARATIONS / 2, "", 0);
    let repeated = b"1,a,".repeat(MAX_DECLARATIONS / 2);
    let lumps = [
        general(MAX_HEROES, MAX_SHOPS),
        sizes,
        full_shops(MAX_SHOPS),
        lump("g.dt0", &[b'a', 0].repeat(HERO_BYTES / 2 * MAX_HEROES)),
        lump("g.itm", &[1, 0, b'a', 0].repeat(MAX_ITEMS)),
        embedded(&block("global variable", &[distinct, repeated].concat())),
        tiny_lumps(MAX_LUMPS - 20),
    ];
    assert_game("everything", &lumps, Read);
}
