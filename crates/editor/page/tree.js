// The objects of the level by kind. Only the rows in sight are in the document, as there can be a hundred thousand.

import { choose } from './commands.js';
import { button, byId, el, fill, icon, spoken } from './dom.js';
import { change, isShown, on, selectedAddresses, state } from './state.js';

/** @import { Entry } from './types.js' */
/** @typedef {{key: string, depth: number, kind: string, entry?: Entry, parent?: Branch, children: Branch[]}} Branch */

const ROW_HEIGHT = 24;

const search = el('input', {
  type: 'search',
  id: 'search',
  placeholder: 'Search objects',
  ariaLabel: 'Search objects',
});
const list = el('div', { role: 'tree' });
/** Holds the heading of the kind that is being scrolled through. */
const pinned = el('div', 'pinned');
const scroller = el('div', 'scroller', pinned, list);

/** @type {Set<string>} */
const expanded = new Set();
/** @type {Map<string, Branch>} */
let branches = new Map();
/** @type {Branch[]} */
let rows = [];
let revealed = '';
let frame = () => {};

function grow() {
  branches = new Map();
  const heading = (/** @type {string} */ kind) => {
    const key = `#${kind}`;
    if (!branches.has(key)) branches.set(key, { key, depth: 0, kind, children: [] });
    return /** @type {Branch} */ (branches.get(key));
  };
  for (const entry of state.entries) {
    // The only one of its kind needs no heading.
    if (entry.address === entry.kind) {
      branches.set(entry.address, { key: entry.address, depth: 0, kind: entry.kind, entry, children: [] });
      continue;
    }
    const parent = branches.get(entry.address.split('/').slice(0, -2).join('/')) ?? heading(entry.kind);
    const branch = { key: entry.address, depth: parent.depth + 1, kind: entry.kind, entry, parent, children: [] };
    parent.children.push(branch);
    branches.set(branch.key, branch);
  }
  for (const kind of drawnKinds()) if (!branches.has(kind)) heading(kind);
  arrange();
}

/** What can be hidden though it is no object: walls, the sky, a layer of tiles. */
function drawnKinds() {
  const { parts, scene } = state;
  if (scene.tiles)
    return new Set(
      parts
        .all('layer')
        .filter(({ blocks, kind }) => blocks.length && !state.overlays?.includes(kind))
        .map(({ kind }) => kind),
    );
  return new Set(
    parts
      .all('node')
      .filter(({ overlay }) => !overlay)
      .map(({ kinds }) => kinds[0]),
  );
}

function arrange() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (/** @type {Branch} */ { entry }) => {
    const text = entry ? `${entry.address} ${entry.name}`.toLowerCase() : '';
    return words.every((word) => text.includes(word));
  };
  /** @type {(branch: Branch) => Branch[]} */
  const unfold = (branch) => [branch, ...(expanded.has(branch.key) ? branch.children.flatMap(unfold) : [])];
  const all = [...branches.values()];
  rows = words.length ? all.filter(matches) : all.filter(({ depth }) => depth === 0).flatMap(unfold);
  draw();
}

/** @param {Branch} branch */
function toggle({ key }) {
  if (!expanded.delete(key)) expanded.add(key);
  arrange();
}

/** @param {Branch} branch */
function headingCells({ kind, children }) {
  const isolate = () => change({ isolatedKind: state.isolatedKind === kind ? null : kind }, 'visibility');
  const hide = () => {
    if (!state.hiddenKinds.delete(kind)) state.hiddenKinds.add(kind);
    change({ isolatedKind: null }, 'visibility');
  };
  return [
    el('span', 'grow', spoken(kind), children.length > 1 && el('span', 'quiet', `\u2002${children.length}`)),
    button({ icon: 'target', title: `Isolate ${kind}`, style: 'small', pressed: state.isolatedKind === kind }, isolate),
    button({ icon: 'eye', title: `Hide ${kind}`, style: 'small', pressed: state.hiddenKinds.has(kind) }, hide),
  ];
}

/** @type {(branch: Branch, selected: Set<string>) => HTMLElement} */
function row(branch, selected) {
  const { key, kind, entry, depth, children } = branch;
  const twist = el(
    'span',
    `twist ${expanded.has(key) ? 'open' : ''}`,
    children.length > 0 && !search.value && icon('chevron'),
  );
  twist.onclick = (event) => {
    event.stopPropagation();
    toggle(branch);
  };
  const id = search.value
    ? key
    : key
        .split('/')
        .slice(depth > 1 || !entry?.name ? -2 : -1)
        .join(' ');
  const cells = entry
    ? [
        el(
          'span',
          { className: 'grow', title: key },
          el('span', depth ? 'quiet' : '', `${depth ? id : spoken(key)}\u2002`),
          el('span', depth ? '' : 'quiet', entry.name),
        ),
      ]
    : headingCells(branch);
  const className = `row ${selected.has(key) ? 'chosen' : ''} ${entry || isShown([kind]) ? '' : 'off'}`;
  const element = el('div', { className, role: 'treeitem' }, twist, ...cells);
  element.style.paddingLeft = `${8 + (search.value ? 0 : depth) * 12}px`;
  element.dataset.key = key;
  // The first click of two rebuilds the row, so no `dblclick` would come.
  element.onclick = (event) => (!entry ? toggle(branch) : event.detail === 2 ? frame() : choose(key, event));
  return element;
}

function draw() {
  list.style.height = `${rows.length * ROW_HEIGHT}px`;
  const first = Math.floor(scroller.scrollTop / ROW_HEIGHT);
  const inSight = rows.slice(first, first + Math.ceil(innerHeight / ROW_HEIGHT));
  const selected = new Set(selectedAddresses());
  fill(list, ...inSight.map((branch) => row(branch, selected))).style.paddingTop = `${first * ROW_HEIGHT}px`;
  const heading = !search.value && rows[first]?.depth > 0 && rows.slice(0, first).findLast(({ depth }) => depth === 0);
  fill(pinned, heading && row(heading, selected));
}

/** Unfolds and scrolls to an object that has just been selected. */
function reveal() {
  const branch = branches.get(state.selection[0]?.address);
  if (!branch || branch.key === revealed) return draw();
  revealed = branch.key;
  for (let above = branch.parent; above; above = above.parent) expanded.add(above.key);
  arrange();
  const top = rows.indexOf(branch) * ROW_HEIGHT;
  const { scrollTop, clientHeight } = scroller;
  if (top >= 0 && (top < scrollTop + ROW_HEIGHT || top + ROW_HEIGHT > scrollTop + clientHeight))
    scroller.scrollTop = top - clientHeight / 2;
}

/** @param {() => void} frameSelection What a double click does. */
export function showTree(frameSelection) {
  frame = frameSelection;
  fill(byId('objects'), el('h3', {}, 'Objects'), el('div', 'pad', search), scroller);
  search.oninput = arrange;
  scroller.onscroll = draw;
  on(['level'], () => {
    expanded.clear();
    revealed = '';
  });
  on(['outline'], grow);
  on(['outline', 'selection', 'visibility'], reveal);
}
