// What a repair, a conversion or a look at a damaged save has kept and lost.

import { element, withCode } from "./viewer/dom.js";

export function accountGroups(groups) {
  return groups.map(({ label, meaning, lines }) => {
    const items = lines.map((line) => element("li", {}, withCode(line)));
    return element(
      "section",
      { class: "fate" },
      element("h4", {}, label),
      element("p", { class: "dim" }, meaning),
      element("ul", {}, items),
    );
  });
}
