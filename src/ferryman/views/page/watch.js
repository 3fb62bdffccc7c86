// The player. It replays recorded traces and never searches: a trace is a tree of `nodes`, each an
// entry of the open list, and the `steps` that take them.

const CHIPS_SHOWN = 60;
const NODES_THAT_CHOOSE_A_LAYOUT = 80;

class Player {
  #tree = new Viewport($("tree"));
  #timer = null;

  constructor(graph) {
    this.graph = graph;
    const names = new Map(scene.searches.map(({ strategy, name }) => [strategy, name]));
    for (const [strategy, name] of names) {
      const input = html("input", { type: "radio", name: "strategy", value: strategy });
      input.checked = strategy === (names.has(scene.strategy) ? scene.strategy : "bfs");
      $("strategies").append(html("label", {}, input, html("span", {}, name)));
    }
    $("skip-closed").checked = scene.skipClosed;
    $("choices").onchange = () => {
      this.#load();
      this.render();
    };
    $("slider").oninput = () => this.goTo($("slider").valueAsNumber - 1);
    $("first").onclick = () => this.goTo(0);
    $("back").onclick = () => this.goTo(this.step - 1);
    $("forward").onclick = () => this.goTo(this.step + 1);
    $("last").onclick = () => this.goTo(Infinity);
    $("run").onclick = () => (this.#timer ? this.stop() : this.#run());
    this.#load();
  }

  keys = {
    ArrowLeft: () => $("back").click(),
    ArrowRight: () => $("forward").click(),
    Home: () => $("first").click(),
    End: () => $("last").click(),
    " ": () => $("run").click(),
    s: () => {
      const inputs = [...$("strategies").querySelectorAll("input")];
      inputs[(inputs.findIndex((input) => input.checked) + 1) % inputs.length].click();
    },
  };

  #load() {
    const strategy = $("strategies").querySelector(":checked").value;
    this.search = scene.searches.find(
      (search) => search.strategy === strategy && search.skipClosed === $("skip-closed").checked,
    );
    this.nodes = this.search.nodes.map(([state, parent, action]) => ({
      state,
      parent,
      action,
      size: boxSize(state),
      takenAt: Infinity,
    }));
    this.steps = this.search.steps.map(([node, repeated, cost, openCount, open], index) => {
      Object.assign(this.nodes[node], { takenAt: index, repeated });
      return { node, state: this.nodes[node].state, repeated, cost, openCount, open };
    });
    this.lastStep = this.steps.length - 1;
    this.step = 0;
    this.stop();
    $("slider").max = this.steps.length;
  }

  goTo(step) {
    this.stop();
    this.step = Math.max(0, Math.min(step, this.lastStep));
    this.render();
  }

