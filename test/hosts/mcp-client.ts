import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished } from 'vitest';
import { commandLine } from './programs.js';

/** The SDK's client on `plate mcp`. It checks each result against the tool's output schema, and fails on stray output. */
export async function mcpIn(
  cwd: string,
  env: Record<string, string>,
  { launch: [command, ...args] = commandLine('cli'), modern = false } = {},
) {
  const client = new Client(
    { name: 'test', version: '1' },
    modern ? { versionNegotiation: { mode: { pin: '2026-07-28' } } } : {},
  );
  const errors: Error[] = [];
  client.onerror = (error) => errors.push(error);
  const transport = new StdioClientTransport({
    command: command!,
    args: [...args, 'mcp'],
    cwd,
    env: { HOME: cwd, ...env },
  });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  const raw = (name: string, args = {}, options = {}) =>
    client.callTool({ name: `plate_${name}`, arguments: args }, options);
  return {
    client,
    tools,
    async call(name: string, args = {}, options = {}) {
      const { isError, content, structuredContent } = await raw(name, args, options);
      expect({ errors, failed: isError && content }).toEqual({ errors: [], failed: undefined });
      expect(JSON.parse(content[0].text)).toEqual(structuredContent);
      return structuredContent;
    },
    async refusal(name: string, args = {}): Promise<string> {
      const { isError, content } = await raw(name, args);
      expect(isError).toBe(true);
      return content[0].text;
    },
  };
}
