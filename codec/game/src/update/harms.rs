//! What each kind of change does to a player, and what the author can do about it.

use super::change::Harm;
use crate::rules;

macro_rules! harms {
    ($($name:ident = $rule:ident, $summary:literal, $effect:literal, $advice:literal;)*) => {
        $(pub(super) static $name: Harm = Harm {
            rule: &rules::$rule,
            summary: $summary,
            effect: $effect,
            advice: $advice,
        };)*

        static ALL: &[&Harm] = &[$(&$name),*];
    };
}

impl Harm {
    /// Its place in a listing, which starts with the gravest.
    pub(super) fn rank(&self) -> Option<usize> {
        ALL.iter().position(|&harm| std::ptr::eq(harm, self))
    }
}

harms! {
    MAP_REMOVED = MISSING_MAP, "a map has been removed",
        "A player who saved there sees an error, and goes on at the same position on map 0.",
        "Keep the map, even empty, and let its autorun script move the party elsewhere.";
    HERO_REMOVED = MISSING_HERO, "a hero has been removed",
        "A player who has the hero sees an error, and the hero is gone from the party.",
        "Keep the hero in the game, and remove it from the party in the load-game script.";
    SAVE_NAME = SAVE_NAME_CHANGED, "the folder of saves has another name",
        "The game finds none of the player's saves.",
        "Give the option its old value back.";
    RENUMBERED = ID_REUSED, "something has moved to another number",
        "Saves hold numbers, not names. What a save has under the old number now counts for \
         whatever has that number, and no longer for the thing that moved.",
        "Give it its old number back and add new things at the end, or convert old saves in the \
         load-game script.";
    REUSED = ID_REUSED, "a number now stands for something else",
        "What a save has of the old thing now counts for the new one.",
        "Give the new thing a number that was never used. If it is only a new name, nothing is wrong.";
    EMPTIED = ID_REUSED, "something has been deleted, and its number is free",
        "A save keeps what it has under that number, which now means nothing. Whatever takes the \
         number later will inherit it.",
        "Keep a name there, such as the old one with \"unused\" after it, so that it is not used again.";
    ITEM_REMOVED = MISSING_ITEM, "an item has been removed",
        "A player who has it keeps a nameless item that does nothing.",
        "Keep the item in the game, and take it away in the load-game script.";
    ATTACK_REMOVED = MISSING_ATTACK, "an attack has been removed",
        "A hero who knows it keeps a spell that has no definition.",
        "Keep the attack in the game, and let heroes forget it in the load-game script.";
    SHOP_REMOVED = MISSING_SHOP, "a shop has been removed",
        "What the player has bought there is forgotten, so a later shop with its number starts full.",
        "Nothing, if the shop was meant to go.";
    VEHICLE_REMOVED = MISSING_VEHICLE, "a vehicle has been removed",
        "A player who saved while riding it cannot move.",
        "Keep the vehicle in the game.";
    RIDE_REMOVED = MISSING_VEHICLE, "a vehicle's NPC has been removed",
        "A player who saved while riding it is left on foot, perhaps at sea.",
        "Put the NPC back as the same instance of that map.";
    RIDE_CHANGED = VEHICLE_CHANGED, "a vehicle's NPC is now another vehicle",
        "A player who saved while riding it rides on with the old settings, and has the other \
         vehicle after the next save.",
        "Give the NPC its old vehicle back, and add another NPC for the new one.";
    MAP_SHRANK = OFF_MAP, "a map has lost rows or columns",
        "A party that was saved in the lost part is moved to the nearest edge, perhaps into a wall.",
        "Keep the map's size, or move the party in the load-game script.";
    OFFSET_MOVED = OFF_MAP, "a map's save offset has moved, and its tiles have not",
        "Every party that was saved there loads at another spot, perhaps in a wall or off the map.",
        "Restore the offset. It should only change as the editor changes it, when a map is resized.";
    SPELLS = SPELLS_CHANGED, "a hero's spell lists have changed",
        "A hero keeps the spells in the save, and never learns a new one whose place an old one holds.",
        "Put new spells in empty places, or correct the hero's spells in the load-game script.";
    STOCK = SHOP_CHANGED, "a shop's limited stock has changed",
        "An entry with other goods is restocked, so unique things can be bought again, and a new \
         starting stock moves what is left by the difference. A save from before 2019 keeps its count.",
        "Add new goods as new entries, and leave the old ones as they are.";
    SCRIPT_REMOVED = MISSING_SCRIPT, "a script that saves name has been removed",
        "When it is due, the player sees a script error, and the game's own script does not run.",
        "Keep a script of that name, or turn on the preference \"Don't save gameover/loadgame script IDs\".";
    SCRIPT_RENUMBERED = ID_REUSED, "a script number that saves hold is now another script's",
        "The other script runs when the player loads or dies.",
        "Give the script a fixed id, or turn on the preference \"Don't save gameover/loadgame script IDs\".";
    SCRIPT_REPLACED = SCRIPT_OVERRIDDEN, "the game-over or load-game script has changed",
        "A save holds the old choice, which overrides the game's. The new one never applies to it.",
        "Turn on the preference \"Don't save gameover/loadgame script IDs\".";
    STRINGS = STRINGS_DROPPED, "strings are no longer saved",
        "Every string in a save is empty when it is loaded.",
        "Turn the option to save strings back on.";
    SLICES = SLICES_DROPPED, "slices are no longer saved",
        "Saved slices are gone. Globals still hold their handles, so scripts that use them fail.",
        "Turn the option to save slices back on, or make them anew in the load-game script.";
    FEWER_TAGS = TAG_BEYOND_LIMIT, "the game has fewer tags",
        "The tags past the last load as off, so the progress behind them is lost.",
        "Turn the preference for 16,000 tags back on.";
    FEWER_ELEMENTS = MISSING_ELEMENT, "the game has fewer elements",
        "Heroes lose their saved resistances to the elements that are gone.",
        "Nothing, if the elements were meant to go.";
    ACHIEVEMENT_REMOVED = MISSING_ACHIEVEMENT, "an achievement has been removed",
        "The player's progress in it is dropped.",
        "Nothing, if the achievement was meant to go.";
}
