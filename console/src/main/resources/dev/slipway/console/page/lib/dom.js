// Makes and updates elements. Text only ever becomes text nodes: nothing here parses HTML.

/**
 * @typedef {Node | string | number | false | null | undefined} Leaf
 * @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child
 * @typedef {Record<string, string | number | false | undefined>} Attributes
 */

/** Controls but for tab and newline, and the marks that reorder a line. */
const STEERING = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/**
 * Spells out what could make text pass for other text.
 * @param {string} text
 */
export function harmless(text) {
  return text.replace(STEERING, (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/**
 * @param {string} tag with its classes, as in "p.note.muted"
 * @param {Attributes} attributes those that begin with "--" are set as CSS properties
 * @param {Child[]} children
 */
export function h(tag, attributes, ...children) {
  const [name = "", ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) {
    element.className = classes.join(" ");
  }
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) {
      set(element, key, String(value));
    }
  }
  element.append(...nodes(children));
  return element;
}

/** @param {HTMLElement} element @param {string} key @param {string} value */
function set(element, key, value) {
  if (key.startsWith("--")) {
    element.style.setProperty(key, value);
  } else {
    element.setAttribute(key, key === "title" || key === "aria-label" ? harmless(value) : value);
  }
}

/** @param {Child[]} children @returns {Node[]} */
function nodes(children) {
  return children
    .flat(2)
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : new Text(harmless(String(child)))));
}

/**
 * An element of index.html.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) {
    throw new TypeError(`The page has no ${type.name} called ${id}`);
  }
  return element;
}

/**
 * Gives an element these children, and keeps those that it has where it can. So the focus, a
 * selection and an open disclosure outlast an update. Children with a data-key are matched by it.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, ...children) {
  /** @type {Map<string, Node[]>} */
  const spare = new Map();
  for (const old of parent.childNodes) {
    const alike = spare.get(identity(old)) ?? [];
    alike.push(old);
    spare.set(identity(old), alike);
  }
  arrange(
    parent,
    nodes(children).map((fresh) => {
      const old = spare.get(identity(fresh))?.shift();
      return old ? morph(old, fresh) : fresh;
    }),
  );
}

/**
 * Makes these very nodes the children, and moves none that is in place.
 * @param {Element} parent
 * @param {Node[]} wanted
 */
export function arrange(parent, wanted) {
  const staying = new Set(wanted);
  for (const old of [...parent.childNodes].filter((child) => !staying.has(child))) {
    old.remove();
  }
  const focused = document.activeElement;
  let next = parent.firstChild;
  for (const node of wanted) {
    if (node === next) {
      next = next.nextSibling;
    } else {
      parent.insertBefore(node, next);
    }
  }
  if (focused instanceof HTMLElement && focused !== document.activeElement) {
    focused.focus({ preventScroll: true });
  }
}

/** @param {Node} node */
function identity(node) {
  return node instanceof HTMLElement
    ? `${node.tagName} ${node.classList[0]} ${node.dataset.key}`
    : "";
}

/**
 * Makes the old node look like the fresh one.
 * @template {Node} T
 * @param {T} old
 * @param {Node} fresh
 */
export function morph(old, fresh) {
  if (old.isEqualNode(fresh)) {
    return old;
  }
  if (old instanceof HTMLElement && fresh instanceof HTMLElement) {
    copyAttributes(old, fresh);
    patch(old, [...fresh.childNodes]);
  } else {
    old.nodeValue = fresh.nodeValue;
  }
  return old;
}

/** @param {HTMLElement} old @param {HTMLElement} fresh */
function copyAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") {
      old.removeAttribute(name);
    }
  }
  for (const { name, value } of [...fresh.attributes].filter(
    (it) => old.getAttribute(it.name) !== it.value,
  )) {
    if (name === "style") {
      // The page's policy refuses the attribute, and allows this.
      old.style.cssText = value;
    } else {
      old.setAttribute(name, value);
    }
  }
}
