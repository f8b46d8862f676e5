import { describe } from 'vitest';
import { judgesAgents } from './agents.js';
import { vitest as sample } from './samples.js';

describe('Vitest with JUnit', () => judgesAgents(sample('reports/junit.xml')));
describe('Vitest without JUnit', () => judgesAgents(sample()));
