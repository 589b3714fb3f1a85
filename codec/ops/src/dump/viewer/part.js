// One file of a save as the viewer asks about it. A field is known by its index.

import { NO_PARENT, Role } from "./pack.js";

const SEVERITIES = ["error", "warning", "note"];

export class Part {
  /** `packed` is one of the parts of `save`, which comes from `pack`. */
  constructor(packed, save) {
    Object.assign(this, packed);
    this.meanings = save.meanings;
    this.shapes = save.shapes;
    this.size = this.bytes.length;
    this.fieldCount = this.roles.length;
    const rank = (finding) => SEVERITIES.indexOf(finding.severity);
    this.findings = save.report.findings
      .filter((finding) => (finding.lump ?? null) === this.lump)
      .sort((a, b) => rank(a) - rank(b));
  }

  fieldAt(offset) {
    return lastAtMost(this.starts, offset, this.fieldCount);
  }

  name(field) {
    return this.text.slice(this.textStarts[2 * field], this.textStarts[2 * field + 1]);
  }

  value(field) {
    return this.text.slice(this.textStarts[2 * field + 1], this.textStarts[2 * field + 2] - 1);
  }

  meaning(field) {
    return this.meanings[this.meaningPlaces[field]];
  }

  /** The fields that enclose one, from the outermost. */
  ancestors(field) {
    const ancestors = [];
    for (let above = this.parents[field]; above !== NO_PARENT; above = this.parents[above]) {
      ancestors.push(above);
    }
    return ancestors.reverse();
  }

  path(field) {
    const names = [...this.ancestors(field), field].map((one) => this.name(one));
    return names.filter((name) => name !== "/").join("/") || "/";
  }

  hasChildren(field) {
    return this.afters[field] > field + 1;
  }

  /** A field's own bytes. */
  span(field) {
    return { start: this.starts[field], end: this.starts[field + 1] };
  }

  /** A field's bytes with those of the fields inside it. */
  wholeSpan(field) {
    return { start: this.starts[field], end: this.starts[this.afters[field]] };
  }

  /** The runs into which a field's bytes divide, such as a node's size and its name. */
  segments(field) {
    let end = this.starts[field];
    return this.shapes[this.shapePlaces[field]].map(([kind, len]) => {
      end += len;
      return { kind, start: end - len, end };
    });
  }

  /** The class that gives a field its look. */
  roleClass(field) {
    const role = this.roles[field];
    if (role === Role.UNPARSED) {
      return "unparsed";
    }
    return role === Role.DATA ? "data" : "layout";
  }

  /** The findings that touch a span, gravest first. One at the end of the file touches its last byte. */
  findingsIn({ start, end }) {
    return this.findings.filter((finding) => {
      const first = Math.min(finding.offset, this.size - 1);
      return first < end && start < first + Math.max(finding.len, 1);
    });
  }

  /** The first field after `previous` that has this text, going round at the end; or undefined. */
  search(wanted, previous = -1) {
    const pattern = new RegExp(wanted.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
    pattern.lastIndex = this.textStarts[2 * (previous + 1)];
    // A failed search puts `lastIndex` back at the start.
    const match = pattern.exec(this.text) ?? pattern.exec(this.text);
    if (!match) {
      return undefined;
    }
    return Math.floor(lastAtMost(this.textStarts, match.index, 2 * this.fieldCount) / 2);
  }
}

/** The index of the last of the first `count` sorted numbers that is at most `value`. */
export function lastAtMost(sorted, value, count) {
  let low = 0;
  let high = count - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (sorted[middle] <= value) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}
