// Beside the selected source: what it is, its candidates, and what speaks for the marked one.

/** Each has a digit. */
const MOST_KEYED = 9;

/** @param {Sources} sources */
function drawCandidates(sources) {
  const { selected, marked } = sources;
  byId("finder").hidden = selected < 0;
  if (selected < 0) {
    byId("choices").replaceChildren(element("p", "muted", "No row passes the filters."));
    byId("marked").replaceChildren();
    return;
  }
  /** @param {string} key @param {string} label @param {() => void} action @returns {HTMLElement} */
  const control = (key, label, action) => button("", action, element("kbd", "", key), label);
  const nothing = control("X", "Nothing fits", () => sources.nothingFits());
  nothing.setAttribute("aria-pressed", String(answersOf(selected).some(isNothing)));
  const members = sources.branch();
  const branch = control("B", `Accept branch (${count(members.length)})`, () => sources.acceptAll(members));
  branch.title = `Accept the open rows under ${sides[0].entities[sources.branchTop()].name}`;
  branch.toggleAttribute("disabled", !members.length);
  byId("choices").replaceChildren(
    element("h2", "", element("bdi", "", sources.entity().name)),
    ...description(0, sources.entity()),
    element("h3", "", "Candidates"),
    ...candidatesOf(selected).map((pair, rank) => candidate(sources, pair, rank)),
    element("div", "controls wide", nothing, branch, control("O", "Reopen", () => sources.reopen())));
  byId("marked").replaceChildren(...(marked < 0 || isNothing(marked) ? [] : markedCandidate(sources)));
}

/** @param {Sources} sources @param {number} pair @param {number} rank @returns {HTMLElement} */
function candidate(sources, pair, rank) {
  const { confidence } = pairs[pair];
  const isAccepted = review.state(pair) === "accepted";
  const key = rank < MOST_KEYED ? `${rank + 1}` : "+";
  const choose = button("choose", () => sources.choose(pair), isAccepted ? "✓" : key);
  choose.title = "Choose this target";
  const row = element("div", `candidate ${review.state(pair)}`, choose, badge(review.relation(pair)),
    named(1, endOf(pair, 1)), element("span", "number", confidence === null ? "" : confidence.toFixed(2)));
  row.setAttribute("aria-current", String(pair === sources.marked));
  row.addEventListener("click", () => sources.mark(pair));
  return row;
}

/** @param {Sources} sources @returns {HTMLElement[]} */
function markedCandidate(sources) {
  const { marked } = sources;
  const retypings = relations.slice(0, CHOICES).map((_, relation) => {
    const made = button("", () => sources.retype(relation), badge(relation));
    made.setAttribute("aria-pressed", String(review.relation(marked) === relation));
    return made;
  });
  return [
    element("h3", "", element("span", "", element("span", "muted", `… ${relations[review.relation(marked)].words} `),
      element("bdi", "", endOf(marked, 1).name))),
    ...description(1, endOf(marked, 1)),
    element("div", "retypings", ...retypings, button("", () => sources.reject(), "Reject")),
    ...evidence(pairs[marked]),
  ];
}

/** @param {Sources} sources @returns {Record<string, (event: KeyboardEvent) => void>} */
function sourceKeys(sources) {
  /** @param {number} steps */
  const move = steps => () => sources.move(steps);
  /** @type {Record<string, (event: KeyboardEvent) => void>} */
  const keys = {
    arrowdown: move(1), j: move(1), pagedown: move(20), end: move(Infinity),
    arrowup: move(-1), k: move(-1), pageup: move(-20), home: move(-Infinity),
    arrowright: () => sources.markNext(1),
    arrowleft: () => sources.markNext(-1),
    a: event => event.shiftKey ? sources.choose(sources.marked, true) : sources.accept(),
    x: () => sources.nothingFits(),
    r: () => sources.reject(),
    t: () => sources.retype(),
    b: () => sources.acceptAll(sources.branch()),
    f: () => field("find").select(),
    o: () => sources.reopen(),
    n: () => sources.nextOpen(),
    z: () => {
      const isChanged = review.history.length > 0;
      review.undo();
      if (isChanged) sources.select(pairs[review.selected].ends[0]);
    },
  };
  for (let rank = 0; rank < MOST_KEYED; rank++) {
    keys[rank + 1] = () => sources.choose(candidatesOf(sources.selected)[rank]);
  }
  return keys;
}
