// Builds and updates the document. Strings only ever become text nodes and attribute values, so
// nothing that a pack says can become markup.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

const SVG_TAGS = new Set(["svg", "path", "line", "text"]);
const HANDLERS = /** @type {const} */ (["onclick", "onchange", "oninput", "onsubmit"]);

/**
 * An element, from a tag with its classes (`"p.dim"`), attributes and children.
 * @param {string} selector
 * @param {Attributes} [attributes]
 * @param {...(Child | Child[])} children
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Reflect.set(element, name, value);
    else if (value !== false && value != null) setAttribute(element, name, String(value));
  }
  element.append(...nodes(children));
  return element;
}

/**
 * @param {HTMLElement | SVGElement} element
 * @param {string} name
 * @param {string} value
 */
function setAttribute(element, name, value) {
  // The content security policy allows styles only through the object model.
  if (name === "style") element.style.cssText = value;
  else element.setAttribute(name, value);
}

/** @param {(Child | Child[])[]} children */
function nodes(children) {
  return children
    .flat()
    .filter((child) => child !== false && child != null)
    .map((child) => (child instanceof Node ? child : document.createTextNode(String(child))));
}

/**
 * Gives `parent` these children by changing only what differs, so that a live panel keeps its
 * focus, selection and half-made clicks.
 * @param {Element} parent
 * @param {...(Child | Child[])} children
 */
export function render(parent, ...children) {
  const wanted = nodes(children);
  wanted.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(node);
    else if (old.nodeName !== node.nodeName || keyOf(old) !== keyOf(node)) old.replaceWith(node);
    else if (old instanceof Element) update(/** @type {any} */ (old), /** @type {any} */ (node));
    else if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/** @param {Node} node */
function keyOf(node) {
  return node instanceof Element ? node.getAttribute("data-key") : null;
}

/**
 * @param {HTMLElement} old
 * @param {HTMLElement} fresh
 */
function update(old, fresh) {
  const value = fresh instanceof HTMLSelectElement ? fresh.value : fresh.getAttribute("value");
  const focused = old === document.activeElement;
  const held = focused && old instanceof HTMLInputElement && isHeld(old, value);
  // An untouched input shows its `value` attribute.
  if (held) fresh.setAttribute("value", old.defaultValue);
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) setAttribute(old, name, value);
  }
  for (const name of HANDLERS) Reflect.set(old, name, fresh[name]);
  if (focused && old instanceof HTMLSelectElement) return;
  render(old, [...fresh.childNodes]);
  if (old instanceof HTMLInputElement) old.checked = fresh.hasAttribute("checked");
  if (!held && value !== null) assign(/** @type {any} */ (old), "value", value);
}

/**
 * A box with the caret keeps what is being typed. One whose figure moves with the battle keeps
 * still as well, or it would be hard to type in.
 * @param {HTMLInputElement} input
 * @param {string | null} value
 */
function isHeld(input, value) {
  const isTyped = input.value !== input.defaultValue && input.value !== value;
  return isTyped || input.hasAttribute("data-moving");
}

/**
 * Sets a property only if that changes it: even an idle write makes the browser paint again.
 * @template {object} T
 * @template {keyof T} K
 * @param {T} element
 * @param {K} key
 * @param {T[K]} value
 */
export function assign(element, key, value) {
  if (element[key] !== value) element[key] = value;
}

/**
 * An element of index.html.
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [_type]
 * @returns {T}
 */
export function byId(id, _type) {
  return /** @type {any} */ (document.getElementById(id));
}
