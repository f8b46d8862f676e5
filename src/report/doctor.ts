import { count } from '../core/text.js';
import { paragraphs } from './fit.js';
import { listSection } from './waits.js';

export interface Note {
  kind: string;
  message: string;
  fix: string;
}

export interface Diagnosis {
  findings: Note[];
  /** What the token may not read. It is neither passed nor failed. */
  unchecked: Note[];
}

export function noteSentence({ message, fix }: Note): string {
  return `${message} ${fix}`;
}

export function doctorLines({ findings, unchecked }: Diagnosis): string[] {
  const found =
    findings.length > 0 ? count(findings.length, 'finding') : "Found nothing that would stall a night's work";
  return [
    ...findings.map(({ kind, message, fix }) => `${kind}: ${message} Fix: ${fix}`),
    ...unchecked.map(({ message, fix }) => `Unchecked: ${message} If need be: ${fix}`),
    `${found}${unchecked.length > 0 ? `; ${unchecked.length} unchecked` : ''}.`,
  ];
}

/** For the plan comment, which says by itself when the tolerance or Discussions are off. */
export function doctorSection({ findings, unchecked }: Diagnosis): string {
  const lines = findings.filter(({ kind }) => kind !== 'off' && kind !== 'discussions-off').map(noteSentence);
  return paragraphs(
    ...listSection('What could stall it', lines),
    unchecked.length > 0 && `_This token may not read every setting. \`plate doctor\` checks the rest for an admin._`,
  );
}
