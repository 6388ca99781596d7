import { expect, test } from "vitest";
import { extractPhp } from "../../src/languages/php/extract";
import { readBlade } from "../../src/languages/php/syntax/blade";

const PIECES = [
  ..."{{ }} {!! !!} {{-- --}} @{{ @@ @ <?php <?= ?> ( ) [ ] { } ' \" ` \\ < > /> -> => :: ; , . $ # // /* */ \0 é 😀".split(
    " ",
  ),
  ..."@php @endphp @verbatim @endverbatim @if( @foreach( @for( @forelse( @use( @include( @can( @props([ @vite(".split(
    " ",
  ),
  ..."<x-card <x-dynamic-component <x-slot: <livewire:is <flux:button $item as fn function new class match".split(" "),
  ...[" ", "\n", "\r\n", ' :title="', ' component="', ' :is="', ' href="/', "<<<END\n", "\nEND", '"{$', "${", "#["],
];
const SENTINEL = "\n@include('footer')";

function* templates(seed: number, count: number) {
  let state = seed;
  const below = (limit: number) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 8) % limit;
  };
  for (let made = 0; made < count; made++)
    yield Array.from({ length: 1 + below(30) }, () => PIECES[below(PIECES.length)]).join("");
}

test("reads any jumble of Blade's syntax, and keeps its pieces on the template's lines", () => {
  for (const template of templates(1, 3000)) {
    const lines = readBlade(template).map(({ line }) => line);
    // A piece is parsed with one more line, which ends its statement.
    expect(Math.max(1, ...lines), JSON.stringify(template)).toBeLessThanOrEqual(template.split("\n").length + 1);
    expect(extractPhp("a.blade.php", Buffer.from(template)).problem, JSON.stringify(template)).toBeUndefined();
  }
});

test.each(["{{ ", "{!! ", "{{-- ", "@if(", "@verbatim ", "@php ", "<x-card '", ' :a="'])(
  "gets past thousands of %j that never close",
  (opening) => {
    expect(readBlade(opening.repeat(2000) + SENTINEL).at(-1)).toMatchObject({ name: "@include", line: 2 });
  },
);
