// The page's building blocks. Every string becomes a text node here, and is never parsed as HTML.
"use strict";

/** @param {Element} parent @param {Child[]} children */
function fill(parent, ...children) {
  parent.replaceChildren(
    ...children.flatMap((child) =>
      !child ? [] : typeof child === "string" ? visible(child) : child,
    ),
  );
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} classes @param {Child[]} children
 */
function element(tag, classes = "", ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  fill(made, ...children);
  return made;
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {Child[]} children */
function note(...children) {
  return element("p", "note", ...children);
}

/** @param {string} title @param {Child[]} tools */
function heading(title, ...tools) {
  return element("div", "tools", element("h3", "grow", title), ...tools);
}

/** @param {string} title @param {Child[]} children */
function card(title, ...children) {
  return element("div", "card", title && heading(title), ...children);
}

/** @param {Child} label @param {() => void} act */
function button(label, act, title = "") {
  const made = element("button", "", label);
  made.type = "button";
  if (title) made.title = made.ariaLabel = title;
  made.addEventListener("click", act);
  return made;
}

/** @param {string} label @param {(text: string) => void} search gets it in lower case */
function searchBox(label, search) {
  const input = element("input");
  input.type = "search";
  input.placeholder = input.ariaLabel = label;
  input.addEventListener("input", () => search(input.value.toLowerCase()));
  return input;
}

/**
 * A row of buttons of which one is pressed. It calls `choose` at once for the first choice.
 * @template Choice
 * @param {Choice[]} all @param {(choice: Choice) => string} label
 * @param {(choice: Choice) => void} choose
 */
function choices(all, label, choose, first = all[0]) {
  /** @param {Choice} chosen */
  const press = (chosen) => {
    buttons.forEach((one, place) => (one.ariaPressed = String(all[place] === chosen)));
    choose(chosen);
  };
  const buttons = all.map((choice) => button(label(choice), () => press(choice)));
  press(first);
  return element("div", "choices", ...buttons);
}

/** @param {string} classes @param {string} background */
function painted(classes, background) {
  const made = element("span", classes);
  made.style.background = background;
  return made;
}

/** @param {string} colour the name of a CSS variable @param {Child[]} label */
function keyed(colour, ...label) {
  return element("span", "", painted("swatch", `var(--${colour})`), ...label);
}

/** @param {"title" | "calls"} label */
function legendOfWays(label = "title") {
  return element("div", "legend", ...WAYS.map((way) => keyed(way.name, way[label])));
}

/** @param {number} part @param {number} whole */
function bar(part, whole, colour = "accent") {
  const made = painted("bar", `var(--${colour})`);
  made.style.width = part ? `max(2px, ${Math.min(100, (100 * part) / whole)}%)` : "0";
  return made;
}

/** Labels with their values; one without a value is left out. @param {Child[][]} pairs */
function facts(pairs) {
  const rows = pairs.filter(([, value]) => value);
  return element(
    "dl",
    "facts",
    ...rows.flatMap(([label, value]) => [element("dt", "", label), element("dd", "", value)]),
  );
}

/** The same, with each pair in a box of its own. @param {string} classes @param {Child[][]} pairs */
function boxedFacts(classes, pairs) {
  return element(
    "dl",
    classes,
    ...pairs.map(([label, value]) =>
      element("div", "", element("dt", "", label), element("dd", "", value)),
    ),
  );
}

/** @param {string} name */
function path(name) {
  const base = baseName(name);
  const directory = name.slice(0, name.length - base.length);
  return element("span", "path", element("span", "directory", directory), base);
}
