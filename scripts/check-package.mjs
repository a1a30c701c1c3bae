// Installs the packed tarball outside the checkout, and uses its CLI, library, types and MCP server from there.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'chain-map-package-'));
const node = (args, cwd = folder) => execFileSync(process.execPath, args, { cwd, encoding: 'utf8' });
// Through Node, since on Windows `npm` is a script that only a shell can run.
const npm = (args, cwd) => node([process.env.npm_execpath, ...args], cwd);
const cli = path.join(folder, 'node_modules/chain-map/dist/cli.cjs');

const PROGRAM = `import { ChainMap, type Callers } from 'chain-map';
const map = await ChainMap.open('shop', { db: ':memory:' });
const { callers }: Callers = await map.graph.callers('sendMail');
await map.close();
if (callers.length === 0) throw new Error('sendMail has no callers');
`;

async function firstMcpAnswer() {
  const server = spawn(process.execPath, [cli, 'mcp', '--project', 'shop'], {
    cwd: folder,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'check', version: '1' } };
  server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params })}\n`);
  const closed = once(server, 'close');
  const [answer] = await Promise.race([once(server.stdout, 'data'), closed]);
  server.stdin.end();
  await closed;
  return String(answer);
}

try {
  npm(['pack', '--silent', '--pack-destination', folder], process.cwd());
  const [tarball] = fs.readdirSync(folder);
  fs.writeFileSync(path.join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  npm(['install', '--silent', '--no-audit', `./${tarball}`, '@types/node@20']);
  fs.cpSync('examples/shop', path.join(folder, 'shop'), {
    recursive: true,
    filter: (file) => !file.includes('.chain-map'),
  });

  assert.match(node([cli, 'outcomes', '--target', 'orders', '--project', 'shop']), /POST \/api\/orders/);
  assert.match(node([cli, 'view', '--project', 'shop']), /view\.html/);
  fs.writeFileSync(path.join(folder, 'program.ts'), PROGRAM);
  node(['node_modules/typescript/bin/tsc', '--strict', '--module', 'nodenext', '--types', 'node', 'program.ts']);
  node(['program.js']);
  assert.match(await firstMcpAnswer(), /"name":"chain-map"/);
  console.log(`The package works on Node ${process.version}.`);
} finally {
  fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
