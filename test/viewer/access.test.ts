import { describe, expect, test } from 'vitest';
import { GARDEN } from '../outcomes/access-support.ts';
import { makeProject } from '../support/project.ts';
import { box, boxes, hasBrowser, openPage, pickRow, rows, writePage } from './support.ts';

describe.skipIf(!hasBrowser)('authentication in the page', () => {
  test('routes are chosen by verdict or reach, show their evidence, and are drawn where a click requests them', async () => {
    const page = await openPage(`${writePage(makeProject(GARDEN))}#group=all`);
    const choose = (auth: string) => page.getByLabel('Authentication').selectOption(auth);
    const facts = () => page.locator('.details .facts').first().innerText();

    expect(await page.locator('.box.request').getAttribute('aria-label')).toBe('POST /plots, Login required, request');
    await page.locator('.box.request').click();
    await page.locator('.details .facts a').first().click();
    expect(await page.locator('.toolbar h2').innerText()).toBe('POST /plots');
    expect(await facts()).toMatch(/^Refuses at\nchecks.ts:4\n.*401[^]*Behind a check\nINSERT plots\nRequested by\n/);

    await choose('open');
    expect(await rows(page)).toEqual(['GET /news', 'POST /letters']);
    await choose('unknown');
    expect(await rows(page)).toEqual(['DELETE /weeds']);
    await choose('stranger');
    await pickRow(page, 'POST /keys');
    expect(await boxes(page, 'target')).toEqual(['visits']);
    expect(await facts()).toContain('Open to a stranger\nINSERT visits\nBehind a check\nINSERT keys');

    await page.locator('.tabs').getByText('Outcomes').click();
    await page.getByLabel('Category').selectOption('data_mutation');
    const copy = await openPage(page.url());
    expect(await rows(copy)).toEqual(['letters', 'visits', 'weeds']);
    await pickRow(copy, 'visits');
    expect(await boxes(copy, 'entry')).toEqual(['POST /keys']);
    expect(await box(copy, 'setInterval sweep').count()).toBe(0);
  });
});
