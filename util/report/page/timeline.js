// The timeline's state: the time in view, the rows' places, and what is hidden, found and chosen.
"use strict";

const ROW_GAP = 7;
const AXIS_HEIGHT = 26;
const TALLEST_TIMELINE = 520;

class Timeline extends EventTarget {
  /** @param {Trace} trace */
  constructor(trace) {
    super();
    this.trace = trace;
    const [from, to] = trace.extent();
    this.whole = { from, to: Math.max(to, from + 1000) };
    this.view = this.whole;
    /** The span that the statistics cover, if it is not the view. @type {?{from: number, to: number}} */
    this.span = null;
    this.isHidden = trace.kinds.map(() => false);
    this.showsMessages = true;
    this.messagesLeftOut = 0;
    /** For each call, or in a summary each kind: whether the search found it. @type {?Uint8Array} */
    this.found = null;
    this.chosen = -1;

    const rows = trace.levels.length;
    this.levelHeight = trace.isSummary
      ? clamp(Math.floor(400 / rows), 14, 60)
      : rows > 16
        ? 14
        : 19;
    /** Where each row starts, and the last one ends. */
    this.tops = [ROW_GAP / 2];
    for (const levels of trace.levels)
      this.tops.push(this.tops[this.tops.length - 1] + levels.length * this.levelHeight + ROW_GAP);
    const height = Math.ceil(this.tops[rows]) + AXIS_HEIGHT;
    const longest = largest(trace.levels.map((_, row) => trace.rowTitle(row).length));
    /** @type {Plot} */
    this.plot = new Plot({
      label: "Timeline. Arrow keys pan, plus and minus zoom, N and P step through the calls.",
      height: Math.min(height, TALLEST_TIMELINE),
      margins: { left: 22 + 6.4 * longest, right: 10, top: AXIS_HEIGHT, bottom: 0 },
      draw: () => drawTimeline(this),
      describe: (x, y) => describeTimeline(this, x, y),
    });
    const content = element("div", "", this.plot.canvas);
    content.style.height = `${height}px`;
    this.element = element("div", "timeline", content);
    this.element.style.maxHeight = `${TALLEST_TIMELINE + 2}px`;
    this.element.addEventListener("scroll", () => this.plot.draw());
  }

  changed() {
    this.plot.draw();
    this.dispatchEvent(new Event("change"));
  }

  /** @param {number} from @param {number} to */
  show(from, to) {
    const shortest = this.trace.isSummary ? 8 * this.trace.header.slice : 100;
    const length = Math.min(Math.max(to - from, shortest), this.whole.to - this.whole.from);
    const start = clamp((from + to - length) / 2, this.whole.from, this.whole.to - length);
    this.view = { from: start, to: start + length };
    hideTip();
    this.changed();
  }

  /** @param {number} factor above 1 to zoom in @param {number} at the fraction of the view that stays */
  zoom(factor, at = 0.5) {
    const length = (this.view.to - this.view.from) / factor;
    this.show(this.timeAt(at) - at * length, this.timeAt(at) + (1 - at) * length);
  }

  /** @param {number} fraction of the view */
  pan(fraction) {
    this.show(this.timeAt(fraction), this.timeAt(1 + fraction));
  }

  /** @param {number} fraction */
  timeAt(fraction) {
    return this.view.from + fraction * (this.view.to - this.view.from);
  }

  /** @param {number} time */
  xOf(time) {
    return this.plot.x((time - this.view.from) / (this.view.to - this.view.from));
  }

  /** On the canvas. @param {number} row */
  yOf(row, level = 0) {
    return AXIS_HEIGHT + this.tops[row] + level * this.levelHeight - this.element.scrollTop;
  }

  /** @param {number} fraction of the rows' area */
  placeAt(fraction) {
    const y = fraction * this.plot.height + this.element.scrollTop;
    const row = clamp(
      firstWhere(this.tops.length, (place) => this.tops[place] > y) - 1,
      0,
      this.tops.length - 2,
    );
    return { row, level: Math.floor((y - this.tops[row]) / this.levelHeight) };
  }

  /** Returns how many calls it finds. @param {string} wanted in lower case */
  search(wanted) {
    const { trace } = this;
    /** @param {string} text */
    const has = (text) => text.toLowerCase().includes(wanted);
    const kinds = Uint8Array.from(trace.kinds, (kind) => Number(has(kind.title)));
    const files = trace.header.files.map((name) => has(visible(name)));
    const found = trace.isSummary
      ? kinds
      : Uint8Array.from(trace.calls.kind, (kind, call) =>
          Number(kinds[kind] || files[trace.calls.file[call]] || has(trace.textOf(call))),
        );
    this.found = wanted ? found : null;
    this.changed();
    return trace.isSummary
      ? sum(trace.cells.flat(2).map((cell) => cell.calls * kinds[cell.kind]))
      : found.reduce((count, one) => count + one, 0);
  }

  /** Chooses the next or previous call in time that is shown and found. @param {1 | -1} way */
  step(way) {
    const { start, kind } = this.trace.calls;
    const now =
      this.chosen >= 0 ? start[this.chosen] : way > 0 ? this.view.from - 1 : this.view.to + 1;
    let [next, first] = [-1, -1];
    /** @param {number} a @param {number} b */
    const isBefore = (a, b) => b < 0 || way * (start[a] - start[b] || a - b) < 0;
    for (let call = 0; call < this.trace.count && !this.trace.isSummary; call++) {
      if (this.isHidden[kind[call]] || this.found?.[call] === 0) continue;
      if (isBefore(call, first)) first = call;
      if (way * (start[call] - now || call - this.chosen) > 0 && isBefore(call, next)) next = call;
    }
    if (first >= 0) this.reveal(next >= 0 ? next : first);
  }

  /** @param {number} call */
  reveal(call) {
    const { start, end, row, level } = this.trace.calls;
    const y = this.yOf(row[call], level[call]);
    const length = Math.min(
      this.view.to - this.view.from,
      Math.max(40 * (end[call] - start[call]), 20000),
    );
    this.chosen = call;
    if (y < AXIS_HEIGHT || y + this.levelHeight > this.plot.y(1))
      this.element.scrollTop += y - this.plot.y(0.5);
    this.show(start[call] - length / 3, start[call] + (2 * length) / 3);
  }
}
