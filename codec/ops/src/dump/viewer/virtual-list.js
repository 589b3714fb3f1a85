// A list of which only the rows in view exist, so that a save of any size scrolls alike.

import { element, fill } from "./dom.js";

/** As `.row` in the stylesheet. */
const ROW_HEIGHT = 22;
/** Browsers cap an element's height, so a very long list scrolls faster than its rows. */
const MOST_HEIGHT = 8_000_000;

export class VirtualList {
  #space = element("div", { role: "presentation" });
  #rows = element("div", { class: "rows", role: "presentation" });
  #count;
  #drawRow;

  /** `count()` says how many rows there are, and `drawRow(index)` makes one. */
  constructor(attributes, count, drawRow) {
    this.#count = count;
    this.#drawRow = drawRow;
    this.box = element("div", { tabindex: 0, ...attributes }, this.#space, this.#rows);
    this.box.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(this.box);
  }

  get rowsInView() {
    return Math.floor(this.box.clientHeight / ROW_HEIGHT);
  }

  /** How far the rows move for a pixel of scrolling. It is 1 unless the list is very long. */
  get #speed() {
    const whole = this.#count() * ROW_HEIGHT;
    const view = this.box.clientHeight;
    return whole > MOST_HEIGHT ? (whole - view) / (MOST_HEIGHT - view) : 1;
  }

  draw() {
    const count = this.#count();
    this.#space.style.height = `${Math.min(count * ROW_HEIGHT, MOST_HEIGHT)}px`;
    // Rows that were drawn for a longer list would hold the scroll position beyond this one's end.
    const scrolled = Math.min(this.box.scrollTop, this.#furthestScroll());
    const top = scrolled * this.#speed;
    const first = Math.floor(top / ROW_HEIGHT);
    const length = Math.max(Math.min(this.rowsInView + 2, count - first), 0);
    const rows = Array.from({ length }, (_, index) => this.#drawRow(first + index));
    this.#rows.style.top = `${scrolled - (top % ROW_HEIGHT)}px`;
    fill(this.#rows, rows);
  }

  #furthestScroll() {
    return Math.max(this.#space.offsetHeight - this.box.clientHeight, 0);
  }

  /** Scrolls a row into view: just so far if it is near, and otherwise with some rows above it. */
  reveal(row) {
    this.draw();
    const view = this.box.clientHeight;
    const top = this.box.scrollTop * this.#speed;
    const above = top - row * ROW_HEIGHT;
    const below = (row + 1) * ROW_HEIGHT - (top + view);
    if (Math.max(above, below) > ROW_HEIGHT) {
      this.box.scrollTop = (row * ROW_HEIGHT - view / 3) / this.#speed;
    } else if (above > 0) {
      this.box.scrollTop = Math.floor((top - above) / this.#speed);
    } else if (below > 0) {
      this.box.scrollTop = Math.ceil((top + below) / this.#speed);
    }
    this.draw();
  }
}
