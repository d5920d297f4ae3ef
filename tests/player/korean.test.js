// The player in Korean.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { forest, press, testAtBothSizes, withPage, withReplay } from "./browser.js";
import { amended, regrowing } from "./pages.js";

// No package.json says that the player's scripts are modules, which an older node needs to know of a file.
const { WORDS } = await import(`data:text/javascript;base64,${readFileSync("src/trace/player/words.js", "base64")}`);

const locale = "ko-KR";
const ready = "#verdict .outcome";
const regrown = regrowing();

test("each phrase is translated, with the same blanks, and no particle that would depend on one", () => {
  const blanks = (text) => (text.match(/\{\w+\}/g) ?? []).toSorted();
  for (const [phrase, { en, ko }] of Object.entries(WORDS)) {
    assert.notEqual(ko, en, phrase);
    assert.deepEqual(blanks(ko), blanks(en), phrase);
    assert.doesNotMatch(ko, /\}(이|가|은|는|을|를|와|과|로|으로)(?![가-힣])/, phrase);
  }
});

test("the markup has no words but those of the table, and the names of keys", () => {
  const markup = readFileSync("src/trace/player/page.html", "utf8");
  const body = markup.slice(markup.indexOf("<body>")).replace(/<(kbd|script|noscript)\b.*?<\/\1>/g, "");
  assert.doesNotMatch(body, / (aria-label|title|placeholder)=/);
  assert.doesNotMatch(body.replace(/<[^>]*>/g, " "), /[a-z]{2}/i);
});

testAtBothSizes("a page follows the browser's language", (size) =>
  withReplay(
    forest,
    async (page) => {
      assert.equal(await page.getAttribute("html", "lang"), "ko");
      assert.equal(await page.title(), "forest · rulesim 리플레이");
      assert.equal(await page.innerText("#position"), "단계 8 / 51");
      assert.match(await page.innerText("#round"), /^라운드 \d+ \/ \d+$/);
      assert.deepEqual(await page.locator("#legend .entry").allTextContents(), ["", "이전 위치", "막힌 곳"]);
      const labels = await page.$$eval("[aria-label]", (all) => all.map((it) => it.ariaLabel));
      assert.deepEqual(
        labels.filter((label) => !/[가-힣]|^\d|^=/.test(label)),
        [],
      );
      await page.getByRole("button", { name: "다음 단계" }).click();
      await page.getByText("✗ 실패").waitFor();
      await press(page, "g", "9", "9", "Enter");
      assert.equal(await page.innerText("#goto-problem"), "그런 단계는 없습니다. 1~51 범위에서 입력하세요.");
      await press(page, "Escape", "?");
      assert.equal(await page.innerText("#help [data-say=helpStep] kbd"), "Shift");
      assert.equal(await page.evaluate(() => document.body.scrollWidth - innerWidth), 0);
    },
    { ...size, locale, address: "#8" },
  ),
);

test("a browser in any other language gets English", () =>
  withReplay(forest, async (page) => assert.equal(await page.innerText("#position"), "Step 0 of 51"), {
    locale: "kok-IN",
  }));

test("a counterexample's headings are Korean, and its sentences are marked as English", () =>
  withPage(
    amended(regrown.file, { fault: "wrongAnswer" }),
    async (page) => {
      assert.equal(await page.innerText(ready), "✗ 틀렸습니다");
      const headings = await page.locator("#verdict h3").allInnerTexts();
      assert.deepEqual(headings.slice(0, 5), [
        "입력",
        "정답",
        "내 출력",
        "처음 달라진 곳",
        "규칙이 그렇게 동작한 이유",
      ]);
      assert.equal(await page.innerText(".difference h2:lang(en)"), "graze, in round 2");
    },
    { ready, locale },
  ));

test("a Korean heading keeps the details of the headline", () => {
  const headline = "Time-out: the solution did not end within 2 s";
  return withPage(
    amended(regrown.file, { fault: "timeout", headline, history: "" }),
    async (page) => {
      assert.deepEqual(await page.locator("#verdict header > *").allInnerTexts(), ["✗ 시간 초과", headline]);
    },
    { ready, locale },
  );
});
