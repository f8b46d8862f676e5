import { checkBinaries } from './binaries.js';
import type { Check } from './check.js';
import { checkConfig } from './config.js';
import { checkFragments } from './fragments.js';
import { checkGoals } from './goals.js';
import { checkLabels } from './labels.js';
import { checkProtection } from './protection.js';

export const CHECKS = {
  labels: checkLabels,
  config: checkConfig,
  protection: checkProtection,
  goals: checkGoals,
  fragments: checkFragments,
  binaries: checkBinaries,
} satisfies Record<string, Check>;
