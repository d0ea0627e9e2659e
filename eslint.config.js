import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['target', 'fuzz', '.venv'] },
  js.configs.recommended,
  { files: ['web/**', 'checks/page.js'], languageOptions: { globals: globals.browser } },
  { files: ['checks/**', 'examples/**'], languageOptions: { globals: globals.node } },
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': ['error', { destructuring: 'all' }] } },
];
