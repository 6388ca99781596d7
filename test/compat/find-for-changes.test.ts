import { symlinkSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { Repo } from "../support/repo";
import { module, rules } from "../unreal/project";

const CORE = "Engine/Source/Runtime/Core";
const CACHE = `${CORE}/Private/Misc/LruCache.cpp`;
const ENGINE = {
  ...module(CORE),
  [CACHE]: "",
  [`${CORE}/Tests/Misc/LruCacheTest.cpp`]: "",
  [`${CORE}/Tests/StringTest.cpp`]: "",
  [`${CORE}/Tests/Fixtures.h`]: "",
  ...module("Engine/Source/Programs/CoreTests", "Core", "Catch2"),
  ...module("Engine/Source/ThirdParty/Catch2"),
  ...module("Engine/Source/Programs/OnlineTestsCore", "Core"),
  ...module("Engine/Plugins/Online/Source/OnlineServices", "Core"),
  "Engine/Plugins/Online/Source/OnlineServices/Tests/LoginTest.cpp": "",
  ...module("AnyGame/Source/OnlineServicesMcpTests", "OnlineServices"),
  ...module("AnyGame/Source/Lonely"),
};

/** The folder is no git repository. */
function find(files, changed, { flags = [], root = undefined, project = new Repo().write(files) } = {}) {
  const args = ["find-for-changes", "--project-root", root ?? project.root, "--files", ...changed, ...flags];
  const { status, stdout } = project.whichtests(args);
  return { exit: status, ...JSON.parse(stdout) };
}

test("answers in the envelope", () => {
  expect(find(ENGINE, [CACHE])).toEqual({
    exit: 0,
    skill: "llt-find-for-changes",
    version: "1.0.0",
    status: "success",
    timestamp: expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/),
    errors: [],
    warnings: [],
    data: {
      summary: {
        modified_files: 1,
        modules_affected: 1,
        direct_test_files: 2,
        transitive_test_modules: 2,
        unmapped_files: 0,
      },
      file_to_module: { [CACHE]: "Core" },
      direct_tests: { [CACHE]: [`${CORE}/Tests/Misc/LruCacheTest.cpp`, `${CORE}/Tests/StringTest.cpp`] },
      transitive_test_modules: { Core: ["CoreTests", "OnlineServicesMcpTests"] },
      unmapped_files: [],
      recommendations: [
        "Run 2 direct test file(s) in modified modules",
        "Build and run 2 test module(s) that depend on modified modules",
      ],
    },
  });
});

test("--no-transitive keeps the direct dependents", () => {
  expect(find(ENGINE, [CACHE], { flags: ["--no-transitive"] }).data.transitive_test_modules).toEqual({
    Core: ["CoreTests"],
  });
});

test("says so when there are no tests", () => {
  expect(find(ENGINE, ["AnyGame/Source/Lonely/Private/Main.cpp"]).data.recommendations).toEqual([
    "No tests found for modified files",
  ]);
});

test("takes absolute, Windows-style, linked and deleted paths, and counts each test once", () => {
  const project = new Repo().write(ENGINE);
  const link = new Repo().path("link");
  symlinkSync(project.root, link);
  const given = [
    project.path(CACHE),
    `.\\${CORE.replaceAll("/", "\\")}\\Gone.h`,
    `${link}/${CORE}/Old/Gone.cpp`,
    CACHE,
  ];
  const { data } = find({}, given, { project });
  expect(Object.keys(data.file_to_module)).toEqual([CACHE, `${CORE}/Gone.h`, `${CORE}/Old/Gone.cpp`]);
  expect(data.summary).toMatchObject({ modified_files: 3, modules_affected: 1, direct_test_files: 2 });
});

test("finds a module by a path in another letter case", () => {
  expect(find(ENGINE, [CACHE.toLowerCase()]).data.file_to_module).toEqual({ [CACHE.toLowerCase()]: "Core" });
});

test("warns of files without a module, and of test infrastructure", () => {
  const unmapped = ["Engine/Config/Base.ini", "../Outside.cpp", "/elsewhere/Main.cpp"];
  const catch2 = "Engine/Source/ThirdParty/Catch2/Private/Main.cpp";
  const { status, data, warnings } = find(ENGINE, [...unmapped, catch2]);
  expect(status).toBe("success");
  expect(data).toMatchObject({ unmapped_files: unmapped, summary: { modified_files: 4, modules_affected: 0 } });
  expect(warnings.map(({ severity, code, context }) => [severity, code, context.path])).toEqual([
    ...unmapped.map((path) => ["warning", "MODULE_NOT_FOUND", path]),
    ["warning", "TEST_INFRASTRUCTURE_FILE", catch2],
  ]);
});

test("follows cycles, shared classes and lists that cannot be read", () => {
  const files = {
    ...module("Source/One", "Two"),
    ...module("Source/Two", "One"),
    ...module("Source/TwoTests", "Two"),
    ...module("Source/OtherTests"),
    "Source/BaseTests/BaseTests.Build.cs": rules("BaseTests", "", "One"),
    "Source/AnyTests/AnyTests.Build.cs": rules("AnyTests", "PublicDependencyModuleNames.Add(Target.Name);"),
  };
  expect(find(files, ["Source/One/One.Build.cs"]).data.transitive_test_modules).toEqual({
    One: ["AnyTests", "BaseTests", "TwoTests"],
  });
});

test("follows a linked plugin, but no link in a circle, and leaves out what the build wrote", () => {
  const project = new Repo().write({ ...module("Source/Game"), ...module("Intermediate/StaleTests", "Game") });
  symlinkSync(new Repo().write(module("Source/RainTests", "Game")).root, project.path("Rain"));
  symlinkSync("..", project.path("Source/Up"));
  symlinkSync("Loop", project.path("Loop"));
  expect(find({}, ["Source/Game/Main.h"], { project }).data.transitive_test_modules).toEqual({ Game: ["RainTests"] });
});

test.for(["missing", "notes.txt", "."])("%s is an invalid project root", (root) => {
  expect(find({ "notes.txt": "" }, [CACHE], { root })).toMatchObject({
    exit: 2,
    status: "error",
    data: {},
    errors: [{ severity: "error", code: "INVALID_PROJECT_ROOT" }],
  });
});

test("a rules file that cannot be opened fails the discovery", () => {
  const project = new Repo().write(ENGINE);
  // Too large for Node to read, whoever runs the test. The file is sparse.
  truncateSync(project.path(`${CORE}/Core.Build.cs`), 2 ** 31);
  expect(find({}, [CACHE], { project })).toMatchObject({
    exit: 2,
    status: "error",
    errors: [{ severity: "error", code: "TEST_DISCOVERY_FAILED" }],
  });
});
