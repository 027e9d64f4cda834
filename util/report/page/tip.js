// The one box that shows details beside the pointer.
"use strict";

/** @param {string} title @param {Child[][]} pairs */
function tipOf(title, pairs) {
  return element("div", "", element("strong", "", title), facts(pairs));
}

/** @param {?Node} content @param {number} x @param {number} y in the window */
function showTip(content, x, y) {
  const tip = byId("tip");
  tip.hidden = !content;
  if (!content) return;
  fill(tip, content);
  tip.style.left = tip.style.top = "0";
  const { width, height } = tip.getBoundingClientRect();
  tip.style.left = `${Math.max(4, x + width + 30 < innerWidth ? x + 14 : x - width - 14)}px`;
  tip.style.top = `${Math.max(4, y + height + 20 < innerHeight ? y + 14 : y - height - 14)}px`;
}

function hideTip() {
  byId("tip").hidden = true;
}
