import type { Resolvers } from '../resolver.js';
import { checkTypes } from './checks.js';
import { discussionTypes } from './discussions.js';
import { gitTypes } from './git.js';
import { issueTypes } from './issues.js';
import { mutationTypes } from './mutations.js';
import { pullTypes } from './pulls.js';
import { refTypes } from './refs.js';
import { repositoryTypes } from './repository.js';
import { rootTypes } from './root.js';
import { timelineTypes } from './timeline.js';

export const resolvers: Resolvers = {
  ...rootTypes,
  ...repositoryTypes,
  ...refTypes,
  ...gitTypes,
  ...issueTypes,
  ...pullTypes,
  ...timelineTypes,
  ...checkTypes,
  ...discussionTypes,
  ...mutationTypes,
};
