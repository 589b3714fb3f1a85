//! Every cap on a game or a script. Each is far above what real games have.
//!
//! Opening a game, computing its fingerprints and reading a script take time in proportion to the
//! input, and at most 8 times its size plus 16 MB of memory. The size of a folder includes its
//! files' names, and that of a script includes the files that it includes. The caps refuse the
//! shapes that would take more.
//!
//! A game past a cap gives [`Error::TooLarge`](crate::Error::TooLarge). A script gives
//! [`Error::Script`](crate::Error::Script), with the line at which it passes the cap.

/// The most lumps in a `.rpg` file or in a container inside it, and the most entries in an
/// `.rpgdir` folder. A map takes seven lumps, and a compiled script one.
pub const MAX_LUMPS: usize = 100_000;

/// The largest lump that is read whole, and the largest script file, in bytes.
///
/// Music and graphics may have any size. Saves are not checked against graphics past this one.
pub const MAX_READ_BYTES: u64 = 256 << 20;

/// The most heroes in a game.
pub const MAX_HEROES: usize = 2048;

/// The most shops in a game.
pub const MAX_SHOPS: usize = 2048;

/// The most items in a game: the engine holds an item's id in 16 signed bits.
pub const MAX_ITEMS: usize = 32_768;

/// The most constants and globals that a script and its includes declare, or that the source
/// embedded in a game does.
pub const MAX_DECLARATIONS: usize = 100_000;

/// The most text in the values and names of those declarations together, in bytes of UTF-8.
pub const MAX_DECLARED_BYTES: usize = 4 << 20;

/// The longest name, in bytes: of a hero, of a game's saves, or of an included file, and the longest
/// value or name in a declaration. A script's text is measured in UTF-8.
pub const MAX_NAME_BYTES: usize = 1024;

/// The most `include` lines in a script and the files that it includes.
pub const MAX_INCLUDES: usize = 10_000;
