/** Where the engine's own files are in a repository. The first query names them before any parser has loaded. */
export const LEDGER_REF = 'refs/plate/ledger';
export const LEDGER_FILE = 'ledger.json';
export const PROCEDURES_FOLDER = '.agentic/procedures';
