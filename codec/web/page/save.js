// One save: its verdict, and a tab for each thing that can be done with it.

import { ask } from "./checker.js";
import { drawContribute } from "./contribute.js";
import { drawFindings } from "./findings.js";
import { drawBytes, drawCompare, drawContents } from "./look.js";
import { drawConvert, drawRepair } from "./rewrite.js";
import { Tabs } from "./tabs.js";
import { element, plural } from "./viewer/dom.js";
import { banner, fillWithReply, paragraph } from "./widgets.js";

/**
 * Fills `box` with the open file that has `id`. `others` are the other open saves, of which
 * `newOther` was just added. With `keepsTab`, the tab that is open stays open.
 */
export async function showSave(box, { keepsTab, ...context }) {
  const openTab = box.querySelector("[role=tab][aria-selected=true]")?.textContent;
  let tabs;
  await fillWithReply(box, ask({ kind: "verdict", id: context.id }), (reply) => {
    if (reply.save === null) {
      return [verdictBanner(reply), drawFindings(reply)];
    }
    tabs = tabsFor({ ...context, ...reply });
    return [verdictBanner(reply, tabs), wantedBanner(reply.save.wanted, tabs), tabs.elements];
  });
  await tabs?.open(keepsTab ? openTab : undefined);
}

/** `file` has all that a panel may need: the context of `showSave`, and the worker's verdict. */
function tabsFor(file) {
  const showPlace = async (place) => {
    const viewer = await tabs.goTo("Bytes");
    viewer?.showPlace(place);
    viewer?.focus();
  };
  const isSound = file.verdict.status === "ok";
  const contents = { name: "Contents", draw: (panel) => drawContents(panel, file) };
  const findings = {
    name: "Findings",
    draw: (panel) => panel.append(drawFindings(file, showPlace)),
  };
  const all = [
    // Of a sound save, a player wants to see what is in it.
    ...(isSound ? [contents, findings] : [findings, contents]),
    { name: "Repair", draw: (panel) => drawRepair(panel, file) },
    file.save.targets.length > 0 && { name: "Convert", draw: (panel) => drawConvert(panel, file) },
    { name: "Compare", draw: (panel) => drawCompare(panel, file) },
    { name: "Bytes", draw: (panel) => drawBytes(panel, file) },
    (file.save.wanted || !isSound) && {
      name: "Contribute",
      draw: (panel) => drawContribute(panel, file),
    },
  ];
  const tabs = new Tabs(all.filter(Boolean));
  return tabs;
}

function verdictBanner({ title, verdict, save }, tabs) {
  const about = save && ` · ${save.format}, ${plural(save.bytes, "byte")}`;
  const click = () => tabs.goTo("Repair");
  return banner(
    verdict.status,
    element("p", { class: "title" }, element("strong", {}, title), about),
    element("h2", { tabindex: -1 }, verdict.headline),
    paragraph(verdict.meaning, " ", verdict.repair),
    save?.repairHelps && element("button", { class: "primary", click }, "Repair a copy"),
  );
}

function wantedBanner(wanted, tabs) {
  if (!wanted) {
    return null;
  }
  const click = () => tabs.goTo("Contribute");
  return banner(
    "note",
    paragraph(
      `If this is ${wanted.kind}, we lack one like it. `,
      element("button", { class: "link", click }, "See how to contribute it"),
    ),
  );
}
