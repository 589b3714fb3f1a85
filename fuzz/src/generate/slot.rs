//! Slots with any of the optional lumps.

use arbitrary::{Result, Unstructured};
use savecheck_codec::reload::{NodeId, Tree};
use savecheck_codec::slot::{
    FIXES, GlobalNames, Interpreter, Lump, MapKey, MapOwner, MapPart, MapState, Object,
    RecordField, ScriptObjects, ScriptValue, Slot,
};
use savecheck_codec::{GlobalId, Value};

use super::tree::conforming;
use super::{bytes, int, save, text};

const MAP_PARTS: [MapPart; 6] = [
    MapPart::Settings,
    MapPart::Npcs,
    MapPart::NpcDefinitions,
    MapPart::Tiles,
    MapPart::Walls,
    MapPart::Zones,
];

/// A slot with no error and no warning, and any of the optional lumps.
pub fn slot(u: &mut Unstructured<'_>) -> Result<Slot> {
    // The save is drawn last, since it can use up all the choices.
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
        let other = GlobalId(int(u, (1, 50_000))? as i32);
        let names = [(GlobalId(0), "boss count"), (other, "Zoë")];
        slot.global_names = Some(GlobalNames::new(names));
    }
    for _ in 0..u.int_in_range(0..=3)? {
        let owner = u.choose(&[MapOwner::Map, MapOwner::Custom])?;
        let key = MapKey {
            owner: owner(u.int_in_range(0..=31)?),
            part: *u.choose(&MAP_PARTS)?,
        };
        let state = MapState::from_temporary(key.part, &temporary_file(u, key)?);
        slot.maps.insert(key, state.unwrap());
    }
    if u.arbitrary()? {
        let lump = bytes(u, 40)?;
        slot.unknown_lumps.insert("weather.bin".into(), lump);
    }
    let unknown_bit: Option<u8> = u.arbitrary()?;
    let hash: Option<u64> = u.arbitrary()?;
    slot.save = save(u)?;
    slot.fix_bits = Slot::new(slot.save.clone()).fix_bits;
    if let Some(bit) = unknown_bit {
        slot.fix_bits.set(FIXES.len() + usize::from(bit), true);
    }
    if let Some(hash) = hash {
        let dependencies = slot.dependencies().into_iter();
        let game = dependencies.map(|needed| ((needed.subject, needed.id), hash));
        slot.record_fingerprints(&game.collect());
    }
    Ok(slot)
}

/// A few values, which may refer to any of so many objects.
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

fn append_value(tree: &mut Tree, parent: NodeId, value: ScriptValue) {
    let node = tree.append(parent, "value", Value::Null);
    match value {
        ScriptValue::Int(int) => tree.set_value(node, int),
        ScriptValue::Float(float) => tree.set_value(node, Value::Float(float)),
        ScriptValue::Reference(id) => _ = tree.append(node, "ref", id),
    }
}

fn append_list(tree: &mut Tree, parent: NodeId, name: &str, values: &[ScriptValue]) {
    let list = tree.append(parent, name, Value::Null);
    for &value in values {
        append_value(tree, list, value);
    }
}

fn object(u: &mut Unstructured<'_>, objects: i64) -> Result<Object> {
    let name = bytes(u, 40)?;
    let values = values(u, objects)?;
    let field = |&value| RecordField {
        name: name.clone(),
        value,
    };
    let fields = values.iter().map(field).collect();
    u.choose_iter([
        Object::String(name),
        Object::Array(values),
        Object::Record(fields),
    ])
}

fn append_object(tree: &mut Tree, id: i64, object: &Object) {
    let node = tree.append(tree.root().id(), "object", id);
    match object {
        Object::String(text) => _ = tree.append(node, "string", &text[..]),
        Object::Array(values) => append_list(tree, node, "array", values),
        Object::Record(fields) => {
            let record = tree.append(node, "record", Value::Null);
            for RecordField { name, value } in fields {
                let field = tree.append(record, "field", &name[..]);
                append_value(tree, field, *value);
            }
        }
    }
}

/// Binds a global or an NPC to an object, in place of any object that it had.
fn bind(tree: &mut Tree, name: &str, key: i64, object: i64) {
    let root = tree.root().id();
    tree.retain_children(root, |node| !(node.is(name) && node.int() == key));
    let binding = tree.append(root, name, key);
    tree.append(binding, "ref", object);
}

fn script_objects(u: &mut Unstructured<'_>, count: i64) -> Result<ScriptObjects> {
    let mut objects = ScriptObjects {
        tree: Tree::new("scriptobjs"),
    };
    for id in 0..count {
        let object = object(u, count)?;
        append_object(&mut objects.tree, id, &object);
        assert_eq!(objects.objects()[&id], object);

        let global = u.int_in_range(0..=9)?;
        bind(&mut objects.tree, "global", global, id);
        bind(&mut objects.tree, "npc", global + 1, id);
        assert_eq!(objects.globals()[&GlobalId(global as i32)], id);
    }
    Ok(objects)
}

fn interpreter(u: &mut Unstructured<'_>, objects: i64) -> Result<Interpreter> {
    let mut tree = Tree::new("scrinterpret");
    let threads = u.int_in_range(0..=2)?;
    for id in 0..threads {
        let thread = tree.append(tree.root().id(), "thread", id);
        let script = int(u, (1, 32_767))?;
        let frame = tree.append(thread, "frame", int(u, (0, 9999))?);
        tree.append(frame, "script", script);
        append_list(&mut tree, frame, "locals", &values(u, objects)?);

        let command = text(u, 12)?;
        let argument: i32 = u.arbitrary()?;
        append_list(&mut tree, thread, "stack", &values(u, objects)?);
        if u.arbitrary()? {
            let wait = tree.append(thread, "wait", &command[..]);
            tree.append(wait, "arg", argument);
        }
    }
    let interpreter = Interpreter { tree };
    assert_eq!(interpreter.thread_count() as i64, threads);
    Ok(interpreter)
}

/// One part of a map's state, as the engine's temporary file holds it.
fn temporary_file(u: &mut Unstructured<'_>, key: MapKey) -> Result<Vec<u8>> {
    if let Some(schema) = Lump::named(&key.lump_name()).and_then(Lump::schema) {
        return Ok(conforming(u, schema)?.encode().unwrap());
    }
    let header: [u8; 7] = u.arbitrary()?;
    let words: [i16; 3] = u.arbitrary()?;
    let width: u16 = u.int_in_range(1..=4)?;
    let height: u16 = u.int_in_range(1..=4)?;
    let layers = if key.part == MapPart::Tiles {
        u.int_in_range(1..=3)?
    } else {
        1
    };
    let tiles: Vec<u8> = (0..width * height * layers)
        .map(|_| u.arbitrary())
        .collect::<Result<_>>()?;
    Ok(match key.part {
        MapPart::Settings => words.map(|word| i32::from(word).to_le_bytes()).concat(),
        MapPart::NpcDefinitions => [&header[..], &words.map(i16::to_le_bytes).concat()].concat(),
        _ => [
            &header[..],
            &width.to_le_bytes(),
            &height.to_le_bytes(),
            &tiles,
        ]
        .concat(),
    })
}
