// Draws each chart from the JSON beside it.
for (const chart of document.querySelectorAll(".chart")) {
  const [source, { firstChild: plot }, button] = chart.children;
  const { data, layout } = JSON.parse(source.textContent);
  const image = { format: "svg", filename: chart.dataset.name };
  plot.style.height = `${layout.height ?? 420}px`;
  layout.font = { family: "system-ui, sans-serif", color: "#1c2530", ...layout.font };
  Plotly.newPlot(plot, data, layout, {
    responsive: true,
    displaylogo: false,
    modeBarButtonsToRemove: ["sendChartToCloud"],
    toImageButtonOptions: image,
  });
  button.addEventListener("click", () => Plotly.downloadImage(plot, image));
}
