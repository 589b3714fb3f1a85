// A strip that shows where a file's regions and findings are, and its legend.

import { element } from "./dom.js";
import { Role } from "./pack.js";

/** The legend has the largest regions. */
const MOST_IN_LEGEND = 12;
/** The height of the band under the regions that has the findings, in pixels. */
const MARK_HEIGHT = 8;
const MARK_WIDTH = 3;
const INK = "#111";
const SEVERITY_COLOURS = { error: "#e5322d", warning: "#d99100", note: "#1592b8" };

export class FileMap {
  #part;
  #regions;
  #canvas;
  #offset;

  /** `onPick(offset)` hears of a click. */
  constructor(part, onPick) {
    this.#part = part;
    this.#regions = describeRegions(part);
    this.#canvas = element("canvas", {
      role: "img",
      "aria-label": "Map of the file",
      click: (event) => onPick(this.#offsetAt(event.offsetX)),
      pointermove: (event) => {
        this.#canvas.title = this.#regionAt(event.offsetX).label;
      },
    });
    this.element = element("div", { class: "map" }, this.#canvas, legend(this.#regions));
    new ResizeObserver(() => this.#draw()).observe(this.#canvas);
  }

  show(offset) {
    this.#offset = offset;
    this.#draw();
  }

  #offsetAt(x) {
    const share = Math.max(x, 0) / this.#canvas.clientWidth;
    return Math.min(Math.floor(share * this.#part.size), this.#part.size - 1);
  }

  #regionAt(x) {
    const field = this.#part.fieldAt(this.#offsetAt(x));
    return this.#regions[this.#part.regionPlaces[field]];
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    this.#canvas.width = width * devicePixelRatio;
    this.#canvas.height = height * devicePixelRatio;
    const pen = this.#canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "12px system-ui, sans-serif";
    pen.textBaseline = "middle";

    const bandTop = height - MARK_HEIGHT;
    for (const { region, left, right } of this.#runs(width)) {
      pen.fillStyle = region.colour;
      pen.fillRect(left, 0, right - left, bandTop);
      if (pen.measureText(region.label).width + 8 < right - left) {
        pen.fillStyle = INK;
        pen.fillText(region.label, left + 4, bandTop / 2);
      }
    }
    const xOf = (offset) => Math.min((offset / this.#part.size) * width, width - MARK_WIDTH);
    // The gravest are drawn last, on top.
    for (const { offset, len, severity } of this.#part.findings.toReversed()) {
      const markWidth = Math.max(xOf(offset + len) - xOf(offset), MARK_WIDTH);
      pen.fillStyle = SEVERITY_COLOURS[severity];
      pen.fillRect(xOf(offset), bandTop, markWidth, MARK_HEIGHT);
    }
    if (this.#offset !== undefined) {
      pen.fillStyle = INK;
      pen.fillRect(xOf(this.#offset), 0, MARK_WIDTH, bandTop);
    }
  }

  /** The runs of pixels that show one region each. */
  #runs(width) {
    const runs = [];
    for (let x = 0; x < width; x++) {
      const region = this.#regionAt(x);
      if (runs.at(-1)?.region !== region) {
        runs.push({ region, left: x });
      }
      runs.at(-1).right = x + 1;
    }
    return runs;
  }
}

/** Each region's label, colour and size. */
function describeRegions(part) {
  const regions = part.regions.map(({ label }) => ({ label: label || "(no name)", size: 0 }));
  for (let field = 0; field < part.fieldCount; field++) {
    const place = part.regionPlaces[field];
    regions[place].size += part.starts[field + 1] - part.starts[field];
    regions[place].colour ??= colourOf(place, part.roles[field]);
  }
  return regions;
}

function colourOf(place, role) {
  if (role === Role.UNPARSED) {
    return "#f3a9a3";
  }
  // Steps of the golden section keep neighbours apart. The hues leave out red, which is damage.
  const hue = 40 + ((place * 0.618) % 1) * 270;
  return role === Role.DATA ? `hsl(${hue} 60% ${place % 2 ? 80 : 70}%)` : "#c9ced6";
}

function legend(regions) {
  const largest = regions.toSorted((a, b) => b.size - a.size).slice(0, MOST_IN_LEGEND);
  const items = largest.map(({ label, colour }) => {
    const swatch = element("span", { class: "swatch" });
    swatch.style.background = colour;
    return element("li", {}, swatch, label);
  });
  const more = regions.length - largest.length;
  return element(
    "ul",
    { class: "legend", "aria-label": "Regions of the map, largest first" },
    items,
    more > 0 && element("li", {}, `and ${more} smaller`),
  );
}
