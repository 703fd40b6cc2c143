// One picture of the window, on either painter.

function drawFrame(paint, view) {
  const { box, theme } = view;
  const [across, down] = [box.width - box.left, box.bottom - box.top];
  paint.rect(0, 0, box.width, box.height, theme.paper);
  paint.clip(box.left, box.top, across, down, () => {
    paint.cells(view);
    drawInsertions(paint, view);
    drawMoved(paint, view);
  });
  paint.clip(box.left, 0, across, box.height, () => {
    drawRuler(paint, view);
    drawLanes(paint, view);
    drawMarks(paint, view);
    drawTracks(paint, view);
    drawColumnStates(paint, view);
  });
  paint.clip(0, box.top, box.width, down, () => {
    drawNames(paint, view);
    drawGroups(paint, view);
    drawRowSelection(paint, view);
  });
  paint.clip(box.left, box.top, across, down, () => {
    drawBlock(paint, view);
    drawCursor(paint, view);
  });
  drawLaneNames(paint, view);
  paint.rect(0, box.top - 1, box.width, 1, theme.line);
  paint.rect(0, box.bottom, box.width, 1, theme.line);
}

function outline(paint, x, y, width, height, fill, thickness = 1.5) {
  paint.rect(x, y, width, thickness, fill);
  paint.rect(x, y + height - thickness, width, thickness, fill);
  paint.rect(x, y, thickness, height, fill);
  paint.rect(x + width - thickness, y, thickness, height, fill);
}

function drawLetters(paint, view, letters, y, look) {
  const { box, theme } = view;
  for (let column = box.firstColumn; box.letterSize && column < box.stopColumn; column++) {
    const letter = letters[column];
    const own = letter === "-" ? { fill: theme.gap } : look(column);
    paint.text(letter, box.x(column) + box.cellWidth / 2, y, { ...letterLook(view), ...own });
  }
}

function drawRuler(paint, view) {
  const { box, theme, scene } = view;
  const { numbers, letters, reference } = scene.ruler;
  const step = [5, 10, 20, 50].find((each) => each * box.cellWidth >= 70);
  const look = { size: 11, family: theme.sans, fill: theme.soft, align: "center" };
  const first = numbers.findIndex((number) => number !== null);
  for (let column = box.firstColumn; column < box.stopColumn; column++) {
    const [number, middle] = [numbers[column], box.x(column) + box.cellWidth / 2];
    if (number === null) continue;
    const labelled = number % step === 0 || (column === first && step - (number % step) > step / 3);
    const tick = labelled ? 4 : number % 5 === 0 ? 2 : 0;
    paint.rect(middle - 0.5, LANES.numbers - tick, 1, tick, theme.soft);
    const half = String(number).length * 3;
    const fits = middle - half >= box.left && middle + half <= box.width;
    if (labelled && fits) paint.text(String(number), middle, 9, look);
  }
  if (reference === null) return;
  drawLetters(paint, view, letters, LANES.numbers + LANES.letters / 2, () => ({ fill: theme.ink }));
}

function drawMarks(paint, { box, marks }) {
  marks.forEach(({ columns, shape, colour }, lane) => {
    const y = box.marksTop + (lane + 0.5) * LANES.mark;
    const half = Math.min(4.5, box.cellWidth / 2);
    for (let column = box.firstColumn; column < box.stopColumn; column++) {
      if (!columns.has(column)) continue;
      const x = box.x(column) + box.cellWidth / 2;
      const triangle = [
        [x - half * 0.8, y - 2.5],
        [x + half * 0.8, y - 2.5],
        [x, y + 3],
      ];
      const diamond = [
        [x - 4.5, y],
        [x, y - 4.5],
        [x + 4.5, y],
        [x, y + 4.5],
      ];
      paint.polygon(shape === "triangle" ? triangle : diamond, colour);
    }
  });
}

const trackTop = (box, number) => box.bottom + 2 + LANES.letters + number * LANES.track;

function drawTracks(paint, view) {
  const { box, theme, scene } = view;
  const conservation = scene.tracks[0].values;
  drawLetters(paint, view, scene.consensus, box.bottom + 2 + LANES.letters / 2, (column) =>
    conservation[column] >= 0.5 ? { fill: theme.ink } : { fill: mix(theme.paper, theme.ink, 0.5) },
  );
  const [tallest, spacing] = [LANES.track - 4, box.cellWidth >= 5 ? 1 : 0];
  scene.tracks.forEach(({ values, colour }, number) => {
    const base = trackTop(box, number) + LANES.track;
    paint.rect(
      box.left,
      base - tallest,
      box.right - box.left,
      tallest,
      mix(theme.paper, colour, 0.09),
    );
    for (let column = box.firstColumn; column < box.stopColumn; column++) {
      const height = (values[column] ?? 0) * tallest;
      paint.rect(box.x(column), base - height, box.cellWidth - spacing, height, colour);
    }
  });
}

