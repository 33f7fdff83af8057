// Small helpers. Text from users only ever goes through `textContent`.
export const words = document.getElementById("words").dataset;

/** Listens for an event on anything that matches the selector, now or later. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

export function signal(target, type, detail) {
  target.dispatchEvent(new CustomEvent(type, { bubbles: true, detail }));
}

/** A copy of one of the layout's templates. */
export function part(name, text) {
  const made = document.getElementById(`${name}-part`).content.firstElementChild.cloneNode(true);
  if (text !== undefined) made.querySelector("[data-text]").textContent = text;
  return made;
}

export function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

/** Shows a line at the foot of the screen until the next one, or for a while. */
export function toast(text, undoAddress) {
  const notice = part("toast", text);
  if (undoAddress) Object.assign(notice.querySelector("[data-undo]"), { href: undoAddress, hidden: false });
  notice.querySelector("[data-dismiss]").onclick = () => notice.remove();
  document.getElementById("toast").replaceChildren(notice);
  setTimeout(() => notice.matches(":hover, :focus-within") || notice.remove(), 12_000);
}
