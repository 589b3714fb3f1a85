//! A save that is made from nothing, as an engine or a tool would make it.

use std::error::Error;

use savecheck_codec::rsav::{
    self, Direction, Experience, Location, Save, Sprite, Stat, StatValues,
};
use savecheck_codec::slot::{self, Slot};
use savecheck_codec::text::BadText;
use savecheck_codec::{
    AttackId, Finding, GlobalId, HeroId, ItemId, MapId, Severity, StringId, TagId,
};
use savecheck_difference::assert_same;
use savecheck_store::Store;

const HP: StatValues = StatValues {
    current: 18,
    maximum: 25,
    base: 20,
};

const CAVE: Location = Location {
    map: MapId(2),
    x: 40,
    y: 60,
    facing: Direction::Left,
};

fn new_save() -> Result<Save, savecheck_codec::Error> {
    let mut save = Save::new(HeroId(4))?;
    let sprite = Sprite {
        picture: 4,
        palette: -1,
    };
    let experience = Experience {
        earned: 10,
        needed: 64,
        curve: 0.2,
    };
    save.hero_mut(0)?
        .set_name("Zoë")?
        .set_level(3)?
        .set_experience(experience)?
        .set_stat(Stat::Hp, HP)?
        .set_spell(0, 1, Some(AttackId(7)))?
        .set_equipment(0, Some(ItemId(9)))?
        .set_default_weapon(ItemId(0))?
        .set_sprites(sprite, sprite)?;
    save.set_gold(120);
    save.set_location(CAVE)?;
    save.add_item(ItemId(3), 5)?;
    save.add_item(ItemId(8), 1)?;
    save.set_tag(TagId(42), true)?;
    save.set_tag(TagId(15_999), true)?;
    save.set_global(GlobalId(7), -1)?;
    save.set_string(StringId(2), "café")?;
    Ok(save)
}

#[test]
fn it_checks_with_no_finding_and_survives_the_store() -> Result<(), Box<dyn Error>> {
    let save = new_save()?;
    let bytes = save.encode()?;
    assert_eq!(rsav::check(&bytes).iter().next(), None);
    assert_eq!(
        slot::check(&Slot::new(save.clone()).encode()?)
            .iter()
            .next(),
        None
    );

    let folder = tempfile::tempdir()?;
    Store::at(folder.path()).save(0, &Slot::new(save))?;
    let loaded = Store::at(folder.path())
        .load(0)?
        .ok_or("the slot is empty")?;
    let save = loaded.slot.save;
    assert_same!(save.encode()?, bytes);

    let hero = save.party().next().ok_or("the party is empty")?;
    assert_eq!(hero.id(), HeroId(4));
    assert_eq!(hero.name(), "Zoë");
    assert_eq!(hero.stat(Stat::Hp), Some(HP));
    assert_eq!(save.location(), CAVE);
    let items = save.inventory().map(|slot| (slot.item, slot.count));
    assert_eq!(items.collect::<Vec<_>>(), [(ItemId(3), 5), (ItemId(8), 1)]);
    assert_eq!(save.tags().collect::<Vec<_>>(), [TagId(42), TagId(15_999)]);
    Ok(())
}

#[test]
fn with_nothing_set_it_has_no_warning() -> Result<(), Box<dyn Error>> {
    let findings = rsav::check(&Save::new(HeroId(0))?.encode()?);
    let is_fault = |finding: &&Finding| finding.rule.severity >= Severity::Warning;
    assert_eq!(findings.iter().find(is_fault), None);
    Ok(())
}

#[test]
fn its_bytes_are_what_the_engine_reads() -> Result<(), Box<dyn Error>> {
    let bytes = new_save()?.encode()?;
    let has = |part: &[u8]| bytes.windows(part.len()).any(|window| window == part);
    // RELOAD's type 6 is a string. Its length follows, and then one byte for each character.
    assert!(has(b"\x06\x03Zo\xeb"));
    assert!(has(b"\x06\x04caf\xe9"));

    let mut tags = [0; 2000];
    tags[42 / 8] = 1 << (42 % 8);
    tags[15_999 / 8] = 1 << (15_999 % 8);
    assert!(has(&tags));
    Ok(())
}

#[test]
fn a_setter_refuses_what_the_schema_forbids_and_changes_nothing() -> Result<(), Box<dyn Error>> {
    use savecheck_codec::Error::{Essential, NoHero, OutOfRange, Text, UnknownPath, WrongType};

    let mut save = new_save()?;
    assert!(matches!(
        save.set("state/gold", b"lots"),
        Err(WrongType { .. })
    ));
    assert!(matches!(save.set("state/glod", 1), Err(UnknownPath(_))));
    assert!(matches!(
        save.set("party/slot[41]/lev", 1),
        Err(OutOfRange { .. })
    ));
    assert!(matches!(
        save.set_tag(TagId(16_000), true),
        Err(OutOfRange { .. })
    ));
    assert!(matches!(save.add_hero(HeroId(-1)), Err(OutOfRange { .. })));
    assert!(matches!(save.hero_mut(1), Err(NoHero(1))));
    assert!(matches!(
        save.hero_mut(0)?.set_name("Ω"),
        Err(Text(BadText::NotLatin1('Ω')))
    ));
    assert!(matches!(save.remove("party"), Err(Essential(_))));
    assert_same!(save.encode()?, new_save()?.encode()?);

    save.set("tags/data[43]", 1)?;
    assert!(save.tag(TagId(43)));
    Ok(())
}
