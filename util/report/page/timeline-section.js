// The timeline with its tools, legend and notes.
"use strict";

/** @param {Child} label @param {(isShown: boolean) => void} set */
function toggle(label, set) {
  const made = button(label, () => {
    made.ariaPressed = String(made.ariaPressed !== "true");
    set(made.ariaPressed === "true");
  });
  made.ariaPressed = "true";
  return made;
}

/** @param {Timeline} timeline */
function legendOfKinds(timeline) {
  const { kinds, messages } = timeline.trace;
  const families = ["user", "write", "read", "other", "mpi"];
  const toggles = kinds.map((kind, place) => ({
    kind,
    made: toggle(labelOfKind(kind), (isShown) => {
      timeline.isHidden[place] = !isShown;
      timeline.changed();
    }),
  }));
  toggles.sort((a, b) => families.indexOf(a.kind.family) - families.indexOf(b.kind.family));
  addEventListener("recolour", () =>
    toggles.forEach(({ kind, made }) => fill(made, labelOfKind(kind))),
  );
  const arrows = toggle("→ messages", (isShown) => {
    timeline.showsMessages = isShown;
    timeline.changed();
  });
  const all = button("Hide or show all", () => {
    const isHiding = !timeline.isHidden.includes(true);
    timeline.isHidden.fill(isHiding);
    for (const { made } of toggles) made.ariaPressed = String(!isHiding);
    timeline.changed();
  });
  all.className = "unprinted";
  return element(
    "div",
    "legend kinds",
    messages.length > 0 && arrows,
    ...toggles.map(({ made }) => made),
    all,
  );
}

/** @param {Timeline} timeline */
function timelineTools(timeline) {
  const { isSummary } = timeline.trace;
  const count = element("span", "note grow");
  count.role = "status";
  const search = searchBox(
    isSummary ? "Search functions" : "Search calls, files, arguments",
    (wanted) => {
      const found = timeline.search(wanted);
      fill(count, wanted && `${showCounted(found, "call")} found`);
    },
  );
  search.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && timeline.step(event.shiftKey ? -1 : 1),
  );
  return element(
    "div",
    "tools unprinted",
    search,
    !isSummary && button("‹", () => timeline.step(-1), "Previous call"),
    !isSummary && button("›", () => timeline.step(1), "Next call"),
    count,
    button("+", () => timeline.zoom(2), "Zoom in"),
    button("−", () => timeline.zoom(0.5), "Zoom out"),
    button("Show all", () => timeline.show(timeline.whole.from, timeline.whole.to)),
  );
}

/** @param {Timeline} timeline @param {Source} source */
function summaryNotice(timeline, source) {
  const { events, slice, most_calls } = timeline.trace.header;
  const command = element("code");
  timeline.addEventListener("change", () => {
    const { from, to } = timeline.span ?? timeline.view;
    fill(
      command,
      `iosonde report${source.filters}${source.trace_filters} --from ${(from / 1e9).toFixed(6)} --to ${(to / 1e9).toFixed(6)} -o part.html ${source.log}`,
    );
  });
  return element(
    "div",
    "notice",
    element(
      "p",
      "",
      element("strong", "", "This timeline is a summary. "),
      `The trace of ${showCount(events)} calls is too large to embed, so it shows the share of time in each kind of call, in slices of ${showNs(slice)}. `,
      `For every call, narrow it to at most ${showCount(most_calls)} with --from, --to and --rank. This command follows the view:`,
    ),
    command,
  );
}

/** @param {Timeline} timeline @param {ReportData} data */
function timelineStatus(timeline, { summary, source }) {
  const { uncertain_messages } = timeline.trace.header;
  const status = note();
  status.id = "timeline-status";
  timeline.addEventListener("change", () => {
    const {
      view: { from, to },
      messagesLeftOut,
    } = timeline;
    fill(
      status,
      `${showNs(to - from)} in view, from ${showMoment(from / 1e9, (to - from) / 1e11)}.`,
      source.trace_filters && ` Only${source.trace_filters}.`,
      messagesLeftOut > 0 &&
        ` Zoom in to see the arrows of ${showCount(messagesLeftOut)} messages.`,
      uncertain_messages > 0 &&
        ` No arrow for ${showCounted(uncertain_messages, "message")}, since the trace lacks some sends or receives.`,
      summary.job.clock_error > 0 &&
        ` Nodes’ clocks may differ by ${showTime(summary.job.clock_error)}.`,
    );
  });
  return status;
}

/** @param {Timeline} timeline */
function chosenCall(timeline) {
  const panel = element("div", "chosen");
  let shown = NaN;
  panel.role = "status";
  timeline.addEventListener("change", () => {
    if (shown === timeline.chosen) return;
    shown = timeline.chosen;
    panel.hidden = shown < 0;
    fill(panel, shown >= 0 && describeCall(timeline.trace, shown));
  });
  return panel;
}

/** @param {HTMLElement} place @param {ReportData} data */
async function loadTimeline(place, data) {
  const packed = document.getElementById("trace-data")?.textContent;
  if (!packed)
    return fill(
      place,
      card("", note("The page has no room for the trace. Narrow it with --file or --rank.")),
    );
  const trace = new Trace(await unpackParts(packed), data.detail);
  if (!trace.header.events) return fill(place, card("", note("The trace has no calls to show.")));
  const timeline = new Timeline(trace);
  listenToTimeline(timeline);
  fill(
    place,
    trace.isSummary && summaryNotice(timeline, data.source),
    card(
      "",
      timelineTools(timeline),
      timeline.element,
      timelineStatus(timeline, data),
      legendOfKinds(timeline),
      chosenCall(timeline),
      element("p", "note unprinted", TIMELINE_HELP),
    ),
    statisticsCard(timeline),
    offsetsCard(timeline),
  );
  timeline.changed();
}
