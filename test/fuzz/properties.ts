import type * as fc from 'fast-check';
import { INERT } from './inert.js';
import { READING } from './reading.js';
import { ROUND_TRIPS } from './round-trips.js';
import { STREAMS } from './streams.js';

/** By name. */
export type Properties = Record<string, fc.Property<unknown>>;

export const PROPERTIES = Object.entries({ ...READING, ...ROUND_TRIPS, ...INERT, ...STREAMS });
