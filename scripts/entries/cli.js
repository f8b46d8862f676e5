#!/usr/bin/env node
import '../../src/hosts/cli/main.ts';
