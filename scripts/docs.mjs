// Brings the manual's generated tables and printed outputs up to date. Usage: node scripts/docs.mjs [page...]
// An output that still matches is left as it is, with its cuts. One that does not is replaced whole.
import fs from 'node:fs';
import path from 'node:path';
import { runExamples } from './docs/examples.mjs';
import { readPages, ROOT } from './docs/pages.mjs';
import { Shop } from './docs/shop.mjs';
import { loadProduct, withFreshTables } from './docs/tables.mjs';

const chosen = process.argv.slice(2).map((file) => path.resolve(file));
const product = await loadProduct();
const shop = new Shop(path.join(ROOT, 'dist'));
try {
  for (const { file, text } of readPages()) {
    const target = path.join(ROOT, file);
    if (chosen.length > 0 && !chosen.includes(target)) continue;
    const { fresh, problems } = await runExamples(withFreshTables(text, product), shop, product);
    for (const problem of problems) console.error(`${file}, ${problem}`);
    if (problems.length > 0) process.exitCode = 1;
    if (fresh === text) continue;
    fs.writeFileSync(target, fresh);
    console.log(`Updated ${file}`);
  }
} finally {
  shop.remove();
}
