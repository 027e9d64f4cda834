// Where the time went: the run split by layer, and each layer's figures.
"use strict";

/** @param {Detail} detail @param {string} name */
function layerTitle(detail, name) {
  return name === "mpi"
    ? "Communication"
    : (detail.layers.find((layer) => layer.name === name)?.title ?? name);
}

/** The seconds that these rows' mean rank spent in each layer. @param {Detail} detail @param {RankRow[]} rows */
function meanTimes(detail, rows) {
  const ranks = sum(rows.map((row) => row.ranks));
  return detail.layers
    .map(({ name }, layer) => ({
      name,
      title: layerTitle(detail, name),
      seconds: sum(rows.map((row) => row.ns[layer])) / ranks / 1e9,
    }))
    .filter((part) => part.seconds > 0)
    .sort((a, b) => Number(a.name === "mpi") - Number(b.name === "mpi"));
}

/** @param {ReportData} data */
function timeSplit({ summary, detail, source }) {
  const { job } = summary;
  const parts = meanTimes(detail, detail.rank_rows);
  if (!parts.length) return null;
  const measured = sum(parts.map((part) => part.seconds));
  const hasCommunication = parts.some((part) => part.name === "mpi");
  const overlaps = job.processes > Math.max(job.ranks, 1) || measured > job.seconds;
  const hasRest = source.has_whole_ranks && !overlaps;
  const restTitle =
    hasCommunication || job.ranks < 2 ? "Compute and the rest" : "Compute and communication";
  if (hasRest) parts.push({ name: "compute", title: restTitle, seconds: job.seconds - measured });
  const whole = hasRest ? job.seconds : measured;
  const pieces = parts.map((part) => {
    const piece = painted("", `var(--${part.name})`);
    piece.style.flex = `${(1000 * part.seconds) / whole} 0 0`;
    piece.title = part.title;
    return piece;
  });
  return card(
    job.ranks > 1 ? "The mean rank’s time" : "The run’s time",
    element("div", "split", ...pieces),
    element(
      "div",
      "legend",
      ...parts.map((part) =>
        keyed(
          part.name,
          `${part.title} `,
          element("strong", "", showTime(part.seconds)),
          element("span", "note", ` ${showShare(part.seconds, whole)}`),
        ),
      ),
    ),
    note(
      "Each layer has its own time, without that of the layers beneath it.",
      overlaps && " Processes or threads overlap, so what is left for compute is not known.",
      !!hasRest &&
        !hasCommunication &&
        job.ranks > 1 &&
        " Run with --mpi to tell communication from compute.",
    ),
  );
}

/** @param {ReportData} data */
function layerTable({ summary, detail }) {
  /** @param {number} ratio */
  const showRatio = (ratio) => `${ratio.toFixed(2)}×`;
  const isStacked = summary.layers.some(
    (cost) => cost.read_amplification || cost.write_amplification,
  );
  /** @type {Column<LayerCost>[]} */
  const columns = [
    column("Own time", (cost) => cost.own_seconds ?? NaN, showTime),
    column("Total time", (cost) => cost.seconds ?? NaN, showTime),
    column("Read", (cost) => cost.bytes_read ?? NaN, showBytes),
    column("Reads", (cost) => cost.reads ?? NaN, showCount),
    column("Read time", (cost) => cost.read_seconds ?? NaN, showTime),
    column("Written", (cost) => cost.bytes_written ?? NaN, showBytes),
    column("Writes", (cost) => cost.writes ?? NaN, showCount),
    column("Write time", (cost) => cost.write_seconds ?? NaN, showTime),
  ];
  if (isStacked)
    columns.push(
      column("Read ampl.", (cost) => cost.read_amplification ?? 0, showRatio),
      column("Write ampl.", (cost) => cost.write_amplification ?? 0, showRatio),
    );
  const table = new Table({
    noun: "Layer",
    rows: summary.layers,
    name: (cost) => cost.layer,
    label: (cost) => keyed(cost.layer, layerTitle(detail, cost.layer)),
    columns,
  });
  return card(
    "Layers",
    table.element,
    note(
      "Times are summed over ranks and threads.",
      isStacked &&
        " Amplification is the bytes that reached the next layer over the bytes asked for.",
    ),
  );
}

/** @param {ReportData} data @returns {Child[]} */
function timeSection(data) {
  return [timeSplit(data), data.summary.layers.length > 0 && layerTable(data)];
}
