// A file's fields as a tree that folds.

import { clamp, element } from "./dom.js";
import { NO_PARENT, Role } from "./pack.js";
import { lastAtMost } from "./part.js";
import { VirtualList } from "./virtual-list.js";

/** Deeper fields are indented no further, or they would be out of sight. */
const MOST_INDENTS = 24;
/** A row is one line, so a longer value shows only in the details. */
const LONGEST_VALUE = 300;

export class FieldPane {
  #part;
  #onPick;
  #list;
  #picked;
  #isOpen;
  /** The first `#rowCount` are the fields that are not folded away. */
  #rows;
  #rowCount = 0;

  /** `onPick(field)` hears of the field that the user goes to. */
  constructor(part, onPick) {
    this.#part = part;
    this.#onPick = onPick;
    this.#isOpen = part.depths.map((depth, field) => {
      return depth === 0 && part.roles[field] === Role.DATA;
    });
    this.#rows = new Uint32Array(part.fieldCount);
    this.#listRows();
    const attributes = {
      class: "pane fields",
      role: "tree",
      "aria-label": "Fields",
      click: (event) => this.#click(event),
      keydown: (event) => this.#press(event),
    };
    const drawRow = (row) => this.#drawField(this.#rows[row]);
    this.#list = new VirtualList(attributes, () => this.#rowCount, drawRow);
    this.element = this.#list.box;
  }

  show(field) {
    this.#picked = field;
    for (const ancestor of this.#part.ancestors(field)) {
      this.#isOpen[ancestor] = true;
    }
    this.#listRows();
    this.#list.reveal(this.#rowOf(field));
    this.element.setAttribute("aria-activedescendant", `field-${field}`);
  }

  #listRows() {
    this.#rowCount = 0;
    let field = 0;
    while (field < this.#part.fieldCount) {
      this.#rows[this.#rowCount++] = field;
      field = this.#isOpen[field] ? field + 1 : this.#part.afters[field];
    }
  }

  #rowOf(field) {
    return lastAtMost(this.#rows, field, this.#rowCount);
  }

  #drawField(field) {
    const part = this.#part;
    const isOpen = Boolean(this.#isOpen[field]);
    const isPicked = field === this.#picked;
    // A folded field stands for all that is inside it.
    const [finding] = part.findingsIn(isOpen ? part.span(field) : part.wholeSpan(field));
    const look = finding ? `${finding.severity} marked` : part.roleClass(field);
    const attributes = {
      id: `field-${field}`,
      class: `row ${look} ${isPicked ? "picked" : ""}`,
      role: "treeitem",
      "aria-level": part.depths[field] + 1,
      "aria-selected": String(isPicked),
      "aria-expanded": part.hasChildren(field) && String(isOpen),
      "data-field": field,
    };
    return element(
      "div",
      attributes,
      "  ".repeat(Math.min(part.depths[field], MOST_INDENTS)),
      element("span", { class: "arrow", "aria-hidden": "true" }),
      part.name(field),
      element("span", { class: "value" }, part.value(field).slice(0, LONGEST_VALUE)),
    );
  }

  #click({ target }) {
    const row = target.closest("[data-field]");
    if (!row) {
      return;
    }
    const field = Number(row.dataset.field);
    const toggles = target.matches(".arrow") || field === this.#picked;
    this.#isOpen[field] = toggles ? !this.#isOpen[field] : true;
    this.#onPick(field);
  }

  #press(event) {
    const field = event.altKey ? undefined : this.#respondTo(event.key);
    if (field !== undefined) {
      event.preventDefault();
      this.#onPick(field);
    }
  }

  /** Folds or unfolds as a key asks, and gives the field to go to; undefined for any other key. */
  #respondTo(key) {
    const page = this.#list.rowsInView;
    const steps = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      Home: -Infinity,
      End: Infinity,
    };
    if (key in steps) {
      const row = this.#picked === undefined ? -1 : this.#rowOf(this.#picked);
      return this.#rows[clamp(row + steps[key], 0, this.#rowCount - 1)];
    }
    const field = this.#picked ?? 0;
    const isUnfolded = this.#part.hasChildren(field) && this.#isOpen[field];
    const parent = this.#part.parents[field];
    switch (key) {
      case "ArrowRight":
        this.#isOpen[field] = true;
        return isUnfolded ? field + 1 : field;
      case "ArrowLeft":
        this.#isOpen[field] = false;
        return isUnfolded || parent === NO_PARENT ? field : parent;
      case "Enter":
      case " ":
        this.#isOpen[field] = !isUnfolded;
        return field;
      default:
        return undefined;
    }
  }
}
