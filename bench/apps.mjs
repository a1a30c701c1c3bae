// The routes and outcomes of real applications, against model-labelled ones.
// Usage: node bench/apps.mjs [project...]. `--explain` lists what is missed or false.
//
// `outcomes --json` is compared with bench/labels/apps/, which was labelled from the source: no application was run. A
// route has to match in method and full path. For 10 to 12 routes of each application, the labels also list outcomes
// that the route must reach and outcomes that it cannot. These are samples, so they do not give the precision of a
// route's whole list.
// The rules were also developed on these, so none can serve as an unseen project: wg-easy, chat-ui, epic-stack,
// ai-chatbot, ConvertX, hoppscotch, atinux/atidone, nuxt-ui-templates/chat, sveltejs/realworld,
// lucia-auth/example-sveltekit-email-password-2fa, nextjs/saas-starter, shadcn-ui/taxonomy, withastro/storefront,
// lucia-auth/example-astro-email-password-2fa, remix-run/example-trellix, dev-xo/remix-saas,
// chirani/reddit-clone-tanstack-start, jfranciscosousa/tanstack-start-template, benawad/lireddit,
// m-abdelwahab/awesome-links, bedtime-coders/bedstack, agnyz/elysia-realworld-example-app, roniardev/elysia-pg,
// SharzyL/pastebin-worker, cf-pages/Telegraph-Image, anishkny/realworld-dynamodb-lambda, sst/demo-notes-app,
// Danjfreire/realtime-chat, supabase-community/chatgpt-your-files, t3-oss/create-t3-turbo,
// meech-ward/Bun-Hono-React-Expense-Tracker, safak/youtube2022, john-smilga/mern-jobify-v2, bradtraversy/proshop-v2,
// ed-roh/project-management, AlbertGlez97/AppSalon-FullStack-Vue, AelaNieve/appsalon_mevn.
import { benchmark } from './lib/benchmark.mjs';
import { labelledProjects, labelsOf } from './lib/labels.mjs';
import { share } from './lib/numbers.mjs';
import { cliOf, run } from './lib/programs.mjs';
import { copyProject } from './lib/projects.mjs';
import { routeKey, routesOf, tableKey } from './lib/routes.mjs';

await benchmark({ projects: labelledProjects('apps'), measure });

function measure(project, { build, note }) {
  const labels = labelsOf('apps', project);
  const found = routesOf(JSON.parse(run([...cliOf(build), 'outcomes', '--json'], copyProject(project))));
  return { ...scoreRoutes(labels, found, note), ...scoreOutcomes(labels.outcomes, found, note) };
}

/** An optional route, such as one that a package adds, counts neither way. */
function scoreRoutes({ routes, optionalRoutes }, found, note) {
  const wanted = new Set(Object.values(routes).flat().map(routeKey));
  const optional = new Set(Object.keys(optionalRoutes).map(routeKey));
  const judged = [...found.keys()].filter((route) => wanted.has(route) || !optional.has(route));
  for (const route of wanted) if (!found.has(route)) note(`missed ${route}`);
  for (const route of judged) if (!wanted.has(route)) note(`not labelled: ${route}`);
  return {
    routeRecall: share([...wanted], (route) => found.has(route)),
    routePrecision: share(judged, (route) => wanted.has(route)),
  };
}

/** A route that was not found misses all that it must reach, and earns nothing for what it must not. */
function scoreOutcomes(labels, found, note) {
  const claims = (list) =>
    labels.flatMap((label) => {
      const outcomes = found.get(routeKey(label.entry))?.outcomes;
      return label[list].map((it) => ({
        text: `${label.entry} > ${it.category} ${it.target ?? ''}`.trim(),
        hasRoute: outcomes !== undefined,
        isReached: outcomes?.some((outcome) => isSameOutcome(outcome, it)),
      }));
    });
  const required = claims('must');
  const impossible = claims('mustNot').filter(({ hasRoute }) => hasRoute);
  for (const { text, isReached } of required) if (!isReached) note(`missed ${text}`);
  for (const { text, isReached } of impossible) if (isReached) note(`false: ${text}`);
  return {
    outcomeRecall: share(required, ({ isReached }) => isReached),
    falseOutcomes: share(impossible, ({ isReached }) => isReached),
  };
}

function isSameOutcome(outcome, { category, target, aliases = [] }) {
  if (outcome.category !== category) return false;
  return !target || [target, ...aliases].some((name) => tableKey(name) === tableKey(outcome.table_or_target));
}
