// The top of the page: the job, what its numbers leave out, the verdict and the findings.
"use strict";

/** The program's name, from behind a launcher and its options. @param {Job} job */
function programOf(job) {
  const words = job.command.split(" ");
  const isLaunched = /^(mpiexec|mpirun|srun|aprun|jsrun)/.test(baseName(words[0]));
  const program = isLaunched && words.slice(1).find((word) => /^\.{0,2}\//.test(word));
  return baseName(program || words[0]) || "A job";
}

/** @param {Job} job */
function jobLine(job) {
  const start = new Date(job.start * 1e3);
  return [
    start.toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "long" }),
    job.user && `user ${job.user}`,
    job.host && `host ${job.host}`,
    job.job_id && `job ${job.job_id}`,
    job.version && (job.version.startsWith("Darshan") ? job.version : `iosonde ${job.version}`),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {ReportData} data */
function notices({ summary, source }) {
  const texts = summary.notices.map((notice) => notice.text);
  if (source.is_damaged && !summary.notices.some((notice) => notice.id === "damaged"))
    texts.unshift("The log is damaged, and this page lacks what could not be read.");
  if (source.filters) texts.unshift(`Only what passes the filters is shown:${source.filters}`);
  return (
    texts.length > 0 &&
    element(
      "div",
      "notice",
      element("strong", "", "What the numbers leave out"),
      element("ul", "", ...texts.map((text) => element("li", "", text))),
    )
  );
}

/** @param {ReportData} data */
function tiles({ summary, detail }) {
  const { job, rank_busy_seconds: busy, estimated_io_seconds: estimate } = summary;
  const pairs = [
    ["Run time", showTime(job.seconds)],
    job.ranks ? ["Ranks", showCount(job.ranks)] : ["Processes", showCount(job.processes)],
    [
      (busy?.ranks ?? job.ranks) > 1 ? "I/O on the busiest rank" : "Time in I/O",
      busy ? showTime(busy.most) : !!estimate && `about ${showTime(estimate)}`,
    ],
    ...WAYS.map((way, place) => [
      way.title,
      summary.layers.some((cost) => cost.layer === "posix" || cost.layer === "stdio") &&
        showBytes(sum(detail.mounts.map((mount) => mount.bytes[place]))),
    ]),
    ["Files", showCount(summary.file_count)],
  ];
  return boxedFacts(
    "tiles",
    pairs.filter(([, value]) => value),
  );
}

/** No line breaks between a number and its unit. @param {string} text */
function prose(text) {
  return text
    .replace(/(\d) us\b/g, "$1 µs")
    .split(/(\d[\d.]* (?:[nuµm]?s|min|h|(?:[KMGTP]i)?B)\b)/)
    .map((part, place) => (place % 2 ? element("span", "unbroken", part) : part));
}

/** @param {Child[]} named @param {number} count */
function someOf(named, count) {
  const list = named.flatMap((name, place) => [place > 0 && ", ", name]);
  return (
    count > 0 &&
    element(
      "span",
      "",
      ...list,
      count > named.length &&
        `${named.length ? " and " : ""}${showCount(count - named.length)}${named.length ? " more" : ""}`,
    )
  );
}

/** @param {string} name */
function shortPath(name) {
  const made = element("span", "path", baseName(name));
  made.title = visible(name);
  return made;
}

/** @param {Finding} finding @param {Job} job */
function findingCard(finding, job) {
  const isAllRanks = job.ranks > 1 && finding.rank_count === job.ranks;
  const where = facts([
    ["Files", someOf(finding.files.map(shortPath), finding.file_count)],
    [
      "Ranks",
      isAllRanks
        ? `all ${showCount(job.ranks)}`
        : job.ranks > 1 && someOf(finding.ranks.map(String), finding.rank_count),
    ],
  ]);
  where.classList.add("note");
  return element(
    "article",
    "card finding",
    element(
      "div",
      "",
      element("p", "stake", showTime(finding.seconds)),
      note("at stake"),
      note(`${showShare(finding.seconds, job.seconds)} of the run`),
      element("span", "track", bar(finding.seconds, job.seconds, "write")),
    ),
    element(
      "div",
      "stack",
      element("h3", "", finding.title, element("code", "", finding.id)),
      element("p", "", ...prose(finding.evidence)),
      element("p", "advice", element("strong", "", "Fix "), ...prose(finding.advice)),
      where,
    ),
  );
}

/** @param {ReportData} data @returns {Child[]} */
function verdictSection(data) {
  const { job, verdict, findings } = data.summary;
  document.title = `${visible(programOf(job))} · iosonde report`;
  return [
    element(
      "div",
      "",
      element("h1", "", programOf(job)),
      element("p", "command", element("code", "", job.command)),
      note(jobLine(job)),
    ),
    notices(data),
    card("", element("p", "verdict", ...prose(verdict)), tiles(data)),
    ...findings.map((finding) => findingCard(finding, job)),
  ];
}
