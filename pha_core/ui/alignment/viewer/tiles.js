// The cells on screen. Each letter and colour is drawn once, as a stamp; stamps are copied into
// tiles; and a frame is a few dozen tiles, however large the alignment is.

const TILE_PIXELS = 256;
const GAP = "-".charCodeAt(0);

function letterLook({ box, theme }) {
  return { size: box.letterSize, family: theme.mono, weight: 500, align: "center" };
}

class Tiles {
  constructor() {
    this.stamps = [];
    this.tiles = new Map();
  }

  stamp(view, style, letter, width, height) {
    const { box, theme } = view;
    this.pad ??= new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    const { pad } = this;
    pad.fillStyle = theme.styles[style].fill;
    pad.fillRect(0, 0, width, height);
    if (box.letterSize && letter === GAP) {
      const [margin, thickness] = [Math.round(width * 0.32), Math.max(1, Math.round(box.ratio))];
      pad.fillStyle = theme.gap;
      pad.fillRect(margin, Math.round((height - thickness) / 2), width - 2 * margin, thickness);
    } else if (box.letterSize) {
      pad.font = fontOf({ ...letterLook(view), size: box.letterSize * box.ratio });
      pad.textAlign = "center";
      pad.fillStyle = theme.styles[style].ink;
      const baseline = Math.round((height + pad.measureText("H").actualBoundingBoxAscent) / 2);
      pad.fillText(String.fromCharCode(letter), width / 2, baseline);
    }
    return new Uint32Array(pad.getImageData(0, 0, width, height).data.buffer);
  }

  paint(view, canvas, firstRow, firstColumn, width, height) {
    const { grid } = view;
    this.image ??= new ImageData(canvas.width, canvas.height);
    const [pixels, stride] = [new Uint32Array(this.image.data.buffer).fill(0), canvas.width];
    const rows = Math.min(canvas.height / height, grid.height - firstRow);
    const columns = Math.min(canvas.width / width, grid.width - firstColumn);
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const cell = (firstRow + row) * grid.width + firstColumn + column;
        const style = grid.styles[cell];
        const letter = grid.letters[cell];
        const stamp = (this.stamps[style * 128 + letter] ??= this.stamp(
          view,
          style,
          letter,
          width,
          height,
        ));
        for (let y = 0, from = 0; y < height; y++) {
          const to = (row * height + y) * stride + column * width;
          for (let x = 0; x < width; x++) pixels[to + x] = stamp[from++];
        }
      }
    }
    canvas.getContext("2d").putImageData(this.image, 0, 0);
  }

  draw(context, view) {
    const { box } = view;
    const [width, height] = [box.cellWidth, box.cellHeight].map((size) =>
      Math.round(size * box.ratio),
    );
    const [across, down] = [width, height].map((size) => Math.ceil(TILE_PIXELS / size));
    const capacity =
      2 * (context.canvas.width / TILE_PIXELS + 2) * (context.canvas.height / TILE_PIXELS + 2);
    for (let row = box.firstRow - (box.firstRow % down); row < box.stopRow; row += down) {
      for (
        let column = box.firstColumn - (box.firstColumn % across);
        column < box.stopColumn;
        column += across
      ) {
        const key = row * view.grid.width + column;
        let tile = this.tiles.get(key);
        if (!tile) {
          tile =
            this.tiles.size < capacity
              ? new OffscreenCanvas(across * width, down * height)
              : this.takeOldest();
          this.paint(view, tile, row, column, width, height);
        }
        this.tiles.delete(key); // a Map keeps its order, so this makes the tile the newest
        this.tiles.set(key, tile);
        context.drawImage(
          tile,
          Math.round(box.x(column) * box.ratio),
          Math.round(box.y(row) * box.ratio),
        );
      }
    }
  }

  takeOldest() {
    const [[key, tile]] = this.tiles;
    this.tiles.delete(key);
    return tile;
  }
}
