// Pointer and keyboard. Each gesture changes the viewer's state and asks for a frame.

function listen(viewer) {
  const { parts } = viewer;
  listenToPointer(viewer);
  listenToOverview(viewer);
  parts.scroller.addEventListener("scroll", () => viewer.redraw(), { passive: true });
  parts.scroller.addEventListener("keydown", (event) => pressKey(viewer, event));
  parts.smaller.onclick = () => viewer.zoomBy(-1);
  parts.larger.onclick = () => viewer.zoomBy(1);
  parts.previous.onclick = () => viewer.goToMatch(viewer.match - 1);
  parts.next.onclick = () => viewer.goToMatch(viewer.match + 1);
  parts.save.onclick = () => viewer.saveSvg();
}

function pointOf(viewer, event) {
  const { left, top } = viewer.parts.main.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

// A name has only a row, the ruler and the tracks have only a column, and a cell has both.
function placeAt({ box, scene }, { x, y }) {
  const row = y >= box.top && y < box.bottom ? box.rowAt(y) : undefined;
  const column = x >= box.left && x < box.right ? box.columnAt(x) : undefined;
  if (row === undefined && column === undefined) return null;
  return { row, column, onBand: row !== undefined && x < BAND && scene.groups.length > 0 };
}

// What is selected once the stretch between two places is added to, or taken from, `base`.
function stretched({ scene }, base, from, to, removes = false) {
  const changed = (old, items) => {
    const result = new Set(old);
    for (const item of items) removes ? result.delete(item) : result.add(item);
    return result;
  };
  const rows = from.row === undefined ? [] : span(from.row, to.row);
  const columns = from.column === undefined ? [] : span(from.column, to.column);
  return {
    ids: changed(
      base.ids,
      rows.map((row) => scene.names[row]),
    ),
    columns: changed(base.columns, columns),
  };
}

function holds({ scene, selection }, { row, column }) {
  const hasRow = row === undefined || selection.ids.has(scene.names[row]);
  return hasRow && (column === undefined || selection.columns.has(column));
}

function startDrag(viewer, place, event) {
  const { selection, anchor } = viewer;
  const [hasRow, hasColumn] = [place.row !== undefined, place.column !== undefined];
  const adds = event.ctrlKey || event.metaKey;
  const origin = event.shiftKey ? { ...place, ...anchor } : place;
  const from = {
    row: hasRow ? origin.row : undefined,
    column: hasColumn ? origin.column : undefined,
  };
  const base = {
    ids: hasRow && !adds ? [] : selection.ids,
    columns: hasColumn && !adds ? [] : selection.columns,
  };
  const isAlone = (hasRow ? selection.ids : selection.columns).size === 1 && !event.shiftKey;
  if (hasRow) anchor.row = from.row;
  if (hasColumn) anchor.column = from.column;
  // A plain click on a cell only points at it, so reading never costs a selection.
  const waits = hasRow && hasColumn && !adds && !event.shiftKey;
  return { from, base, waits, removes: !waits && (adds || isAlone) && holds(viewer, place) };
}

function selectGroup(viewer, row, adds) {
  const { scene, groupOfRow, selection } = viewer;
  const groupName = (each) => scene.groups[groupOfRow[each]].name;
  const members = scene.names.filter((_, each) => groupName(each) === groupName(row));
  if (scene.editing) return viewer.editing.pressGroup(members, row);
  viewer.selection = { ...selection, ids: new Set([...(adds ? selection.ids : []), ...members]) };
  viewer.commit();
}

function listenToPointer(viewer) {
  const { main, scroller } = viewer.parts;
  let drag = null;

  // Runs on every frame of a drag, so that holding the pointer past an edge keeps scrolling.
  function follow() {
    if (!drag) return;
    const { box } = viewer;
    const { from, point } = drag;
    const inside = {
      x: clamp(point.x, box.left, box.width - 1),
      y: clamp(point.y, box.top, box.bottom - 1),
    };
    const to = { row: box.rowAt(inside.y), column: box.columnAt(inside.x) };
    const moved = (from.row ?? to.row) !== to.row || (from.column ?? to.column) !== to.column;
    if (moved) drag.waits = false;
    if (drag.reach) {
      drag.reach(to);
      if (from.column !== undefined) viewer.cursor.column = to.column;
      if (from.row !== undefined) viewer.cursor.row = to.row;
    } else if (!drag.waits)
      viewer.selection = stretched(viewer, drag.base, from, to, drag.removes);
    const pull = (key, at) => (from[key] === undefined ? 0 : (point[at] - inside[at]) / 3);
    scroller.scrollBy(pull("column", "x"), pull("row", "y"));
    viewer.redraw();
  }
  const keepFollowing = (own) =>
    drag === own && (follow(), requestAnimationFrame(() => keepFollowing(own)));

  main.addEventListener("pointerdown", (event) => {
    const point = pointOf(viewer, event);
    const place = viewer.box && placeAt(viewer, point);
    if (!place || event.button !== 0) return;
    if (place.onBand)
      return selectGroup(viewer, place.row, event.ctrlKey || event.metaKey || event.shiftKey);
    viewer.cursor = {
      row: place.row ?? viewer.box.firstRow,
      column: place.column ?? viewer.box.firstColumn,
    };
    main.setPointerCapture(event.pointerId);
    const begun = viewer.scene.editing
      ? viewer.editing.press(place, event)
      : startDrag(viewer, place, event);
    drag = { ...begun, point, before: viewer.selection };
    keepFollowing(drag);
  });
  main.addEventListener("pointermove", (event) => {
    viewer.pointer = pointOf(viewer, event);
    if (drag) drag.point = viewer.pointer;
    viewer.redraw();
  });
  main.addEventListener("pointerup", () => {
    follow();
    if (drag?.end) drag.end(false);
    else if (drag && !drag.waits) viewer.commit();
    drag = null;
  });
  main.addEventListener("pointercancel", () => {
    if (drag) viewer.selection = drag.before; // a finger began to scroll
    drag?.end?.(true);
    drag = null;
  });
  for (const [target, name] of [
    [main, "pointerleave"],
    [scroller, "blur"],
  ]) {
    target.addEventListener(name, () => {
      viewer.pointer = viewer.hover = null;
      viewer.redraw();
    });
  }
  let turned = 0;
  main.addEventListener(
    "wheel",
    (event) => {
      if (!event.ctrlKey) return; // a pinch on a trackpad also arrives as Ctrl and the wheel
      event.preventDefault();
      turned += event.deltaY;
      if (Math.abs(turned) < 25) return;
      viewer.zoomBy(-Math.sign(turned), pointOf(viewer, event));
      turned = 0;
    },
    { passive: false },
  );
}

function listenToOverview(viewer) {
  const { overview } = viewer.parts;
  const move = (event) => {
    if (!viewer.box || !overview.hasPointerCapture(event.pointerId)) return;
    const { left, top, width, height } = overview.getBoundingClientRect();
    const { grid } = viewer;
    viewer.centre(
      ((event.clientY - top) / height) * grid.height,
      ((event.clientX - left) / width) * grid.width,
    );
  };
  overview.addEventListener("pointermove", move);
  overview.addEventListener("pointerdown", (event) => {
    overview.setPointerCapture(event.pointerId);
    move(event);
  });
}

function pressKey(viewer, event) {
  const { box, grid } = viewer;
  if (!box || event.altKey) return;
  // After scrolling by other means, the keys go on from what is in view.
  const cursor = {
    row: clamp(viewer.cursor.row, box.firstRow, box.stopRow - 1),
    column: clamp(viewer.cursor.column, box.firstColumn, box.stopColumn - 1),
  };
  const far = event.ctrlKey || event.metaKey;
  const [down, across] = [box.stopRow - box.firstRow - 1, box.stopColumn - box.firstColumn - 1];
  const step = {
    ArrowUp: [far ? -down : -1, 0],
    ArrowDown: [far ? down : 1, 0],
    ArrowLeft: [0, far ? -across : -1],
    ArrowRight: [0, far ? across : 1],
    PageUp: [-down, 0],
    PageDown: [down, 0],
    Home: [far ? -Infinity : 0, -Infinity],
    End: [far ? Infinity : 0, Infinity],
  }[event.key];
  const choose = (selection) => {
    viewer.selection = selection;
    viewer.commit();
  };
  const toggle = (place) =>
    choose(stretched(viewer, viewer.selection, place, place, holds(viewer, place)));
  const command = {
    r: () => toggle({ row: cursor.row }),
    c: () => toggle({ column: cursor.column }),
    n: () => viewer.goToMatch(viewer.match + (event.shiftKey ? -1 : 1)),
    escape: () => choose({ ids: new Set(), columns: new Set() }),
    "+": () => viewer.zoomBy(1),
    "=": () => viewer.zoomBy(1),
    "-": () => viewer.zoomBy(-1),
  }[event.key.toLowerCase()];
  const editing = viewer.scene.editing && viewer.editing;
  const edit = editing && editing.command(event, cursor);
  if (edit) edit();
  else if (step) {
    const row = clamp(cursor.row + step[0], 0, grid.height - 1);
    const column = clamp(cursor.column + step[1], 0, grid.width - 1);
    const from = step[1] ? { column: cursor.column } : { row: cursor.row };
    if (editing) editing.step(cursor, { row, column }, event.shiftKey);
    else if (event.shiftKey)
      choose(stretched(viewer, viewer.selection, from, { row, column }));
    viewer.pointAt(row, column);
  } else if (command && !far) command();
  else return;
  event.preventDefault();
  event.stopPropagation(); // R and C are also Streamlit's shortcuts
}
