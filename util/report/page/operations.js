// What the calls were like: their counts, sizes, patterns and alignment, and their file systems.
"use strict";

/** @typedef {(name: string) => number} Counters */

const OPERATIONS = Object.entries({
  Closes: "CLOSES",
  Stats: "STATS",
  Seeks: "SEEKS",
  Syncs: "FSYNCS FDSYNCS OTHER_SYNCS SYNCS",
  Flushes: "FLUSHES",
  Locks: "LOCKS",
  Resizes: "TRUNCATES FALLOCATES RESIZES",
  Mappings: "MMAPS",
  Renames: "RENAME_SOURCES",
  Removals: "UNLINKS DELETES",
  Directories: "MKDIRS RMDIRS OPENDIRS DIR_READS TREE_WALKS",
  Views: "VIEWS",
  Definitions: "DEFINE_CALLS REDEFS ENDDEFS",
  Attributes: "ATTR_READS ATTR_WRITES",
  "Groups, links": "GROUP_CALLS LINK_CALLS LINKS",
  Inquiries: "INQUIRIES",
  Waits: "INDEP_WAITS COLL_WAITS ASYNC_WAITS",
  Failed: "FAILED_CALLS",
});

const SIZE_RANGES = Object.entries({
  "≤ 100 B": "0_100",
  "≤ 1 KiB": "100_1K",
  "≤ 10 KiB": "1K_10K",
  "≤ 100 KiB": "10K_100K",
  "≤ 1 MiB": "100K_1M",
  "≤ 4 MiB": "1M_4M",
  "≤ 10 MiB": "4M_10M",
  "≤ 100 MiB": "10M_100M",
  "≤ 1 GiB": "100M_1G",
  "> 1 GiB": "1G_PLUS",
});

/** @typedef {{label: string, values: number[], colours?: string[]}} BarRow */

/** Without colours, a row's values are reads and writes. @param {BarRow[]} rows */
function barChart(rows, show = showCount, most = largest(rows.flatMap((row) => row.values))) {
  const cells = rows.flatMap(({ label, values, colours = WAYS.map((way) => way.name) }) => [
    element("span", "", label),
    element("div", "", ...values.map((value, place) => bar(value, most, colours[place]))),
    element(
      "div",
      values.length > 1 ? "pair" : "",
      ...values.map((value) => element("div", "", value ? show(value) : "\u00a0")),
    ),
  ]);
  return element("div", "bars", ...cells);
}

/** @param {Counters} counter @param {LayerCost} cost */
function countsCard(counter, cost) {
  const rows = [
    { label: "Reads", values: [cost.reads], colours: ["read"] },
    { label: "Writes", values: [cost.writes], colours: ["write"] },
    { label: "Opens", values: [cost.opens], colours: ["user"] },
    ...OPERATIONS.map(([label, names]) => ({
      label,
      values: [sum(names.split(" ").map(counter))],
      colours: ["user"],
    })),
  ];
  return card("Calls", barChart(rows.filter((row) => row.values[0])));
}

/** @param {Counters} counter */
function sizesCard(counter) {
  const rows = SIZE_RANGES.map(([label, range]) => ({
    label,
    values: WAYS.map(
      (way) =>
        counter(`SIZE_${way.counter}_${range}`) + counter(`SIZE_${way.counter}_AGG_${range}`),
    ),
  }));
  while (rows.length && !sum(rows[rows.length - 1].values)) rows.pop();
  return rows.length > 0 && card("Calls by request size", barChart(rows), legendOfWays("calls"));
}

/** @param {Counters} counter @param {string} style such as "SEQ_" */
function callsOfStyle(counter, style) {
  return WAYS.map((way) => counter(`${style}${way.counter}S`));
}

/** @param {Counters} counter */
function patternsCard(counter) {
  const [calls, ahead, consecutive] = ["", "SEQ_", "CONSEC_"].map((style) =>
    callsOfStyle(counter, style),
  );
  const rows = [
    { label: "Consecutive", values: consecutive },
    { label: "Skipping ahead", values: ahead.map((count, way) => count - consecutive[way]) },
    { label: "Backward or first", values: ahead.map((count, way) => calls[way] - count) },
  ];
  return (
    sum(calls) > 0 &&
    card(
      "Calls by access pattern",
      barChart(rows),
      legendOfWays("calls"),
      ...alignment(counter, sum(calls)),
      note("System files and pipes are left out."),
    )
  );
}

/** @param {Counters} counter */
function stylesCard(counter) {
  const rows = Object.entries({
    Collective: "COLL_",
    Independent: "INDEP_",
    "Made independent": "BROKEN_COLL_",
    "Split collective": "SPLIT_",
    "Non-blocking": "NB_",
  })
    .map(([label, style]) => ({ label, values: callsOfStyle(counter, style) }))
    .filter((row) => sum(row.values));
  return rows.length > 0 && card("Calls by access style", barChart(rows), legendOfWays("calls"));
}

/** @param {Counters} counter @param {number} calls */
function alignment(counter, calls) {
  const rows = [
    { label: "On a file block", values: [calls - counter("FILE_NOT_ALIGNED")], colours: ["user"] },
    {
      label: `On ${showBytes(counter("MEM_ALIGNMENT"))} in memory`,
      values: [calls - counter("MEM_NOT_ALIGNED")],
      colours: ["user"],
    },
  ];
  return [
    heading("Reads and writes that are aligned"),
    barChart(rows, (count) => showShare(count, calls), calls),
  ];
}

/** @param {Detail} detail */
function fileSystemTable({ mounts }) {
  const table = new Table({
    noun: "Mount point",
    rows: mounts,
    name: (mount) => mount.name.slice(mount.name.indexOf(" ") + 1),
    label(mount) {
      const [type, ...point] = mount.name.split(" ");
      if (!point.join(" ")) return "System files, pipes and terminals";
      return element(
        "span",
        "",
        element("span", "path", point.join(" ")),
        element("span", "note", ` ${type}`),
      );
    },
    columns: [
      column("Time", (mount) => mount.seconds, showTime),
      column("Share", (mount) => mount.seconds, shareOf(sum(mounts.map((mount) => mount.seconds)))),
      column("Read", (mount) => mount.bytes[0], showBytes),
      column("Reads", (mount) => mount.calls[0], showCount),
      column("Written", (mount) => mount.bytes[1], showBytes),
      column("Writes", (mount) => mount.calls[1], showCount),
    ],
    sortedBy: 0,
  });
  return card("File systems", table.element);
}

/** @param {ReportData} data @returns {Child[]} */
function operationsSection({ summary, detail }) {
  if (!summary.layers.length) return [];
  const cards = element("div", "cards");
  const timeOf = (/** @type {LayerCost} */ cost) => cost.own_seconds ?? cost.seconds;
  const costliest = summary.layers.reduce((a, b) => (timeOf(b) > timeOf(a) ? b : a));
  const chooser = choices(
    summary.layers,
    (cost) => layerTitle(detail, cost.layer),
    (cost) => {
      const counter = countersOf(
        detail.modules.filter((module) => detail.layers[module.layer].name === cost.layer),
      );
      const access =
        cost.layer === "posix" ? patternsCard(countersOf(detail.placed)) : stylesCard(counter);
      fill(cards, countsCard(counter, cost), sizesCard(counter), access);
    },
    costliest,
  );
  return [element("div", "tools", chooser), cards, fileSystemTable(detail)];
}
