// Dragging or stepping through a game session. The address follows, so every point has a link.
import { on } from "./dom.js";
import { refresh } from "./live.js";

const slider = document.getElementById("point");
let moving;

function go() {
  // Safari throws when the address changes too often.
  moving ??= setTimeout(() => {
    moving = null;
    history.replaceState(null, "", `?at=${slider.value}`);
    refresh();
  }, 120);
}

on("input", "#point", go);

on("click", "a[data-step], a[data-point]", ({ dataset }, event) => {
  if (event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  slider.value = dataset.point ?? Number(slider.value) + Number(dataset.step);
  go();
});
