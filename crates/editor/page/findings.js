// What is wrong with the level: a count in the footer, and a list that leads to each object.

import { isOffline } from './backend.js';
import { edit } from './client.js';
import { goTo, select } from './commands.js';
import { button, byId, el, fill, prose, spoken } from './dom.js';
import { on, state } from './state.js';

/** @import { Finding } from './types.js' */

const SEVERITIES = ['error', 'warning', 'hint'];
const MOST_ROWS = 500;

const panel = byId('findings');

export const toggleFindings = () => (panel.hidden = !panel.hidden);

/** @type {(finding: Finding, frame: () => void) => HTMLElement} */
function row({ severity, code, message, advice, address, also = [], count, fix }, frame) {
  const places = [address, ...also.map((place) => place.address)].flatMap((place) => place ?? []);
  return el(
    'div',
    { className: 'finding', title: code },
    el('span', `severity ${severity}`, spoken(severity)),
    el('span', 'grow', ...prose(message), advice && el('div', 'quiet', ...prose(advice))),
    address && button({ text: address, style: 'link' }, () => goTo(address).then(frame)),
    count > 1 &&
      button({ text: `${count} times`, title: 'Select them', style: 'link', disabled: places.length < 2 }, () =>
        select(places).then(frame),
      ),
    fix &&
      state.status.editable &&
      button({ text: `Fix: ${fix.label}`, style: 'solid' }, () => edit(fix.operations, fix.label)),
  );
}

/** @param {() => void} frame Brings the selection into view. */
export function showFindings(frame) {
  const summary = Object.assign(byId('summary'), { onclick: toggleFindings, hidden: isOffline });
  on(['findings'], () => {
    const known = new Set(state.findings.map(({ code, message }) => code + message));
    const all = [...state.findings, ...state.drawing.filter(({ code, message }) => !known.has(code + message))];
    const groups = SEVERITIES.map((severity) => all.filter((finding) => finding.severity === severity));
    const counts = groups.map(
      ({ length }, rank) =>
        length > 0 && el('span', SEVERITIES[rank], `${length} ${SEVERITIES[rank]}${length > 1 ? 's' : ''}`),
    );
    fill(summary, ...counts, !all.length && 'No findings');
    const rest = all.length > MOST_ROWS && `${all.length - MOST_ROWS} more; \`mapwright check --json\` lists all.`;
    const note = all.length ? rest : 'Nothing is wrong with this level.';
    fill(
      panel,
      ...groups
        .flat()
        .slice(0, MOST_ROWS)
        .map((finding) => row(finding, frame)),
      note && el('p', 'pad quiet', ...prose(note)),
    );
  });
}
