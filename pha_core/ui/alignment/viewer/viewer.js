// The viewer's state, and its life as a Streamlit component.

const PAGE_CHROME = 325; // what the page needs above and below the canvas to fit on one screen
const SEND_DELAY = 120;
const places = (globalThis.phaViewerPlaces ??= new Map()); // these outlive a change of page

const signature = ({ ids, columns }) => JSON.stringify([[...ids].sort(), [...columns].sort()]);

class Viewer {
  constructor(host) {
    const named = [...host.querySelectorAll("[class]")].map((part) => [part.classList[0], part]);
    this.parts = Object.fromEntries(named);
    Object.assign(this, { cursor: { row: 0, column: 0 }, anchor: {}, match: 0, unconfirmed: [] });
    this.editing = new Editing(this);
    listen(this);
    this.parts.viewer.addEventListener("transitionend", () => this.rebuild());
    new ResizeObserver(() => this.resize()).observe(this.parts.scroller);
  }

  watchPage() {
    this.watching?.abort();
    const { signal } = (this.watching = new AbortController());
    addEventListener("pha-cells", () => this.load(), { signal });
    // A click elsewhere may leave the page, so a selection that is still waiting goes first.
    const hurry = (event) => event.composedPath().includes(this.parts.viewer) || this.send();
    for (const kind of ["pointerdown", "click"])
      addEventListener(kind, hurry, { signal, capture: true });
    addEventListener("resize", () => this.rebuild(), { signal });
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener(
      "change",
      () => {
        this.watchPage();
        this.rebuild();
      },
      { signal },
    );
  }

  receive({ data, setTriggerValue }) {
    Object.assign(this, { waiting: data, setTriggerValue });
    this.watchPage();
    this.load();
  }

  // The old picture stays until the new scene and its cells are both here.
  load() {
    const scene = this.waiting;
    const cells = [...(globalThis.phaDeliveredCells?.values() ?? [])].find(
      (each) => each.cellsKey === scene?.cellsKey,
    );
    if (!cells) return;
    const [old, size] = [this.scene, scene.names.length * scene.width];
    const [letters, styles, confidence] = [0, 1, 2].map((at) =>
      cells.planes.subarray(at * size, (at + 1) * size),
    );
    this.grid = { letters, styles, confidence, width: scene.width, height: scene.names.length };
    Object.assign(this, {
      scene,
      waiting: null,
      trimmed: new Set(scene.trimmed),
      insertions: new Map(),
      moved: new Map(),
    });
    for (const [row, ...stretch] of scene.moved) {
      if (!this.moved.has(row)) this.moved.set(row, []);
      this.moved.get(row).push(stretch);
    }
    this.parts.tools.hidden = !scene.editing;
    this.editing.receive();
    this.marks = scene.marks.map((mark) => ({ ...mark, columns: new Set(mark.columns) }));
    for (const [row, column, length] of scene.insertions) {
      this.insertions.set(row, (this.insertions.get(row) ?? new Map()).set(column, length));
    }
    this.groupOfRow = new Int32Array(scene.names.length);
    scene.groups.forEach(({ start, stop }, number) => this.groupOfRow.fill(number, start, stop));
    this.groupsAreBlocks =
      new Set(scene.groups.map(({ name }) => name)).size === scene.groups.length;
    if (old?.cellsKey !== scene.cellsKey) Object.assign(this, { hover: null, anchor: {} });

    const place = places.get(scene.placeKey);
    const resumes = old?.placeKey === scene.placeKey && old.largeText === scene.largeText;
    if (!resumes)
      this.zoom =
        place?.largeText === scene.largeText ? place.zoom : USUAL_ZOOM + 2 * scene.largeText;
    const selectedElsewhere =
      this.adopt(scene.selection) && place?.selection !== signature(scene.selection);
    this.rebuild();
    if (!resumes) this.parts.scroller.scrollTo(place?.left ?? 0, place?.top ?? 0);
    // A few long tails would otherwise make the first screen nearly all gaps.
    const tails = scene.consensus.search(/[^-]/);
    if (!resumes && !place && tails > LONG_TAILS)
      this.parts.scroller.scrollTo((tails - 2) * this.locate().cellWidth, 0);
    const edited = old?.editing && scene.editing && old.matches.length === scene.matches.length;
    if (!edited && String(scene.matches) !== String((old ?? place)?.matches)) this.goToMatch(0);
    if (selectedElsewhere) this.revealSelection();
    this.editing.revealBlock();
    if (!old)
      document.fonts
        .load(fontOf({ size: 13, weight: 500, family: this.theme.mono }))
        .then(() => this.rebuild(true));
    this.redraw();
  }

