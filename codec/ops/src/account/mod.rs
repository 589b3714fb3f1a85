//! The one account of loss. Whatever makes a save from another returns an [`Account`], which is
//! worked out by comparing the two. Messages are made from it, so they cannot say more than it does.

mod entries;
mod fold;
mod group;
mod ledger;
mod message;

pub use crate::compare::Change;
pub use entries::{Account, Assumption, Capped, Loss, Rewritten, Supplied};
pub use group::{Fate, Group};
pub(crate) use ledger::Source;
pub use message::Purpose;
