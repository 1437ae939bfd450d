// What the golden vectors do not reach. Run it from this folder: node ../run-tests.mjs

import { Json, Setting, byteOffset, indexOfWhole, parseRef, register, stringify } from "../index";
import { serve } from "../serve";
import { expectEqual } from "../testing";

export function testByteOffsetsInAnyOrder(): void {
  const text = "aé€😀z";
  const indexes = [0, 1, 2, 3, 4, 5, 6, 5, 3, 1, 6];
  const offsets: i32[] = [];
  for (let i = 0; i < indexes.length; i++) offsets.push(byteOffset(text, indexes[i]));
  expectEqual(offsets, [0, 1, 3, 6, 10, 10, 11, 10, 6, 1, 11]);
  expectEqual(byteOffset("plain", 5), 5);
}

export function testIndexOfWhole(): void {
  const text = "unsaved, saved 11 items, 1 item";
  expectEqual([indexOfWhole(text, "saved"), indexOfWhole(text, "1 item"), indexOfWhole(text, "saved", 10)], [9, 25, -1]);
}

export function testParseRef(): void {
  const texts = ["@e3", " e4294967295 ", "@e4294967296", "@e", "@e-1", "3", ""];
  expectEqual(texts.map<u32>((text: string): u32 => parseRef(text)), [3, 4294967295, 0, 0, 0, 0, 0]);
}

export function testFloatsAreWrittenAsGoWritesThem(): void {
  expectEqual(stringify<f64[]>([1, 0.1, -2.5, 1e-6, 1e-7, 1e20, 1e21]), "[1,0.1,-2.5,0.000001,1e-7,100000000000000000000,1e+21]");
}

export function testJsonKeepsDigitsAndPairs(): void {
  expectEqual(Json.parse(' [9007199254740993, "\\ud83d\\ude00\\/"] ')!.toString(), '[9007199254740993,"😀/"]');
}

export function testBrokenJsonIsRefused(): void {
  const texts = ["", "{", "[1,]", '{"a" 1}', "01", "1.", '"\\x"', '"\n"', "nul", "1 2", "[".repeat(20000)];
  for (let i = 0; i < texts.length; i++) assert(Json.parse(texts[i]) == null, "it took " + texts[i]);
}

const limit = new Setting<i32>("limit", 3);

/** Serves a request of under 128 bytes, with no pages. */
function judge(request: string): string {
  return serve("judge", String.UTF8.encode(String.fromCharCode(request.length) + request + "\0\0"));
}

export function testASettingLastsForOneCall(): void {
  register.judge({ name: "a" }, [limit], () => ({ reason: limit.value.toString() }));
  expectEqual(judge('{"strategy":"a","settings":{"limit":7}}'), '{"reason":"7"}');
  expectEqual(judge('{"strategy":"a"}'), '{"reason":"3"}');
  assert(judge('{"strategy":"a","settings":{"limit":1.5}}').startsWith('{"error":"settings: limit must be a whole number'));
}

export function testGarbageIsCollected(): void {
  register.judge({ name: "a" }, [], () => ({ reason: "x".repeat(10000) }));
  for (let i = 0; i < 200; i++) judge('{"strategy":"a"}');
  const pages = memory.size();
  for (let i = 0; i < 2000; i++) judge('{"strategy":"a"}');
  expectEqual(memory.size(), pages);
}