  // Takes the server's selection, unless that only repeats what this viewer sent earlier.
  adopt(selection) {
    const incoming = signature(selection);
    if (incoming === this.received) return false;
    this.received = incoming;
    const echo = this.unconfirmed.indexOf(incoming);
    this.unconfirmed = echo < 0 ? [] : this.unconfirmed.slice(echo + 1);
    if (echo < 0)
      this.selection = { ids: new Set(selection.ids), columns: new Set(selection.columns) };
    return echo < 0;
  }

  commit() {
    this.redraw();
    clearTimeout(this.sending);
    this.sending = setTimeout(() => this.send(), SEND_DELAY);
  }

  send() {
    if (!this.sending) return;
    clearTimeout(this.sending);
    this.sending = null;
    if (!this.parts.viewer.isConnected) return;
    const { ids, columns } = this.selection;
    const outgoing = signature(this.selection);
    if (outgoing !== (this.unconfirmed.at(-1) ?? this.received)) this.unconfirmed.push(outgoing);
    this.setTriggerValue("selection", { ids: [...ids], columns: [...columns] });
  }

  // After a change of scene, theme, zoom or screen.
  rebuild(fontsChanged = false) {
    const { scene, parts } = this;
    if (!scene || !parts.viewer.isConnected) return;
    this.theme = readTheme(parts.viewer, parts.main, scene.palette);
    const sizes = measureBox(scene, this.zoom, devicePixelRatio, 0);
    const look = { ...nameLook({ box: sizes, theme: this.theme }), weight: 700 };
    const longest = scene.names.reduce((best, name) => (name.length > best.length ? name : best));
    const left = clamp(
      textWidth(longest, look) * 1.05 + BAND + 16,
      160,
      Math.max(160, look.size * 18),
    );
    const box = (this.measures = measureBox(scene, this.zoom, devicePixelRatio, left));
    const pictureKey = JSON.stringify([scene.cellsKey, this.theme, this.zoom, box.ratio]);
    if (fontsChanged || pictureKey !== this.pictureKey) {
      Object.assign(this, { pictureKey, tiles: new Tiles(), miniature: null });
    }
    this.shortNames = [];
    parts.window.style.width = `${box.left}px`;
    parts.extent.style.width = `${Math.ceil(box.left + scene.width * box.cellWidth)}px`;
    parts.extent.style.height = `${Math.ceil(box.top + scene.names.length * box.cellHeight + box.footer)}px`;
    const room = innerHeight - PAGE_CHROME - parts.tools.offsetHeight;
    parts.scroller.style.maxHeight = `${Math.max(320 + box.marksTop - box.lanesTop, room)}px`;
    showLegend(parts.legend, this);
    this.resize();
  }

