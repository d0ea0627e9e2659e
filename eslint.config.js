import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['target', 'fuzz', '.venv'] },
  js.configs.recommended,
  {
    files: ['web/**', 'checks/page/**', 'checks/player/**', 'checks/helpers/browser.js'],
    languageOptions: { globals: globals.browser },
  },
  { files: ['bench/**', 'checks/**', 'examples/**', 'tests/**'], languageOptions: { globals: globals.node } },
  { rules: { 'no-unused-vars': ['error', { argsIgnorePattern: '^_' }], eqeqeq: 'error', 'no-var': 'error', 'prefer-const': ['error', { destructuring: 'all' }] } },
];
