// Where the states of the graph go, and the lines between them.
// Boxes are {x, y, width, height}, with x and y at the centre.

const DOWN = { along: "y", across: "x", length: "height", breadth: "width" };
const RIGHT = { along: "x", across: "y", length: "width", breadth: "height" };

const bestFit = (layouts, room, favour = () => 1) =>
  layouts
    .map((layout) => {
      const scale = Math.min(scaleToFit(boundsOf(layout.boxes), room), 1);
      return { layout, score: scale * favour(layout) };
    })
    .reduce((best, next) => (next.score > best.score ? next : best)).layout;

/** Order each layer by where its neighbours are, which removes most crossings. */
function untangle(layers, neighbours) {
  const place = new Map();
  const note = (layer) =>
    layer.forEach((state, index) => place.set(state, (index + 0.5) / layer.length));
  layers.forEach(note);
  for (const direction of [1, -1, 1, -1, 1]) {
    const sweep = direction > 0 ? layers : layers.toReversed();
    sweep.slice(1).forEach((layer, index) => {
      const settled = new Set(sweep[index]);
      const pull = (state) => {
        const anchors = neighbours.get(state).filter((other) => settled.has(other));
        return anchors.length
          ? total(anchors.map((other) => place.get(other))) / anchors.length
          : place.get(state);
      };
      const pulls = new Map(layer.map((state) => [state, pull(state)]));
      note(layer.sort((a, b) => pulls.get(a) - pulls.get(b)));
    });
  }
}

/** Put a layer's first state in the middle, and the others on alternate sides of it. */
function aroundFirst(layer) {
  const before = layer.filter((_, index) => index % 2 === 1).reverse();
  return [...before, ...layer.filter((_, index) => index % 2 === 0)];
}

/** Layers one after another along an axis, turning back like a snake after every `perRun`. */
function placeLayers(layers, axes, perRun, spine) {
  const { along, across, length, breadth } = axes;
  const gap = axes === DOWN ? { along: 38, across: 34 } : { along: 52, across: 20 };
  const rows = layers.map((layer) => layer.map((state) => ({ state, ...boxSize(state) })));
  const pitch = largest(rows.flat().map((box) => box[length])) + gap.along;
  let edge = 0;
  for (let first = 0; first < rows.length; first += perRun) {
    const run = rows.slice(first, first + perRun);
    const backward = (first / perRun) % 2 === 1;
    run.forEach((row, index) => {
      let end = 0;
      for (const box of row) {
        box[along] = pitch * (backward ? perRun - 1 - index : index);
        box[across] = end + box[breadth] / 2;
        end += box[breadth] + gap.across;
      }
      const middle = row.find((box) => spine.has(box.state))?.[across] ?? (end - gap.across) / 2;
      for (const box of row) box[across] -= middle;
    });
    const boxes = run.flat();
    const shift = edge - smallest(boxes.map((box) => box[across] - box[breadth] / 2));
    for (const box of boxes) box[across] += shift;
    edge = largest(boxes.map((box) => box[across] + box[breadth] / 2)) + gap.across + 6;
  }
  return { boxes: rows.flat(), axes, folded: perRun < rows.length };
}

/** Use the room that is left over to move boxes apart. */
function spreadOut(boxes, room, most) {
  const bounds = boundsOf(boxes);
  const scale = Math.min(Viewport.scaleFor(bounds, room), 1.15);
  for (const [axis, size] of [
    ["x", "width"],
    ["y", "height"],
  ]) {
    const span = largest(boxes.map((box) => box[axis])) - smallest(boxes.map((box) => box[axis]));
    const spare = (0.94 * room[size]) / scale - bounds[size];
    if (span > 0 && spare > 0)
      for (const box of boxes) box[axis] *= Math.min(1 + spare / span, most);
  }
}

/** The state graph in layers, turned or folded in whichever way draws it largest. */
function layOutGraph(layers, neighbours, spine, room) {
  const ordered = layers.map(spine.size ? aroundFirst : (layer) => [...layer]);
  if (!spine.size) untangle(ordered, neighbours);
  const folds = spine.size || layers.length > 14 ? [1, 2, 3, 4, 5, 6, 8, 10, 14] : [1];
  const layouts = folds.flatMap((runs) =>
    [DOWN, RIGHT].map((axes) => placeLayers(ordered, axes, Math.ceil(layers.length / runs), spine)),
  );
  const { boxes } = bestFit(layouts, room, ({ folded }) => (folded ? 0.8 : 1));
  spreadOut(boxes, room, 2.6);
  return boxes;
}

const overlap = (a, b, margin = 0) =>
  Math.abs(a.x - b.x) < ((a.width ?? 0) + b.width) / 2 + margin &&
  Math.abs(a.y - b.y) < ((a.height ?? 0) + b.height) / 2 + margin;

/** A curve between two boxes' centres, as a function of 0..1, bowed sideways by `bend`. */
function curveBetween(from, to, bend) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const distance = Math.hypot(dx, dy);
  return (t) => {
    const bow = (4 * t * (1 - t) * bend) / distance;
    return { x: from.x + t * dx - bow * dy, y: from.y + t * dy + bow * dx };
  };
}

const samples = (steps) => Array.from({ length: steps + 1 }, (_, index) => index / steps);

/** Points from one box's rim to another's, on the straightest curve that misses other boxes. */
function route(from, to, boxes) {
  if (from === to) {
    const angles = samples(16).map((t) => (2 * t - 1) * 0.72 * Math.PI);
    return angles.map((a) => ({
      x: from.x + from.width / 2 + 8 + 11 * Math.cos(a),
      y: from.y + 10 * Math.sin(a),
    }));
  }
  const span = {
    x: (from.x + to.x) / 2,
    y: (from.y + to.y) / 2,
    width: Math.abs(from.x - to.x),
    height: Math.abs(from.y - to.y),
  };
  const obstacles = boxes.filter((box) => box !== from && box !== to && overlap(span, box, 110));
  let best = { cost: Infinity };
  for (const bend of [0, 16, -16, 32, -32, 50, -50, 72, -72, 100, -100]) {
    if (Math.abs(bend) / 40 >= best.cost) break;
    const curve = curveBetween(from, to, bend);
    const points = samples(32).map(curve);
    const hits = obstacles.filter((box) => points.some((point) => overlap(point, box, 5))).length;
    const cost = 3 * hits + Math.abs(bend) / 40;
    if (cost < best.cost) best = { cost, curve };
  }
  const rim = (box, inside) => {
    let outside = 1 - inside;
    for (let halving = 0; halving < 12; halving++) {
      const middle = (inside + outside) / 2;
      if (overlap(best.curve(middle), box, goals.has(box.state) ? 5 : 2)) inside = middle;
      else outside = middle;
    }
    return outside;
  };
  const [start, end] = [rim(from, 0), rim(to, 1)];
  return samples(20).map((t) => best.curve(start + t * (end - start)));
}
