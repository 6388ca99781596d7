import { expect, test } from "vitest";
import { Repo } from "../support/repo";
import { module, rules } from "./project";

const FARM = {
  "Farm.uproject": "{}",
  ...module("Source/Crops", "Core"),
  "Source/Crops/Tests/GrowthTest.cpp": "// tests\n",
  ...module("Source/Market", "Crops"),
  ...module("Source/MarketTests", "Market"),
  "Source/MarketTests/Private/Prices.cpp": "// tests\n",
  ...module("Source/Barn"),
  ...module("Source/BarnTests", "Barn"),
  ...module("Source/Tools"),
};
const CROPS = "Source/Crops/Private/Main.cpp";
const suite = (lines) => ({ "whichtests.toml": `[[suites]]\nrunner = "unreal"\n${lines}\n` });
const commands = (repo, ...args) => repo.json(["run", "--dry-run", ...args]).commands.map(({ argv }) => argv);

test("shows test files and test modules with their chains, and parses no C++", () => {
  const repo = Repo.with(FARM);
  expect(repo.select().stats.parsed).toBe(6);
  repo.write({ [CROPS]: "// changed\n" });
  expect(repo.whichtests().stdout.split("\n").slice(2)).toEqual([
    "Source/Crops/Tests/GrowthTest.cpp (whole file)",
    `    ← Crops ← ${CROPS}`,
    "MarketTests (test module, 2 files)",
    `    ← MarketTests ← Market ← Crops ← ${CROPS}`,
    "",
  ]);
  expect(repo.select()).toMatchObject({ modules: ["MarketTests"], stats: { parsed: 0 } });
  expect(repo.whichtests(["why", "Source/MarketTests/Private/Prices.cpp"]).stdout).toContain(
    "Market depends on at Source/Market/Market.Build.cs:6",
  );
});

test.for(["utf16le", "utf16be"])("reads rules saved as %s", (encoding) => {
  const bytes = Buffer.from(`\ufeff${FARM["Source/Market/Market.Build.cs"].replaceAll("\n", "\r\n")}`, "utf16le");
  const repo = Repo.with({ ...FARM, "Source/Market/Market.Build.cs": encoding === "utf16le" ? bytes : bytes.swap16() });
  expect(repo.select("--files", CROPS)).toMatchObject({ modules: ["MarketTests"], blind_spots: [] });
});

test("reports a module that no test reaches, and a list that cannot be read", () => {
  const repo = Repo.with(FARM).write({ "Source/Tools/Private/Main.cpp": "// changed\n" });
  expect(repo.select()).toMatchObject({ verdict: "selected", tests: [], untested: ["Tools"] });
  repo.write({ "Source/Barn/Barn.Build.cs": rules("Barn", "PublicDependencyModuleNames.Add(Target.Name);") }).commit();
  expect(repo.select("--files", "Source/Tools/Private/Main.cpp")).toMatchObject({
    modules: ["BarnTests"],
    blind_spots: [{ kind: "unread_dependencies", file: "Source/Barn/Barn.Build.cs", line: 6, symbol: "Barn" }],
  });
});

test("a project in a subfolder is one suite there, beside other suites", () => {
  const game = Object.fromEntries(Object.entries(FARM).map(([path, text]) => [`game/${path}`, text]));
  const repo = Repo.with({ ...game, "pytest.ini": "", "tests/test_site.py": "def test_site():\n    pass\n" });
  const report = repo.write({ "game/Farm.uproject": '{ "FileVersion": 3 }' }).select();
  expect(report.suites.map(({ id, verdict }) => [id, verdict])).toEqual([
    ["pytest", "selected"],
    ["unreal:game", "run_all"],
  ]);
});

test("without a command, run says what to configure", () => {
  const { status, stderr } = Repo.with(FARM).whichtests(["run", "--files", CROPS]);
  expect(status).toBe(2);
  expect(stderr).toMatch(/has no "command".*\[\[suites\]\].*runner = "unreal".*\{modules\}/);
});

