/** The sandbox's folder of Unix sockets, each named after the loopback port that leads to it. */
export const DOORS = '/run/plate/doors';

/**
 * The first program in a sandbox. It joins loopback ports to their sockets, then runs the command. It is source text
 * for `node -e`, so it needs no file and a bundler leaves it alone. The title keeps it clear of a test's `pkill node`.
 */
const SOURCE = `
const net = require('node:net');
const [file, ...args] = process.argv.slice(1);
process.title = 'plate-relay';
const open = (port) => new Promise((ready) => {
  net.createServer({ allowHalfOpen: true, noDelay: true }, (inner) => {
    const outer = net.connect({ path: '${DOORS}/' + port, allowHalfOpen: true });
    inner.on('error', () => outer.destroy()).pipe(outer).on('error', () => inner.destroy()).pipe(inner);
  }).listen(Number(port), '127.0.0.1', ready);
});
Promise.all(require('node:fs').readdirSync('${DOORS}').map(open)).then(() => {
  require('node:child_process')
    .spawn(file, args, { env: JSON.parse(process.env.PLATE_ENVIRONMENT), stdio: 'inherit', detached: true })
    .on('error', (error) => { console.error(file + ': ' + error.code); process.exit(127); })
    .on('exit', (code, signal) => process.exit(code ?? 128 + require('node:os').constants.signals[signal]));
});`;

/**
 * The command's variables travel packed in one. Unpacked, LD_PRELOAD and the like would act on bubblewrap while it is
 * still outside, and NODE_OPTIONS on the relay; as arguments they would show in `ps`.
 */
export function relayed(
  argv: readonly string[],
  env: Record<string, string>,
): { argv: string[]; env: Record<string, string> } {
  return { argv: [process.execPath, '-e', SOURCE, '--', ...argv], env: { PLATE_ENVIRONMENT: JSON.stringify(env) } };
}
