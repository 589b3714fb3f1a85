// How to give a save to savecheck's collection of samples, and what that would make public.

import { ask } from "./checker.js";
import { element, fill, withCode } from "./viewer/dom.js";
import { downloadButton, fillWithReply, listing, paragraph } from "./widgets.js";

const OBJECTION =
  "If the game loads this save well although savecheck objects to it, then savecheck is wrong, " +
  "and we would like the save as a sample.";

export async function drawContribute(panel, { id, save }) {
  const { wanted } = save;
  const text = element("div");
  const download = element("div", { "aria-live": "polite" });
  const blank = element("input", { type: "checkbox", checked: true, change: () => pack() });
  const blankControl = element("label", { class: "check" }, blank, "Overwrite this text with x's");
  const pack = () => {
    const request = ask({ kind: "contribute", id, blank: blank.checked });
    return fillWithReply(download, request, (reply) => downloadButton(reply.download));
  };

  fill(
    panel,
    paragraph(wanted ? `We lack ${wanted.kind}. ${wanted.reason}` : OBJECTION),
    element("h3", {}, "What would be published"),
    paragraph("A sample is public, with all the progress that is in it."),
    text,
    element("h3", {}, "How to send it"),
    paragraph("This page sends nothing. Download the sample, and then do one of these:"),
    download,
    waysToSend(),
  );
  const drawText = (reply) => {
    if (reply.lines.length === 0) {
      return paragraph("It has no free text, such as a name that you have typed.");
    }
    return [paragraph("It has this free text:"), listing(reply), blankControl];
  };
  await Promise.all([
    fillWithReply(text, ask({ kind: "contribute", id, blank: false }), drawText),
    pack(),
  ]);
}

function waysToSend() {
  const ways = [
    "Attach it to an issue in savecheck's repository. Say which game and version wrote it, " +
      "whether the game loads it well, and that we may publish it under the MIT and Apache 2.0 " +
      "licences.",
    "If you have Rust, unpack it, and in a clone of the repository run " +
      "`cargo xtask corpus add FILE --origin player --game 'NAME AND VERSION'`.",
  ];
  const items = ways.map((way) => element("li", {}, withCode(way)));
  return element("ul", {}, items);
}
