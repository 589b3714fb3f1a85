"use strict";
// Text from the save reaches the page through textContent only.
const { report, parts, meanings } = JSON.parse(document.getElementById("data").textContent);
const $ = (id) => document.getElementById(id);
const ROW_HEIGHT = 20, ROW_BYTES = 16, ROLES = ["data", "layout", "layout", "unparsed"];
let part, fields, findings, visible, picked;

function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

// Only the rows in view exist, so a save of any size scrolls alike.
function virtualList(box, count, drawRow) {
  const [space, rows] = [element("div", "", ""), element("div", "rows", "")];
  box.append(space, rows);
  // Browsers cap an element's height, so a very long list scrolls faster than its rows.
  const height = () => Math.min(count() * ROW_HEIGHT, 8e6);
  const inView = () => Math.floor(box.clientHeight / ROW_HEIGHT);
  const rowsPerPixel = () => Math.max(count() - inView(), 0) / Math.max(height() - box.clientHeight, 1);
  const first = () => Math.round(box.scrollTop * rowsPerPixel());
  function draw() {
    space.style.height = height() + "px";
    rows.style.top = box.scrollTop + "px";
    const length = Math.max(Math.min(inView(), count() - first()), 0);
    rows.replaceChildren(...Array.from({ length }, (_, index) => drawRow(first() + index)));
  }
  function reveal(row) {
    draw();
    if (row < first() || row >= first() + inView()) box.scrollTop = (row - inView() / 3) / rowsPerPixel();
    draw();
  }
  box.addEventListener("scroll", draw);
  new ResizeObserver(draw).observe(box);
  return { draw, reveal };
}

const size = () => part.hex.length / 2;
const findingIn = (start, end) => findings.find((f) => f.offset < end && start < f.offset + Math.max(f.len, 1));

function fieldAt(offset) {
  let [low, high] = [0, fields.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (fields[middle].start <= offset) low = middle; else high = middle - 1;
  }
  return fields[low];
}

function drawBytes(row) {
  const line = element("div", "row", "");
  const [digits, glyphs] = [[], []];
  for (let at = row * ROW_BYTES; at < Math.min((row + 1) * ROW_BYTES, size()); at++) {
    const [field, finding, pair] = [fieldAt(at), findingIn(at, at + 1), part.hex.slice(2 * at, 2 * at + 2)];
    const byte = parseInt(pair, 16);
    const classes = [finding ? "marked " + finding.severity : field.role, field === picked ? "picked" : field.index % 2 ? "band" : ""];
    for (const [list, text] of [[digits, pair + " "], [glyphs, byte > 31 && byte < 127 ? String.fromCharCode(byte) : "."]]) {
      list.push(element("span", classes.join(" "), text));
      list.at(-1).dataset.at = at;
    }
  }
  const offset = (row * ROW_BYTES).toString(16).padStart(6, "0") + "  ";
  line.append(element("span", "dim", offset), ...digits, " ".repeat(3 * (ROW_BYTES - digits.length) + 1), ...glyphs);
  return line;
}

function drawField(row) {
  const field = visible[row];
  const finding = findingIn(field.start, field.open ? field.start + field.len : field.end);
  const line = element("div", `row ${finding ? "marked " + finding.severity : field.role} ${field === picked ? "picked" : ""}`, "");
  const arrow = element("span", "dim", field.end > field.start + field.len ? (field.open ? "▾ " : "▸ ") : "  ");
  arrow.dataset.toggle = "";
  line.dataset.field = field.index;
  line.append("  ".repeat(Math.min(field.depth, 40)), arrow, field.name || "/", element("span", "", field.value));
  return line;
}

const hex = virtualList($("hex"), () => Math.ceil(size() / ROW_BYTES), drawBytes);
const tree = virtualList($("tree"), () => visible.length, drawField);

function listVisible() {
  let hiddenUntil = 0;
  visible = fields.filter((field) => {
    if (field.start < hiddenUntil) return false;
    if (!field.open) hiddenUntil = field.end;
    return true;
  });
}

function drawMap() {
  const canvas = $("map"), pen = canvas.getContext("2d");
  [canvas.width, canvas.height] = [canvas.clientWidth, canvas.clientHeight];
  const x = (offset) => Math.min((offset / Math.max(size(), 1)) * canvas.width, canvas.width - 3);
  // A section is a child of the root; in a flat format, a run of fields with one role and first step.
  const sections = [];
  for (const field of fields.filter((field) => field.depth < 2)) {
    const label = field.name.split("/")[0], last = sections.at(-1);
    if (last && (last.label === label || field.name === "zeros")) last.end = field.start + field.len;
    else sections.push({ label, role: field.role, start: field.start, end: field.depth ? field.end : field.start + field.len });
  }
  sections.forEach(({ label, role, start, end }, index) => {
    pen.fillStyle = { layout: "#c9ced6", unparsed: "#f3b5b0" }[role] ?? `hsl(${150 + ((index * 47) % 130)} 55% 78%)`;
    pen.fillRect(x(start), 0, x(end) - x(start) + 3, canvas.height);
    pen.fillStyle = "#111";
    pen.font = "12px system-ui";
    if (x(end) - x(start) > 20 && pen.measureText(label).width + 8 < x(end) - x(start)) pen.fillText(label, x(start) + 4, 22);
  });
  const marks = findings.map((f) => [f.offset, { error: "#c21f1f", warning: "#b57900", note: "#0a6f8f" }[f.severity]]);
  for (const [offset, colour] of picked ? [...marks, [picked.start, "#111"]] : marks) {
    pen.fillStyle = colour;
    pen.fillRect(x(offset), 0, 3, canvas.height);
  }
}

