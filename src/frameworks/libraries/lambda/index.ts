// AWS Lambda, as the Serverless Framework, SAM, CDK and SST deploy to it.
//
// Recognised: functions of Serverless, SAM, CDK and SST 2 and 3: API Gateway routes, authorizers and middy as steps;
// schedules, queues, topics, buckets and streams. `serverless-http` leaves the routes to the application.
// Not recognised: OpenAPI definitions; Terraform; a class that extends a CDK function.
import { posix } from 'node:path';
import type { FlowReader, Value } from '../../../flow/api.ts';
import { dataOf, textOf } from '../../engine/documents.ts';
import type { Data } from '../../engine/documents.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Library } from '../../engine/library.ts';
import { pinExport } from '../../families/routing/deployed.ts';
import { LAMBDA_ACCESS } from './access.ts';
import { CDK_SORTS, scanCdk } from './cdk.ts';
import { ADAPTERS, deploy, joinFunctions } from './entries.ts';
import { codeAt } from './functions.ts';
import type { Code } from './functions.ts';
import { joinSends, scanSends } from './queues.ts';
import { scanSst, SST_EFFECTS, SST_SORTS } from './sst.ts';
import { serverlessFunctions, templatesOf } from './templates.ts';

const CONFIG = /(?:^|\/)serverless\.\w+$/;
const MAX_DEPTH = 8;

export const lambda: Library = {
  name: 'lambda',
  packages: [
    ...ADAPTERS,
    'aws-lambda',
    'aws-cdk-lib',
    'constructs',
    'middy',
    '@middy/{core,http-*,validator,error-logger}',
  ],
  sorts: [...CDK_SORTS, ...SST_SORTS],
  effects: SST_EFFECTS,
  access: LAMBDA_ACCESS,
  scan(file) {
    for (const fn of file.derived(templatesOf).functions) if (fn.code.file === file.path) deploy(file, fn);
    if (CONFIG.test(file.path)) scanConfig(file);
    scanSends(file);
    // Nearly every file can be passed over at once.
    if (
      !file.libraryCalls.some(
        ({ construct, site }) => construct || /^(?:add|route|subscribe|notify)/.test(site.fact.name ?? ''),
      )
    )
      return;
    scanCdk(file);
    scanSst(file);
  },
  join(found) {
    for (const problem of found.derived(templatesOf).problems) found.warn(problem);
    joinFunctions(found);
    joinSends(found);
  },
};

/** A Serverless config that is code is read as the data that it exports. */
function scanConfig(file: FileScan): void {
  const { flow, module, path, project } = file;
  const origins = new Map<Data, string>();
  const exported = [
    ...flow.returned(module.frame).filter((it) => it !== module.exports),
    ...flow.exported(path, 'default'),
  ];
  const data = dataOf(plain(flow, exported, origins, 0));
  // The usual template builds a handler's path from the folder of the file that describes the function.
  const codeOf = (fn: Data): Code | undefined =>
    codeAt(project.paths, posix.dirname(origins.get(fn) ?? path), textOf(fn['handler']) ?? '');
  pinExport(file, path, 'default', '');
  for (const fn of serverlessFunctions(path, data, codeOf)) deploy(file, fn);
}

function plain(flow: FlowReader, [value]: readonly Value[], origins: Map<Data, string>, depth: number): unknown {
  if (value?.kind === 'string') return value.text;
  if (value?.kind !== 'object' || depth === MAX_DEPTH) return undefined;
  if (value.shape === 'array') return flow.parts(value).map((part) => plain(flow, part, origins, depth + 1));
  const data = Object.fromEntries(
    flow.fieldNames(value).map((name) => [name, plain(flow, flow.field(value, name), origins, depth + 1)]),
  );
  if (value.frame) origins.set(data, value.frame.fn.unit.path);
  return data;
}
