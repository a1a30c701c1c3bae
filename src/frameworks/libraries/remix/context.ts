// What a server's `getLoadContext` returns is the `context` of every loader, action and middleware.
import { libraryInstance } from '../../../flow/api.ts';
import type { Cell, FlowBuilder } from '../../../flow/api.ts';
import type { Feedback } from '../../engine/feedback.ts';

/** They wrap the whole application in one handler, and take a `getLoadContext`. */
export const ADAPTERS = [
  '<{@react-router/*,@remix-run/*,@netlify/*}>.{createRequestHandler,createPagesFunctionHandler}',
  '<{react-router,@shopify/remix-oxygen,@shopify/hydrogen,@shopify/hydrogen/oxygen}>.createRequestHandler',
  '<remix-hono/handler>.{remix,reactRouter}',
];
export const HONO_SERVER = '<react-router-hono-server/*>.createHonoServer';

/** What they are called with. */
export function routeArguments(flow: FlowBuilder): Cell {
  return flow.slot('remix', 'arguments');
}

export function prepareContext(feedback: Feedback): void {
  const { flow } = feedback;
  const given = flow.object();
  const context = flow.defined(given, 'context');
  flow.add(context, libraryInstance('react-router', 'RouterContextProvider'));
  flow.add(routeArguments(flow), given);
  flow.add(routeArguments(flow), libraryInstance('react-router', 'LoaderFunctionArgs'));
  feedback.onCall('remix', [...ADAPTERS, HONO_SERVER], ({ site, args }) =>
    flow.callWith(site, flow.option(args.cells[0], 'getLoadContext'), [], { result: context }),
  );
  // A handler of the platform's `Request` is given the context itself. Express gives a response in that place.
  feedback.onCall('remix', '$package.createRequestHandler()', ({ args }) => flow.connect(args.cells[1], context));
}
