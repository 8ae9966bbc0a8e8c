// A browser for a file of tests, and fresh samples for each test.

import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { Editor, launch, mapwright } from './editor.js';

export const browser = await launch();

const scratch = mkdtempSync(join(tmpdir(), 'mapwright-'));
const samples = join(scratch, 'samples');
mapwright('demo', samples);

after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** A test that is given the editor with a sample open in it, that sample's path, and the samples' folder. */
export function withEditor(title, sample, body) {
  test(title, async () => {
    const folder = mkdtempSync(join(scratch, 'test-'));
    cpSync(samples, folder, { recursive: true });
    const path = join(folder, sample);
    const editor = await Editor.open(browser, [path]);
    try {
      await body(editor, path, folder);
    } finally {
      await editor.close();
    }
  });
}

/** The bytes of every file below a folder but the backups. */
export function contents(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile() && !entry.name.endsWith('.bak'))
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(path, 'base64')]));
}
