// Builds and updates the page. A string becomes a text node, and never markup.

/** Makes an element, as in html("td.number", "12"). Children that are null or false are left out. */
export function html(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), classes.length ? { class: classes.join(" ") } : {}, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Gives an element this content. It touches only what differs, so a selected key stays selected. */
export function show(id, ...children) {
  patchChildren(document.getElementById(id), html("div", children));
}

/** Like show, but hides the element's panel while there is nothing in it. */
export function showIfAny(id, ...children) {
  show(id, children);
  const element = document.getElementById(id);
  element.closest(".panel").hidden = !element.hasChildNodes();
}

function fill(element, attributes, children) {
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  element.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

function patchChildren(shown, wanted) {
  const children = [...wanted.childNodes];
  [...shown.childNodes].slice(children.length).forEach((surplus) => surplus.remove());
  children.forEach((child, i) => (shown.childNodes[i] ? patch(shown.childNodes[i], child) : shown.append(child)));
}

function patch(shown, wanted) {
  if (shown.isEqualNode(wanted)) {
    return;
  }
  if (shown.nodeName !== wanted.nodeName || shown.nodeType === Node.TEXT_NODE) {
    shown.replaceWith(wanted);
    return;
  }
  shown.getAttributeNames().filter((name) => !wanted.hasAttribute(name)).forEach((name) => shown.removeAttribute(name));
  wanted.getAttributeNames().forEach((name) => shown.setAttribute(name, wanted.getAttribute(name)));
  patchChildren(shown, wanted);
}
