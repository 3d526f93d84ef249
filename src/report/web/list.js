/** In pixels, as in the style sheet. */
const ROW_HEIGHT = 30;

/** A scrolling list that makes only the rows in sight, so that its length costs nothing. */
class List {
  /** @param {string} id @param {(item: number) => HTMLElement} makeRow @param {() => void} afterDraw */
  constructor(id, makeRow, afterDraw = () => {}) {
    this.frame = byId(id);
    this.makeRow = makeRow;
    this.afterDraw = afterDraw;
    /** @type {number[]} */
    this.items = [];
    this.rows = element("div", "rows");
    this.sheet = element("div", "", this.rows);
    this.frame.append(this.sheet);
    this.frame.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(this.frame);
  }

  /** @param {number[]} items */
  show(items) {
    this.items = items;
    this.rows.replaceChildren();
    this.sheet.style.height = `${items.length * ROW_HEIGHT}px`;
    this.draw();
  }

  draw() {
    if (!this.frame.clientHeight) return;
    const first = Math.max(0, Math.floor(this.frame.scrollTop / ROW_HEIGHT) - 5);
    const items = this.items.slice(first, first + Math.ceil(this.frame.clientHeight / ROW_HEIGHT) + 10);
    this.rows.style.top = `${first * ROW_HEIGHT}px`;
    this.rows.replaceChildren(...items.map(item => this.makeRow(item)));
    this.afterDraw();
  }

  /** @param {number} row @returns {number} how far its middle is below the frame's top */
  offset(row) {
    return (row + 0.5) * ROW_HEIGHT - this.frame.scrollTop;
  }

  /**
   * Scrolls to a row that is out of sight.
   * @param {number} row
   * @param {boolean} centred
   */
  reveal(row, centred = false) {
    const [offset, height] = [this.offset(row), this.frame.clientHeight];
    const nearest = Math.max(ROW_HEIGHT / 2, Math.min(height - ROW_HEIGHT / 2, offset));
    if (nearest !== offset) this.frame.scrollTop += offset - (centred ? height / 2 : nearest);
    this.draw();
  }
}
