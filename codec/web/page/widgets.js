// The small pieces that several panels are made of.

import { element, fill, plural, withCode } from "./viewer/dom.js";

/** A long text is shown so many lines, or characters, at a time. */
const LINES_AT_A_TIME = 1000;
const CHARACTERS_AT_A_TIME = 100_000;

/** A message of savecheck's, which has no capital and no full stop, as a sentence. */
export function sentence(message) {
  const hasOwnCase = /^savecheck\b/.test(message);
  const start = hasOwnCase ? message[0] : message[0].toUpperCase();
  return `${start}${message.slice(1)}${message.endsWith(".") ? "" : "."}`;
}

/** `status` is `ok`, `note`, `warning` or `error`. */
export function banner(status, ...children) {
  return element("div", { class: `banner ${status}` }, children);
}

export function paragraph(...children) {
  return element("p", {}, children);
}

/** A control under its label. */
export function labelled(label, control) {
  return element("label", { class: "control" }, element("span", {}, label), control);
}

/** Each of `choices` has a `value` and a `text`. */
export function select(choices) {
  const options = choices.map(({ value, text }) => element("option", { value }, text));
  return element("select", {}, options);
}

/** A list of other open saves, after any `firstChoices`. A save that was just added is picked. */
export function otherSaveSelect(others, newOther, firstChoices = []) {
  const choices = others.map(({ id, title }) => ({ value: id, text: title }));
  const list = select([...firstChoices, ...choices]);
  if (others.includes(newOther)) {
    list.value = newOther.id;
  }
  return list;
}

/** The save that is chosen with this button joins the open panel, and is not shown itself. */
export function addSaveButton(text) {
  const click = () => document.getElementById("other-file").click();
  return element("button", { click }, text);
}

/** The number that a control holds, or null if it is empty. */
export function numberIn(control) {
  return control.value === "" ? null : Number(control.value);
}

export function downloadButton({ name, blob }) {
  const click = () => {
    const address = URL.createObjectURL(blob);
    element("a", { href: address, download: name }).click();
    // A browser may ask where to save before it reads the address.
    setTimeout(() => URL.revokeObjectURL(address), 10 * 60 * 1000);
  };
  return element("button", { class: "primary", click }, `Download ${name}`);
}

const latestRequests = new WeakMap();

/** Fills `box` with `draw(reply)`, or with the refusal. A later request for the box replaces this. */
export async function fillWithReply(box, request, draw) {
  latestRequests.set(box, request);
  box.ariaBusy = "true";
  fill(box, element("p", { class: "dim" }, "Working…"));
  const [outcome] = await Promise.allSettled([request]);
  if (latestRequests.get(box) !== request) {
    return;
  }
  if (outcome.status === "fulfilled") {
    fill(box, draw(outcome.value));
  } else {
    fill(box, banner("error", paragraph(withCode(sentence(outcome.reason.message)))));
  }
  box.ariaBusy = "false";
}

/** Lines of text, with a button for more if there are many. */
export function listing({ lines, isCut }) {
  const box = element("div", { class: "listing" });
  const more = element("button", { click: showMore });
  const cut = paragraph("The rest is too long for the page. The savecheck program prints it all.");
  let shown = 0;

  function showMore() {
    const end = Math.min(shown + LINES_AT_A_TIME, lines.length);
    let characters = 0;
    while (shown < end && characters < CHARACTERS_AT_A_TIME) {
      characters += lines[shown].length;
      box.append(listingLine(lines[shown++]));
    }
    more.hidden = shown === lines.length;
    cut.hidden = !(isCut && more.hidden);
    fill(more, `Show more of the remaining ${plural(lines.length - shown, "line")}`);
  }

  showMore();
  return [box, more, cut];
}

function listingLine(line) {
  const heading = /^== (.*)/.exec(line);
  return heading ? element("h4", {}, heading[1]) : element("div", {}, line);
}
