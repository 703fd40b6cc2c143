// Editing: the selected block, the tools, and the gestures on their way to Python.
// A block is its `ids` (null for every row), and its columns from `start` up to `stop`.

const EDIT_HINT = "Drag over cells to select them, then drag the selection sideways.";
const LOST_AFTER = 30_000; // a gesture that gets no reply, as when the server has restarted
const TOOLS = {
  left: { action: "slide", by: -1 },
  right: { action: "slide", by: 1 },
  before: { action: "insert", by: -1 },
  after: { action: "insert", by: 1 },
  remove: { action: "remove" },
  realign: { action: "realign" },
  undo: { action: "undo" },
  redo: { action: "redo" },
  discard: { action: "discard" },
  restore: { action: "restore" },
};

class Editing {
  constructor(viewer) {
    Object.assign(this, { viewer, block: null, queue: [], sent: null, dragged: 0, reply: null });
    this.trail = []; // the block before and after each edit that was made here
    for (const name of Object.keys(TOOLS)) {
      viewer.parts[name].onclick = () => {
        this.ask(TOOLS[name]);
        viewer.parts.scroller.focus({ preventScroll: true });
      };
    }
  }

  get state() {
    return this.viewer.scene?.editing;
  }

  // Called with each new scene, which carries the reply to the latest gesture.
  receive() {
    const { state, sent, viewer } = this;
    if (!state) return Object.assign(this, { block: null, queue: [], sent: null, reply: null });
    const { reply } = state;
    if (sent && reply?.token === sent.token) {
      clearTimeout(this.giveUp);
      this.reply = reply;
      this.follow(sent, reply);
      if (reply.refused) this.queue = [];
      if (!reply.waiting) this.sent = null;
    } else if (reply?.waiting && !sent) Object.assign(this, { reply, sent: { ...reply } });
    const { block } = this;
    if (block) {
      block.stop = Math.min(block.stop, viewer.scene.width);
      block.start = Math.min(block.start, block.stop - 1);
      viewer.cursor.column = clamp(viewer.cursor.column, block.start, block.stop - 1);
    }
    this.sendNext();
  }

  // The block goes with its residues, and undoing an edit leads back to where it was made.
  follow({ action, block, done }, { columns, refused }) {
    const { viewer, trail, state } = this;
    const retraced = { undo: trail[state.done]?.[0], redo: trail[state.done - 1]?.[1] }[action];
    if (refused) return;
    if (block && columns) {
      const before = { ...block };
      [block.start, block.stop] = columns;
      if (state.done > done) trail[state.done - 1] = [before, { ...block }];
      else if (state.done === done && trail[done - 1]) trail[done - 1][1] = { ...block };
      if (block === this.block) viewer.cursor.column += block.start - before.start;
    } else if (retraced && block === this.block) {
      this.block = Object.assign(block ?? {}, retraced);
      viewer.cursor.row = retraced.from.row ?? viewer.cursor.row;
    } else if (action === "remove") trail.splice(state.done - 1);
    this.arrived = !block || block === this.block;
  }

  // Once the new scene is measured.
  revealBlock() {
    const { block, viewer, arrived } = this;
    this.arrived = false;
    if (!arrived || !block) return;
    const rows = viewer.scene.names.flatMap((_, row) => (this.holdsRow(row) ? [row] : []));
    viewer.reveal(rows, span(block.start, block.stop - 1));
  }

  // One gesture travels at a time, and the slides that wait behind it add up.
  ask(gesture) {
    if (gesture.action === "undo" && this.reply?.waiting)
      Object.assign(this, { sent: null, queue: [] });
    const [last, { block }] = [this.queue.at(-1), this];
    const slides = gesture.action === "slide" && last?.action === "slide" && last.block === block;
    if (slides && last.by + gesture.by) last.by += gesture.by;
    else if (slides) this.queue.pop();
    else this.queue.push({ ...gesture, block });
    this.sendNext();
    this.viewer.redraw();
  }

