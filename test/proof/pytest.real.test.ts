import { describe } from 'vitest';
import { judgesAgents } from './agents.js';
import { pytest as sample } from './samples.js';

describe('pytest with JUnit', () => judgesAgents(sample('reports/junit.xml')));
describe('pytest without JUnit', () => judgesAgents(sample()));
