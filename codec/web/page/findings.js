// The rules that a save breaks: what each means, what to do, and where.

import { element, withCode } from "./viewer/dom.js";
import { paragraph, sentence } from "./widgets.js";

/** With more places than this, a rule's are folded. */
const MOST_PLACES_OPEN = 3;

/** `showPlace(place)`, if it is given, shows a place's bytes. */
export function drawFindings({ rules, save }, showPlace) {
  const namesCommand = rules.some((rule) => rule.advice.includes("`"));
  return element(
    "div",
    {},
    rules.length === 0 && paragraph("This save breaks no rule."),
    rules.map((rule) => ruleCard(rule, showPlace)),
    namesCommand && commandsNote(save !== null),
  );
}

function commandsNote(hasTabs) {
  const note = hasTabs
    ? "The advice names commands of the savecheck program. The tabs above do what `repair`, " +
      "`convert` and `show` do. To change a value, you need the program."
    : "The advice names options of the savecheck program, which the page does not have.";
  return element("p", { class: "dim" }, withCode(note));
}

export function ruleCard(rule, showPlace) {
  const link = { href: rule.link, target: "_blank", rel: "noopener" };
  return element(
    "article",
    { class: "rule" },
    element(
      "h3",
      {},
      element("span", { class: `severity ${rule.severity}` }, rule.severity),
      withCode(sentence(rule.summary)),
    ),
    paragraph(withCode(rule.explanation)),
    placeList(rule, showPlace),
    paragraph(element("strong", {}, "What to do: "), withCode(`${rule.advice}.`)),
    paragraph(element("a", link, `The rule ${rule.id}`)),
  );
}

function placeList({ places, omitted }, showPlace) {
  const list = element(
    "ul",
    {},
    places.map((place) => placeItem(place, showPlace)),
    omitted > 0 && element("li", {}, `and ${omitted.toLocaleString("en")} more`),
  );
  if (places.length <= MOST_PLACES_OPEN) {
    return list;
  }
  const count = (places.length + omitted).toLocaleString("en");
  return element("details", {}, element("summary", {}, `In ${count} places`), list);
}

function placeItem(place, showPlace) {
  const position = place.lump ? `${place.lump}, byte ${place.offset}` : `Byte ${place.offset}`;
  const click = () => showPlace(place);
  return element(
    "li",
    {},
    showPlace ? element("button", { class: "link", click }, position) : position,
    place.field !== "" && [", in ", element("code", {}, place.field)],
    ": ",
    withCode(place.message),
  );
}
