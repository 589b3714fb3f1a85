// The panels that only look at a save: its contents, its bytes, and how it differs from another.

import { accountGroups } from "./account.js";
import { ask } from "./checker.js";
import { element, fill, plural } from "./viewer/dom.js";
import { Viewer } from "./viewer/viewer.js";
import {
  addSaveButton,
  banner,
  fillWithReply,
  labelled,
  listing,
  numberIn,
  otherSaveSelect,
  paragraph,
  select,
} from "./widgets.js";

export function drawContents(panel, { id, save, hasGame }) {
  const hint = "Choose the game to see the names of its heroes, items and maps.";
  return fillWithReply(panel, ask({ kind: "show", id }), (reply) => [
    reply.damaged.map(damageBanner),
    save.takesGame && !hasGame && element("p", { class: "dim" }, hint),
    reply.lines.length > 0 ? listing(reply) : paragraph("There is nothing in it to show."),
  ]);
}

function damageBanner({ title, account }) {
  const summary = element("summary", {}, "What is gone or in doubt");
  return banner(
    "warning",
    paragraph(element("strong", {}, title), " is damaged, so only what can be read of it is here."),
    account.length > 0 && element("details", {}, summary, accountGroups(account)),
  );
}

/** Resolves to the viewer, unless the request fails. */
export async function drawBytes(panel, { id }) {
  const frame = element("div", { class: "viewer-frame" });
  let packed;
  await fillWithReply(panel, ask({ kind: "dump", id }), (reply) => {
    packed = reply;
    return frame;
  });
  // The viewer measures itself, so it is made once its frame is in the document.
  return packed && new Viewer(frame, packed);
}

export function drawCompare(panel, { id, others, newOther }) {
  // While this panel shows, any save that is added is one to compare with.
  panel.classList.add("takes-saves");
  if (others.length === 0) {
    const invitation = paragraph("Add a second save, to see how the two differ.");
    fill(panel, invitation, addSaveButton("Choose another save"));
    return undefined;
  }
  const other = otherSaveSelect(others, newOther);
  const slot = select([]);
  const slotControl = labelled("Slot of the legacy file", slot);
  const result = element("div", { "aria-live": "polite" });

  async function requestComparison() {
    const old = numberIn(other);
    const verdicts = await Promise.all([old, id].map((one) => ask({ kind: "verdict", id: one })));
    offerSlots(slot, verdicts);
    slotControl.hidden = slot.length < 2;
    return ask({ kind: "compare", old, new: id, slot: numberIn(slot) });
  }
  const compare = () => fillWithReply(result, requestComparison(), drawDifferences);

  slotControl.hidden = true;
  const controls = [labelled("Compare with", other), slotControl, addSaveButton("Add a save")];
  fill(panel, element("div", { class: "controls", change: compare }, controls), result);
  return compare();
}

/** Lists the slots of whichever saves have any. Two such files can also be compared whole. */
function offerSlots(list, verdicts) {
  const slotLists = verdicts.map(({ save }) => save.slots);
  const numbers = [...new Set(slotLists.flat())].sort((a, b) => a - b);
  const options = numbers.map((number) => new Option(number, number));
  if (slotLists.every((slots) => slots.length > 0)) {
    options.unshift(new Option("All", ""));
  }
  const picked = list.value;
  fill(list, options);
  list.selectedIndex = Math.max(
    options.findIndex((option) => option.value === picked),
    0,
  );
}

function drawDifferences(reply) {
  if (reply.changes === 0) {
    return [reply.damaged.map(damageBanner), paragraph("The two hold the same values.")];
  }
  return [
    reply.damaged.map(damageBanner),
    paragraph(`${plural(reply.changes, "difference")}, from the other save to this one:`),
    listing(reply),
  ];
}
