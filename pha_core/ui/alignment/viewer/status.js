// The words around the canvas. Users' text is only ever set as textContent.

const HINT = "Point at a residue to read it. Drag over names, the ruler or the cells to select.";
const counted = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function describeCell({ grid, scene, insertions, moved }, row, column) {
  const [first, inserted] = [row * grid.width, insertions.get(row) ?? new Map()];
  let position = 0;
  for (let at = 0; at <= column; at++)
    position += (grid.letters[first + at] !== GAP) + (inserted.get(at) ?? 0);
  const own = scene.ownNumbers[row] ?? 1;
  const number = Array.isArray(own) ? own[position - 1] : own + position - 1;
  const letter = grid.letters[first + column];
  const sure = letter !== GAP && grid.confidence.length;
  const after = column + 1 === scene.width && inserted.get(scene.width);
  return [
    letter === GAP ? "gap" : `${String.fromCharCode(letter)}${number}`,
    sure && `residue confidence ${(grid.confidence[first + column] / 100).toFixed(2)}`,
    moved.get(row)?.some(([start, stop]) => column >= start && column < stop) && "moved",
    inserted.has(column) && `${counted(inserted.get(column), "residue")} inserted before`,
    after && `${counted(after, "residue")} inserted after`,
  ];
}

function describeColumn(view, column) {
  const { scene, marks, trimmed, hover } = view;
  const [lanes, onCell] = [describeLanes(view, column), hover.row !== undefined];
  const { reference, numbers, letters } = scene.ruler;
  const inReference =
    reference !== null &&
    numbers[column] !== null &&
    ` (reference ${letters[column]}${numbers[column]})`;
  const measured = scene.tracks.filter(({ values }) => values[column] !== null);
  return [
    `column ${column + 1}${inReference || ""}`,
    ...(onCell ? [] : lanes),
    ...measured.map(({ name, values }) => `${name.toLowerCase()} ${values[column].toFixed(2)}`),
    ...marks.filter(({ columns }) => columns.has(column)).map(({ name }) => name),
    trimmed.has(column) && "trimmed",
    ...(onCell ? lanes : []),
  ];
}

function describe(view) {
  const { hover, scene, selection, groupOfRow } = view;
  if (!hover) {
    if (scene.editing) return "Point at a residue to read it.";
    const { ids, columns } = selection;
    const chosen = [
      ids.size && counted(ids.size, "sequence"),
      columns.size && counted(columns.size, "column"),
    ];
    const listed = chosen.filter(Boolean).join(" and ");
    return listed ? `${listed} selected. Shift extends, Ctrl or ⌘ adds, Esc clears.` : HINT;
  }
  const { row, column } = hover;
  const [hasRow, hasColumn] = [row !== undefined, column !== undefined];
  const facts = [
    hasRow && scene.names[row],
    hasRow && !hasColumn && scene.groups[groupOfRow[row]]?.name,
    hasRow && hasColumn && describeCell(view, row, column),
    hasColumn && describeColumn(view, column),
  ];
  return facts.flat().filter(Boolean).join(" · ");
}

function showStatus(parts, view) {
  const { box, scene, hover, match, zoom } = view;
  setText(parts.status, describe(view));
  parts.status.classList.toggle("hint", !hover);
  setText(parts.size, `${counted(scene.names.length, "row")}, ${counted(scene.width, "column")}`);
  setText(parts.range, `Columns ${box.firstColumn + 1}–${box.stopColumn} in view`);
  parts.matches.hidden = !scene.matches.length;
  const total = `${scene.moreMatches ? "the first " : ""}${scene.matches.length.toLocaleString("en")}`;
  setText(parts["match-count"], `Match ${match + 1} of ${total}`);
  parts.smaller.disabled = zoom === 0;
  parts.larger.disabled = zoom === CELL_WIDTHS.length - 1;
}

function showLegend(legend, { scene, theme }) {
  const entries = [
    ...scene.palette.map(({ label }, style) => [label, "square", theme.styles[style].fill]),
    ...scene.marks.map(({ name, shape, colour }) => [name, shape, colour]),
    [scene.trimmed.length && "trimmed", "square", trimmedColour(theme)],
    [scene.moved.length && "moved or added in editing", "underline", theme.ink],
    [scene.insertions.length && "inserted residues, in no column", "bar", theme.ink],
  ];
  legend.replaceChildren();
  for (const [label, shape, colour] of entries.filter(([label]) => label)) {
    const sample = Object.assign(document.createElement("i"), { className: shape });
    sample.style.background = colour;
    legend.appendChild(document.createElement("span")).append(sample, label);
  }
}
