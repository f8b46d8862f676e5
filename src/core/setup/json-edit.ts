import jsTokens from 'js-tokens';
import JSON5 from 'json5';

interface Token {
  value: string;
  start: number;
  end: number;
}

function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  let start = 0;
  for (const { type, value } of jsTokens(text)) {
    if (!/Comment|WhiteSpace|LineTerminator/.test(type)) tokens.push({ value, start, end: start + value.length });
    start += value.length;
  }
  return tokens;
}

/** The members of the object that some tokens are: each one's key, and its value's tokens. */
function membersOf(object: readonly Token[]): { key: Token; value: Token[] }[] {
  const members: Token[][] = [[]];
  let depth = 0;
  for (const token of object.slice(1, -1)) {
    if (depth === 0 && token.value === ',') members.push([]);
    else members.at(-1)?.push(token);
    depth += Number(/^[[{]$/.test(token.value)) - Number(/^[\]}]$/.test(token.value));
  }
  return members.flatMap(([key, , ...value]) => (key ? { key, value } : []));
}

function nameOf({ value }: Token): string {
  return /^["']/.test(value) ? JSON5.parse<string>(value) : value;
}

function nested(path: readonly string[], value: unknown): unknown {
  return path.reduceRight((inner, key) => ({ [key]: inner }), value);
}

/** Sets one value in the text of a JSON5 object. Every other byte stays, and so comments, order and layout do. */
export function setValue(text: string, path: readonly string[], value: unknown): string {
  const splice = (start: number, end: number, put: string): string => text.slice(0, start) + put + text.slice(end);
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const unit = /^[ \t]+(?=\S)/m.exec(text)?.[0] ?? '  ';
  const indentAt = (at: number): string => /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', at) + 1))?.[0] ?? '';
  const laidOut = (what: unknown, indent: string): string =>
    JSON.stringify(what, undefined, unit).replaceAll('\n', newline + indent);

  function setIn(tokens: readonly Token[], [key, ...rest]: readonly string[]): string {
    const [start, end] = [tokens[0]?.start ?? 0, tokens.at(-1)?.end ?? text.length];
    if (key === undefined) return splice(start, end, JSON.stringify(value));
    const members = membersOf(tokens);
    const last = members.at(-1);
    if (/^(\{\s*\}|[^{].*)$/s.test(text.slice(start, end)))
      return splice(start, end, laidOut(nested([key, ...rest], value), indentAt(start)));
    const member = members.findLast((one) => nameOf(one.key) === key);
    if (member) return setIn(member.value, rest);

    const before = tokens.at(-2) ?? { value: '{', end: start + 1 };
    const comma = /^[{,]$/.test(before.value) ? '' : ',';
    // The new member goes after any comment that follows the last one.
    const remarks = text.slice(before.end, end - 1).trimEnd();
    const indent = last ? indentAt(last.key.start) : indentAt(start) + unit;
    const added = text.slice(before.end, end).includes('\n')
      ? `${newline}${indent}${JSON.stringify(key)}: ${laidOut(nested(rest, value), indent)}`
      : ` ${JSON.stringify(key)}: ${JSON.stringify(nested(rest, value))}`;
    return splice(before.end, before.end + remarks.length, comma + remarks + added);
  }

  return setIn(tokensOf(text), path);
}
