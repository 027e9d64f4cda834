// The tables of files, datasets, variables and regions, with each row's counters.
"use strict";

/** As enum table_id has them. */
const TABLE_IDS = { files: 0, variables: 1, regions: 2 };

/**
 * @typedef {{name: string, place: number, ns: number, read: number, written: number,
 *   reads: number, writes: number, ranks: number, layer: number}} Cost
 */

/** A name is whole if it is the first in its directory. @param {PackedCosts} packed */
function unpackCosts({ rows }) {
  /** @type {string[]} */
  const directories = [];
  /** @type {Cost[]} */
  const costs = [];
  for (let at = 0; at < rows.length; at += 2) {
    let name = /** @type {string} */ (rows[at]);
    const [directory, ns, read, written, reads, writes, ranks, layer] = /** @type {number[]} */ (
      rows[at + 1]
    );
    if (directory < directories.length) name = directories[directory] + name;
    else directories.push(name.slice(0, name.lastIndexOf("/") + 1));
    costs.push({ name, place: at / 2, ns, read, written, reads, writes, ranks, layer });
  }
  return costs;
}

/** @param {ReportData} data @param {number} table @param {number} place @param {string} name */
function rowDetail({ detail, source }, table, place, name) {
  const records = detail.records.filter((record) => record.table === table && record.row === place);
  const word = `'${name.replaceAll("'", "'\\''")}'`;
  if (records.length)
    return element("div", "stack", ...records.map((record) => counterList(detail, record)));
  return note(
    "Only the costliest rows have their counters here. For this one, run ",
    element("code", "", `iosonde parse --file ${word} ${source.log}`),
  );
}

/** @param {ReportData} data @param {number} table @param {string} noun @param {Cost[]} rows @param {number} whole */
function costTable(data, table, noun, rows, whole) {
  /** @type {Column<Cost>[]} */
  const columns = [
    column("Time", (cost) => cost.ns, showNs),
    column("Share", (cost) => cost.ns / 1e9, shareOf(whole)),
    column("Read", (cost) => cost.read, showBytes),
    column("Reads", (cost) => cost.reads, showCount),
    column("Written", (cost) => cost.written, showBytes),
    column("Writes", (cost) => cost.writes, showCount),
    column(
      "Per call",
      (cost) => (cost.read + cost.written) / (cost.reads + cost.writes || Infinity),
      showBytes,
    ),
  ];
  if (data.summary.job.ranks > 1) columns.push(column("Ranks", (cost) => cost.ranks, showCount));
  return new Table({
    noun,
    rows,
    name: (cost) => cost.name,
    label: (cost) => path(cost.name),
    columns,
    sortedBy: 0,
    isSearchable: true,
    detail: (cost) => rowDetail(data, table, cost.place, cost.name),
  }).element;
}

/** @param {number} listed @param {number} count @param {string} remedy */
function unlistedNote(listed, count, remedy = "--file picks others") {
  return (
    listed < count &&
    element(
      "p",
      "notice",
      `The page has room for the ${showCount(listed)} costliest of ${showCount(count)}. The totals cover all, and ${remedy}.`,
    )
  );
}

/** @param {ReportData} data */
function regionTable(data) {
  const rows = data.summary.regions;
  return new Table({
    noun: "Region",
    rows,
    name: (region) => region.name,
    columns: [
      column("Entries", (region) => region.entries, showCount),
      column("Wall time", (region) => region.wall_seconds, showTime),
      column("I/O time", (region) => region.io_seconds, showTime),
      column(
        "In I/O",
        (region) => region.io_seconds / (region.wall_seconds || Infinity),
        shareOf(1),
      ),
      column("Read", (region) => region.bytes_read, showBytes),
      column("Written", (region) => region.bytes_written, showBytes),
    ],
    sortedBy: 2,
    isSearchable: true,
    detail: (region) => rowDetail(data, TABLE_IDS.regions, rows.indexOf(region), region.name),
  }).element;
}

/** @param {Summary} summary */
function ioSeconds(summary) {
  return summary.summed_io_seconds;
}

/** @param {ReportData} data @returns {Child[]} */
function filesSection(data) {
  const files = unpackCosts(data.detail.files);
  if (!files.length) return [];
  return [
    card(
      "",
      unlistedNote(files.length, data.summary.file_count),
      costTable(data, TABLE_IDS.files, "File", files, ioSeconds(data.summary)),
      note(
        "Time is that of all layers, summed over ranks. Bytes and calls are those that reached the file. System files are left out.",
      ),
    ),
  ];
}

/** @param {ReportData} data @returns {Child[]} */
function variablesSection(data) {
  const all = unpackCosts(data.detail.variables);
  const tables = [...new Set(all.map((cost) => cost.layer))]
    .sort((a, b) => b - a)
    .map((layer) => {
      const { name, title } = data.detail.layers[layer];
      const noun = name === "hdf5" ? "Dataset" : "Variable";
      const rows = all.filter((cost) => cost.layer === layer);
      return card(
        `${title} ${noun.toLowerCase()}s`,
        costTable(data, TABLE_IDS.variables, noun, rows, ioSeconds(data.summary)),
        note(
          "Time includes the layers beneath. Bytes and calls are those that the program asked for.",
        ),
      );
    });
  return [unlistedNote(all.length, data.summary.variable_count), ...tables];
}

/** @param {ReportData} data @returns {Child[]} */
function regionsSection(data) {
  return [
    data.summary.regions.length > 0 &&
      card(
        "",
        unlistedNote(
          data.summary.regions.length,
          data.summary.region_count,
          "iosonde summary --json lists the rest",
        ),
        regionTable(data),
        note("Summed over ranks and threads. A region includes those inside it."),
      ),
  ];
}
