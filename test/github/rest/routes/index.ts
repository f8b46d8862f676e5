import type { Route } from '../route.js';
import { activityRoutes } from './activity.js';
import { appRoutes } from './apps.js';
import { artifactRoutes } from './artifacts.js';
import { checkRoutes } from './checks.js';
import { commentRoutes } from './comments.js';
import { commitRoutes } from './commits.js';
import { contentRoutes } from './contents.js';
import { issueRoutes } from './issues.js';
import { labelRoutes } from './labels.js';
import { linkRoutes } from './links.js';
import { pullRoutes } from './pulls.js';
import { refRoutes } from './refs.js';
import { repositoryRoutes } from './repository.js';
import { ruleRoutes } from './rules.js';
import { runRoutes } from './runs.js';
import { secretRoutes } from './secrets.js';
import { stackRoutes } from './stacks.js';

export const routes: Route[] = [
  ...activityRoutes,
  ...appRoutes,
  ...artifactRoutes,
  ...checkRoutes,
  ...commentRoutes,
  ...commitRoutes,
  ...contentRoutes,
  ...issueRoutes,
  ...labelRoutes,
  ...linkRoutes,
  ...pullRoutes,
  ...refRoutes,
  ...repositoryRoutes,
  ...ruleRoutes,
  ...runRoutes,
  ...secretRoutes,
  ...stackRoutes,
];
