// Draws the timeline. Calls too short to see become stacks, which show the share of each kind.
"use strict";

const STACK_WIDTH = 3;
const MOST_ARROWS = 1000;
const UNFOUND_ALPHA = 0.13;

/** Collects short calls or cells by kind, and draws them whenever it moves to another place. */
class Stacks {
  /** @param {Timeline} timeline @param {string[]} colours @param {number} y */
  constructor(timeline, colours, y) {
    this.timeline = timeline;
    this.colours = colours;
    this.y = y;
    this.x = this.width = 0;
    /** The share of the stack's time by kind, which is complemented if unfound. @type {Map<number, number>} */
    this.shares = new Map();
  }

  /** @param {number} x @param {number} width @param {number} kind @param {boolean} isFound @param {number} share */
  add(x, width, kind, isFound, share) {
    if (x !== this.x) this.flush();
    const key = isFound ? kind : ~kind;
    this.x = x;
    this.width = width;
    this.shares.set(key, (this.shares.get(key) ?? 0) + Math.max(share, 1e-9));
  }

  flush() {
    const { plot, levelHeight, found } = this.timeline;
    const total = sum([...this.shares.values()]);
    const tallest = levelHeight - 1;
    const scale = clamp(total * tallest, Math.min(6, tallest), tallest) / total;
    let y = this.y + tallest;
    for (const [key, share] of [...this.shares].sort((a, b) => b[0] - a[0])) {
      const height = Math.min(
        found && key >= 0 ? Math.max(share * scale, 6) : share * scale,
        y - this.y,
      );
      plot.pen.globalAlpha = key < 0 ? UNFOUND_ALPHA : 1;
      plot.box(this.colours[key < 0 ? ~key : key], this.x, (y -= height), this.width, height);
    }
    plot.pen.globalAlpha = 1;
    this.shares.clear();
  }
}

/** @param {Trace} trace @param {number} call */
function labelOfCall(trace, call) {
  const kind = trace.kinds[trace.calls.kind[call]];
  if (kind.layer === "user")
    return trace.textOf(call).match(/^\(\w+="((?:\\.|[^"\\])*)"/)?.[1] ?? kind.title;
  return `${kind.title}  ${baseName(trace.fileOf(call))}`;
}

/** @param {Timeline} timeline @param {number} call @param {string} paint @param {number} y */
function drawCall(timeline, call, paint, y) {
  const { plot, trace, levelHeight } = timeline;
  const left = Math.max(timeline.xOf(trace.calls.start[call]), plot.left);
  const width = Math.min(timeline.xOf(trace.calls.end[call]), plot.x(1) + 1) - left;
  plot.box(paint, left, y, Math.max(width - 0.6, 1), levelHeight - 1);
  if (trace.calls.flags[call] & HAS_FAILED) plot.box(colour("text"), left, y, width, 2);
  if (width < 36) return;
  const label = visible(labelOfCall(trace, call));
  const measured = plot.pen.measureText(label).width;
  const fitting = Math.floor((label.length * (width - 18)) / measured);
  plot.text(
    measured < width - 8 ? label : `${label.slice(0, fitting).trimEnd()}…`,
    left + 4,
    y + levelHeight / 2,
    "left",
    inkOn(paint),
  );
}

/** For an annotation that takes no time. @param {Timeline} timeline @param {number} x @param {number} y */
function drawMark({ plot: { pen }, levelHeight }, x, y) {
  const middle = y + levelHeight / 2;
  pen.beginPath();
  for (const [across, down] of [
    [0, -5],
    [4, 0],
    [0, 5],
    [-4, 0],
  ])
    pen.lineTo(x + across, middle + down);
  pen.fillStyle = colour("text");
  pen.fill();
}

/** @param {Timeline} timeline @param {string[]} colours @param {number[]} calls @param {number} y */
function drawLevel(timeline, colours, calls, y) {
  const { trace, view, plot } = timeline;
  const { start, end, kind } = trace.calls;
  const stacks = new Stacks(timeline, colours, y);
  const stackTime = (STACK_WIDTH * (view.to - view.from)) / plot.width;
  /** @type {Map<number, boolean>} */
  const marks = new Map();
  for (let place = trace.firstFrom(calls, view.from); place < calls.length; place++) {
    const call = calls[place];
    if (start[call] > view.to) break;
    if (timeline.isHidden[kind[call]]) continue;
    const time = end[call] - start[call];
    const x = timeline.xOf(start[call]);
    const isFound = timeline.found?.[call] !== 0;
    if (!time && trace.kinds[kind[call]].layer === "user") {
      marks.set(Math.round(x), isFound || !!marks.get(Math.round(x)));
    } else if (time < stackTime) {
      stacks.add(x - (x % STACK_WIDTH), STACK_WIDTH, kind[call], isFound, time / stackTime);
    } else {
      plot.pen.globalAlpha = isFound ? 1 : UNFOUND_ALPHA;
      drawCall(timeline, call, colours[kind[call]], y);
    }
  }
  stacks.flush();
  for (const [x, isFound] of marks) {
    plot.pen.globalAlpha = isFound ? 1 : UNFOUND_ALPHA;
    drawMark(timeline, x, y);
  }
  plot.pen.globalAlpha = 1;
}

