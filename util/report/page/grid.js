// A grid of numbers as shades of one colour, for the heat maps and the message matrix.
"use strict";

/** So that the smallest value is still told from none. */
const FAINTEST = 0.16;

/**
 * @param {Plot} plot @param {number[][]} rows @param {string} hue
 * @param {number} columns how many fill the width; the last may be cut short
 */
function drawGrid(plot, rows, hue, columns) {
  const most = largest(rows.map(largest));
  const gap = plot.height / rows.length > 8 ? 1 : 0;
  /** @param {number} column */
  const xOf = (column) => Math.round(plot.x(Math.min(column / columns, 1)));
  rows.forEach((values, row) => {
    const y = Math.round(plot.y(row / rows.length));
    const height = Math.round(plot.y((row + 1) / rows.length)) - y - gap;
    plot.box(colour("inset"), plot.left, y, plot.width, height);
    values.forEach((value, column) => {
      if (!value) return;
      plot.pen.globalAlpha = FAINTEST + ((1 - FAINTEST) * value) / most;
      plot.box(colour(hue), xOf(column), y, Math.max(xOf(column + 1) - xOf(column), 1), height);
    });
    plot.pen.globalAlpha = 1;
  });
}

/** @param {number[][]} rows @param {string} hue @param {(value: number) => string} show */
function gridScale(rows, hue, show) {
  const faintest = `color-mix(in srgb, var(--${hue}) ${100 * FAINTEST}%, var(--inset))`;
  return element(
    "span",
    "note",
    "above 0",
    painted("scale", `linear-gradient(to right, ${faintest}, var(--${hue}))`),
    show(largest(rows.map(largest))),
  );
}
