// The viewer: a map of a save's file, its bytes and its fields, which follow each other.
// Both the page and `dump --html` show it.

import { BytePane } from "./byte-pane.js";
import { describeField } from "./detail.js";
import { element, fill, plural } from "./dom.js";
import { FieldPane } from "./field-pane.js";
import { FileMap } from "./map.js";
import { Part } from "./part.js";

const HINT = "Pick a byte, a field or a place on the map. The arrow keys move within a pane.";

export class Viewer {
  #save;
  #lumps;
  #size = element("span", { class: "dim" });
  #body = element("div", { class: "viewer-body" });
  #detail = element("div", { class: "detail", "aria-live": "polite" });
  /** The file that is shown, with its map and its panes; undefined if it has no bytes. */
  #open;
  #pickedField;

  /** Draws a save that comes from `pack` at the end of `parent`. */
  constructor(parent, save) {
    this.#save = save;
    this.#lumps = element(
      "select",
      { "aria-label": "File of the slot", change: () => this.#openPart(this.#lumps.selectedIndex) },
      save.parts.map((part) => element("option", {}, part.label)),
    );
    this.#lumps.hidden = save.parts.length < 2;
    const tools = element("div", { class: "tools" }, this.#lumps, this.#size, this.#searchForm());
    parent.append(element("div", { class: "viewer" }, tools, this.#body, this.#detail));

    this.#openPart(0);
    const { findings, status } = save.report;
    const gravest = findings.find((finding) => finding.severity === status);
    if (gravest) {
      this.showPlace(gravest);
    }
  }

  /** Goes to a byte of the save's file, or of the lump with that name. */
  showPlace({ lump, offset }) {
    const index = this.#save.parts.findIndex((part) => part.lump === (lump ?? null));
    if (index < 0) {
      fill(this.#detail, `There are no bytes to show for ${lump ?? "the folder as a whole"}.`);
      return;
    }
    if (index !== this.#lumps.selectedIndex) {
      this.#openPart(index);
    }
    if (this.#open) {
      this.#pickByte(Math.min(offset, this.#open.part.size - 1));
    }
  }

  focus() {
    this.#open?.fields.element.focus();
  }

  #openPart(index) {
    const packed = this.#save.parts[index];
    this.#lumps.selectedIndex = index;
    this.#open = undefined;
    this.#pickedField = undefined;
    fill(this.#size, plural(packed?.bytes.length ?? 0, "byte"));
    if (!packed?.bytes.length) {
      fill(this.#body);
      fill(this.#detail, "This file is empty.");
      return;
    }
    const part = new Part(packed, this.#save);
    const map = new FileMap(part, (offset) => this.#pickByte(offset));
    const bytes = new BytePane(part, (offset) => this.#pickByte(offset));
    const fields = new FieldPane(part, (field) => this.#pick(field, part.starts[field]));
    this.#open = { part, map, bytes, fields };
    const panes = element("div", { class: "panes" }, bytes.element, fields.element);
    fill(this.#body, map.element, panes);
    fill(this.#detail, element("p", { class: "dim" }, HINT));
  }

  #pickByte(offset) {
    this.#pick(this.#open.part.fieldAt(offset), offset);
  }

  #pick(field, offset) {
    const { part, map, bytes, fields } = this.#open;
    this.#pickedField = field;
    fill(this.#detail, describeField(part, field, this.#save.advice));
    map.show(offset);
    bytes.show(field, offset);
    fields.show(field);
  }

  #searchForm() {
    const input = element("input", {
      type: "search",
      "aria-label": "Find a field, a value or an offset",
      placeholder: "Text, or 0xOFFSET",
    });
    const submit = (event) => {
      event.preventDefault();
      const wanted = input.value.trim();
      if (this.#open && wanted !== "" && !this.#find(wanted)) {
        fill(this.#detail, `This file has no “${wanted}”.`);
      }
    };
    return element("form", { role: "search", submit }, input, element("button", {}, "Find"));
  }

  /** Returns whether there is such an offset or text. */
  #find(wanted) {
    const { part } = this.#open;
    if (/^0x[0-9a-f]+$/i.test(wanted) && Number(wanted) < part.size) {
      this.#pickByte(Number(wanted));
      return true;
    }
    const field = part.search(wanted, this.#pickedField);
    if (field !== undefined) {
      this.#pick(field, part.starts[field]);
    }
    return field !== undefined;
  }
}
