// Runs one part for main.ts. In a shared process, an earlier part's heap would show in this one's times and peak memory.
import { promisify } from 'node:util';
import type { Row } from './row.js';

const part: { measure(): Promise<Row[]> } = await import(`./${process.argv[2]}.ts`);
await promisify<Row[]>(process.send!.bind(process))(await part.measure());
process.exit();
