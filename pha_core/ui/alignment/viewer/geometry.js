// Where everything is, in CSS pixels. Cells are a whole number of device pixels wide and high.

const CELL_WIDTHS = [2, 3, 5, 8, 10, 13, 16, 20, 26];
const USUAL_ZOOM = 5;
const LONG_TAILS = 12; // columns before the consensus begins
const BAND = 16; // the group colours, left of the names
const LANES = { numbers: 20, mark: 9, letters: 20, track: 26, lane: 16 };

const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
const span = (from, to) =>
  Array.from({ length: Math.abs(to - from) + 1 }, (_, at) => Math.min(from, to) + at);

function measureBox(scene, zoom, ratio, left) {
  const whole = (size) => Math.max(1, Math.round(size * ratio)) / ratio;
  const size = CELL_WIDTHS[zoom];
  const lanesTop = LANES.numbers + (scene.ruler.reference === null ? 0 : LANES.letters);
  const marksTop = lanesTop + scene.lanes.length * LANES.lane;
  return {
    ratio,
    lanesTop,
    marksTop,
    left: whole(left),
    top: whole(marksTop + scene.marks.length * LANES.mark + 3),
    footer: LANES.letters + scene.tracks.length * LANES.track + 6,
    cellWidth: whole(size),
    cellHeight: whole(size * 1.4),
    letterSize: size < 8 ? 0 : Math.round(size * 0.96) + (size < 13),
  };
}

// The box at one scroll position and canvas size.
function placeBox(measures, scene, scrollLeft, scrollTop, width, height) {
  const { ratio, left, top, footer, cellWidth, cellHeight } = measures;
  const [shiftX, shiftY] = [scrollLeft, scrollTop].map((at) => Math.round(at * ratio) / ratio);
  const bottom = height - footer;
  const x = (column) => left + column * cellWidth - shiftX;
  const y = (row) => top + row * cellHeight - shiftY;
  const columnAt = (at) => clamp(Math.floor((at - left + shiftX) / cellWidth), 0, scene.width - 1);
  const rowAt = (at) =>
    clamp(Math.floor((at - top + shiftY) / cellHeight), 0, scene.names.length - 1);
  const [firstColumn, stopColumn] = [columnAt(left + 0.1), columnAt(width - 1) + 1];
  const [firstRow, stopRow] = [rowAt(top + 0.1), rowAt(bottom - 1) + 1];
  const right = Math.min(width, x(scene.width));
  const shown = { firstColumn, stopColumn, firstRow, stopRow, shiftX, shiftY };
  return { ...measures, ...shown, width, height, right, bottom, x, y, columnAt, rowAt };
}

// The stretches [start, stop) of first..stop that pass the test.
function runs(first, stop, passes) {
  const found = [];
  for (let at = first; at < stop; at++) {
    if (!passes(at)) continue;
    if (found.at(-1)?.[1] === at) found.at(-1)[1]++;
    else found.push([at, at + 1]);
  }
  return found;
}

const measurer = new OffscreenCanvas(1, 1).getContext("2d");

function textWidth(text, look) {
  measurer.font = fontOf(look);
  return measurer.measureText(text).width;
}

// Ids often differ only at the end, so a long one loses its middle.
function shortened(text, look, room) {
  if (text.length * look.size < room || textWidth(text, look) <= room) return text;
  const letters = [...text];
  for (let kept = Math.floor((letters.length * room) / textWidth(text, look)); kept > 1; kept--) {
    const tail = Math.floor(kept / 2);
    const short = `${letters.slice(0, kept - tail).join("")}…${letters.slice(-tail).join("")}`;
    if (textWidth(short, look) <= room) return short;
  }
  return "…";
}
