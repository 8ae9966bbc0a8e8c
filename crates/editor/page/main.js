// Puts the page together and asks for the first picture.

import { listenToKeys } from './actions.js';
import { ask, poll } from './client.js';
import { byId } from './dom.js';
import { showFindings } from './findings.js';
import { showInspector } from './inspector.js';
import { showJobs } from './jobs.js';
import { showLevels } from './levels.js';
import { showPalette } from './palette.js';
import { letPanelsResize } from './panels.js';
import { showToolbar } from './toolbar.js';
import { showTree } from './tree.js';
import { showViewport, view } from './viewport.js';

const frameSelection = () => view().frame(true);

showViewport();
showToolbar();
showLevels();
showTree(frameSelection);
showInspector();
showPalette();
showFindings(frameSelection);
showJobs();
letPanelsResize();
listenToKeys();

await ask({ ask: 'look' });
byId('view').classList.remove('loading');
poll();
