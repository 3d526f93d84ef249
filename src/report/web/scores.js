// How the alignment compares with the reference, before any review.

/** @param {(Node | string)[]} header @param {HTMLElement[][]} rows @returns {HTMLElement} */
function grid(header, rows) {
  const head = element("tr", "", ...header.map(title => element("th", "", title)));
  return element("table", "", head, ...rows.map(cells => element("tr", "", ...cells)));
}

/** @param {NonNullable<Page["scores"]>} scores @returns {HTMLElement} */
function measures({ exact, by_relation: byRelation }) {
  /** @param {Node | string} title @param {Score} score */
  const row = (title, { precision, recall, f1, right, found, expected }) => [
    element("th", "", title),
    ...[precision, recall, f1].map(measure => element("td", "", measure.toFixed(3))),
    ...[right, found, expected].map(total => element("td", "muted", count(total))),
  ];
  const each = new Map(Object.entries(byRelation));
  const rows = relations.flatMap(({ symbol }, relation) => {
    const score = each.get(symbol);
    return score ? [row(badge(relation), score)] : [];
  });
  return grid(["", "Precision", "Recall", "F1", "Right", "Found", "Expected"], [row("All", exact), ...rows]);
}

/** @param {(values: Record<string, string>, relations: number[]) => void} showOnly @returns {HTMLElement} */
function confusion(showOnly) {
  const none = relations.length;
  /** @type {Map<string, number>} */
  const totals = new Map();
  const used = new Set([none]);
  for (const { outcome, expected = none, relation } of pairs) {
    if (!outcome || outcome === "unscored") continue;
    const found = outcome === "missed" ? none : relation;
    totals.set(`${expected} ${found}`, (totals.get(`${expected} ${found}`) || 0) + 1);
    used.add(expected).add(found);
  }
  const labels = [...used].sort((a, b) => a - b);
  const largest = Math.max(...totals.values());
  /** @param {number} label */
  const title = label => label === none ? "none" : badge(label);
  /** @param {number} expected @param {number} found */
  const cell = (expected, found) => {
    const total = totals.get(`${expected} ${found}`);
    if (!total) return element("td", "muted", expected === none && found === none ? "" : "·");
    const outcome = expected === none ? "extra" : found === none ? "missed" : expected === found ? "right" : "mistyped";
    const show = () =>
      showOnly({ outcome, expected: expected === none ? "" : `${expected}` }, found === none ? [] : [found]);
    const made = element("td", outcome === "right" ? "hit" : "miss", button("plain", show, count(total)));
    made.style.setProperty("--strength", percent(0.08 + 0.4 * Math.sqrt(total / largest)));
    return made;
  };
  const rows = labels.map(expected =>
    [element("th", "", title(expected)), ...labels.map(found => cell(expected, found))]);
  const matrix = grid(["Expected ↓  Found →", ...labels.map(title)], rows);
  matrix.id = "confusion";
  return matrix;
}

/** @param {(values: Record<string, string>, relations: number[]) => void} showOnly */
function drawScores(showOnly) {
  if (!page.scores) return;
  byId("scores").replaceChildren(
    element("div", "", element("h2", "", "Against the reference"),
      element("p", "muted", "A cell is right if its pair and its relation are. Your decisions do not count here."),
      measures(page.scores)),
    element("div", "", element("h2", "", "Confusion matrix"),
      element("p", "muted", "Click a number to see its pairs."), confusion(showOnly)));
}
