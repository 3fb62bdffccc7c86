// The state graph: drawn once for each size of frame, then marked as the reader steps or plays.

const CROWDED = 150; // lines; in such a graph only those that matter now are drawn in full

const pairKey = (a, b) => (a < b ? `${a} ${b}` : `${b} ${a}`);
const pathThrough = (points) =>
  `M${points.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;

const captionOf = (move) =>
  scene.bare ? (scene.weighted ? number(move.cost) : "") : moveText(move);

function arrowhead(points) {
  const tip = points.at(-1);
  const tail = points.findLast(({ x, y }) => Math.hypot(tip.x - x, tip.y - y) > 6) ?? points[0];
  const degrees = (Math.atan2(tip.y - tail.y, tip.x - tail.x) * 180) / Math.PI;
  const transform = `translate(${tip.x} ${tip.y}) rotate(${degrees})`;
  return svg("path", { class: "head", d: "M1.5 0L-7 3.6V-3.6Z", transform });
}

/** Places for a caption, best first: on its line, or beside a line so short that it would vanish. */
function spotsFor(size, points) {
  const [dx, dy] = ["x", "y"].map((axis) => Math.abs(points[0][axis] - points.at(-1)[axis]));
  const { x, y } = points[10];
  const beside = [];
  if (dy < 8 && dx < size.width + 40) beside.push({ x, y: y - 13 });
  if (dx < 8 && dy < 60) beside.push({ x: x + size.width / 2 + 7, y });
  const along = [10, 12, 8, 14, 6, 16, 4].map((index) => points[index]);
  return [...beside, ...along].map((point) => ({ ...point, ...size }));
}

class GraphPicture {
  #viewport = new Viewport($("graph"));
  #layerOf = new Map(scene.layers.flatMap((layer, depth) => layer.map((state) => [state, depth])));
  #moves = [...this.#layerOf.keys()].flatMap(movesFrom).filter(({ to }) => this.#layerOf.has(to));
  #laidOutFor = "";

  #draw(room) {
    // All the moves between two states share one line, with a head at each end that they reach.
    const bundles = Map.groupBy(this.#moves, ({ from, to }) => pairKey(from, to));
    const neighbours = new Map(this.#layerOf.keys().map((state) => [state, []]));
    for (const [{ from, to }] of bundles.values()) {
      neighbours.get(from).push(to);
      neighbours.get(to).push(from);
    }
    const spine = new Set(scene.spine ? scene.layers.map(([first]) => first) : []);
    const boxes = layOutGraph(scene.layers, neighbours, spine, room);
    this.boxes = new Map(boxes.map((box) => [box.state, box]));
    this.nodes = new Map(
      boxes.map((box) => [box.state, drawState(box.state, box, this.#tag(box.state))]),
    );
    this.links = new Map(bundles.entries().map(([key, moves]) => [key, this.#link(moves, boxes)]));
    this.bands = svg("g");
    this.captions = svg("g");
    const links = [...this.links.values()];
    this.bounds = boundsOf([...boxes, ...links.flatMap(({ points }) => points)]);
    const wires = links.map(({ element }) => element);
    this.#viewport.show(this.bounds, this.bands, ...wires, ...this.nodes.values(), this.captions);
  }

  #tag(state) {
    const isDead = !goals.has(state) && scene.moves[state].length === 0;
    const tags = {
      start: scene.starts.includes(state),
      goal: goals.has(state),
      "dead end": isDead,
    };
    return Object.keys(tags)
      .filter((name) => tags[name])
      .join(", ");
  }

  #link(moves, boxes) {
    const [{ from, to }] = moves;
    const points = route(this.boxes.get(from), this.boxes.get(to), boxes);
    const heads = new Map(
      moves.map((move) => [move.to, arrowhead(move.to === to ? points : points.toReversed())]),
    );
    const names = [...new Set(moves.map(captionOf))];
    const element = svg(
      "g",
      {},
      svg("title", {}, names.join("\n")),
      svg("path", { class: "wire", d: pathThrough(points) }),
      ...heads.values(),
    );
    const distant = Math.abs(this.#layerOf.get(from) - this.#layerOf.get(to)) > 1;
    return { element, points, heads, distant, hasOneName: names.length === 1 };
  }

  /**
   * Colour the graph. `active`, `trail` and `solution` are lists of moves; `roles(state)` gives a
   * state's classes, `order(state)` its number, and `click(state)` what clicking does, if anything.
   */
  mark({ current, active, trail, solution = [], roles, order = () => "", click }) {
    const room = this.#viewport.room;
    if (this.#laidOutFor !== JSON.stringify(room)) this.#draw(room);
    this.#laidOutFor = JSON.stringify(room);

    for (const [state, node] of this.nodes) {
      const [goal, dead] = [goals.has(state), scene.moves[state].length === 0];
      const facts = {
        goal,
        dead: dead && !goal,
        trap: isTrap(state) && !dead && scene.solution !== null,
      };
      node.onclick = click(state);
      node.classList = classes({
        node: true,
        ...facts,
        ...roles(state),
        current: state === current,
        clickable: node.onclick,
      });
      node.querySelector(".order").textContent = order(state);
    }

    const linkOf = ({ from, to }) => this.links.get(pairKey(from, to));
    for (const { element, heads, distant } of this.links.values()) {
      element.classList = classes({ link: true, faint: distant || this.links.size > CROWDED });
      for (const head of heads.values()) head.classList.remove("taken");
    }
    for (const [kind, moves] of Object.entries({ active, trail, solution })) {
      for (const move of moves.filter(linkOf)) {
        linkOf(move).element.classList.add(kind);
        linkOf(move).heads.get(move.to)?.classList.add("taken");
      }
    }
    this.bands.replaceChildren(
      ...solution
        .filter(linkOf)
        .map((move) => svg("path", { class: "band", d: pathThrough(linkOf(move).points) })),
    );
    const hasRoom = this.links.size <= (scene.bare ? 80 : 20);
    const other = hasRoom ? this.#moves.filter((move) => linkOf(move).hasOneName) : [];
    this.#caption({ trail: trail.toReversed(), active, solution, other }, linkOf);
    this.#viewport.follow(this.boxes.get(current));
  }

  /** Name each line once, the most important first, wherever there is a clear spot on it. */
  #caption(movesByKind, linkOf) {
    const taken = [...this.boxes.values()];
    const named = new Set();
    const { x: left, width: span } = this.bounds;
    this.captions.replaceChildren();
    for (const [kind, moves] of Object.entries(movesByKind)) {
      for (const move of moves) {
        const link = linkOf(move);
        if (!link || named.has(link)) continue;
        named.add(link);
        const text = captionOf(move);
        const size = { width: textWidth(text, FONTS.caption) + 4, height: 13 };
        const spots = spotsFor(size, link.points);
        const spot = spots.find(
          (box) =>
            Math.abs(box.x - left - span / 2) < (span - box.width) / 2 &&
            !taken.some((other) => overlap(box, other, 1)),
        );
        if (!text || !spot) continue;
        taken.push(spot);
        const backing = svg("rect", {
          x: spot.x - size.width / 2,
          y: spot.y - size.height / 2,
          rx: 3,
          ...size,
        });
        const words = svg("text", { x: spot.x, y: spot.y + 4 }, text);
        this.captions.append(svg("g", { class: `caption ${kind}` }, backing, words));
      }
    }
  }
}
