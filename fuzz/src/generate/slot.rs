use arbitrary::{Result, Unstructured};
use savecheck_codec::slot::{
    Frame, GlobalNames, Grid, Interpreter, Lump, MapKey, MapOwner, MapPart, MapState, Object,
    ScriptObjects, ScriptValue, Slot, Thread, Wait,
};

use super::tree::conforming;
use super::{bytes, int, save, text};

/// A slot with no error and no warning, and any of the optional lumps.
pub fn slot(u: &mut Unstructured<'_>) -> Result<Slot> {
    let mut slot = Slot::new(savecheck_codec::rsav::Save::globals_only());
    slot.game_version = u.arbitrary()?;
    let objects = u.int_in_range(0..=4)?;
    if objects > 0 {
        slot.objects = Some(script_objects(u, objects)?);
    }
    if u.arbitrary()? {
        slot.interpreter = Some(interpreter(u, objects)?);
    }
    if u.arbitrary()? {
        slot.global_names = Some(GlobalNames::new([
            (0, "boss count"),
            (int(u, (1, 50_000))?, "Zoë"),
        ]));
    }
    for _ in 0..u.int_in_range(0..=3)? {
        let owner = u.choose(&[MapOwner::Map, MapOwner::Custom])?(u.int_in_range(0..=31)?);
        let key = MapKey {
            owner,
            part: *u.choose(&MapPart::ALL)?,
        };
        slot.maps.insert(key, map_state(u, key)?);
    }
    if u.arbitrary()? {
        slot.unknown_lumps
            .insert("weather.bin".into(), bytes(u, 40)?);
    }
    let (unknown_bit, hash): (Option<u8>, Option<u64>) = u.arbitrary()?;
    slot.save = save(u)?;
    slot.fix_bits = Slot::new(slot.save.clone()).fix_bits;
    if let Some(bit) = unknown_bit {
        slot.fix_bits.set(3 + usize::from(bit), true);
    }
    if let Some(hash) = hash {
        slot.record_fingerprints(
            &slot
                .dependencies()
                .into_iter()
                .map(|subject| (subject, hash))
                .collect(),
        );
    }
    Ok(slot)
}

fn values(u: &mut Unstructured<'_>, objects: i64) -> Result<Vec<ScriptValue>> {
    let value = |u: &mut Unstructured<'_>| {
        Ok(match u.int_in_range(0..=2)? {
            1 => ScriptValue::Float(f64::from(u.arbitrary::<i16>()?) / 4.0),
            2 if objects > 0 => ScriptValue::Reference(u.int_in_range(0..=objects - 1)?),
            _ => ScriptValue::Int(int(u, (i64::MIN, i64::MAX))?),
        })
    };
    (0..u.int_in_range(0..=3)?).map(|_| value(u)).collect()
}

fn script_objects(u: &mut Unstructured<'_>, count: i64) -> Result<ScriptObjects> {
    let mut objects = ScriptObjects::default();
    for id in 0..count {
        let (name, values) = (bytes(u, 40)?, values(u, count)?);
        let fields = values.iter().map(|&value| (name.clone(), value)).collect();
        let object = u.choose_iter([
            Object::String(name),
            Object::Array(values),
            Object::Record(fields),
        ])?;
        objects.insert(id, &object);
        assert_eq!(objects.objects()[&id], object);
        let place = u.int_in_range(0..=9)?;
        objects.bind_global(place, id);
        objects.bind_npc(place + 1, id);
        assert_eq!(
            (
                objects.globals()[&place],
                objects.npc_extras()[&(place + 1)]
            ),
            (id, id)
        );
    }
    Ok(objects)
}

fn interpreter(u: &mut Unstructured<'_>, objects: i64) -> Result<Interpreter> {
    let mut interpreter = Interpreter::default();
    for id in 0..u.int_in_range(0..=2)? {
        let frame = Frame {
            script: int(u, (1, 32_767))?,
            position: int(u, (0, 9999))?,
            locals: values(u, objects)?,
        };
        let wait = Wait {
            command: text(u, 12)?,
            arguments: vec![u.arbitrary::<i32>()?.into()],
        };
        let thread = Thread {
            id,
            frames: vec![frame],
            stack: values(u, objects)?,
            wait: u.arbitrary::<bool>()?.then_some(wait),
        };
        interpreter.insert(&thread);
        assert_eq!(interpreter.threads().last(), Some(thread));
    }
    Ok(interpreter)
}

fn map_state(u: &mut Unstructured<'_>, key: MapKey) -> Result<MapState> {
    if let Some(schema) = Lump::named(&key.lump_name()).and_then(Lump::schema) {
        return Ok(MapState::Tree(conforming(u, schema)?));
    }
    let (header, words): (_, [i16; 3]) = u.arbitrary()?;
    let (width, height) = (u.int_in_range(1..=4)?, u.int_in_range(1..=4)?);
    let layers = if key.part == MapPart::Tiles {
        u.int_in_range(1..=3)?
    } else {
        1
    };
    let cells = (0..width * height * layers)
        .map(|_| u.arbitrary())
        .collect::<Result<_>>()?;
    Ok(match key.part {
        MapPart::Settings => MapState::Settings(words.into()),
        MapPart::NpcDefinitions => MapState::NpcDefinitions(header, words.into()),
        _ => MapState::Grid(Grid {
            header,
            width,
            height,
            cells,
        }),
    })
}
