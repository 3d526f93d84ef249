// The selected pair: what it says, the buttons that decide it, its evidence and its places.

const LONGEST_PATH = 12;
const MOST_RIVALS = 8;

/** @param {(pair: number) => void} go @param {(decision: number) => void} decide */
function drawDetails(go, decide) {
  const index = review.selected;
  if (index < 0) {
    const reason = pairs.length ? "No pair passes the filters." : "No pairs were found.";
    byId("details").replaceChildren(element("p", "muted", reason));
    return;
  }
  byId("details").replaceChildren(
    statement(index),
    ...controls(index, decide),
    ...evidence(pairs[index]),
    ...SIDES.flatMap(side => place(index, side)),
    ...rivals(index, go),
  );
}

/** @param {number} index @returns {HTMLElement} */
function statement(index) {
  const { confidence, outcome, expected, relation } = pairs[index];
  const chosen = review.relation(index);
  const notes = [
    confidence === null ? "" : `${MEASURE} ${confidence.toFixed(3)}`,
    chosen === relation ? "" : `retyped from ${relations[relation].symbol}`,
    outcome ? OUTCOMES[outcome] : "",
    outcome === "mistyped" && expected !== undefined ? `the reference has ${relations[expected].symbol}` : "",
  ];
  return element("div", "statement",
    element("strong", "", endOf(index, 0).name),
    element("span", "", badge(chosen), " ", relations[chosen].words),
    element("strong", "", endOf(index, 1).name),
    element("span", "muted", notes.filter(Boolean).join(" · ")));
}

/** @param {number} index @param {(decision: number) => void} decide @returns {HTMLElement[]} */
function controls(index, decide) {
  /** @param {number} decision @param {string} className @param {string} key @param {Node | string} label */
  const control = (decision, className, key, label) => {
    const made = button(className, () => decide(decision), element("kbd", "", key), label);
    made.setAttribute("aria-pressed", String(decision !== OPEN && review.decisions[index] === decision));
    return made;
  };
  const retypings = relations.slice(0, CHOICES).map((_, relation) =>
    control(relation, "", `${relation + 1}`, badge(relation)));
  return [
    element("div", "controls",
      control(review.relation(index), "accept", "A", "Accept"),
      control(REJECTED, "reject", "R", "Reject"),
      control(OPEN, "", "O", "Reopen")),
    element("div", "controls", ...retypings),
  ];
}

/** @param {Pair} pair @returns {HTMLElement[]} */
function evidence({ reasons = [], counts = [] }) {
  const strongest = Math.max(1, ...reasons.map(([, weight]) => Math.abs(weight)));
  const weighed = reasons.map(([ground, weight]) => {
    const amount = [meter(Math.abs(weight) / strongest, weight < 0 ? "against" : "for"),
      element("span", "number", `${weight > 0 ? "+" : "−"}${Math.abs(weight).toFixed(1)}`)];
    return element("li", "", element("span", "", ground), ...(weight ? amount : []));
  });
  const tallied = counts.map(([what, total]) =>
    element("li", "tallied", element("span", "", what), element("span", "number", count(total))));
  if (!weighed.length && !tallied.length) return [];
  const heading = element("h3", "", reasons.some(([, weight]) => weight) ? "Evidence, in log odds" : "Evidence");
  return [heading, element("ul", "evidence", ...weighed, ...tallied)];
}

/** @param {number} index @param {number} side @returns {HTMLElement[]} */
function place(index, side) {
  const entity = endOf(index, side);
  const kind = isAlignment ? entity.kind || "not in the ontology" : "";
  const facts = (entity.facts || []).map(([subject, object]) =>
    element("li", "", element("bdi", "", subject), element("span", "muted", " → "), element("bdi", "", object)));
  return [
    element("h3", "", COLUMNS[2 * side].title, element("span", "muted", kind)),
    ...(isAlignment ? [path(side, entity)] : []),
    element("p", "iri", ...entity.iri.split(/(?<=[#/])/).flatMap(piece => [piece, element("wbr", "")])),
    element("ul", "facts", ...facts),
  ];
}

/** @param {number} side @param {Entity} entity @returns {HTMLElement} */
function path(side, entity) {
  const names = [];
  for (let step = parentOf(side, entity); step; step = parentOf(side, step)) names.push(step.name);
  names.reverse();
  const excess = names.length - LONGEST_PATH;
  if (excess > 1) names.splice(2, excess, `… ${count(excess)} more …`);
  const steps = names.flatMap(name => [element("bdi", "", name), element("span", "muted", " › ")]);
  return element("p", "path", ...steps, element("strong", "", entity.name));
}

/** @param {number} index @param {(pair: number) => void} go @returns {HTMLElement[]} */
function rivals(index, go) {
  const sharing = SIDES.flatMap(side =>
    (isAlignment ? [side] : SIDES).flatMap(other => pairsOf[other].get(pairs[index].ends[side]) || []));
  const others = [...new Set(sharing)].filter(other => other !== index);
  /** @param {number} pair @param {number} side */
  const name = (pair, side) => element("bdi", "", endOf(pair, side).name);
  const links = others.slice(0, MOST_RIVALS).map(other => button(`rival ${review.state(other)}`, () => go(other),
    name(other, 0), " ", badge(review.relation(other)), " ", name(other, 1)));
  const heading = element("h3", "", "Their other pairs", element("span", "muted", count(others.length)));
  return others.length ? [heading, ...links] : [];
}
