// Numbers, amounts and times, in words.

const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const LISTS = new Intl.ListFormat("en-GB");

/** @param {number} value */
export const number = (value) => NUMBERS.format(value);

/** @param {number} value @param {string} noun */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {string[]} items */
export const list = (items) => LISTS.format(items);

/**
 * A clause of the hub's, as a sentence. A name at its start keeps its spelling.
 * @param {string} clause
 */
export function sentence(clause) {
  const text = clause.replace(/^(?:it|its|the|an?|no|not|only|every|all|another)\b(?= )/, (word) =>
    word.replace(/^./, (letter) => letter.toUpperCase()),
  );
  return /[.?!]$/.test(text) ? text : `${text}.`;
}

/**
 * Such as "3.5 of 96 GiB".
 * @param {number} part
 * @param {number} whole
 */
export function bytesOf(part, whole) {
  const power = Math.min(Math.max(Math.floor(Math.log2(whole) / 10), 2), 5);
  const unit = 1024 ** power;
  return `${number(part / unit)} of ${number(whole / unit)} ${"MGTP"[power - 2]}iB`;
}

/**
 * The time of day, with the date unless it is today.
 * @param {string | Date} time
 */
export function clock(time) {
  const date = new Date(time);
  return date.toDateString() === new Date().toDateString()
    ? date.toLocaleTimeString()
    : date.toLocaleString();
}

/** @param {string} time */
export function ago(time) {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) {
    return "just now";
  }
  if (minutes < 120) {
    return `${minutes} min ago`;
  }
  return minutes < 2880
    ? `${Math.floor(minutes / 60)} hours ago`
    : `${Math.floor(minutes / 1440)} days ago`;
}
