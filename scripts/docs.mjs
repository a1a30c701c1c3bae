// Brings the generated parts of the manual up to date. Usage: node scripts/docs.mjs [page...]
import fs from 'node:fs';
import path from 'node:path';
import { readPages, ROOT } from './docs/pages.mjs';
import { loadProduct, withFreshTables } from './docs/tables.mjs';

const chosen = process.argv.slice(2).map((file) => path.resolve(file));
const product = await loadProduct();
for (const { file, text } of readPages()) {
  const target = path.join(ROOT, file);
  if (chosen.length > 0 && !chosen.includes(target)) continue;
  const fresh = withFreshTables(text, product);
  if (fresh === text) continue;
  fs.writeFileSync(target, fresh);
  console.log(`Updated ${file}`);
}
