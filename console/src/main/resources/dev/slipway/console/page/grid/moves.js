// Where a key takes the grid's cursor. The headings are row -1, and the names column -1.

/** @typedef {{row: number, column: number}} Position */

/**
 * @param {KeyboardEvent} event
 * @param {Position} from
 * @param {Position} last
 * @param {number} page how many rows a screen holds
 * @returns {Position | undefined} none for a key that is no move
 */
export function moved(event, { row, column }, last, page) {
  const whole = event.ctrlKey || event.metaKey;
  /** @type {Record<string, [number, number]>} */
  const moves = {
    ArrowUp: [row - 1, column],
    ArrowDown: [row + 1, column],
    ArrowLeft: [row, column - 1],
    ArrowRight: [row, column + 1],
    PageUp: [Math.max(row - page, 0), column],
    PageDown: [row + page, column],
    Home: [whole ? 0 : row, -1],
    End: [whole ? last.row : row, last.column],
  };
  // With these modifiers the other keys are the browser's own.
  const to =
    event.altKey || (whole && !/^(Home|End)$/.test(event.key)) ? undefined : moves[event.key];
  return to && { row: within(to[0], last.row), column: within(to[1], last.column) };
}

/** @param {number} index @param {number} last */
function within(index, last) {
  return Math.max(-1, Math.min(index, last));
}
