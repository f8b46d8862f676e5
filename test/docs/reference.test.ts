import { format, resolveConfig } from 'prettier';
import { expect, it } from 'vitest';
import { options } from '../../src/core/config/options.js';

interface Option {
  description?: string;
  default?: unknown;
  enum?: readonly string[];
  properties?: Record<string, Option>;
}

function rows(option: Option, path: string[]): string[] {
  if (!option.description)
    return Object.entries(option.properties ?? {}).flatMap(([key, child]) => rows(child, [...path, key]));
  const choices = option.enum ? ` One of ${option.enum.map((choice) => `\`${choice}\``).join(', ')}.` : '';
  const usual = 'default' in option ? `\`${JSON.stringify(option.default)}\`` : '';
  return [`| \`${path.join('.')}\` | ${usual} | ${option.description}${choices} |`];
}

it('keeps docs/configuration.md in step with the option table (`npx vitest run test/docs -u` rewrites it)', async () => {
  const page = `# Configuration

The engine reads \`.plate\`, a JSON file at the root of the default branch. A byte-order mark, comments and trailing commas
are allowed. An unknown key under \`autonomy\` or \`engine\`, or a wrong value, stops the run before any write. PLATE's other
sections are left alone. This page is generated from \`src/core/config/options.ts\`.

| Key | Default | Meaning |
| --- | --- | --- |
${rows(options, []).join('\n')}
`;
  const formatted = await format(page, { ...(await resolveConfig('docs/configuration.md')), parser: 'markdown' });
  await expect(formatted).toMatchFileSnapshot('../../docs/configuration.md');
});
