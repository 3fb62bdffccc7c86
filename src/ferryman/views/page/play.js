// The puzzle as a game. Distances and hints are looked up in the recorded table.

class Game {
  #start = 0;
  #made = [];
  #hinted = false;

  constructor(graph) {
    this.graph = graph;
    $("hint").onclick = () => {
      this.#hinted = true;
      this.render();
    };
    $("undo").onclick = () => this.#replay(this.#made.slice(0, -1));
    $("restart").onclick = () => this.#replay([]);
    $("next-start").hidden = scene.starts.length < 2;
    $("next-start").onclick = () => {
      this.#start = (this.#start + 1) % scene.starts.length;
      this.#replay([]);
    };
    for (let digit = 1; digit <= 9; digit++)
      this.keys[digit] = () => $("moves").children[digit - 1]?.click();
  }

  keys = {
    h: () => $("hint").click(),
    u: () => $("undo").click(),
    r: () => $("restart").click(),
    ArrowLeft: () => $("undo").click(),
  };

  #replay(moves) {
    this.#made = moves;
    this.#hinted = false;
    this.render();
  }

  /** What choosing a move does: nothing where it leads beyond the states that the page holds. */
  #maker(move) {
    return move && scene.moves[move.to] ? () => this.#replay([...this.#made, move]) : null;
  }

  render() {
    const state = this.#made.at(-1)?.to ?? scene.starts[this.#start];
    const moves = movesFrom(state);
    const hint = moves[scene.hints[state]];
    const shownHint = this.#hinted ? hint : undefined;
    const spent = scene.weighted
      ? `, costing ${number(total(this.#made.map(({ cost }) => cost)))}`
      : "";
    const lines = scene.labels[state].split("\n");

    $("game").classList = classes({ won: goals.has(state), lost: isTrap(state) });
    $("board").textContent = scene.labels[state];
    $("board").style.setProperty("--columns", largest(lines.map((line) => line.length)));
    $("left").textContent = this.#verdict(state, moves);
    $("made").textContent = `${count(this.#made.length, "move")} made${spent}`;
    $("advice").textContent = shownHint ? `Try ${moveText(shownHint)}` : "";
    $("history").replaceChildren(...this.#made.map((move) => html("li", {}, moveText(move))));
    enable($("hint"), hint !== undefined);
    for (const id of ["undo", "restart"]) enable($(id), this.#made.length > 0);

    const hadFocus = $("moves").contains(document.activeElement);
    $("moves").replaceChildren(
      ...moves.map((move, index) => this.#button(move, index, move === shownHint)),
    );
    if (hadFocus) ($("moves").firstChild ?? $("undo")).focus({ preventScroll: true });

    const moveTo = (other) =>
      moves.filter(({ to }) => to === other).sort((a, b) => a.cost - b.cost)[0];
    this.graph.mark({
      current: state,
      active: moves,
      trail: this.#made,
      solution: shownHint ? [shownHint] : [],
      roles: (other) => ({ open: moveTo(other) }),
      click: (other) => this.#maker(moveTo(other)),
    });
  }

  #verdict(state, moves) {
    const left = scene.left[state];
    if (goals.has(state)) return "Solved!";
    if (moves.length === 0) return "A dead end";
    if (isTrap(state)) return "No way to a goal from here";
    if (left === null) return scene.hasGoal ? "Distance left not known" : "No goal: roam freely";
    return scene.weighted ? `Cost left: ${number(left)}` : `${count(left, "move")} left`;
  }

  #button(move, index, hinted) {
    const make = this.#maker(move);
    const button = html(
      "button",
      { class: classes({ hinted }) },
      ...(index < 9 ? [html("kbd", {}, index + 1)] : []),
      html("b", {}, moveText(move)),
      html("samp", {}, make ? scene.labels[move.to] : "beyond this page"),
    );
    button.onclick = make;
    enable(button, make !== null);
    return button;
  }
}
