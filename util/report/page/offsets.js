// Offset against time for one file, over the time that the timeline has in view.
"use strict";

const MOST_OFFSET_FILES = 500;

/** The reads and writes that reached each file, with the costliest file first. @param {Trace} trace */
function accessesByFile(trace) {
  const { start, end, kind, file, offset, flags } = trace.calls;
  const isLowest = trace.kinds.map(({ layer }) => layer === "posix" || layer === "stdio");
  const files = trace.header.files.map((name, number) => ({
    name,
    number,
    time: 0,
    calls: /** @type {number[]} */ ([]),
  }));
  for (let call = 0; call < trace.count; call++) {
    const movement = flags[call] & MOVEMENT.mask;
    if (
      offset[call] < 0 ||
      !isLowest[kind[call]] ||
      (movement !== MOVEMENT.read && movement !== MOVEMENT.written)
    )
      continue;
    files[file[call]].calls.push(call);
    files[file[call]].time += end[call] - start[call];
  }
  return files.filter((one) => one.calls.length).sort((a, b) => b.time - a.time);
}

class OffsetChart {
  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.trace = timeline.trace;
    this.timeline = timeline;
    /** @type {number[]} */
    this.calls = [];
    this.bounds = { from: 0, to: 1, top: 1 };
    /** @type {Plot} */
    this.plot = new Plot({
      label: "Offset against time",
      height: 280,
      draw: () => this.draw(),
      describe: (x, y) => this.describe(this.plot.x(x), this.plot.y(y)),
    });
  }

  /** @param {number[]} calls of one file */
  show(calls) {
    const { start, end, offset, bytes } = this.trace.calls;
    const { view } = this.timeline;
    this.calls = calls.filter((call) => end[call] >= view.from && start[call] <= view.to);
    const from = this.calls.reduce((first, call) => Math.min(first, start[call]), view.to);
    const to = this.calls.reduce((last, call) => Math.max(last, end[call]), from + 1000);
    const top = largest(this.calls.map((call) => offset[call] + bytes[call]));
    this.bounds = { from, to, top: 1.02 * top || 1 };
    this.plot.draw();
  }

  /** Its left, top, width and height. @param {number} call @returns {[number, number, number, number]} */
  boxOf(call) {
    const { start, end, offset, bytes } = this.trace.calls;
    const {
      plot,
      bounds: { from, to, top },
    } = this;
    const height = Math.max((plot.height * bytes[call]) / top, 2.5);
    const width = Math.max((plot.width * (end[call] - start[call])) / (to - from), 2.5);
    return [
      plot.x((start[call] - from) / (to - from)),
      plot.y(1 - offset[call] / top) - height,
      width,
      height,
    ];
  }

  draw() {
    const { plot, bounds } = this;
    if (!this.calls.length)
      return plot.text(
        "No read or write of this file is in view.",
        plot.x(0.5),
        plot.y(0.5),
        "center",
      );
    const paints = WAYS.map((way) => colour(way.name));
    plot.timeAxis(bounds.from / 1e9, bounds.to / 1e9);
    plot.valueAxis(0, bounds.top, showBytes, true);
    plot.pen.globalAlpha = 0.8;
    const drawn = new Set();
    for (const call of this.calls) {
      const way = (this.trace.calls.flags[call] & MOVEMENT.mask) - MOVEMENT.read;
      const box = this.boxOf(call);
      const pixels = box.reduce((key, edge) => key * 4096 + Math.round(edge), way);
      if (!drawn.has(pixels)) plot.box(paints[way], ...box);
      drawn.add(pixels);
    }
  }

  /** @param {number} x @param {number} y */
  describe(x, y) {
    const call = this.calls.find((one) => {
      const [left, top, width, height] = this.boxOf(one);
      return x >= left - 2 && x <= left + width + 2 && y >= top - 2 && y <= top + height + 2;
    });
    return call === undefined ? null : describeCall(this.trace, call);
  }
}

/** @param {Timeline} timeline */
function offsetsCard(timeline) {
  const { trace } = timeline;
  const files = accessesByFile(trace);
  if (!files.length) return null;
  const chart = new OffsetChart(timeline);
  const chooser = element("select");
  const caption = note();
  const update = () => {
    const file = chooser.value ? files[Number(chooser.value)] : undefined;
    const all = file && trace.isSummary ? trace.header.accesses[file.number] : 0;
    chart.show(file?.calls ?? []);
    fill(
      caption,
      `${showCounted(chart.calls.length, "POSIX or stdio call")} in the timeline’s view`,
      file &&
        all > file.calls.length &&
        `, from a sample of ${showCount(file.calls.length)} of ${showCount(all)}`,
      trace.isSummary ? ". A summary has only the costliest files." : ".",
    );
  };
  /** @param {string} wanted */
  const list = (wanted) => {
    const places = [...files.keys()].filter((place) =>
      visible(files[place].name).toLowerCase().includes(wanted),
    );
    fill(
      chooser,
      ...places
        .slice(0, MOST_OFFSET_FILES)
        .map((place) => new Option(visible(files[place].name), String(place))),
    );
  };
  const search = searchBox("Search files", (wanted) => {
    list(wanted);
    update();
  });
  list("");
  chooser.ariaLabel = "File";
  chooser.addEventListener("change", update);
  whenSettled(timeline, update);
  const made = card(
    "",
    heading("Offset against time", files.length > PAGE_ROWS && search, chooser),
    chart.plot.canvas,
    element("div", "tools", element("div", "grow", caption), legendOfWays()),
  );
  made.id = "offsets";
  return made;
}
