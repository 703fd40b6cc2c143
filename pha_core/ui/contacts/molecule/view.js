// Browsers allow few WebGL contexts, so one viewer serves every visit to the page.
const kept = (window.phaMolecule ??= { frame: document.createElement("div") });

function point([x, y, z]) {
  return { x, y, z };
}

function load(viewer, data) {
  viewer.removeAllModels();
  viewer.removeAllShapes(); // or the view would be fitted round the last structure's rods too
  viewer.addModel(data.pdb, "pdb");
  viewer.zoomTo();
  viewer.zoom(1.25);
  kept.pdb = data.pdb;
}

function draw(viewer, data, { backgroundColor: paper, color: ink }) {
  const residue = (atom) => data.atomResidues[atom.serial - 1];
  const colorfunc = (atom) => data.colours[residue(atom)];
  viewer.removeAllShapes();
  viewer.removeAllLabels();
  viewer.setBackgroundColor(paper);
  // A cartoon needs the whole backbone; a file of C-alpha atoms gets a trace.
  viewer.setStyle({}, { cartoon: { colorfunc, style: data.traceOnly ? "trace" : undefined } });
  viewer.addStyle(
    { predicate: (atom) => data.selected.includes(residue(atom)) },
    { stick: { color: data.highlight, radius: 0.3 } },
  );
  const shapes = {};
  for (const { start, end, colour, radius } of data.rods) {
    shapes[colour] ??= viewer.addShape({ color: colour });
    shapes[colour].addCylinder({ start: point(start), end: point(end), color: colour, radius });
  }
  const look = { fontSize: 13, fontColor: paper, backgroundColor: ink, inFront: true };
  viewer.setHoverDuration(100);
  viewer.setHoverable(
    {},
    true,
    (atom) => viewer.addLabel(data.labels[residue(atom)], { ...look, position: atom }),
    () => viewer.removeAllLabels(),
  );
  viewer.render();
}

export default function ({ data, parentElement }) {
  const { frame } = kept;
  frame.className = "pha-molecule";
  if (frame.parentNode !== parentElement) parentElement.append(frame);

  function show() {
    try {
      kept.viewer ??= window["3Dmol"].createViewer(frame, { antialias: true });
    } catch {
      frame.textContent = "This browser cannot draw in 3-D (WebGL is off). The PyMOL script can.";
      return;
    }
    kept.viewer.resize();
    const style = getComputedStyle(frame);
    const state = JSON.stringify([data, style.color]);
    if (kept.state === state) return;
    kept.state = state;
    if (kept.pdb !== data.pdb) load(kept.viewer, data);
    draw(kept.viewer, data, style);
    frame.dataset.atoms = kept.viewer.selectedAtoms({}).length;
    frame.dataset.rods = data.rods.length;
  }

  frame.ontransitionend = () => kept.viewer && show(); // a change of theme: see page.css
  if (window["3Dmol"]) show();
  else window.addEventListener("pha-3dmol", show, { once: true });
  return () => window.removeEventListener("pha-3dmol", show);
}
