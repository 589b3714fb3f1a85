// Tabs that work by keyboard. A panel is drawn when it is first opened.

import { element } from "./viewer/dom.js";

export class Tabs {
  #tabs;

  /** Each of `tabs` has a `name`, and `draw(panel)`, which fills its panel. */
  constructor(tabs) {
    this.#tabs = tabs.map((tab, index) => ({ ...tab, ...this.#elementsFor(tab.name, index) }));
    const buttons = this.#tabs.map((tab) => tab.button);
    const panels = this.#tabs.map((tab) => tab.panel);
    this.elements = [element("div", { role: "tablist" }, buttons), panels];
  }

  #elementsFor(name, index) {
    const buttonAttributes = {
      id: `tab-${index}`,
      role: "tab",
      "aria-controls": `panel-${index}`,
      click: () => this.open(name),
      keydown: (event) => this.#press(event, index),
    };
    const panelAttributes = {
      id: `panel-${index}`,
      role: "tabpanel",
      "aria-labelledby": `tab-${index}`,
      tabindex: 0,
    };
    return {
      button: element("button", buttonAttributes, name),
      panel: element("div", panelAttributes),
    };
  }

  /** Opens the tab with this name, or else the first. Resolves to what its `draw` gave. */
  open(name) {
    const opened = this.#tabs.find((tab) => tab.name === name) ?? this.#tabs[0];
    for (const tab of this.#tabs) {
      tab.button.ariaSelected = String(tab === opened);
      tab.button.tabIndex = tab === opened ? 0 : -1;
      tab.panel.hidden = tab !== opened;
    }
    opened.drawing ??= Promise.resolve(opened.draw(opened.panel));
    return opened.drawing;
  }

  /** As `open`, from a control elsewhere. The focus and the view move to the tab. */
  goTo(name) {
    const { button } = this.#tabs.find((tab) => tab.name === name);
    button.focus();
    const drawing = this.open(name);
    // The page can scroll no further than its end, which moves down as the panel is drawn.
    drawing.then(() => button.parentElement.scrollIntoView());
    return drawing;
  }

  #press(event, index) {
    const count = this.#tabs.length;
    const targets = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: count - 1 };
    if (event.key in targets && !event.altKey) {
      event.preventDefault();
      const { button, name } = this.#tabs.at(targets[event.key] % count);
      button.focus();
      this.open(name);
    }
  }
}
