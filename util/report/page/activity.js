// Bytes over time: the bandwidth, and heat maps of rank against time.
"use strict";

/** The job's time in the heat maps' spans, of which the last is cut short. */
class Spans {
  /** @param {ReportData} data */
  constructor({ summary, detail }) {
    this.seconds = summary.job.seconds || 1e-9;
    this.width = detail.span_ns / 1e9;
    this.count = detail.heat[0].rows[0].length;
    this.columns = this.seconds / this.width;
  }

  /** @param {number} fraction of the job */
  at(fraction) {
    return Math.min(Math.floor(fraction * this.columns), this.count - 1);
  }

  /** @param {number} span */
  lengthOf(span) {
    return Math.max(Math.min(this.width, this.seconds - span * this.width), 1e-6);
  }

  /** @param {number} span */
  title(span) {
    const end = Math.min((span + 1) * this.width, this.seconds);
    return [span * this.width, end]
      .map((moment) => showMoment(moment, this.width / 2))
      .join(" to ");
  }
}

/** @param {Spans} spans @param {Detail["heat"]} maps */
function bandwidthPlot(spans, maps) {
  const series = maps.map(({ way, rows }) => ({
    way: WAYS[way],
    rates: rows[0].map((_, span) => sum(rows.map((row) => row[span])) / spans.lengthOf(span)),
  }));
  const most = 1.05 * largest(series.map(({ rates }) => largest(rates)));
  return new Plot({
    label: "Bandwidth over time",
    height: 180,
    steps: [spans.count, 1],
    describe: (x) =>
      tipOf(
        spans.title(spans.at(x)),
        series.map(({ way, rates }) => [way.title, showRate(rates[spans.at(x)])]),
      ),
    draw(plot) {
      plot.timeAxis(0, spans.seconds);
      plot.valueAxis(0, most, showRate, true);
      for (const { way, rates } of series) {
        const outline = new Path2D();
        outline.moveTo(plot.x(0), plot.y(1));
        rates.forEach((rate, span) => {
          for (const edge of [span, span + 1])
            outline.lineTo(plot.x(Math.min(edge / spans.columns, 1)), plot.y(1 - rate / most));
        });
        outline.lineTo(plot.x(1), plot.y(1));
        plot.pen.fillStyle = `${colour(way.name)}22`;
        plot.pen.fill(outline);
        plot.pen.strokeStyle = colour(way.name);
        plot.pen.lineWidth = 1.5;
        plot.pen.stroke(outline);
      }
    },
  });
}

/** @param {Spans} spans @param {RankRow[]} ranks @param {Detail["heat"][0]} map */
function heatMap(spans, ranks, { way, rows }) {
  const { name, title, calls } = WAYS[way];
  const plot = new Plot({
    label: `${calls} by rank and time`,
    height: 32 + (rows.length > 64 ? 2 * rows.length : clamp(16 * rows.length, 24, 192)),
    steps: [spans.count, rows.length],
    describe(x, y) {
      const row = Math.floor(y * rows.length);
      return tipOf(showRanks(ranks[row].first, ranks[row].last), [
        ["Time", spans.title(spans.at(x))],
        [title, showBytes(rows[row][spans.at(x)])],
      ]);
    },
    draw(plot) {
      plot.timeAxis(0, spans.seconds);
      plot.rowAxis(rows.length, (row) => `rank ${ranks[row].first}`);
      drawGrid(plot, rows, name, spans.columns);
    },
  });
  const each = ranks[0].ranks > 1 ? `, ${ranks[0].ranks} ranks to a row` : "";
  return [heading(`${calls} by rank${each}`, gridScale(rows, name, showBytes)), plot.canvas];
}

/** @param {ReportData} data @returns {Child[]} */
function activitySection(data) {
  const { heat, layers, rank_rows } = data.detail;
  if (!heat.length) return [];
  const spans = new Spans(data);
  const charts = element("div", "stack");
  const used = [...new Set(heat.map((map) => map.layer))];
  /** @param {number} layer */
  const bytesOf = (layer) =>
    sum(heat.filter((map) => map.layer === layer).flatMap((map) => map.rows.map(sum)));
  const first = used.includes(0) && bytesOf(0) >= bytesOf(1) ? 0 : used.includes(1) ? 1 : used[0];
  const chooser = choices(
    used,
    (layer) => layers[layer].title,
    (layer) => {
      const maps = heat.filter((map) => map.layer === layer);
      fill(
        charts,
        bandwidthPlot(spans, maps).canvas,
        ...maps.flatMap((map) => heatMap(spans, rank_rows, map)),
      );
    },
    first,
  );
  return [
    card(
      "",
      heading("Bandwidth", legendOfWays(), chooser),
      charts,
      note(`Each step and cell covers ${showTime(spans.width)}.`),
    ),
  ];
}
