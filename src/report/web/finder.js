// The search of the whole target, with which a reviewer adds a pair that was not found.

const MOST_FOUND = 12;

class Finder {
  /** @param {(target: number, keepsOthers: boolean) => void} choose */
  constructor(choose) {
    this.choose = choose;
    /** @type {string[]} */
    this.texts = [];
    /** @type {number[]} */
    this.found = [];
    this.marked = 0;
    field("find").addEventListener("input", () => this.search());
    field("find").addEventListener("keydown", event => this.onKey(event));
  }

  /** A whole name, synonym or code comes first, then one that begins with the query, and of equals the shortest. */
  search() {
    const { entities } = sides[1];
    if (!this.texts.length) this.texts = entities.map(entity => `\n${searchText(entity)}\n`);
    const query = field("find").value.trim().toLowerCase();
    const words = query.split(/\s+/);
    /** @type {[rank: number, entity: number][]} */
    const ranked = [];
    this.texts.forEach((text, entity) => {
      const { kind = "", barred, name } = entities[entity];
      if (!query || barred || !kind || kind.endsWith("property") || !words.every(word => text.includes(word))) return;
      const isInName = words.every(word => name.toLowerCase().includes(word));
      const tier = text.includes(`\n${query}\n`) ? 0 : text.includes(`\n${query}`) ? 1 : isInName ? 2 : 3;
      ranked.push([1000 * tier + Math.min(name.length, 999), entity]);
    });
    this.found = ranked.sort((a, b) => a[0] - b[0]).slice(0, MOST_FOUND).map(([, entity]) => entity);
    this.marked = 0;
    this.draw();
  }

  clear() {
    field("find").value = "";
    this.found = [];
    this.draw();
  }

  /** @param {number} target @param {boolean} keepsOthers */
  take(target, keepsOthers) {
    this.clear();
    field("find").blur();
    this.choose(target, keepsOthers);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") this.clear();
    if (event.isComposing || !this.found.length || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    event.stopPropagation();
    if (step) {
      this.marked = (this.marked + step + this.found.length) % this.found.length;
      this.draw();
    } else {
      this.take(this.found[this.marked], event.shiftKey);
    }
  }

  draw() {
    const rows = this.found.map((target, row) => {
      const entity = sides[1].entities[target];
      const code = element("small", "", (entity.codes || [""])[0]);
      const made = button("found", () => this.take(target, false), path(1, entity), code);
      made.setAttribute("aria-pressed", String(row === this.marked));
      made.title = entity.definition || "";
      return made;
    });
    const isFruitless = !rows.length && field("find").value.trim();
    byId("found").replaceChildren(...(isFruitless ? [element("p", "muted", "No class has these words.")] : rows));
  }
}
