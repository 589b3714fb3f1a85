//! Conversions among OHRRPGCE's formats. For JSON, see [`json`](crate::json).

use std::collections::BTreeMap;

use savecheck_codec::slot::{MapKey, MapState, Slot};
use savecheck_codec::{Contents, FORMATS, Format, VehicleId};
use savecheck_game::{Game, Names};

use crate::account::Account;
use crate::error::Error;
use crate::formats::{Opened, handler_of};
use crate::state::{Numbered, is_held_by, open_state, sound_state};

/// What a conversion needs that the save does not say.
#[derive(Debug, Clone, Copy, Default)]
pub struct Options<'a> {
    /// The game. It tells which vehicle a legacy save rides, and a slot records its fingerprints.
    pub game: Option<&'a Game>,
    /// A slot records the names of globals, beside those that it has.
    pub names: Option<&'a Names>,
    /// A slot records this version number of the game.
    pub game_version: Option<u32>,
    /// The vehicle that is being ridden, which a legacy save does not hold.
    pub vehicle: Option<VehicleId>,
    /// Map state for a slot to hold, beside what it has.
    pub map_state: Option<&'a BTreeMap<MapKey, MapState>>,
    /// Hand the source's map state back in [`Converted::map_state`], so that it is not lost.
    pub take_map_state: bool,
}

/// The result of a conversion.
#[derive(Debug)]
#[non_exhaustive]
pub struct Converted {
    /// The new save.
    pub contents: Contents,
    /// How it differs from the old one.
    pub account: Account,
    /// The source's map state, if that was asked for.
    pub map_state: BTreeMap<MapKey, MapState>,
    /// Whether the party is riding a vehicle.
    pub is_riding: bool,
}

/// Whether saves of a format record their game: its version, fingerprints, names and map state.
pub fn records_game(format: &Format) -> bool {
    handler_of(format).abilities().records_game
}

/// The other formats that a save of this one converts to.
pub fn targets(source: &Format) -> Vec<&'static Format> {
    let is_target = |target: &&Format| {
        let abilities = handler_of(target).abilities();
        *target != source && abilities.holds_state && !abilities.has_slots
    };
    if !is_held_by(source) {
        return Vec::new();
    }
    FORMATS.iter().copied().filter(is_target).collect()
}

/// Converts a save that has no error. `legacy_slot` picks among a legacy file's saves.
///
/// # Errors
/// If the save has an error, if `target` cannot be written, or if an option contradicts the save.
pub fn convert(
    contents: &Contents,
    legacy_slot: Option<usize>,
    target: &'static Format,
    options: Options<'_>,
) -> Result<Converted, Error> {
    let opened = open_state(contents, legacy_slot)?;
    convert_opened(&opened, contents, legacy_slot, target, options)
}

impl Numbered<'_> {
    /// Converts the save in one slot.
    ///
    /// # Errors
    /// As [`convert`].
    pub fn convert(
        &self,
        slot: usize,
        target: &'static Format,
        options: Options<'_>,
    ) -> Result<Converted, Error> {
        convert_opened(&self.opened, self.contents, Some(slot), target, options)
    }
}

fn convert_opened(
    source: &Opened,
    contents: &Contents,
    legacy_slot: Option<usize>,
    target: &'static Format,
    options: Options<'_>,
) -> Result<Converted, Error> {
    let state = sound_state(source, contents, legacy_slot)?;
    let mut slot = state.slot;
    let is_riding = slot.save.vehicle().is_some();
    supply_vehicle(&mut slot, options)?;
    if records_game(target) {
        record_game(&mut slot, options)?;
    }
    let mut map_state = BTreeMap::new();
    if options.take_map_state {
        map_state = std::mem::take(&mut slot.maps);
    }
    let target_handler = handler_of(target);
    let converted = target_handler.build(target, slot)?;
    let after = converted.check();
    if let Some(error) = after.first_error() {
        return Err(Error::WouldBreak(Box::new(error.clone())));
    }

    let mut account = Account::default();
    let mut old = source.handler.shared_sections(contents, legacy_slot)?;
    let is_handed_back =
        |name: &str| MapKey::from_lump_name(name).is_some_and(|key| map_state.contains_key(&key));
    old.retain(|section| !is_handed_back(&section.name));
    account.compare(&old, &target_handler.shared_sections(&converted, None)?);
    if !state.left_behind.is_empty() {
        let blocks = state.left_behind.join(", ");
        account.lose_part(
            &blocks,
            "only their words that today's engine ignores, such as captions",
        );
    }
    // A slot of a legacy file has no framing of its own to lose.
    if !source.handler.abilities().has_slots {
        account.enter_doubts(contents, None);
        account.enter_strays(contents);
        account.enter_mended(&source.findings, &after);
    }
    account.enter_warnings(&after);
    Ok(Converted {
        contents: converted,
        account,
        map_state,
        is_riding,
    })
}

fn supply_vehicle(slot: &mut Slot, options: Options<'_>) -> Result<(), Error> {
    let Some(vehicle) = slot.save.vehicle() else {
        return Ok(());
    };
    let id = match (vehicle.id, options.vehicle, options.game) {
        (Some(saved), Some(given), _) if saved != given => {
            let message =
                format!("the save says that the party rides vehicle {saved}, not {given}");
            return Err(Error::DoesNotApply(message));
        }
        (None, Some(given), _) => Some(given),
        (None, None, Some(game)) => game.vehicle_of(&slot.save)?,
        _ => None,
    };
    if let Some(id) = id {
        slot.save.set("vehicle/id", id.0)?;
    }
    Ok(())
}

fn record_game(slot: &mut Slot, options: Options<'_>) -> Result<(), Error> {
    if let Some(map_state) = options.map_state {
        slot.maps.extend(map_state.clone());
    }
    slot.game_version = options.game_version.or(slot.game_version);
    if let Some(game) = options.game {
        slot.record_fingerprints(game.fingerprints()?);
    }
    if let Some(names) = options.names.and_then(Names::globals) {
        slot.add_global_names(&names);
    }
    Ok(())
}
