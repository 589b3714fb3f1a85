// A file's bytes in rows: the offset, the digits and the glyphs.

import { clamp, element } from "./dom.js";
import { VirtualList } from "./virtual-list.js";

/** A pane narrower than this, in pixels, has rows of half the length. */
const WIDTH_FOR_WHOLE_ROWS = 590;
const WHOLE_ROW = 16;

export class BytePane {
  #part;
  #onPick;
  #list;
  #pickedField;
  #cursor;

  /** `onPick(offset)` hears of the byte that the user goes to. */
  constructor(part, onPick) {
    this.#part = part;
    this.#onPick = onPick;
    const attributes = {
      class: "pane bytes",
      role: "application",
      "aria-label": "Bytes. The arrow keys move among them.",
      click: (event) => this.#click(event),
      keydown: (event) => this.#press(event),
    };
    const count = () => Math.ceil(part.size / this.#rowLength);
    this.#list = new VirtualList(attributes, count, (row) => this.#drawRow(row));
    this.element = this.#list.box;
  }

  get #rowLength() {
    return this.element.offsetWidth < WIDTH_FOR_WHOLE_ROWS ? WHOLE_ROW / 2 : WHOLE_ROW;
  }

  show(field, offset) {
    this.#pickedField = field;
    this.#cursor = offset;
    this.#list.reveal(Math.floor(offset / this.#rowLength));
  }

  #drawRow(row) {
    const rowLength = this.#rowLength;
    const start = row * rowLength;
    const bytes = this.#part.bytes.subarray(start, start + rowLength);
    const digits = [];
    const glyphs = [];
    bytes.forEach((byte, index) => {
      const attributes = { class: this.#classesOf(start + index), "data-offset": start + index };
      digits.push(element("span", attributes, hexDigits(byte, 2)));
      glyphs.push(element("span", attributes, glyph(byte)));
    });
    const padding = " ".repeat(3 * (rowLength - bytes.length) + 1);
    return element(
      "div",
      { class: "row" },
      element("span", { class: "dim" }, `${hexDigits(start, 6)} `),
      element("span", { class: "digits" }, digits),
      padding,
      glyphs,
    );
  }

  #classesOf(offset) {
    const part = this.#part;
    const field = part.fieldAt(offset);
    const segment = part.segments(field).find(({ end }) => offset < end);
    const [finding] = part.findingsIn({ start: offset, end: offset + 1 });
    const classes = [
      segment ? `segment-${segment.kind}` : part.roleClass(field),
      finding && `marked-${finding.severity}`,
      field % 2 === 1 && "band",
      field === this.#pickedField && "picked",
      offset === this.#cursor && "cursor",
    ];
    return classes.filter(Boolean).join(" ");
  }

  #click({ target }) {
    if (target.dataset.offset) {
      this.#onPick(Number(target.dataset.offset));
    }
  }

  #press(event) {
    const row = this.#rowLength;
    const page = row * this.#list.rowsInView;
    const steps = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -row,
      ArrowDown: row,
      PageUp: -page,
      PageDown: page,
      Home: -Infinity,
      End: Infinity,
    };
    if (event.key in steps && !event.altKey) {
      event.preventDefault();
      this.#onPick(clamp((this.#cursor ?? -1) + steps[event.key], 0, this.#part.size - 1));
    }
  }
}

export function hexDigits(number, width) {
  return number.toString(16).padStart(width, "0");
}

function glyph(byte) {
  const isPrintable = byte >= 0x20 && byte < 0x7f;
  return isPrintable ? String.fromCharCode(byte) : ".";
}
