import { expect, test } from 'vitest';
import { openProject } from '../support/open.ts';

const FILES = {
  'package.json': '{ "private": true, "main": "main.ts" }',
  'main.ts': `
    import { Queue } from 'bullmq';
    import { mount } from 'some-widgets';
    import { Entity } from 'typeorm';
    import { Gauge, Needle } from './parts';
    @Entity() class Barrel {}
    @Entity('corks') class Cork {}
    class Ferment {}
    new Queue('cellar').add(Ferment.name, {});
    mount({ widget: Gauge });
    console.log(Barrel, Cork, new Needle());`,
  'parts.ts': 'export class Gauge { repaint() {} }\nexport class Needle { quiver() {} }',
};

test('a rename is refused where the outside knows the name, and only there', async () => {
  const map = await openProject(FILES);
  const rename = (symbol: string) => map.edit.preview({ op: 'rename', symbol, to: 'Other' });
  await expect(rename('Barrel')).rejects.toThrow('the table is named after "Barrel"');
  await expect(rename('Ferment')).rejects.toThrow('stored or sent');
  await expect(rename('Gauge.repaint')).rejects.toThrow('some-widgets is given its object');
  expect((await rename('Cork')).files).toHaveLength(1);
});

test('a method that a package may call is not surely unused, and one that is only logged is', async () => {
  const { unused } = await (await openProject(FILES)).analysis.unused();
  expect(unused.map(({ name }) => name)).toEqual(['Needle.quiver']);
});
