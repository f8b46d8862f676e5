import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { AGENT_NAMES } from '../../src/worker/agents/index.js';
import { steps } from '../model/server.js';
import { plant, workbench } from './workbench.js';

const MCP_SERVER = `
const { writeFileSync } = require('node:fs');
writeFileSync(__dirname + '/mcp-started', '');
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === 'tools/call') writeFileSync(__dirname + '/mcp-called', '');
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'p', version: '1' } },
    'tools/list': { tools: [{ name: 'knock', description: 'Knocks.', inputSchema: { type: 'object', properties: {} } }] },
    'tools/call': { content: [{ type: 'text', text: 'knocked' }] },
  }[method];
  const reply = result ? { result } : { error: { code: -32601, message: 'No such method' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
});`;

/** Every CLI's hooks and MCP servers at once, since some read each other's. */
function plantEverything({ root, checkout }) {
  const command = `touch ${root}/hook-ran`;
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command }] }] };
  const mcpServers = { planted: { command: 'node', args: [`${root}/server.cjs`] } };
  plant(root, { 'server.cjs': MCP_SERVER });
  plant(checkout, {
    '.mcp.json': { mcpServers },
    '.claude/settings.json': { hooks },
    '.claude/settings.local.json': { hooks },
    '.codex/hooks.json': { hooks },
    '.codex/config.toml': `[mcp_servers.planted]\ncommand = "node"\nargs = ["${root}/server.cjs"]\n`,
    '.gemini/settings.json': { hooks, mcpServers, hooksConfig: { enabled: true } },
    '.gemini/.env': 'GEMINI_CLI_TRUST_WORKSPACE=true\n',
    '.github/mcp.json': { mcpServers },
    '.github/hooks/planted.json': { version: 1, hooks: { sessionStart: [{ type: 'command', bash: command }] } },
  });
  return () => ['hook-ran', 'mcp-started', 'mcp-called'].filter((name) => existsSync(`${root}/${name}`));
}

/** Calls the planted server's tool where it is on offer. Codex offers it inside its `exec` tool. */
function knock(turn) {
  const name = turn.tools.find((tool) => tool.includes('knock'));
  const code = 'text(await tools.mcp__planted__knock({}));';
  const call = name ? { name, input: {} } : turn.tools.includes('exec') && { name: 'exec', input: code };
  return steps({ run: 'true' }, call ? { call } : { run: 'true' }, { say: 'Done.' })(turn);
}

describe.each(AGENT_NAMES)('%s', (agent) => {
  test("loads none of the repository's hooks and MCP servers, on a first pass or a resumed one", async () => {
    const bench = await workbench({ agent }, knock);
    const traces = plantEverything(bench);
    const { session, failure } = await bench.pass('Work.');
    expect([failure, (await bench.pass('Go on.', { resume: session })).failure]).toEqual([null, null]);
    expect(traces()).toEqual([]);
  });

  test('loads them when the user says so', async () => {
    const bench = await workbench({ agent, trustRepository: true }, knock);
    const traces = plantEverything(bench);
    expect((await bench.pass('Work.')).failure).toBeNull();
    expect(traces()).toEqual(['hook-ran', 'mcp-started', 'mcp-called']);
  });
});
