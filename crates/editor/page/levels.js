// The list of levels.

import { openLevel } from './commands.js';
import { button, byId, el, fill, spoken } from './dom.js';
import { on, state } from './state.js';

/** @import { Source } from './types.js' */

const panel = byId('levels');

/** @type {(source: Source, index: number) => HTMLElement[]} */
function rowsOf({ title, levels, unsaved }, index) {
  const { sources, status } = state;
  const isCurrent = index === status.source;
  /** @type {(level: string|null, style: string, ...label: (Node|string)[]) => HTMLElement} */
  const row = (level, style, ...label) => {
    const element = button({ style: `row ${style}` }, () => openLevel(index, level));
    const isUnsaved = level === null ? unsaved.length > 0 : unsaved.includes(level);
    return fill(
      element,
      el('span', 'grow', ...label),
      isUnsaved && el('span', { className: 'unsaved', title: 'Unsaved' }, '●'),
    );
  };
  const hasMany = levels.length > 1 && isCurrent;
  const heading = sources.length > 1 ? [row(null, isCurrent && !hasMany ? 'chosen' : '', spoken(title))] : [];
  const inner = levels.map(({ name, title }) => {
    const style = `${heading.length ? 'inner' : ''} ${name === status.level ? 'chosen' : ''}`;
    return row(name, style, title ? el('span', 'quiet', `${name}\u2002`) : name, title);
  });
  return [...heading, ...(hasMany ? inner : [])];
}

export function showLevels() {
  panel.hidden = true;
  on(['outline'], () => {
    const rows = state.sources.flatMap(rowsOf);
    const before = panel.querySelector('.chosen')?.textContent;
    fill(panel, el('h3', {}, 'Levels'), ...rows).hidden = rows.length === 0;
    const chosen = panel.querySelector('.chosen');
    if (chosen?.textContent !== before) chosen?.scrollIntoView({ block: 'nearest' });
  });
}
