import { describe } from 'vitest';
import { judgesAgents } from './agents.js';
import { nodeTest as sample } from './samples.js';

describe('node:test with JUnit', () => judgesAgents(sample('reports/junit.xml')));
describe('node:test without JUnit', () => judgesAgents(sample()));
