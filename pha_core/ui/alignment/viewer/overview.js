// The strip that shows the whole alignment, with the window on it.

const SAMPLES = 3; // per pixel and direction, so that a large alignment is averaged, not speckled

function shrink({ grid, theme, scene }, width, height) {
  const colours = theme.styles.map(({ fill }) => channels(fill));
  const image = new ImageData(width, height);
  const picks = (pixels, cells) =>
    Int32Array.from(
      { length: pixels * SAMPLES },
      (_, at) => ((at + 0.5) * cells) / (pixels * SAMPLES),
    );
  const [columns, rows] = [picks(width, grid.width), picks(height, grid.height)];
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      let red = 0,
        green = 0,
        blue = 0;
      for (let down = y * SAMPLES; down < (y + 1) * SAMPLES; down++) {
        for (let across = x * SAMPLES; across < (x + 1) * SAMPLES; across++) {
          const colour = colours[grid.styles[rows[down] * grid.width + columns[across]]];
          red += colour[0];
          green += colour[1];
          blue += colour[2];
        }
      }
      image.data[at] = red / SAMPLES ** 2;
      image.data[at + 1] = green / SAMPLES ** 2;
      image.data[at + 2] = blue / SAMPLES ** 2;
      image.data[at + 3] = 255;
    }
  }
  const picture = new OffscreenCanvas(width, height);
  const context = picture.getContext("2d");
  context.putImageData(image, 0, 0);
  context.fillStyle = scene.highlight;
  for (const [row, column] of scene.matches) {
    context.fillRect((column * width) / grid.width, (row * height) / grid.height, 2, 2);
  }
  return picture;
}

function drawOverview(canvas, view, [cssWidth, cssHeight]) {
  const { box, grid, theme, scene, selection, trimmed } = view;
  const [width, height] = fitCanvas(canvas, cssWidth, cssHeight, box.ratio);
  if (view.miniature?.width !== canvas.width)
    view.miniature = shrink(view, canvas.width, canvas.height);
  const paint = new CanvasPainter(canvas, box.ratio);
  paint.context.drawImage(view.miniature, 0, 0);
  const [perColumn, perRow] = [width / grid.width, height / grid.height];
  for (const [columns, fill, opacity] of [
    [trimmed, trimmedColour(theme), 0.84],
    [selection.columns, scene.highlight, 0.6],
  ]) {
    for (const [start, stop] of columns.size
      ? runs(0, grid.width, (column) => columns.has(column))
      : []) {
      paint.rect(start * perColumn, 0, (stop - start) * perColumn, height, fill, opacity);
    }
  }
  const isSelected = (row) => selection.ids.has(scene.names[row]);
  for (const [start, stop] of selection.ids.size ? runs(0, grid.height, isSelected) : []) {
    paint.rect(0, start * perRow, 6, (stop - start) * perRow, scene.highlight);
  }
  const wide = clamp(((box.width - box.left) / box.cellWidth) * perColumn, 6, width);
  const high = clamp(((box.bottom - box.top) / box.cellHeight) * perRow, 6, height);
  const x = Math.min((box.shiftX / box.cellWidth) * perColumn, width - wide);
  const y = Math.min((box.shiftY / box.cellHeight) * perRow, height - high);
  paint.rect(0, 0, x, height, theme.paper, 0.35);
  paint.rect(x + wide, 0, width - x - wide, height, theme.paper, 0.35);
  outline(paint, x, y, wide, high, theme.ink);
}
