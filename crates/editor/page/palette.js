// The palette of a tile map, and the brush that is chosen in it.

import { send } from './backend.js';
import { showOverlay } from './commands.js';
import { button, byId, el, fill, follow, spoken } from './dom.js';
import { clamp } from './math.js';
import { change, on, state } from './state.js';

/** @import { PalettePage, Vector } from './types.js' */

const panel = byId('palette');
const frame = el('div', 'frame');

/** @type {(PalettePage & {canvas: HTMLCanvasElement})[]} */
let pages = [];

/** A rectangle of swatches on a page, and the layer that they go on. */
const chosen = { page: 0, corner: [0, 0], size: [1, 1], layer: '' };

/** The overlay that is on only because its page is. @type {string|null} */
let borrowedOverlay = null;

/** What the tools paint with; `null` until there is a palette. */
export function brush() {
  const page = pages[chosen.page];
  if (!page) return null;
  const { corner, size, layer } = chosen;
  const wrap = (/** @type {Vector} */ offset, /** @type {number} */ axis) =>
    corner[axis] + (((offset[axis] % size[axis]) + size[axis]) % size[axis]);
  const swatchAt = (/** @type {Vector} */ offset) => wrap(offset, 1) * page.columns + wrap(offset, 0);
  return {
    size,
    layer,
    /** The value for a cell this far from where the stroke began. @param {Vector} offset */
    valueAt: (offset) => page.values[swatchAt(offset)],
    /** As the server takes it. */
    swatch: { page: chosen.page, swatch: swatchAt([0, 0]), layer },
  };
}

/** @type {(page: number, swatch: number) => void} */
export function takeSwatch(page, swatch) {
  const { columns, layers, overlay } = pages[page];
  const layer = layers.includes(chosen.layer) ? chosen.layer : layers[0];
  Object.assign(chosen, { page, layer, corner: [swatch % columns, Math.floor(swatch / columns)], size: [1, 1] });
  if (borrowedOverlay !== overlay) {
    if (borrowedOverlay) showOverlay(borrowedOverlay, false);
    borrowedOverlay = overlay && !state.overlays?.includes(overlay) ? overlay : null;
    if (borrowedOverlay) showOverlay(borrowedOverlay, true);
  }
  draw();
  frame.scrollIntoView({ block: 'nearest' });
}

/** Turns to the pencil, unless another tool that paints is in hand. */
export function takeUpBrush() {
  if (!['rectangle', 'fill'].includes(state.tool)) change({ tool: 'pencil' });
}

function placeFrame() {
  const { columns, values } = pages[chosen.page];
  const counts = [columns, Math.ceil(values.length / columns)];
  const [left, top, width, height] = [...chosen.corner, ...chosen.size].map(
    (cells, index) => `${(100 * cells) / counts[index % 2]}%`,
  );
  Object.assign(frame.style, { left, top, width, height });
}

/** Dragging takes several tiles as a stamp. @param {PointerEvent} start */
function pickFromSheet(start) {
  const { canvas, columns, values } = pages[chosen.page];
  const cellAt = (/** @type {PointerEvent} */ { clientX, clientY }) => {
    const { left, top, width } = canvas.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top].map((pixels) => Math.floor((pixels * columns) / width));
    return [clamp(x, 0, columns - 1), clamp(y, 0, Math.ceil(values.length / columns) - 1)];
  };
  const from = cellAt(start);
  const stretch = (/** @type {PointerEvent} */ event) => {
    chosen.corner = cellAt(event).map((to, axis) => Math.min(to, from[axis]));
    chosen.size = cellAt(event).map((to, axis) => Math.abs(to - from[axis]) + 1);
    placeFrame();
  };
  stretch(start);
  follow(start, stretch);
  takeUpBrush();
}

function draw() {
  const page = pages[chosen.page];
  panel.hidden = !page;
  if (!page) return;
  const tabs = pages.map(({ name, overlay }, index) =>
    button({ text: name, pressed: index === chosen.page }, () => {
      takeUpBrush();
      takeSwatch(index, overlay ? 1 : 0);
    }),
  );
  const options = page.layers.map(
    (name, index) => new Option(index ? spoken(name) : 'Its usual layer', name, false, name === chosen.layer),
  );
  const layers = el('select', { ariaLabel: 'Layer', onchange: () => (chosen.layer = layers.value) }, ...options);
  const sheet = el('div', { className: 'sheet', onpointerdown: pickFromSheet }, page.canvas, frame);
  // Shadows would run into each other without lines between them.
  sheet.classList.toggle('ruled', page.overlay !== null);
  sheet.style.setProperty('--columns', String(page.columns));
  const choice = options.length > 1 && el('div', 'line pad', el('span', 'quiet', 'Paint on'), layers);
  fill(panel, el('div', 'line wrap tabs', ...tabs), choice, el('div', 'scroller', sheet));
  placeFrame();
}

async function load() {
  const answer = state.scene.tiles && state.status.editable ? await send({ ask: 'palette' }) : null;
  pages = (answer?.palette ?? []).map((page) => {
    const { width, height } = page;
    const canvas = el('canvas', { width, height });
    canvas
      .getContext('2d')
      ?.putImageData(new ImageData(new Uint8ClampedArray(answer?.bytes(page.pixels) ?? []), width), 0, 0);
    return { ...page, canvas };
  });
  if (pages.length) takeSwatch(0, 0);
  else draw();
}

export function showPalette() {
  let loadedFor = '';
  // An event's pages need the room.
  on(['selection', 'tools'], () =>
    panel.classList.toggle('folded', state.tool === 'select' && state.selection.length > 0),
  );
  // The facts of a level name its tileset, and change with little else.
  on(['outline'], () => {
    const key = JSON.stringify([state.status.source, state.about.facts]);
    if (key !== loadedFor) load();
    loadedFor = key;
  });
}
