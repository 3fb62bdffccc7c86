// What every part of the page shares: the data, elements, boxes for states, and zooming.
// The page's scripts are joined into one module, in the order that webpage.py lists them.

const $ = (id) => document.getElementById(id);
const scene = JSON.parse($("scene").textContent);
const goals = new Set(scene.goals);
scene.labels = withoutPadding(scene.labels);

/** Long one-line states are often padded to line up in a list, which only wastes room here. */
function withoutPadding(labels) {
  if (labels.some((label) => label?.includes("\n")) || !labels.some((label) => label?.length > 24))
    return labels;
  const squeezed = labels.map((label) => label && label.replaceAll(/(?<=\S) {3,}/g, "  "));
  return new Set(squeezed).size === new Set(labels).size ? squeezed : labels;
}

/** Children that are strings become text nodes, so a user's text is never read as markup. */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");
const number = (value) => value.toLocaleString("en", { maximumSignificantDigits: 12 });
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const largest = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);
const smallest = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
const total = (values) => values.reduce((a, b) => a + b, 0);

/** Unlike `disabled`, this leaves the keyboard's focus where it is. */
const enable = (button, enabled) => button.setAttribute("aria-disabled", !enabled);

/** The moves out of a state, or null where the page does not hold them. */
const movesFrom = (state) =>
  scene.moves[state]?.map(([action, to, cost = 1]) => ({ action, from: state, to, cost })) ?? null;
const moveText = ({ action, cost }) =>
  scene.actions[action] + (scene.weighted ? ` (${number(cost)})` : "");
const isTrap = (state) => scene.left[state] === "never";

const LINE_HEIGHT = 16;
const ruler = document.createElement("canvas").getContext("2d");
const pageStyle = getComputedStyle(document.documentElement);
const FONTS = {
  state: `13px ${pageStyle.getPropertyValue("--mono")}`,
  caption: `11px ${pageStyle.getPropertyValue("--sans")}`,
};

function textWidth(text, font) {
  ruler.font = font;
  return ruler.measureText(text).width;
}

function boxSize(state) {
  const lines = scene.labels[state].split("\n");
  return {
    width: Math.max(26, largest(lines.map((line) => textWidth(line, FONTS.state))) + 14),
    height: lines.length * LINE_HEIGHT + 8,
  };
}

/** A state's box, centred on `box.x` and `box.y`, with room for a visit number at its corner. */
function drawState(state, box, tag = "") {
  const outline = (name, margin) =>
    svg("rect", {
      class: name,
      x: -margin,
      y: -margin,
      width: box.width + 2 * margin,
      height: box.height + 2 * margin,
      rx: 5 + margin,
    });
  const lines = scene.labels[state].split("\n");
  const tagWidth = 7 * tag.length; // it keeps left of the middle, where lines arrive
  const tagEnd = Math.max(Math.min(box.width / 2 - 7, tagWidth), tagWidth - 26);
  return svg(
    "g",
    {
      transform: `translate(${box.x - box.width / 2} ${box.y - box.height / 2})`,
      "data-state": state,
    },
    ...(goals.has(state) ? [outline("ring", 3)] : []),
    outline("box", 0),
    ...lines.map((line, row) =>
      svg("text", { class: "line", x: 7, y: (row + 1) * LINE_HEIGHT + 0.5 }, line),
    ),
    svg("text", { class: "tag", x: tagEnd, y: -7 }, tag),
    svg("text", { class: "order", x: -4, y: 7 }),
  );
}

/** The rectangle that holds some boxes (or points), with a margin for tags and numbers. */
function boundsOf(boxes) {
  const x = smallest(boxes.map((box) => box.x - (box.width ?? 0) / 2)) - 28;
  const y = smallest(boxes.map((box) => box.y - (box.height ?? 0) / 2)) - 22;
  return {
    x,
    y,
    width: largest(boxes.map((box) => box.x + (box.width ?? 0) / 2)) + 22 - x,
    height: largest(boxes.map((box) => box.y + (box.height ?? 0) / 2)) + 12 - y,
  };
}

const scaleToFit = (bounds, room) =>
  Math.min(room.width / bounds.width, room.height / bounds.height);

/** A drawing in a scrolling frame. It fits the frame unless that would make its text unreadable. */
class Viewport {
  static SMALLEST = 0.44;
  static READABLE = 0.7;
  static LARGEST = 1.35;
  #chosenScale = null;

  static scaleFor(bounds, room) {
    const fit = scaleToFit(bounds, room);
    return fit < Viewport.SMALLEST ? Viewport.READABLE : Math.min(fit, Viewport.LARGEST);
  }

  constructor(frame) {
    this.frame = frame;
    this.picture = frame.appendChild(svg("svg"));
    const button = (text, label, scale) => {
      const element = html("button", { "aria-label": label, title: label }, text);
      element.onclick = () => {
        this.#chosenScale = scale();
        this.#resize();
        this.follow(this.focus);
      };
      return element;
    };
    frame.before(
      html(
        "div",
        { class: "zoom" },
        button("−", "Zoom out", () => Math.max(this.scale / 1.3, this.#fit / 2)),
        button("+", "Zoom in", () => Math.min(this.scale * 1.3, 4)),
        button("Fit", "Fit the whole picture", () => this.#fit),
      ),
    );
  }

  get room() {
    return { width: this.frame.offsetWidth - 2, height: this.frame.offsetHeight - 2 };
  }

  get #fit() {
    return Math.min(scaleToFit(this.bounds, this.room), Viewport.LARGEST);
  }

  show(bounds, ...elements) {
    this.bounds = bounds;
    this.picture.replaceChildren(...elements);
    this.picture.setAttribute(
      "viewBox",
      `${bounds.x} ${bounds.y} ${bounds.width} ${bounds.height}`,
    );
    this.#resize();
  }

  #resize() {
    this.scale = this.#chosenScale ?? Viewport.scaleFor(this.bounds, this.room);
    this.picture.style.width = `${this.bounds.width * this.scale}px`;
    this.picture.style.height = `${this.bounds.height * this.scale}px`;
  }

  /** Scroll the frame, but never the page, to put a box in the middle. */
  follow(box) {
    this.focus = box;
    if (!box) return;
    this.frame.scrollTo(
      (box.x - this.bounds.x) * this.scale - this.frame.clientWidth / 2,
      (box.y - this.bounds.y) * this.scale - this.frame.clientHeight / 2,
    );
  }
}
