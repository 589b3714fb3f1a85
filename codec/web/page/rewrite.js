// The panels that make a new save from an old one: repair and conversion.

import { accountGroups } from "./account.js";
import { ask } from "./checker.js";
import { ruleCard } from "./findings.js";
import { element, fill, plural, withCode } from "./viewer/dom.js";
import {
  addSaveButton,
  banner,
  downloadButton,
  fillWithReply,
  labelled,
  numberIn,
  otherSaveSelect,
  paragraph,
  select,
  sentence,
} from "./widgets.js";

const TARGET_NAMES = {
  rsav: "RSAV, the file that the engine loads",
  slot: "A slot folder, which no engine loads",
};

export function drawRepair(panel, { id, save, verdict, others, newOther }) {
  const from = otherSaveSelect(others, newOther, [{ value: "", text: "No other save" }]);
  const trust = element("input", { type: "checkbox" });
  const result = element("div", { "aria-live": "polite" });
  const repair = () => {
    const request = ask({ kind: "repair", id, from: numberIn(from), newManifest: trust.checked });
    return fillWithReply(result, request, (made) =>
      drawMade(made, "repaired copy", repairSteps(made)),
    );
  };

  const fillGaps = [
    paragraph("An older, sound save of the same playthrough can supply what is gone."),
    element(
      "div",
      { class: "controls" },
      others.length > 0 && labelled("Take what is gone from", from),
      addSaveButton("Add an older save"),
    ),
  ];
  const trustControl = element(
    "label",
    { class: "check" },
    trust,
    withCode("Trust the slot's files as they are, as after an edit by hand (`--new-manifest`)"),
  );
  const mayTrust = save.hasManifest && verdict.status !== "ok";
  const options = [save.wantsOlderSave && fillGaps, mayTrust && trustControl];
  fill(panel, element("div", { change: repair }, options), result);
  return repair();
}

function repairSteps({ download, isFolder }) {
  if (!download) {
    return null;
  }
  const name = element("code", {}, download.name);
  const steps = isFolder
    ? [
        "Move the old folder somewhere safe.",
        ["Unpack ", name, ", and put the folder that is in it in the old one's place."],
      ]
    : [
        "Close the game, and move the old save somewhere safe.",
        [
          "Put the download in its place. If your browser has renamed it, call it ",
          name,
          " again.",
        ],
        "Load it, look at what you have, and save to another slot.",
      ];
  const items = steps.map((step) => element("li", {}, step));
  return element("ol", {}, items);
}

export function drawConvert(panel, { id, save }) {
  const targets = save.targets.map((name) => ({ value: name, text: TARGET_NAMES[name] ?? name }));
  const target = select(targets);
  const slot = select(save.slots.map((number) => ({ value: number, text: String(number) })));
  const vehicle = element("input", { type: "number", min: 0, max: 65535 });
  const result = element("div", { "aria-live": "polite" });
  const convert = () => {
    if (!vehicle.reportValidity()) {
      return undefined;
    }
    const how = { id, to: target.value, slot: numberIn(slot), vehicle: numberIn(vehicle) };
    const draw = (made) => drawMade(made, "converted save", conversionSteps(made));
    return fillWithReply(result, ask({ kind: "convert", ...how }), draw);
  };

  const controls = [
    labelled("Convert to", target),
    save.slots.length > 0 && [
      labelled("Slot, from 0", slot),
      labelled("Vehicle, if one is ridden", vehicle),
    ],
  ];
  fill(panel, element("div", { class: "controls", change: convert }, controls), result);
  return convert();
}

function conversionSteps({ isFolder }) {
  const steps = isFolder
    ? "Unpack the download to get the folder."
    : "To play it, put it with the game's other saves, under a name that is free: " +
      "`0.rsav` for the first slot, `1.rsav` for the second, and so on.";
  return paragraph(withCode(steps));
}

/** A save that has been made: how that went, its download with `steps` to follow, and its account. */
function drawMade(made, noun, steps) {
  const { download } = made;
  return [
    banner(
      made.status,
      element("h3", {}, download ? `The ${noun} is ready.` : "There is nothing to download."),
      paragraph(download && `It keeps ${plural(made.kept, "value")}. `, withCode(made.conclusion)),
      made.hints.map((hint) => paragraph(withCode(sentence(hint)))),
      download && downloadButton(download),
      steps,
    ),
    accountGroups(made.account),
    made.remains.length > 0 && element("h3", {}, "What remains"),
    made.remains.map((rule) => ruleCard(rule)),
  ];
}
