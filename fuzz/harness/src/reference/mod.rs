//! Plain, slow code that follows the specification's text and shares no code with the product.
//!
//! It is the one deliberate second copy of the product's logic: the fuzzers compare the two.

pub mod game;
pub mod names;
mod node;
pub mod paths;
pub mod reload;
pub mod rsav;
pub mod sav;
pub mod schema;
pub mod slot;
pub mod state;
pub mod table;
pub mod tag;
pub mod tools;

pub use node::{Node, Value};
