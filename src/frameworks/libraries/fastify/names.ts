export const VERBS = '{get,post,put,patch,delete,head,options,all}';

/** The hooks of a request, in the order in which they run. The handler comes after `preHandler`. */
export const PHASES = [
  'onRequest',
  'preParsing',
  'preValidation',
  'preHandler',
  'preSerialization',
  'onSend',
  'onResponse',
];

export const AUTOLOAD = /^(?:@fastify\/|fastify-)autoload$/;
