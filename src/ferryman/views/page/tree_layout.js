// Where the nodes of a search tree go. A layout gives their boxes, and the path of a branch.

/** Each parent centred on its children, and subtrees as close as their outlines allow. */
function placeTidyTree(nodes, axes) {
  const { along, across, length, breadth } = axes;
  const gap = axes === DOWN ? { along: 30, across: 24 } : { along: 46, across: 5 };
  const boxes = nodes.map((node) => ({ ...node.size }));
  const outlines = [];
  const offsets = [];

  // An outline is a subtree's [lowest, highest] extent at each depth, measured from its root.
  const pack = (siblings) => {
    const outline = [];
    for (const sibling of siblings) {
      const own = outlines[sibling];
      const needs = own
        .slice(0, outline.length)
        .map(([low], depth) => outline[depth][1] + gap.across - low);
      const offset = (offsets[sibling] = outline.length ? largest(needs) : 0);
      own.forEach(
        ([low, high], depth) =>
          (outline[depth] = [outline[depth]?.[0] ?? low + offset, high + offset]),
      );
    }
    const middle = offsets[siblings.at(-1)] / 2;
    for (const sibling of siblings) offsets[sibling] -= middle;
    return outline.map(([low, high]) => [low - middle, high - middle]);
  };

  const families = Map.groupBy(nodes.keys(), (index) => nodes[index].parent);
  for (let index = nodes.length - 1; index >= 0; index--) {
    const half = boxes[index][breadth] / 2;
    outlines[index] = [[-half, half], ...pack(families.get(index) ?? [])];
  }
  pack(families.get(null));
  const pitch = largest(boxes.map((box) => box[length])) + gap.along;
  nodes.forEach(({ parent }, index) => {
    boxes[index][along] = parent === null ? 0 : boxes[parent][along] + pitch;
    boxes[index][across] = (boxes[parent]?.[across] ?? 0) + offsets[index];
  });

  const branch = (from, to) => {
    const [start, end] = [from[along] + from[length] / 2, to[along] - to[length] / 2];
    const point = (a, b) => (axes === DOWN ? `${b} ${a}` : `${a} ${b}`);
    const middle = (start + end) / 2;
    return `M${point(start, from[across])}C${point(middle, from[across])} ${point(middle, to[across])} ${point(end, to[across])}`;
  };
  return { boxes, branch };
}

/** One node a row, indented under its parent: the best use of room when states are wide. */
function placeIndentedTree(nodes) {
  const boxes = nodes.map((node) => ({ ...node.size }));
  const families = Map.groupBy(nodes.keys(), (index) => nodes[index].parent);
  const left = (box) => box.x - box.width / 2;
  const waiting = families.get(null).toReversed();
  let top = 0;
  while (waiting.length) {
    const index = waiting.pop();
    const [box, parent] = [boxes[index], boxes[nodes[index].parent]];
    box.x = (parent ? left(parent) + 38 : 0) + box.width / 2;
    box.y = top + box.height / 2;
    top += box.height + 4;
    waiting.push(...(families.get(index) ?? []).toReversed());
  }
  const branch = (from, to) =>
    `M${left(from) + 8} ${from.y + from.height / 2}V${to.y + 4}H${left(to)}`;
  return { boxes, branch };
}

/** The way of drawing a tree that suits it best. Parents come before their children in `nodes`. */
function chooseTreeLayout(nodes, room) {
  const styles = [
    { place: (some) => placeTidyTree(some, DOWN), favour: 1.15 },
    { place: (some) => placeTidyTree(some, RIGHT), favour: 1 },
    { place: placeIndentedTree, favour: 0.9 },
  ];
  const layouts = styles.map((style) => ({ ...style, ...style.place(nodes) }));
  return bestFit(layouts, room, ({ favour }) => favour).place;
}
