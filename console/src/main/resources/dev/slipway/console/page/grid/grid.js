// Workloads by clusters. Only what is in sight is in the document, so its size does not matter.
// The grid itself holds the focus, which an element that scrolls out of the document would lose.

/** @import { Line } from "../data/lines.js" */
/** @import { Slice } from "./cells.js" */
/** @import { Position } from "./moves.js" */
import { go, linkWith } from "../data/route.js";
import { arrange, h, patch } from "../lib/dom.js";
import { cells, headings } from "./cells.js";
import { columnsToDraw, including, layoutFor, ROW_HEIGHT, reveal, rowsToDraw } from "./layout.js";
import { moved } from "./moves.js";

export class Grid {
  #viewport;
  #head = h("div.row.headings", { role: "row", "aria-rowindex": 1 });
  #body = h("div.rows", { role: "rowgroup" });
  #layout = layoutFor(0, 0);

  /** @type {Line[]} */
  #lines = [];
  /** @type {string[]} */
  #clusters = [];
  #selected = "";
  #headStamp = "";

  /** By name, so that it stays with its workload when the order changes. */
  #cursor = { row: 0, workload: "", cluster: "" };

  /** @type {Map<string, {element: HTMLElement, line: Line, stamp: string}>} */
  #drawn = new Map();

  /** @param {HTMLElement} viewport */
  constructor(viewport) {
    this.#viewport = viewport;
    viewport.append(this.#head, this.#body);
    viewport.addEventListener("scroll", () => this.#draw());
    viewport.addEventListener("keydown", (event) => this.#press(event));
    viewport.addEventListener("click", (event) => this.#click(event));
    new ResizeObserver(() => {
      this.#size();
      this.#draw();
    }).observe(viewport);
  }

  /** @param {Line[]} lines @param {string[]} clusters @param {string} selected */
  show(lines, clusters, selected) {
    this.#lines = lines;
    this.#clusters = clusters;
    this.#headStamp = "";
    this.#size();
    const known = selected === this.#selected || selected === this.#cursor.workload;
    const row = known ? -1 : lines.findIndex((it) => it.id === selected);
    this.#selected = selected;
    if (row < 0) {
      this.#draw();
    } else {
      this.#moveTo({ row, column: this.#position().column });
    }
  }

  /** For a new filter, whose results begin at the top. */
  rewind() {
    this.#cursor = { row: 0, workload: "", cluster: "" };
    this.#viewport.scrollTo(0, 0);
  }

  /** @returns {Position} */
  #position() {
    const { row, workload, cluster } = this.#cursor;
    const found = this.#lines.findIndex((line) => line.id === workload);
    return {
      row: found < 0 ? Math.min(row, this.#lines.length - 1) : found,
      column: this.#clusters.indexOf(cluster),
    };
  }

  /** @param {Position} to */
  #pointAt(to) {
    const workload = this.#lines[to.row]?.id ?? "";
    this.#cursor = { row: to.row, workload, cluster: this.#clusters[to.column] ?? "" };
  }

  /** @param {Position} to */
  #moveTo(to) {
    this.#pointAt(to);
    reveal(this.#viewport, this.#layout, to);
    this.#draw();
  }

  #open() {
    const { workload, cluster } = this.#cursor;
    if (workload || cluster) {
      go(linkWith({ workload, cluster }));
    }
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const opens = event.key === "Enter" || event.key === " ";
    const last = { row: this.#lines.length - 1, column: this.#clusters.length - 1 };
    const page = Math.floor((this.#viewport.clientHeight - this.#layout.head) / ROW_HEIGHT);
    const to = opens ? this.#position() : moved(event, this.#position(), last, page);
    if (to) {
      event.preventDefault();
      this.#moveTo(to);
    }
    if (opens) {
      this.#open();
    }
  }

  /** @param {MouseEvent} event */
  #click({ target }) {
    const row = target instanceof Element && target.closest("[aria-rowindex]");
    if (row && getSelection()?.isCollapsed !== false) {
      const column = Number(target.closest("[aria-colindex]")?.ariaColIndex ?? 1) - 2;
      this.#pointAt({ row: Number(row.ariaRowIndex) - 2, column });
      this.#draw();
      this.#open();
    }
  }

  #draw() {
    const viewport = this.#viewport;
    if (viewport.hidden) {
      return;
    }
    const cursor = this.#position();
    const indexes = rowsToDraw(viewport, this.#lines.length, cursor.row);
    const columns = columnsToDraw(viewport, this.#layout, this.#clusters.length);
    const cursorId = `cell-${cursor.row + 2}-${cursor.column + 2}`;
    /** @type {(row: number) => Slice} */
    const slice = (row) => ({
      clusters: this.#clusters,
      columns: row === cursor.row ? including(columns, cursor.column) : columns,
      narrow: this.#layout.narrow,
      cursor: row === cursor.row ? cursor.column : undefined,
      cursorId: row === cursor.row ? cursorId : "",
    });

    const stamp = [this.#layout.narrow, columns[0], columns.length, this.#clusters].join();
    if (this.#headStamp !== stamp + slice(-1).cursorId) {
      this.#headStamp = stamp + slice(-1).cursorId;
      patch(this.#head, headings(slice(-1)));
    }
    const rows = indexes.flatMap((index) => {
      const line = this.#lines[index];
      return line ? [this.#row(line, index, slice(index), stamp)] : [];
    });
    this.#drawn = new Map(rows.map((row) => [row.line.id, row]));
    arrange(
      this.#body,
      rows.map((row) => row.element),
    );
    viewport.setAttribute("aria-activedescendant", cursorId);
  }

  #size() {
    const viewport = this.#viewport;
    const layout = layoutFor(viewport.clientWidth, this.#clusters.length);
    this.#layout = layout;
    viewport.classList.toggle("narrow", layout.narrow);
    viewport.dataset.names = layout.room;
    viewport.ariaRowCount = String(this.#lines.length + 1);
    viewport.ariaColCount = String(this.#clusters.length + 1);
    viewport.style.setProperty("--names", `${layout.names}px`);
    viewport.style.setProperty("--width", `${layout.column}px`);
    viewport.style.setProperty("--head", `${layout.head}px`);
    viewport.style.setProperty("--row", `${ROW_HEIGHT}px`);
    viewport.style.setProperty("--columns", String(this.#clusters.length));
    this.#body.style.height = `${this.#lines.length * ROW_HEIGHT}px`;
  }

  /** @param {Line} line @param {number} index @param {Slice} slice @param {string} columns */
  #row(line, index, slice, columns) {
    const stamp = columns + slice.cursorId;
    const old = this.#drawn.get(line.id);
    const element = old?.element ?? h("div.row", { role: "row" });
    if (old?.line !== line || old.stamp !== stamp) {
      patch(element, cells(line, slice));
    }
    if (element.ariaRowIndex !== String(index + 2)) {
      element.style.top = `${index * ROW_HEIGHT}px`;
      element.ariaRowIndex = String(index + 2);
    }
    element.ariaSelected = line.id === this.#selected ? "true" : null;
    return { element, line, stamp };
  }
}
