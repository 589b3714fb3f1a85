//! The game-over and load-game scripts, whose numbers the engine keeps in each save.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use savecheck_codec::Entity;

use crate::bytecode::{Callee, constant_arguments};
use crate::error::Error;
use crate::game::Game;
use crate::lazy::get_or_read;
use crate::scripts::script_id;

/// The built-in command `set death script`.
const SET_DEATH_SCRIPT: i64 = 74;
/// `set load script` is a script of the compiler's library, and so has no fixed id.
const SET_LOAD_SCRIPT: &str = "setloadscript";

/// An occasion on which the engine runs a script.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hook {
    GameOver,
    LoadGame,
}

impl Hook {
    pub(crate) const ALL: [Self; 2] = [Self::GameOver, Self::LoadGame];

    /// Where a save holds its script's number.
    pub(crate) fn path(self) -> &'static str {
        match self {
            Self::GameOver => "script/gameover_script/id",
            Self::LoadGame => "script/loadgame_script/id",
        }
    }
}

impl Display for Hook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::GameOver => "game-over",
            Self::LoadGame => "load-game",
        })
    }
}

impl Game {
    /// The number of the script that the author has chosen; 0 for none.
    pub(crate) fn script_for(&self, hook: Hook) -> i64 {
        self.hook_scripts[hook as usize]
    }

    /// The numbers that the game's scripts put in its place, as far as they are constants.
    pub(crate) fn scripts_set_for(&self, hook: Hook) -> Result<&BTreeSet<i64>, Error> {
        get_or_read(&self.set_by_scripts[hook as usize], || {
            let callee = match hook {
                Hook::GameOver => Some(Callee::Command(SET_DEATH_SCRIPT)),
                Hook::LoadGame => self.scripts.id_named(SET_LOAD_SCRIPT).map(Callee::Script),
            };
            callee.map_or(Ok(BTreeSet::new()), |callee| self.arguments_to(callee))
        })
    }

    fn arguments_to(&self, callee: Callee) -> Result<BTreeSet<i64>, Error> {
        let compiled = self.layout.lumps.nested(&self.layout.name("hsp"))?;
        let mut numbers = BTreeSet::new();
        for name in compiled.names().filter(|name| script_id(name).is_some()) {
            let code = compiled.read(name)?;
            let arguments = constant_arguments(&code, callee);
            numbers.extend(arguments.map(|number| number.clamp(0, i16::MAX.into())));
        }
        Ok(numbers)
    }

    /// `script 16385 (onload)`, or `none`.
    pub(crate) fn script_label(&self, number: i64) -> String {
        if number <= 0 {
            return "none".into();
        }
        self.names().label(Entity::Script, number).to_string()
    }
}
