import '../../src/hosts/action/main.ts';
