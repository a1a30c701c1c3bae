// AWS Amplify's REST client, in versions 5 and 6. https://docs.amplify.aws/react/build-a-backend/restapi/
// Amplify, Supabase: Amplify's REST requests; `functions.invoke`.
// Not recognised: Amplify's GraphQL, Auth and Storage.
import type { Library } from '../engine/library.ts';

const VERBS = '{get,post,put,patch,head}';
const target = { url: 'arg0.path|arg1', base: '=/' };

export const amplify: Library = {
  name: 'amplify',
  sorts: [{ sort: 'api', path: ['<aws-amplify>.API', '<aws-amplify/api>'] }],
  // The rest of it has no rules.
  clients: [
    '<aws-amplify>.*.*',
    '<aws-amplify>.Storage.vault.*',
    '<aws-amplify/*>.*',
    '$api.generateClient().*',
    '$api.generateClient().*.*',
    '$api.generateClient().models.*.*',
  ],
  harmless: ['<aws-amplify>.Amplify.configure'],
  requests: [
    { ...target, call: `$api.${VERBS}`, method: 'member' },
    { ...target, call: '$api.del', method: '=DELETE' },
  ],
  effects: [
    {
      call: [`$api.${VERBS}`, '$api.del'],
      category: 'external_call',
      target: 'AWS API Gateway',
      operation: '{member}',
    },
  ],
};
