/** Both hierarchies, with a line for each pair that passes the table's filters. */
class Hierarchies {
  /** @param {Table} table @param {(pair: number) => void} go */
  constructor(table, go) {
    this.table = table;
    this.go = go;
    this.isDue = false;
    this.trees = SIDES.map(side => new Tree(side, go, () => this.drawLinksSoon()));
  }

  reveal() {
    if (review.selected >= 0) this.trees.forEach((tree, side) => tree.reveal(pairs[review.selected].ends[side]));
  }

  draw() {
    for (const tree of this.trees) tree.list.draw();
  }

  drawLinksSoon() {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      this.isDue = false;
      this.drawLinks();
    });
  }

  /** A line to a row out of sight ends at the edge, and lines with the same ends are drawn once. */
  drawLinks() {
    const { clientWidth: width, clientHeight: height } = byId("links");
    const tops = this.trees.map(tree => tree.list.offset(0));
    /** @type {Map<string, {pair: number, ys: number[], isFaint: boolean}>} */
    const lines = new Map();
    for (const pair of this.table.list.items.concat(review.selected < 0 ? [] : [review.selected])) {
      const rows = this.trees.map((tree, side) => tree.rowOf[pairs[pair].ends[side]]);
      const ys = rows.map((row, side) =>
        Math.max(-ROW_HEIGHT, Math.min(height + ROW_HEIGHT, tops[side] + row * ROW_HEIGHT)));
      const inSight = ys.filter(y => y >= 0 && y <= height).length;
      if (!inSight) continue;
      const isFolded = this.trees.some((tree, side) => tree.list.items[rows[side]] !== pairs[pair].ends[side]);
      const isFaint = inSight < 2 || isFolded;
      lines.set(`${ys} ${isFaint}`, { pair, ys, isFaint });
    }
    byId("links").replaceChildren(...[...lines.values()].map(({ pair, ys: [from, to], isFaint }) => {
      const line = document.createElementNS("http://www.w3.org/2000/svg", "path");
      line.setAttribute("d", `M0 ${from}C${width / 2} ${from} ${width / 2} ${to} ${width} ${to}`);
      line.classList.add(tint(review.relation(pair)));
      line.classList.toggle("faint", isFaint);
      line.classList.toggle("absent", !review.stands(pair));
      line.classList.toggle("selected", pair === review.selected);
      line.addEventListener("click", () => this.go(pair));
      return line;
    }));
  }
}
