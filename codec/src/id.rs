//! The numbers by which a save refers to what its game defines.

use std::fmt::{self, Display};

/// A kind of thing that a game defines and a save refers to by number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Entity {
    Hero,
    Item,
    Attack,
    Map,
    Shop,
    Tag,
    Global,
    OnetimeFlag,
    Vehicle,
    /// By the number that a save holds for it, which may be a trigger and not its id.
    Script,
    /// One of a hero's twelve stats.
    Stat,
}

impl Entity {
    /// `hero`, `item` and so on.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hero => "hero",
            Self::Item => "item",
            Self::Attack => "attack",
            Self::Map => "map",
            Self::Shop => "shop",
            Self::Tag => "tag",
            Self::Global => "global",
            Self::OnetimeFlag => "one-time flag",
            Self::Vehicle => "vehicle",
            Self::Script => "script",
            Self::Stat => "stat",
        }
    }
}

/// How a stored number stands for an [`Entity`]. In a bit set, each bit's number does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reference {
    /// The kind of thing.
    pub entity: Entity,
    /// How much more than the id is stored. With a bias of 1, a stored 0 means none.
    pub(crate) bias: i64,
}

impl Reference {
    /// The id that a stored number stands for; `None` if it stands for nothing.
    pub fn id(self, stored: i64) -> Option<i64> {
        (stored >= self.bias).then(|| stored - self.bias)
    }
}

/// Defines a type for each kind of id, so that one cannot be passed for another.
macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub i32);

        impl From<i32> for $name {
            fn from(id: i32) -> Self {
                Self(id)
            }
        }

        impl From<$name> for i64 {
            fn from(id: $name) -> Self {
                id.0.into()
            }
        }

        impl Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

ids! {
    /// A hero's definition in the game.
    HeroId;
    /// An item's definition in the game.
    ItemId;
    /// An attack's definition in the game. A spell is an attack.
    AttackId;
    /// A map of the game.
    MapId;
    /// A shop of the game.
    ShopId;
    /// A vehicle's definition in the game.
    VehicleId;
    /// A tag, which is one of the story's switches. Ids start at 2.
    TagId;
    /// A one-time flag, which records that an NPC has been used. Ids start at 2.
    OnetimeId;
    /// One of the integer variables that scripts share.
    GlobalId;
    /// One of the strings that scripts share.
    StringId;
}
