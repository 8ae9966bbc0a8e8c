import js from '@eslint/js';
import globals from 'globals';

const markup = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'];

export default [
  { ignores: ['target/', 'mapwright-demo/'] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': ['error', { destructuring: 'all' }],
      'no-eval': 'error',
    },
  },
  {
    files: ['crates/editor/page/**'],
    languageOptions: { globals: globals.browser },
    rules: {
      'no-restricted-properties': ['error', ...markup.map((property) => ({ property, message: 'Names stay text.' }))],
    },
  },
  { files: ['tools/**'], languageOptions: { globals: globals.node } },
  // These hand functions to the browser to run.
  { files: ['tools/editor-tests/**'], languageOptions: { globals: globals.browser } },
];
