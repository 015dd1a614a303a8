/** Players choose their own names, so text goes in as text nodes, and never as HTML. */
export function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

export function icon(role) {
  return make("i", `nf-icon nf-${role}`);
}

/** Does nothing while `key` stays the same, so that the element keeps its focus and its scroll position. */
export function redraw(element, key, children) {
  const text = JSON.stringify(key);
  if (element.dataset.drawn !== text) {
    element.dataset.drawn = text;
    element.replaceChildren(...children());
  }
}
