// Turns the JSON of `dump/data.rs` into a few flat arrays for each file. A large save has a million
// fields, and in this form a worker can hand them to the page at once. It needs no document.

/** As `Role` in the codec. */
export const Role = { DATA: 0, ENCODING: 1, DERIVED: 2, UNPARSED: 3 };

export const NO_PARENT = -1;

/** The data with each of its parts packed. */
export function pack(data) {
  return { ...data, parts: data.parts.map(packPart) };
}

function packPart({ lump, label, hex, fields, regions }) {
  const rows = withHeadings(fields.map(readField), regions);
  const depths = Uint16Array.from(rows, (row, index) => depthShown(row, rows[index + 1]));
  const texts = rows.flatMap((row) => [row.name, `${row.value}\n`]);
  return {
    lump,
    label,
    regions,
    bytes: decodeHex(hex),
    starts: runningTotals(rows, (row) => row.len),
    depths,
    ...linkRows(depths),
    roles: Uint8Array.from(rows, (row) => row.role),
    meaningPlaces: Uint32Array.from(rows, (row) => row.meaning),
    shapePlaces: Uint32Array.from(rows, (row) => row.shape),
    regionPlaces: Uint16Array.from(rows, (row) => row.region),
    // Each row has two pieces of this text: its name, and its value with a line end.
    text: texts.join(""),
    textStarts: runningTotals(texts, (text) => text.length),
  };
}

function readField([len, depth, role, name, value, meaning, shape, region]) {
  return { len, depth, role, name: name || "/", value, meaning, shape, region };
}

/** Puts the fields of each folded region under a row of no bytes, which has its label. */
function withHeadings(fields, regions) {
  const rows = [];
  for (const field of fields) {
    const region = regions[field.region];
    if (region.isFolded) {
      if (rows.at(-1)?.region !== field.region) {
        rows.push({ ...field, len: 0, name: region.label, value: "" });
      }
      field.depth += 1;
    }
    rows.push(field);
  }
  return rows;
}

/** Unparsed bytes among the nodes are shown beside the node that follows them. */
function depthShown(row, next) {
  return row.role === Role.UNPARSED && next?.role === Role.DATA ? next.depth : row.depth;
}

/** For each row, its parent, and the first row after it that is not inside it. */
function linkRows(depths) {
  const parents = new Int32Array(depths.length);
  const afters = new Uint32Array(depths.length).fill(depths.length);
  const ancestors = [];
  depths.forEach((depth, row) => {
    while (ancestors.length > 0 && depths[ancestors.at(-1)] >= depth) {
      afters[ancestors.pop()] = row;
    }
    parents[row] = ancestors.at(-1) ?? NO_PARENT;
    ancestors.push(row);
  });
  return { parents, afters };
}

/** Where each item starts, and then where the last one ends. */
function runningTotals(items, lengthOf) {
  const totals = new Uint32Array(items.length + 1);
  items.forEach((item, index) => {
    totals[index + 1] = totals[index] + lengthOf(item);
  });
  return totals;
}

function decodeHex(hex) {
  const bytes = new Uint8Array(hex.length / 2);
  for (let at = 0; at < bytes.length; at++) {
    bytes[at] = parseInt(hex.slice(2 * at, 2 * at + 2), 16);
  }
  return bytes;
}
