import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { makeProject } from '../support/project.ts';
import { runCliJson } from '../support/cli.ts';

export const SHOP = path.resolve('examples/shop');

const browserPath = spawnSync(process.execPath, ['scripts/find-browser.mjs'], { encoding: 'utf8' }).stdout.trim();
export const hasBrowser = browserPath !== '';
if (!hasBrowser) {
  process.stderr.write("Skipping the viewer's browser tests: put Chromium on PATH, or set CHROMIUM_PATH.\n");
}

let browser: Promise<Browser> | undefined;
afterAll(async () => {
  await (await browser)?.close();
  browser = undefined;
});

/** Runs `view` and gives the page's address. */
export function writePage(root: string, folder = makeProject({}), flags: string[] = []) {
  const args = ['view', '--project', root, '--db', ':memory:', '--out', 'map.html', ...flags];
  return runCliJson<{ url: string }>(folder, args).url;
}

/** The test fails if the page throws, breaks its content policy, or asks for anything but itself. */
export async function openPage(url: string, options: BrowserContextOptions = {}) {
  const args = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];
  browser ??= chromium.launch({ executablePath: browserPath, args });
  const page = await (await browser).newPage({ viewport: { width: 1440, height: 860 }, offline: true, ...options });
  const problems: string[] = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => problems.push(message.text()));
  page.on('request', (request) => url.startsWith(request.url().split('#')[0] ?? '') || problems.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** The titles of the boxes of one kind, sorted. */
export async function boxes(page: Page, kind: string) {
  return (await page.locator(`.box.${kind} .title`).allTextContents()).sort();
}

export function box(page: Page, title: string) {
  return page.locator('.box').filter({ has: page.locator('.title').and(page.getByText(title, { exact: true })) });
}

export function rows(page: Page) {
  return page.locator('.rows a .title').allTextContents();
}

export function pickRow(page: Page, label: string) {
  return page.locator('.rows').getByText(label, { exact: true }).first().click();
}

export function heading(page: Page) {
  return page.locator('.toolbar h2, .toolbar [role=status]').allTextContents();
}

export function contract(page: Page) {
  return page.locator('.contract dd').allInnerTexts();
}

export function panel(page: Page, name: string) {
  return page.getByRole('region', { name });
}

/** Each text without its line breaks, which depend on the layout. */
export async function texts(locator: Locator) {
  return (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim());
}

export async function frames(page: Page, selector: string) {
  const found = await Promise.all((await page.locator(selector).all()).map((one) => one.boundingBox()));
  return found
    .filter((frame) => frame !== null)
    .map(({ x, y, width, height }) => ({ left: x, right: x + width, top: y, bottom: y + height }));
}

export async function expectReadable(page: Page, colorScheme: 'light' | 'dark') {
  const pairs = await page.evaluate<[number[], number[]][]>(TEXT_COLOURS);
  expect(pairs.length).toBeGreaterThan(50);
  expect(Math.min(...pairs.map(([text, ground]) => contrast(text, ground)))).toBeGreaterThanOrEqual(4.5);
  expect(pairs.every(([text, ground]) => luminance(text) > luminance(ground))).toBe(colorScheme === 'dark');
}

/** Runs in the page: the colour of each text, and of what is behind it. A canvas turns any CSS colour into bytes. */
const TEXT_COLOURS = `(() => {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const bytes = (colour) => {
    canvas.clearRect(0, 0, 1, 1);
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    return [...canvas.getImageData(0, 0, 1, 1).data];
  };
  const behind = (element) => {
    const colour = bytes(getComputedStyle(element).backgroundColor);
    return colour[3] > 0 ? colour : behind(element.parentElement);
  };
  return [...document.querySelectorAll('.page *')]
    .filter((element) => element.checkVisibility() && [...element.childNodes].some((node) => node instanceof Text))
    .map((element) => [bytes(getComputedStyle(element).color), behind(element)]);
})()`;

/** The ratio that accessibility guidelines use: from 1 for equal colours to 21 for black on white. */
function contrast(a: number[], b: number[]) {
  const [first, second] = [luminance(a) + 0.05, luminance(b) + 0.05];
  return Math.max(first / second, second / first);
}

function luminance([red = 0, green = 0, blue = 0]: number[]) {
  const linear = (byte: number) => (byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
}