  resize() {
    if (!this.measures || !this.parts.viewer.isConnected) return;
    const { main, scroller, overview } = this.parts;
    main.style.width = main.style.height = "0"; // or its old size would keep a scroll bar alive
    this.canvasSize = fitCanvas(
      main,
      scroller.clientWidth,
      scroller.clientHeight,
      this.measures.ratio,
    );
    [main.style.width, main.style.height] = this.canvasSize.map((size) => `${size}px`);
    this.parts.top.hidden =
      scroller.scrollWidth <= scroller.clientWidth &&
      scroller.scrollHeight <= scroller.clientHeight;
    this.overviewSize = [overview.clientWidth, overview.clientHeight];
    this.draw();
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      if (this.canvasSize && this.parts.viewer.isConnected) this.draw();
    });
  }

  locate() {
    const { scrollLeft, scrollTop } = this.parts.scroller;
    return (this.box = placeBox(
      this.measures,
      this.scene,
      scrollLeft,
      scrollTop,
      ...this.canvasSize,
    ));
  }

  draw() {
    const { parts, scene, zoom } = this;
    const box = this.locate();
    if (this.pointer) this.hover = placeAt(this, this.pointer);
    drawFrame(new CanvasPainter(parts.main, box.ratio, this.tiles), this);
    drawOverview(parts.overview, this, this.overviewSize);
    showStatus(parts, this);
    this.editing.showTools();
    const { largeText, matches } = scene;
    const place = {
      left: box.shiftX,
      top: box.shiftY,
      zoom,
      largeText,
      matches,
      selection: this.received,
    };
    places.set(scene.placeKey, place);
  }

  centre(row, column) {
    const box = this.locate();
    const left = column * box.cellWidth - (box.width - box.left) / 2;
    this.parts.scroller.scrollTo(left, row * box.cellHeight - (box.bottom - box.top) / 2);
  }

  // Moves the cursor, and scrolls no more than is needed to show it.
  pointAt(row, column) {
    const box = this.locate();
    const beyond = (at, size, low, high) => Math.min(at - low, 0) + Math.max(at + size - high, 0);
    this.parts.scroller.scrollBy(
      beyond(box.x(column), box.cellWidth, box.left, box.width),
      beyond(box.y(row), box.cellHeight, box.top, box.bottom),
    );
    Object.assign(this, { cursor: { row, column }, hover: { row, column }, pointer: null });
    this.locate();
    this.redraw();
  }

  // Centres on the first of these rows and of these columns, unless one is already in view.
  reveal(rows, columns) {
    const box = this.locate();
    const target = (items, first, stop, now) =>
      items.length && !items.some((item) => item >= first && item < stop - 1)
        ? items[0] + 0.5
        : now;
    this.centre(
      target(
        rows,
        box.firstRow,
        box.stopRow,
        (box.shiftY + (box.bottom - box.top) / 2) / box.cellHeight,
      ),
      target(
        columns,
        box.firstColumn,
        box.stopColumn,
        (box.shiftX + (box.width - box.left) / 2) / box.cellWidth,
      ),
    );
  }

  revealSelection() {
    const { ids, columns } = this.selection;
    this.reveal(
      this.scene.names.flatMap((name, row) => (ids.has(name) ? [row] : [])),
      [...columns],
    );
  }

  goToMatch(number) {
    const { matches } = this.scene;
    if (!matches.length) return;
    this.match = (number + matches.length) % matches.length;
    const [row, column] = matches[this.match];
    this.reveal([row], [column]);
    this.pointAt(row, column);
  }

  // The cell at `point`, or else at the top left, stays where it is.
  zoomBy(steps, point) {
    const before = this.locate();
    const [x, y] = point ? [point.x - before.left, point.y - before.top] : [0, 0];
    this.zoom = clamp(this.zoom + steps, 0, CELL_WIDTHS.length - 1);
    this.rebuild();
    const { cellWidth, cellHeight } = this.measures;
    const left = ((before.shiftX + x) * cellWidth) / before.cellWidth - x;
    this.parts.scroller.scrollTo(left, ((before.shiftY + y) * cellHeight) / before.cellHeight - y);
    this.draw();
  }

  // Rows and columns that are partly in view are drawn whole.
  saveSvg() {
    const { firstRow, stopRow, firstColumn, stopColumn, cellWidth, cellHeight, top, footer } =
      this.locate();
    const left = Math.round(this.measures.left * 1.15); // other programs may use a wider font
    const width = left + (stopColumn - firstColumn) * cellWidth;
    const height = top + (stopRow - firstRow) * cellHeight + footer;
    const corner = [firstColumn * cellWidth, firstRow * cellHeight];
    const box = placeBox({ ...this.measures, left }, this.scene, ...corner, width, height);
    const paint = new SvgPainter(width, height);
    drawFrame(paint, { ...this, box, hover: null, editing: null, shortNames: [...this.shortNames] });
    const href = URL.createObjectURL(paint.toBlob());
    Object.assign(document.createElement("a"), { href, download: this.scene.fileName }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

export default function (component) {
  const root = component.parentElement.querySelector(".viewer");
  const viewer = (root.viewer ??= new Viewer(component.parentElement));
  viewer.receive(component);
  return () => viewer.watching.abort();
}
