//! Where the party is, what it rides, its gold, and the time played.

use std::fmt::{self, Display};

use super::save::Save;
use crate::error::Error;
use crate::id::{MapId, VehicleId};

/// How many heroes walk on the map.
const WALKING_HEROES: i32 = 4;

/// Where the party stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Location {
    /// The map.
    pub map: MapId,
    /// Pixels from the left. A tile is 20 pixels wide.
    pub x: i32,
    /// Pixels from the top.
    pub y: i32,
    /// Where the leader looks.
    pub facing: Direction,
}

/// A direction on a map.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Direction {
    #[default]
    Up = 0,
    Right = 1,
    Down = 2,
    Left = 3,
}

impl Direction {
    pub(super) fn from_stored(stored: i32) -> Self {
        match stored.rem_euclid(4) {
            0 => Self::Up,
            1 => Self::Right,
            2 => Self::Down,
            _ => Self::Left,
        }
    }
}

impl Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Up => "up",
            Self::Right => "right",
            Self::Down => "down",
            Self::Left => "left",
        })
    }
}

/// How long the game has been played. Scripts can set each part to anything.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct PlayTime {
    pub days: i32,
    pub hours: i32,
    pub minutes: i32,
    pub seconds: i32,
}

impl Display for PlayTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.days != 0 {
            write!(f, "{}d ", self.days)?;
        }
        write!(f, "{}:{:02}:{:02}", self.hours, self.minutes, self.seconds)
    }
}

/// The vehicle that the party is riding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Vehicle {
    /// Its definition. A legacy save does not say.
    pub id: Option<VehicleId>,
    /// Which of the map's NPCs it is.
    pub npc: i32,
}

impl Save {
    /// The party's money.
    pub fn gold(&self) -> i32 {
        self.root().int_at("state/gold")
    }

    /// Sets the party's money.
    pub fn set_gold(&mut self, gold: i32) {
        self.set("state/gold", gold)
            .expect("the schema allows any gold of 32 bits");
    }

    /// Where the leader stands.
    pub fn location(&self) -> Location {
        self.view().location()
    }

    /// Moves the whole party to one spot, as a door does.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] for a negative map.
    pub fn set_location(&mut self, location: Location) -> Result<(), Error> {
        let old_map = self.location().map;
        self.set("state/current_map", location.map.0)?;
        if location.map != old_map {
            // The engine expects an entry for the current map, and ignores any other.
            self.remove(&format!("maps/map[{old_map}]"))?;
            self.add_entry(&format!("maps/map[{}]", location.map))?;
        }
        for rank in 0..WALKING_HEROES {
            let walker = format!("state/caterpillar/hero[{rank}]");
            self.set(&format!("{walker}/x"), location.x)?;
            self.set(&format!("{walker}/y"), location.y)?;
            self.set(&format!("{walker}/d"), location.facing as i32)?;
        }
        Ok(())
    }

    /// How long the game has been played.
    pub fn play_time(&self) -> PlayTime {
        let time = self.root().at("state/playtime");
        let part = |name| time.map_or(0, |time| time.int_at(name));
        PlayTime {
            days: part("days"),
            hours: part("hours"),
            minutes: part("minutes"),
            seconds: part("seconds"),
        }
    }

    /// The vehicle, if the party is riding one.
    pub fn vehicle(&self) -> Option<Vehicle> {
        self.view().vehicle()
    }
}
