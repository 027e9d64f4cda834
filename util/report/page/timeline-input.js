// The timeline's pointer and keys.
"use strict";

const TIMELINE_HELP =
  "Drag to pan. Ctrl+wheel or a double click zooms. Drag along the axis, or with Shift, to choose a span. " +
  "Keys: ← → pan, + − zoom, 0 shows all, N and P step through calls, Esc clears.";

/** @param {Timeline} timeline @param {PointerEvent} press */
function followDrag(timeline, press) {
  const { plot, view } = timeline;
  const [x, y] = plot.fractionsOf(press);
  const scrolled = timeline.element.scrollTop;
  const ending = new AbortController();
  let hasMoved = false;
  /** @param {PointerEvent} event */
  const move = (event) => {
    const [now] = plot.fractionsOf(event);
    hasMoved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > 3;
    if (!hasMoved) return;
    if (press.shiftKey || y < 0) {
      const [from, to] = [Math.min(x, now), Math.max(x, now)].map((at) =>
        timeline.timeAt(clamp(at, 0, 1)),
      );
      timeline.span = { from, to };
      return timeline.changed();
    }
    const shift = (x - now) * (view.to - view.from);
    timeline.element.scrollTop = scrolled + press.clientY - event.clientY;
    timeline.show(view.from + shift, view.to + shift);
  };
  const release = () => {
    ending.abort();
    if (hasMoved) return;
    timeline.chosen = (y >= 0 && x >= 0 ? callsAt(timeline, x, y)[0] : -1) ?? -1;
    timeline.changed();
  };
  addEventListener("pointermove", move, { signal: ending.signal });
  addEventListener("pointerup", release, { signal: ending.signal });
  addEventListener("pointercancel", () => ending.abort(), { signal: ending.signal });
}

/** A plain wheel is left to scroll the rows and the page. @param {Timeline} timeline @param {WheelEvent} event */
function followWheel(timeline, event) {
  const across = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
  if (event.ctrlKey || event.metaKey)
    timeline.zoom(
      2 ** clamp(-event.deltaY / 100, -1, 1),
      clamp(timeline.plot.fractionsOf(event)[0], 0, 1),
    );
  else if (event.shiftKey || Math.abs(across) > Math.abs(event.deltaY))
    timeline.pan(across / timeline.plot.width);
  else return;
  event.preventDefault();
}

/** @param {Timeline} timeline @returns {Record<string, (() => void) | undefined>} */
function keysOf(timeline) {
  return {
    arrowleft: () => timeline.pan(-0.2),
    arrowright: () => timeline.pan(0.2),
    "+": () => timeline.zoom(2),
    "=": () => timeline.zoom(2),
    "-": () => timeline.zoom(0.5),
    0: () => timeline.show(timeline.whole.from, timeline.whole.to),
    n: () => timeline.step(1),
    p: () => timeline.step(-1),
    escape() {
      timeline.span = null;
      timeline.chosen = -1;
      timeline.changed();
    },
  };
}

/** @param {Timeline} timeline */
function listenToTimeline(timeline) {
  const { canvas } = timeline.plot;
  canvas.addEventListener("pointerdown", (event) => event.button || followDrag(timeline, event));
  canvas.addEventListener("wheel", (event) => followWheel(timeline, event), { passive: false });
  canvas.addEventListener("dblclick", (event) =>
    timeline.zoom(4, clamp(timeline.plot.fractionsOf(event)[0], 0, 1)),
  );
  canvas.addEventListener("keydown", (event) => {
    const act = keysOf(timeline)[event.key.toLowerCase()];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  });
}
