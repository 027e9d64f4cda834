// The spread of time and bytes over ranks.
"use strict";

/** @typedef {{name: string, title: string, value: number}} StackPart */

/**
 * @param {string} title @param {RankRow[]} rows @param {(row: RankRow) => StackPart[]} partsOf
 * @param {(value: number) => string} show
 */
function rankChart(title, rows, partsOf, show) {
  const stacks = rows.map(partsOf);
  const most = 1.05 * largest(stacks.map((parts) => sum(parts.map((part) => part.value))));
  if (!most) return null;
  const plot = new Plot({
    label: title,
    height: 200,
    margins: { left: 64 },
    steps: [rows.length, 1],
    describe(x) {
      const place = Math.floor(x * rows.length);
      const row = rows[place];
      return tipOf(showRanks(row.first, row.last) + (row.ranks > 1 ? ", on average" : ""), [
        ...stacks[place].map((part) => [keyed(part.name, part.title), show(part.value)]),
        [
          "Most I/O time",
          row.ranks > 1 && row.busiest_ns > 0 && `${showNs(row.busiest_ns)}, rank ${row.busiest}`,
        ],
      ]);
    },
    draw(plot) {
      const pitch = plot.width / rows.length;
      const width = Math.min(pitch > 5 ? 0.75 * pitch : pitch, 56);
      plot.valueAxis(0, most, show, show === showBytes);
      plot.columnAxis(
        rows.length,
        (place) => `${rows.length > 8 ? "" : "rank "}${rows[place].first}`,
      );
      stacks.forEach((parts, place) => {
        let y = plot.y(1);
        for (const part of parts) {
          const height = (plot.height * part.value) / most;
          plot.box(
            colour(part.name),
            plot.left + (place + 0.5) * pitch - width / 2,
            (y -= height),
            width,
            height,
          );
        }
      });
    },
  });
  const keys = new Map(stacks.flat().map((part) => [part.name, keyed(part.name, part.title)]));
  return card(
    title,
    plot.canvas,
    element("div", "legend", ...keys.values()),
    rows[0].ranks > 1 && note(`Each bar is the mean of ${rows[0].ranks} ranks.`),
  );
}

/** @param {ReportData} data */
function spreadTable({ summary, detail }) {
  /**
   * @param {string} title @param {(cost: LayerCost) => Distribution | undefined} of
   * @param {(value: number) => string} show @returns {Column<LayerCost>[]}
   */
  const columnsOf = (title, of, show) => [
    column(`Least ${title}`, (cost) => of(cost)?.least ?? 0, show),
    column(`Median ${title}`, (cost) => of(cost)?.median ?? 0, show),
    column(`Most ${title}`, (cost) => of(cost)?.most ?? 0, show),
  ];
  const table = new Table({
    noun: "Layer",
    rows: summary.layers.filter((cost) => cost.rank_busy_seconds),
    name: (cost) => layerTitle(detail, cost.layer),
    columns: [
      column("Ranks", (cost) => cost.rank_busy_seconds?.ranks ?? 0, showCount),
      ...columnsOf("time", (cost) => cost.rank_busy_seconds, showTime),
      ...columnsOf("bytes", (cost) => cost.rank_bytes, showBytes),
    ],
  });
  return table.matches.length > 0 && card("Over the ranks that used each layer", table.element);
}

/** @param {ReportData} data @returns {Child[]} */
function ranksSection(data) {
  const rows = data.detail.rank_rows;
  if (rows.length < 2) return [];
  /** @param {RankRow} row */
  const times = (row) =>
    meanTimes(data.detail, [row]).map((part) => ({ ...part, value: part.seconds }));
  /** @param {RankRow} row */
  const bytes = (row) =>
    WAYS.map((way, place) => ({ ...way, value: row.bytes[place] / row.ranks }));
  return [
    element(
      "div",
      "cards",
      rankChart("Time by rank", rows, times, showTime),
      rankChart("Bytes by rank", rows, bytes, showBytes),
    ),
    spreadTable(data),
  ];
}
