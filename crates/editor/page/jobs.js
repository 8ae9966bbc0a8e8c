// The card of a long job: its parameters, its lamps, its progress.

import { ask, poll } from './client.js';
import { button, byId, el, fill, spoken } from './dom.js';
import { form } from './fields.js';
import { rounded } from './math.js';
import { change, on, state, upAxis } from './state.js';

/** @import { Job, Lamp, Vector } from './types.js' */

const LAMP_COLOR = [255, 226, 180];
const LAMP_RANGE_METRES = 12;

const card = byId('job');
const progress = el('div', 'line pad');
const lampList = el('div');

/** @type {{job: Job, values: Record<string, unknown>}|null} */
let open = null;

/** Whether lamps are being placed, and so are to be seen. */
export const showsLamps = () => open?.job.takes_lamps === true;

async function start() {
  if (!open) return;
  await ask({ ask: 'start', job: open.job.name, values: open.values });
  poll();
}

/** Stores the lamps and shows what they do. @param {Lamp[]} lamps */
export async function setLamps(lamps) {
  await ask({ ask: 'lamps', lamps });
  drawLamps();
  start();
}

function placeLamps() {
  const point = (/** @type {Vector} */ place) => {
    const [{ metre, axes }, up] = [state.scene, upAxis()];
    const position = place.with(up, rounded(place[up] + 1.5 * metre * Math.sign(axes[up][1]), 0));
    setLamps([...state.status.lamps, { position, color: LAMP_COLOR, range: rounded(LAMP_RANGE_METRES * metre, 1) }]);
  };
  change({ question: { hint: 'Click the floor under each lamp. Esc ends.', point } });
}

/** @type {(lamp: Lamp, index: number) => HTMLElement} */
function lampRow(lamp, index) {
  const set = (/** @type {Partial<Lamp>} */ changed) =>
    setLamps(state.status.lamps.with(index, { ...state.status.lamps[index], ...changed }));
  const color = el('input', {
    type: 'color',
    value: `#${lamp.color.map((part) => part.toString(16).padStart(2, '0')).join('')}`,
  });
  color.onchange = () => set({ color: [1, 3, 5].map((at) => parseInt(color.value.slice(at, at + 2), 16)) });
  /** @type {(title: string, value: number, commit: (value: number) => unknown) => HTMLElement} */
  const number = (title, value, commit) => {
    const box = el('input', { type: 'number', title, value: String(value), onchange: () => commit(Number(box.value)) });
    return box;
  };
  const up = upAxis();
  const height = number('Height', lamp.position[up], (value) => set({ position: lamp.position.with(up, value) }));
  const remove = button({ icon: 'close', title: 'Remove the lamp', style: 'small' }, () =>
    setLamps(state.status.lamps.toSpliced(index, 1)),
  );
  const range = number('Range', lamp.range, (value) => set({ range: value }));
  return el(
    'div',
    'line pad',
    color,
    el('span', 'quiet', 'height'),
    height,
    el('span', 'quiet', 'range'),
    range,
    remove,
  );
}

const drawLamps = () => fill(lampList, ...state.status.lamps.map(lampRow));

function drawProgress() {
  if (!open) return;
  const running = state.status.job?.name === open.job.name ? state.status.job : null;
  const bar = progress.querySelector('progress');
  if (bar && running) return void (running.done && (bar.value = running.done));
  if (running)
    return void fill(
      progress,
      el('progress'),
      button({ text: 'Cancel', style: 'solid' }, () => ask({ ask: 'cancel' })),
    );
  const { job, values } = open;
  const reseed = () => {
    openJob(job, { ...values, seed: Math.floor(Math.random() * 1e6) });
    start();
  };
  fill(
    progress,
    job.takes_lamps && button({ text: 'Place lamps', icon: 'add', style: 'solid' }, placeLamps),
    job.parameters.some(({ name }) => name === 'seed') && button({ text: 'New seed', style: 'solid' }, reseed),
    el('span', 'grow'),
    button({ text: job.verb, style: 'primary' }, start),
  );
}

function close() {
  [open, card.hidden] = [null, true];
  change({ question: null });
}

/** @type {(job: Job, values?: Record<string, unknown>) => void} */
export function openJob(job, values = {}) {
  open = { job, values };
  const head = el('div', 'line', el('h3', 'grow', job.name), button({ icon: 'close', title: 'Close' }, close));
  fill(
    card,
    head,
    el('p', 'pad quiet', job.help),
    ...form(job.parameters, values),
    job.takes_lamps && drawLamps(),
    fill(progress),
  ).hidden = false;
  drawProgress();
  change({});
}

/** A job goes on when its card is closed, and the footer leads back to it. */
function drawFooter() {
  const running = state.status.job;
  const job = state.jobs.find(({ name }) => name === running?.name);
  Object.assign(byId('working'), {
    hidden: !running,
    textContent: running && `${spoken(running.name)} ${Math.floor(100 * running.done)}%`,
    onclick: () => job && open?.job.name !== job.name && openJob(job),
  });
}

export function showJobs() {
  let [source, wasRunning] = [-1, false];
  on(['status'], () => {
    const isRunning = state.status.job !== null;
    if (source !== state.status.source && open) close();
    if (isRunning || wasRunning) drawProgress();
    drawFooter();
    [source, wasRunning] = [state.status.source, isRunning];
  });
}
