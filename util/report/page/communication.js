// What the mpi layer saw: the message matrix, and the cost of each function.
"use strict";

/** @param {Detail["matrices"][0]} matrix @param {number} ranks */
function matrixChart({ title, unit, step, rows }, ranks) {
  const show = unit === "bytes" ? showBytes : showCount;
  const side = clamp(56 * rows.length, 200, 512);
  /** @param {number} fraction */
  const placeOf = (fraction) => Math.floor(fraction * rows.length);
  /** @param {number} place */
  const ranksAt = (place) => showRanks(place * step, Math.min((place + 1) * step, ranks) - 1);
  const plot = new Plot({
    label: `${title}, by sender and receiver`,
    height: side + 32,
    steps: [rows.length, rows.length],
    describe: (x, y) =>
      tipOf(`${ranksAt(placeOf(y))} to ${ranksAt(placeOf(x)).toLowerCase()}`, [
        [title, show(rows[placeOf(y)][placeOf(x)])],
      ]),
    draw(plot) {
      plot.rowAxis(rows.length, (row) => `from ${row * step}`);
      plot.columnAxis(rows.length, (place) => `to ${place * step}`);
      drawGrid(plot, rows, "mpi", rows.length);
    },
  });
  plot.canvas.style.maxWidth = `${side + plot.left + plot.right}px`;
  return [
    plot.canvas,
    gridScale(rows, "mpi", show),
    step > 1 && note(`Each row and column sums ${step} ranks.`),
  ];
}

/** @param {ReportData} data */
function matrixCard({ summary, detail }) {
  const chart = element("div", "stack");
  const chooser = choices(
    detail.matrices,
    (matrix) => matrix.title,
    (matrix) => fill(chart, ...matrixChart(matrix, summary.job.ranks)),
  );
  return card(
    "",
    heading("Message matrix", chooser),
    chart,
    note("Collective calls are not in the matrix."),
  );
}

/** @param {ReportData} data @returns {Child[]} */
function communicationSection(data) {
  const communication = data.summary.communication;
  const table =
    communication &&
    new Table({
      noun: "Function",
      rows: communication.functions,
      name: (cost) => cost.name,
      columns: [
        column("Time", (cost) => cost.seconds, showTime),
        column("Calls", (cost) => cost.calls, showCount),
        column("Sent", (cost) => cost.bytes_sent, showBytes),
        column("Received", (cost) => cost.bytes_received, showBytes),
      ],
      sortedBy: 0,
      isSearchable: true,
    });
  const cards = [
    data.detail.matrices.length > 0 && matrixCard(data),
    table && card("Functions, summed over ranks", table.element),
  ];
  return [cards.some(Boolean) && element("div", "cards", ...cards)];
}
