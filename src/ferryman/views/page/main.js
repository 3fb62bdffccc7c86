// Start the page, and pass each key to the mode that is showing.

const graph = new GraphPicture();
const modes = { watch: new Player(graph), play: new Game(graph) };
const modeName = () => $("modes").querySelector(":checked").value;

function showMode() {
  modes.watch.stop();
  for (const element of document.querySelectorAll("[data-mode]"))
    element.hidden = element.dataset.mode !== modeName();
  modes[modeName()].render();
}

/** Whether the focused control does something of its own with this key. */
function handlesItself({ target, key }) {
  if (key === " ") return target.matches("button, [type=checkbox]");
  if (key === "ArrowLeft" || key === "ArrowRight")
    return target.matches(".chips, .viewport") && target.scrollWidth > target.clientWidth;
  return false;
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || handlesItself(event)) return;
  const action =
    modes[modeName()].keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (!action) return;
  event.preventDefault();
  action();
});

$("modes").onchange = showMode;
$("theme").onclick = () => {
  const root = document.documentElement.style;
  const isDark = root.colorScheme
    ? root.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.colorScheme = isDark ? "light" : "dark";
};

const drawnStates = scene.layers.flat();
if (!scene.solution) $("legend-solution").remove();
if (!scene.solution || !drawnStates.some(isTrap)) $("legend-trap").remove();
document.body.style.setProperty(
  "--lines",
  Math.min(6, largest(drawnStates.map((state) => scene.labels[state].split("\n").length))),
);
addEventListener("resize", () => modes[modeName()].render());
showMode();
