import { openProject } from './open.ts';

/** An Express server with these routes, each of which writes a table. */
export function serverWith(...labels: string[]) {
  const routes = labels.map((label, index) => {
    const [method = '', path] = label.split(' ');
    return `app.${method.toLowerCase()}('${path}', () => db.query('DELETE FROM t${index}'));`;
  });
  return `import express from 'express';\nimport { Pool } from 'pg';\nconst app = express();\nconst db = new Pool();\n${routes.join('\n')}`;
}

/** For each entry point, the routes that its pathways cross and the outside calls that they end in. */
export async function requestsOf(files: Record<string, string>) {
  const map = await openProject(files);
  const graph = await map.outcomes.graph();
  const outcomes = new Map(graph.final_outcomes.map((outcome) => [outcome.id, outcome]));
  const reached = graph.entry_points.map(({ id, label, category }) => {
    const found = graph.pathways
      .filter(({ entry_point }) => entry_point === id)
      .flatMap(({ steps, final_outcome }) => {
        const outcome = outcomes.get(final_outcome);
        const route = steps.find(({ type }) => type === 'request')?.event;
        if (route) return route;
        if (outcome?.category === 'external_call') return `outside ${outcome.table_or_target}`.trim();
        return outcome?.category === 'data_mutation' && category === 'ui_event'
          ? `table ${outcome.table_or_target}`
          : [];
      });
    return { category, label, found: [...new Set(found)].toSorted().join(', ') };
  });
  const clicks = reached.filter(({ category }) => category === 'ui_event');
  return {
    map,
    graph,
    /** By the name of the component. */
    clicks: Object.fromEntries(clicks.map(({ label, found }) => [label.split(' ')[0], found])),
    routes: Object.fromEntries(
      reached.filter(({ category }) => category === 'http_route').map((it) => [it.label, it.found]),
    ),
    unrouted: graph.validation.unrouted_requests.map(({ label }) => label).toSorted(),
  };
}

/** One component for each name, whose button runs the code. What comes before `;;` runs while it renders. */
export function buttons(clicks: Record<string, string>) {
  return Object.entries(clicks)
    .map(([name, code]) => {
      const [click, setup = ''] = code.split(';;').toReversed();
      return `export function ${name}({ id }) { ${setup}; return <button onClick={() => ${click}} />; }`;
    })
    .join('\n');
}