test("runs the command with every module that holds a selected test, and exits with its code", () => {
  const script = "console.log(process.argv.slice(1).join()); process.exit(7)";
  const repo = Repo.with({ ...FARM, ...suite(`command = ${JSON.stringify(["node", "-e", script, "{modules}"])}`) });
  expect(repo.whichtests(["run"])).toMatchObject({ status: 0, stdout: "" });
  repo.write({ [CROPS]: "// changed\n" });
  expect(repo.whichtests(["run", "--", "extra"])).toMatchObject({ status: 7, stdout: "Crops,MarketTests,extra\n" });
  expect(repo.whichtests(["--format", "plain"]).stdout).toBe("Crops\nMarketTests\n");
});

test("a full run names every module with tests, unless it has a command of its own", () => {
  const command = 'command = ["Editor", "-ExecCmds=Automation RunTests {modules}; Quit"]';
  const repo = Repo.with({ ...FARM, ...suite(command) });
  expect(commands(repo, "--all")).toEqual([
    ["Editor", "-ExecCmds=Automation RunTests BarnTests+Crops+MarketTests; Quit"],
  ]);
  expect(commands(repo.write(suite(`${command}\nfull-command = ["All.sh"]`)), "--all")).toEqual([["All.sh"]]);
});

const MACRO = 'IMPLEMENT_SIMPLE_AUTOMATION_TEST(FHay, "Farm.Hay", 0)\n';
const selectedAfter = (files, changed) =>
  Repo.with({ ...FARM, ...files })
    .write({ [changed]: "// changed\n" })
    .selected();
const TOOLS = "Source/Tools/Private/Main.cpp";

test.for(["Source/Tools/Private/Hay.cpp", "Source/Tools/Private/HaySpec.h", "Source/Tools/Private/Mac/Hay.mm"])(
  "finds the test in %s",
  (path) => {
    expect(selectedAfter({ [path]: MACRO }, TOOLS)).toEqual([path]);
  },
);

test.for([
  ['#include "../../Tools/Public/Rake.h"', true],
  ["#include <Tools/Public/Rake.h>", true],
  ['#include "../../../Source/Tools/Public/Rake.h"', true],
  ['FModuleManager::LoadModuleChecked<FTools>(TEXT("Tools"));', true],
  ['LoadClass<AActor>(nullptr, TEXT("/Script/Tools.Rake"));', true],
  ['AutomationOpenMap(TEXT("/Game/Maps/Field"));', true],
  ['LoadClass<AActor>(nullptr, TEXT("/Game/Props/BP_Rake.BP_Rake_C"));', true],
  ['IConsoleManager::Get().FindConsoleVariable(TEXT("rake.Teeth"));', true],
  ['const FName Name("Tools"); FModuleManager::Get().LoadModule(Name);', true],
  ['FModuleManager::Get().IsModuleLoaded("Tools");', true],
  ["for (TObjectIterator<UClass> It; It; ++It) {}", true],
  ["Registry.GetAssetsByClass(Class, Assets);", true],
  ['LoadObject<UBlueprint>(nullptr, TEXT("/Rain/BP_Cloud"));', true],
  ['LoadObject<UStaticMesh>(nullptr, TEXT("/Engine/BasicShapes/Cube"));', false],
  ['TestEqual(TEXT("Tools"), 1, 1);', false],
])("a test with %s depends on that module: %s", ([code, depends]) => {
  const path = "Source/Barn/Tests/Hay.cpp";
  expect(selectedAfter({ [path]: code, "Plugins/Rain/Rain.uplugin": "{}" }, TOOLS)).toEqual(depends ? [path] : []);
});

