// A table that sorts, searches, and shows a page of rows at a time.
"use strict";

const PAGE_ROWS = 12;

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => number} value a dash stands for 0, and NaN is not known
 * @property {(value: number, row: Row) => Child} show
 */

/**
 * @template Row
 * @typedef {object} TablePlan
 * @property {string} noun what a row is, as the first column's title
 * @property {Row[]} rows
 * @property {(row: Row) => string} name
 * @property {(row: Row) => Child} [label] the name as it is shown
 * @property {Column<Row>[]} columns
 * @property {number} [sortedBy] a place in `columns`; without it the rows keep their order
 * @property {boolean} [isSearchable]
 * @property {(row: Row) => Node} [detail]
 */

/**
 * @template Row
 * @param {string} title @param {(row: Row) => number} value
 * @param {(value: number, row: Row) => Child} show @returns {Column<Row>}
 */
function column(title, value, show) {
  return { title, value, show };
}

/** @param {number} whole */
function shareOf(whole) {
  return (/** @type {number} */ part) =>
    element("span", "", showShare(part, whole), element("span", "track", bar(part, whole)));
}

/** @template Row */
class Table {
  /** @param {TablePlan<Row>} plan */
  constructor(plan) {
    this.plan = plan;
    /** Of the table's columns, in which the name comes first. */
    this.sortedBy = plan.sortedBy === undefined ? -1 : plan.sortedBy + 1;
    this.isAscending = false;
    this.wanted = "";
    this.shown = PAGE_ROWS;
    this.matches = plan.rows;
    this.heads = [plan.noun, ...plan.columns.map((one) => one.title)].map((title, place) =>
      element(
        "th",
        "",
        button(title, () => this.sortBy(place)),
      ),
    );
    this.body = element("tbody");
    this.count = element("span", "note grow");
    this.count.role = "status";
    this.more = button("Show more", () => {
      this.shown *= 3;
      this.show();
    });
    this.more.className = "unprinted";
    const search = searchBox("Search names", (text) => {
      this.wanted = text;
      this.shown = PAGE_ROWS;
      this.update();
    });
    this.element = element(
      "div",
      "stack",
      plan.isSearchable && element("div", "tools", this.count, search),
      element(
        "div",
        "scrolls",
        element("table", "", element("thead", "", element("tr", "", ...this.heads)), this.body),
      ),
      this.more,
    );
    this.update();
  }

  /** @param {number} place */
  sortBy(place) {
    this.isAscending = place === this.sortedBy ? !this.isAscending : place === 0;
    this.sortedBy = place;
    this.update();
  }

  /** @returns {(a: Row, b: Row) => number} */
  comparison() {
    const { name, columns } = this.plan;
    if (this.sortedBy === 0) {
      const collator = new Intl.Collator("en", { numeric: true });
      return (a, b) => collator.compare(name(a), name(b));
    }
    const value = columns[this.sortedBy - 1].value;
    return (a, b) => (value(a) || 0) - (value(b) || 0);
  }

  update() {
    const { rows, name } = this.plan;
    this.matches = rows.filter(
      (row) => !this.wanted || visible(name(row)).toLowerCase().includes(this.wanted),
    );
    if (this.sortedBy >= 0) {
      const compare = this.comparison();
      this.matches.sort(this.isAscending ? compare : (a, b) => compare(b, a));
    }
    const order = this.isAscending ? "ascending" : "descending";
    this.heads.forEach((head, place) => (head.ariaSort = place === this.sortedBy ? order : null));
    this.show();
  }

  show() {
    const rows = this.matches.slice(0, this.shown);
    const found = this.matches.length;
    this.body.replaceChildren();
    for (const row of rows) this.body.append(this.lineOf(row));
    this.more.hidden = rows.length === found;
    this.count.textContent =
      (rows.length < found ? `${showCount(rows.length)} of ` : "") +
      (this.wanted ? showCounted(found, "match", "matches") : showCounted(found, "row"));
  }

  /** @param {Row} row */
  lineOf(row) {
    const { label, name, columns, detail } = this.plan;
    const title = (label ?? name)(row);
    const cells = columns.map(({ value, show }) =>
      element("td", "", value(row) ? show(value(row), row) : Number.isNaN(value(row)) ? "?" : "–"),
    );
    return element(
      "tr",
      "",
      element("td", "", detail ? this.opener(title, () => detail(row)) : title),
      ...cells,
    );
  }

  /** @param {Child} title @param {() => Node} detail */
  opener(title, detail) {
    const opener = button(title, () => {
      const line = /** @type {HTMLElement} */ (opener.closest("tr"));
      const wasOpen = opener.ariaExpanded === "true";
      opener.ariaExpanded = String(!wasOpen);
      if (wasOpen) return line.nextElementSibling?.remove();
      const cell = element("td", "", detail());
      cell.colSpan = this.heads.length;
      line.after(element("tr", "detail", cell));
    });
    opener.ariaExpanded = "false";
    return opener;
  }
}
