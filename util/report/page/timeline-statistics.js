// Calls, time and bytes by kind, for a span of the timeline.
"use strict";

/** @typedef {{kind: Kind, calls: number, bytes: number, time: number, own: number}} KindTotal */

/** @param {Trace} trace @param {KindTotal[]} totals @param {number} from @param {number} to */
function addCalls(trace, totals, from, to) {
  const { start, end, kind, bytes, row, level } = trace.calls;
  const isFromFirst = from <= trace.extent()[0];
  /** For each row, the latest call of each level. @type {number[][]} */
  const latest = trace.levels.map(() => []);
  for (let call = 0; call < trace.count; call++) {
    const parent = latest[row[call]][level[call] - 1];
    latest[row[call]][level[call]] = call;
    if (start[call] > to || end[call] < from) continue;
    const total = totals[kind[call]];
    const [first, last] = [Math.max(start[call], from), Math.min(end[call], to)];
    total.time += last - first;
    total.own += last - first;
    if (parent !== undefined)
      totals[kind[parent]].own -= Math.max(Math.min(last, end[parent]) - first, 0);
    if (start[call] >= from || isFromFirst) {
      total.calls++;
      total.bytes += bytes[call];
    }
  }
}

/** A summary's span grows to whole slices. @param {Trace} trace @param {{from: number, to: number}} span */
function statisticsOf(trace, { from, to }) {
  const totals = trace.kinds.map((kind) => ({ kind, calls: 0, bytes: 0, time: 0, own: 0 }));
  const { from: origin, to: limit, slice } = trace.header;
  if (!trace.isSummary) {
    addCalls(trace, totals, from, to);
    return { from, to, totals };
  }
  const [first, last] = [
    Math.max(Math.floor((from - origin) / slice), 0),
    Math.floor((to - origin) / slice) + 1,
  ];
  for (const cell of trace.cells.flatMap((slices) => slices.slice(first, last).flat()))
    for (const figure of /** @type {const} */ (["calls", "bytes", "time", "own"]))
      totals[cell.kind][figure] += cell[figure];
  return { from: origin + first * slice, to: Math.min(origin + last * slice, limit), totals };
}

/** The keyboard's way to choose a span. @param {Timeline} timeline @param {"from" | "to"} edge */
function spanInput(timeline, edge) {
  const input = element("input");
  input.type = "number";
  input.step = "any";
  input.ariaLabel = `The span’s ${edge === "from" ? "start" : "end"} in seconds`;
  input.addEventListener("change", () => {
    if (!Number.isFinite(input.valueAsNumber)) return;
    const other = (timeline.span ?? timeline.view)[edge === "from" ? "to" : "from"];
    const time = input.valueAsNumber * 1e9;
    timeline.span = { from: Math.min(time, other), to: Math.max(time, other) };
    timeline.changed();
  });
  timeline.addEventListener(
    "change",
    () => (input.value = ((timeline.span ?? timeline.view)[edge] / 1e9).toFixed(7)),
  );
  return element("label", "note unprinted", `${edge} `, input, " s");
}

/** @param {Timeline} timeline */
function statisticsCard(timeline) {
  /** @type {Table<KindTotal>} */
  const table = new Table({
    noun: "Kind",
    rows: [],
    name: (total) => total.kind.title,
    label: (total) => labelOfKind(total.kind),
    columns: [
      column("Own time", (total) => Math.round(total.own), showNs),
      column(
        "Share",
        (total) => Math.round(total.own),
        (own) => shareOf(sum(table.plan.rows.map((one) => one.own)))(own),
      ),
      column("Total time", (total) => total.time, showNs),
      column("Calls", (total) => total.calls, showCount),
      column("Bytes", (total) => total.bytes, showBytes),
    ],
    sortedBy: 0,
  });
  const caption = note();
  const update = () => {
    const { from, to, totals } = statisticsOf(timeline.trace, timeline.span ?? timeline.view);
    table.plan.rows = totals.filter(
      (total, kind) => !timeline.isHidden[kind] && (total.calls || total.time),
    );
    table.update();
    fill(
      caption,
      `${showCounted(sum(table.plan.rows.map((total) => total.calls)), "call")} began in the `,
      `${showNs(to - from)} ${timeline.span ? "chosen" : "in view"}. Times are cut to it and summed over rows; own time leaves out nested calls.`,
    );
  };
  whenSettled(timeline, update);
  addEventListener("recolour", () => table.show());
  const zoom = button(
    "Zoom to span",
    () => timeline.span && timeline.show(timeline.span.from, timeline.span.to),
  );
  const clear = button("Clear", () => keysOf(timeline).escape?.());
  timeline.addEventListener("change", () => (zoom.hidden = clear.hidden = !timeline.span));
  const made = card(
    "",
    heading("Statistics", zoom, clear, spanInput(timeline, "from"), spanInput(timeline, "to")),
    caption,
    table.element,
  );
  made.id = "statistics";
  return made;
}

/** Runs work that is too slow for every frame of a drag. @param {Timeline} timeline @param {() => void} work */
function whenSettled(timeline, work) {
  let timer = 0;
  timeline.addEventListener("change", () => {
    clearTimeout(timer);
    if (timeline.trace.header.events < 20000) work();
    else timer = setTimeout(work, 120);
  });
}
