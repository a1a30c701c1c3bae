import { expect, test } from 'vitest';
import { behaviourOf } from '../support/behaviour.ts';
import { DATABASE } from '../support/routes.ts';

const FIELDS = ['sow', 'water', 'weed', 'prune', 'pick', 'graft', 'mulch', 'stake', 'thin', 'rake'];
const SERVER = {
  'server/db.ts': DATABASE,
  'server/main.ts': `
    import { ApolloServer } from 'apollo-server';
    import { write } from './db.ts';
    const Mutation = { ${FIELDS.map((name) => `${name}: () => write('${name}')`).join(', ')} };
    new ApolloServer({ resolvers: { Query: { beds: () => write('visits') }, Mutation } }).listen();`,
};

/** What each click does besides answering and changing state, by its element. */
async function clicksOf(files: Record<string, string>) {
  const found = await behaviourOf({ ...SERVER, ...files });
  const clicks = Object.entries(found.leads).flatMap(([label, outcomes]) => {
    const [, element] = /<(\w+)> onClick/.exec(label) ?? [];
    const done = outcomes
      .filter((it) => /^(?:data|external)/.test(it))
      .map((it) => it.replace(/^data_mutation | DELETE$/g, ''));
    return element ? [[element, done.join(', ')]] : [];
  });
  return { ...found, clicks: Object.fromEntries(clicks) as Record<string, string> };
}

test('a click reaches the fields of the document that it sends, however the document was obtained', async () => {
  const { clicks } = await clicksOf({
    'web/prune.graphql': '# Cuts back\r\nmutation Prune { done: prune ...More }\r\nfragment More on Mutation { thin }',
    'web/pick.graphql': 'mutation pick_fruit { pick }',
    'web/built.ts': `
      const GraftDocument = { kind: 'Document', definitions: [{ kind: 'OperationDefinition', operation: 'mutation',
        selectionSet: { selections: [{ kind: 'Field', name: { value: 'graft' } }] } }] };
      const OtherDocument = { kind: 'Document', definitions: [{ kind: 'OperationDefinition', operation: 'mutation',
        selectionSet: { selections: [{ kind: 'Field', name: { value: 'sow' } }] } }] };
      const documents = { 'mutation { graft }': GraftDocument, 'mutation { sow }': OtherDocument };
      export function graphql(source) { return documents[source] ?? {}; }`,
    'web/Garden.tsx': `
      import { gql, useApolloClient, useLazyQuery, useMutation, useQuery } from '@apollo/client';
      import { useMutation as useUrql } from 'urql';
      import { graphql } from './built.ts';
      import { RakeDocument, usePickFruitMutation } from './generated';
      import PRUNE from './prune.graphql';
      const PARTS = gql\`fragment Parts on Bed { id }\`;
      const SOW = gql\`mutation Sow { sow { ...Parts } } \${PARTS}\`;
      const BEDS = gql\`{ beds { id } }\`;
      gql\`mutation Rake { rake }\`;
      export function Garden() {
        const [sow] = useMutation(SOW, { onCompleted: () => fetch('https://log.example.com') });
        const [count] = useLazyQuery(gql\`{ seeds @client }\`);
        const [, water] = useUrql('mutation { water }');
        const [pick] = usePickFruitMutation();
        const [graft] = useMutation(graphql('mutation { graft }'));
        const [load] = useLazyQuery(BEDS);
        const { refetch } = useQuery(BEDS);
        const client = useApolloClient();
        return <>
          <a onClick={() => sow()} /><b onClick={() => water({})} /><i onClick={() => pick()} /><p onClick={() => graft()} />
          <li onClick={() => count()} /><q onClick={() => load()} /><s onClick={() => refetch()} /><u onClick={() => client.mutate({ mutation: PRUNE })} />
          <dd onClick={() => client.mutate({ mutation: RakeDocument })} /><dt onClick={() => client.readQuery({ query: BEDS })} />
        </>;
      }
      function useSowing() { return useMutation(SOW); }
      export const Idle = () => <em onClick={() => useSowing()} />;`,
  });
  expect(clicks).toEqual({
    a: 'sow, external_call log.example.com',
    li: '',
    b: 'water',
    i: 'pick',
    p: 'graft',
    q: 'visits',
    s: 'visits',
    u: 'prune, thin',
    dd: 'rake',
    dt: '',
    em: '',
  });
});

test('each caller of a wrapper has its own fields, and another host has none of the project', async () => {
  const { clicks, graph } = await clicksOf({
    'web/Shed.tsx': `
      import axios from 'axios';
      import { GraphQLClient, request } from 'graphql-request';
      const own = new GraphQLClient('http://localhost:4000/graphql');
      const post = (query) => fetch('/graphql', { method: 'POST', body: JSON.stringify({ query }) });
      export const Shed = () => <>
        <a onClick={() => post('mutation { weed }')} /><b onClick={() => post('mutation { mulch }')} />
        <i onClick={() => axios.post('/graphql', { query: 'mutation { stake }' })} />
        <p onClick={() => own.request('mutation { sow }')} />
        <q onClick={() => request('https://seeds.example.com/graphql', 'mutation { sow order }')} />
        <s onClick={() => own.request('mutation { uproot }')} />
      </>;`,
  });
  expect(clicks).toEqual({
    a: 'weed',
    b: 'mulch',
    i: 'stake',
    p: 'sow',
    q: 'external_call GRAPHQL',
    s: 'external_call GRAPHQL',
  });
  expect(JSON.stringify(graph.validation)).toContain('GRAPHQL Mutation.uproot');
  expect(JSON.stringify(graph.validation)).not.toContain('Mutation.order');
});

test("Vue's, Angular's and Relay's clients and a generated SDK send too, however long the document is", async () => {
  const { clicks } = await clicksOf({
    'web/operations.graphql': 'mutation Thin { thin } mutation Rake { rake }',
    'web/Yard.tsx': `
      import { useMutation as useVue } from '@vue/apollo-composable';
      import { Apollo, gql, Mutation } from 'apollo-angular';
      import { graphql, useMutation } from 'react-relay';
      import { getSdk, ThinGQL } from './generated';
      class PruneGQL extends Mutation { document = gql\`mutation { prune }\`; }
      class Tools {
        constructor(private apollo: Apollo, private thinning: ThinGQL) {}
        weed() { this.apollo.mutate({ mutation: gql\`mutation { weed(note: "${'x'.repeat(5000)}") }\` }).subscribe(); }
        thin() { this.thinning.mutate(); }
      }
      export function Yard({ tools }: { tools: Tools }) {
        const { mutate } = useVue(gql\`mutation { sow }\`);
        const [commit] = useMutation(graphql\`mutation YardMutation { water }\`);
        return <>
          <a onClick={() => mutate()} /><b onClick={() => commit({})} /><i onClick={() => tools.weed()} />
          <p onClick={() => tools.thin()} /><q onClick={() => new PruneGQL().mutate()} /><s onClick={() => getSdk().Rake()} />
        </>;
      }`,
  });
  expect(clicks).toEqual({ a: 'sow', b: 'water', i: 'weed', p: 'thin', q: 'prune', s: 'rake' });
});
