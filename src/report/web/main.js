// Ties the views, the review and the keyboard together.

const hasOntologies = isAlignment && sides.some(side => side.entities.some(entity => entity.kind));
const table = new Table();
const sources = page.sources.length ? new Sources() : undefined;

/** @typedef {{draw: () => void, reveal: () => void}} View */

/**
 * Each view that this page has. A view is made when it is first opened.
 * @type {Map<string, () => View>}
 */
const makers = new Map();
if (sources) makers.set("sources", () => sources);
makers.set("pairs", () => table);
if (hasOntologies) makers.set("hierarchies", () => new Hierarchies(table, go)).set("unmatched", () => new Unmatched());
if (page.scores) makers.set("scores", () => ({ draw: () => drawScores(showPairs), reveal: () => {} }));

/** @type {Map<string, View>} */
const views = new Map();
/** @type {View} */
let view = table;

/** @param {string} name */
function openView(name) {
  // What was decided of the sources may have added pairs.
  if (view === sources) table.filter();
  document.body.dataset.view = name;
  for (const tab of byId("tabs").querySelectorAll("button")) {
    tab.hidden = !makers.has(tab.dataset.view || "");
    tab.setAttribute("aria-selected", String(tab.dataset.view === name));
  }
  view = views.get(name) || (makers.get(name) || (() => table))();
  views.set(name, view);
  drawProgress();
  go(review.selected);
}

/** @param {Record<string, string>} values @param {number[]} chosen */
function showPairs(values, chosen) {
  table.showOnly(values, chosen);
  openView("pairs");
}

/** @param {number} pair */
function go(pair) {
  review.select(pair);
  view.reveal();
}

/**
 * Decides the selected pair and moves on.
 * @param {number} decision
 */
function decide(decision) {
  const pair = review.selected;
  if (pair < 0) return;
  if (decision !== OPEN && table.list.items.includes(pair)) review.selected = table.neighbour(1);
  review.decide([pair], () => decision);
  view.reveal();
}

function undo() {
  review.undo();
  view.reveal();
}

function drawSummary() {
  const found = pairs.filter((_, pair) => review.isProposed(pair)).length;
  const coverage = SIDES.map(side => {
    const total = sides[side].entities.filter(entity => entity.kind).length;
    return `${count(total - unmatchedOf(side).length)} of ${count(total)} ${side ? "target" : "source"} entities`;
  });
  const parts = [
    counted(found, "pair"),
    hasOntologies ? `${coverage.join(" and ")} matched` : "",
    page.scores ? `F1 ${page.scores.exact.f1.toFixed(3)}` : "",
  ];
  byId("summary").textContent = parts.filter(Boolean).join(" · ");
}

function drawProgress() {
  const listed = listedPairs();
  const bySource = view === sources && sources;
  const total = bySource ? page.sources.length : listed.length;
  const [accepted, rejected] = bySource ? [bySource.decided(), 0]
    : ["accepted", "rejected"].map(state => listed.filter(pair => review.state(pair) === state).length);
  byId("accepted-share").style.width = percent(accepted / total);
  byId("rejected-share").style.width = percent(rejected / total);
  const decided = bySource ? `${count(accepted)} decided` : `${count(accepted)} accepted · ${count(rejected)} rejected`;
  byId("tally").textContent = `${decided} · ${count(total - accepted - rejected)} open`;
  const isUnsaved = review.isUnsaved();
  byId("save").textContent = isUnsaved ? "Save changes" : "Save";
  byId("save").classList.toggle("primary", isUnsaved);
  if (isUnsaved) byId("notice").textContent = review.isKept ? "" : "This browser keeps no drafts, so save often.";
}

function drawSelection() {
  view.draw();
  if (view !== sources) drawDetails(go, decide);
}

function drawAll() {
  drawSummary();
  drawProgress();
  table.drawChips();
  drawSelection();
}

/** @param {number} steps @returns {() => void} */
const move = steps => () => go(table.neighbour(steps));

/**
 * Keys that act on the selected pair, and so only where it can be seen.
 * @type {Record<string, () => void>}
 */
const PAIR_KEYS = {
  arrowdown: move(1), j: move(1), pagedown: move(20), end: move(Infinity),
  arrowup: move(-1), k: move(-1), pageup: move(-20), home: move(-Infinity),
  a: () => review.selected >= 0 && decide(review.relation(review.selected)),
  r: () => decide(REJECTED),
  o: () => decide(OPEN),
  n: () => go(table.nextOpen()),
  z: undo,
};
for (let relation = 0; relation < CHOICES; relation++) PAIR_KEYS[relation + 1] = () => decide(relation);

/** @type {Record<string, () => void>} */
const PAGE_KEYS = {
  "/": () => field("search").select(),
  s: save,
  v: () => {
    const names = [...makers.keys()];
    openView(names[(names.indexOf(document.body.dataset.view || "") + 1) % names.length]);
  },
};

const SOURCE_KEYS = sources ? sourceKeys(sources) : {};

/** @param {KeyboardEvent} event @returns {((event: KeyboardEvent) => void) | undefined} */
function actionOf(event) {
  const key = event.key.toLowerCase();
  const isCommand = event.ctrlKey || event.metaKey;
  const { target } = event;
  if (isCommand && key === "s") return save;
  if (target instanceof HTMLInputElement) {
    return ["escape", "enter"].includes(key) && !event.isComposing ? () => target.blur() : undefined;
  }
  if (event.altKey || (isCommand && key !== "z")) return undefined;
  if (target instanceof HTMLSelectElement && key.length > 1) return undefined;
  if (view === sources) return PAGE_KEYS[key] || SOURCE_KEYS[key];
  return PAGE_KEYS[key] || (byId("details").offsetParent ? PAIR_KEYS[key] : undefined);
}

addEventListener("keydown", event => {
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  if (event.target instanceof HTMLSelectElement) event.target.blur();
  action(event);
});

for (const tab of byId("tabs").querySelectorAll("button")) {
  tab.addEventListener("click", () => openView(tab.dataset.view || ""));
}
byId("save").addEventListener("click", save);
byId("undo").addEventListener("click", undo);
byId("undo-source").addEventListener("click", () => dispatchEvent(new KeyboardEvent("keydown", { key: "z" })));
byId("title").textContent = isAlignment
  ? `${sides[0].name} ${page.command === "map" ? "→" : "⇄"} ${sides[1].name}`
  : `Synonyms in ${sides[0].name}`;
document.title = `${byId("title").textContent} · relata`;
byId("last-digit").textContent = String(CHOICES);
byId("measure").textContent = MEASURE;
document.body.classList.toggle("scored", page.scores !== null);

review.onChange = drawAll;
review.onSelect = drawSelection;
table.sort(COLUMNS.findIndex(column => column.title === MEASURE));
table.onFilter = () => {
  table.drawChips();
  go(review.selected);
};
openView(sources ? "sources" : "pairs");
drawAll();
