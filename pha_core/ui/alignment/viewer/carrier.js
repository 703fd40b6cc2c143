// Hands an alignment's cells to the viewer, whichever of the two is drawn first.
const KEY_LENGTH = 64;

export default function ({ data, key }) {
  const delivered = (globalThis.phaDeliveredCells ??= new Map());
  const cellsKey = new TextDecoder().decode(data.subarray(0, KEY_LENGTH));
  delivered.set(key, { cellsKey, planes: data.subarray(KEY_LENGTH) });
  globalThis.dispatchEvent(new Event("pha-cells"));
  return () => delivered.delete(key);
}