/** The slices that one stack of a summary covers, at this zoom. @param {Timeline} timeline */
function slicesInStack({ view, plot, trace }) {
  return Math.ceil((2 * (view.to - view.from)) / plot.width / trace.header.slice);
}

/** @param {Timeline} timeline @param {string[]} colours @param {number} row */
function drawCells(timeline, colours, row) {
  const { from, slice, rows } = timeline.trace.header;
  const stacks = new Stacks(timeline, colours, timeline.yOf(row));
  const joined = slicesInStack(timeline);
  timeline.trace.cells[row].forEach((cells, place) => {
    const start = from + (place - (place % joined)) * slice;
    const [left, right] = [start, start + joined * slice].map((time) =>
      Math.round(timeline.xOf(time)),
    );
    for (const { kind, own } of right < 0 || left > timeline.plot.x(1) ? [] : cells)
      if (!timeline.isHidden[kind])
        stacks.add(
          left,
          right - left,
          kind,
          timeline.found?.[kind] !== 0,
          own / (joined * slice * rows[row][3]),
        );
  });
  stacks.flush();
}

/** @param {Timeline} timeline */
function drawMessages(timeline) {
  const {
    trace,
    view,
    plot: { pen },
  } = timeline;
  const { start, end, row, level } = trace.calls;
  const arrows = [];
  for (let at = 0; at < trace.messages.length && timeline.showsMessages; at += 2)
    if (start[trace.messages[at]] <= view.to && end[trace.messages[at + 1]] >= view.from)
      arrows.push(at);
  timeline.messagesLeftOut = arrows.length > MOST_ARROWS ? arrows.length : 0;
  pen.strokeStyle = pen.fillStyle = colour("text");
  pen.globalAlpha = arrows.length > 100 ? 0.35 : 0.75;
  for (const at of timeline.messagesLeftOut ? [] : arrows) {
    const [send, receive] = trace.messages.subarray(at, at + 2);
    const [x0, x1] = [timeline.xOf(start[send]), timeline.xOf(end[receive])];
    const [y0, y1] = [send, receive].map((call) => timeline.yOf(row[call], level[call] + 0.5));
    const angle = Math.atan2(y1 - y0, x1 - x0);
    pen.beginPath();
    pen.moveTo(x0, y0);
    pen.lineTo(x1, y1);
    pen.stroke();
    pen.beginPath();
    pen.moveTo(x1, y1);
    for (const side of [angle - 0.4, angle + 0.4])
      pen.lineTo(x1 - 7 * Math.cos(side), y1 - 7 * Math.sin(side));
    pen.fill();
  }
  pen.globalAlpha = 1;
}

/** @param {Timeline} timeline */
function drawChoices(timeline) {
  const { plot, span, chosen } = timeline;
  const { start, end, row, level } = timeline.trace.calls;
  /** @param {number[]} times */
  const edgesOf = (...times) => times.map((time) => clamp(timeline.xOf(time), -9, plot.x(1) + 9));
  plot.pen.lineWidth = 2;
  if (span) {
    const [left, right] = edgesOf(span.from, span.to);
    plot.box(`${colour("accent")}28`, left, plot.top, right - left, plot.height);
    for (const x of [left, right]) plot.box(colour("accent"), x, plot.top, 1, plot.height);
  }
  if (chosen >= 0) {
    const [left, right] = edgesOf(start[chosen], end[chosen]);
    plot.pen.strokeStyle = colour("text");
    plot.pen.strokeRect(
      left - 1,
      timeline.yOf(row[chosen], level[chosen]) - 1,
      right - left + 2,
      timeline.levelHeight + 1,
    );
  }
}

/** @param {Plot} plot @param {number} left */
function clipFrom(plot, left) {
  plot.pen.beginPath();
  plot.pen.rect(left, plot.top, plot.x(1) - left, plot.height);
  plot.pen.clip();
}

/** @param {Timeline} timeline */
function drawTimeline(timeline) {
  const { plot, trace, view } = timeline;
  const colours = trace.kinds.map(colourOfKind);
  const first = timeline.placeAt(0).row;
  const rows = Array.from(
    { length: timeline.placeAt(1).row - first + 1 },
    (_, place) => first + place,
  );
  plot.box(colour("inset"), 0, 0, plot.canvas.clientWidth, AXIS_HEIGHT - 1);
  plot.timeAxis(view.from / 1e9, view.to / 1e9, AXIS_HEIGHT / 2);
  clipFrom(plot, 0);
  for (const row of rows) {
    plot.box(colour("line"), 0, Math.round(timeline.yOf(row) - ROW_GAP / 2) - 1, plot.x(1), 1);
    plot.text(trace.rowTitle(row), 10, timeline.yOf(row, 0.5), "left", colour("text"));
  }
  clipFrom(plot, plot.left);
  for (const row of rows) {
    if (trace.isSummary) drawCells(timeline, colours, row);
    trace.levels[row].forEach((calls, level) =>
      drawLevel(timeline, colours, calls, timeline.yOf(row, level)),
    );
  }
  drawMessages(timeline);
  drawChoices(timeline);
}