function pick(field, offset = field?.start) {
  if (!field) return;
  picked = field;
  const path = [field.name];
  for (let above = field.parent; above; above = above.parent) {
    above.open = true;
    if (above.name) path.unshift(above.name);
  }
  listVisible();
  tree.reveal(visible.indexOf(field));
  hex.reveal(Math.floor(offset / ROW_BYTES));
  drawMap();
  const place = ` · ${field.len} bytes from ${field.start} (0x${field.start.toString(16)})`;
  $("detail").replaceChildren(element("strong", "", path.join("/") + field.value), place, field.meaning && " · " + field.meaning);
}

function openPart(index) {
  [part, picked] = [parts[index] ?? { hex: "", fields: [] }, undefined];
  $("lump").value = index;
  findings = report.findings.filter((finding) => (finding.lump ?? null) === part.lump);
  const ancestors = [];
  let start = 0;
  fields = part.fields.map(([len, depth, role, name, value, meaning], index) => {
    const field = { index, start, len, end: start + len, depth, role: ROLES[role], name, value, meaning: meanings[meaning], open: !depth };
    start += len;
    if (field.role === "data") {
      ancestors.length = depth;
      field.parent = ancestors.at(-1);
      ancestors.push(field);
    }
    return field;
  });
  for (const field of fields.toReversed()) {
    // Unparsed bytes among the nodes are shown beside the node that follows them.
    const next = fields[field.index + 1];
    if (field.role === "unparsed" && next?.parent) Object.assign(field, { depth: next.depth, parent: next.parent });
    if (field.parent) field.parent.end = Math.max(field.parent.end, field.end);
  }
  $("size").textContent = `${report.format}, ${size()} bytes`;
  listVisible();
  [hex.draw, tree.draw, drawMap].forEach((draw) => draw());
}

function showFinding(finding) {
  const index = parts.findIndex((other) => other.lump === (finding.lump ?? null));
  if (index < 0) return;
  if (parts[index] !== part) openPart(index);
  pick(fieldAt(finding.offset), Math.min(finding.offset, size() - 1));
}

document.title = $("title").textContent = report.path;
Object.assign($("status"), { className: report.status, textContent: report.status });
$("lump").append(...parts.map((other, index) => new Option(other.label, index)));
$("lump").hidden = parts.length < 2;
for (const finding of report.findings) {
  const button = element("button", "", ` ${finding.lump ?? ""} byte ${finding.offset} ${finding.field}: ${finding.message}`);
  button.prepend(element("strong", finding.severity, `${finding.severity}[${finding.rule}]`));
  button.onclick = () => showFinding(finding);
  $("findings").appendChild(element("li", "", "")).append(button);
}

$("lump").onchange = (event) => openPart(+event.target.value);
$("map").onclick = (event) => pick(fieldAt((event.offsetX / event.target.clientWidth) * size()));
$("hex").onclick = ({ target }) => target.dataset.at && pick(fieldAt(+target.dataset.at), +target.dataset.at);
$("tree").onclick = ({ target }) => {
  const field = fields[target.closest("[data-field]")?.dataset.field];
  if (field) field.open = "toggle" in target.dataset ? !field.open : true;
  pick(field);
};
$("tree").onkeydown = (event) => {
  if (!event.key.startsWith("Arrow")) return;
  event.preventDefault();
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key] ?? 0;
  if (picked && !step) picked.open = event.key === "ArrowRight";
  pick(visible[visible.indexOf(picked) + step]);
};
$("find").onsubmit = (event) => {
  event.preventDefault();
  const wanted = event.target[0].value.trim().toLowerCase();
  if (wanted.startsWith("0x")) return pick(fieldAt(+wanted));
  const matches = fields.filter((field) => (field.name + field.value).toLowerCase().includes(wanted));
  pick(matches.find((field) => field.index > (picked?.index ?? -1)) ?? matches[0]);
};
addEventListener("resize", drawMap);
openPart(0);
if (report.status !== "ok") showFinding(report.findings.find((finding) => finding.severity === report.status));