test.for([
  ['#include "../../Tools/Public/Rake.h"', true],
  ['#include "..\\..\\Tools\\Public\\Rake.h"', true],
  ['#include "Tools/Public/Rake.h"', true],
  ['FModuleManager::Get().LoadModule(TEXT("Tools"));', true],
  ['LoadClass<AActor>(nullptr, TEXT("/Script/Tools.Rake"));', true],
  ['#include "Tools/Fork.h"', false],
  ['FClassFinder<APawn> Pawn(TEXT("/Game/Farmer"));', false],
])("a module with %s depends on that module: %s", ([code, depends]) => {
  const files = {
    "Source/Barn/Public/Loft.h": code,
    "Source/Barn/Public/Tools/Fork.h": "",
    "Source/Tools/Public/Rake.h": "",
  };
  expect(selectedAfter(files, TOOLS)).toEqual(depends ? ["Source/BarnTests/Private/Main.cpp"] : []);
});

test("a test needs what the helpers that it includes need", () => {
  const files = {
    "Source/Barn/Tests/Hay.cpp": '#include "Kit/Fields.h"',
    "Source/Barn/Tests/Straw.cpp": "",
    ...module("Source/TestKit"),
    "Source/TestKit/Public/Kit/Fields.h": "void OpenField();",
    "Source/TestKit/Private/Fields.cpp": "void OpenField() { AutomationOpenMap(Field); }",
  };
  expect(selectedAfter(files, TOOLS)).toEqual(["Source/Barn/Tests/Hay.cpp"]);
});

test("a target cannot be built without a module that it links in", () => {
  const without = (listed) => {
    const repo = Repo.with({ ...FARM, "Source/Farm.Target.cs": `ExtraModuleNames.Add("${listed}");` });
    repo.git("rm", "-rq", "Source/Tools");
    return repo.selected();
  };
  expect(without("Tools")).toContain("Source/BarnTests/Private/Main.cpp");
  expect(without("Barn")).not.toContain("Source/BarnTests/Private/Main.cpp");
});

test.for([
  'PrivateIncludePaths.Add(Path.Combine(ModuleDirectory, ".."));',
  'PrivateIncludePaths.Add(ModuleDirectory + "/../");',
  'PrivateIncludePaths.Add(Path.Combine(PluginDirectory, "Source"));',
  "PrivateIncludePaths.Add(Path.GetDirectoryName(ModuleDirectory));",
  'ForceIncludeFiles.Add("Tools/Public/Rake.h");',
  'RuntimeDependencies.Add("$(ProjectDir)/Source/Tools/Rake.dll");',
  'PublicAdditionalLibraries.Add(Path.Combine(ModuleDirectory, "../Tools/Rake.lib"));',
  'PublicDefinitions.Add(File.ReadAllText(Path.Combine(ModuleDirectory, "..", "Tools", "Version.txt")));',
])("%s reaches into a neighbour", (statement) => {
  const files = { "Source/Barn/Barn.Build.cs": rules("Barn", statement) };
  expect(selectedAfter(files, TOOLS)).toEqual(["Source/BarnTests/Private/Main.cpp"]);
});

test("a test module depends on what its own target links in", () => {
  const target = 'public class BarnTestsTarget : TestTargetRules { void F() { ExtraModuleNames.Add("Tools"); } }';
  expect(selectedAfter({ "Source/BarnTests/BarnTests.Target.cs": target }, TOOLS)).toEqual([
    "Source/BarnTests/Private/Main.cpp",
  ]);
});

test("a plugin's tests depend on a plugin that it needs, unless they say on which of its modules", () => {
  const plugins = (...listed) => ({
    "Plugins/Rain/Rain.uplugin": "{}",
    ...module("Plugins/Rain/Source/Clouds"),
    ...module("Plugins/Rain/Source/Drops"),
    "Plugins/Checks/Checks.uplugin": '{ "Plugins": [{ "Name": "Rain", "Enabled": true }] }',
    ...module("Plugins/Checks/Source/RainTests", ...listed),
  });
  const changed = "Plugins/Rain/Source/Drops/Private/Main.cpp";
  expect(selectedAfter(plugins(), changed)).toEqual(["Plugins/Checks/Source/RainTests/Private/Main.cpp"]);
  expect(selectedAfter(plugins("Clouds"), changed)).toEqual([]);
});