function drawLaneNames(paint, { box, theme, scene }) {
  const look = { size: 12, family: theme.sans, fill: theme.soft, align: "end" };
  const label = (text, y, own) => paint.text(text, box.left - 8, y, { ...look, ...own });
  const { reference } = scene.ruler;
  label(reference === null ? "Column" : "Residue of", 10);
  if (reference !== null) {
    const own = { fill: theme.ink, weight: 600 };
    label(
      shortened(reference, { ...look, ...own }, box.left - 16),
      LANES.numbers + LANES.letters / 2,
      own,
    );
  }
  scene.lanes.forEach(({ name }, number) =>
    label(shortened(name, look, box.left - 16), laneTop(box, number) + LANES.lane / 2),
  );
  if (box.letterSize) label("Consensus", box.bottom + 2 + LANES.letters / 2);
  scene.tracks.forEach(({ name }, number) =>
    label(name, trackTop(box, number) + LANES.track / 2 + 2),
  );
}

function drawColumnStates(paint, { box, theme, scene, trimmed, selection }) {
  const stretches = (columns) =>
    runs(box.firstColumn - 1, box.stopColumn + 1, (column) => columns.has(column)).map(
      ([start, stop]) => [box.x(start), (stop - start) * box.cellWidth],
    );
  for (const [x, width] of stretches(trimmed)) {
    paint.rect(x, box.top, width, box.bottom - box.top, trimmedColour(theme), 0.84);
  }
  for (const [x, width] of stretches(selection.columns)) {
    paint.rect(x, 0, width, box.top, scene.highlight, 0.2);
    paint.rect(x, box.bottom, width, box.footer, scene.highlight, 0.14);
    outline(paint, x, 0, width, box.height, scene.highlight);
  }
}

const trimmedColour = (theme) => mix(theme.paper, theme.ink, 0.14);

function nameLook({ box, theme }) {
  return { size: clamp(box.letterSize, 9, 16), family: theme.sans, fill: theme.ink };
}

function drawNames(paint, view) {
  const { box, scene, selection, hover, shortNames } = view;
  const [look, x] = [nameLook(view), scene.groups.length ? BAND + 7 : 10];
  if (hover?.row !== undefined)
    paint.rect(0, box.y(hover.row), box.left, box.cellHeight, view.theme.ink, 0.08);
  for (let row = box.firstRow; row < box.stopRow; row++) {
    const name = scene.names[row];
    if (selection.ids.has(name))
      paint.rect(0, box.y(row), box.left, box.cellHeight, scene.highlight, 0.2);
    if (!box.letterSize) continue;
    const own = { ...look, weight: name === scene.ruler.reference ? 700 : 400 };
    paint.text(
      (shortNames[row] ??= shortened(name, own, box.left - x - 6)),
      x,
      box.y(row + 0.5) + 0.5,
      own,
    );
  }
}

function drawGroups(paint, { box, theme, scene, groupOfRow, groupsAreBlocks }) {
  if (!scene.groups.length) return;
  for (let number = groupOfRow[box.firstRow]; number <= groupOfRow[box.stopRow - 1]; number++) {
    const { start, stop, name, colour } = scene.groups[number];
    const [top, bottom] = [Math.max(box.y(start), box.top), Math.min(box.y(stop), box.bottom)];
    paint.rect(0, top, BAND, bottom - top, colour);
    if (groupsAreBlocks && start && box.letterSize) {
      paint.rect(0, box.y(start), BAND, 1, theme.paper);
      paint.rect(BAND, box.y(start), box.right - BAND, 1, theme.ink, 0.55);
    }
    const look = {
      size: 11,
      family: theme.sans,
      weight: 600,
      fill: inkOn(colour),
      align: "center",
    };
    const [middle, last] = [(top + bottom) / 2 + 0.5, name.split(" ").at(-1)];
    if (bottom - top < 11) continue;
    if (textWidth(name, look) + 8 <= bottom - top)
      paint.text(name, BAND / 2, middle, { ...look, upright: true });
    else if (textWidth(last, look) <= BAND - 2) paint.text(last, BAND / 2, middle, look);
  }
}

function drawRowSelection(paint, { box, scene, selection }) {
  const left = scene.groups.length ? BAND : 0;
  const isSelected = (row) => selection.ids.has(scene.names[row]);
  for (const [start, stop] of runs(box.firstRow - 1, box.stopRow + 1, isSelected)) {
    outline(
      paint,
      left,
      box.y(start),
      box.right - left,
      (stop - start) * box.cellHeight,
      scene.highlight,
    );
  }
}

function drawInsertions(paint, { box, theme, insertions }) {
  for (let row = box.firstRow; row < box.stopRow; row++) {
    for (const column of insertions.get(row)?.keys() ?? []) {
      if (column < box.firstColumn || column > box.stopColumn) continue;
      paint.rect(
        clamp(box.x(column) - 1, box.left, box.right - 2),
        box.y(row),
        2,
        box.cellHeight,
        theme.ink,
      );
    }
  }
}

function drawCursor(paint, { box, theme, hover }) {
  if (hover?.column === undefined) return;
  const x = box.x(hover.column);
  paint.rect(x, box.top, box.cellWidth, box.bottom - box.top, theme.ink, 0.1);
  if (hover.row === undefined) return;
  paint.rect(box.left, box.y(hover.row), box.right - box.left, box.cellHeight, theme.ink, 0.1);
  outline(paint, x - 1, box.y(hover.row) - 1, box.cellWidth + 2, box.cellHeight + 2, theme.ink);
}
