import { AxeBuilder } from "@axe-core/playwright";
import { type Browser, chromium, type Page } from "playwright-core";
import { findChromium } from "../../platform/browser/chromium.ts";

export const chromiumPath = findChromium(process.env);

export const IN_CHROMIUM = chromiumPath ? "in Chromium" : "in Chromium (skipped: chromium is not on PATH)";

const WINDOW = { width: 1024, height: 600 };

export function launchChromium() {
  return chromium.launch({
    executablePath: chromiumPath,
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--no-first-run",
      "--disable-quic",
      "--disable-gpu",
    ],
  });
}

/** A window with cookies of its own. `complaints` gathers dialogs, errors, and requests to any other origin, which it blocks. */
export async function openWindow(browser: Browser, origin: string) {
  const context = await browser.newContext({ baseURL: origin, viewport: WINDOW });
  const complaints: string[] = [];
  await context.route(
    (url) => url.origin !== origin,
    (route) => {
      complaints.push(`requested ${route.request().url()}`);
      return route.abort();
    },
  );
  const page = await context.newPage();
  page.on("dialog", (dialog) => {
    complaints.push(`opened a dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  page.on("console", (message) => {
    if (/Content.Security.Policy/i.test(message.text())) complaints.push(message.text());
  });
  return { page, complaints };
}

export async function axeViolations(page: Page) {
  const axe = new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"], preload: false });
  const { violations } = await axe.analyze();
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

/** By how much the page is too wide for a window of this width. */
export async function overflowPixels(page: Page, width: number) {
  await page.setViewportSize({ ...WINDOW, width });
  const pixels = await page.evaluate(
    () => document.documentElement.scrollWidth - document.documentElement.clientWidth,
  );
  await page.setViewportSize(WINDOW);
  return pixels;
}

export async function tabTo(page: Page, selector: string) {
  await page.waitForSelector(selector);
  for (let presses = 0; presses < 40; presses++) {
    if (await page.evaluate((wanted) => document.activeElement?.matches(wanted), selector)) return;
    await page.keyboard.press("Tab");
  }
  throw new Error(`The Tab key does not reach ${selector}`);
}
