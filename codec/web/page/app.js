// Takes files from the user, lists the open saves, and shows the one that is picked.

import { ask, askAbout, startChecker } from "./checker.js";
import { listChosen, listDropped } from "./files.js";
import { showSave } from "./save.js";
import { element, fill, plural } from "./viewer/dom.js";
import { banner, sentence } from "./widgets.js";

const byId = (id) => document.getElementById(id);

/** The worker's last word on what is open: the `files` and the `game`. */
let overview = { files: [], game: null };
let pickedId;
/** How many changes to the open files are under way. */
let changesUnderWay = 0;

export async function start() {
  listenForDrops();
  listenToChooser();
  byId("app").hidden = false;
  await startChecker();
}

function listenForDrops() {
  const highlight = (isOn) => document.body.classList.toggle("dragging", isOn);
  addEventListener("dragover", (event) => {
    if (event.dataTransfer.types.includes("Files")) {
      event.preventDefault();
      highlight(true);
    }
  });
  addEventListener("dragleave", () => highlight(false));
  addEventListener("drop", (event) => {
    highlight(false);
    if (event.dataTransfer.types.includes("Files")) {
      event.preventDefault();
      open("add", listDropped(event.dataTransfer));
    }
  });
}

function listenToChooser() {
  const choosers = [
    { button: "choose-files", input: "files", kind: "add" },
    { button: "choose-folder", input: "folder", kind: "add" },
    { button: "choose-game", input: "game-file", kind: "chooseGame" },
  ];
  for (const { button, input, kind } of choosers) {
    byId(button).addEventListener("click", () => byId(input).click());
    byId(input).addEventListener("change", ({ target }) => open(kind, listChosen(target)));
  }
  byId("other-file").addEventListener("change", ({ target }) => {
    open("add", listChosen(target), { isForPanel: true });
  });
  // Each of these buttons hides itself, so the focus needs somewhere to go.
  byId("forget-game").addEventListener("click", () => {
    byId("choose-game").focus();
    change(() => ask({ kind: "forgetGame" }));
  });
  byId("start-again").addEventListener("click", () => {
    byId("choose-files").focus();
    change(() => ask({ kind: "startAgain" }));
  });
}

function open(kind, listing, options) {
  change(async () => askAbout(kind, await listing), options);
}

/**
 * Runs a request that changes what is open, and draws the result. With `isForPanel`, what it adds
 * is for the open panel to use.
 */
async function change(request, { isForPanel = false } = {}) {
  setBusy(+1);
  fill(byId("notices"));
  try {
    const gameBefore = overview.game;
    overview = await request();
    drawChooser();
    showNotices(overview.notices);
    const wasRefused = overview.added.length === 0 && overview.notices.length > 0;
    if (!wasRefused || overview.game !== gameBefore) {
      await pickAfterChange(isForPanel);
    }
  } catch (error) {
    showNotices([sentence(error.message)]);
  } finally {
    setBusy(-1);
  }
}

function setBusy(step) {
  changesUnderWay += step;
  const isBusy = changesUnderWay > 0;
  byId("save").ariaBusy = String(isBusy);
  fill(byId("progress"), isBusy && "Checking…");
}

function showNotices(notices) {
  const paragraphs = notices.map((notice) => element("p", {}, notice));
  fill(byId("notices"), notices.length > 0 && banner("warning", paragraphs));
}

function drawChooser() {
  const { files, game } = overview;
  document.body.classList.toggle("has-saves", files.length > 0);
  byId("help").hidden = files.length > 0;
  byId("start-again").hidden = files.length === 0 && game === null;
  byId("game").hidden = game === null;
  fill(byId("game-name"), "OHRRPGCE saves are checked against ", element("strong", {}, game), ".");
  byId("list").hidden = files.length < 2;
  fill(byId("list"), files.map(listRow));
  byId("tally").hidden = files.length < 2;
  fill(byId("tally"), tally(files));
}

/** Such as "3 files: 2 sound, 1 damaged." */
function tally(files) {
  const byLabel = Map.groupBy(files, (file) => file.verdict.label.toLowerCase());
  const counts = Array.from(byLabel, ([label, group]) => `${group.length} ${label}`);
  return `${plural(files.length, "file")}: ${counts.join(", ")}.`;
}

/** The rows are radio buttons, so that the list is one stop for the Tab key. */
function listRow({ id, title, verdict }) {
  const radio = element("input", { type: "radio", name: "save", change: () => pick(id) });
  radio.checked = id === pickedId;
  const label = element("strong", { class: verdict.status }, verdict.label);
  return element("label", {}, radio, element("span", {}, title), label);
}

/** Picks the worst of the new saves, unless they were added to help with the one that is shown. */
async function pickAfterChange(isForPanel) {
  const added = overview.added.map((id) => overview.files[id]);
  const withStatus = (status) => added.find((file) => file.verdict.status === status);
  const worst = withStatus("error") ?? withStatus("warning") ?? added[0];
  const shown = overview.files[pickedId];
  const panelTakesSaves = byId("save").querySelector(".takes-saves:not([hidden])") !== null;
  const staysOnShown = shown && (isForPanel || panelTakesSaves || !worst);
  const file = staysOnShown ? shown : worst;
  await pick(file?.id, added);
  if (worst) {
    byId("save").querySelector("h2")?.focus();
  }
}

async function pick(id, added = []) {
  const isSame = id === pickedId;
  pickedId = id;
  if (id === undefined) {
    fill(byId("save"));
    return;
  }
  const radio = byId("list").querySelectorAll("input")[id];
  radio.checked = true;
  radio.parentElement.scrollIntoView({ block: "nearest" });
  const others = overview.files.filter((file) => file.id !== id && file.verdict.isSave);
  const newOther = isSame ? others.find((file) => added.includes(file)) : undefined;
  const hasGame = overview.game !== null;
  await showSave(byId("save"), { id, others, newOther, hasGame, keepsTab: isSame });
}
