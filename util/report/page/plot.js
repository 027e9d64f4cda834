// A canvas with axes, which follows its width and the theme, and answers pointer and keyboard.
"use strict";

/**
 * @typedef {object} PlotPlan
 * @property {string} label for a reader of the screen
 * @property {number} height
 * @property {(plot: Plot) => void} draw
 * @property {(x: number, y: number) => ?Node} describe takes fractions of the area inside the axes
 * @property {number[]} [steps] the columns and rows that arrow keys move over
 * @property {{left?: number, right?: number, top?: number, bottom?: number}} [margins]
 */

/** Round values from `from` to `to`, and their distance. @param {number} from @param {number} to @param {number} most */
function ticks(from, to, most, isBytes = false) {
  const rough = (to - from) / Math.max(most, 1) || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = isBytes
    ? 2 ** Math.max(0, Math.ceil(Math.log2(rough)))
    : power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(from / step);
  const length = Math.max(0, Math.floor(to / step) - first + 1);
  return { step, values: Array.from({ length }, (_, place) => (first + place) * step) };
}

class Plot {
  /** @param {PlotPlan} plan */
  constructor(plan) {
    this.plan = plan;
    this.canvas = element("canvas");
    this.canvas.tabIndex = 0;
    this.canvas.role = "img";
    this.canvas.ariaLabel = plan.label;
    this.canvas.style.height = `${plan.height}px`;
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    const margins = { left: 78, right: 14, top: 8, bottom: 24, ...plan.margins };
    this.left = margins.left;
    this.right = margins.right;
    this.top = margins.top;
    this.width = 0;
    this.height = plan.height - margins.top - margins.bottom;
    this.cursor = [0, 0];
    new ResizeObserver(() => this.draw()).observe(this.canvas);
    addEventListener("recolour", () => this.draw());
    this.canvas.addEventListener("pointermove", (event) => {
      if (!event.buttons) this.point(...this.fractionsOf(event));
    });
    this.canvas.addEventListener("pointerleave", hideTip);
    this.canvas.addEventListener("blur", hideTip);
    this.canvas.addEventListener("keydown", (event) => this.step(event));
  }

  draw() {
    const width = this.canvas.clientWidth;
    const density = Math.max(devicePixelRatio, 1);
    this.width = width - this.left - this.right;
    if (this.width <= 0) return;
    this.canvas.width = Math.round(width * density);
    this.canvas.height = Math.round(this.plan.height * density);
    this.pen.scale(density, density);
    this.pen.font = `11.5px ${getComputedStyle(this.canvas).fontFamily}`;
    this.pen.textBaseline = "middle";
    this.plan.draw(this);
  }

  /** @param {MouseEvent} event @returns {[number, number]} */
  fractionsOf(event) {
    const box = this.canvas.getBoundingClientRect();
    return [
      (event.clientX - box.left - this.left) / this.width,
      (event.clientY - box.top - this.top) / this.height,
    ];
  }

  /** @param {number} x @param {number} y */
  point(x, y) {
    const box = this.canvas.getBoundingClientRect();
    const isInside = x >= 0 && x < 1 && y >= 0 && y < 1;
    showTip(isInside ? this.plan.describe(x, y) : null, box.left + this.x(x), box.top + this.y(y));
  }

  /** @param {KeyboardEvent} event */
  step(event) {
    const key = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"].indexOf(event.key);
    const steps = this.plan.steps;
    if (event.key === "Escape") hideTip();
    if (key < 0 || !steps) return;
    const axis = key >> 1;
    event.preventDefault();
    if (!byId("tip").hidden)
      this.cursor[axis] = clamp(this.cursor[axis] + (key & 1 ? 1 : -1), 0, steps[axis] - 1);
    this.point((this.cursor[0] + 0.5) / steps[0], (this.cursor[1] + 0.5) / steps[1]);
  }

  /** @param {number} fraction */
  x(fraction) {
    return this.left + fraction * this.width;
  }

  /** @param {number} fraction from the top */
  y(fraction) {
    return this.top + fraction * this.height;
  }

  /** @param {string} paint @param {number} x @param {number} y @param {number} width @param {number} height */
  box(paint, x, y, width, height) {
    this.pen.fillStyle = paint;
    this.pen.fillRect(x, y, width, height);
  }

  /** @param {string} text @param {number} x @param {number} y @param {CanvasTextAlign} align */
  text(text, x, y, align, paint = colour("faint")) {
    this.pen.fillStyle = paint;
    this.pen.textAlign = align;
    this.pen.fillText(text, x, y);
  }

  /** A label of the horizontal axis, kept inside the canvas. @param {string} text @param {number} x */
  tickLabel(text, x, y = this.y(1) + 14) {
    const half = this.pen.measureText(text).width / 2;
    this.text(text, Math.min(x, this.x(1) + this.right - half), y, "center");
  }

  /** @param {number} from @param {number} to both in seconds */
  timeAxis(from, to, labelsAt = this.y(1) + 14) {
    const { step, values } = ticks(from, to, this.width / 100);
    for (const value of values) {
      const x = Math.round(this.x((value - from) / (to - from)));
      this.box(colour("line"), x, this.top, 1, this.height);
      this.tickLabel(showMoment(value, step), x, labelsAt);
    }
  }

  /** @param {number} from @param {number} to @param {(value: number) => string} show */
  valueAxis(from, to, show, isBytes = false) {
    for (const value of ticks(from, to, this.height / 30, isBytes).values) {
      const y = Math.round(this.y(1 - (value - from) / (to - from)));
      this.box(colour("line"), this.left, y, this.width, 1);
      this.text(show(value).replace(/(\.\d*[1-9])0+ |\.0+ /, "$1 "), this.left - 8, y, "right");
    }
  }

  /** Names as many of `count` equal rows as fit. @param {number} count @param {(row: number) => string} name */
  rowAxis(count, name) {
    const stride = Math.ceil(((count > 12 ? 26 : 15) * count) / this.height);
    for (let row = 0; row < count; row += stride)
      this.text(name(row), this.left - 8, this.y((row + 0.5) / count), "right");
  }

  /** @param {number} count @param {(column: number) => string} name */
  columnAxis(count, name) {
    const stride = Math.ceil(
      ((this.pen.measureText(name(count - 1)).width + 16) * count) / this.width,
    );
    for (let column = 0; column < count; column += stride)
      this.tickLabel(name(column), this.x((column + 0.5) / count));
  }
}
