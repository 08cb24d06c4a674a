// Draws the page from the fleet and the address, whenever either changes.

import { takeToken } from "./data/api.js";
import { examine } from "./data/questions.js";
import { route } from "./data/route.js";
import { follow } from "./data/stream.js";
import { listenToKeys } from "./frame/keys.js";
import { drawPanel } from "./frame/panel.js";
import { drawStage } from "./frame/stage.js";
import { drawStatus, drawTitle } from "./frame/status.js";
import { drawTabs } from "./frame/tabs.js";
import { drawTheme, nextTheme } from "./frame/theme.js";
import { byId } from "./lib/dom.js";

/** Ages such as "2 min ago" change with no news. */
const TICK_MS = 5000;

let frame = 0;

function draw() {
  cancelAnimationFrame(frame);
  frame = 0;
  const chosen = route();
  drawTitle();
  drawStatus();
  drawTabs(chosen);
  drawPanel(chosen, changed);
  drawStage(chosen);
}

/** A hidden tab gets no frames, and shows only its title. */
function changed() {
  if (document.hidden) {
    drawTitle();
  }
  frame ||= requestAnimationFrame(draw);
}

addEventListener("hashchange", () => {
  takeToken();
  draw();
});
addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.dataset.examine !== undefined) {
    examine(target.dataset.examine);
  }
});
byId("theme", HTMLElement).addEventListener("click", nextTheme);
setInterval(changed, TICK_MS);

takeToken();
drawTheme();
listenToKeys();
draw();
follow(changed);
