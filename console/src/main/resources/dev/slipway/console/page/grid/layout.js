// Where the grid's rows and columns lie, and which of them are in sight.

export const ROW_HEIGHT = 32;

const NARROW = 26;
const WIDE = { least: 104, most: 300 };
const NAMES = { least: 150, usual: 400, most: 560 };

/** Columns come in blocks, so that most steps sideways draw nothing. */
const BLOCK = 8;
const SPARE_ROWS = 6;

/**
 * @typedef {object} Layout
 * @property {boolean} narrow whether a cell has room for a mark alone
 * @property {number} names the width of the first column
 * @property {"ample" | "short" | "least"} room how much that holds beside a name
 * @property {number} column the width of each other
 * @property {number} head the height of the headings
 */

/** @param {number} width @param {number} clusters @returns {Layout} */
export function layoutFor(width, clusters) {
  const least = Math.floor(Math.max(NAMES.least, Math.min(NAMES.usual, width * 0.45)));
  const share = Math.floor((width - least) / Math.max(clusters, 1));
  const narrow = share < WIDE.least;
  const column = narrow ? Math.max(NARROW, Math.min(share, 40)) : Math.min(share, WIDE.most);
  const names = Math.max(least, Math.min(NAMES.most, width - column * clusters));
  const short = names < 300 ? "least" : "short";
  return { narrow, names, room: names < 460 ? short : "ample", column, head: narrow ? 132 : 80 };
}

/**
 * The rows to draw: those in sight, and the one with the cursor.
 * @param {HTMLElement} viewport
 * @param {number} total
 * @param {number} cursor
 */
export function rowsToDraw(viewport, total, cursor) {
  const first = Math.floor(viewport.scrollTop / ROW_HEIGHT);
  const last = first + Math.ceil(viewport.clientHeight / ROW_HEIGHT);
  return span(first - SPARE_ROWS, last + SPARE_ROWS, total, cursor);
}

/**
 * @param {HTMLElement} viewport
 * @param {Layout} layout
 * @param {number} total
 */
export function columnsToDraw(viewport, layout, total) {
  const block = layout.column * BLOCK;
  const right = viewport.scrollLeft + viewport.clientWidth - layout.names;
  return span(
    Math.floor(viewport.scrollLeft / block) * BLOCK,
    Math.ceil(right / block) * BLOCK,
    total,
    -1,
  );
}

/** @param {number} from @param {number} to @param {number} total @param {number} also */
function span(from, to, total, also) {
  const start = Math.max(from, 0);
  const length = Math.max(Math.min(to, total) - start, 0);
  return including(
    Array.from({ length }, (_, index) => start + index),
    also,
  );
}

/** @param {number[]} indexes @param {number} also none if it is -1 */
export function including(indexes, also) {
  return also < 0 || indexes.includes(also) ? indexes : [...indexes, also].sort((a, b) => a - b);
}

/**
 * Scrolls no further than it takes to show a cell. The headings and names, at -1, are always shown.
 * @param {HTMLElement} viewport
 * @param {Layout} layout
 * @param {{row: number, column: number}} cell
 */
export function reveal(viewport, layout, { row, column }) {
  const top = Math.max(row, 0) * ROW_HEIGHT;
  const left = Math.max(column, 0) * layout.column;
  const below = top + ROW_HEIGHT + layout.head - viewport.clientHeight;
  const beyond = left + layout.column + layout.names - viewport.clientWidth;
  viewport.scrollTop = Math.min(Math.max(viewport.scrollTop, below), top);
  viewport.scrollLeft = Math.min(Math.max(viewport.scrollLeft, beyond), left);
}