  sendNext() {
    if (this.sent || !this.queue.length) return;
    const [token, { done }] = [Math.random().toString(36).slice(2), this.state];
    const { action, by, block } = (this.sent = { ...this.queue.shift(), token, done });
    const [ids, columns] = [block?.ids ? [...block.ids] : null, block && [block.start, block.stop]];
    this.viewer.setTriggerValue("edit", { token, action, by, ids, columns });
    clearTimeout(this.giveUp);
    this.giveUp = setTimeout(() => {
      Object.assign(this, { sent: null, queue: [] });
      this.viewer.redraw();
    }, LOST_AFTER);
  }

  // How far the block is drawn from where it still is.
  get lead() {
    const waiting = [this.sent, ...this.queue].filter(
      (each) => each?.action === "slide" && each.block === this.block,
    );
    return waiting.reduce((sum, { by }) => sum + by, this.dragged);
  }

  holdsRow(row) {
    return !this.block.ids || this.block.ids.has(this.viewer.scene.names[row]);
  }

  holds({ row, column }) {
    const { block, lead } = this;
    if (!block || row === undefined || column === undefined) return false;
    return this.holdsRow(row) && column >= block.start + lead && column < block.stop + lead;
  }

  choose(block) {
    Object.assign(this, { block, reply: this.reply?.waiting ? this.reply : null });
    this.viewer.redraw();
  }

  // A place without a row stands for every row, and one without a column for every column.
  stretch(from, to, kept = null) {
    const { names, width } = this.viewer.scene;
    const rows = from.row === undefined ? null : span(from.row, to.row).map((row) => names[row]);
    const ends = from.column === undefined ? [0, width - 1] : [from.column, to.column];
    const ids = rows && new Set([...(kept?.ids ?? []), ...rows]);
    const { start, stop } = kept ?? { start: Math.min(...ends), stop: Math.max(...ends) + 1 };
    this.choose({ ids, start, stop, from: { ...from, backwards: ends[1] < ends[0] } });
  }

  // Returns what a drag from here does as it goes on, and when it ends.
  press(place, event) {
    const { block } = this;
    const adds = (event.ctrlKey || event.metaKey) && place.row !== undefined && block?.ids;
    if (this.holds(place) && !adds && !event.shiftKey) {
      let moved = false;
      return {
        from: { column: place.column },
        reach: (to) => {
          this.dragged = to.column - place.column;
          moved ||= this.dragged !== 0;
        },
        end: (cancelled) => {
          const by = this.dragged;
          this.dragged = 0;
          if (by && !cancelled) this.ask({ action: "slide", by });
          else if (!moved && !cancelled) this.stretch(place, place);
        },
      };
    }
    const from = event.shiftKey && block ? this.corner() : place;
    return {
      from,
      reach: (to) => this.stretch(from, to, adds ? block : null),
      end: (cancelled) => cancelled && this.choose(block),
    };
  }

  // The corner that the block was begun from, which follows it through edits.
  corner() {
    const { from, start, stop } = this.block;
    if (from.column === undefined) return from;
    return { row: from.row, column: from.backwards ? stop - 1 : start };
  }

  pressGroup(ids, row) {
    this.choose({ ids: new Set(ids), start: 0, stop: this.viewer.scene.width, from: { row } });
  }

  step(cursor, to, extend) {
    this.stretch(extend ? (this.block ? this.corner() : cursor) : to, to);
  }

  // What this key does while editing, if anything.
  command(event, cursor) {
    const key = event.key.toLowerCase();
    const held = event.ctrlKey || event.metaKey;
    const tool = held
      ? { z: event.shiftKey ? "redo" : "undo", y: "redo" }[key]
      : {
          " ": "right",
          backspace: "left",
          i: event.shiftKey ? "after" : "before",
          delete: "remove",
          x: "remove",
          a: "realign",
        }[key];
    if (tool) return () => this.ask(TOOLS[tool]);
    const whole = (place) => () => this.stretch(place, place);
    if (held) return undefined;
    return {
      r: whole({ row: cursor.row }),
      c: whole({ column: cursor.column }),
      escape: () => this.choose(null),
    }[key];
  }

