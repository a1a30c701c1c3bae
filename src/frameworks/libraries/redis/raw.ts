// Commands that are given as words, commands in a Lua script, and scripts that were given a method's name.
import { HOLE } from '../../../flow/api.ts';
import type { Value } from '../../../flow/api.ts';
import { withoutUrlSecrets } from '../../../model/redaction.ts';
import { memberName } from '../../engine/calls.ts';
import type { Match } from '../../engine/calls.ts';
import { effectRow } from '../../engine/file-scan.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { EFFECTS, rowKind } from '../../engine/findings.ts';
import type { EffectRow, Join } from '../../engine/findings.ts';
import { tidyTargets } from '../../engine/targets.ts';
import { READS, WRITES } from './commands.ts';

type Words = readonly (readonly Value[])[];

const DEFINED = rowKind<string>('redis/scripts that write');
const CALLED = rowKind<EffectRow>('redis/other calls');
const lower = (commands: string): Set<string> => new Set(commands.toLowerCase().split(/\s+/));
const [HARMLESS, KEYED] = [lower(`${READS} ping multi quit`), lower(WRITES)];

export function scanRawCommands(file: FileScan): void {
  const { flow, read } = file;
  for (const match of file.calls('redis', [
    '$client.{call,callBuffer,send,sendCommand,exec}',
    '$batch.{call,callBuffer,addCommand}',
  ])) {
    // A cluster's `sendCommand` takes a key and a flag first.
    const source = match.member === 'sendCommand' && match.call.args.cells.length > 2 ? 'arg2' : 'arg0..';
    if (match.call.args.cells.length > 0 || match.member !== 'exec') addCommand(file, match, read.slots(match, source));
  }
  for (const match of file.calls('redis', '$client.{multi,pipeline}')) {
    const lists = flow.values(match.call.args.cells[0]).filter((it) => it.kind !== 'object' || it.shape === 'array');
    const commands = lists.flatMap((list) => flow.parts(list).flat());
    for (const command of commands) addCommand(file, match, flow.parts(command));
    if (commands.length === 0 && lists.length > 0) addCommand(file, match, []);
  }
  for (const match of file.calls('redis', ['$client.{eval,EVAL,evalBuffer}', '$batch.{eval,EVAL}'])) {
    if (mayWrite(read.texts(match, '{arg0}'))) file.emit(EFFECTS, write(match, 'eval', read.texts(match, SCRIPT_KEY)));
  }
  scanNamedScripts(file);
}

/** Where node-redis, Upstash and ioredis take a script's first key. */
export const SCRIPT_KEY = '{arg1.keys.0|arg1.keys|arg1.0|arg2}';

function addCommand(file: FileScan, match: Match, [names, second]: Words): void {
  const seconds = file.flow.texts(second);
  const known = file.flow.texts(names);
  for (const name of known.length > 0 ? known : ['']) {
    const command = name.toLowerCase();
    const isRead =
      HARMLESS.has(command.replace(/^\w+\./, '')) ||
      seconds.some((it) => HARMLESS.has(`${command}_${it.toLowerCase()}`));
    if (!isRead) file.emit(EFFECTS, write(match, name, KEYED.has(command) || name.includes('.') ? seconds : []));
  }
}

function mayWrite(scripts: string[]): boolean {
  const writes = (script: string): boolean =>
    script.includes(HOLE) ||
    [...script.matchAll(/\.p?call\b\s*\(?\s*(?:["']([\w.]+))?/g)].some(
      ([, name = '']) => !HARMLESS.has(name.toLowerCase()),
    );
  return scripts.length === 0 || scripts.some(writes);
}

function scanNamedScripts(file: FileScan): void {
  for (const match of file.calls('redis', '$client.defineCommand')) {
    if (!mayWrite(file.read.texts(match, '{arg1.lua}'))) continue;
    for (const name of file.read.texts(match, '{arg0}')) file.emit(DEFINED, name);
  }
  for (const call of file.libraryCalls) {
    for (const callee of file.hasMatched(call) ? [] : file.flow.callees(call)) {
      const { path } = callee;
      if (callee.package !== 'ioredis' || path.kind !== 'member') continue;
      if (!['redis:client', 'redis:batch'].some((sort) => file.matcher.subjects(path.of, sort).length > 0)) continue;
      const match = { call, frame: call.site.frame, line: call.site.fact.line };
      file.emit(CALLED, write(match, memberName(callee), file.read.texts(match, '{arg0}')));
    }
  }
}

export function addNamedScripts(found: Join): void {
  const defined = new Set(found.rows(DEFINED));
  for (const effect of found.rows(CALLED)) if (defined.has(effect.operation)) found.emit(EFFECTS, effect);
}

function write(match: Match, operation: string, keys: string[]): EffectRow {
  const [key = ''] = tidyTargets('cache_mutation', keys);
  const { text: callee } = match.call.site.fact;
  return effectRow(match, {
    category: 'cache_mutation',
    target: withoutUrlSecrets(key),
    operation,
    callee,
    rule: 'redis/raw',
  });
}
