//! The rules that hold between a save and its game.

savecheck_codec::define_rules! {
    MISSING_MAP = "game/missing-map", Error, Value, Observed, "games.md#what-a-save-refers-to",
        "the save is on a map that the game does not have",
        "The player sees an error, and goes on at the same position on map 0, perhaps inside a wall.",
        "keep the map in the game, even empty; or move the save with `savecheck set`";
    MISSING_HERO = "game/missing-hero", Error, Value, Observed, "games.md#what-a-save-refers-to",
        "the party has a hero that the game does not have",
        "The player sees an error, and the hero is gone from the party.",
        "keep the hero in the game; or change the `id` with `savecheck set`";
    MISSING_ITEM = "game/missing-item", Warning, Value, Observed, "games.md#what-a-save-refers-to",
        "the party has an item that the game does not have",
        "The player keeps a nameless item that does nothing.",
        "keep the item in the game, or take it away in the load-game script";
    MISSING_ATTACK = "game/missing-attack", Warning, Value, Inferred, "games.md#what-a-save-refers-to",
        "a hero knows an attack that the game does not have",
        "The player has a blank spell.",
        "keep the attack in the game, or remove it in the load-game script";
    MISSING_SHOP = "game/missing-shop", Warning, Value, Stated, "games.md#what-a-save-refers-to",
        "the save has stock for a shop that the game does not have",
        "The player sees nothing, and the stock is dropped.",
        "nothing, if the shop was meant to go";
    MISSING_VEHICLE = "game/missing-vehicle", Warning, Value, Inferred, "games.md#what-a-save-refers-to",
        "the party is riding a vehicle that the game does not have",
        "The player is left on foot, or on a vehicle that cannot move, wherever the save was made.",
        "keep the vehicle and its NPC in the game";
    MISSING_SCRIPT = "game/missing-script", Warning, Value, Observed, "games.md#what-a-save-refers-to",
        "the save names a script that the game does not have",
        "The save loads. When the script is due, the player sees a script error, and the game's new \
         script does not run.",
        "keep a script of that name, or turn on the preference that ignores script ids in saves";
    TAG_BEYOND_LIMIT = "game/tag-beyond-limit", Warning, Value, Stated, "games.md#what-a-save-refers-to",
        "a tag past the game's last is on",
        "The tag loads as off, so the player's progress behind it is lost.",
        "turn on the game's preference for 16,000 tags";
    OTHER_GAME = "game/other-game", Warning, Value, Ours, "games.md#what-a-save-refers-to",
        "the save looks like another game's",
        "Nothing ties a save to a game but its folder. The player gets this game's heroes, items and \
         maps under the other's numbers.",
        "check that the save and the game belong together";
    SHOP_CHANGED = "game/shop-changed", Warning, Value, Observed, "games.md#what-changed",
        "a shop has changed since its stock was saved",
        "The player finds the entry restocked, or finds what was left of the old goods counted against \
         the new. Loading a slot withholds the shop's stock.",
        "add new goods as new entries, and leave the old ones as they are";
    SPELLS_CHANGED = "game/spells-changed", Warning, Value, Observed, "games.md#what-changed",
        "a hero's spell lists have changed since the save",
        "The player keeps the old spells, and never learns a new one whose place an old one holds.",
        "correct the hero's spells in the load-game script";
    MAP_CHANGED = "game/map-changed", Warning, Value, Inferred, "games.md#what-changed",
        "a map has changed since the save",
        "The player may load inside a wall or behind a new obstacle. Loading a slot withholds any \
         saved state of the map.",
        "load the save in the new game, and see where the party stands";
    SCRIPT_CHANGED = "game/script-changed", Warning, Value, Inferred, "games.md#what-changed",
        "a script that was running has changed since the save",
        "Its saved position means nothing in the new code, so the player does not see it finish.",
        "finish its work in the on-load hook";
    ID_REUSED = "game/id-reused", Warning, Value, Inferred, "games.md#what-changed",
        "a number in the save now stands for something else",
        "Saves hold numbers, not names. The player gets whatever has the number now.",
        "give things their old numbers back, and add new ones at the end";
    VERSION_DIFFERS = "game/version-differs", Warning, Value, Stated, "games.md#the-games-version",
        "the save is from another version of the game",
        "The player is warned before loading that the save may hold wrong data.",
        "correct what needs it in the on-load hook";
    NO_VERSION = "game/no-version", Note, Value, Observed, "games.md#the-games-version",
        "the save does not say which version of the game made it",
        "Only a slot can hold the game's version, so nothing was compared.",
        "compare the two games with `--old-game`";
}
