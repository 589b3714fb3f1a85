//! Which lump each node of an RSAV tree goes to.
//!
//! The schema gives each node a lump. A few containers are *shared*: their children go to several
//! lumps, each of which holds an empty copy of the container on the way to them. Splitting and
//! merging recurse only through those, three levels at most.

use super::lumps::EXTRA;
use crate::schema::Place;

/// Orders the children of a shared container as merging does.
pub(super) type Rank = u16;

/// Where a child of a shared container goes.
#[derive(Clone, Copy)]
pub(super) enum Destination {
    /// With all its descendants, to one lump.
    Whole(&'static str),
    /// It is itself shared. Only the first of its name is: a repeat stays whole.
    Shared(Place),
}

/// What becomes of one child of a shared container.
pub(super) struct Route {
    pub(super) rank: Rank,
    pub(super) destination: Destination,
}

/// Routes the children of one shared container. It must be asked about them in their order.
pub(super) struct Router {
    container: Place,
    /// The shared children that have come up.
    shared: Vec<Rank>,
}

impl Router {
    pub(super) fn new(container: Place) -> Self {
        Self {
            container,
            shared: Vec::new(),
        }
    }

    /// The rank of the next child, and where it goes.
    pub(super) fn route(&mut self, name: &[u8]) -> Route {
        let Some(place) = self.container.child(name) else {
            // A child that the schema does not know comes after all those that it does.
            return Route {
                rank: Rank::MAX,
                destination: Destination::Whole(EXTRA),
            };
        };
        let rank = place.rank() as Rank;
        let destination = if place.is_shared() && !self.shared.contains(&rank) {
            self.shared.push(rank);
            Destination::Shared(place)
        } else {
            Destination::Whole(place.lump())
        };
        Route { rank, destination }
    }
}
