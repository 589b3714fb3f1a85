// The one way in which elements are made. A string becomes a text node, and is never read as markup.

/**
 * Makes an element. An attribute whose value is a function is a listener, such as `click`. An
 * attribute or a child that is null, undefined or false is left out.
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      made.addEventListener(name, value);
    } else if (isPresent(value)) {
      made.setAttribute(name, value);
    }
  }
  fill(made, ...children);
  return made;
}

/** Replaces an element's children, which may be in lists. */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(isPresent));
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}

/** A message as nodes, with what it has in backticks as code. */
export function withCode(message) {
  const pieces = message.split(/`([^`]+)`/);
  return pieces.map((piece, index) => (index % 2 === 1 ? element("code", {}, piece) : piece));
}

export function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function clamp(value, lowest, highest) {
  return Math.max(lowest, Math.min(value, highest));
}
