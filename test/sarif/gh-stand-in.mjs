// Stands in for `gh api`: it records each call in calls.jsonl, and keeps a pull request's comments in comments.json.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    silent: { type: 'boolean' },
    paginate: { type: 'boolean' },
    jq: { type: 'string' },
    method: { type: 'string', default: 'GET' },
    field: { type: 'string', multiple: true, default: [] },
    'raw-field': { type: 'string', multiple: true, default: [] },
  },
});
if (positionals[0] !== 'api' || !process.env.GH_TOKEN) process.exit(4);

const split = (field) => field.split(/=(.*)/s, 2);
const read = ([name, value]) => [name, value.startsWith('@') ? fs.readFileSync(value.slice(1), 'utf8') : value];
const fields = Object.fromEntries([...values.field.map(split).map(read), ...values['raw-field'].map(split)]);
const [calls, stored] = ['calls.jsonl', 'comments.json'].map((name) => path.join(process.env.STAND_IN, name));
const call = `${values.method} ${positionals[1]}`;
fs.appendFileSync(calls, `${JSON.stringify({ call, fields })}\n`);

const comments = JSON.parse(fs.readFileSync(stored, 'utf8'));
if (call.endsWith('/sarifs')) process.exit(process.env.NO_CODE_SCANNING ? 1 : 0);
if (values.method === 'GET') process.stdout.write(execFileSync('jq', [values.jq, stored]));
if (values.method === 'POST') comments.push({ id: comments.length, user: { login: 'github-actions[bot]' }, ...fields });
if (values.method === 'PATCH') Object.assign(comments[Number(path.posix.basename(call))], fields);
fs.writeFileSync(stored, JSON.stringify(comments));
