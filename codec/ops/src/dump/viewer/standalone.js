// Starts the viewer in the file that `dump --html` writes, under the save's name and its findings.

import { describeFinding } from "./detail.js";
import { element } from "./dom.js";
import { pack } from "./pack.js";
import { Viewer } from "./viewer.js";

function showDump(save) {
  const { path, format, status, findings } = save.report;
  const listFinding = (finding) => {
    const place = [finding.lump, `byte ${finding.offset}`, finding.field].filter(Boolean);
    const click = () => viewer.showPlace(finding);
    const button = element("button", { class: "link", click }, place.join(", "));
    return element("li", {}, button, " ", describeFinding(finding, save.advice));
  };
  document.title = path;
  document.body.append(
    element(
      "header",
      {},
      element("h1", {}, path),
      element("strong", { class: status }, status),
      element("span", { class: "dim" }, format),
    ),
    element("ul", { class: "findings" }, findings.map(listFinding)),
  );
  const viewer = new Viewer(document.body, save);
}

showDump(pack(JSON.parse(document.getElementById("data").textContent)));