  showTools() {
    const { state, block, reply, viewer } = this;
    const { parts, hover, pointer } = viewer;
    const grips = pointer && hover && this.holds(hover);
    parts.main.style.cursor = state ? (grips ? "ew-resize" : "cell") : "";
    if (!state) return;
    for (const name of ["left", "right", "before", "after", "realign"])
      parts[name].disabled = !block;
    for (const [name, words, keys] of [
      ["undo", "Undo", "Ctrl+Z"],
      ["redo", "Redo", "Ctrl+Shift+Z"],
    ]) {
      parts[name].disabled = !state[name] && !(name === "undo" && reply?.waiting);
      parts[name].title = `${words}${state[name] ? `: ${state[name]}` : ""} (${keys})`;
    }
    parts.restore.hidden = state.done > 0 || !state.undone;
    parts.discard.hidden = !parts.restore.hidden;
    parts.discard.disabled = !state.done;
    setText(parts.discard, `Discard ${state.done ? counted(state.done, "edit") : "edits"}`);
    setText(parts.restore, `Restore ${counted(state.undone, "edit")}`);
    const rows = block && (block.ids ? counted(block.ids.size, "row") : "Every row");
    const size = block && `${rows} by ${counted(block.stop - block.start, "column")}`;
    const hint = block ? `${size}. Drag it sideways, or press Space or Backspace.` : EDIT_HINT;
    setText(parts.reply, reply?.message || hint);
    parts.reply.classList.toggle("refused", Boolean(reply?.refused));
    parts.tools.ariaBusy = Boolean(this.sent);
  }
}

function drawMoved(paint, { box, theme, moved }) {
  const thickness = box.letterSize ? 2 : 1;
  for (let row = box.firstRow; row < box.stopRow; row++) {
    for (const [start, stop] of moved.get(row) ?? []) {
      const [x, width] = [box.x(start), (stop - start) * box.cellWidth];
      paint.rect(x, box.y(row + 1) - thickness, width, thickness, theme.ink, 0.85);
    }
  }
}

// While it is dragged, or until Python has answered, the block is drawn where it is going.
function drawBlock(paint, view) {
  const { box, theme, grid, editing } = view;
  if (!editing?.block) return;
  const [{ start, stop }, { lead }] = [editing.block, editing];
  const [x, width] = [box.x(start + lead), (stop - start) * box.cellWidth];
  const isHeld = (row) => editing.holdsRow(row) && row >= 0 && row < grid.height;
  for (const [first, last] of runs(box.firstRow - 1, box.stopRow + 1, isHeld)) {
    const [y, height] = [box.y(first), (last - first) * box.cellHeight];
    if (lead) paint.rect(box.x(start), y, width, height, theme.paper, 0.8);
    for (let row = first; lead && row < last; row++) {
      const end = Math.min(stop, box.stopColumn - lead);
      for (let column = Math.max(start, box.firstColumn - lead); column < end; column++) {
        const cell = row * grid.width + column;
        if (grid.letters[cell] === GAP) continue;
        const [left, { fill, ink }] = [box.x(column + lead), theme.styles[grid.styles[cell]]];
        paint.rect(left, box.y(row), box.cellWidth, box.cellHeight, fill);
        if (!box.letterSize) continue;
        const middle = [left + box.cellWidth / 2, box.y(row + 0.5)];
        const look = { ...letterLook(view), fill: ink };
        paint.text(String.fromCharCode(grid.letters[cell]), ...middle, look);
      }
    }
    paint.rect(x, y, width, height, theme.ink, 0.12);
    outline(paint, x - 3, y - 3, width + 6, height + 6, theme.paper, 4);
    outline(paint, x - 2, y - 2, width + 4, height + 4, theme.ink, 2);
  }
}
