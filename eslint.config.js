import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const EXPRESS = 'express';
const TEMPORAL = '@temporalio';

/**
 * The folders of src. `uses` are the folders that one may import; `types` are those from which it may
 * import types alone; `without` are the packages that it must not know.
 */
const LAYERS = {
  domain: { uses: [] },
  decision: { uses: ['domain'], without: [EXPRESS, TEMPORAL, 'pg'] },
  messages: { uses: ['domain'] },
  files: { uses: ['domain', 'messages'] },
  wecom: { uses: ['domain'] },
  store: { uses: ['domain'], types: ['wecom/api.js'] },
  operations: {
    uses: ['domain', 'decision', 'messages', 'files', 'wecom', 'store'],
    without: [EXPRESS, TEMPORAL],
  },
  activities: { uses: ['domain', 'operations'] },
  workflows: { uses: ['domain'], types: ['activities/'] },
  api: { uses: ['domain', 'messages', 'files', 'operations', 'store'] },
  runtime: {
    uses: [
      'domain',
      'decision',
      'messages',
      'files',
      'wecom',
      'store',
      'operations',
      'activities',
      'workflows',
      'api',
    ],
  },
  simulator: { uses: [] },
  console: { uses: ['domain', 'messages'], types: ['api/'] },
  cli: {
    uses: ['domain', 'messages', 'files', 'wecom', 'store', 'operations', 'api', 'runtime', 'simulator'],
  },
};

/** How many `../` lead from a file to src depends on its depth, so each depth has its own rule. */
const DEPTHS = [0, 1, 2, 3];

function importDirections(layer, { uses, types = [], without = [] }, depth) {
  const src = `^(\\.\\./){${depth + 1}}`;
  const allowed = [...[layer, ...uses].map((folder) => `${folder}/`), ...types];
  const patterns = [
    { regex: `${src}(?!${allowed.join('|')})`, message: `${layer} may import only ${allowed.join(', ')}.` },
    ...types.map((path) => ({
      regex: src + path,
      allowTypeImports: true,
      message: `${layer} may import only types from ${path}.`,
    })),
    ...without.map((name) => ({ regex: `^${name}(/|$)`, message: `${layer} must not depend on ${name}.` })),
  ];
  return {
    files: [`src/${layer}/${'*/'.repeat(depth)}*.{ts,tsx}`],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
  };
}

export default defineConfig(
  globalIgnores(['dist', '.handover', '.cache', 'src/console/api/openapi.d.ts']),
  js.configs.recommended,
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      'max-lines': ['error', 300],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-import-type-side-effects': 'error',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  { files: ['src/console/**/*.{ts,tsx}'], extends: [reactHooks.configs.flat.recommended] },
  {
    files: ['{test,bench,chaos,scripts}/**/*.{js,ts}', '*.{js,ts}'],
    extends: [tseslint.configs.recommended],
    languageOptions: { globals: { ...globals.node, ...globals.mocha } },
    rules: { '@typescript-eslint/no-explicit-any': 'off' },
  },
  {
    files: ['**/*.{ts,tsx}'],
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  Object.entries(LAYERS).flatMap(([layer, directions]) =>
    DEPTHS.map((depth) => importDirections(layer, directions, depth)),
  ),
);
