// Light, dark, or as the system has it.

import { keep, recall } from "../data/storage.js";
import { byId } from "../lib/dom.js";

const THEMES = ["auto", "light", "dark"];

function current() {
  return Math.max(THEMES.indexOf(recall("theme")), 0);
}

export function drawTheme() {
  const theme = THEMES[current()];
  document.documentElement.dataset.theme = theme;
  byId("theme", HTMLElement).textContent = `Theme: ${theme}`;
}

export function nextTheme() {
  keep("theme", THEMES[(current() + 1) % THEMES.length] ?? "");
  drawTheme();
}
