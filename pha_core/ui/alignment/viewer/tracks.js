// The tracks of annotation between the ruler and the rows.

const laneTop = (box, number) => box.lanesTop + number * LANES.lane;

function drawLanes(paint, view) {
  const { box, scene } = view;
  scene.lanes.forEach((lane, number) => {
    const middle = laneTop(box, number) + LANES.lane / 2;
    const spans = lane.spans.filter(([from, to]) => to > box.firstColumn && from < box.stopColumn);
    LANE_PAINTERS[lane.kind](paint, view, { ...lane, spans }, middle);
  });
}

// Beside a mark or inside a box, as far as there is room before `limit`.
function drawLaneLabel(paint, { theme }, label, x, limit, y) {
  const look = { size: 11, family: theme.sans, fill: theme.ink };
  let letters = [...label].slice(0, 60);
  const text = () => letters.join("") + (letters.length < [...label].length ? "…" : "");
  while (letters.length && textWidth(text(), look) > limit - x) letters.pop();
  if (letters.length > 2 || text() === label) paint.text(text(), x, y + 0.5, look);
}

const LANE_PAINTERS = {
  structure(paint, { box, theme }, { spans }, y) {
    for (const [start, stop, state, colour] of spans) {
      const [left, right] = [box.x(start), box.x(stop)];
      if (state === "helix") {
        const steps = Math.max(2, Math.round((right - left) / 5));
        const wave = (at) => [left + ((right - left) * at) / steps, y + (at % 2 ? -3 : 3)];
        const along = (shift) => span(0, steps).map((at) => [wave(at)[0], wave(at)[1] + shift]);
        paint.polygon([...along(-2.5), ...along(2.5).reverse()], colour);
      } else if (state === "strand") {
        const neck = Math.max(left, right - 8);
        const upper = [
          [left, -2.5],
          [neck, -2.5],
          [neck, -6],
        ];
        const lower = upper.map(([x, up]) => [x, -up]).reverse();
        const points = [...upper, [right, 0], ...lower].map(([x, up]) => [x, y + up]);
        paint.polygon(points, colour);
      } else {
        const thickness = state === "turn" ? 3 : 1;
        paint.rect(left, y - thickness / 2, right - left, thickness, theme.soft);
      }
    }
  },

  values(paint, { box, theme }, { values, colour }, y) {
    const [tallest, width] = [LANES.lane - 3, box.cellWidth - (box.cellWidth >= 5)];
    for (let column = box.firstColumn; column < box.stopColumn; column++) {
      if (values[column] === null) continue;
      const [x, height] = [box.x(column), values[column] * tallest];
      paint.rect(x, y - tallest / 2, width, tallest, mix(theme.paper, colour, 0.14));
      paint.rect(x, y + tallest / 2 - height, width, height, colour);
    }
  },

  letters(paint, view, { letters }, y) {
    const size = Math.min(view.box.letterSize, LANES.lane - 2);
    drawLetters(paint, view, letters, y, () => ({ fill: view.theme.soft, size }));
  },

  spans(paint, view, { spans, colour }, y) {
    const { box } = view;
    for (const [start, stop] of spans) {
      const width = (stop - start) * box.cellWidth - 1;
      paint.rect(box.x(start), y - 6.5, width, 13, colour, 0.3);
      outline(paint, box.x(start), y - 6.5, width, 13, colour, 1);
    }
    spans.forEach(([start, stop, label], at) => {
      const limit = Math.min(box.x(Math.min(stop, spans[at + 1]?.[0] ?? stop)), box.width);
      drawLaneLabel(paint, view, label, Math.max(box.x(start), box.left) + 4, limit - 3, y);
    });
  },

  marks(paint, view, { spans, colour }, y) {
    const { box } = view;
    const half = clamp(box.cellWidth / 2, 2.5, 5.5);
    let reached = 0;
    spans.forEach(([start, stop, label], at) => {
      for (const column of span(Math.max(start, box.firstColumn), Math.min(stop, box.stopColumn) - 1)) {
        const x = box.x(column + 0.5);
        const corners = [
          [x - half, y - 4.5],
          [x + half, y - 4.5],
          [x, y + 5],
        ];
        paint.polygon(corners, colour);
      }
      reached = Math.max(reached, stop);
      const limit = at + 1 < spans.length ? box.x(spans[at + 1][0]) : box.right;
      drawLaneLabel(paint, view, label, box.x(reached) + 2, limit - 4, y);
    });
  },
};

function describeLanes({ scene }, column) {
  return scene.lanes.map(({ name, spans, values, letters }) => {
    const here = spans.filter(([start, stop]) => start <= column && column < stop);
    const labels = [...new Set(here.map(([, , label]) => label))].filter(Boolean).join("; ");
    const said = values?.[column]?.toFixed(2) ?? letters[column]?.trim() ?? labels;
    return said ? `${name}: ${said}` : here.length > 0 && name;
  });
}