test("the engine reads a config that a tool's test names", () => {
  const repo = Repo.with({
    ...FARM,
    "Config/Game.ini": "a=1",
    "test_config.py": 'def test_it(): open("Config/Game.ini")',
  });
  expect(repo.edit("Config/Game.ini", "1", "2").select().reasons).toMatchObject([
    { code: "unmapped_file", suite: "unreal" },
  ]);
});

test.for([
  ["lists a module that is gone", (repo) => repo.git("rm", "-rq", "Source/Tools")],
  ["has two modules of one name", (repo) => repo.write(module("Source/More/Tools"))],
])("every test is selected in a project that %s", ([, change]) => {
  const repo = Repo.with({ ...FARM, "Farm.uproject": '{ "Modules": [{ "Name": "Tools", "Type": "Runtime" },] }' });
  change(repo);
  expect(repo.select().modules).toEqual(["BarnTests", "MarketTests"]);
});

const BARN_TEST = "Source/BarnTests/Private/Main.cpp";

test.for([
  ["UWorld::CreateWorld(EWorldType::Game, false);", "class URain : public UTickableWorldSubsystem {};"],
  ["Features.GetModularFeature<IRake>(Name);", "Features.RegisterModularFeature(Name, &Rake);"],
  ["IOnlineSubsystem::Get();", "Online.RegisterPlatformService(Name, Factory);"],
  ['FGameplayTag::RequestGameplayTag(TEXT("Tool.Rake"));', 'UE_DEFINE_GAMEPLAY_TAG(TAG_Rake, "Tool.Rake");'],
])("a test with %s depends on the modules that give it, and on no other", ([used, given]) => {
  expect(selectedAfter({ [BARN_TEST]: used, "Source/Tools/Public/Rake.h": given }, TOOLS)).toEqual([BARN_TEST]);
  expect(selectedAfter({ [BARN_TEST]: used }, TOOLS)).toEqual([]);
});

test.for([
  { [BARN_TEST]: 'FTopLevelAssetPath(TEXT("/Script/Tools"), TEXT("Rake"));' },
  { [BARN_TEST]: 'FString Name = TEXT("Tools"); Modules.LoadModule(*Name);' },
  {
    [BARN_TEST]: '#include "Names.h"\nModules.LoadModule(Name);',
    "Source/Barn/Public/Names.h": 'FName Name("Tools");',
  },
  { [BARN_TEST]: "GEditor->RequestPlaySession(Settings);" },
  { [BARN_TEST]: "Settings->Rake.LoadSynchronous();" },
  { "Source/Barn/Private/Door.cpp": 'Modules.LoadModule("Tools");\nIMPLEMENT_SIMPLE_AUTOMATION_TEST(FDoor)' },
  { "Source/Barn/Private/HitTest.cpp": 'Modules.LoadModule("Tools");' },
  {
    [BARN_TEST]: '#include "Yard.h"',
    "Source/Barn/Tests/Yard.h": "void Open();",
    "Source/Barn/Tests/Maps.cpp": '#include "Yard.h"\nvoid Open() { AutomationOpenMap(Name); }',
  },
])("a test needs another module by %j", (files) => {
  expect(selectedAfter(files, TOOLS)).toContain(BARN_TEST);
});

test("a platform's extension selects the tests inside the module that it extends", () => {
  const folder = "Platforms/Console/Source/Crops";
  const files = {
    [`${folder}/Crops_Console.Build.cs`]: rules("Crops_Console", "", "Crops"),
    [`${folder}/Rain.cpp`]: "",
  };
  expect(selectedAfter(files, `${folder}/Rain.cpp`)).toContain("Source/Crops/Tests/GrowthTest.cpp");
});

test("a test reads the data that it names, wherever that lies", () => {
  const files = { [BARN_TEST]: 'LoadFileToString(Text, *(Root / TEXT("Docs/credits.txt")));', "Docs/credits.txt": "a" };
  expect(
    Repo.with({ ...FARM, ...files })
      .edit("Docs/credits.txt", "a", "b")
      .selected(),
  ).toEqual([BARN_TEST]);
});
