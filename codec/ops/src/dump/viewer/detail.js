// What the viewer says of the field that is picked.

import { hexDigits } from "./byte-pane.js";
import { element, plural, withCode } from "./dom.js";

const MOST_SEGMENT_BYTES = 8;
const LONGEST_TEXT = 2000;

/** `advice` says what to do about each rule, by its id. */
export function describeField(part, field, advice) {
  const own = part.span(field);
  // A heading has no bytes of its own.
  const isHeading = own.start === own.end;
  const { start, end } = isHeading ? part.wholeSpan(field) : own;
  const title = (part.path(field) + part.value(field)).slice(-LONGEST_TEXT);
  const place = `${plural(end - start, "byte")} from ${start} (0x${hexDigits(start, 1)})`;
  const meaning = part.meaning(field);
  const segments = part.segments(field).map((segment) => describeSegment(part, segment));
  return [
    element("p", {}, element("strong", {}, title), " ", element("span", { class: "dim" }, place)),
    segments.length > 0 && element("ul", { class: "legend" }, segments),
    meaning !== "" && element("p", {}, withCode(meaning)),
    part.findingsIn(own).map((finding) => element("p", {}, describeFinding(finding, advice))),
  ];
}

function describeSegment(part, { kind, start, end }) {
  const shown = part.bytes.subarray(start, Math.min(end, start + MOST_SEGMENT_BYTES));
  const digits = Array.from(shown, (byte) => hexDigits(byte, 2)).join(" ");
  const more = shown.length < end - start ? " …" : "";
  return element("li", { class: `segment-${kind}` }, `${kind} `, element("code", {}, digits, more));
}

export function describeFinding(finding, advice) {
  return [
    element("strong", { class: finding.severity }, `${finding.severity}[${finding.rule}]`),
    " ",
    withCode(finding.message),
    element("span", { class: "advice" }, "What to do: ", withCode(advice[finding.rule]), "."),
  ];
}
