// Numbers with their units, as the terminal has them, and users' text made visible.
"use strict";

const WAYS = [
  { name: "read", title: "Read", calls: "Reads", counter: "READ" },
  { name: "write", title: "Written", calls: "Writes", counter: "WRITE" },
];

/** @param {number} value @param {number} step @param {string[]} units */
function scaled(value, step, units) {
  let unit = 0;
  for (; value >= 999.5 && unit < units.length - 1; unit++) value /= step;
  return value.toFixed(!unit || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2) + units[unit];
}

/** @param {number} bytes */
function showBytes(bytes) {
  return scaled(bytes, 1024, [" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"]);
}

/** @param {number} bytes in each second */
function showRate(bytes) {
  return `${showBytes(bytes)}/s`;
}

/** @param {number} seconds */
function showTime(seconds) {
  if (!seconds) return "0 s";
  if (seconds >= 1000) return scaled(seconds, 60, [" s", " min", " h"]);
  return scaled(seconds * 1e9, 1000, [" ns", " µs", " ms", " s"]);
}

/** @param {number} ns */
function showNs(ns) {
  return showTime(ns / 1e9);
}

/** A moment, with the digits to tell it from one `step` later. @param {number} seconds @param {number} step */
function showMoment(seconds, step) {
  return `${seconds.toFixed(clamp(Math.ceil(-Math.log10(step) - 1e-6), 0, 9))} s`;
}

/** @param {number} count */
function showCount(count) {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** @param {number} count @param {string} one */
function showCounted(count, one, many = `${one}s`) {
  return `${showCount(count)} ${count === 1 ? one : many}`;
}

/** @param {number} part @param {number} whole */
function showShare(part, whole) {
  const percent = whole ? (100 * part) / whole : 0;
  if (percent && percent < 0.1) return "<0.1%";
  if (percent > 99.9 && percent < 100) return ">99.9%";
  return `${percent.toFixed(percent && (percent < 9.95 || (percent > 99 && percent < 100)) ? 1 : 0)}%`;
}

/** @param {number} first @param {number} last */
function showRange(first, last) {
  return first === last ? String(first) : `${first}–${last}`;
}

/** @param {number} first @param {number} last */
function showRanks(first, last) {
  return `${first === last ? "Rank" : "Ranks"} ${showRange(first, last)}`;
}

/** Control characters, and those that reorder text, become escapes. @param {string} text */
function visible(text) {
  return text.replace(/[\0-\x1f\x7f-\x9f\u200e\u200f\u2028-\u202e\u2066-\u2069]/g, (character) => {
    const code = character.charCodeAt(0);
    return (code < 0x80 ? "\\x" : "\\u") + code.toString(16).padStart(code < 0x80 ? 2 : 4, "0");
  });
}

/** @param {string} path */
function baseName(path) {
  return path.slice(path.lastIndexOf("/", path.length - 2) + 1);
}

/** @param {number} value @param {number} least @param {number} most */
function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((a, b) => a + b, 0);
}

/** @param {number[]} numbers */
function largest(numbers) {
  return numbers.reduce((a, b) => Math.max(a, b), 0);
}
