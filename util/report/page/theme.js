// Light and dark. A canvas cannot use CSS variables, so it draws again when they change.
"use strict";

/** @type {Map<string, string>} */
const knownColours = new Map();

/** @param {string} name of a CSS variable */
function colour(name) {
  let value = knownColours.get(name);
  if (!value) {
    value = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
    knownColours.set(name, value);
  }
  return value;
}

/** The colour of text that can be read on that background. @param {string} hex */
function inkOn(hex) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue > 125 ? "#10151c" : "#ffffff";
}

/** @param {boolean} isDark */
function applyTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  byId("theme").textContent = isDark ? "Light" : "Dark";
  knownColours.clear();
  dispatchEvent(new Event("recolour"));
}

function startTheme() {
  const preference = matchMedia("(prefers-color-scheme: dark)");
  let isDark = preference.matches;
  applyTheme(isDark);
  preference.addEventListener("change", () => applyTheme((isDark = preference.matches)));
  byId("theme").addEventListener("click", () => applyTheme((isDark = !isDark)));
  addEventListener("beforeprint", () => applyTheme(false));
  addEventListener("afterprint", () => applyTheme(isDark));
}

/** A layer needs no colour of its own in colours.css. @param {{name: string}[]} layers */
function colourOtherLayers(layers) {
  for (const { name } of layers)
    if (!colour(name)) document.documentElement.style.setProperty(`--${name}`, "var(--accent)");
}
