//! Every byte of a save with its offset and its meaning, damaged or not.

mod data;
mod describe;
mod html;
mod text;
mod values;

pub use data::viewer_data;
pub use html::html;
pub use text::text;
pub use values::values;
