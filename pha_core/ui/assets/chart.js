// Draws a plotly figure, and redraws it in place. Streamlit's own element starts afresh whenever
// the figure changes, which is slower and loses the zoom.
const EXPAND = {
  width: 24,
  height: 24,
  path: "M3 3h7v2H5v5H3zM14 3h7v7h-2V5h-5zM3 14h2v5h5v2H3zM19 14h2v7h-7v-2h5z",
};

function loadPlotly(address) {
  return (window.phaPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: address });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => reject((window.phaPlotly = undefined));
    document.head.append(script);
  }));
}

// The page's font and colours, as defaults that the figure's own layout overrides.
function dress(layout, style, large) {
  const paper = style.backgroundColor;
  const text = style.color.replace(/rgb\((.*)\)/, "rgba($1, 0.75)");
  const size = large ? 17 : 12;
  const look = ((layout.template ??= {}).layout ??= {});
  look.font = { family: style.fontFamily, color: text, size };
  look.title = { font: { color: style.color, size: size + 3, weight: 600 }, x: 0, pad: { l: 4 } };
  look.legend = { font: { color: style.color, size }, valign: "top" };
  look.hoverlabel = { ...look.hoverlabel, bgcolor: paper, bordercolor: text, font: look.font };
  look.modebar = { bgcolor: paper, color: text, activecolor: style.color };
  look.paper_bgcolor = paper;
  look.margin = { pad: 6 };
  for (const axis of [(look.xaxis ??= {}), (look.yaxis ??= {})])
    Object.assign(axis, { ticks: "", title: { ...axis.title, font: { size: size + 1 } } });
  look.xaxis.showgrid = false;
  if (!large) return;
  const enlarge = (font) => ({ ...font, size });
  layout.font = enlarge(layout.font);
  for (const [name, part] of Object.entries(layout))
    if (/^[xy]axis/.test(name)) part.tickfont = enlarge(part.tickfont);
    else if (name === "legend") part.font = enlarge(part.font);
}

// Captions that begin at a share `x` of the plot run on into the margin where that is too narrow.
function makeRoom({ width, margin }, { x, pixels }) {
  margin.r = Math.max(margin.r, (pixels - (1 - x) * (width - margin.l)) / x);
}

class Chart {
  constructor(holder, plotly) {
    Object.assign(this, { holder, plotly, plot: holder.firstElementChild, revision: 0 });
    this.observer = new ResizeObserver(() => this.draw());
    this.observer.observe(holder);
    holder.addEventListener("transitionend", () => this.draw()); // a change of theme: see page.css
    holder.addEventListener("pha-save", () => plotly.downloadImage(this.plot, this.image()));
  }

  image() {
    const { width, height } = this.plot.layout;
    return { format: "svg", filename: this.data.fileName, width, height };
  }

  draw() {
    const { holder, plot, data } = this;
    const [width, height] = [holder.clientWidth, holder.clientHeight];
    const style = getComputedStyle(holder);
    const drawn = [data.figure, data.large, width, height, style.color].join();
    // While a page is being laid out, a chart can be too narrow to have an axis.
    if (width < 60 || !height || drawn === this.drawn) return;
    const figure = JSON.parse(data.figure);
    const layout = { ...figure.layout, width, height, selectionrevision: ++this.revision };
    if (layout.margin?.r) layout.margin.r = Math.min(layout.margin.r, 0.7 * width);
    if (layout.meta?.captions) makeRoom(layout, layout.meta.captions);
    dress(layout, style, data.large);
    if (data.selectable) layout.clickmode ??= "event+select";
    const listening = this.drawn !== undefined;
    this.drawn = drawn;
    // A redraw drops the lasso's outline, which plotly reports as an empty selection.
    this.redrawing = true;
    this.plotly
      .react(plot, figure.data, layout, (this.config ??= this.configure()))
      .finally(() => (this.redrawing = false));
    if (listening) return;
    plot.on("plotly_selected", (event) => event && this.select(event.points));
    // plotly cannot select a heat map's cells, so one that asks for it sends the clicked x and y.
    plot.on("plotly_click", ({ points: [{ data, x, y }] }) => {
      const send = () => Date.now() - this.doubled < 700 || this.select([{ customdata: [x, y] }]);
      if (data.meta?.clickable) setTimeout(send, 300);
    });
    plot.on("plotly_doubleclick", () => (this.doubled = Date.now())); // that only zooms out
  }

  configure() {
    const unwanted = ["autoScale2d", "zoomIn2d", "zoomOut2d", "sendChartToCloud", "toImage"];
    const click = () =>
      document.fullscreenElement ? document.exitFullscreen() : this.holder.requestFullscreen();
    return {
      displaylogo: false,
      showTips: false,
      modeBarButtonsToRemove: this.data.lasso ? unwanted : [...unwanted, "lasso2d", "select2d"],
      modeBarButtonsToAdd: [{ name: "Full screen", icon: EXPAND, click }],
    };
  }

  select(points) {
    const carried = points.map((point) => point.customdata).filter((each) => each !== undefined);
    if (this.data.selectable && !this.redrawing) this.send("selection", { carried });
  }

  remove() {
    this.observer.disconnect();
    this.plotly.purge(this.plot);
  }
}

// A chart's SVG button lies beside it, with the button for its data.
if (!window.phaSavesCharts) {
  window.phaSavesCharts = true;
  document.addEventListener("click", ({ target }) => {
    const frame = target.closest(".pha-save-svg")?.closest('[class*="st-key-chart-"]');
    frame?.querySelector(".pha-chart").dispatchEvent(new Event("pha-save"));
  });
}

export default function ({ data, parentElement, setTriggerValue }) {
  if (!data.figure) {
    const timer = setTimeout(() => loadPlotly(data.library), 1000); // the page comes first
    return () => clearTimeout(timer);
  }
  const holder = parentElement.querySelector(".pha-chart");
  loadPlotly(data.library).then((plotly) => {
    if (!holder.isConnected) return;
    holder.chart ??= new Chart(holder, plotly);
    Object.assign(holder.chart, { data, send: setTriggerValue }).draw();
  });
  return () => setTimeout(() => holder.isConnected || holder.chart?.remove());
}
