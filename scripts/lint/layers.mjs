// The import rule: which folders of src/ may import which, and what the pure ones may not touch.
import { dirname, join, relative, resolve, sep } from 'node:path';

const BELOW_TICK = ['core', 'report', 'github', 'git', 'store', 'procedures'];
const MAY_IMPORT = {
  core: [],
  report: ['core'],
  github: ['core'],
  git: ['core'],
  store: ['core', 'github', 'git'],
  procedures: ['core', 'report', 'github', 'git'],
  tick: BELOW_TICK,
  worker: ['core', 'report', 'git'],
  app: [...BELOW_TICK, 'tick', 'worker'],
  hosts: ['core', 'report', 'app'],
};

export const PURE_LAYERS = ['core', 'report'];
const PURE_PACKAGES = [
  '@cucumber/gherkin',
  '@cucumber/messages',
  '@nodable/entities',
  'ajv',
  'croner',
  'fast-xml-parser',
  'js-tokens',
  'json-schema-to-ts',
  'marked',
  'node:zlib',
  'json5',
  'picomatch',
  'yaml',
];

const isPurePackage = (source) => PURE_PACKAGES.some((name) => source === name || source.startsWith(`${name}/`));
const takesOnlyCreateHash = (node) =>
  node.type === 'ImportDeclaration' && node.specifiers.every(({ imported }) => imported?.name === 'createHash');

export const layers = {
  meta: {
    type: 'problem',
    schema: [],
    messages: {
      unknown: 'src/{{layer}} is not a layer. Move this file, or add the layer to scripts/lint/layers.mjs.',
      arrow: '{{layer}} may not import "{{source}}". Of our own code it may import only: {{allowed}}.',
      impure: '{{layer}} is pure and may not import "{{source}}". Take what it needs as an argument.',
      computed: 'Import a plain string, so that this rule and the bundler can follow it.',
    },
  },
  create(context) {
    const layerOf = (path) => relative(join(context.cwd, 'src'), path).split(sep)[0];
    const layer = layerOf(context.filename);
    if (!Object.hasOwn(MAY_IMPORT, layer)) {
      return { Program: (node) => context.report({ node, messageId: 'unknown', data: { layer } }) };
    }
    const allowed = [layer, ...MAY_IMPORT[layer]];

    function faultOf(node, source) {
      if (typeof source !== 'string') return 'computed';
      if (/^[./]/.test(source)) {
        const path = resolve(dirname(context.filename), source);
        const isManifest = layer === 'hosts' && path === join(context.cwd, 'package.json');
        const isBuiltIn = layer === 'procedures' && dirname(path) === join(context.cwd, 'procedures');
        return isManifest || isBuiltIn || allowed.includes(layerOf(path)) ? undefined : 'arrow';
      }
      if (!PURE_LAYERS.includes(layer) || isPurePackage(source)) return undefined;
      return source === 'node:crypto' && takesOnlyCreateHash(node) ? undefined : 'impure';
    }

    function check(node) {
      if (!node.source) return;
      const source = node.source.value;
      const messageId = faultOf(node, source);
      if (messageId) context.report({ node, messageId, data: { layer, source, allowed: allowed.join(', ') } });
    }

    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
      TSImportType: check,
    };
  },
};