  #run() {
    if (this.step === this.lastStep) this.goTo(0);
    if (this.lastStep === 0) return;
    const advance = () => {
      if (++this.step === this.lastStep) this.stop();
      this.render();
    };
    this.#timer = setInterval(advance, this.steps.length > 60 ? 250 : 800);
    $("run").ariaPressed = true;
  }

  stop() {
    clearInterval(this.#timer);
    this.#timer = null;
    $("run").ariaPressed = false;
  }

  render() {
    const now = this.steps[this.step];
    const grown = this.nodes.filter(
      ({ parent }) => parent === null || this.nodes[parent].takenAt <= this.step,
    );
    const children = grown.filter(({ parent }) => parent === now.node);
    const path = [];
    for (let node = this.nodes[now.node]; node.parent !== null; node = this.nodes[node.parent])
      path.unshift(node);
    const earlier = this.steps.slice(0, this.step);
    const closed = new Set(earlier.filter(({ repeated }) => !repeated).map(({ state }) => state));

    $("slider").value = this.step + 1;
    $("counter").textContent = `${this.step + 1} of ${this.steps.length}`;
    for (const id of ["first", "back"]) enable($(id), this.step > 0);
    for (const id of ["forward", "last"]) enable($(id), this.step < this.lastStep);
    this.#tell(now, children, path);
    this.#list(now, closed, [...earlier, now]);
    this.#markGraph(now, grown, children, path, closed);
    this.#drawTree(now, grown, new Set(path));
  }

  #tell(now, children, path) {
    const label = scene.labels[now.state];
    const state = label.includes("\n") ? "the first open state" : html("code", {}, label);
    const [ended, { outcome, joins }] = [this.step === this.lastStep, this.search];
    const cost = scene.weighted ? `, at a cost of ${number(now.cost)}` : "";
    const added = children.length === 1 ? "1 child joins" : `${children.length} children join`;
    const solved = ended && outcome === "solved";
    const story = ["Take ", state, solved ? "" : cost, ". "];
    if (solved)
      story.push(html("b", {}, `A goal: solved in ${count(path.length, "move")}${cost}.`));
    else if (now.repeated)
      story.push("It is already closed, so it is a ", html("b", {}, "repeat"), ": skip it.");
    else if (children.length) story.push(`Close it; ${added} ${joins}.`);
    else story.push("Close it; it adds nothing to the open list.");
    if (ended && outcome === "exhausted")
      story.push(html("b", {}, " The open list is empty: no goal was reached."));
    if (ended && outcome === "cut")
      story.push(html("b", {}, " The search goes on, but the recording ends here."));
    $("story").replaceChildren(...story);
  }

  #list(now, closed, visits) {
    const chip = (state, flags) =>
      html("li", { class: classes({ goal: goals.has(state), ...flags }) }, scene.labels[state]);
    const more = (hidden, word) =>
      hidden > 0 ? [html("li", { class: "more" }, `${number(hidden)} ${word}`)] : [];
    const latest = (id, items, draw) => {
      $(id).replaceChildren(
        ...more(items.length - CHIPS_SHOWN, "earlier"),
        ...items.slice(-CHIPS_SHOWN).map(draw),
      );
      $(id).scrollLeft = $(id).scrollWidth;
    };
    $("open").replaceChildren(
      ...now.open.map((state, index) => chip(state, { open: true, current: index === 0 })),
      ...more(now.openCount - now.open.length, "more"),
    );
    latest("closed", [...closed], (state) => chip(state, { closed: true }));
    latest("visited", visits, (visit) =>
      chip(visit.state, { repeat: visit.repeated, current: visit === now }),
    );
    $("open-count").textContent = `${number(now.openCount)} before this step`;
    $("closed-count").textContent = `${number(closed.size)} before this step`;
    $("visited-count").textContent =
      `${visits.length} (${count(visits.filter((visit) => visit.repeated).length, "repeat")})`;
  }

  #markGraph(now, grown, children, path, closed) {
    const asMove = ({ parent, action, state }) => {
      const moves = movesFrom(this.nodes[parent].state)?.filter(({ to }) => to === state) ?? [];
      return moves.find((move) => move.action === action) ?? moves.slice(0, 1);
    };
    const open = new Set(
      grown.filter(({ takenAt }) => takenAt > this.step).map(({ state }) => state),
    );
    const firstVisit = (state) => this.steps.findIndex((step) => step.state === state);
    this.graph.mark({
      current: now.state,
      active: children.flatMap(asMove),
      trail: path.flatMap(asMove),
      solution: scene.solution?.map(([from, index]) => movesFrom(from)[index]) ?? [],
      roles: (state) => ({
        closed: closed.has(state),
        open: open.has(state) && !closed.has(state),
      }),
      order: (state) => (closed.has(state) || state === now.state ? firstVisit(state) + 1 : ""),
      click: (state) => (firstVisit(state) < 0 ? null : () => this.goTo(firstVisit(state))),
    });
  }

  #drawTree(now, grown, path) {
    const room = this.#tree.room;
    const { boxes, branch } = chooseTreeLayout(
      this.nodes.slice(0, NODES_THAT_CHOOSE_A_LAYOUT),
      room,
    )(grown);
    spreadOut(boxes, room, 1.3);
    const branches = [];
    const states = grown.map((node, index) => {
      const taken = node.takenAt <= this.step;
      const element = drawState(node.state, boxes[index]);
      element.classList = classes({
        node: true,
        goal: goals.has(node.state),
        open: !taken,
        closed: taken,
        repeat: taken && node.repeated,
        current: index === now.node,
        clickable: node.takenAt <= this.lastStep,
      });
      if (taken)
        element.querySelector(".order").textContent =
          `${node.takenAt + 1}${node.repeated ? "*" : ""}`;
      if (node.takenAt <= this.lastStep) element.onclick = () => this.goTo(node.takenAt);
      if (node.parent === null) return element;
      element.prepend(svg("title", {}, scene.actions[node.action]));
      const kind = classes({ link: true, trail: path.has(node), active: node.parent === now.node });
      const wire = svg("path", { class: "wire", d: branch(boxes[node.parent], boxes[index]) });
      branches[path.has(node) ? "push" : "unshift"](svg("g", { class: kind }, wire));
      return element;
    });
    this.#tree.show(boundsOf(boxes), ...branches, ...states);
    this.#tree.follow(boxes[now.node]);
  }
}
