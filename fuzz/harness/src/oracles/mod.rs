//! What must hold, whatever the input. Each module has the oracles of one part of the product.

pub mod files;
pub mod game;
pub mod growth;
pub mod legacy;
pub mod promises;
pub mod reload;
pub mod repair;
pub mod rsav;
pub mod salvage;
pub mod slot;
// The disk in memory is a Unix one.
#[cfg(unix)]
pub mod store;
pub mod tag;
pub mod tools;
pub mod views;

use crate::Target;

/// Every fuzz target.
pub fn targets() -> impl Iterator<Item = &'static Target> {
    let lists = [
        files::TARGETS,
        tag::TARGETS,
        reload::TARGETS,
        rsav::TARGETS,
        legacy::TARGETS,
        slot::TARGETS,
        tools::TARGETS,
        views::TARGETS,
        growth::TARGETS,
        repair::TARGETS,
        salvage::TARGETS,
        game::TARGETS,
        #[cfg(unix)]
        store::TARGETS,
    ];
    lists.into_iter().flatten()
}
