export const byId = (id) => document.getElementById(id);

/** Children that are strings become text, so nothing that a game or a player wrote is read as markup. */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

const drawn = new WeakMap();

/** Leaves the element alone while `data` is the same, so that a selection or the focus in it lasts. */
export function draw(element, data, children) {
  const key = JSON.stringify(data);
  if (drawn.get(element) === key) return;
  drawn.set(element, key);
  element.replaceChildren(...children(data));
}
