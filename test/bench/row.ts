/** One line of the benchmark's table. A part is a file in this folder that exports `measure(): Promise<Row[]>`. */
export interface Row {
  measure: string;
  target: string;
  measured: string;
  met: boolean;
}

const cell = (text: string) => text.replaceAll('|', '\\|').replace(/\s*\n\s*/g, ' ');

export function table(rows: Row[]): string {
  const lines = [
    ['Measure', 'Target', 'Measured', 'Met'],
    ['---', '---', '---', '---'],
    ...rows.map((row) => [row.measure, row.target, row.measured, row.met ? 'yes' : '**no**']),
  ];
  return lines.map((cells) => `| ${cells.map(cell).join(' | ')} |`).join('\n');
}
