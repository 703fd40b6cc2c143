// Colours, and two painters with the same methods: one for the screen and one for SVG.

function channels(colour) {
  if (colour.startsWith("#")) return [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return colour
    .match(/[\d.]+/g)
    .slice(0, 3)
    .map(Number);
}

function mix(from, to, share) {
  const target = channels(to);
  const mixed = channels(from).map((value, at) => Math.round(value + (target[at] - value) * share));
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

function lightness(colour) {
  const [red, green, blue] = channels(colour);
  return (0.299 * red + 0.587 * green + 0.114 * blue) / 255;
}

const inkOn = (fill) => (lightness(fill) > 0.5 ? "#10161d" : "#ffffff");

function readTheme(root, canvas, palette) {
  const { backgroundColor: paper, color: ink, fontFamily: sans } = getComputedStyle(root);
  const styles = palette.map(({ colour, strength, faint_letter }) => {
    const fill = mix(paper, colour, strength);
    return { fill, ink: mix(fill, inkOn(fill), faint_letter ? 0.58 : 0.96) };
  });
  const shade = (share) => mix(paper, ink, share);
  const mono = getComputedStyle(canvas).fontFamily;
  return { paper, ink, soft: shade(0.68), gap: shade(0.25), line: shade(0.15), sans, mono, styles };
}

const fontOf = ({ size, family, weight = 400 }) => `${weight} ${size}px ${family}`;

// Sizes a canvas to whole device pixels, so that nothing on it is resampled.
function fitCanvas(canvas, width, height, ratio) {
  const [wide, high] = [width, height].map((size) => Math.max(1, Math.floor(size * ratio)));
  if (canvas.width !== wide || canvas.height !== high)
    Object.assign(canvas, { width: wide, height: high });
  return [wide / ratio, high / ratio];
}

class CanvasPainter {
  constructor(canvas, ratio, tiles) {
    Object.assign(this, { ratio, tiles, context: canvas.getContext("2d", { alpha: false }) });
    this.context.textBaseline = "middle";
  }

  snap(x, y, width, height) {
    const [left, top, right, bottom] = [x, y, x + width, y + height].map((at) =>
      Math.round(at * this.ratio),
    );
    return [left, top, Math.max(right - left, 1), Math.max(bottom - top, 1)];
  }

  rect(x, y, width, height, fill, opacity = 1) {
    if (width <= 0 || height <= 0) return;
    this.context.fillStyle = fill;
    this.context.globalAlpha = opacity;
    this.context.fillRect(...this.snap(x, y, width, height));
    this.context.globalAlpha = 1;
  }

  polygon(points, fill) {
    this.context.beginPath();
    for (const [x, y] of points) this.context.lineTo(x * this.ratio, y * this.ratio);
    this.context.fillStyle = fill;
    this.context.fill();
  }

  text(text, x, y, look) {
    const { context, ratio } = this;
    const font = fontOf({ ...look, size: look.size * ratio });
    if (font !== this.font) context.font = this.font = font;
    context.fillStyle = look.fill;
    context.textAlign = look.align ?? "start";
    const [left, top] = [Math.round(x * ratio), Math.round(y * ratio)];
    if (!look.upright) return context.fillText(text, left, top);
    context.setTransform(0, -1, 1, 0, left, top);
    context.fillText(text, 0, 0);
    context.resetTransform();
  }

  clip(x, y, width, height, draw) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(...this.snap(x, y, width, height));
    this.context.clip();
    draw();
    this.context.restore();
    this.font = null;
  }

  cells(view) {
    this.tiles.draw(this.context, view);
  }
}

class SvgPainter {
  constructor(width, height) {
    this.root = this.parent = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    const size = { width, height, viewBox: `0 0 ${width} ${height}` };
    for (const [name, value] of Object.entries(size)) this.root.setAttribute(name, value);
    this.clips = 0;
  }

  add(tag, attributes, parent = this.parent) {
    const element = parent.appendChild(document.createElementNS(this.root.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) {
      element.setAttribute(name, typeof value === "number" ? +value.toFixed(2) : value);
    }
    return element;
  }

  rect(x, y, width, height, fill, opacity = 1) {
    if (width <= 0 || height <= 0) return;
    const blend = opacity < 1 ? { opacity } : { "shape-rendering": "crispEdges" };
    this.add("rect", { x, y, width, height, fill, ...blend });
  }

  polygon(points, fill) {
    this.add("polygon", { points: points.join(" "), fill });
  }

  text(text, x, y, { fill, size, family, weight = 400, align = "start", upright }) {
    const turn = upright ? { transform: `rotate(-90 ${x} ${y})` } : {};
    const font = { "font-size": size, "font-family": family, "font-weight": weight };
    const anchor = align === "center" ? "middle" : align;
    const element = this.add("text", {
      x,
      y: y + size * 0.3,
      fill,
      "text-anchor": anchor,
      ...font,
      ...turn,
    });
    element.textContent = text.replace(/[\x00-\x1f\ufffe\uffff]/g, "\ufffd"); // XML cannot hold these
  }

  clip(x, y, width, height, draw) {
    const [id, outer] = [`clip${this.clips++}`, this.parent];
    this.add("rect", { x, y, width, height }, this.add("clipPath", { id }));
    this.parent = this.add("g", { "clip-path": `url(#${id})` });
    draw();
    this.parent = outer;
  }

  cells(view) {
    const { box, theme, grid } = view;
    for (let row = box.firstRow; row < box.stopRow; row++) {
      const [y, at] = [box.y(row), row * grid.width];
      const letters = new Map();
      for (let start = box.firstColumn, column = start; column < box.stopColumn; column++) {
        const style = grid.styles[at + column];
        const letter = String.fromCharCode(grid.letters[at + column]);
        const ink = letter === "-" ? theme.gap : theme.styles[style].ink;
        if (!letters.has(ink)) letters.set(ink, []);
        letters.get(ink).push([letter, +(box.x(column) + box.cellWidth / 2).toFixed(2)]);
        if (column + 1 < box.stopColumn && grid.styles[at + column + 1] === style) continue;
        const width = (column + 1 - start) * box.cellWidth;
        if (style) this.rect(box.x(start), y, width, box.cellHeight, theme.styles[style].fill);
        start = column + 1;
      }
      for (const [fill, placed] of box.letterSize ? letters : []) {
        const [text, places] = [
          placed.map(([letter]) => letter).join(""),
          placed.map(([, x]) => x).join(" "),
        ];
        this.text(text, places, y + box.cellHeight / 2, { ...letterLook(view), fill });
      }
    }
  }

  toBlob() {
    return new Blob([new XMLSerializer().serializeToString(this.root)], { type: "image/svg+xml" });
  }
}
