// The table of pairs, its filters and its order.

/** @typedef {{title: string, className: string, key: (pair: number) => string | number}} Column */

/** @type {Column[]} */
const COLUMNS = [
  { title: isAlignment ? "Source" : "First", className: "end", key: pair => endOf(pair, 0).name },
  { title: isAlignment ? "Relation" : "Kind", className: "relation", key: pair => review.relation(pair) },
  { title: isAlignment ? "Target" : "Second", className: "end", key: pair => endOf(pair, 1).name },
  { title: MEASURE, className: "confidence", key: pair => -(pairs[pair].confidence || 0) },
  { title: "Reference", className: "outcome", key: pair => pairs[pair].outcome || "" },
  { title: "Decision", className: "decision", key: pair => review.state(pair) },
];

const FILTERS = ["search", "least", "most", "state", "outcome", "expected"];

/** @returns {number[]} */
function listedPairs() {
  return [...pairs.keys()].filter(pair => review.isListed(pair));
}

class Table {
  constructor() {
    /** @type {List} */
    this.list = new List("table", pair => this.row(pair));
    this.order = [...pairs.keys()];
    /** @type {Set<number>} */
    this.relations = new Set();
    this.highest = pairs.reduce((highest, pair) => Math.max(highest, pair.confidence || 0), 1);
    this.sorting = { column: -1, sign: 1 };
    this.onFilter = () => {};

    for (const [outcome, words] of Object.entries(OUTCOMES)) byId("outcome").append(new Option(words, outcome));
    relations.forEach(({ symbol }, index) => byId("expected").append(new Option(`expected ${symbol}`, `${index}`)));
    for (const id of FILTERS) {
      byId(id).addEventListener("input", () => this.filter());
    }
    byId("clear").addEventListener("click", () => this.showOnly({}, []));
    byId("accept-all").addEventListener("click", () => review.decide(this.open(), pair => pairs[pair].relation));
    byId("reject-all").addEventListener("click", () => review.decide(this.open(), () => REJECTED));
  }

  /** @returns {number[]} */
  open() {
    return this.list.items.filter(pair => review.state(pair) === "open");
  }

  /**
   * Sorts by a column, or the other way round if it already is.
   * @param {number} column
   */
  sort(column) {
    const sign = this.sorting.column === column ? -this.sorting.sign : 1;
    this.sorting = { column, sign };
    const keys = pairs.map((_, pair) => COLUMNS[column].key(pair));
    this.order.sort((first, second) => {
      const [a, b] = [keys[first], keys[second]];
      return sign * (typeof a === "string" ? byName(a, String(b)) : a - Number(b));
    });
    byId("columns").replaceChildren(...COLUMNS.map(({ title, className }, index) => {
      const arrow = index !== column ? "" : sign > 0 ? " ▾" : " ▴";
      return button(className, () => this.sort(index), title + arrow);
    }));
    this.filter();
  }

  /** @param {Record<string, string>} values of the filters, by id @param {number[]} relations */
  showOnly(values, relations) {
    for (const id of FILTERS) field(id).value = values[id] || "";
    this.relations = new Set(relations);
    this.filter();
  }

  /** Decisions do not filter again, so that a row stays where it is while the reviewer works. */
  filter() {
    const matches = matcher(field("search").value);
    const [least, most] = ["least", "most"].map(id => field(id).valueAsNumber);
    const [state, outcome, expected] = ["state", "outcome", "expected"].map(id => field(id).value);
    const outcomes = outcome === "errors" ? ["mistyped", "extra", "missed"] : [outcome];
    this.list.frame.scrollTop = 0;
    while (this.order.length < pairs.length) this.order.push(this.order.length);
    this.list.show(this.order.filter(index => {
      const pair = pairs[index];
      const confidence = pair.confidence || 0;
      return review.isListed(index) && !(confidence < least || confidence > most)
        && (!this.relations.size || this.relations.has(review.relation(index)))
        && (!state || review.state(index) === state)
        && (!outcome || outcomes.includes(pair.outcome || ""))
        && (!expected || String(pair.expected) === expected)
        && matches(endOf(index, 0), endOf(index, 1));
    }));
    review.selected = this.list.items.length ? this.list.items[0] : -1;
    this.onFilter();
  }

  /** @param {number} steps @returns {number} the pair that far below the selected one, or at the end */
  neighbour(steps) {
    const { items } = this.list;
    const row = Math.max(0, Math.min(items.length - 1, items.indexOf(review.selected) + steps));
    return items.length ? items[row] : review.selected;
  }

  /** @returns {number} the next open pair, going round, or else the selected one */
  nextOpen() {
    const { items } = this.list;
    const later = items.slice(items.indexOf(review.selected) + 1);
    const found = later.concat(items).find(pair => review.state(pair) === "open");
    return found === undefined ? review.selected : found;
  }

  reveal() {
    const row = this.list.items.indexOf(review.selected);
    if (row >= 0) this.list.reveal(row);
  }

  draw() {
    this.list.draw();
    const open = this.open().length;
    byId("shown").textContent = `${count(this.list.items.length)} of ${counted(listedPairs().length, "pair")} shown`;
    byId("accept-all").textContent = `Accept ${count(open)} open`;
    byId("reject-all").textContent = `Reject ${count(open)} open`;
    field("accept-all").disabled = field("reject-all").disabled = !open;
    field("undo").disabled = !review.history.length;
    byId("table").setAttribute("aria-activedescendant", `pair-${review.selected}`);
  }

  drawChips() {
    const totals = relations.map(() => 0);
    for (const pair of listedPairs()) totals[review.relation(pair)]++;
    const chips = totals.flatMap((total, relation) => {
      const isChosen = this.relations.has(relation);
      const toggle = () => {
        if (!this.relations.delete(relation)) this.relations.add(relation);
        this.filter();
      };
      const chip = button("chip", toggle, badge(relation), count(total));
      chip.setAttribute("aria-pressed", String(isChosen));
      return total || isChosen ? [chip] : [];
    });
    byId("relations").replaceChildren(...chips);
  }

  /** @param {number} index @returns {HTMLElement} */
  row(index) {
    const { confidence, outcome, expected, relation } = pairs[index];
    const state = review.state(index);
    const cells = [
      [named(0, endOf(index, 0))],
      [badge(review.relation(index))],
      [named(1, endOf(index, 1))],
      confidence === null ? [] : [meter(confidence / this.highest), confidence.toFixed(2)],
      outcome === "mistyped" && expected !== undefined
        ? [element("span", outcome, "should be"), badge(expected)]
        : [element("span", outcome || "", outcome ? OUTCOMES[outcome] : "")],
      [state === "open" ? "" : review.relation(index) === relation ? state : "retyped"],
    ];
    const row = element("div", `row columns ${state}`,
      ...cells.map((content, column) => element("span", COLUMNS[column].className, ...content)));
    row.id = `pair-${index}`;
    row.setAttribute("role", "option");
    row.setAttribute("aria-selected", String(index === review.selected));
    row.addEventListener("click", () => review.select(index));
    return row;
  }
}
