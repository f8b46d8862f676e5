import { calcPrice } from '@pydantic/genai-prices';
import type { Price } from './meter.js';
import type { Reported } from './protocols/protocol.js';

export interface Tariff {
  /** False when the model has only the fallback price. */
  known: boolean;
  usd: (tokens: Reported) => number;
}

/** For a model that nobody has priced: the rate of OpenAI's pro tier, well above any model made for coding. */
const FALLBACK_PRICE: Price = { input: 30, output: 180, cacheRead: 3, cacheWrite: 30 };

const NOTHING: Reported = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
const MILLION = 1_000_000;

const flat =
  ({ input, output, cacheRead = input, cacheWrite = 2 * input }: Price): Tariff['usd'] =>
  (used) =>
    (used.input * input + used.cacheRead * cacheRead + used.cacheWrite * cacheWrite + used.output * output) / MILLION;

/** The user's price, or else the bundled table's for this provider or for the model's maker. Never uses the network. */
export function tariffOf(model: string, providerUrl: string, prices: Record<string, Price>): Tariff {
  const own = Object.hasOwn(prices, model) ? prices[model] : undefined;
  if (own) return { known: true, usd: flat(own) };
  const timestamp = new Date();
  const found = calcPrice({}, model, { providerApiUrl: providerUrl, timestamp }) ?? calcPrice({}, model, { timestamp });
  if (!found) return { known: false, usd: flat(FALLBACK_PRICE) };
  // Each price would otherwise check and search the provider's whole list again.
  const provider = { ...found.provider, models: [found.model] };
  return {
    known: true,
    usd(used) {
      const usage = {
        input_tokens: used.input + used.cacheRead + used.cacheWrite,
        cache_read_tokens: used.cacheRead,
        cache_write_tokens: used.cacheWrite,
        cache_write_1h_tokens: Math.min(used.cacheWriteHour ?? 0, used.cacheWrite),
        output_tokens: used.output,
      };
      return calcPrice(usage, model, { provider, timestamp })?.total_price ?? flat(FALLBACK_PRICE)(used);
    },
  };
}

/** The most that this much input can cost, however it is cached, and the price of each output token after it. */
export function worstCase({ usd }: Tariff, input: number): { inputUsd: number; outputTokenUsd: number } {
  const plain = usd({ ...NOTHING, input });
  const written = usd({ ...NOTHING, cacheWrite: input, cacheWriteHour: input });
  return {
    inputUsd: Math.max(plain, written, usd({ ...NOTHING, cacheRead: input })),
    outputTokenUsd: (usd({ ...NOTHING, input, output: MILLION }) - plain) / MILLION,
  };
}
