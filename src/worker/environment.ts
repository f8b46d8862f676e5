/** What any program needs to find its tools and speak the user's language. */
const BASICS = /^(PATH|LANG|LC_\w+|TZ|TERM|SHELL|USER|LOGNAME)$/;

/** The whole environment of the agent, setup and tests: the basics, the variables that the user lists, and a home of their own. */
export function environmentFor(home: string, listed: readonly string[]): Record<string, string> {
  const passed = Object.entries(process.env).filter(
    (entry): entry is [string, string] => BASICS.test(entry[0]) || listed.includes(entry[0]),
  );
  return { HOME: home, CI: 'true', NO_COLOR: '1', ...Object.fromEntries(passed) };
}
