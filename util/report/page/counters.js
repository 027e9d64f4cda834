// Counters by the names that `iosonde parse` gives them, less the module's prefix.
"use strict";

/** Summed over modules. One that is missing, or -1, is 0. @param {Module[]} modules */
function countersOf(modules) {
  /** @type {Map<string, number>} */
  const totals = new Map();
  for (const module of modules)
    for (const [name, value] of module.counters.map((pair) => pair.split("=")))
      totals.set(name, (totals.get(name) ?? 0) + Math.max(Number(value), 0));
  return (/** @type {string} */ name) => totals.get(name) ?? 0;
}

/** The unit of a counter that has no row of its own name. @param {string} name */
function unitByName(name) {
  if (/^F_.*_RANK_TIME$/.test(name) && !name.includes("VARIANCE")) return "duration";
  if (/^(ACCESS\d_ACCESS|STRIDE\d_STRIDE|MAX_.*_SIZE|[A-Z]+EST_RANK_BYTES)$/.test(name))
    return "bytes";
  return /^SIZE_|_COUNT$|^MEM_ALIGNED|^FAILED_/.test(name) ? "count" : "number";
}

/** @param {string} value @param {string} unit */
function showCounter(value, unit) {
  if (Number(value) < 0) return "not measured";
  if (unit === "bytes") return showBytes(Number(value));
  if (unit === "duration") return showTime(Number(value));
  if (unit === "timestamp") return `at ${value} s`;
  return unit === "count" ? showCount(Number(value)) : value.replace(/(\.\d*[1-9])0+$|\.0+$/, "$1");
}

/** @param {Detail} detail @param {CounterRecord} record */
function counterList(detail, record) {
  const rows = detail.modules.find((module) => module.label === record.module)?.rows ?? [];
  const pairs = record.counters.map((pair) => {
    const [name, value] = pair.split("=");
    const [, unit, description] = rows.find((row) => row[0] === name) ?? [
      name,
      unitByName(name),
      "",
    ];
    const label = element("span", "", name);
    label.title = description;
    return [
      label,
      name === "MODE" && value !== "-1"
        ? `0${Number(value).toString(8)}`
        : showCounter(value, unit),
    ];
  });
  const where = [
    record.rank === undefined ? "several ranks" : `rank ${record.rank}`,
    record.file_system,
  ];
  return element(
    "div",
    "",
    element(
      "h3",
      "",
      record.module,
      element("span", "note", ` · ${where.filter(Boolean).join(" · ")}`),
    ),
    boxedFacts("counters", pairs),
  );
}
