// A chart's SVG button presses the chart's own export button, which plotly shows only on hover.
if (!window.phaSavesCharts) {
  window.phaSavesCharts = true;
  document.addEventListener("click", (event) => {
    const chart = event.target.closest(".pha-save-svg")?.closest('[class*="st-key-chart-"]');
    chart?.querySelector('.modebar-btn[data-title^="Download plot"]')?.click();
  });
}
