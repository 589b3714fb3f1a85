//! The rules that hold between a save and its game.

savecheck_codec::define_rules! {
    MISSING_MAP = "game/missing-map", Error, Value, Observed, "games.md#what-a-save-refers-to",
        "the save is on a map that the game does not have",
        "The player sees an error, and goes on at the same position on map 0, perhaps inside a wall.",
        "keep the map in the game, even empty; or move the save with `savecheck set`";
    MISSING_HERO = "game/missing-hero", Error, Value, Observed, "games.md#what-a-save-refers-to",
        "the party has a hero that the game does not have",
        "The player sees an error, and the hero is gone from the party.\n\n\
         The first hero is the exception, since the engine will not leave the party empty. That one \
         becomes hero 0, with the saved name and stats.",
        "keep the hero in the game; or change the `id` with `savecheck set`";
    MISSING_ITEM = "game/missing-item", Warning, Value, Observed, "games.md#what-a-save-refers-to",
        "the party has an item that the game does not have",
        "The save loads with no message, and the player keeps a nameless item that does nothing.",
        "keep the item in the game, or take it away in the load-game script";
    MISSING_ATTACK = "game/missing-attack", Warning, Value, Observed, "games.md#what-a-save-refers-to",
        "a hero knows an attack that the game does not have",
        "The save loads with no message, and the hero keeps a spell that has no definition.",
        "keep the attack in the game, or remove it in the load-game script";
    MISSING_SHOP = "game/missing-shop", Warning, Value, Observed, "games.md#what-a-save-refers-to",
        "the save has stock for a shop that the game does not have",
        "The player sees nothing, and the stock is dropped.",
        "nothing, if the shop was meant to go";
    MISSING_VEHICLE = "game/missing-vehicle", Warning, Value, Observed, "games.md#vehicles",
        "the party is riding a vehicle that the game does not have",
        "If the game has no vehicle of the saved id, the party cannot move. If the vehicle's NPC is \
         gone or hidden, the party is made to dismount wherever the save was made. If the NPC is no \
         longer a vehicle, the party rides on, and the next save leaves it on foot.",
        "keep the vehicle and its NPC in the game; or set `vehicle/state/active` to 0 with `savecheck set`";
    VEHICLE_CHANGED = "game/vehicle-changed", Warning, Value, Observed, "games.md#vehicles",
        "the NPC that the party is riding is another vehicle in the game",
        "The party rides on with the saved vehicle's speed and settings. The next save holds the \
         NPC's vehicle in its place.",
        "give the NPC its old vehicle back; or change `vehicle/id` with `savecheck set`";
    OFF_MAP = "game/off-map", Warning, Value, Observed, "games.md#positions",
        "a hero stands outside the map",
        "The player sees no message. The hero is moved to the nearest edge, or on a wrapping map \
         comes round from the other side, and may be inside a wall there.",
        "keep the map's size, or correct its save offset; or move the hero with `savecheck set`";
    MISSING_PICTURE = "game/missing-picture", Warning, Value, Observed, "games.md#pictures",
        "the save shows a picture that the game does not have",
        "The save loads with no message. A hero on the map, or a backdrop, shows the game's last \
         picture of that kind instead. A saved slice, or a hero in the load menu, is blank.",
        "keep the picture in the game; or choose another with `savecheck set`";
    MISSING_FRAME = "game/missing-frame", Warning, Value, Observed, "games.md#pictures",
        "a sprite slice shows a frame that its picture does not have",
        "The player sees an error when the slice is first drawn, and it then shows frame 0.",
        "keep the frame in the picture; or change the slice's `frame` with `savecheck set`";
    MISSING_PALETTE = "game/missing-palette", Note, Value, Observed, "games.md#pictures",
        "a hero or a sprite slice has a palette that the game does not have",
        "The save loads with no message, and the picture is drawn with a blank palette. A script can \
         set such a palette.",
        "keep the palette in the game; or set `pal` to -1, the picture's own, with `savecheck set`";
    SLICES_DROPPED = "game/slices-dropped", Warning, Value, Stated, "games.md#what-the-game-drops",
        "the save has slices, and the game does not load them",
        "The player sees no message, and the slices are gone. Globals still hold their handles, so a \
         script that uses one fails or gets another slice.",
        "turn on the game's option to save slices, or make them anew in the load-game script";
    STRINGS_DROPPED = "game/strings-dropped", Warning, Value, Stated, "games.md#what-the-game-drops",
        "the save has strings, and the game does not load them",
        "The player sees no message, and every string is empty.",
        "turn on the game's option to save strings";
    MISSING_ELEMENT = "game/missing-element", Warning, Value, Observed, "games.md#what-the-game-drops",
        "a hero has a resistance to an element that the game does not have",
        "The player sees no message, and the resistance is dropped.",
        "nothing, if the element was meant to go";
    MISSING_ACHIEVEMENT = "game/missing-achievement", Warning, Value, Stated, "games.md#what-the-game-drops",
        "the save has progress in an achievement that the game does not have",
        "The player sees no message, and the progress is dropped.",
        "nothing, if the achievement was meant to go";
    CAP_BEYOND_LIMIT = "game/cap-beyond-limit", Warning, Value, Observed, "games.md#levels",
        "the level cap is above the game's maximum level",
        "The player sees no message, and the cap is lowered to the maximum level.",
        "raise the game's maximum level; or lower `state/level_cap` with `savecheck set`";
    LEVEL_BEYOND_LIMIT = "game/level-beyond-limit", Note, Value, Observed, "games.md#levels",
        "a hero is above the game's maximum level",
        "The save loads with no message, and the hero keeps the level. A script can set such a level.",
        "nothing, if a script gave the level; otherwise lower `lev` with `savecheck set`";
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
        "The player sees no message. Stock past the shop's last entry is dropped on loading. When the \
         shop is next used, an entry with other goods is restocked, and a new starting stock moves \
         what is left by the difference. Only a save that does not record what was on sale keeps its \
         old count for the new goods. Loading a slot withholds the shop's stock.",
        "add new goods as new entries, and leave the old ones as they are";
    SPELLS_CHANGED = "game/spells-changed", Warning, Value, Observed, "games.md#what-changed",
        "a hero's spell lists have changed since the save",
        "The player keeps the old spells, and never learns a new one whose place an old one holds.",
        "correct the hero's spells in the load-game script";
    MAP_CHANGED = "game/map-changed", Warning, Value, Inferred, "games.md#what-changed",
        "a map has changed since its state was saved",
        "Loading the slot withholds the map's saved state, so whatever scripts had changed there is \
         as in a new game.",
        "make those changes anew in the on-load hook";
    MAP_EDITED = "game/map-edited", Note, Value, Ours, "games.md#what-changed",
        "the party's map has been edited since the save",
        "Most edits harm no save. A slot's fingerprint cannot tell what the edit was.",
        "give `--old-game`, to learn whether the party is walled in";
    WALLED_IN = "game/walled-in", Warning, Value, Inferred, "games.md#walls",
        "an update has shut the party in",
        "The save loads with no message, and new walls keep the party from every door. An NPC or a \
         script may still let it out.",
        "open a way in the map, or move the party in the load-game script or with `savecheck set`";
    SCRIPT_OVERRIDDEN = "game/script-overridden", Warning, Value, Stated, "games.md#scripts",
        "the save overrides the game's game-over or load-game script",
        "The engine runs the script that the save names, or none, and never the one that the game \
         has now.",
        "turn on the preference that ignores script ids in saves; or change the `id` with `savecheck set`";
    CAPS_FROZEN = "game/caps-frozen", Note, Value, Stated, "games.md#levels",
        "an old save overrides the game's damage cap or level cap",
        "Before version 5 every save holds both caps, so the player keeps those of the game as it \
         was then.",
        "remove the cap with `savecheck unset`, or set it in the load-game script";
    SAVE_NAME_CHANGED = "game/save-name-changed", Warning, Value, Stated, "games.md#what-changed",
        "the game now keeps its saves in another folder",
        "The player no longer sees the save in the load menu.",
        "give the game its old name for saves back, or move the save to the new folder";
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
