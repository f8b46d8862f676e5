import { readdirSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { format, resolveConfig } from 'prettier';
import { expect, it } from 'vitest';
import { procedureSchema } from '../../src/core/procedures/schema.js';
import { BUILT_INS } from '../../src/procedures/built-ins.js';
import { TOOLS } from '../../src/procedures/tools/index.js';

const FILE = 'schemas/procedure.schema.json';

it('keeps the published schema in step with the reader (`npx vitest run test/docs -u` rewrites it)', async () => {
  const schema = { $schema: 'http://json-schema.org/draft-07/schema#', title: 'A procedure', ...procedureSchema };
  const formatted = await format(JSON.stringify(schema), { ...(await resolveConfig(FILE)), parser: 'json' });
  await expect(formatted).toMatchFileSnapshot(`../../${FILE}`);
});

it('bundles every file in procedures/, and each passes the schema and names only tools that exist', () => {
  const validate = new Ajv({ allowUnionTypes: true }).compile(procedureSchema);
  const files = readdirSync('procedures').map(
    (name) =>
      JSON.parse(readFileSync(`procedures/${name}`, 'utf8')) as {
        id: string;
        steps: { tool?: string; action?: string }[];
      },
  );
  const names = TOOLS.flatMap(({ name, aliases = [] }) => [name, ...aliases]);
  expect(BUILT_INS.map(({ id }) => id).sort()).toEqual(files.map(({ id }) => id).sort());
  expect(files.filter((file) => !validate(file))).toEqual([]);
  expect(names).toEqual(
    expect.arrayContaining(files.flatMap(({ steps }) => steps.map(({ tool, action }) => tool ?? action))),
  );
  expect(names).toEqual([...new Set(names)]);
});
