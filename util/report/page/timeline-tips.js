// What lies at a point of the timeline, in words.
"use strict";

/** @param {Trace} trace @param {number} call */
function messagesOfCall(trace, call) {
  const { start, end, row } = trace.calls;
  const pairs = [];
  for (let at = -1; (at = trace.messages.indexOf(call, at + 1)) >= 0;) {
    const other = trace.messages[at ^ 1];
    const flight = end[trace.messages[at | 1]] - start[trace.messages[at & ~1]];
    pairs.push([
      at & 1 ? "Message from" : "Message to",
      trace.rowTitle(row[other]).toLowerCase() +
        (flight >= 0 ? `, ${showNs(flight)} from send to receipt` : ""),
    ]);
  }
  return pairs;
}

/** @param {Trace} trace @param {number} call */
function describeCall(trace, call) {
  const { start, end, row, kind, offset, bytes, flags } = trace.calls;
  const movement = ["", "Read", "Written", "Bytes"][flags[call] & MOVEMENT.mask];
  const text = trace.textOf(call);
  return tipOf(trace.kinds[kind[call]].title + (flags[call] & HAS_FAILED ? " (failed)" : ""), [
    ["Where", !trace.isSummary && trace.rowTitle(row[call])],
    ["Start", showMoment(start[call] / 1e9, 1e-7)],
    ["Lasted", showNs(end[call] - start[call])],
    ["File", trace.fileOf(call) && path(trace.fileOf(call))],
    [movement, movement && `${showCount(bytes[call])} B`],
    ["Offset", offset[call] >= 0 && `${showCount(offset[call])} B`],
    ...messagesOfCall(trace, call),
    ["Call", text && element("code", "", text.length > 600 ? `${text.slice(0, 600)}…` : text)],
  ]);
}

/** The calls under the pointer, or else within a few pixels. @param {Timeline} timeline @param {number} x @param {number} y */
function callsAt(timeline, x, y) {
  const { trace } = timeline;
  const { start, end, kind } = trace.calls;
  const { row, level } = timeline.placeAt(y);
  const calls = trace.levels[row][level] ?? [];
  const [from, now, to] = [-1, 0, 1].map((side) =>
    timeline.timeAt(x + (side * STACK_WIDTH) / timeline.plot.width),
  );
  const near = calls
    .slice(
      trace.firstFrom(calls, from),
      firstWhere(calls.length, (place) => start[calls[place]] > to),
    )
    .filter((call) => !timeline.isHidden[kind[call]]);
  const under = near.filter(
    (call) => start[call] <= now && end[call] >= now && end[call] - start[call] >= to - now,
  );
  return under.length ? under : near;
}

/** @param {Trace} trace @param {string} title @param {{kind: number, calls: number, time: number}[]} parts */
function describeStack(trace, title, parts) {
  const totals = trace.kinds.map((kind) => ({ kind, calls: 0, time: 0 }));
  for (const { kind, calls, time } of parts) {
    totals[kind].calls += calls;
    totals[kind].time += time;
  }
  const shown = totals.filter((total) => total.calls || total.time).sort((a, b) => b.time - a.time);
  return tipOf(
    title,
    shown
      .slice(0, 10)
      .map(({ kind, calls, time }) => [
        labelOfKind(kind),
        (calls ? `${showCounted(calls, "call")}, ` : "") + showNs(time),
      ]),
  );
}

/** @param {Kind} kind */
function labelOfKind(kind) {
  return element("span", "", painted("swatch", colourOfKind(kind)), kind.title);
}

/** @param {Timeline} timeline @param {number} x @param {number} y */
function describeCells(timeline, x, y) {
  const { trace } = timeline;
  const { from, slice } = trace.header;
  const { row } = timeline.placeAt(y);
  const joined = slicesInStack(timeline);
  const first = joined * Math.floor((timeline.timeAt(x) - from) / slice / joined);
  const cells = trace.cells[row]
    .slice(first, first + joined)
    .flat()
    .filter((cell) => !timeline.isHidden[cell.kind]);
  const when = `${showNs(joined * slice)} from ${showMoment((from + first * slice) / 1e9, slice / 1e9)}`;
  return cells.length ? describeStack(trace, `${trace.rowTitle(row)}, ${when}`, cells) : null;
}

/** @param {Timeline} timeline @param {number} x @param {number} y */
function describeTimeline(timeline, x, y) {
  const { trace } = timeline;
  const { start, end, kind } = trace.calls;
  if (trace.isSummary) return describeCells(timeline, x, y);
  const calls = callsAt(timeline, x, y);
  if (calls.length < 2) return calls.length ? describeCall(trace, calls[0]) : null;
  return describeStack(
    trace,
    `${showCount(calls.length)} short calls`,
    calls.map((call) => ({ kind: kind[call], calls: 1, time: end[call] - start[call] })),
  );
}
