import { expect, test } from "vitest";
import { Repo } from "../support/repo";

const followable = {
  static_dispatch: "Known::dispatch($x);",
  new_job: "dispatch(new Known);",
  with_options: "dispatch((new Known)->onQueue('mail'));",
  closure: "dispatch(function () {});",
  closure_in_chain: "Bus::chain([new Known, fn () => 1])->dispatch();",
  local: "$job = new Known; dispatch($job);",
  mapped: "Bus::batch($x->map(fn ($i) => new Known)->all());",
  mapped_and_filtered: "Bus::batch($x->map(function () { return new Known; })->filter()->values()->all());",
  mapped_local: "$jobs = $x->map(fn () => new Known); Bus::batch($jobs->all());",
  accumulator: "$c = []; $c[] = new Known; if ($x) { $c[] = function () {}; } Bus::chain($c);",
  accumulator_with_start: "$c = ['first' => new Known]; $c[] = new Known; Bus::chain($c);",
  accumulator_in_closure: "$x->then(function () { $c = []; $c[] = new Known; Bus::chain($c); });",
  string: "$this->dispatch('saved');",
  own_constant: "$this->dispatch(self::CLOSED);",
};

const unfollowable = {
  parameter: "dispatch($x);",
  factory: "dispatch(Known::forOrder($x));",
  on_the_bus: "Bus::dispatch($x);",
  on_the_queue: "Queue::later(5, $x);",
  in_a_chain: "Bus::chain([new Known, $x, $x]);",
  local_conditional: "if ($x) { $job = new Known; } dispatch($job);",
  local_reassigned: "$job = new Known; $job = $x; dispatch($job);",
  local_in_foreach: "$job = new Known; foreach ($x as $job) {} dispatch($job);",
  local_aliased: "$job = new Known; $alias = &$job; dispatch($job);",
  local_captured: "$job = new Known; $x(function () use (&$job) {}); dispatch($job);",
  local_is_parameter: "$x = new Known; dispatch($x);",
  local_dynamic_write: "$job = new Known; $$x = 1; dispatch($job);",
  local_written_later: "dispatch($job); $job = new Known;",
  mapped_then_plucked: "Bus::batch($x->map(fn () => new Known)->pluck('a')->all());",
  mapped_to_array: "Bus::batch($x->map(fn () => new Known)->toArray());",
  flat_mapped: "Bus::batch($x->flatMap(fn () => new Known)->all());",
  mapped_by_variable: "Bus::batch($x->map($x)->all());",
  mapped_in_branches: "Bus::batch($x->map(function ($i) { if ($i) { return $i; } return new Known; })->all());",
  mapped_conditional: "if ($x) { $jobs = $x->map(fn () => new Known); } Bus::batch($jobs->all());",
  mapped_then_pushed: "$jobs = $x->map(fn () => new Known); $jobs->push($x); Bus::batch($jobs->all());",
  mapped_compacted: "$jobs = $x->map(fn () => new Known); $x(compact('jobs')); Bus::batch($jobs->all());",
  mapped_extracted: "$jobs = $x->map(fn () => new Known); extract($x); Bus::batch($jobs->all());",
  accumulator_pushed: "$c = []; array_push($c, $x); Bus::chain($c);",
  accumulator_keyed: "$c = []; $c[0] = new Known; Bus::chain($c);",
  accumulator_spread: "$c = [...$x]; Bus::chain($c);",
  accumulator_opaque_item: "$c = []; $c[] = $x; Bus::chain($c);",
  accumulator_in_branch: "if ($x) { $c = []; $c[] = new Known; } Bus::chain($c);",
  accumulator_reassigned: "$c = []; $c = $x; Bus::chain($c);",
  accumulator_read_twice: "$c = []; $c[] = new Known; $x($c); Bus::chain($c);",
  accumulator_compacted: "$c = []; $x(compact('c')); Bus::chain($c);",
  accumulator_captured: "$c = []; $x(function () use ($c) { $c[] = new Known; Bus::chain($c); });",
  inherited_constant: "$this->dispatch(self::INHERITED);",
  other_constant: "$this->dispatch(Base::INHERITED);",
  late_constant: "$this->dispatch(static::CLOSED);",
};

test("only a dispatch that cannot be followed reaches every job, and is named as a blind spot", () => {
  const sites = Object.entries({ ...followable, ...unfollowable });
  const job = (name) => `<?php namespace App\\Jobs; class ${name} { function handle() { return 1; } }`;
  const repo = Repo.with({
    "composer.json": '{ "require": { "laravel/framework": "^12.0" } }',
    "phpunit.xml": "<phpunit/>",
    "app/Jobs/Known.php": job("Known"),
    "app/Jobs/Hidden.php": job("Hidden"),
    "app/Base.php": "<?php namespace App; class Base { const INHERITED = 'inherited'; }",
    "app/Sender.php": [
      "<?php namespace App; use App\\Jobs\\Known; use Illuminate\\Support\\Facades\\{Bus, Queue};",
      "class Sender extends Base { public const string OPENED = 'opened', CLOSED = 'closed';",
      ...sites.map(([name, body]) => `function via_${name}($x) { ${body} }`),
      "}",
    ].join("\n"),
    "tests/SenderTest.php": `<?php class SenderTest extends PHPUnit\\Framework\\TestCase {
      ${sites.map(([name]) => `function test_${name}() { (new App\\Sender)->via_${name}(null); }`).join("\n")}
    }`,
  });
  const report = repo.edit("app/Jobs/Hidden.php", "1", "2").select("--base", "main");

  const names = Object.keys(unfollowable);
  expect(report.tests.map(({ name }) => name[0]).sort()).toEqual(names.map((name) => `test_${name}`).sort());
  expect(report.blind_spots).toEqual(
    names.map((name, place) => ({
      kind: "unfollowable_dispatch",
      file: "app/Sender.php",
      line: 3 + Object.keys(followable).length + place,
      symbol: `App\\Sender::via_${name}`,
    })),
  );
});
