// The selected pair: what it says, the buttons that decide it, its evidence and its places.

const LONGEST_PATH = 12;
const MOST_RIVALS = 8;
/** The weights from which a reason is shown, and from which it gets a second and a third mark. */
const [SLIGHT, CLEAR, STRONG] = [0.25, 1, 2.5];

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
function evidence({ ends, names, reasons = [], counts = [] }) {
  const telling = reasons.filter(([, weight], rank) => !rank || !weight || Math.abs(weight) >= SLIGHT);
  const weighed = telling.map(([phrase, weight]) => {
    const marks = 1 + Number(Math.abs(weight) >= CLEAR) + Number(Math.abs(weight) >= STRONG);
    const sign = element("span", weight < 0 ? "against" : "for", weight ? (weight < 0 ? "▼" : "▲").repeat(marks) : "");
    if (weight) sign.title = `speaks ${["slightly", "clearly", "strongly"][marks - 1]} ${sign.className} it`;
    return element("li", "", sign, element("span", "", page.phrases[phrase]));
  });
  if (reasons.some(([, weight]) => weight)) {
    const [first, second] = names || SIDES.map(side => sides[side].entities[ends[side]].name);
    const compared = element("span", "", "Closest names: ", element("q", "", first), " and ", element("q", "", second));
    weighed.push(element("li", "names muted", compared));
  }
  const tallied = counts.map(([what, total]) =>
    element("li", "tallied", element("span", "", what), element("span", "number", count(total))));
  if (!weighed.length && !tallied.length) return [];
  return [element("h3", "", "Why"), element("ul", "evidence", ...weighed, ...tallied)];
}

/** @param {number} index @param {number} side @returns {HTMLElement[]} */
function place(index, side) {
  const entity = endOf(index, side);
  const kind = isAlignment ? entity.kind || "not in the ontology" : "";
  const facts = (entity.facts || []).map(([subject, object]) =>
    element("li", "", element("bdi", "", subject), element("span", "muted", " → "), element("bdi", "", object)));
  return [
    element("h3", "", COLUMNS[2 * side].title, element("span", "muted", kind)),
    ...description(side, entity),
    element("ul", "facts", ...facts),
  ];
}

/** @param {number} side @param {Entity} entity @returns {HTMLElement[]} its path, definition, synonyms and ids */
function description(side, entity) {
  const { definition, synonyms = [], codes = [], iri } = entity;
  const ids = iri.startsWith("urn:relata:") ? codes : [...codes, iri];
  return [
    ...(isAlignment ? [path(side, entity)] : []),
    ...(definition ? [element("p", "definition", definition)] : []),
    ...(synonyms.length ? [element("p", "synonyms", element("span", "muted", "Also: "), synonyms.join(" · "))] : []),
    element("p", "iri", ...ids.join(" · ").split(/(?<=[#/])/).flatMap(piece => [piece, element("wbr", "")])),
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
  const others = [...new Set(sharing)].filter(other => other !== index && review.isListed(other));
  /** @param {number} pair @param {number} side */
  const name = (pair, side) => element("bdi", "", endOf(pair, side).name);
  const links = others.slice(0, MOST_RIVALS).map(other => button(`rival ${review.state(other)}`, () => go(other),
    name(other, 0), " ", badge(review.relation(other)), " ", name(other, 1)));
  const heading = element("h3", "", "Their other pairs", element("span", "muted", count(others.length)));
  return others.length ? [heading, ...links] : [];
}
