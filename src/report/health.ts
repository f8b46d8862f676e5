import { count } from '../core/text.js';
import { type Status, statusLines } from './status.js';

/** PLATE's health report, under its own names. */
export interface Vitals {
  repo: string;
  /** Of labels, protection and compiled files: all in order, some, or none. */
  status: 'pass' | 'warn' | 'fail';
  label_coverage_ok: boolean;
  missing_labels: string[];
  branch_protection_enabled: boolean;
  binary_artifacts_tracked: number;
  open_epic_count: number;
  open_question_count: number;
  goals_page_present: boolean;
  curiosity_answers_present: boolean;
  plate_config_present: boolean;
  plate_config_valid: boolean;
  plate_config_file_version: string | null;
  plate_config_resolved_version: string | null;
  plate_config_upgrade_available: boolean;
  plate_config_enabled_extensions: string[];
  errors: string[];
}

export interface Health extends Vitals {
  /** What the shared checks found. */
  problems: { kind: string; message: string; fix: string }[];
  /** Null when the engine cannot start; `errors` says why. */
  autonomy: Status | null;
}

export function vitalsLines(vitals: Vitals): string[] {
  const labels = vitals.missing_labels.length > 0 ? `${vitals.missing_labels.length} of PLATE's labels missing, ` : '';
  const protection = vitals.branch_protection_enabled ? 'protected' : 'not protected';
  const config = vitals.plate_config_valid ? 'valid' : vitals.plate_config_present ? 'not valid' : 'absent';
  return [
    `Health is \`${vitals.status}\`: ${labels}default branch ${protection}, ${count(vitals.binary_artifacts_tracked, 'compiled file')} tracked.`,
    `\`.plate\` is ${config}. There is ${vitals.goals_page_present ? 'a' : 'no'} Goals page. Open: ${count(vitals.open_epic_count, 'Epic')} and ${count(vitals.open_question_count, 'Question')}.`,
    ...vitals.errors,
  ];
}

export function healthLines(health: Health): string[] {
  return [
    ...vitalsLines(health),
    ...health.problems.map(({ message, fix }) => `${message} ${fix}`),
    ...(health.autonomy ? statusLines(health.autonomy) : []),
  ];
}
