// What API Gateway gives a function for a request without credentials.
// Recognised: AWS's own authorizers, the policy that yours returns, middy.
// Not recognised: an authorizer that admits anyone gives `unknown`.
import { partNamed, reported } from '../../families/access/combining.ts';
import type { Invocation } from '../../families/access/machine.ts';
import { equals } from '../../families/access/operators.ts';
import { refuse } from '../../families/access/rows.ts';
import type { AccessRules, Shape } from '../../families/access/rules.ts';
import { isNullish, plain } from '../../families/access/values.ts';
import type { Val } from '../../families/access/values.ts';

const ANSWER: Shape = { $answer: 'result.statusCode|200' };
const PARAMS: Shape[] = ['$event', { $rest: 'data' }];

export const LAMBDA_ACCESS: AccessRules = {
  objects: {
    event: {
      headers: '$headers',
      multiValueHeaders: '$headers',
      cookies: '$headers.cookie',
      identitySource: '$headers.authorization',
      // Only an authorizer of the type TOKEN has one, and the gateway does not call that without it.
      authorizationToken: (call) => refuse('answers', call, 'API Gateway finds no token'),
      queryStringParameters: '$query',
      httpMethod: 'method',
      requestContext: {
        $rest: 'data',
        authorizer: (call) =>
          call.m.shape(
            call.m.task.steps.some(({ runs }) => runs.protocol === 'lambda:authorizer') ? 'data' : 'absent',
            call,
          ),
        http: { $rest: 'data', method: 'method' },
      },
    },
  },
  steps: {
    handler: { params: PARAMS, passes: 'nothing', run, returns: ANSWER },
    authorizer: { params: PARAMS, passes: 'true', run: authorize },
    // Middy's `before`.
    default: {
      params: [{ $rest: 'data', event: '$event' }, { $does: { passes: true, fails: 'arg0' } }],
      passes: 'nothing',
      returns: ANSWER,
    },
  },
};

function run(call: Invocation, handler: Val): Val {
  return reported(call.m, (callback) => call.m.invoke(handler, { ...call, args: [...call.args, callback] }));
}

/** It answers with a policy, or simply with `isAuthorized`. */
function authorize(call: Invocation, authorizer: Val): Val {
  const { m } = call;
  m.endings.mayRefuse('API Gateway does not call the authorizer without its identity sources, if it has any');
  return m.each(run(call, authorizer), (result) => {
    const simple = partNamed(m, result, 'isAuthorized');
    if (!isNullish(simple)) return simple;
    const effect = m.shape('result.policyDocument.Statement.0.Effect', { ...call, result });
    return equals(m, effect, plain('Allow'));
  });
}
