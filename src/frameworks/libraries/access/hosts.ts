// For libraries that run on whichever server the project has.
import type { Invocation } from '../../families/access/machine.ts';
import type { Shape } from '../../families/access/rules.ts';
import type { Val } from '../../families/access/values.ts';

const HOSTS = ['nestjs', 'express', 'fastify', 'koa'];

/** The request as the host's middleware has left it, or else `otherwise`. */
export function hostRequest(otherwise: Shape): Shape {
  return (call: Invocation): Val =>
    HOSTS.map((host) => call.m.objects.get(`${host}:request`)).find(Boolean) ?? call.m.shape(otherwise, call);
}
