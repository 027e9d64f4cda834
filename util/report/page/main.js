// Puts the sections together. One that has nothing to show is left out.
"use strict";

/** @param {string} id @param {string} title @param {Child[]} children */
function addSection(id, title, children, hasHeading = true) {
  if (!children.some(Boolean)) return;
  const section = element("section", "", hasHeading && element("h2", "", title), ...children);
  const link = element("a", "", title);
  section.id = id;
  link.href = `#${id}`;
  byId("main").append(section);
  byId("contents").append(link);
}

async function showReport() {
  const [summary, detail, source] = ["summary", "detail", "source"].map((name) =>
    JSON.parse(byId(`${name}-data`).textContent ?? ""),
  );
  /** @type {ReportData} */
  const data = { summary, detail, source };
  startTheme();
  colourOtherLayers(data.detail.layers);
  addEventListener("scroll", hideTip);
  addSection("findings", "Findings", verdictSection(data), false);
  addSection("time", "Time", timeSection(data));
  addSection("activity", "Activity", activitySection(data));
  addSection("ranks", "Ranks", ranksSection(data));
  addSection("operations", "Operations", operationsSection(data));
  addSection("files", "Files", filesSection(data));
  addSection("variables", "Datasets and variables", variablesSection(data));
  addSection("regions", "Regions", regionsSection(data));
  addSection("communication", "Communication", communicationSection(data));
  const hint = data.source.is_traced
    ? "Unpacking the trace…"
    : "This job was not traced. For a timeline, run it with iosonde run --trace.";
  const timeline = element("div", "stack", note(hint));
  addSection("timeline", "Timeline", [timeline]);
  if (data.source.is_traced) await loadTimeline(timeline, data);
  document.body.dataset.ready = "true";
}

showReport();
